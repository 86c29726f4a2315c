//! Timestamped rows that are not prices: what news articles and analyst ratings have in common.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::clock::Zone;
use crate::names::name_key;
use crate::note::Note;
use crate::series::time::{DAY, to_utc};

mod placer;

pub use placer::{Place, Placer};

/// Google News stamps an older item with its date's midnight there.
const GOOGLES_ZONE: &str = "America/Los_Angeles";
const SYMBOL_SEPARATORS: [char; 4] = [',', ';', '|', ' '];
const MOST_SYMBOLS_NAMED: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    /// Milliseconds since 1970 on the file's own clock.
    pub time: f64,
    /// Minutes east of UTC.
    pub offset: Option<i16>,
}

impl Stamp {
    /// Midnight is taken for a date with no time, as spreadsheets write it.
    pub fn is_date_only(self) -> bool {
        self.time % DAY == 0.0
    }

    /// In UTC, if it has a time of day and a zone.
    pub fn instant(self) -> Option<f64> {
        let instant = to_utc(self.time, self.offset?);
        (!self.is_date_only() && Zone::named(GOOGLES_ZONE).local(instant) % DAY != 0.0).then_some(instant)
    }
}

/// The articles or ratings of one document, in the document's order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DatedFile<T> {
    pub path: String,
    pub notes: Vec<Note>,
    pub rows: Vec<T>,
}

/// The articles or ratings of several documents, in time order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dated<T> {
    pub rows: Vec<T>,
    /// Each file's path and notes.
    pub files: Vec<(String, Vec<Note>)>,
}

impl<T> Default for Dated<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), files: Vec::new() }
    }
}

pub trait DatedRow {
    fn when(&self) -> Stamp;
    /// The symbols that it is about, as the file wrote them; empty if it names none.
    fn symbol(&self) -> &str;
}

impl<T: DatedRow> Dated<T> {
    /// Rows with the same time keep the order of their files.
    pub fn merged(files: impl IntoIterator<Item = DatedFile<T>>) -> Self {
        let mut merged = Self::default();
        for DatedFile { path, notes, rows } in files {
            merged.rows.extend(rows);
            merged.files.push((path, notes));
        }
        let utc = |row: &T| to_utc(row.when().time, row.when().offset.unwrap_or(0));
        merged.rows.sort_by(|a, b| utc(a).total_cmp(&utc(b)));
        merged
    }

    /// The rows about the symbol called `name`, with their indices.
    pub fn about<'a>(&'a self, name: &str) -> impl Iterator<Item = (usize, &'a T)> + use<'a, T> {
        let (is_about, mut known) = (names_symbol(name), FxHashMap::default());
        let rows = self.rows.iter().enumerate();
        rows.filter(move |(_, row)| *known.entry(row.symbol()).or_insert_with(|| is_about(row.symbol())))
    }

    /// If no row is about the symbol called `name`: the symbols that they name instead, in alphabetical order.
    pub fn symbols_instead_of(&self, name: &str) -> Vec<String> {
        if self.about(name).next().is_some() {
            return Vec::new();
        }
        let named = self.rows.iter().flat_map(|row| row.symbol().split(SYMBOL_SEPARATORS));
        let named: BTreeSet<&str> = named.filter(|symbol| !symbol.is_empty()).collect();
        named.into_iter().take(MOST_SYMBOLS_NAMED).map(String::from).collect()
    }
}

/// Tests whether a row's symbols include the one called `name`. A row that names no symbol is about all, and one that
/// names `AAPL` is also about `aapl.us` and `AAPL-prices`.
pub fn names_symbol(name: &str) -> impl Fn(&str) -> bool + use<> {
    let names: Vec<String> = name.split(['.', '-', '_', ' ', ':']).take(2).chain([name]).map(name_key).collect();
    move |symbols: &str| {
        symbols.is_empty()
            || symbols.split(SYMBOL_SEPARATORS).any(|symbol| {
                let symbol = name_key(symbol);
                symbol == names[0] || names.last() == Some(&symbol) || (symbol.len() > 2 && names.contains(&symbol))
            })
    }
}

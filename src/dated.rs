//! Timestamped rows that are not prices: what news articles and analyst ratings have in common.

use serde::{Deserialize, Serialize};

use crate::note::Note;
use crate::words::name_key;

use crate::series::Series;
use crate::series::time::{DAY, MINUTE};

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

    /// The first bar at whose close it was surely known: the first bar stamped at or after it. For a date with no time
    /// it is the first bar of a later day, since the text may describe that day's own move.
    pub fn bar(self, series: &Series) -> Option<usize> {
        let first_from = |time: f64| series.time.partition_point(|&stamped| stamped < time);
        let near = first_from(if self.is_date_only() { self.time + DAY } else { self.time });
        let bars_offset = series.offsets().at(near.min(series.len() - 1));
        let shift = self
            .offset
            .zip(bars_offset)
            .filter(|_| !self.is_date_only())
            .map(|(own, bars)| f64::from(bars - own) * MINUTE);
        Some(shift.map_or(near, |shift| first_from(self.time + shift))).filter(|&bar| bar < series.len())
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
        let utc = |row: &T| row.when().time - f64::from(row.when().offset.unwrap_or(0)) * MINUTE;
        merged.rows.sort_by(|a, b| utc(a).total_cmp(&utc(b)));
        merged
    }

    /// The rows about the symbol called `name`, with their indices. A row that names no symbol is about all, and one
    /// that names `AAPL` is also about `aapl.us` and `AAPL-prices`.
    pub fn about<'a>(&'a self, name: &str) -> impl Iterator<Item = (usize, &'a T)> + use<'a, T> {
        let names: Vec<String> = name.split(['.', '-', '_', ' ', ':']).take(2).chain([name]).map(name_key).collect();
        let is_named = move |symbols: &str| {
            symbols.is_empty()
                || symbols.split([',', ';', '|', ' ']).any(|symbol| {
                    let symbol = name_key(symbol);
                    symbol == names[0] || names.last() == Some(&symbol) || (symbol.len() > 2 && names.contains(&symbol))
                })
        };
        self.rows.iter().enumerate().filter(move |(_, row)| is_named(row.symbol()))
    }
}

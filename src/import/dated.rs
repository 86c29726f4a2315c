//! Articles and ratings: things that were said at some time.

use serde::{Deserialize, Serialize};

use super::grades::key;
use super::notes::Note;
use crate::order::sorted;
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

    /// The bar from whose close it counts: the first stamped at or after it or, for a date alone, the first dated later,
    /// since it may describe that day.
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Article {
    pub when: Stamp,
    pub headline: String,
    pub body: String,
    pub source: String,
    pub symbol: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    pub when: Stamp,
    pub firm: String,
    pub grade: String,
    pub symbol: String,
}

/// The rows of one kind from some files, in time order.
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

pub trait Said {
    fn when(&self) -> Stamp;
    fn symbol(&self) -> &str;
}

impl Said for Article {
    fn when(&self) -> Stamp {
        self.when
    }
    fn symbol(&self) -> &str {
        &self.symbol
    }
}

impl Said for Rating {
    fn when(&self) -> Stamp {
        self.when
    }
    fn symbol(&self) -> &str {
        &self.symbol
    }
}

impl<T: Said> Dated<T> {
    pub fn merge(&mut self, other: Self) {
        self.rows.extend(other.rows);
        self.files.extend(other.files);
        let instant = |row: &T| row.when().time - f64::from(row.when().offset.unwrap_or(0)) * MINUTE;
        self.rows = sorted(std::mem::take(&mut self.rows), |a, b| instant(a).total_cmp(&instant(b)));
    }

    /// The rows that name no symbol or this one, with their places. `AAPL` is about `aapl.us` and `AAPL-prices` too.
    pub fn about<'a>(&'a self, name: &str) -> impl Iterator<Item = (usize, &'a T)> + use<'a, T> {
        let names: Vec<String> = name.split(['.', '-', '_', ' ', ':']).take(2).chain([name]).map(key).collect();
        let is_named = move |symbols: &str| {
            symbols.is_empty()
                || symbols.split([',', ';', '|', ' ']).any(|symbol| {
                    let symbol = key(symbol);
                    symbol == names[0] || names.last() == Some(&symbol) || (symbol.len() > 2 && names.contains(&symbol))
                })
        };
        self.rows.iter().enumerate().filter(move |(_, row)| is_named(row.symbol()))
    }
}

/// All that a drop holds besides prices.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sayings {
    pub articles: Dated<Article>,
    pub ratings: Dated<Rating>,
}

impl Sayings {
    pub fn is_empty(&self) -> bool {
        self.articles.files.is_empty() && self.ratings.files.is_empty()
    }

    pub fn merge(&mut self, other: Self) {
        self.articles.merge(other.articles);
        self.ratings.merge(other.ratings);
    }
}

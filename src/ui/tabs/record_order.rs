//! The columns of the table of records, and how the user has sorted and filtered it.

use crate::analysis::table::Row;
use crate::app::workspace::TableState;
use crate::patterns::letters::{self, LETTERS};
use crate::patterns::live::LEAST_TESTED;
use crate::ui::parts::figures;
use crate::ui::parts::glyph::MOST_CANDLES;

pub struct Column {
    pub label: &'static str,
    /// The paper's word for it, if that is another.
    pub papers_term: &'static str,
    pub meaning: &'static str,
    /// Larger comes first.
    key: fn(&Row) -> f64,
}

pub const COLUMNS: [Column; 8] = [
    Column {
        label: "Pattern",
        papers_term: "",
        meaning: "A segment's candles, each with its letter.",
        key: |row| -alphabetical(&row.pattern),
    },
    Column {
        label: "Then",
        papers_term: "trend",
        meaning: "Where the price turned after the segment.",
        key: |row| row.trend.into(),
    },
    Column {
        label: "Exact",
        papers_term: "count",
        meaning: "The segments that are exactly this pattern and had this trend.",
        key: |row| row.count.into(),
    },
    Column { label: "Matches", papers_term: "oNum", meaning: figures::ONUM, key: |row| row.onum.into() },
    Column { label: "PACC", papers_term: "", meaning: figures::PACC, key: |row| -f64::from(row.pacc_rank) },
    Column {
        label: "Weighted PACC",
        papers_term: "",
        meaning: figures::WEIGHTED_PACC,
        key: |row| -f64::from(row.weighted_rank),
    },
    Column { label: "Rank change", papers_term: "", meaning: figures::RANKS, key: |row| row.rank_change() as f64 },
    Column {
        label: "Live rate",
        papers_term: "",
        meaning: figures::LIVE_RATE,
        key: |row| row.live().share().unwrap_or(-1.0),
    },
];
/// The order in which the rows come.
const BY_WEIGHTED_PACC: usize = 5;
type Filter = (&'static str, fn(&Row) -> bool);
pub const FILTERS: [Filter; 4] = [
    ("All records", |_| true),
    ("Up", |row| row.trend.is_up()),
    ("Down", |row| row.trend.is_down()),
    ("Seen live 20+ times", |row| row.live_seen >= LEAST_TESTED),
];

#[derive(Clone, PartialEq)]
pub struct Arrangement {
    pub column: usize,
    pub is_reversed: bool,
    pub letters: String,
    pub filter: usize,
}

impl Arrangement {
    pub fn of(table: &TableState) -> Self {
        Self {
            column: table.order.filter(|&column| column < COLUMNS.len()).unwrap_or(BY_WEIGHTED_PACC),
            is_reversed: table.is_reversed,
            letters: table.search.trim().to_ascii_lowercase(),
            filter: Some(table.filter).filter(|&filter| filter < FILTERS.len()).unwrap_or(0),
        }
    }

    pub fn order(&self, rows: &[Row]) -> Vec<u32> {
        let is_shown =
            |row: &Row| FILTERS[self.filter].1(row) && (self.letters.is_empty() || row.pattern.contains(&self.letters));
        let mut order: Vec<u32> = (0..).zip(rows).filter(|(_, row)| is_shown(row)).map(|(index, _)| index).collect();
        if self.column != BY_WEIGHTED_PACC {
            let mut keyed: Vec<(f64, u32)> =
                order.iter().map(|&index| (-(COLUMNS[self.column].key)(&rows[index as usize]), index)).collect();
            radsort::sort_by_key(&mut keyed, |entry| entry.0);
            order = keyed.into_iter().map(|(_, index)| index).collect();
        }
        if self.is_reversed {
            order.reverse();
        }
        order
    }

    pub fn is_ascending(&self) -> bool {
        self.is_reversed != (self.column == 0)
    }
}

/// A number that orders patterns by the letters that are shown of them.
fn alphabetical(pattern: &str) -> f64 {
    let digit = |place: usize| pattern.as_bytes().get(place).map_or(0, |&letter| letters::index(letter) + 1);
    (0..MOST_CANDLES).fold(0.0, |number, place| number * (LETTERS + 1) as f64 + digit(place) as f64)
}

//! What the user is told about a file: rows that were skipped, repairs, adjustments.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Note {
    /// The first line concerned, if any line is.
    pub line: Option<u32>,
    pub text: String,
    /// The lines concerned, up to a thousand.
    pub lines: Vec<u32>,
    /// Where the chart marks it, on the file's clock.
    pub times: Vec<f64>,
    pub topic: Option<Topic>,
}

/// What a note is about, where the page does more with it than list it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Topic {
    /// `part` is the place of its file among those that the symbol is joined from.
    Repair { repair: Repair, is_undone: bool, part: usize },
    /// By its time.
    Jump(f64),
    /// The candles' bodies mean nothing in some stretch.
    NoOpens,
}

/// A judgement of a row that could be read, which the user can undo.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Repair {
    Zeros,
    StrayDate,
    Duplicate,
    Filler,
    Unit,
    Wild,
    Widened,
}

impl Note {
    pub fn general(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

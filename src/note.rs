//! What the user is told about a file: rows that were skipped, repairs, adjustments.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    /// The first line concerned, if any line is.
    pub line: Option<u32>,
    pub text: String,
    /// The lines concerned, up to a thousand.
    pub lines: Vec<u32>,
}

impl Note {
    pub fn general(text: String) -> Self {
        Self { line: None, text, lines: Vec::new() }
    }
}

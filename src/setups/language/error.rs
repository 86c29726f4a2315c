//! What can be wrong with a setup, and where.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{DEEPEST_NESTING, MOST_BARS};
use crate::settings::MOST_VALUES;
use crate::words::{grouped, shortened};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{problem}{}", suggestion.as_ref().map(|word| format!(" Did you mean {word}?")).unwrap_or_default())]
pub struct SetupError {
    /// In bytes of the text. Empty for a problem with the whole setup, or with something missing at that place.
    pub at: Range<usize>,
    pub problem: Problem,
    /// What to write there instead.
    pub suggestion: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Problem {
    #[error("The setup ends too soon.")]
    Unfinished,
    #[error("This bracket or quotation mark is never closed.")]
    Unclosed,
    #[error("“{}” cannot stand here.", shortened(.0, 30))]
    Unexpected(String),
    #[error("Two conditions need “and” or “or” between them.")]
    NotJoined,
    #[error("Comparisons cannot be chained. Write each in full, and join them with “and”.")]
    Chained,
    #[error("“{}” is not a word of the language.", shortened(.0, 30))]
    UnknownWord(String),
    #[error("None of the open files has a column “{}”.", shortened(.0, 40))]
    UnknownColumn(String),
    #[error("No headlines are open, so there is no news to test.")]
    NoNews,
    #[error("This is written as {0}.")]
    Usage(String),
    #[error("This must be a whole number of bars, from {0} to {most}.", most = grouped(MOST_BARS as usize))]
    Bars(u32),
    #[error("A pattern is made of the letters a to l.")]
    Letters,
    #[error("Brackets can be nested {DEEPEST_NESTING} deep at most.")]
    TooDeep,
    #[error("Variants are up to {MOST_VALUES} numbers in braces, such as {{20, 25, 30}}.")]
    Braces,
    #[error("That makes more than {0} variants, which is the most that one test takes.")]
    TooManyVariants(usize),
    #[error("With this many bars, one test takes {0} variants at most.")]
    TooMuchWork(usize),
}

impl Problem {
    pub fn at(self, at: Range<usize>) -> SetupError {
        SetupError { at, problem: self, suggestion: None }
    }
}

impl SetupError {
    /// Suggests the candidate that is nearest to what was written, if any is near.
    pub fn suggesting_nearest(self, written: &str, candidates: impl Iterator<Item = String>) -> Self {
        let written = written.to_lowercase();
        let scored = candidates.map(|word| (strsim::jaro_winkler(&written, &word.to_lowercase()), word));
        let nearest = scored.filter(|(likeness, _)| *likeness > 0.75).max_by(|a, b| a.0.total_cmp(&b.0));
        Self { suggestion: nearest.map(|(_, word)| word), ..self }
    }

    /// The message with its place, for where the text cannot be shown marked.
    pub fn placed_in(&self, text: &str) -> String {
        match text.get(..self.at.start).filter(|_| self.at != (0..0)) {
            Some(before) => format!("At character {} of the setup: {self}", before.chars().count() + 1),
            None => self.to_string(),
        }
    }
}

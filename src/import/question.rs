//! What the importer asks when a file can be parsed in more than one way, and the user's answers.

use serde::{Deserialize, Serialize};

use super::error::Failure;
use super::parse_options::ParseOptions;
use crate::words::listed;

/// How the user says that one file is to be parsed. Its JSON is a released storage format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub file: FileKey,
    #[serde(rename = "reading")]
    pub parse_options: ParseOptions,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileKey {
    /// Size and fingerprint identify the same bytes.
    pub size: u64,
    pub fingerprint: String,
    /// Files with the same header share this.
    pub signature: String,
}

/// What the file looks like under one choice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    /// How many bars, and from when to when.
    pub summary: String,
    pub headers: Vec<String>,
    /// The first rows, as they are understood.
    pub rows: Vec<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub label: String,
    #[serde(rename = "reading")]
    pub parse_options: ParseOptions,
    /// The preview, or why the file cannot be parsed this way.
    pub preview: Result<Preview, Failure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub path: String,
    pub file: FileKey,
    pub text: String,
    pub choices: Vec<Choice>,
    pub preselected: usize,
    /// A name for each column, and the first rows as they stand in the file.
    pub headers: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Question {
    pub fn answer(&self, parse_options: ParseOptions) -> Answer {
        Answer { file: self.file.clone(), parse_options }
    }
}

impl std::fmt::Display for Question {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}: {}", self.path, self.text)?;
        for (choice, number) in self.choices.iter().zip(1..) {
            let outcome = choice.preview.as_ref().map_or_else(Failure::to_string, |preview| {
                let first: Vec<String> = preview.rows.iter().take(2).map(|bar| bar.join(" ")).collect();
                format!("{}, starting {}", preview.summary, listed(&first))
            });
            write!(out, "\n  {number}. {}: {outcome}", choice.label)?;
        }
        Ok(())
    }
}

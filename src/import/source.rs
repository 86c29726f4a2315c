//! One symbol as it was imported, before any setting is applied.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::notes::Note;
use super::parse_options::ParseOptions;
use super::prices::splits::{self, Split};
use crate::clock::Zone;
use crate::series::Series;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub path: String,
    #[serde(rename = "reading")]
    pub parse_options: ParseOptions,
    /// Whether the options are the user's answer, and not a guess.
    pub is_answer: bool,
}

/// All that is known of a symbol apart from its bars.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct About {
    pub name: String,
    /// The name by which work in storage format 1 knows it.
    pub former_name: String,
    pub notes: Vec<Note>,
    /// The splits that the adjusted prices show, and the other jumps that look like splits.
    pub splits: Vec<Split>,
    /// The zone that its stamps or their heading name.
    pub zone: Option<Zone>,
    pub origin: Rc<Origin>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub about: About,
    pub series: Rc<Series>,
    /// Each bar's adjusted close over its close. Empty if the file has no adjusted prices, or they equal the plain ones.
    pub factors: Vec<f64>,
}

impl Source {
    pub(super) fn new(about: About, series: Series, adjusted_closes: Vec<f64>, lines: &[u32]) -> Self {
        let factors = splits::factors(&series, adjusted_closes);
        let splits = splits::find(&series, &factors, lines);
        Self { about: About { splits, ..about }, series: Rc::new(series), factors }
    }

    /// The same symbol with bars that were joined from several files, in which lines mean nothing.
    pub fn with_bars(&self, series: Rc<Series>, factors: Vec<f64>, notes: Vec<Note>) -> Self {
        let splits = splits::find(&series, &factors, &[]);
        Self { about: About { notes, splits, ..self.about.clone() }, series, factors }
    }
}

//! The user's own choices about news and ratings. Their JSON is a released storage format.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::experts::Grades;
use crate::news::lexicon::TermList;

/// Experts' weights as they stood at some time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedWeights {
    /// They apply only to later bars, since they know what happened up to here.
    pub as_of: f64,
    pub exponents: FxHashMap<String, i32>,
}

/// What the user has set, and keeps between visits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preferences {
    /// None for the built-in list.
    pub terms: Option<TermList>,
    pub source_weights: FxHashMap<String, f64>,
    pub grades: Grades,
    pub saved_weights: Option<SavedWeights>,
}

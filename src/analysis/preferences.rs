//! The user's own choices about news and ratings, and their saved setups. Their JSON is a released storage format.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::experts::Grades;
use crate::news::lexicon::TermList;
use crate::settings::Setup;

/// Analyst firms' weights, saved as the starting point for later bars.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedWeights {
    /// When they were saved. They apply only to later bars, since using them earlier would be look-ahead.
    pub as_of: f64,
    /// By [`name_key`](crate::names::name_key) of the firm. Its weight is 2 to this power.
    pub exponents: FxHashMap<String, i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedSetup {
    pub setup: Setup,
    /// The number of the variant that is followed.
    pub variant: usize,
    /// The time of the last bar that was on the device when it was saved. No tuning has seen a later one.
    pub last_bar: f64,
}

/// What the user has set, and keeps between visits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preferences {
    /// None for the built-in list.
    pub terms: Option<TermList>,
    pub source_weights: FxHashMap<String, f64>,
    pub grades: Grades,
    /// Those saved before weights had a symbol. They apply to every symbol that has none of its own.
    pub saved_weights: Option<SavedWeights>,
    /// By the symbol's name.
    #[serde(default)]
    pub symbol_weights: Vec<(String, SavedWeights)>,
    /// No two have the same name.
    #[serde(default)]
    pub setups: Vec<SavedSetup>,
}

impl Preferences {
    /// Takes from others whatever has not been set here.
    pub fn fill_from(&mut self, others: Self) {
        self.terms = self.terms.take().or(others.terms);
        self.saved_weights = self.saved_weights.take().or(others.saved_weights);
        for (source, weight) in others.source_weights {
            self.source_weights.entry(source).or_insert(weight);
        }
        for (symbol, weights) in others.symbol_weights {
            if self.own_weights(&symbol).is_none() {
                self.symbol_weights.push((symbol, weights));
            }
        }
        self.grades.fill_from(others.grades);
        for saved in others.setups {
            if self.setups.iter().all(|own| own.setup.name != saved.setup.name) {
                self.setups.push(saved);
            }
        }
    }

    pub fn own_weights(&self, symbol: &str) -> Option<&SavedWeights> {
        self.symbol_weights.iter().find(|(name, _)| name == symbol).map(|(_, weights)| weights)
    }

    pub fn starting_weights(&self, symbol: &str) -> Option<&SavedWeights> {
        self.own_weights(symbol).or(self.saved_weights.as_ref())
    }

    /// Tells one term list and set of sources' weights from another. None for the built-in ones.
    pub fn votes_digest(&self) -> Option<u64> {
        let terms = self.terms.iter().map(|list| format!("{}|{}|{}", list.positive, list.negative, list.neutral));
        let weights = self.source_weights.iter().map(|(source, weight)| format!("{source}={weight}"));
        digest(&mut terms.chain(weights))
    }

    /// The same for the meanings of grades.
    pub fn grades_digest(&self) -> Option<u64> {
        digest(&mut self.grades.answers().map(|(grade, call)| format!("{grade}={}", call.sign())))
    }

    /// Those that are about news and ratings.
    pub fn without_setups(&self) -> Self {
        Self { setups: Vec::new(), ..self.clone() }
    }
}

/// The same in any order.
fn digest(texts: &mut dyn Iterator<Item = String>) -> Option<u64> {
    texts.map(|text| xxh3_64(text.as_bytes())).reduce(u64::wrapping_add)
}

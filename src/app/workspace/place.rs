//! Where the user is in a workspace: all that a reload brings back besides files and settings.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::SymbolId;
use crate::analysis::detail::Selection;
use crate::analysis::news::Start;
use crate::app::link::{AllSettings, as_text};
use crate::forecast::ForecasterId;
use crate::settings::Setup;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    /// None for the first.
    pub symbol: Option<SymbolId>,
    /// None for the best record, unless the user has cleared the selection.
    #[serde(with = "as_text")]
    pub selection: Option<Selection>,
    pub is_selection_cleared: bool,
    /// The bar at which the selection's current match ends.
    pub current_match: Option<usize>,
    /// None for the latest bars.
    pub range: Option<BarRange>,
    #[serde(with = "as_text")]
    pub forecaster: Option<ForecasterId>,
    pub headlines: Start,
    /// The name of the column of the user's own that is plotted.
    pub column: Option<String>,
    /// By the name that each table gives itself.
    pub tables: FxHashMap<String, TableState>,
    pub tuning: FxHashMap<SymbolId, Tuning>,
    pub sandbox: Sandbox,
    /// The setup that is being built, if it differs from the tested one.
    #[serde(with = "as_text")]
    pub draft: Option<Setup>,
    /// The number of the variant that is shown. None for the best.
    pub variant: Option<usize>,
    /// The bar of the chosen trade's signal.
    pub trade: Option<usize>,
    /// The name and the bar of the chosen row of today's list.
    pub sighting: Option<(String, usize)>,
    /// The bar of the experts' round that is shown. None for the last.
    pub round: Option<usize>,
    /// What look-alikes are found of. None for the latest bars.
    pub stretch: Option<ChosenStretch>,
    /// Whether the user has turned down the offer to test a column.
    pub has_declined_column: bool,
}

/// A pattern, and two runs of letters to weigh it in, as they were typed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sandbox {
    pub pattern: String,
    pub segments: [String; 2],
}

impl Default for Sandbox {
    fn default() -> Self {
        Self { pattern: "ab".into(), segments: ["cdab".into(), "cafffffbd".into()] }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChosenStretch {
    pub symbol: SymbolId,
    pub bars: Range<usize>,
    /// How many bars the symbol had.
    pub of: usize,
}

/// The bars in view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BarRange {
    pub bars: Range<usize>,
    /// How many bars there were, since the numbers mean nothing among others. A link does not say.
    pub of: Option<usize>,
}

/// How the user has sorted, filtered and paged a table. Each table gives the numbers their meaning.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TableState {
    /// None for the table's usual order.
    pub order: Option<usize>,
    pub is_reversed: bool,
    pub filter: usize,
    pub search: String,
    pub first_row: usize,
}

/// What has been tried on a symbol since its test results were first shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tuning {
    pub first: AllSettings,
    /// By their names.
    pub changed: Vec<String>,
    /// A hash of each other choice of settings whose results have been shown.
    #[serde(default)]
    pub choices: Vec<u32>,
    /// How often the terms or weights have been changed.
    #[serde(default)]
    pub edits: usize,
}

impl Place {
    pub fn table(&self, name: &str) -> TableState {
        self.tables.get(name).cloned().unwrap_or_default()
    }
}

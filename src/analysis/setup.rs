//! What is asked and answered when one of the user's setups is tested.

use serde::{Deserialize, Serialize};

use crate::settings::Setup;
use crate::setups::trade::Rules;
use crate::setups::variants::Axis;
use crate::setups::verdict::Judgement;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SetupRequest {
    pub setup: Setup,
    /// The other tries on the same bars, each with its number of variants.
    pub others: Vec<(Setup, usize)>,
    /// How many variants have been tried on other bars.
    pub elsewhere: usize,
    pub uses_test_part: bool,
    /// In basis points.
    pub cost: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VariantResult {
    pub text: String,
    pub rules: Rules,
    pub judgement: Judgement,
    /// How many blocks of time the training part has for this `hold`.
    pub training_blocks: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetupResult {
    pub setup: Setup,
    pub variants: Vec<VariantResult>,
    pub axes: Vec<Axis>,
    /// The number of the variant whose verdict is the setup's.
    pub best: usize,
    /// The variants of all tries, this one included.
    pub family: usize,
    pub uses_test_part: bool,
    pub symbols: usize,
    /// Those of them that have no trades, since their prices are not all positive.
    pub untradable: usize,
    pub bars: usize,
    /// The first time of the test part.
    pub cut: Option<f64>,
    pub has_stale_opens: bool,
    /// Whether it reads a column of the user's, and leads by more than any real edge does.
    pub may_know_future: bool,
}

/// The trades that are left after one more of a setup's conditions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FunnelStep {
    pub condition: String,
    pub trades: u32,
    /// Before costs.
    pub mean_return: Option<f64>,
}

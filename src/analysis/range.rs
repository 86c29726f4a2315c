//! The likely range after the last bar, and how often such ranges held.

use serde::{Deserialize, Serialize};

use super::Analysis;
use super::params::RangeParams;
use crate::outlook::AHEAD;
use crate::outlook::range::{Band, ScaledMoves};
use crate::stats::Rate;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LikelyRange {
    /// For each bar ahead, as far as there are enough moves to tell.
    pub cone: Vec<Band>,
    /// For `horizon` bars ahead.
    pub band: Option<Band>,
    /// How often the close `horizon` bars later lay inside in the test part.
    pub coverage: Rate,
}

impl Analysis {
    pub async fn likely_range(&self, params: &RangeParams) -> LikelyRange {
        let (first, last, horizon) = (self.train_bars(params.train), self.series.len() - 1, params.horizon as usize);
        let moves = ScaledMoves::from_bar(&self.series, &self.breaks, first);
        LikelyRange {
            cone: moves.cone(last, AHEAD.max(horizon)),
            band: moves.band(last, horizon),
            coverage: moves.coverage(first, horizon).await,
        }
    }
}

//! The walk-forward test: fit on all bars before a fold, then call each of its bars in turn.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::forecast::{Call, Candidate, History, Model, ModelSummary, Refusal};
use crate::patterns::letters;
use crate::series::Direction;
use crate::stats::Rate;
use crate::task::Progress;

/// A pattern found in no more segments than this is rare.
pub const RARE_ONUM: u32 = 3;
pub const PROBABILITY_BINS: usize = 20;
const BARS_BETWEEN_YIELDS: usize = 128;

/// The bars of each fold that is not empty. Every test bar but the last gets a forecast.
pub fn folds(bars: usize, train_bars: usize, count: u32) -> Vec<Range<usize>> {
    let forecasts = bars.saturating_sub(train_bars + 1) as u64;
    let start = |fold: u32| train_bars + (forecasts * u64::from(fold) / u64::from(count)) as usize;
    (0..count).map(|fold| start(fold)..start(fold + 1)).filter(|fold| !fold.is_empty()).collect()
}

/// The calls whose probability fell in one band, for the calibration plot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProbabilityBin {
    #[serde(rename = "claims")]
    pub probability_sum: f64,
    pub right: Rate,
}

/// A call with its reasons.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explained {
    pub window: String,
    pub call: Call,
    pub reason: String,
    pub candidates: Vec<Candidate>,
}

/// One forecaster's calls on the test part.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub directions: Vec<Direction>,
    /// The predicted next EMA at each test bar, or NaN where there is none. Empty unless the model predicts it.
    pub estimates: Vec<f64>,
    /// The sum behind the Brier score.
    pub squared_errors: f64,
    pub calibration: [ProbabilityBin; PROBABILITY_BINS],
    /// Of the calls that were based on a pattern, those whose pattern is rare.
    pub rare: Rate,
}

/// The result of a walk-forward test. It is cached by the forecaster's parameters, so it must hold nothing that depends
/// on any other setting, such as the window of letters that the page shows beside a call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tested {
    pub run: Run,
    /// None for [`Extent::TestPart`].
    pub next: Option<Next>,
}

/// The call for the bar after the last, from a model that was fitted on all bars.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Next {
    pub call: Call,
    pub reason: String,
    /// The records that competed for it.
    pub candidates: Vec<Candidate>,
    /// What that model learned.
    pub model_summary: Option<ModelSummary>,
}

/// How far a walk goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// Enough to judge a forecaster.
    TestPart,
    /// One more fit, on all bars.
    NextCall,
}

impl Tested {
    /// Its call at each close, from the first test bar on.
    pub fn calls(&self) -> impl Iterator<Item = Direction> {
        self.run.directions.iter().copied().chain(self.next.as_ref().map(|next| next.call.direction))
    }
}

pub type RunResult = Result<std::rc::Rc<Tested>, Refusal>;

impl Run {
    fn record(&mut self, call: Call, outcome: Direction) {
        if let Some(estimate) = call.estimate {
            self.estimates.reserve_exact(self.directions.capacity().saturating_sub(self.estimates.len()));
            self.estimates.resize(self.directions.len(), f64::NAN);
            self.estimates.push(estimate);
        }
        self.directions.push(call.direction);
        if let Some(support) = call.support {
            self.rare.count(support <= RARE_ONUM);
        }
        if let Some(probability) = call.probability.filter(|_| !outcome.is_flat()) {
            let is_right = call.direction == outcome;
            self.squared_errors += (probability - f64::from(is_right)).powi(2);
            let bin =
                &mut self.calibration[((probability * PROBABILITY_BINS as f64) as usize).min(PROBABILITY_BINS - 1)];
            bin.probability_sum += probability;
            bin.right.count(is_right);
        }
    }

    /// Adds the calls for one fold, by a model that was fitted on the bars before it.
    pub async fn extend(
        &mut self,
        model: &mut dyn Model,
        all: &History<'_>,
        fold: Range<usize>,
        progress: &Progress,
    ) -> Result<(), Refusal> {
        self.directions.reserve_exact(all.bar_count() - fold.start);
        for start in fold.clone().step_by(BARS_BETWEEN_YIELDS) {
            progress.reach((start - fold.start) as f64 / fold.len() as f64).await;
            (start..fold.end.min(start + BARS_BETWEEN_YIELDS)).try_for_each(|bar| {
                model.call(&all.until(bar + 1)).map(|call| self.record(call, all.encoded.moves[bar]))
            })?;
        }
        Ok(())
    }
}

/// The call at the close of the history's last bar.
pub fn explain(model: &mut dyn Model, history: &History<'_>, window: u32) -> Result<Explained, Refusal> {
    Ok(Explained {
        window: letters::text(history.window(window as usize)),
        call: model.call(history)?,
        reason: model.reason(history),
        candidates: model.candidates(history),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folds_cover_every_test_bar_but_the_last() {
        assert_eq!(folds(524, 419, 5), [419..439, 439..460, 460..481, 481..502, 502..523]);
        assert_eq!(folds(10, 7, 5), [7..8, 8..9]);
        assert!(folds(10, 10, 5).is_empty());
    }
}

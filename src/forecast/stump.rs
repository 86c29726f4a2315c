//! One learned threshold, predicting how far the next EMA will be from the one that an unchanged close would give.

use super::NO_FEATURES;
use super::features::{FEATURE_NAMES, LEAST_ROWS, finite};
use super::{
    Call, Description, EmaParams, Fit, Fitting, Forecaster, ForecasterId, History, Model, ModelSummary, Needs, Refusal,
    fitted,
};
use crate::learn::stump::{Buckets, Rows, Stump};
use crate::learn::to_f32;
use crate::words::percent;

/// Adding this rounds a target to a multiple of 2⁻⁴⁶. Their sums are then exact, so a stump is the same to the last digit
/// whether or not they were carried through the folds.
const ROUNDER: f64 = 96.0;

pub struct DecisionStump;

impl Forecaster for DecisionStump {
    type Params = EmaParams;

    fn describe(&self) -> Description {
        Description {
            id: ForecasterId::Stump,
            name: "Decision stump",
            rule: "One threshold on a recent return or on the distance from the EMA, chosen by least squares to predict the next EMA.",
        }
    }

    fn needs(&self, params: EmaParams) -> Needs {
        Needs::Ema(params)
    }

    fn fit<'a>(&'a self, fitting: &'a Fitting<'_>, _: EmaParams) -> Fit<'a> {
        Box::pin(async {
            let history = &fitting.history;
            history.require_positive(0)?;
            let end = history.encoded.moves.len();
            let bars = (0..end).find(|&bar| finite(history.leading_features(bar)).is_some()).unwrap_or(end)..end;
            if bars.len() < LEAST_ROWS {
                return fitting.unfitted();
            }
            let (mut buckets, new) = fitting.carried.take(bars.clone(), || Buckets::new(history, bars.clone()));
            buckets.count(history, new).await;
            let stump = buckets.fit(history, bars.start).await;
            fitting.carried.leave(buckets, end);
            fitted(stump)
        })
    }
}

impl Rows for History<'_> {
    #[inline(always)]
    fn value(&self, bar: usize, feature: usize) -> f32 {
        self.leading_feature(bar, feature) as f32
    }

    #[inline(always)]
    fn target(&self, bar: usize) -> f64 {
        self.stump_target(bar) + ROUNDER - ROUNDER
    }
}

impl Model for Stump {
    fn call(&mut self, history: &History<'_>) -> Result<Call, Refusal> {
        history.require_positive(history.last())?;
        let change = finite(history.leading_features(history.last())).map_or(0.0, |row| self.predict(&to_f32(row)));
        let estimate = history.unchanged_ema(history.last()) + change * history.bars.close[history.last()];
        Ok(Call { estimate: Some(estimate), ..Call::by_sign(change) })
    }

    fn reason(&mut self, history: &History<'_>) -> String {
        let Some(row) = finite(history.leading_features(history.last())) else { return NO_FEATURES.into() };
        if self.threshold == f64::MAX {
            return "No threshold helped, so its call is always the same.".into();
        }
        let side = if self.is_above(&to_f32(row)) { "above" } else { "at or below" };
        let [value, threshold] = [row[self.feature], self.threshold].map(|share| percent(share, 3));
        format!("Here {} is {value}, {side} its threshold of {threshold}.", FEATURE_NAMES[self.feature].1)
    }

    fn summary(&self) -> Option<ModelSummary> {
        let [below, above] = self.means.map(|mean| if mean > 0.0 { "up" } else { "down" });
        let text = match self.threshold {
            f64::MAX => format!("No threshold helps, so it always calls {below}."),
            threshold => format!(
                "If {} is at most {}, it calls {below}; otherwise {above}.",
                FEATURE_NAMES[self.feature].1,
                percent(threshold, 3)
            ),
        };
        let figures = [
            ("Threshold", self.threshold),
            ("Predicted change at or below it", self.means[0]),
            ("Predicted change above it", self.means[1]),
        ];
        let figures =
            figures.into_iter().filter(|figure| figure.1 != f64::MAX).map(|(name, value)| (name.into(), value));
        Some(ModelSummary { text, figures: figures.collect(), curve: None })
    }
}

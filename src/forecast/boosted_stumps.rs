//! AdaBoost over decision stumps.

use super::NO_FEATURES;
use super::features::strongest_push;
use crate::words::percent;
use itertools::Itertools;

use super::features::{Examples, FEATURE_NAMES, FEATURES, LEAST_ROWS};
use super::{
    Call, Curve, Description, FeatureParams, Fit, Fitting, Forecaster, ForecasterId, History, Model, ModelSummary,
    Needs, Refusal, fitted,
};
use crate::learn::boost::{Booster, Round, side};
use crate::learn::stump::{Presorted, Stump};
use crate::learn::to_f32;
use crate::task::yield_now;
use crate::words::counted;

const ROUNDS: usize = 50;

pub struct BoostedStumps;

impl Forecaster for BoostedStumps {
    type Params = FeatureParams;

    fn describe(&self) -> Description {
        Description {
            id: ForecasterId::BoostedStumps,
            name: "Boosted stumps",
            rule: "A vote of up to 50 thresholds on returns, indicators and candle shape, each fitted to the mistakes of those before.",
        }
    }

    fn needs(&self, params: FeatureParams) -> Needs {
        Needs::Features(params)
    }

    fn fit<'a>(&'a self, fitting: &'a Fitting<'_>, params: FeatureParams) -> Fit<'a> {
        Box::pin(async move {
            let examples = fitting.examples(params.model_rows)?;
            if examples.rows.len() < LEAST_ROWS {
                fitting.unfitted()
            } else {
                fitted(StumpEnsemble(boost_stumps(&examples).await))
            }
        })
    }
}

pub async fn boost_stumps(Examples { rows, labels }: &Examples) -> Vec<(Stump, Round)> {
    let rows: Vec<[f32; FEATURES]> = rows.iter().copied().map(to_f32).collect();
    let (mut sorted, mut booster, mut stumps) = (Presorted::new(&rows, labels), Booster::new(labels), Vec::new());
    while stumps.len() < ROUNDS {
        let stump = sorted.fit(booster.weights());
        stumps.push(stump);
        if !booster.add(rows.iter().map(|row| stump.predict(row))) {
            break;
        }
        if stumps.len().is_multiple_of(10) {
            yield_now().await;
        }
    }
    stumps.into_iter().zip(booster.rounds).collect()
}

pub(super) fn error_by_round(rounds: impl Iterator<Item = Round>) -> Curve {
    let points = rounds.zip(1..).map(|(round, number)| (f64::from(number), round.vote_error)).collect();
    Curve { x: "Round".into(), y: "Error on the fitted bars".into(), points, is_x_logarithmic: false }
}

struct StumpEnsemble(Vec<(Stump, Round)>);

impl Model for StumpEnsemble {
    fn call(&mut self, history: &History<'_>) -> Result<Call, Refusal> {
        let vote = |row: [f32; FEATURES]| {
            self.0.iter().map(|(stump, round)| round.vote_weight * side(stump.predict(&row))).sum()
        };
        Ok(Call::by_sign(history.latest_features()?.map(to_f32).map_or(0.0, vote)))
    }

    fn reason(&mut self, history: &History<'_>) -> String {
        let Some(row) = history.features(history.last()).map(to_f32::<FEATURES>) else { return NO_FEATURES.into() };
        let mut pushes = [0.0; FEATURES];
        self.0.iter().for_each(|(stump, round)| pushes[stump.feature] += round.vote_weight * side(stump.predict(&row)));
        let lead = pushes.iter().sum::<f64>() / self.0.iter().map(|(_, round)| round.vote_weight).sum::<f64>();
        format!(
            "Its stumps put {} of their weight on up. {}",
            percent((1.0 + lead) / 2.0, 0),
            strongest_push(pushes, Call::by_sign(lead).direction)
        )
    }

    fn summary(&self) -> Option<ModelSummary> {
        let vote_weight = |feature: usize| {
            self.0.iter().filter(|(stump, _)| stump.feature == feature).map(|(_, round)| round.vote_weight).sum::<f64>()
        };
        let figures =
            (0..FEATURES).map(|feature| (format!("Say of {}", FEATURE_NAMES[feature].1), vote_weight(feature)));
        let figures = figures.sorted_by(|a, b| b.1.total_cmp(&a.1)).take(5).collect();
        let text = format!(
            "It has {}. Error on the fitted bars falls with each even on noise; only the test part counts.",
            counted(self.0.len(), "round")
        );
        Some(ModelSummary { text, figures, curve: Some(error_by_round(self.0.iter().map(|(_, round)| *round))) })
    }
}

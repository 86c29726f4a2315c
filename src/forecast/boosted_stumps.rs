//! AdaBoost over decision stumps.

use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;

use super::features::{FEATURE_NAMES, FEATURES, LEAST_ROWS, strongest_push};
use super::{
    Call, Curve, Description, FeatureParams, Fit, Fitting, Forecaster, ForecasterId, History, Model, ModelSummary,
    NO_FEATURES, Needs, Refusal, fitted,
};
use crate::learn::boost::{Round, side, vote_errors};
use crate::learn::stump::{Presorted, Stump, boost};
use crate::learn::to_f32;
use crate::words::{counted, percent};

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
            let bars = fitting.learning_bars(params.model_rows)?;
            let (mut examples, new) = fitting.carried.take(bars.clone(), SortedExamples::default);
            examples.drop_before(bars.start);
            examples.extend(&fitting.history, new.start.max(bars.start)..new.end);
            let sorted = examples.sorted.clone();
            fitting.carried.leave(examples, bars.end);
            if sorted.rows().len() < LEAST_ROWS {
                return fitting.unfitted();
            }
            let (stumps, rounds) = boost(&sorted, ROUNDS);
            fitted(StumpEnsemble { stumps, rounds, sorted })
        })
    }
}

#[derive(Default)]
struct SortedExamples {
    /// The bar of each row.
    bars: Vec<usize>,
    sorted: Rc<Presorted<FEATURES>>,
}

impl SortedExamples {
    fn drop_before(&mut self, first: usize) {
        let dropped = self.bars.drain(..self.bars.partition_point(|&bar| bar < first)).len();
        Rc::make_mut(&mut self.sorted).drop_first(dropped);
    }

    fn extend(&mut self, history: &History<'_>, bars: Range<usize>) {
        Rc::make_mut(&mut self.sorted).extend(bars.filter_map(|bar| {
            let (row, is_up) = history.example(bar)?;
            self.bars.push(bar);
            Some((to_f32(row), is_up))
        }));
    }
}

pub(super) fn error_by_round(errors: &[f64]) -> Curve {
    let points = (1..).map(f64::from).zip(errors.iter().copied()).collect();
    Curve { x: "Round".into(), y: "Error on the fitted bars".into(), points, is_x_logarithmic: false }
}

struct StumpEnsemble {
    stumps: Vec<Stump>,
    rounds: Vec<Round>,
    /// The rows that it was fitted on.
    sorted: Rc<Presorted<FEATURES>>,
}

impl StumpEnsemble {
    fn voters(&self) -> impl Iterator<Item = (&Stump, &Round)> {
        self.stumps.iter().zip(&self.rounds)
    }
}

impl Model for StumpEnsemble {
    fn call(&mut self, history: &History<'_>) -> Result<Call, Refusal> {
        let vote = |row: [f32; FEATURES]| {
            self.voters().map(|(stump, round)| round.vote_weight * side(stump.predict(&row))).sum()
        };
        Ok(Call::by_sign(history.latest_features()?.map(to_f32).map_or(0.0, vote)))
    }

    fn reason(&mut self, history: &History<'_>) -> String {
        let Some(row) = history.features(history.last()).map(to_f32::<FEATURES>) else { return NO_FEATURES.into() };
        let mut pushes = [0.0; FEATURES];
        self.voters().for_each(|(stump, round)| pushes[stump.feature] += round.vote_weight * side(stump.predict(&row)));
        let lead = pushes.iter().sum::<f64>() / self.voters().map(|(_, round)| round.vote_weight).sum::<f64>();
        format!(
            "Its stumps put {} of their weight on up. {}",
            percent((1.0 + lead) / 2.0, 0),
            strongest_push(pushes, Call::by_sign(lead).direction)
        )
    }

    fn summary(&self) -> Option<ModelSummary> {
        let vote_weight = |feature: usize| {
            self.voters().filter(|(stump, _)| stump.feature == feature).map(|(_, round)| round.vote_weight).sum::<f64>()
        };
        let figures =
            (0..FEATURES).map(|feature| (format!("Say of {}", FEATURE_NAMES[feature].1), vote_weight(feature)));
        let figures = figures.sorted_by(|a, b| b.1.total_cmp(&a.1)).take(5).collect();
        let text = format!(
            "It has {}. Error on the fitted bars falls with each even on noise; only the test part counts.",
            counted(self.rounds.len(), "round")
        );
        let value = |round: usize, row: usize| self.stumps[round].predict(&self.sorted.rows()[row]);
        let errors = vote_errors(&self.rounds, self.sorted.are_up(), value);
        Some(ModelSummary { text, figures, curve: Some(error_by_round(&errors)) })
    }
}

//! Whether a forecaster beats the baseline.

use std::cell::LazyCell;

use super::scores::{Duel, accuracy};
use super::survival::{OpenReturns, Survival};
use super::walk::Tested;
use crate::forecast::{BASELINE, Description, ForecasterId};
use crate::series::{Breaks, Direction, Series};
use crate::stats::{Rate, SIGNIFICANCE, holm};
use crate::task::yield_now;

/// With fewer test moves that are not flat, there are too few bars to tell.
pub const LEAST_MOVES: u32 = 100;

/// How one forecaster of several did on the test part.
#[derive(Clone, Copy)]
pub struct Judged {
    pub accuracy: Rate,
    /// Against the baselines, after Holm's correction. `None` with too few calls.
    pub p_value: Option<f64>,
    /// Whether its edge can be traded. Only for one that beats the baseline.
    pub survival: Option<Survival>,
}

/// None if it is not among those that ran.
pub fn calls_of<'a>(ran: &[(Description, &'a Tested)], id: ForecasterId) -> Option<&'a [Direction]> {
    Some(&ran.iter().find(|(description, _)| description.id == id)?.1.run.directions)
}

/// Judges each forecaster's calls on the last moves of the series, which are `outcomes`. `cost` is in basis points.
pub async fn judge(
    ran: &[(Description, &Tested)],
    outcomes: &[Direction],
    series: &Series,
    breaks: &Breaks,
    cost: f64,
) -> Vec<Judged> {
    let (calls, majority) =
        (ran.iter().map(|(_, tested)| &tested.run.directions), calls_of(ran, BASELINE).unwrap_or_default());
    let p_values: Vec<f64> = calls.clone().map(|calls| against_baselines(calls, majority, outcomes)).collect();
    let opens = LazyCell::new(|| OpenReturns::new(series, breaks, series.len() - 1 - outcomes.len()));
    let mut judged = Vec::new();
    for (calls, p_value) in calls.zip(holm(&p_values)) {
        let accuracy = accuracy(calls, outcomes);
        let p_value = (accuracy.seen >= LEAST_MOVES).then_some(p_value);
        let survival = || opens.as_ref().map_or(Survival::Untestable, |opens| opens.timing(calls).survival(cost));
        judged.push(Judged { accuracy, p_value, survival: p_value.is_some_and(|p| p <= SIGNIFICANCE).then(survival) });
        yield_now().await;
    }
    judged
}

/// The largest p-value against the majority rule, always up and always down; 1 unless it is ahead of all three.
/// Against the majority rule alone, a badly fitted baseline would pass for an edge.
pub fn against_baselines(calls: &[Direction], majority: &[Direction], outcomes: &[Direction]) -> f64 {
    let [always_up, always_down] = [Direction::Up, Direction::Down].map(|call| vec![call; calls.len()]);
    let duels = [majority, &always_up, &always_down].map(|baseline| Duel::of(calls, baseline, outcomes));
    duels
        .iter()
        .map(|duel| if duel.only_first_right > duel.only_second_right { duel.p_value } else { 1.0 })
        .fold(0.0, f64::max)
}

/// About how many bars give enough test moves at this training share, or `None` if no number would.
pub fn bars_needed(train: f64, share_not_flat: f64) -> Option<usize> {
    let bars = (f64::from(LEAST_MOVES) / share_not_flat + 1.0) / (1.0 - train);
    bars.is_finite().then_some((bars - 1e-6).ceil() as usize)
}

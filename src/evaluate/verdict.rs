//! Whether a forecaster beats the baseline.

use super::scores::Duel;
use crate::series::Direction;

/// With fewer test moves that are not flat, there are too few bars to tell.
pub const LEAST_MOVES: u32 = 100;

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

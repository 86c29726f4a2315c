//! The places where a price cannot be compared with an earlier one, because a split may lie between them.

use super::{Direction, direction};

/// The first bar after each break.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Breaks(pub Vec<usize>);

impl Breaks {
    /// The direction of the close from each bar to the one `horizon` later. One that spans a break counts as flat.
    pub fn moves(&self, closes: &[f64], horizon: usize) -> Vec<Direction> {
        let later = closes.iter().skip(horizon);
        let mut moves: Vec<Direction> = closes.iter().zip(later).map(|(&from, &to)| direction(from, to)).collect();
        for &bar in &self.0 {
            moves.iter_mut().take(bar).skip(bar.saturating_sub(horizon)).for_each(|step| *step = Direction::Flat);
        }
        moves
    }

    /// Whether a return from one bar to a later one would span a break.
    #[inline]
    pub fn between(&self, from: usize, to: usize) -> bool {
        self.0.iter().any(|&bar| from < bar && bar <= to)
    }
}

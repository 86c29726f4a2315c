//! Articles as votes on the next move, and what the price did after them.

mod article;
pub mod learned;
pub mod lexicon;
pub mod stories;

pub use article::{Article, web_link};

use crate::series::{Breaks, Direction};

/// A move is large relative to the standard deviation of this many moves before it.
const RECENT_MOVES: usize = 20;

/// What counts as the price's reaction to an article.
#[derive(Clone, Copy)]
pub struct EffectRule {
    /// In bars.
    pub horizon: u32,
    /// In standard deviations of the recent moves.
    pub threshold: f64,
}

/// `Up` or `Down` if, within the horizon after a bar's close, the close first moved that way by more than the
/// threshold; `Flat` if it did not. `None` until the horizon has passed, across a break, or with too few moves before.
pub fn effect(closes: &[f64], breaks: &Breaks, bar: usize, rule: EffectRule) -> Option<Direction> {
    let later =
        closes.get(bar + 1..=bar + rule.horizon as usize).filter(|later| !breaks.between(bar, bar + later.len()))?;
    let recent = (bar.saturating_sub(RECENT_MOVES)..bar).filter(|&from| !breaks.between(from, from + 1));
    let recent = recent.map(|from| closes[from + 1] - closes[from]);
    let threshold = rule.threshold * crate::stats::deviation(recent)?;
    let first_large = later.iter().map(|close| close - closes[bar]).find(|change| change.abs() > threshold);
    Some(first_large.map_or(Direction::Flat, Direction::of))
}

//! Articles as votes on the next move, and what the price did after them.

mod article;
pub mod learned;
pub mod lexicon;
pub mod stories;

use std::cmp::Ordering;

pub use article::Article;

use crate::settings::Settings;

/// The moves that set what counts as a large one.
const RECENT_MOVES: usize = 20;

/// +1 or −1 if, within the horizon after a bar's close, the close first moved that way by more than the threshold; 0 if
/// it did not. `None` until the horizon has passed, or with too few moves before.
pub fn effect(closes: &[f64], bar: usize, settings: &Settings) -> Option<i8> {
    let later = closes.get(bar + 1..=bar + settings.news_horizon as usize)?;
    let recent = closes[bar.saturating_sub(RECENT_MOVES)..=bar].windows(2).map(|pair| pair[1] - pair[0]);
    let threshold = settings.news_threshold * crate::stats::deviation(recent)?;
    let first_large = later.iter().map(|close| close - closes[bar]).find(|change| change.abs() > threshold);
    Some(first_large.and_then(|change| change.partial_cmp(&0.0)).unwrap_or(Ordering::Equal) as i8)
}

//! Exchanges in China, Taiwan, Korea and elsewhere limit how far a price may move in a day. At the limit there is nobody
//! to trade with, and the move goes on the next day, so fills there make a random walk look as if it paid.
//!
//! Files do not say whether their market has limits. Waiting for the next open gains and loses nothing in a market
//! without them, so every price that lies where a limit could be is treated alike.

use super::{Breaks, Columns};

/// Shares of the close before.
const LIMITS: [f64; 6] = [0.05, 0.07, 0.10, 0.15, 0.20, 0.30];
/// A limit is rounded to the price's tick.
const ROUNDING: f64 = 0.0025;

/// Whether a price of this bar lies at a limit.
#[inline]
pub fn is_at_limit(bars: &Columns, bar: usize, price: f64) -> bool {
    let change = bar.checked_sub(1).map_or(0.0, |before| (price / bars.close[before] - 1.0).abs());
    change >= LIMITS[0] - ROUNDING && LIMITS.iter().any(|limit| (change - limit).abs() <= ROUNDING)
}

/// For each bar from `first` on, the price at which an order for its open fills: the first open that is at no limit.
pub fn fills(bars: &Columns, breaks: &Breaks, first: usize) -> Vec<f64> {
    let mut fills = bars.open[first..].to_vec();
    for bar in (first..bars.len().saturating_sub(1)).rev() {
        if is_at_limit(bars, bar, bars.open[bar]) && !breaks.between(bar, bar + 1) {
            fills[bar - first] = fills[bar - first + 1];
        }
    }
    fills
}

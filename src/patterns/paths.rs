//! Where the price went in the bars after a pattern.

use serde::{Deserialize, Serialize};

use crate::series::Breaks;
use crate::stats::quantiles;

pub const BARS_AHEAD: usize = 20;
/// With more starting bars than this, an evenly spread sample is used.
const MOST_STARTS: usize = 10_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Paths {
    pub starts: u32,
    /// For each bar ahead, the 10%, 25%, 50%, 75% and 90% points of the change, as a share of the starting close.
    pub spread: Vec<[f64; 5]>,
}

/// The paths from the given bars, as far as `closes` reach.
pub fn paths(closes: &[f64], breaks: &Breaks, starts: impl Iterator<Item = usize> + Clone) -> Paths {
    let starts = starts.filter(|&bar| bar + 1 < closes.len() && closes[bar] != 0.0);
    let count = starts.clone().count();
    let thinned: Vec<usize> = starts.step_by(count.div_ceil(MOST_STARTS).max(1)).collect();
    let spread = (1..=BARS_AHEAD).map_while(|ahead| {
        let change = |&bar: &usize| Some((closes.get(bar + ahead)? - closes[bar]) / closes[bar].abs());
        quantiles(
            thinned.iter().filter(|&&bar| !breaks.between(bar, bar + ahead)).filter_map(change).collect(),
            [0.1, 0.25, 0.5, 0.75, 0.9],
        )
    });
    Paths { starts: count as u32, spread: spread.collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_stop_where_the_bars_do() {
        let found = paths(&[100.0, 110.0, 99.0], &Breaks::default(), 0..3);
        assert_eq!((found.starts, found.spread.len()), (2, 2));
        assert!(found.spread[0][2].abs() < 1e-12, "the median of +10% and −10%");
        assert_eq!(found.spread[1], [-0.01; 5]);
    }
}

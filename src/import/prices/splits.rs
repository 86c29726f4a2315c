//! Telling a stock split from a crash.

use serde::{Deserialize, Serialize};

use crate::series::{Series, direction, time};

/// Dividends move the adjustment by less than this, and a 6:5 split by more.
const LEAST_SPLIT: f64 = 1.18;
const USUAL_RATIOS: [f64; 16] =
    [1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 10.0, 12.0, 15.0, 20.0, 25.0, 30.0, 50.0, 100.0];
/// How far the market may have moved overnight on the day of a split.
const LEEWAY: f64 = 0.05;
const MOST_SPLITS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Split {
    /// The first bar at the new price.
    pub bar: u32,
    /// None in bars joined from several files.
    pub line: Option<u32>,
    pub time: f64,
    /// New shares for each old one.
    pub ratio: f64,
}

impl Split {
    /// The one that a decision about this time means. Joining may have moved its stamp to another file's clock.
    pub fn nearest(splits: &[Self], time: f64) -> Option<&Self> {
        let distance = |split: &Self| (split.time - time).abs();
        splits.iter().filter(|split| distance(split) < time::DAY).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// `2:1 on 2020-08-31`.
    pub fn describe(&self) -> String {
        let larger = self.ratio.max(1.0 / self.ratio);
        let is_whole = |shares: &f64| ((larger * shares).round() / (larger * shares) - 1.0).abs() < 0.015;
        let fewer = [1.0, 2.0, 3.0, 4.0, 5.0].into_iter().find(is_whole);
        let (more, fewer) =
            fewer.map_or(((larger * 100.0).round() / 100.0, 1.0), |fewer| ((larger * fewer).round(), fewer));
        let (new, old) = if self.ratio > 1.0 { (more, fewer) } else { (fewer, more) };
        format!("{new}:{old} on {}", time::date_text(self.time))
    }
}

/// Turns adjusted closes into factors. A bar with none takes its neighbour's.
pub fn factors(series: &Series, mut adjusted: Vec<f64>) -> Vec<f64> {
    adjusted.iter_mut().zip(&series.close).for_each(|(adjusted, close)| *adjusted /= close);
    let is_usable = |factor: &f64| (1e-12..1e12).contains(factor);
    let Some(mut latest) = adjusted.iter().copied().find(is_usable) else { return Vec::new() };
    for factor in &mut adjusted {
        latest = if is_usable(factor) { *factor } else { latest };
        *factor = latest;
    }
    if adjusted.iter().all(|&factor| direction(factor, 1.0).is_flat()) { Vec::new() } else { adjusted }
}

pub fn find(series: &Series, factors: &[f64], lines: &[u32]) -> Vec<Split> {
    let ratio_at = |bar: usize| {
        let (before, open) = (series.close[bar - 1], series.open[bar]);
        if factors.is_empty() {
            let has_leapt = open > 0.0 && before > 0.0 && (before > 1.4 * open || open > 1.4 * before);
            return has_leapt.then(|| usual_ratio(before / open)).flatten();
        }
        // The plain prices must jump where the adjusted ones do not.
        let (ratio, plain_fall) = (factors[bar] / factors[bar - 1], before / series.close[bar]);
        let is_large = !(1.0 / LEAST_SPLIT..=LEAST_SPLIT).contains(&ratio);
        (is_large && (plain_fall / ratio).ln().abs() < plain_fall.ln().abs()).then_some(ratio)
    };
    let split = |bar: usize| {
        Some(Split { bar: bar as u32, ratio: ratio_at(bar)?, line: lines.get(bar).copied(), time: series.time[bar] })
    };
    let splits: Vec<Split> = (1..series.len()).filter_map(split).take(MOST_SPLITS + 1).collect();
    // This many jumps mean a price of only a few ticks, not splits.
    if splits.len() > MOST_SPLITS && factors.is_empty() { Vec::new() } else { splits }
}

fn usual_ratio(fall: f64) -> Option<f64> {
    USUAL_RATIOS.into_iter().flat_map(|ratio| [ratio, 1.0 / ratio]).find(|ratio| (fall / ratio - 1.0).abs() <= LEEWAY)
}

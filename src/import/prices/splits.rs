//! Telling a stock split from a crash.

use serde::{Deserialize, Serialize};

use crate::series::{Series, direction, time};
use crate::stats::median;

/// Dividends move the adjustment by less than this, and a 6:5 split by more.
const LEAST_SPLIT: f64 = 1.18;
const USUAL_RATIOS: [f64; 20] =
    [1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 10.0, 12.0, 15.0, 20.0, 25.0, 30.0, 40.0, 50.0, 100.0, 200.0, 1000.0];
/// How far the market may have moved overnight on the day of a split.
const LEEWAY: f64 = 0.05;
/// A smaller jump is not asked about.
const LEAST_JUMP: f64 = 1.4;
/// A jump by no usual ratio is asked about if it is this many times the moves around it.
const USUAL_MOVES: f64 = 8.0;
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
    /// Whether the file's adjusted prices allow for it, so that the user need not be asked.
    pub is_in_file: bool,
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
    // A factor that only one bar has comes from a wrong cell.
    for bar in 1..adjusted.len().saturating_sub(1) {
        let (before, after) = (adjusted[bar - 1], adjusted[bar + 1]);
        if is_step(before, adjusted[bar]) && !is_step(before, after) {
            adjusted[bar] = before;
        }
    }
    if adjusted.iter().all(|&factor| direction(factor, 1.0).is_flat()) { Vec::new() } else { adjusted }
}

fn is_step(before: f64, after: f64) -> bool {
    !(1.0 / LEAST_SPLIT..=LEAST_SPLIT).contains(&(after / before))
}

pub fn find(series: &Series, factors: &[f64], lines: &[u32]) -> Vec<Split> {
    let split = |bar: usize| {
        let (ratio, is_in_file) = match shown_by(factors, series, bar) {
            Some(ratio) => (ratio, true),
            None => (jump_at(series, bar)?, false),
        };
        Some(Split { bar: bar as u32, ratio, line: lines.get(bar).copied(), time: series.time[bar], is_in_file })
    };
    let mut splits: Vec<Split> = (1..series.len()).filter_map(split).take(10 * MOST_SPLITS).collect();
    // This many jumps mean a price of only a few ticks, not splits.
    if splits.iter().filter(|split| !split.is_in_file).count() > MOST_SPLITS {
        splits.retain(|split| split.is_in_file);
    }
    splits
}

/// The plain prices must jump where the adjusted ones do not.
#[inline]
fn shown_by(factors: &[f64], series: &Series, bar: usize) -> Option<f64> {
    let (before, after) = (*factors.get(bar - 1)?, factors[bar]);
    let (ratio, plain_fall) = (after / before, series.close[bar - 1] / series.close[bar]);
    (is_step(before, after) && (plain_fall / ratio).ln().abs() < plain_fall.ln().abs()).then_some(ratio)
}

/// The usual ratio that is nearest to a jump from one close to the next open.
#[inline]
fn jump_at(series: &Series, bar: usize) -> Option<f64> {
    let (before, open) = (series.close[bar - 1], series.open[bar]);
    if !(open > 0.0 && before > 0.0 && (before > LEAST_JUMP * open || open > LEAST_JUMP * before)) {
        return None;
    }
    let distance = |ratio: &f64| (before / open / ratio).ln().abs();
    let ratios = USUAL_RATIOS.into_iter().flat_map(|ratio| [ratio, 1.0 / ratio]);
    let nearest = ratios.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    let around = series.close[bar.saturating_sub(10)..series.len().min(bar + 10)].windows(2);
    let usual = median(around.map(|pair| (pair[1] / pair[0]).ln().abs()).filter(|step| *step > 0.0).collect());
    let stands_out = usual.is_some_and(|usual| (before / open).ln().abs() > USUAL_MOVES * usual);
    ((before / open / nearest - 1.0).abs() <= LEEWAY || stands_out).then_some(nearest)
}

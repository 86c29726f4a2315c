//! Rows with a price that the bars on both sides deny: a slipped digit, a cut cell, a volume in a price's place.
//! A move that the next bar carries on from is real, however large.

use crate::series::{Bar, Columns};
use crate::stats::median;

/// A price in a bar that is otherwise possible must be this many times beyond its neighbours. A slipped or cut digit
/// makes it about ten times, and true wicks stay well under.
const WILD: f64 = 5.0;
/// The same for the first or last bar, which has one witness, and for a bar whose volume says that something happened.
const ABSURD: f64 = 50.0;
const VOLUME_SURGE: f64 = 5.0;
/// A bar that contradicts itself by more than this share of its price holds a wrong cell, not a stale one.
const FAR_OUTSIDE: f64 = 0.25;
/// In either case the price must lie further off than this many usual moves, as it does not in a price of a few ticks.
const USUAL_MOVES: f64 = 3.0;
const NEIGHBOURS: usize = 10;
/// Fewer bars do not show what is usual.
const LEAST_BARS: usize = 5;

/// By how much the open or close lies outside the range.
fn excess(bar: &Bar) -> f64 {
    let widened = bar.widened();
    (widened.high - bar.high).max(bar.low - widened.low)
}

pub fn is_far_outside(bar: &Bar) -> bool {
    excess(bar) > FAR_OUTSIDE * bar.high.abs().min(bar.close.abs()).max(bar.low.abs().min(bar.open.abs()))
}

#[inline]
fn is_plain(bar: &Bar, close_before: f64) -> bool {
    bar.is_possible() && bar.high < WILD * close_before && close_before < WILD * bar.low
}

/// Whether every bar is possible and near the one before, as in nearly all files, so that no price needs judging.
pub fn is_calm(columns: &Columns) -> bool {
    let second = columns.close.get(1).into_iter();
    columns.bars().zip(second.chain(&columns.close)).all(|(bar, &before)| is_plain(&bar, before)) && columns.len() > 1
}

pub fn find(columns: &Columns) -> Vec<usize> {
    if columns.len() < LEAST_BARS {
        return Vec::new();
    }
    let negative_bars = std::cell::LazyCell::new(|| columns.low.iter().filter(|low| **low < 0.0).count());
    let (mut wild, mut before) = (Vec::new(), None::<f64>);
    for (row, bar) in columns.bars().enumerate() {
        if !before.is_some_and(|before| is_plain(&bar, before))
            && is_wild(columns, row, before, bar.low < 0.0 && *negative_bars > 1)
        {
            wild.push(row);
        } else {
            before = Some(bar.close);
        }
    }
    wild
}

/// `before` is the last close that was believed.
fn is_wild(columns: &Columns, row: usize, before: Option<f64>, may_be_negative: bool) -> bool {
    let (bar, after) = (columns.bar(row), columns.open.get(row + 1).copied());
    let Some((one, other)) = before.or(after).zip(after.or(before)) else { return false };
    let (lowest, highest, Bar { high, low, .. }) = (one.min(other), one.max(other), bar.widened());
    let is_beyond = |times: f64| lowest > 0.0 && (high > times * highest || (low * times < lowest && !may_be_negative));
    let beyond = (high - highest).max(lowest - low);
    let contradicts_itself = !bar.is_possible() && is_far_outside(&bar) && beyond > FAR_OUTSIDE * lowest.abs();
    if !contradicts_itself && !is_beyond(WILD) {
        return false;
    }
    let around =
        || (row.saturating_sub(NEIGHBOURS)..columns.len().min(row + NEIGHBOURS + 1)).filter(|&other| other != row);
    let usual = |figures: Vec<f64>| median(figures.into_iter().filter(|figure| *figure > 0.0).collect());
    let ranges = around().map(|other| columns.high[other] - columns.low[other]);
    let steps = around().filter(|&other| other > 0 && other != row + 1);
    let moves = ranges.chain(steps.map(|other| (columns.close[other] - columns.close[other - 1]).abs()));
    let volumes = around().map(|other| columns.volume[other]);
    let has_excuse = before.is_none()
        || after.is_none()
        || usual(volumes.collect()).is_some_and(|usual| bar.volume > VOLUME_SURGE * usual);
    usual(moves.collect()).is_some_and(|usual| beyond > USUAL_MOVES * usual)
        && (contradicts_itself || !has_excuse || is_beyond(ABSURD))
}

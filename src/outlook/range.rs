//! The likely range. Direction is barely predictable, but size is.

use std::borrow::Cow;
use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::series::indicators::{ATR_BARS, RUN_UP_BARS, atr};
use crate::series::{Breaks, Columns};
use crate::stats::{Rate, quantiles, quantiles_of_sorted};
use crate::task::yield_now;

pub const LEAST_MOVES: usize = 100;
const MOST_MOVES: usize = 500;
const LEVELS: [f64; 3] = [0.1, 0.5, 0.9];
/// The share of closes that should lie inside.
pub const NOMINAL_COVERAGE: f64 = 0.8;
const BARS_BETWEEN_YIELDS: usize = 1 << 14;

/// The 10% point, the median and the 90% point of a later close.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Band {
    pub low: f64,
    pub middle: f64,
    pub high: f64,
}

/// A symbol's moves, each in the ATR at its start.
pub struct ScaledMoves<'a> {
    closes: &'a [f64],
    breaks: &'a Breaks,
    atr: Cow<'a, [f64]>,
}

impl<'a> ScaledMoves<'a> {
    pub fn new(bars: &'a Columns, breaks: &'a Breaks) -> Self {
        Self::from_bar(bars, breaks, 0)
    }

    /// For the bands from this bar on.
    pub fn from_bar(bars: &'a Columns, breaks: &'a Breaks, first: usize) -> Self {
        let start = first.saturating_sub(RUN_UP_BARS);
        // A jump that may be a split would swell the ATR for weeks, so that starts anew after it.
        let later = breaks.0.iter().copied().filter(|bar| (start..bars.len()).contains(bar));
        let (mut ends, mut all): (Vec<usize>, _) = (later.chain([start, bars.len()]).collect(), vec![f64::NAN; start]);
        ends.sort_unstable();
        ends.windows(2).for_each(|stretch| all.extend(atr(&bars.slice(stretch[0]..stretch[1]), ATR_BARS)));
        Self::in_atr(&bars.close, breaks, all.into())
    }

    pub fn in_atr(closes: &'a [f64], breaks: &'a Breaks, atr: Cow<'a, [f64]>) -> Self {
        Self { closes, breaks, atr }
    }

    /// From a bar's close to the one `ahead` later, which must exist.
    pub fn after(&self, bar: usize, ahead: usize) -> Option<f64> {
        let is_defined = self.atr[bar] > 0.0 && !self.breaks.between(bar, bar + ahead);
        is_defined.then(|| (self.closes[bar + ahead] - self.closes[bar]) / self.atr[bar])
    }

    /// The price that is this many of a bar's ATRs from its close.
    pub fn price(&self, bar: usize, atrs: f64) -> f64 {
        self.closes[bar] + atrs * self.atr[bar]
    }

    /// The latest moves that had finished by a bar's close, the newest first.
    fn finished_by(&self, bar: usize, ahead: usize) -> impl Iterator<Item = f64> {
        (0..(bar + 1).saturating_sub(ahead)).rev().filter_map(move |start| self.after(start, ahead)).take(MOST_MOVES)
    }

    /// For the close `ahead` bars after this one, from what was known then.
    pub fn band(&self, bar: usize, ahead: usize) -> Option<Band> {
        let moves: Vec<f64> = self.finished_by(bar, ahead).collect();
        let is_enough = moves.len() >= LEAST_MOVES && !self.atr[bar].is_nan();
        let [low, middle, high] = quantiles(moves, LEVELS).filter(|_| is_enough)?.map(|atrs| self.price(bar, atrs));
        Some(Band { low, middle, high })
    }

    /// The bands for one bar ahead, for two, and so on.
    pub fn cone(&self, bar: usize, furthest: usize) -> Vec<Band> {
        (1..=furthest).map_while(|ahead| self.band(bar, ahead)).collect()
    }

    /// How often the later close lay inside the band, walking forward from this bar.
    pub async fn coverage(&self, first: usize, ahead: usize) -> Rate {
        let (bars, mut inside) = (first..self.closes.len().saturating_sub(ahead), Rate::default());
        if bars.is_empty() {
            return inside;
        }
        let mut latest: VecDeque<f64> = self.finished_by(first, ahead).collect();
        let mut sorted = Vec::from(latest.clone());
        sorted.sort_unstable_by(f64::total_cmp);
        for bar in bars {
            if let Some(own) = self.after(bar, ahead).filter(|_| sorted.len() >= LEAST_MOVES) {
                let [low, _, high] = quantiles_of_sorted(&sorted, LEVELS);
                inside.count((low..=high).contains(&own));
            }
            if let Some(finished) = (bar + 1).checked_sub(ahead).and_then(|start| self.after(start, ahead)) {
                latest.push_front(finished);
                sorted.insert(sorted.partition_point(|&other| other < finished), finished);
            }
            if latest.len() > MOST_MOVES
                && let Some(oldest) = latest.pop_back()
            {
                sorted.remove(sorted.partition_point(|&other| other < oldest));
            }
            if bar.is_multiple_of(BARS_BETWEEN_YIELDS) {
                yield_now().await;
            }
        }
        inside
    }
}

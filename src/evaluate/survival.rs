//! Whether calls that are right about the next close can be traded: from the next open, and paying costs.

use serde::{Deserialize, Serialize};

use crate::series::{Breaks, Columns, Direction, price_limits};
use crate::settings::BASIS_POINT;
use crate::stats::{SIGNIFICANCE, normal_quantile};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Survival {
    /// The prices are not all positive.
    Untestable,
    /// From the next open, the calls gain no more than chance explains.
    GoneByOpen,
    LostToCosts,
    /// Most opens only repeat the close before, and a bar later it does not pay.
    GoneBarLater,
    Survives,
}

/// The returns from open to open in the test part, less their mean, so that a rising price earns nothing.
pub struct OpenReturns {
    /// The first is that of a call at the first test bar's close.
    centred: Vec<f64>,
    /// 1 where most opens only repeat the close before, and else 0.
    delay: usize,
}

/// What following calls gained, entering at the next open and after the delay.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    gains: [f64; 2],
    squares: [f64; 2],
    /// The changes of position, in units.
    pub turnover: f64,
}

impl OpenReturns {
    /// None unless the prices from `first` on are positive.
    pub fn new(bars: &Columns, breaks: &Breaks, first: usize) -> Option<Self> {
        let fills = price_limits::fills(bars, breaks, first);
        let gain =
            |(bar, pair): (usize, &[f64])| if breaks.between(bar, bar + 1) { 0.0 } else { pair[1] / pair[0] - 1.0 };
        let mut centred: Vec<f64> = (first..).zip(fills.windows(2)).skip(1).map(gain).collect();
        let mean = centred.iter().sum::<f64>() / centred.len() as f64;
        centred.iter_mut().for_each(|gain| *gain -= mean);
        let delay = usize::from(bars.stale_opens() * 2 > bars.len());
        bars.low[first..].iter().all(|&low| low > 0.0).then_some(Self { centred, delay })
    }

    /// What the call at this place among the test bars gained.
    pub fn gains(&self, place: usize, call: Direction) -> [f64; 2] {
        [0, self.delay].map(|delay| f64::from(call) * self.centred.get(place + delay).copied().unwrap_or(0.0))
    }

    pub fn timing(&self, calls: &[Direction]) -> Timing {
        let mut timing = Timing { turnover: turnover(calls), ..Timing::default() };
        calls.iter().enumerate().for_each(|(place, &call)| timing.add(self.gains(place, call)));
        timing
    }
}

pub fn turnover(calls: &[Direction]) -> f64 {
    let before = std::iter::once(&Direction::Flat).chain(calls);
    calls.iter().zip(before).map(|(call, held)| u32::from(call.sign().abs_diff(held.sign()))).sum::<u32>().into()
}

impl Timing {
    /// Adds gains that are independent of the others: those of one bar, or of all symbols on one day.
    pub fn add(&mut self, gains: [f64; 2]) {
        for (entry, gain) in gains.into_iter().enumerate() {
            self.gains[entry] += gain;
            self.squares[entry] += gain * gain;
        }
    }

    /// `cost` is in basis points.
    pub fn survival(&self, cost: f64) -> Survival {
        let is_real = |entry: usize| self.gains[entry] > normal_quantile(SIGNIFICANCE) * self.squares[entry].sqrt();
        let pays = |entry: usize| self.gains[entry] > cost * BASIS_POINT * self.turnover;
        match () {
            () if !is_real(0) => Survival::GoneByOpen,
            () if !pays(0) => Survival::LostToCosts,
            () if !is_real(1) || !pays(1) => Survival::GoneBarLater,
            () => Survival::Survives,
        }
    }
}

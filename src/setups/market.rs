//! Symbols side by side, on one list of times and cut into a training part and a test part at one of them.
//!
//! A cell is one bar of one symbol. Cells are numbered through the first symbol's bars, then the second's, and so on.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::alignment::{Alignment, align};
use super::trade::{Ending, Fill, Rules, Trade};
use crate::outlook::range::ScaledMoves;
use crate::series::indicators::{self, ATR_BARS};
use crate::series::price_limits::{self, is_at_limit};
use crate::series::{Breaks, Series, sampled_pairs};
use crate::settings::train_bars;
use crate::stats::median;
use crate::task::yield_now;

/// How many of a symbol's steps in time are sampled for their median.
const SAMPLED_STEPS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Train,
    Test,
}

pub struct Symbol {
    pub name: String,
    pub series: Rc<Series>,
    pub letters: Rc<[u8]>,
    pub breaks: Breaks,
    pub first_cell: usize,
    pub train_bars: usize,
    /// A return needs positive prices.
    pub is_tradable: bool,
    atr: OnceCell<Vec<f64>>,
}

impl Symbol {
    pub fn new(name: String, series: Rc<Series>, letters: Rc<[u8]>, breaks: Breaks) -> Self {
        let is_tradable = series.low.iter().all(|&low| low > 0.0);
        Self { name, series, letters, breaks, first_cell: 0, train_bars: 0, is_tradable, atr: OnceCell::new() }
    }

    pub fn cells(&self) -> Range<usize> {
        self.first_cell..self.first_cell + self.series.len()
    }

    /// The trade after a signal at this bar, unless its `hold` bars leave the signal's part or span a break.
    #[inline]
    pub fn trade(&self, rules: &Rules, signal: usize, fill: Fill) -> Option<Trade> {
        Some(rules.trade(&self.series, signal, self.atr_within_part(rules, signal)?, fill))
    }

    /// Appends the gain of the trade after each of these bars, by [`Fill`]. NaN where there is none.
    pub fn add_gains(&self, rules: &Rules, signals: Range<usize>, gains: &mut [Vec<f64>; 2]) {
        for signal in signals.clone().step_by(2) {
            let pair = signal..signals.end.min(signal + 2);
            if pair.len() == 2
                && let (Some(atr), Some(next)) =
                    (self.atr_within_part(rules, signal), self.atr_within_part(rules, signal + 1))
            {
                let [at_level, at_close] = rules.two_gains(&self.series, signal, [atr, next]);
                gains[0].extend_from_slice(&at_level);
                gains[1].extend_from_slice(&at_close);
                continue;
            }
            for fill in [Fill::AtLevel, Fill::AtClose] {
                let gain = |signal| self.trade(rules, signal, fill).map_or(f64::NAN, |trade| trade.gain);
                gains[fill as usize].extend(pair.clone().map(gain));
            }
        }
    }

    /// The gain of the trade after each bar, where a trade that would enter at a price limit is not made, and one that
    /// would leave at one waits. NaN where there is none.
    pub fn gains_past_limits(&self, rules: &Rules, fill: Fill) -> impl Iterator<Item = f64> {
        let (bars, fills) = (&*self.series, price_limits::fills(&self.series, &self.breaks, 0));
        let gain = move |signal: usize| {
            let trade = self.trade(rules, signal, fill).filter(|trade| !is_at_limit(bars, signal + 1, trade.entry))?;
            let last = trade.last as usize;
            let waits = is_at_limit(bars, last, trade.exit) && !self.breaks.between(last, last + 1);
            Some(fills.get(last + 1).filter(|_| waits).map_or(trade.gain, |&exit| rules.gain(trade.entry, exit)))
        };
        (0..bars.len()).map(move |signal| gain(signal).unwrap_or(f64::NAN))
    }

    #[inline(always)]
    fn atr_within_part(&self, rules: &Rules, signal: usize) -> Option<f64> {
        let (last, end) =
            (signal + rules.hold as usize, if signal < self.train_bars { self.train_bars } else { self.series.len() });
        self.atr_to_trade(rules, signal, last).filter(|_| last < end)
    }

    #[inline]
    fn atr(&self) -> &[f64] {
        self.atr.get_or_init(|| indicators::atr(&self.series, ATR_BARS))
    }

    /// With no breaks, they share the ATR that is kept for trades.
    pub fn scaled_moves(&self) -> ScaledMoves<'_> {
        match self.breaks.0[..] {
            [] => ScaledMoves::in_atr(&self.series.close, &self.breaks, self.atr().into()),
            _ => ScaledMoves::new(&self.series, &self.breaks),
        }
    }

    /// The ATR at the signal, if a trade from there to `last` can be made at all.
    #[inline(always)]
    fn atr_to_trade(&self, rules: &Rules, signal: usize, last: usize) -> Option<f64> {
        let atr = if rules.has_levels() { self.atr()[signal] } else { 0.0 };
        (self.is_tradable && !atr.is_nan() && !self.breaks.between(signal, last)).then_some(atr)
    }

    /// The trade after a signal as far as it has got, whatever the parts. Until it has an open to enter at, the last
    /// close stands in.
    pub fn latest_trade(&self, rules: &Rules, signal: usize) -> Option<Trade> {
        let known = rules.hold.min((self.series.len() - 1 - signal) as u32);
        let atr = self.atr_to_trade(rules, signal, signal + known as usize)?;
        if known == 0 {
            return Some(rules.planned(signal, self.series.close[signal], atr));
        }
        let trade = Rules { hold: known, ..*rules }.trade(&self.series, signal, atr, Fill::AtLevel);
        Some(if known < rules.hold && trade.ending == Ending::Time {
            rules.planned(signal, trade.entry, atr)
        } else {
            trade
        })
    }

    pub fn part(&self, bar: usize) -> Part {
        if bar < self.train_bars { Part::Train } else { Part::Test }
    }
}

pub struct Market {
    pub symbols: Vec<Symbol>,
    /// Every time at which any symbol has a bar, in order.
    pub times: Vec<f64>,
    /// Each cell's place in `times`.
    pub slots: Vec<u32>,
    /// How many of the times are in the training part.
    pub cut: usize,
    /// How many times pass from one bar to the next of the symbol with the longest bars.
    pub stride: usize,
    /// Whether most opens only repeat the close before, so that nobody could have traded at them.
    pub has_stale_opens: bool,
}

impl Market {
    /// `shared_times` gives a symbol's times in a form that can be compared with other symbols'. The share `train` of
    /// all bars lies before the cut.
    pub async fn new(mut symbols: Vec<Symbol>, shared_times: impl Fn(usize) -> Vec<f64>, train: f64) -> Self {
        let Alignment { times, slots, cut } = match &symbols[..] {
            [Symbol { series, .. }] => Alignment {
                times: series.time.clone(),
                slots: (0..series.len() as u32).collect(),
                cut: train_bars(train, series.len()),
            },
            _ => align((0..symbols.len()).map(shared_times), train).await,
        };
        let (mut cells, mut stride, mut stale_opens) = (0, 1, 0);
        for symbol in &mut symbols {
            symbol.first_cell = cells;
            let (own, bars) = (&slots[symbol.cells()], &symbol.series);
            symbol.train_bars = own.partition_point(|&slot| (slot as usize) < cut);
            let steps = sampled_pairs(own, SAMPLED_STEPS).map(|[earlier, later]| f64::from(later - earlier));
            stride = stride.max(median(steps.collect()).unwrap_or(1.0) as usize);
            stale_opens += bars.stale_opens();
            cells += bars.len();
            yield_now().await;
        }
        Self { symbols, times, slots, cut, stride, has_stale_opens: stale_opens * 2 > cells }
    }

    /// The first time of the test part.
    pub fn cut_time(&self) -> Option<f64> {
        self.times.get(self.cut).copied()
    }

    /// The number of the symbol that a cell belongs to.
    pub fn symbol_of(&self, cell: usize) -> usize {
        self.symbols.partition_point(|symbol| symbol.first_cell <= cell) - 1
    }

    /// Each symbol's number, with those of these cells that are its own. The cells are in order.
    pub fn by_symbol<'a>(&'a self, mut cells: &'a [u32]) -> impl Iterator<Item = (usize, &'a [u32])> {
        std::iter::from_fn(move || {
            let number = self.symbol_of(*cells.first()? as usize);
            let end = self.symbols[number].cells().end;
            Some((number, cells.split_off(..cells.partition_point(|&cell| (cell as usize) < end))?))
        })
    }

    /// The trades after these signals, each with its symbol's number and its part.
    pub fn trades<'a>(&'a self, rules: &'a Rules, signals: &'a [u32]) -> impl Iterator<Item = (usize, Part, Trade)> {
        self.by_symbol(signals).flat_map(move |(number, own)| {
            let symbol = &self.symbols[number];
            let bars = own.iter().map(|&cell| cell as usize - symbol.first_cell);
            bars.filter_map(move |bar| Some((number, symbol.part(bar), symbol.trade(rules, bar, Fill::AtLevel)?)))
        })
    }

    /// Those of these cells that are in the training part, or all of them.
    pub fn within_parts(&self, mut cells: Vec<u32>, has_test_part: bool) -> Vec<u32> {
        cells.retain(|&cell| has_test_part || (self.slots[cell as usize] as usize) < self.cut);
        cells
    }

    /// Those of these signals that lead to a trade.
    pub fn tradable(&self, rules: &Rules, signals: &[u32]) -> Vec<u32> {
        let traded = self.by_symbol(signals).flat_map(|(number, own)| {
            let symbol = &self.symbols[number];
            own.iter().filter(|&&cell| symbol.atr_within_part(rules, cell as usize - symbol.first_cell).is_some())
        });
        traded.copied().collect()
    }

    /// The signals a bar later, where that is in the same part.
    pub fn delayed(&self, signals: &[u32]) -> Vec<u32> {
        let later = self.by_symbol(signals).flat_map(|(number, own)| {
            let symbol = &self.symbols[number];
            let ends = [symbol.first_cell + symbol.train_bars, symbol.cells().end];
            own.iter().map(|cell| cell + 1).filter(move |&cell| !ends.contains(&(cell as usize)))
        });
        later.collect()
    }
}

//! What the learned models see of a bar. Every figure is known at its close.

use std::ops::Range;

use super::{Call, Fitting, History, Refusal};
use crate::series::{Breaks, Direction, indicators};

pub const FEATURES: usize = 10;
/// Each feature's column name, and its name in words.
pub const FEATURE_NAMES: [(&str, &str); FEATURES] = [
    ("return_1", "the 1-bar return"),
    ("return_2", "the 2-bar return"),
    ("return_3", "the 3-bar return"),
    ("ema_distance", "the close's distance from its EMA"),
    ("sma_distance", "the close's distance from its 20-bar SMA"),
    ("roc_10", "the 10-bar rate of change"),
    ("rsi_14", "the 14-bar RSI"),
    ("body", "the candle's body"),
    ("upper_wick", "the upper wick"),
    ("lower_wick", "the lower wick"),
];
const SMA_BARS: u32 = 20;
const RSI_BARS: u32 = 14;
const ROC_BARS: usize = 10;
/// With fewer rows than this a model is not fitted, and calls as the baseline does.
pub const LEAST_ROWS: usize = 20;

/// The SMA and RSI from bar `first` on. The models learn from the latest bars only, so earlier values are not kept.
pub struct RecentIndicators {
    sma: Vec<f64>,
    rsi: Vec<f64>,
    first: usize,
}

impl RecentIndicators {
    pub fn of(closes: &[f64], breaks: &Breaks, first: usize) -> Self {
        let skipped = first.saturating_sub(indicators::RUN_UP_BARS);
        let mut sma = breaks.indicator(&closes[skipped..], skipped, true, |closes| indicators::sma(closes, SMA_BARS));
        let mut rsi = breaks.indicator(&closes[skipped..], skipped, false, |closes| indicators::rsi(closes, RSI_BARS));
        let (sma, rsi) = (sma.split_off(first - skipped), rsi.split_off(first - skipped));
        Self { sma, rsi, first }
    }
}

/// Each value depends only on the bars up to its own. A line that the forecaster did not ask for is empty.
#[derive(Clone, Copy, Default)]
pub struct Indicators<'a> {
    pub ema: &'a [f64],
    /// The EMA's α.
    smoothing: f64,
    /// These two start at bar `first`.
    sma: &'a [f64],
    rsi: &'a [f64],
    first: usize,
}

impl<'a> Indicators<'a> {
    pub fn new(ema: &'a [f64], ema_period: u32, recent: Option<&'a RecentIndicators>) -> Self {
        let only_ema = Self { ema, smoothing: 2.0 / f64::from(ema_period + 1), ..Self::default() };
        recent.map_or(only_ema, |recent| Self { sma: &recent.sma, rsi: &recent.rsi, first: recent.first, ..only_ema })
    }

    /// The values of the first `bars` bars.
    #[inline]
    pub fn until(&self, bars: usize) -> Self {
        let cut = |line: &'a [f64], length: usize| &line[..length.min(line.len())];
        let recent = bars.saturating_sub(self.first);
        Self { ema: cut(self.ema, bars), sma: cut(self.sma, recent), rsi: cut(self.rsi, recent), ..*self }
    }
}

impl History<'_> {
    /// The next EMA if the close stays where it is.
    #[inline]
    pub fn unchanged_ema(&self, bar: usize) -> f64 {
        let ema = self.indicators.ema[bar];
        ema + self.indicators.smoothing * (self.bars.close[bar] - ema)
    }

    /// The return over the last so many bars, or NaN if there are fewer. Across a break it is not known, and counts as
    /// none.
    #[inline(always)]
    fn change(&self, bar: usize, back: usize) -> f64 {
        match bar.checked_sub(back) {
            None => f64::NAN,
            Some(from) if self.breaks.between(from, bar) => 0.0,
            Some(from) => self.bars.close[bar] / self.bars.close[from] - 1.0,
        }
    }

    /// One of the first four features, which are all that the decision stump reads. NaN where the bars before are too
    /// few.
    #[inline(always)]
    pub fn leading_feature(&self, bar: usize, feature: usize) -> f64 {
        if feature < 3 { self.change(bar, feature + 1) } else { self.bars.close[bar] / self.indicators.ema[bar] - 1.0 }
    }

    #[inline(always)]
    pub fn leading_features(&self, bar: usize) -> [f64; 4] {
        [
            self.leading_feature(bar, 0),
            self.leading_feature(bar, 1),
            self.leading_feature(bar, 2),
            self.leading_feature(bar, 3),
        ]
    }

    /// NaN where the bars before are too few.
    pub fn all_features(&self, bar: usize) -> [f64; FEATURES] {
        let (bars, open, close) = (&self.bars, self.bars.open[bar], self.bars.close[bar]);
        let latest = |line: &[f64]| bar.checked_sub(self.indicators.first).map_or(f64::NAN, |place| line[place]);
        let [return_1, return_2, return_3, ema_distance] = self.leading_features(bar);
        [
            return_1,
            return_2,
            return_3,
            ema_distance,
            close / latest(self.indicators.sma) - 1.0,
            self.change(bar, ROC_BARS) * 100.0,
            latest(self.indicators.rsi),
            (close - open) / close,
            (bars.high[bar] - close.max(open)) / close,
            (close.min(open) - bars.low[bar]) / close,
        ]
    }

    /// A bar's features, if it has them all.
    pub fn features(&self, bar: usize) -> Option<[f64; FEATURES]> {
        finite(self.all_features(bar))
    }

    /// A bar's features and whether a rise followed, unless its move is flat. `bar` must not be the last.
    pub(super) fn example(&self, bar: usize) -> Option<([f64; FEATURES], bool)> {
        let step = Some(self.encoded.moves[bar]).filter(|step| !step.is_flat())?;
        Some((self.features(bar)?, step.is_up()))
    }

    /// The stump's target: how far the next EMA lies from [`Self::unchanged_ema`], as a share of the close. It reads
    /// the next close, so `bar` must not be the last.
    #[inline(always)]
    pub fn stump_target(&self, bar: usize) -> f64 {
        let step =
            if self.breaks.between(bar, bar + 1) { 0.0 } else { self.bars.close[bar + 1] - self.bars.close[bar] };
        self.indicators.smoothing * step / self.bars.close[bar]
    }

    pub(super) fn require_positive(&self, from: usize) -> Result<(), Refusal> {
        if self.bars.low[from..].iter().all(|&low| low > 0.0) { Ok(()) } else { Err(Refusal::NonPositivePrices) }
    }

    /// The last bar's features.
    pub(super) fn latest_features(&self) -> Result<Option<[f64; FEATURES]>, Refusal> {
        self.require_positive(self.last())?;
        Ok(self.features(self.last()))
    }
}

#[inline]
pub(super) fn finite<const N: usize>(row: [f64; N]) -> Option<[f64; N]> {
    row.iter().all(|value| value.is_finite()).then_some(row)
}

/// The latest fitted bars whose move is known and not flat, oldest first, labelled +1 or −1.
pub struct Examples {
    pub rows: Vec<[f64; FEATURES]>,
    pub labels: Vec<f64>,
}

impl Fitting<'_> {
    /// The latest bars whose move is known.
    pub(super) fn learning_bars(&self, model_rows: u32) -> Result<Range<usize>, Refusal> {
        self.history.require_positive(0)?;
        Ok(self.history.bars.len().saturating_sub(model_rows as usize)..self.history.encoded.moves.len())
    }

    pub fn examples(&self, model_rows: u32) -> Result<Examples, Refusal> {
        let examples = self.learning_bars(model_rows)?.filter_map(|bar| self.history.example(bar));
        let (rows, labels) = examples.map(|(row, is_up)| (row, if is_up { 1.0 } else { -1.0 })).unzip();
        Ok(Examples { rows, labels })
    }
}

impl Call {
    /// Up for a positive value, and down otherwise.
    pub(super) fn by_sign(value: f64) -> Self {
        Self::plain(Direction::up_if(value > 0.0))
    }
}

/// Names the feature that does most for a call, given how far each pushes the model's score up.
pub(super) fn strongest_push(pushes: [f64; FEATURES], call: Direction) -> String {
    let towards = pushes.map(|push| push * f64::from(call));
    let strongest = (0..FEATURES).max_by(|&a, &b| towards[a].total_cmp(&towards[b])).unwrap_or(0);
    format!("What speaks most for {} is {}.", call.word(), FEATURE_NAMES[strongest].1)
}

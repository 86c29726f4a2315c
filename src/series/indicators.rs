//! TA-Lib's indicators, each as long as its input, with NaN for the bars before its first value.

use std::ops::Deref;

use ta_lib::{Core, MAType, OutRange, RetCode};

use super::Columns;

/// Stops, targets and likely ranges are measured in the average true range of this many bars.
pub const ATR_BARS: u32 = 14;
/// What that ATR, or an RSI as short, remembers of bars further back than this is far below its rounding.
pub const RUN_UP_BARS: usize = 20_000;

type Outcome = Result<OutRange, RetCode>;
type OneLine = fn(&Core, usize, usize, &[f64], i32, &mut [f64]) -> Outcome;

fn aligned<const N: usize>(
    closes: &[f64],
    run: impl FnOnce(Core, usize, &mut [Vec<f64>; N]) -> Outcome,
) -> [Vec<f64>; N] {
    let mut lines = std::array::from_fn(|_| vec![f64::NAN; closes.len()]);
    // TA-Lib refuses only empty input, whose result is empty too, and periods that the settings do not allow.
    let (first, count) =
        run(Core::new(), closes.len().saturating_sub(1), &mut lines).map_or((0, 0), |out| (out.beg_idx, out.count));
    for line in &mut lines {
        line[count..].fill(f64::NAN);
        line.rotate_right(first);
    }
    lines
}

fn single(closes: &[f64], period: u32, indicator: OneLine) -> Vec<f64> {
    let [line] = aligned(closes, |core, last, [line]| indicator(&core, 0, last, closes, period as i32, line));
    line
}

pub fn ema(closes: &[f64], period: u32) -> Vec<f64> {
    single(closes, period, Core::ema)
}

pub fn sma(closes: &[f64], period: u32) -> Vec<f64> {
    single(closes, period, Core::sma)
}

pub fn rsi(closes: &[f64], period: u32) -> Vec<f64> {
    single(closes, period, Core::rsi)
}

/// In percent.
pub fn rate_of_change(closes: &[f64], period: u32) -> Vec<f64> {
    single(closes, period, Core::roc)
}

pub fn highest(values: &[f64], period: u32) -> Vec<f64> {
    single(values, period, Core::max)
}

pub fn lowest(values: &[f64], period: u32) -> Vec<f64> {
    single(values, period, Core::min)
}

/// The standard deviation of the population.
pub fn deviation(values: &[f64], period: u32) -> Vec<f64> {
    single(values, period, |core, first, last, values, period, line| {
        core.stddev(first, last, values, period, 1.0, line)
    })
}

/// The average true range.
pub fn atr(Columns { high, low, close, .. }: &Columns<impl Deref<Target = [f64]>>, period: u32) -> Vec<f64> {
    let [line] = aligned(close, |core, last, [line]| core.atr(0, last, high, low, close, period as i32, line));
    line
}

/// The average directional index.
pub fn adx(Columns { high, low, close, .. }: &Columns, period: u32) -> Vec<f64> {
    let [line] = aligned(close, |core, last, [line]| core.adx(0, last, high, low, close, period as i32, line));
    line
}

/// On-balance volume.
pub fn obv(Columns { close, volume, .. }: &Columns) -> Vec<f64> {
    let [line] = aligned(close, |core, last, [line]| core.obv(0, last, close, volume, line));
    line
}

/// The slow %K and its %D.
pub fn stochastic(Columns { high, low, close, .. }: &Columns, periods: [u32; 3]) -> [Vec<f64>; 2] {
    let [range, k, d] = periods.map(|period| period as i32);
    aligned(close, |core, last, [line, smoothed]| {
        core.stoch(0, last, high, low, close, range, k, MAType::SMA, d, MAType::SMA, line, smoothed)
    })
}

/// The upper band, the SMA and the lower band, two standard deviations apart.
pub fn bollinger(closes: &[f64], period: u32) -> [Vec<f64>; 3] {
    aligned(closes, |core, last, [upper, middle, lower]| {
        core.bbands(0, last, closes, period as i32, 2.0, 2.0, MAType::SMA, upper, middle, lower)
    })
}

/// The MACD line, its signal line and their difference.
pub fn macd(closes: &[f64], fast: u32, slow: u32, signal: u32) -> [Vec<f64>; 3] {
    aligned(closes, |core, last, [line, smoothed, difference]| {
        core.macd(0, last, closes, fast as i32, slow as i32, signal as i32, line, smoothed, difference)
    })
}

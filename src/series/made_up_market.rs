//! A made-up market of daily bars, with a shared factor, clustered volatility and fat tails.

use std::fmt::Write;

use super::time::{self, DAY, FIRST_MONDAY, WEEK};
use super::{Bar, Columns};

/// The first Monday of 2020.
const START: f64 = FIRST_MONDAY + 2609.0 * WEEK;
const SAMPLE: MadeUpMarket = MadeUpMarket { bars: 1250, seed: 2, rises_after_aea: 0.54, drift: |_| 0.0 };
const SAMPLE_SYMBOLS: usize = 200;
/// The page makes this many in a few milliseconds.
const SYMBOLS_AT_ONCE: usize = 4;

pub struct MadeUpMarket {
    pub bars: usize,
    pub seed: u64,
    /// How often a candle rises after a falling, a rising and a falling one. At 0.5 nothing can be predicted.
    pub rises_after_aea: f64,
    /// The mean return of every symbol on each day.
    pub drift: fn(usize) -> f64,
}

/// Shocks with a standard deviation of about 1, of which the large ones come together.
struct Shocks {
    random: fastrand::Rng,
    variance: f64,
}

impl Shocks {
    fn new(seed: u64) -> Self {
        Self { random: fastrand::Rng::with_seed(seed), variance: 1.0 }
    }

    fn next(&mut self) -> f64 {
        let bell = (0..3).map(|_| 2.0 * self.random.f64() - 1.0).sum::<f64>();
        let shock = self.variance.sqrt() * bell * if self.random.f64() < 0.05 { 2.5 } else { 0.85 };
        self.variance = 0.04 + 0.9 * self.variance + 0.06 * shock * shock;
        shock
    }
}

impl MadeUpMarket {
    pub fn symbol(&self, number: usize) -> Columns {
        let mut seeds = fastrand::Rng::with_seed(self.seed);
        let mut shared = Shocks::new(seeds.u64(..));
        let mut own = Shocks::new(std::iter::repeat_with(|| seeds.u64(..)).nth(number).unwrap_or_default());
        let mut random = own.random.fork();
        let (volatility, exposure) = (0.008 + 0.012 * random.f64(), 0.005 + 0.006 * random.f64());
        let (mut close, mut colours) = (5000.0 + 20_000.0 * random.f64(), 0_u8);
        let bar = |day: usize| {
            let open = (close * (1.0 + volatility * (random.f64() - 0.5) / 2.0)).round();
            let mut step = exposure * shared.next() + volatility * own.next();
            // The bits are the latest candles, set for a rising one. Half of the turned steps rose anyway.
            if colours & 0b111 == 0b010 && random.f64() < 2.0 * self.rises_after_aea - 1.0 {
                step = step.abs();
            }
            close = (open * (1.0 + step.clamp(-0.5, 0.5) + (self.drift)(day))).round().max(100.0);
            colours = colours << 1 | u8::from(close > open);
            let mut wick = || (close * volatility * own.variance.sqrt() * random.f64() * random.f64()).ceil();
            let (high, low) = (open.max(close) + wick(), open.min(close) - wick());
            let volume = (1e6 * (0.5 + random.f64() + 40.0 * step.abs())).round();
            let time = START + (day / 5) as f64 * WEEK + (day % 5) as f64 * DAY;
            // Prices are whole cents, so that writing them down changes no letter.
            Bar { time, open: open / 100.0, high: high / 100.0, low: low / 100.0, close: close / 100.0, volume }
        };
        (0..self.bars).map(bar).collect()
    }
}

/// The bundled market as one CSV file, a few symbols in each part.
pub fn sample_part(part: usize) -> Option<Vec<u8>> {
    let first = Some(part * SYMBOLS_AT_ONCE).filter(|&first| first < SAMPLE_SYMBOLS)?;
    let mut text = String::from(if part == 0 { "Symbol,Date,Open,High,Low,Close,Volume\n" } else { "" });
    let mut dates = Vec::new();
    for number in first..first + SYMBOLS_AT_ONCE {
        let bars = SAMPLE.symbol(number);
        if dates.is_empty() {
            dates = bars.time.iter().map(|&time| time::date_text(time)).collect();
        }
        for (Bar { open, high, low, close, volume, .. }, date) in bars.bars().zip(&dates) {
            writeln!(text, "M{:03},{date},{open},{high},{low},{close},{volume}", number + 1).ok();
        }
    }
    Some(text.into())
}

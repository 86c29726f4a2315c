//! Made-up bars with a known edge or none, to show and to test what a real finding looks like.

use super::time::{self, DAY, HOUR, Offsets};
use super::{Bar, Columns, Series};

/// How often a bar's colour agrees with the move into it.
const AGREEMENT: f64 = 0.85;
const START: f64 = 1_577_836_800_000.0;
const TOSSES_A_DAY: usize = 64;
/// The most that one toss moves the price, which makes a day's move about 1%.
const STEP: f64 = 0.002;

/// Hourly bars with the letters `a` and `e` only. `chance_of_rise` is given the letters so far.
pub fn generate(bars: usize, seed: u64, chance_of_rise: impl Fn(&[u8]) -> f64) -> Series {
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut columns, mut letters) = (Columns::default(), Vec::new());
    // In whole cents, so that writing the prices down changes no letter.
    let mut close: f64 = 50_000.0;
    for index in 0..bars.max(1) {
        let rises = random.f64() < chance_of_rise(&letters);
        let is_white = rises == (random.f64() < AGREEMENT);
        let mut amount = |most: f64| (close * most * random.f64() * random.f64()).ceil().max(1.0);
        let (step, overshoot, above, below) = (amount(0.012), amount(0.003), amount(0.005), amount(0.005));
        let previous = close;
        close += if rises { step } else { -step };
        let open = if is_white == rises { previous } else { close + if is_white { -overshoot } else { overshoot } };
        letters.push(if is_white { b'e' } else { b'a' });
        let [open, high, low, close] =
            [open, open.max(close) + above, open.min(close) - below, close].map(|cents| cents / 100.0);
        columns.push(Bar { time: START + index as f64 * HOUR, open, high, low, close, volume: f64::NAN });
    }
    Series { columns, offsets: Offsets::default() }
}

/// The bundled sample: 70% up after `aea`, 70% down after `eae`, and a coin otherwise.
pub fn sample_csv() -> Vec<u8> {
    let series = generate(20_000, 7, |letters| match letters {
        [.., b'a', b'e', b'a'] => 0.7,
        [.., b'e', b'a', b'e'] => 0.3,
        _ => 0.5,
    });
    as_csv(&series)
}

/// Daily bars of a price that moves by the toss of a coin, many times a day. Nothing in them can be predicted.
pub fn random_walk(days: usize, seed: u64) -> Columns {
    let (mut random, mut cents) = (fastrand::Rng::with_seed(seed), 10_000.0_f64);
    let mut toss = || {
        cents += (cents * STEP * random.f64()).ceil() * if random.bool() { 1.0 } else { -1.0 };
        cents / 100.0
    };
    let bar = |day: usize| {
        let prices: [f64; TOSSES_A_DAY] = std::array::from_fn(|_| toss());
        let (high, low) = (prices.into_iter().fold(0.0, f64::max), prices.into_iter().fold(f64::INFINITY, f64::min));
        let time = START - (days - day) as f64 * DAY;
        Bar { time, open: prices[0], high, low, close: prices[TOSSES_A_DAY - 1], volume: f64::NAN }
    };
    (0..days).map(bar).collect()
}

pub fn random_walk_csv() -> Vec<u8> {
    as_csv(&random_walk(5000, 1))
}

fn as_csv(bars: &Columns) -> Vec<u8> {
    let row = |bar: Bar| format!("{},{},{},{},{}\n", time::iso(bar.time, None), bar.open, bar.high, bar.low, bar.close);
    std::iter::once("Date,Open,High,Low,Close\n".into()).chain(bars.bars().map(row)).collect::<String>().into()
}

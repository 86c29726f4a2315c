//! Small made-up files.

use std::ops::Range;

use wickwise::app::ChosenFile;
use wickwise::series::time::{DAY, date_text};

pub const HEADER: &str = "Date,Open,High,Low,Close,Volume\n";
/// Monday, 2 January 2023.
pub const START: f64 = 19_359.0 * DAY;
/// Its dates are the first of three months, or the first three days of January.
pub const AMBIGUOUS: &str =
    "Date,Open,High,Low,Close\n01/02/2024,100,104,98,102\n01/03/2024,102,106,101,105\n01/04/2024,105,107,103,104\n";

/// One symbol's closes, from which any stretch can be written as a file.
#[derive(Clone)]
pub struct Market(pub Vec<f64>);

impl Market {
    pub fn new(seed: u64, level: f64, bars: usize) -> Self {
        let (mut random, mut close) = (fastrand::Rng::with_seed(seed), level);
        let mut next = || {
            close *= 1.0 + (random.f64() - 0.5) * 0.04;
            (close * 100.0).round() / 100.0
        };
        Self((0..bars).map(|_| next()).collect())
    }

    pub fn scaled(&self, bars: Range<usize>, factor: f64) -> Self {
        let scaled = |(bar, close): (usize, &f64)| if bars.contains(&bar) { close * factor } else { *close };
        Self(self.0.iter().enumerate().map(scaled).collect())
    }

    /// Open, high, low and close.
    pub fn prices(&self, bar: usize) -> String {
        let close = self.0[bar];
        // Near the close before, unless there is a split.
        let before = self.0[..bar].last().filter(|before| (*before / close - 1.0).abs() < 0.1).unwrap_or(&close);
        let open = before * [0.999, 1.001, 1.0][bar % 3];
        format!("{open:.4},{:.4},{:.4},{close}", open.max(close) * 1.005, open.min(close) * 0.994)
    }

    pub fn stamped(&self, bars: impl IntoIterator<Item = usize>, stamp: impl Fn(usize) -> String) -> String {
        let rows = bars.into_iter().map(|bar| format!("{},{},{}\n", stamp(bar), self.prices(bar), 1000 + bar));
        HEADER.to_owned() + &rows.collect::<String>()
    }

    pub fn daily(&self, bars: impl IntoIterator<Item = usize>) -> String {
        self.stamped(bars, date)
    }

    pub fn file(&self, name: &str, bars: impl IntoIterator<Item = usize>) -> ChosenFile {
        file(name, self.daily(bars))
    }
}

/// The start of a weekday, counted from [`START`].
pub fn weekday(bar: usize) -> f64 {
    START + (bar / 5 * 7 + bar % 5) as f64 * DAY
}

pub fn date(bar: usize) -> String {
    date_text(weekday(bar))
}

pub fn file(name: &str, bytes: impl AsRef<[u8]>) -> ChosenFile {
    ChosenFile::new(name, bytes.as_ref().to_vec())
}

/// 40 daily bars that have nothing to do with those of any other name.
pub fn prices(name: &str) -> ChosenFile {
    Market::new(xxhash_rust::xxh3::xxh3_64(name.as_bytes()), 100.0, 40).file(name, 0..40)
}

pub fn headlines(texts: &[&str]) -> String {
    let rows = texts.iter().enumerate().map(|(bar, text)| format!("{},{text}\n", date(bar + 2)));
    "Date,Headline\n".to_owned() + &rows.collect::<String>()
}

/// Prices, two headlines and a term list.
pub fn bundle() -> ChosenFile {
    let (prices, news) = (Market::new(9, 60.0, 40).daily(0..40), headlines(&["An otter swims", "A heron flies"]));
    let terms = b"Term,Sign\notter,positive\nwalrus,negative\n";
    file(
        "bundle.zip",
        crate::support::zip(&[("THEIRS.csv", prices.as_bytes()), ("news.csv", news.as_bytes()), ("terms.csv", terms)]),
    )
}

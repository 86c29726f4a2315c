//! A few of a file's bars, stored with it, by which a later file is recognised without reading this one again.

use serde::{Deserialize, Serialize};

use super::Closes;
use crate::import::Source;

/// At each end. The last bar may be unfinished, which leaves four to compare.
const END_BARS: usize = 5;
const INNER_BARS: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// Time, offset and close, oldest first.
    bars: Vec<(f64, Option<i16>, f64)>,
    spacing: f64,
    /// Files of one vendor have the same.
    pub layout: u32,
}

impl Outline {
    pub fn of(source: &Source) -> Self {
        let (series, options) = (&source.series, &source.about.origin.parse_options);
        let count = series.len();
        let inner = (1..=INNER_BARS).map(|part| count * part / (INNER_BARS + 1));
        let mut bars: Vec<usize> =
            (0..END_BARS.min(count)).chain(inner).chain(count.saturating_sub(END_BARS)..count).collect();
        bars.sort_unstable();
        bars.dedup();
        let columns = options.layouts.first().map(|layout| (&layout.time.columns, layout.prices, layout.volume));
        let layout = serde_json::to_vec(&(options.dialect.separator, columns)).unwrap_or_default();
        Self {
            bars: bars.into_iter().map(|bar| (series.time[bar], series.offset(bar), series.close[bar])).collect(),
            spacing: series.spacing(),
            layout: xxhash_rust::xxh3::xxh3_64(&layout) as u32,
        }
    }

    pub fn scaled(&self, scale: f64) -> Self {
        Self { bars: self.bars.iter().map(|&(time, offset, close)| (time, offset, close * scale)).collect(), ..*self }
    }

    /// Whether it has bars at all, which one from a damaged store may not.
    pub fn is_whole(&self) -> bool {
        !self.bars.is_empty()
    }
}

impl Closes for Outline {
    fn count(&self) -> usize {
        self.bars.len()
    }

    fn time(&self, bar: usize) -> f64 {
        self.bars[bar].0
    }

    fn offset(&self, bar: usize) -> Option<i16> {
        self.bars[bar].1
    }

    fn close(&self, bar: usize) -> f64 {
        self.bars[bar].2
    }

    fn spacing(&self) -> f64 {
        self.spacing
    }
}

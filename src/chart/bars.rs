//! The bars as the chart reads them: only what is visible, from the coarsest level that still fills the pixels.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::viewport::Viewport;
use crate::patterns::{EncodedBars, letters};
use crate::series::pyramid::FAN;
use crate::series::time::{self, DAY};
use crate::series::{Bar, Columns, Direction, Series};

/// A column of numbers. It is a trait so that the page can keep long columns in typed arrays, outside wasm memory.
pub trait Column: std::any::Any {
    fn count(&self) -> usize;
    fn at(&self, index: usize) -> f64;
    fn read(&self, range: Range<usize>) -> Vec<f64>;
}

impl Column for Vec<f64> {
    fn count(&self) -> usize {
        self.len()
    }

    fn at(&self, index: usize) -> f64 {
        self[index]
    }

    fn read(&self, range: Range<usize>) -> Vec<f64> {
        self[range].to_vec()
    }
}

/// Properties of the whole series that the chart needs, computed once.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    pub spacing: f64,
    pub decimals: usize,
    pub has_volume: bool,
    pub is_positive: bool,
    /// See [`letters::plain_share`].
    pub plain_share: f64,
}

impl Facts {
    pub fn of(series: &Series, letters: &[u8]) -> Self {
        Self {
            spacing: series.spacing(),
            decimals: decimals(series.close.iter().step_by(series.len() / 500 + 1).copied().collect()),
            has_volume: series.volume.iter().any(|&volume| volume > 0.0),
            is_positive: series.low.iter().all(|&low| low > 0.0),
            plain_share: letters::plain_share(letters),
        }
    }
}

/// The number of decimals that the prices are quoted in. Adjusted prices have no such number, and get enough for five
/// significant digits.
fn decimals(prices: Vec<f64>) -> usize {
    let usual = crate::stats::median(prices.iter().map(|price| price.abs()).filter(|price| *price > 0.0).collect())
        .unwrap_or(1.0);
    let for_digits = |digits: f64| (digits - 1.0 - usual.log10().floor()).clamp(2.0, 16.0) as usize;
    // Prices that went through single precision are off in their eighth digit.
    let is_exact = |decimals: &usize| {
        let scaled = prices.iter().map(|price| price * 10_f64.powi(*decimals as i32));
        scaled.filter(|scaled| (scaled - scaled.round()).abs() > scaled.abs() * 1e-7).count() * 50 <= prices.len()
    };
    (0..=for_digits(6.0)).find(is_exact).unwrap_or_else(|| for_digits(5.0))
}

pub struct Bars {
    /// The bars themselves, then the pyramid above them.
    pub levels: Vec<Columns<Rc<dyn Column>>>,
    pub letters: Vec<u8>,
    pub moves: Vec<Direction>,
    pub facts: Facts,
}

/// One candle on the screen: a single bar or, when zoomed out, all the bars of one pixel column merged.
#[derive(Clone, Debug, PartialEq)]
pub struct VisibleBar {
    pub x: i32,
    pub bars: Range<usize>,
    pub bar: Bar,
}

impl Bars {
    pub fn count(&self) -> usize {
        self.letters.len()
    }

    pub fn encoded(&self) -> EncodedBars<'_> {
        EncodedBars { letters: &self.letters, moves: &self.moves }
    }

    pub fn time(&self, index: usize) -> f64 {
        self.levels[0].time.at(index)
    }

    pub fn bar(&self, index: usize) -> Bar {
        self.levels[0].map(|column| vec![column.at(index)]).bar(0)
    }

    /// The first bar at or after a time, or else the last bar.
    pub fn index_at(&self, time: f64) -> usize {
        let (mut low, mut high) = (0, self.count() - 1);
        while low < high {
            let middle = (low + high) / 2;
            if self.time(middle) < time { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// The bar that holds the day which starts at this midnight, or else the first one after it.
    pub fn index_of_day(&self, midnight: f64) -> usize {
        let next = self.index_at(midnight);
        let stamp = self.time(next);
        // Files stamp a week or a month with its first day or with its last.
        let is_stamped_at_start = match self.facts.spacing {
            spacing if spacing > 20.0 * DAY => time::civil(stamp).day() <= 15,
            spacing if spacing > 4.0 * DAY => time::civil(stamp).weekday().to_sunday_zero_offset() <= 3,
            _ => false,
        };
        if is_stamped_at_start && stamp >= midnight + DAY { next.saturating_sub(1) } else { next }
    }

    /// The visible bars across `width` pixels. Merging loses no high and no low.
    pub fn visible_bars(&self, viewport: Viewport, width: i32) -> Vec<VisibleBar> {
        let pixels_per_bar = f64::from(width) / viewport.span;
        let level =
            (1..self.levels.len()).take_while(|&level| FAN.pow(level as u32) as f64 * pixels_per_bar <= 1.0).count();
        let (group, visible) = (FAN.pow(level as u32), viewport.visible(self.count()));
        let items = visible.start / group..visible.end.div_ceil(group);
        let columns = self.levels[level].map(|column| column.read(items.clone()));
        let mut visible_bars: Vec<VisibleBar> = Vec::with_capacity(items.len().min(width as usize + 2));
        for (item, bar) in items.zip(columns.bars()) {
            let bars = item * group..self.count().min((item + 1) * group);
            let x = (((bars.start + bars.end) as f64 / 2.0 - viewport.first) * pixels_per_bar).floor() as i32;
            let x = if pixels_per_bar < 1.0 { x.clamp(0, width - 1) } else { x };
            match visible_bars.last_mut() {
                Some(last) if last.x == x => {
                    last.bar.absorb(&bar);
                    last.bars.end = bars.end;
                }
                _ => visible_bars.push(VisibleBar { x, bars, bar }),
            }
        }
        visible_bars
    }
}

#[cfg(test)]
mod tests {
    use super::decimals;

    #[test]
    fn decimals_follow_the_data() {
        let cases = [
            (0.000_009_12, 8),
            (650_000.0, 0),
            (1.09706, 5),
            (73.260_002_136_230_47, 2),
            (170.472_527_426_907, 2),
            (-37.63, 2),
            (0.0, 0),
        ];
        assert_eq!(cases.map(|(price, _)| decimals(vec![price])), cases.map(|(_, expected)| expected));
    }
}

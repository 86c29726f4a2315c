//! How much every stretch of bars looks like one of them.
//!
//! Once the prices of two stretches have mean 0 and deviation 1, the distance between them follows from their
//! correlation. That is summed from each bar's step and shape, which are small numbers whatever the price, so single
//! precision is enough.

use std::ops::RangeInclusive;

use wide::f32x16;

use crate::series::Columns;

pub const LENGTHS: RangeInclusive<usize> = 3..=250;
/// How many stretches are compared side by side.
const AT_ONCE: usize = 32;
/// Prices that differ by less than this share of themselves have no shape.
const FLAT: f64 = 1e-9;

type Bars<'a> = Columns<&'a [f64]>;

fn prices(bars: &Bars<'_>, bar: usize) -> [f64; 4] {
    [bars.close[bar], bars.open[bar], bars.high[bar], bars.low[bar]]
}

#[inline(always)]
fn halves(values: &[f32]) -> [f32x16; 2] {
    let sixteens = values.as_chunks().0;
    [f32x16::from_array(sixteens[0]), f32x16::from_array(sixteens[1])]
}

/// The stretch to look for.
pub struct Query {
    /// For each bar, what its step from the close before, and its open, high and low less its close, are multiplied by.
    weights: Vec<[f32; 4]>,
}

impl Query {
    /// None if it is flat.
    pub fn of(bars: &Bars<'_>) -> Option<Self> {
        let all = || (0..bars.len()).flat_map(|bar| prices(bars, bar));
        let mean = all().sum::<f64>() / (4 * bars.len()) as f64;
        let norm = all().map(|price| (price - mean).powi(2)).sum::<f64>().sqrt();
        let (mut weights, mut later) = (vec![[0.0; 4]; bars.len()], 0.0);
        for (bar, weights) in weights.iter_mut().enumerate().rev() {
            let [close, open, high, low] = prices(bars, bar).map(|price| (price - mean) / norm);
            // A step lifts its own bar and all later ones. The first lifts the whole stretch, which changes nothing.
            later += close + open + high + low;
            *weights = [if bar > 0 { later } else { 0.0 }, open, high, low].map(|weight| weight as f32);
        }
        (norm > FLAT * mean.abs()).then_some(Self { weights })
    }

    /// The Euclidean distance to a stretch with this correlation.
    pub fn distance(&self, correlation: f32) -> f64 {
        (8.0 * self.weights.len() as f64 * f64::from(1.0 - correlation).max(0.0)).sqrt()
    }
}

/// Every stretch of one length in some bars, numbered by its first bar.
pub struct Stretches {
    count: usize,
    /// The four columns of a [`Query`], one after another, each with zeros after the last bar.
    values: Vec<f32>,
    /// One over the norm of each stretch's centred prices, or NaN for a flat one. They fill whole groups.
    scales: Vec<f32>,
}

impl Stretches {
    /// The sums behind the norms run on from stretch to stretch, so give it thousands of bars and not millions.
    pub fn of(bars: &Bars<'_>, length: usize) -> Self {
        let less_close =
            |prices: &[f64]| prices.iter().zip(bars.close).map(|(price, close)| (price - close) as f32).collect();
        let steps = std::iter::once(0.0).chain(bars.close.windows(2).map(|pair| (pair[1] - pair[0]) as f32));
        let mut columns: [Vec<f32>; 4] =
            [steps.collect(), less_close(bars.open), less_close(bars.high), less_close(bars.low)];
        columns.iter_mut().for_each(|column| column.resize(bars.len() + AT_ONCE, 0.0));

        let origin = bars.close.first().copied().unwrap_or(0.0);
        let (mut total, mut totals) = ([0.0; 2], Vec::with_capacity(bars.len() + 1));
        totals.push(total);
        totals.extend((0..bars.len()).map(|bar| {
            let [a, b, c, d] = prices(bars, bar).map(|price| price - origin);
            total = [total[0] + ((a + b) + (c + d)), total[1] + ((a * a + b * b) + (c * c + d * d))];
            total
        }));
        let per_price = 1.0 / (4 * length) as f64;
        let scale = |(before, after): (&[f64; 2], &[f64; 2])| {
            let squares = after[1] - before[1] - (after[0] - before[0]).powi(2) * per_price;
            let rounding = (after[1] * 1e-13).max((FLAT * origin).powi(2));
            if squares > rounding { (squares as f32).sqrt().recip() } else { f32::NAN }
        };
        let mut scales: Vec<f32> = totals.iter().zip(totals.iter().skip(length)).map(scale).collect();
        let count = scales.len();
        scales.resize(count.next_multiple_of(AT_ONCE), 0.0);
        Self { count, values: columns.concat(), scales }
    }

    /// Appends each stretch's correlation with the query.
    pub fn correlate(&self, query: &Query, correlations: &mut Vec<f32>) {
        let (start, stride) = (correlations.len(), self.values.len() / 4);
        correlations.reserve(self.scales.len());
        let in_column =
            |column: usize| (column * stride..).zip(query.weights.iter().map(move |weights| weights[column]));
        let mut terms = Vec::with_capacity(4 * query.weights.len());
        terms.extend((0..4).flat_map(in_column).filter(|(_, weight)| *weight != 0.0));
        for (first, scales) in (0..).step_by(AT_ONCE).zip(self.scales.as_chunks::<AT_ONCE>().0) {
            let mut sums = [f32x16::ZERO; 2];
            for &(offset, weight) in &terms {
                let [early, late] = halves(&self.values[first + offset..first + offset + AT_ONCE]);
                sums = [sums[0] + early * weight, sums[1] + late * weight];
            }
            let [early, late] = halves(scales);
            correlations.extend_from_slice([(sums[0] * early).to_array(), (sums[1] * late).to_array()].as_flattened());
        }
        correlations.truncate(start + self.count);
    }
}

//! How much every stretch of bars looks like one of them.
//!
//! Once the prices of two stretches have mean 0 and deviation 1, the distance between them follows from their
//! correlation. That is summed from the steps between the bars' mean prices and from the bars' shapes, which are small
//! numbers whatever the price, so single precision is enough.

use std::ops::RangeInclusive;

use itertools::izip;
use wide::f32x16;

use crate::series::Columns;

pub const LENGTHS: RangeInclusive<usize> = 3..=250;
/// How many stretches are compared side by side.
const AT_ONCE: usize = 32;
/// Prices that differ by less than this share of themselves have no shape.
const FLAT: f64 = 1e-9;

type Bars<'a> = Columns<&'a [f64]>;

#[inline(always)]
fn prices(bars: &Bars<'_>, bar: usize) -> [f64; 4] {
    [bars.close[bar], bars.open[bar], bars.high[bar], bars.low[bar]]
}

#[inline(always)]
fn mean_price(bars: &Bars<'_>, bar: usize) -> f64 {
    prices(bars, bar).iter().sum::<f64>() / 4.0
}

fn sixteens(values: &[f32]) -> impl Iterator<Item = f32x16> {
    values.as_chunks().0.iter().map(|&sixteen| f32x16::from_array(sixteen))
}

#[inline(always)]
fn halves(values: &[f32]) -> [f32x16; 2] {
    let sixteens = values.as_chunks().0;
    [f32x16::from_array(sixteens[0]), f32x16::from_array(sixteens[1])]
}

/// A bar's open, high and low less its mean price. Its close follows from them.
type Shape = [f32; 3];

/// The stretch to look for.
pub struct Query {
    /// For each bar, what its step from the bar before is multiplied by, and its shape.
    bars: Vec<(f32, Shape)>,
    /// One over the norm of its centred prices.
    scale: f32,
}

impl Query {
    /// None if it is flat.
    pub fn of(bars: &Bars<'_>) -> Option<Self> {
        let mean = (0..bars.len()).map(|bar| mean_price(bars, bar)).sum::<f64>() / bars.len() as f64;
        let (mut weights, mut later, mut squares) = (vec![Default::default(); bars.len()], 0.0, 0.0);
        for (bar, weights) in weights.iter_mut().enumerate().rev() {
            let (own @ [_, open, high, low], own_mean) = (prices(bars, bar), mean_price(bars, bar));
            // A step lifts its own bar and all later ones.
            later += 4.0 * (own_mean - mean);
            squares += own.iter().map(|price| (price - mean) * (price - mean)).sum::<f64>();
            *weights = (later as f32, [open, high, low].map(|price| (price - own_mean) as f32));
        }
        (squares.sqrt() > FLAT * mean.abs()).then(|| Self { bars: weights, scale: squares.sqrt().recip() as f32 })
    }

    /// The Euclidean distance to a stretch with this correlation.
    pub fn distance(&self, correlation: f32) -> f64 {
        (8.0 * self.bars.len() as f64 * f64::from(1.0 - correlation).max(0.0)).sqrt()
    }
}

/// Every stretch of one length in some bars, numbered by its first bar.
pub struct Stretches {
    count: usize,
    /// Each bar's step, and its open, high and low less its close. Zeros follow the last bar.
    columns: [Vec<f32>; 4],
    /// The shape of each bar of the latest query, and its product with every bar's. A forecaster's next query is one bar
    /// later, so it needs only one more.
    products: Vec<(Shape, Vec<f32>)>,
    /// One over the norm of each stretch's centred prices, or NaN for a flat one. They fill whole groups.
    scales: Vec<f32>,
}

impl Stretches {
    /// The sums behind the norms run on from stretch to stretch, so give it thousands of bars and not millions.
    pub fn of(bars: &Bars<'_>, length: usize) -> Self {
        let less_close =
            |prices: &[f64]| prices.iter().zip(bars.close).map(|(price, close)| (price - close) as f32).collect();
        let steps = (0..bars.len())
            .map(|bar| mean_price(bars, bar))
            .scan(f64::NAN, |before, own| Some((own - std::mem::replace(before, own)) as f32));
        let mut columns: [Vec<f32>; 4] =
            [steps.collect(), less_close(bars.open), less_close(bars.high), less_close(bars.low)];
        columns.iter_mut().for_each(|column| column.resize(bars.len().next_multiple_of(AT_ONCE) + AT_ONCE, 0.0));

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
        Self { count, columns, products: Vec::new(), scales }
    }

    fn multiply_shapes(&mut self, query: &Query) {
        let [_, opens, highs, lows] = &self.columns;
        self.products.resize_with(query.bars.len(), || ([f32::NAN; 3], vec![0.0; opens.len()]));
        self.products.rotate_left(1);
        for ((known, products), &(_, shape @ [a, b, c])) in self.products.iter_mut().zip(&query.bars) {
            if std::mem::replace(known, shape) != shape {
                for (product, open, high, low) in
                    izip!(products.as_chunks_mut().0, sixteens(opens), sixteens(highs), sixteens(lows))
                {
                    *product = (open * a + high * b + low * c).to_array();
                }
            }
        }
    }

    /// Appends each stretch's correlation with the query.
    pub fn correlate(&mut self, query: &Query, correlations: &mut Vec<f32>) {
        self.multiply_shapes(query);
        let start = correlations.len();
        correlations.reserve(self.scales.len());
        for (first, scales) in (0..).step_by(AT_ONCE).zip(self.scales.as_chunks::<AT_ONCE>().0) {
            // The first bar's step lifts the whole stretch, which changes nothing.
            let mut sums = halves(&self.products[0].1[first..first + AT_ONCE]);
            for (bar, (_, products), &(weight, _)) in izip!(first + 1.., &self.products[1..], &query.bars[1..]) {
                let (steps, shapes) =
                    (halves(&self.columns[0][bar..bar + AT_ONCE]), halves(&products[bar..bar + AT_ONCE]));
                sums = [sums[0] + (steps[0] * weight + shapes[0]), sums[1] + (steps[1] * weight + shapes[1])];
            }
            let [early, late] = halves(scales);
            let own = [(sums[0] * early * query.scale).to_array(), (sums[1] * late * query.scale).to_array()];
            correlations.extend_from_slice(own.as_flattened());
        }
        correlations.truncate(start + self.count);
    }
}

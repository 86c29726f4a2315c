//! Fitting one stump to any number of rows, without sorting them all. The rows are first counted into buckets of
//! values. The splits between buckets rule out nearly all those within one, and only the rest are sorted.

use std::ops::Range;

use super::{Best, Stump, Sums, sort_key};
use crate::task::yield_now;

const FEATURES: usize = 4;
/// With fewer, many rows of a long series lie in buckets that cannot be ruled out. More would not fit in the cache.
const MOST_BUCKETS: usize = 16_384;
const ROWS_PER_BUCKET: usize = 4;
/// The buckets reach this many times a feature's mean size to either side of 0. The outermost take all beyond.
const REACH: f32 = 6.0;
const ROWS_FOR_SIZES: usize = 500;
const ROWS_BETWEEN_YIELDS: usize = 1 << 16;

#[derive(Clone, Copy)]
struct Bucket {
    own: Sums,
    /// The sum of the sizes of its targets.
    sizes: f64,
    least: f32,
    greatest: f32,
}

impl Bucket {
    const EMPTY: Self =
        Self { own: Sums { weight: 0.0, sum: 0.0 }, sizes: 0.0, least: f32::INFINITY, greatest: f32::NEG_INFINITY };

    #[inline(always)]
    fn add(&mut self, value: f32, target: f64) {
        (self.own, self.sizes) = (self.own + Sums { weight: 1.0, sum: target }, self.sizes + target.abs());
        if value < self.least {
            self.least = value;
        }
        if value > self.greatest {
            self.greatest = value;
        }
    }
}

/// A row's values and target are worked out when they are needed, since storing them would raise a long series' peak
/// memory.
pub trait Rows {
    fn value(&self, row: usize, feature: usize) -> f32;
    fn target(&self, row: usize) -> f64;
}

/// The rows that have been counted, by each feature.
pub struct Buckets(Vec<Column>);

/// One feature's buckets. A larger value lies in the same bucket or a later one, and any such rule would give the same
/// stump.
struct Column {
    feature: usize,
    scale: f32,
    buckets: Vec<Bucket>,
    /// The bucket of each row so far.
    places: Vec<u16>,
}

fn stretches(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    rows.clone().step_by(ROWS_BETWEEN_YIELDS).map(move |start| start..rows.end.min(start + ROWS_BETWEEN_YIELDS))
}

impl Buckets {
    /// Empty ones, as many and as wide as suits these rows.
    pub fn new(rows: &impl Rows, range: Range<usize>) -> Self {
        let count = (range.len() / ROWS_PER_BUCKET).clamp(1, MOST_BUCKETS);
        let some = range.clone().step_by(range.len() / ROWS_FOR_SIZES + 1);
        let column = |feature: usize| {
            let sizes: f32 = some.clone().map(|row| rows.value(row, feature).abs()).sum();
            let scale = ((count * some.len()) as f32 / (sizes * 2.0 * REACH)).clamp(f32::MIN_POSITIVE, f32::MAX);
            Column { feature, scale, buckets: vec![Bucket::EMPTY; count], places: Vec::new() }
        };
        Self((0..FEATURES).map(column).collect())
    }

    pub async fn count(&mut self, rows: &impl Rows, range: Range<usize>) {
        self.0.iter_mut().for_each(|column| column.places.reserve_exact(range.len()));
        for stretch in stretches(range) {
            self.0.iter_mut().for_each(|column| column.count(rows, stretch.clone()));
            yield_now().await;
        }
    }

    /// On all rows that have been counted, which start at `first_row`.
    pub async fn fit(&self, rows: &impl Rows, first_row: usize) -> Stump {
        let mut best = Best::among(self.0[0].buckets.iter().fold(Sums::default(), |all, bucket| all + bucket.own));
        let between = self.0.iter().flat_map(Column::in_order);
        let to_beat = between.map(|(below, _)| best.ratio_to_beat(below)).fold(0.0, f64::max);
        for column in &self.0 {
            let suspects = column.suspects(&best, to_beat);
            let kept = if suspects.contains(&true) { column.rows_in(&suspects, rows, first_row) } else { Vec::new() };
            column.try_splits(kept, to_beat, &mut best);
            yield_now().await;
        }
        best.stump
    }
}

impl Column {
    #[inline(always)]
    fn place(&self, value: f32) -> usize {
        (((value * self.scale) as i32).saturating_add(self.buckets.len() as i32 / 2).max(0) as usize)
            .min(self.buckets.len() - 1)
    }

    // This and the next are functions of their own, since an async one keeps its variables in memory.
    #[inline(never)]
    fn count(&mut self, rows: &impl Rows, range: Range<usize>) {
        for row in range {
            let value = rows.value(row, self.feature);
            let place = self.place(value);
            self.buckets[place].add(value, rows.target(row));
            self.places.push(place as u16);
        }
    }

    /// The value and the target of each row in a suspect bucket.
    #[inline(never)]
    fn rows_in(&self, suspects: &[bool], rows: &impl Rows, first_row: usize) -> Vec<(f32, f64)> {
        let own = (first_row..).zip(&self.places).filter(|(_, place)| suspects[usize::from(**place)]);
        own.map(|(row, _)| (rows.value(row, self.feature), rows.target(row))).collect()
    }

    /// Each bucket after the totals of those before it.
    fn in_order(&self) -> impl Iterator<Item = (Sums, &Bucket)> {
        self.buckets
            .iter()
            .scan(Sums::default(), |below, bucket| Some((std::mem::replace(below, *below + bucket.own), bucket)))
    }

    /// Whether each bucket may hold the best split.
    fn suspects(&self, best: &Best, to_beat: f64) -> Vec<bool> {
        let is_suspect = |(below, bucket): (Sums, &Bucket)| {
            let ((excess, spread), (next_excess, next_spread)) =
                (best.excess_and_spread(below), best.excess_and_spread(below + bucket.own));
            // The excess cannot stray further from those at both ends than all the bucket's rows together move it.
            let most = ((excess + next_excess).abs() + bucket.sizes + bucket.own.weight * best.mean.abs()) / 2.0;
            bucket.least < bucket.greatest && most * most >= to_beat * spread.min(next_spread)
        };
        self.in_order().map(is_suspect).collect()
    }

    /// Offers the splits between buckets, and those between the kept rows of one, from the lowest.
    fn try_splits(&self, mut kept: Vec<(f32, f64)>, to_beat: f64, best: &mut Best) {
        kept.sort_by_key(|(value, _)| sort_key(*value));
        let (mut neighbours, mut previous) = (kept.array_windows().peekable(), None);
        let mut offer = |values: [f32; 2], below: Sums| {
            if best.may_beat(below, to_beat) {
                best.offer(self.feature, values, below);
            }
        };
        for (mut below, bucket) in self.in_order().filter(|(_, bucket)| bucket.own.weight > 0.0) {
            if let Some(previous) = previous.replace(bucket.greatest) {
                offer([previous, bucket.least], below);
            }
            while let Some(&[(value, target), (next, _)]) = neighbours.next_if(|[own, _]| own.0 <= bucket.greatest) {
                below = below + Sums { weight: 1.0, sum: target };
                if value < next && next <= bucket.greatest {
                    offer([value, next], below);
                }
            }
        }
    }
}

//! Fitting one stump to any number of rows, without sorting them all. The rows are first counted into buckets of
//! values. The splits between buckets rule out nearly all those within one, and only the rest are sorted.

use wide::f32x4;

use super::{Best, Stump, Sums, sort_key};
use crate::task::yield_now;

const FEATURES: usize = 4;
/// With fewer, many rows of a long series lie in buckets that cannot be ruled out. More would not fit in the cache.
const MOST_BUCKETS: usize = 16_384;
const ROWS_PER_BUCKET: usize = 8;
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

/// Puts a larger value in the same bucket or a later one. Any such rule would give the same stump.
struct Ruler {
    scales: f32x4,
    buckets: usize,
}

impl Ruler {
    fn new(rows: usize, values: impl Fn(usize) -> [f32; FEATURES]) -> Self {
        let buckets = (rows / ROWS_PER_BUCKET).clamp(1, MOST_BUCKETS);
        let some = (0..rows).step_by(rows / ROWS_FOR_SIZES + 1);
        let sizes: f32x4 = some.clone().map(|row| f32x4::from_array(values(row)).abs()).sum();
        let scales = (buckets * some.len()) as f32 / (sizes * 2.0 * REACH);
        Self { scales: scales.max(f32x4::splat(f32::MIN_POSITIVE)).min(f32x4::splat(f32::MAX)), buckets }
    }

    /// The bucket of each feature's value.
    #[inline(always)]
    fn places(&self, values: [f32; FEATURES]) -> [i32; FEATURES] {
        let places = f32x4::from_array(values) * self.scales + (self.buckets / 2) as f32;
        places.fast_max(f32x4::ZERO).fast_min(f32x4::splat((self.buckets - 1) as f32)).fast_trunc_int().to_array()
    }
}

/// For each feature, the value and the target of each row in a bucket that may hold the best split.
type Kept = [Vec<(f32, f64)>; FEATURES];

/// A row's values and target are worked out when they are needed, since storing them would raise a long series' peak
/// memory.
pub async fn fit(rows: usize, values: impl Fn(usize) -> [f32; FEATURES], target: impl Fn(usize) -> f64) -> Stump {
    let ruler = Ruler::new(rows, &values);
    let stretches = (0..rows).step_by(ROWS_BETWEEN_YIELDS).map(|start| start..rows.min(start + ROWS_BETWEEN_YIELDS));
    let mut buckets = vec![[Bucket::EMPTY; FEATURES]; ruler.buckets];
    for stretch in stretches.clone() {
        count(stretch.map(|row| (values(row), target(row))), &ruler, &mut buckets);
        yield_now().await;
    }
    let mut best = Best::among(buckets.iter().fold(Sums::default(), |all, bucket| all + bucket[0].own));
    let (suspects, mut kept) = (suspects(&buckets, &best), Kept::default());
    for stretch in stretches {
        keep(stretch.map(|row| (row, values(row))), &ruler, &suspects, &target, &mut kept);
        yield_now().await;
    }
    for (feature, rows) in kept.into_iter().enumerate() {
        try_splits(feature, &buckets, rows, &mut best);
    }
    best.stump
}

// This and the next are functions of their own, since an async one keeps its variables in memory.
#[inline(never)]
fn count(rows: impl Iterator<Item = ([f32; FEATURES], f64)>, ruler: &Ruler, buckets: &mut [[Bucket; FEATURES]]) {
    for (values, target) in rows {
        let places = ruler.places(values);
        for feature in 0..FEATURES {
            buckets[places[feature] as usize][feature].add(values[feature], target);
        }
    }
}

#[inline(never)]
fn keep(
    rows: impl Iterator<Item = (usize, [f32; FEATURES])>,
    ruler: &Ruler,
    suspects: &[[bool; FEATURES]],
    target: impl Fn(usize) -> f64,
    kept: &mut Kept,
) {
    for (row, values) in rows {
        let places = ruler.places(values);
        for feature in 0..FEATURES {
            if suspects[places[feature] as usize][feature] {
                kept[feature].push((values[feature], target(row)));
            }
        }
    }
}

/// One feature's buckets, each after the totals of those before it.
fn in_order(feature: usize, buckets: &[[Bucket; FEATURES]]) -> impl Iterator<Item = (Sums, Bucket)> {
    buckets.iter().scan(Sums::default(), move |below, bucket| {
        Some((std::mem::replace(below, *below + bucket[feature].own), bucket[feature]))
    })
}

/// Whether each bucket may hold the best split.
fn suspects(buckets: &[[Bucket; FEATURES]], best: &Best) -> Vec<[bool; FEATURES]> {
    let between = (0..FEATURES).flat_map(|feature| in_order(feature, buckets));
    let to_beat = between.map(|(below, _)| best.ratio_to_beat(below)).fold(0.0, f64::max);
    let mut suspects = vec![[false; FEATURES]; buckets.len()];
    for feature in 0..FEATURES {
        for (suspect, (below, bucket)) in suspects.iter_mut().zip(in_order(feature, buckets)) {
            let ((excess, spread), (next_excess, next_spread)) =
                (best.excess_and_spread(below), best.excess_and_spread(below + bucket.own));
            // The excess cannot stray further from those at both ends than all the bucket's rows together move it.
            let most = ((excess + next_excess).abs() + bucket.sizes + bucket.own.weight * best.mean.abs()) / 2.0;
            suspect[feature] = bucket.least < bucket.greatest && most * most >= to_beat * spread.min(next_spread);
        }
    }
    suspects
}

/// Offers the splits between buckets, and those between the kept rows of one, from the lowest.
fn try_splits(feature: usize, buckets: &[[Bucket; FEATURES]], mut kept: Vec<(f32, f64)>, best: &mut Best) {
    radsort::sort_by_key(&mut kept, |(value, _)| sort_key(*value));
    let (mut neighbours, mut previous) = (kept.array_windows().peekable(), None);
    for (mut below, bucket) in in_order(feature, buckets).filter(|(_, bucket)| bucket.own.weight > 0.0) {
        if let Some(previous) = previous.replace(bucket.greatest) {
            best.offer(feature, [previous, bucket.least], below);
        }
        while let Some(&[(value, target), (next, _)]) = neighbours.next_if(|[own, _]| own.0 <= bucket.greatest) {
            below = below + Sums { weight: 1.0, sum: target };
            if value < next && next <= bucket.greatest {
                best.offer(feature, [value, next], below);
            }
        }
    }
}

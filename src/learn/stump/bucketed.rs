//! Fitting one stump to any number of rows, without sorting them all. The rows are first counted into buckets of
//! values. The splits between buckets rule out nearly all those within one, and only the rest are sorted.

use wide::f32x4;

use super::{Best, Stump, Sums, sort_key};
use crate::task::yield_now;

const FEATURES: usize = 4;
/// More would not fit in the processor's cache.
const MOST_BUCKETS: usize = 4096;
const ROWS_PER_BUCKET: usize = 8;
/// The buckets reach this many times a feature's mean size to either side of 0. The outermost take all beyond.
const REACH: f32 = 6.0;
const ROWS_FOR_SIZES: usize = 500;
const ROWS_BETWEEN_YIELDS: usize = 1 << 16;

#[derive(Clone, Copy, Default)]
struct Bucket {
    own: Sums,
    /// The sum of the sizes of its targets.
    sizes: f64,
}

/// Puts a larger value in the same bucket or a later one. Any such rule would give the same stump.
struct Ruler {
    scales: f32x4,
    buckets: usize,
}

impl Ruler {
    fn new(rows: usize, values: impl Fn(usize) -> [f32; FEATURES]) -> Self {
        let (buckets, some) =
            ((rows / ROWS_PER_BUCKET).clamp(1, MOST_BUCKETS), (0..rows).step_by(rows / ROWS_FOR_SIZES + 1));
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

/// For each feature, some of the rows: each one's value, bucket and target.
type Kept = [Vec<(f32, u32, f64)>; FEATURES];

/// A row's values and target are worked out when they are needed, since storing them would raise a long series' peak
/// memory.
pub async fn fit(rows: usize, values: impl Fn(usize) -> [f32; FEATURES], target: impl Fn(usize) -> f64) -> Stump {
    let ruler = Ruler::new(rows, &values);
    let stretches = (0..rows).step_by(ROWS_BETWEEN_YIELDS).map(|start| start..rows.min(start + ROWS_BETWEEN_YIELDS));
    let mut buckets = vec![[Bucket::default(); FEATURES]; ruler.buckets];
    for stretch in stretches.clone() {
        count(stretch.map(|row| (ruler.places(values(row)), target(row))), &mut buckets);
        yield_now().await;
    }
    let mut best = Best::among(buckets.iter().fold(Sums::default(), |all, bucket| all + bucket[0].own));
    let (starts, mut kept) = (suspects(&buckets, &best), Kept::default());
    for stretch in stretches {
        keep(stretch.map(|row| (row, values(row))), &ruler, &starts, &target, &mut kept);
        yield_now().await;
    }
    for (feature, rows) in kept.into_iter().enumerate() {
        try_splits(feature, rows, &starts, &mut best);
    }
    best.stump
}

// This and the next are functions of their own, since an async one keeps its variables in memory.
#[inline(never)]
fn count(rows: impl Iterator<Item = ([i32; FEATURES], f64)>, buckets: &mut [[Bucket; FEATURES]]) {
    for (places, target) in rows {
        for feature in 0..FEATURES {
            let Bucket { own, sizes } = &mut buckets[places[feature] as usize][feature];
            (*own, *sizes) = (*own + Sums { weight: 1.0, sum: target }, *sizes + target.abs());
        }
    }
}

#[inline(never)]
fn keep(
    rows: impl Iterator<Item = (usize, [f32; FEATURES])>,
    ruler: &Ruler,
    starts: &[[Option<Sums>; FEATURES]],
    target: impl Fn(usize) -> f64,
    kept: &mut Kept,
) {
    for (row, values) in rows {
        let places = ruler.places(values);
        for feature in 0..FEATURES {
            if starts[places[feature] as usize][feature].is_some() {
                kept[feature].push((values[feature], places[feature] as u32, target(row)));
            }
        }
    }
}

fn try_splits(feature: usize, mut rows: Vec<(f32, u32, f64)>, starts: &[[Option<Sums>; FEATURES]], best: &mut Best) {
    radsort::sort_by_key(&mut rows, |(value, ..)| sort_key(*value));
    let (mut below, mut previous) = (Sums::default(), None);
    for bucket in rows.chunk_by(|a, b| a.1 == b.1) {
        let start = starts[bucket[0].1 as usize][feature].unwrap_or_default();
        // If rows were ruled out since the last bucket, so was the split before this one.
        previous = previous.filter(|_| start.weight == below.weight);
        below = start;
        for &(value, _, target) in bucket {
            if let Some(previous) = previous.replace(value).filter(|&previous| value > previous) {
                best.offer(feature, [previous, value], below);
            }
            below = below + Sums { weight: 1.0, sum: target };
        }
    }
}

/// For each bucket that may hold the best split, or lie beside it, the totals of the buckets before it.
fn suspects(buckets: &[[Bucket; FEATURES]], best: &Best) -> Vec<[Option<Sums>; FEATURES]> {
    let with_starts = |feature: usize| {
        buckets.iter().scan(Sums::default(), move |below, bucket| {
            Some((std::mem::replace(below, *below + bucket[feature].own), bucket[feature]))
        })
    };
    let to_beat = (0..FEATURES).flat_map(with_starts).map(|(below, _)| best.ratio_to_beat(below)).fold(0.0, f64::max);
    let mut starts = vec![[None; FEATURES]; buckets.len()];
    for feature in 0..FEATURES {
        for (start, (below, Bucket { own, sizes })) in starts.iter_mut().zip(with_starts(feature)) {
            let ((excess, spread), (next_excess, next_spread)) =
                (best.excess_and_spread(below), best.excess_and_spread(below + own));
            // The excess cannot stray further from those at both ends than all the bucket's rows together move it.
            let most = ((excess + next_excess).abs() + sizes + own.weight * best.mean.abs()) / 2.0;
            start[feature] = (most * most >= to_beat * spread.min(next_spread)).then_some(below);
        }
    }
    starts
}

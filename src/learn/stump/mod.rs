//! One threshold on one feature. For targets of ±1 the least-squares split is the one with the least Gini impurity, so
//! regression and classification share this code.

mod bucketed;
mod presorted;

use serde::{Deserialize, Serialize};

pub use bucketed::{Buckets, Rows};
pub use presorted::Presorted;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stump {
    pub feature: usize,
    pub threshold: f64,
    /// The mean target at or below the threshold, and above it.
    pub means: [f64; 2],
    /// The weighted squared error that it removes, up to a constant.
    gain: f64,
}

impl Stump {
    #[inline]
    pub fn predict(&self, row: &[f32]) -> f64 {
        self.means[usize::from(self.is_above(row))]
    }

    #[inline]
    pub fn is_above(&self, row: &[f32]) -> bool {
        f64::from(row[self.feature]) > self.threshold
    }
}

/// A whole number that is in the same order as the value.
#[inline(always)]
fn sort_key(value: f32) -> u32 {
    // Adding zero makes −0 into 0, which it equals.
    let bits = (value + 0.0).to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

/// The totals of some rows: their weight, and their weight times their target.
#[derive(Clone, Copy, Default)]
struct Sums {
    weight: f64,
    sum: f64,
}

impl std::ops::Add for Sums {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { weight: self.weight + other.weight, sum: self.sum + other.sum }
    }
}

/// The best of the splits that have been offered. Of equally good ones, that on the first feature wins, and then that
/// with the lowest threshold.
struct Best {
    all: Sums,
    mean: f64,
    stump: Stump,
}

impl Best {
    fn among(all: Sums) -> Self {
        let mean = all.sum / all.weight;
        Self { all, mean, stump: Stump { feature: 0, threshold: f64::MAX, means: [mean; 2], gain: all.sum * mean } }
    }

    /// A split's gain grows with the ratio excess² ÷ spread, so a worse one can be rejected without a division.
    #[inline]
    fn excess_and_spread(&self, below: Sums) -> (f64, f64) {
        (below.sum - below.weight * self.mean, below.weight * (self.all.weight - below.weight))
    }

    /// Just under the ratio of a split that can be made, so that one with less need not be offered.
    #[inline]
    fn ratio_to_beat(&self, below: Sums) -> f64 {
        let (excess, spread) = self.excess_and_spread(below);
        // At the very ends, the spread is mostly rounding.
        if spread > self.all.weight * self.all.weight * 1e-6 { excess * excess / spread * (1.0 - 1e-6) } else { 0.0 }
    }

    #[inline]
    fn may_beat(&self, below: Sums, ratio: f64) -> bool {
        let (excess, spread) = self.excess_and_spread(below);
        excess * excess > ratio * spread
    }

    /// The split between two neighbouring values, with `below` up to the first.
    fn offer(&mut self, feature: usize, values: [f32; 2], below: Sums) {
        let (weight_above, sum_above) = (self.all.weight - below.weight, self.all.sum - below.sum);
        let means = [below.sum / below.weight, sum_above / weight_above];
        let (gain, tie) = (below.sum * means[0] + sum_above * means[1], self.stump.gain.abs() * 1e-13);
        let is_better = gain > self.stump.gain + if feature < self.stump.feature { -tie } else { tie };
        if is_better && below.weight > 0.0 && weight_above > self.all.weight * 1e-14 {
            let threshold = (f64::from(values[0]) + f64::from(values[1])) / 2.0;
            self.stump = Stump { feature, threshold, means, gain };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::task::block_on;

    struct Table<'a>(&'a [[f32; 4]], &'a [f64]);

    impl Rows for Table<'_> {
        fn value(&self, row: usize, feature: usize) -> f32 {
            self.0[row][feature]
        }

        fn target(&self, row: usize) -> f64 {
            self.1[row]
        }
    }

    /// Tries every threshold of every feature, by the squared error that is left.
    fn by_the_book(rows: &[[f32; 4]], targets: &[f64], weights: &[f64]) -> (usize, f64) {
        let error = |feature: usize, threshold: f64| {
            let side = |is_above: bool| {
                let own = || (0..rows.len()).filter(|&row| (f64::from(rows[row][feature]) > threshold) == is_above);
                let weight: f64 = own().map(|row| weights[row]).sum();
                let mean = own().map(|row| weights[row] * targets[row]).sum::<f64>() / weight;
                own().map(|row| weights[row] * (targets[row] - mean).powi(2)).sum::<f64>()
            };
            side(false) + side(true)
        };
        let mut best = (error(0, f64::MAX), 0, f64::MAX);
        for feature in 0..4 {
            let mut values: Vec<f64> = rows.iter().map(|row| row[feature].into()).collect();
            values.sort_by(f64::total_cmp);
            values.dedup();
            for threshold in values.array_windows().map(|[low, high]| (low + high) / 2.0) {
                if error(feature, threshold) < best.0 - 1e-10 {
                    best = (error(feature, threshold), feature, threshold);
                }
            }
        }
        (best.1, best.2)
    }

    #[test]
    fn both_searches_find_the_split_that_trying_every_one_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        for case in 0..300 {
            // Few distinct values, far outliers, one value throughout, and a feature that repeats the one before it.
            let (count, steps) = (random.usize(20..250), [3.0, 40.0, 1e6][case % 3]);
            let mut row = || {
                let mut value = || ((random.f32() - 0.4) * steps).round() / steps;
                let tail = value().powi(9) * 1e4;
                [if case % 7 == 0 { 0.0 } else { value() }, tail, if case % 2 == 0 { tail } else { value() }, value()]
            };
            let rows: Vec<[f32; 4]> = (0..count).map(|_| row()).collect();
            let targets: Vec<f64> =
                rows.iter().map(|row| random.f64() - 0.3 + 0.1 * f64::from(row[2].signum())).collect();
            let (table, first_part) = (Table(&rows, &targets), random.usize(10..=count));
            let mut buckets = Buckets::new(&table, 0..first_part);
            for part in [0..first_part, first_part..count] {
                block_on(buckets.count(&table, part));
            }
            let stump = block_on(buckets.fit(&table, 0..count));
            assert_eq!((stump.feature, stump.threshold), by_the_book(&rows, &targets, &vec![1.0; count]), "{case}");

            let labels: Vec<f64> = targets.iter().map(|target| target.signum()).collect();
            let weights: Vec<f64> = (0..count).map(|_| if case % 5 == 0 { 1.0 } else { random.f64() }).collect();
            let stump = Presorted::new(&rows, &labels).fit(&weights);
            assert_eq!((stump.feature, stump.threshold), by_the_book(&rows, &labels, &weights), "{case}");
        }
    }

    #[test]
    fn a_side_with_as_many_rises_as_falls_has_a_mean_of_exactly_zero() {
        for count in 30..130 {
            let rows: Vec<[f32; 2]> = (0..count).map(|row| [f32::from(u8::from(row >= 20)); 2]).collect();
            let labels: Vec<f64> = (0..count).map(|row| if (10..20).contains(&row) { -1.0 } else { 1.0 }).collect();
            let stump = Presorted::new(&rows, &labels).fit(&vec![1.0 / count as f64; count]);
            assert_eq!((stump.threshold, stump.means[0]), (0.5, 0.0), "{count}");
        }
    }
}

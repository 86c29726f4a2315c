//! One threshold on one feature. For targets of ±1 the least-squares split is the one with the least Gini impurity, so
//! regression and classification share this code.

mod boosted;
mod bucketed;
mod presorted;

use serde::{Deserialize, Serialize};

pub use boosted::boost;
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
    /// The rows at or below its threshold.
    below: Sums,
}

impl Best {
    fn among(all: Sums) -> Self {
        let mean = all.sum / all.weight;
        let stump = Stump { feature: 0, threshold: f64::MAX, means: [mean; 2], gain: all.sum * mean };
        Self { all, mean, stump, below: all }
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
        let (gain, tie) = (below.sum * means[0] + sum_above * means[1], self.stump.gain.abs() * 1e-10);
        let is_better = gain > self.stump.gain + if feature < self.stump.feature { -tie } else { tie };
        if is_better && below.weight > 0.0 && weight_above > self.all.weight * 1e-14 {
            let threshold = (f64::from(values[0]) + f64::from(values[1])) / 2.0;
            (self.stump, self.below) = (Stump { feature, threshold, means, gain }, below);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::boost::side;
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

    fn squared_error(rows: &[[f32; 4]], targets: &[f64], weights: &[f64], (feature, threshold): (usize, f64)) -> f64 {
        let side = |is_above: bool| {
            let own = || (0..rows.len()).filter(|&row| (f64::from(rows[row][feature]) > threshold) == is_above);
            let weight: f64 = own().map(|row| weights[row]).sum();
            let mean = own().map(|row| weights[row] * targets[row]).sum::<f64>() / weight;
            own().map(|row| weights[row] * (targets[row] - mean).powi(2)).sum::<f64>()
        };
        side(false) + side(true)
    }

    /// Tries every threshold of every feature, by the squared error that is left.
    fn by_the_book(rows: &[[f32; 4]], targets: &[f64], weights: &[f64]) -> (usize, f64) {
        let error = |feature: usize, threshold: f64| squared_error(rows, targets, weights, (feature, threshold));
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

    /// Each round against weights that are kept row by row.
    fn check_boosting(sorted: &Presorted<4>, case: usize) {
        let (rows, (stumps, rounds)) = (sorted.rows(), boost(sorted, 50));
        let labels: Vec<f64> = sorted.are_up().iter().map(|&is_up| side(is_up.into())).collect();
        let mut weights = vec![1.0 / rows.len() as f64; rows.len()];
        for (stump, round) in stumps.iter().zip(rounds) {
            let splits = [(stump.feature, stump.threshold), by_the_book(rows, &labels, &weights)];
            // They may differ by a row that has next to no weight left.
            let [own, least] = splits.map(|split| squared_error(rows, &labels, &weights, split));
            let has_faint_rows = weights.iter().any(|&weight| weight < 1e-8);
            assert!(splits[0] == splits[1] || (has_faint_rows && own - least < 1e-10), "{case}: {splits:?}");
            let is_wrong = |row: usize| side(stump.predict(&rows[row])) != labels[row];
            let error: f64 = (0..rows.len()).filter(|&row| is_wrong(row)).map(|row| weights[row]).sum();
            assert!((round.error - error).abs() < 1e-11, "{case}");
            for (row, weight) in weights.iter_mut().enumerate() {
                *weight *= 0.5 / if is_wrong(row) { error } else { 1.0 - error };
            }
        }
    }

    #[test]
    fn boosting_stays_exact_when_few_rows_take_nearly_all_the_weight() {
        let mut random = fastrand::Rng::with_seed(1);
        for case in 0..20 {
            let rows = std::iter::repeat_with(|| [(); 4].map(|()| random.f32())).take(100);
            let mut sorted = Presorted::default();
            sorted.extend(rows.map(|row| (row, row[0] + 0.02 * case as f32 * row[1] > 0.6)));
            check_boosting(&sorted, case);
        }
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
            let stump = block_on(buckets.fit(&table, 0));
            assert_eq!((stump.feature, stump.threshold), by_the_book(&rows, &targets, &vec![1.0; count]), "{case}");

            // Rows that are dropped again, and rows that come later, as in a walk forward.
            let mut labelled = rows.iter().copied().zip(targets.iter().map(|&target| target > 0.0));
            let mut sorted = Presorted::default();
            sorted.extend(labelled.clone().rev().take(case % 9));
            sorted.extend(labelled.by_ref().take(first_part));
            sorted.drop_first(case % 9);
            sorted.extend(labelled);
            if case % 4 == 0 || count < 40 {
                check_boosting(&sorted, case);
            }
        }
    }

    #[test]
    fn a_side_with_as_many_rises_as_falls_has_a_mean_of_exactly_zero() {
        for count in 30..130 {
            let mut sorted = Presorted::default();
            sorted.extend((0..count).map(|row| ([f32::from(row >= 20)], !(10..20).contains(&row))));
            let stump = boost(&sorted, 1).0[0];
            assert_eq!((stump.threshold, stump.means[0]), (0.5, 0.0), "{count}");
        }
    }
}

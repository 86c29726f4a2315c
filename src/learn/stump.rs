//! One threshold on one feature. For targets of ±1 the least-squares split is the one with the least Gini impurity, so
//! regression and classification share this code.

use serde::{Deserialize, Serialize};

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
    pub fn predict(&self, row: &[f32]) -> f64 {
        self.means[usize::from(f64::from(row[self.feature]) > self.threshold)]
    }
}

/// One feature's values in rising order, each with its row.
#[derive(Default)]
pub struct Sorted(Vec<Entry>);

/// A value in the high 32 bits and its row in the low 32, so that sorting the integers sorts by value.
type Entry = i64;

/// Turns a float's bits into a whole number of the same order, and back.
fn order_preserving(bits: i32) -> i32 {
    bits ^ ((bits >> 31) & i32::MAX)
}

fn value(entry: Entry) -> f32 {
    f32::from_bits(order_preserving((entry >> 32) as i32) as u32)
}

fn row(entry: Entry) -> usize {
    entry as u32 as usize
}

impl Sorted {
    pub fn refilled(mut self, values: impl Iterator<Item = f32>) -> Self {
        self.0.clear();
        self.0.extend(
            values
                .enumerate()
                .map(|(row, value)| i64::from(order_preserving(value.to_bits() as i32)) << 32 | row as i64),
        );
        self.0.sort_unstable();
        self
    }
}

/// Rows are tried in blocks of this many, most of which one bound rules out.
const BLOCK: usize = 6;

fn add(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0] + b[0], a[1] + b[1]]
}

/// The search for the best split, one feature at a time. The first of equally good splits wins.
pub struct Search<F> {
    /// Gives a row's weight, and its weight times its target.
    sample: F,
    totals: [f64; 2],
    /// The largest absolute value of any target.
    largest_target: f64,
    pub best: Stump,
}

impl<F: Fn(usize) -> [f64; 2]> Search<F> {
    pub fn new(rows: usize, largest_target: f64, sample: F) -> Self {
        let [weight, sum] = (0..rows).map(&sample).fold([0.0; 2], add);
        let mean = sum / weight;
        let unsplit = Stump { feature: 0, threshold: f64::MAX, means: [mean; 2], gain: sum * mean };
        Self { sample, totals: [weight, sum], largest_target, best: unsplit }
    }

    pub fn try_feature(&mut self, feature: usize, Sorted(sorted): &Sorted) {
        let [all_weight, all_sum] = self.totals;
        let mean = all_sum / all_weight;
        // A split's gain grows with excess² ÷ spread, so a worse split can be rejected by multiplying, with no
        // division.
        let excess = |[weight, sum]: [f64; 2]| sum - weight * mean;
        let spread = |[weight, _]: [f64; 2]| weight * (all_weight - weight);
        let ratio_of = |best: &Stump| (best.gain - all_sum * mean) / all_weight * (1.0 - 1e-9);
        let (mut below, mut to_beat) = ([0.0; 2], ratio_of(&self.best));

        let (blocks, _) = sorted.as_chunks::<BLOCK>();
        for start in (0..sorted.len()).step_by(BLOCK) {
            if let Some(block) = blocks.get(start / BLOCK) {
                let after = add(below, block.iter().fold([0.0; 2], |sum, &entry| add(sum, (self.sample)(row(entry)))));
                // An upper bound on the excess anywhere in the block. If even that cannot beat the best split, the
                // whole block is skipped.
                let most = ((excess(below) + excess(after)).abs()
                    + (after[0] - below[0]) * (self.largest_target + mean.abs()))
                    / 2.0;
                if most * most < to_beat * spread(below) && most * most < to_beat * spread(after) {
                    below = after;
                    continue;
                }
            }
            for pair in sorted[start..].windows(2).take(BLOCK) {
                below = add(below, (self.sample)(row(pair[0])));
                if excess(below).powi(2) > to_beat * spread(below) && value(pair[1]) > value(pair[0]) {
                    self.offer(feature, (f64::from(value(pair[0])) + f64::from(value(pair[1]))) / 2.0, below);
                    to_beat = ratio_of(&self.best);
                }
            }
        }
    }

    #[inline]
    fn offer(&mut self, feature: usize, threshold: f64, [weight, sum]: [f64; 2]) {
        let (weight_above, sum_above) = (self.totals[0] - weight, self.totals[1] - sum);
        let means = [sum / weight, sum_above / weight_above];
        let gain = sum * means[0] + sum_above * means[1];
        if weight > 0.0 && weight_above > self.totals[0] * 1e-14 && gain > self.best.gain + self.best.gain.abs() * 1e-13
        {
            self.best = Stump { feature, threshold, means, gain };
        }
    }
}

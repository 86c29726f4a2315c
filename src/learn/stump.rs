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

/// A value above a row, in bits that sort as the values do.
type Entry = i64;

/// Turns a float's bits into a whole number of the same order, and back.
fn flipped(bits: i32) -> i32 {
    bits ^ ((bits >> 31) & i32::MAX)
}

fn value(entry: Entry) -> f32 {
    f32::from_bits(flipped((entry >> 32) as i32) as u32)
}

impl Sorted {
    pub fn refilled(mut self, values: impl Iterator<Item = f32>) -> Self {
        self.0.clear();
        self.0.extend(
            values.enumerate().map(|(row, value)| i64::from(flipped(value.to_bits() as i32)) << 32 | row as i64),
        );
        self.0.sort_unstable();
        self
    }
}

/// The search for the best split, one feature at a time. The first of equally good splits wins.
pub struct Search<F> {
    /// Gives a row's weight, and its weight times its target.
    sample: F,
    totals: [f64; 2],
    pub best: Stump,
}

impl<F: Fn(usize) -> [f64; 2]> Search<F> {
    pub fn new(rows: usize, sample: F) -> Self {
        let [weight, sum] = (0..rows).map(&sample).fold([0.0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
        let mean = sum / weight;
        let unsplit = Stump { feature: 0, threshold: f64::MAX, means: [mean; 2], gain: sum * mean };
        Self { sample, totals: [weight, sum], best: unsplit }
    }

    pub fn try_feature(&mut self, feature: usize, Sorted(sorted): &Sorted) {
        let [all_weight, all_sum] = self.totals;
        let mean = all_sum / all_weight;
        let bar_of = |best: &Stump| (best.gain - all_sum * mean) / all_weight * (1.0 - 1e-9);
        let (mut weight, mut sum, mut bar) = (0.0, 0.0, bar_of(&self.best));
        for pair in sorted.windows(2) {
            let sample = (self.sample)(pair[0] as u32 as usize);
            (weight, sum) = (weight + sample[0], sum + sample[1]);
            // The gain, rearranged so that passing over a split takes no division.
            let excess = sum - weight * mean;
            if excess * excess > bar * weight * (all_weight - weight) && value(pair[1]) > value(pair[0]) {
                self.offer(feature, (f64::from(value(pair[0])) + f64::from(value(pair[1]))) / 2.0, weight, sum);
                bar = bar_of(&self.best);
            }
        }
    }

    #[inline]
    fn offer(&mut self, feature: usize, threshold: f64, weight: f64, sum: f64) {
        let (weight_above, sum_above) = (self.totals[0] - weight, self.totals[1] - sum);
        let means = [sum / weight, sum_above / weight_above];
        let gain = sum * means[0] + sum_above * means[1];
        if weight > 0.0 && weight_above > self.totals[0] * 1e-14 && gain > self.best.gain + self.best.gain.abs() * 1e-13
        {
            self.best = Stump { feature, threshold, means, gain };
        }
    }
}

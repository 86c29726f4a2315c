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

    /// The better of two; the first on a tie.
    pub fn or_better(self, other: Self) -> Self {
        if other.gain > self.gain + self.gain.abs() * 1e-13 { other } else { self }
    }
}

/// One feature's values in rising order, each with its row.
pub struct Sorted(Vec<(f32, u32)>);

impl Sorted {
    pub fn new(values: impl Iterator<Item = f32>) -> Self {
        let mut sorted: Vec<(f32, u32)> = values.zip(0..).collect();
        radsort::sort_by_key(&mut sorted, |entry| entry.0);
        Self(sorted)
    }

    /// The best split of this feature. `sample` gives a row's weight and target.
    pub fn best_split(&self, feature: usize, sample: impl Fn(usize) -> (f64, f64)) -> Stump {
        let add = |(weights, sum): (f64, f64), (weight, target): (f64, f64)| (weights + weight, sum + weight * target);
        let (all_weight, all_sum) = (0..self.0.len()).map(&sample).fold((0.0, 0.0), add);
        let mean = all_sum / all_weight;
        let mut best = Stump { feature, threshold: f64::MAX, means: [mean; 2], gain: all_sum * mean };
        let mut below = (0.0, 0.0);
        for pair in self.0.windows(2) {
            below = add(below, sample(pair[0].1 as usize));
            let above = (all_weight - below.0, all_sum - below.1);
            if pair[1].0 > pair[0].0 && below.0 > 0.0 && above.0 > all_weight * 1e-14 {
                let means = [below.1 / below.0, above.1 / above.0];
                let threshold = (f64::from(pair[0].0) + f64::from(pair[1].0)) / 2.0;
                best =
                    best.or_better(Stump { feature, threshold, means, gain: below.1 * means[0] + above.1 * means[1] });
            }
        }
        best
    }
}

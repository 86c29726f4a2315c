//! One threshold on one feature. For targets of ±1 the least-squares split is the one with the least Gini impurity, so
//! regression and classification share this code.

use serde::{Deserialize, Serialize};
use wide::f64x2;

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

/// A value in the high 32 bits and its row in the low 32.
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
        radsort::sort_by_key(&mut self.0, |entry| (entry >> 32) as i32);
        self
    }
}

/// Rows are tried in blocks of this many, most of which one bound rules out.
const BLOCK: usize = 8;

/// The totals of some rows: their weight, and their weight times their target.
type Sums = f64x2;

/// A block that may hold the best split.
struct Suspect {
    feature: usize,
    start: usize,
    below: Sums,
    /// An upper bound on the [ratio](Totals) of its splits.
    bound: f64,
}

/// A split's gain grows with the ratio excess² ÷ spread, so a worse one can be rejected without a division.
#[derive(Clone, Copy)]
struct Totals {
    weight: f64,
    sum: f64,
    mean: f64,
}

impl Totals {
    #[inline]
    fn excess_and_spread(self, below: Sums) -> (f64, f64) {
        let [weight, sum] = below.to_array();
        (sum - weight * self.mean, weight * (self.weight - weight))
    }
}

/// The search for the best split. The first of equally good splits wins.
pub struct Search<F> {
    /// Gives a row's weight, and its weight times its target.
    sample: F,
    totals: Totals,
    /// The largest absolute value of any target.
    largest_target: f64,
    /// Just under the ratio of some split.
    to_beat: f64,
    pub best: Stump,
}

impl<F: Fn(usize) -> [f64; 2]> Search<F> {
    pub fn new(rows: usize, largest_target: f64, sample: F) -> Self {
        let [weight, sum] = (0..rows).map(|row| Sums::from(sample(row))).sum::<Sums>().to_array();
        let mean = sum / weight;
        let unsplit = Stump { feature: 0, threshold: f64::MAX, means: [mean; 2], gain: sum * mean };
        Self { sample, totals: Totals { weight, sum, mean }, largest_target, to_beat: 0.0, best: unsplit }
    }

    /// Tries these features, numbered from `first`. The splits between blocks are looked at first, in all of them,
    /// since the best of those rules out nearly every block.
    pub fn try_features(&mut self, first: usize, features: &[Sorted]) {
        let mut suspects = Vec::new();
        (first..).zip(features).for_each(|(feature, Sorted(sorted))| self.survey(feature, sorted, &mut suspects));
        for Suspect { feature, start, mut below, bound } in suspects {
            for pair in
                features[feature - first].0[start..].windows(2).take(if bound < self.to_beat { 0 } else { BLOCK })
            {
                below += Sums::from((self.sample)(row(pair[0])));
                let (excess, spread) = self.totals.excess_and_spread(below);
                if excess * excess > self.to_beat * spread && value(pair[1]) > value(pair[0]) {
                    self.offer(feature, (f64::from(value(pair[0])) + f64::from(value(pair[1]))) / 2.0, below);
                }
            }
        }
    }

    fn survey(&mut self, feature: usize, sorted: &[Entry], suspects: &mut Vec<Suspect>) {
        let (totals, steepest, mut to_beat) = (self.totals, self.largest_target + self.totals.mean.abs(), self.to_beat);
        let (mut below, mut excess, mut spread) = (Sums::ZERO, 0.0, 0.0_f64);
        let (blocks, rest) = sorted.as_chunks::<BLOCK>();
        for (number, block) in blocks.iter().enumerate() {
            let four = |first: usize| {
                let sample = |place: usize| Sums::from((self.sample)(row(block[first + place])));
                (sample(0) + sample(1)) + (sample(2) + sample(3))
            };
            let own = four(0) + four(4);
            let (next_excess, next_spread) = totals.excess_and_spread(below + own);
            // An upper bound on the excess anywhere in the block.
            let most = ((excess + next_excess).abs() + own.to_array()[0] * steepest) / 2.0;
            let least_spread = if spread < next_spread { spread } else { next_spread };
            if most * most >= to_beat * least_spread {
                let bound = if least_spread > 0.0 { most * most / least_spread } else { f64::INFINITY };
                suspects.push(Suspect { feature, start: number * BLOCK, below, bound });
                let can_split =
                    sorted.get((number + 1) * BLOCK).is_some_and(|&next| value(next) > value(block[BLOCK - 1]));
                if can_split && next_spread > totals.weight.powi(2) * 1e-6 {
                    to_beat = to_beat.max(next_excess * next_excess / next_spread * (1.0 - 1e-6));
                }
            }
            (below, excess, spread) = (below + own, next_excess, next_spread);
        }
        suspects.push(Suspect { feature, start: sorted.len() - rest.len(), below, bound: f64::INFINITY });
        self.to_beat = to_beat;
    }

    #[inline]
    fn offer(&mut self, feature: usize, threshold: f64, below: Sums) {
        let [weight, sum] = below.to_array();
        let (weight_above, sum_above) = (self.totals.weight - weight, self.totals.sum - sum);
        let means = [sum / weight, sum_above / weight_above];
        let gain = sum * means[0] + sum_above * means[1];
        if weight > 0.0
            && weight_above > self.totals.weight * 1e-14
            && gain > self.best.gain + self.best.gain.abs() * 1e-13
        {
            self.best = Stump { feature, threshold, means, gain };
        }
    }
}

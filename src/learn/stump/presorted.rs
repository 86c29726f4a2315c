//! Fitting stumps to the same rows under ever new weights, as boosting does. Each feature is sorted once.

use wide::f64x2;

use super::{Best, Stump, Sums, sort_key};
use crate::bits::set_bits;
use crate::learn::dot;

/// Splits are tried in blocks of this many, most of which one bound rules out.
const BLOCK: usize = 8;

/// Some rows in the order of one feature, beside those in the order of the next, so that both are tried at once.
type Block = [[u32; 2]; BLOCK];

/// `N` must be even.
pub struct Presorted<'a, const N: usize> {
    rows: &'a [[f32; N]],
    /// ±1 for each row.
    labels: &'a [f64],
    /// For each pair of features. The last block is filled up with a row that has no weight.
    orders: Vec<Vec<Block>>,
    /// Each row's weight times its label.
    signed_weights: Vec<f64>,
}

impl<'a, const N: usize> Presorted<'a, N> {
    pub fn new(rows: &'a [[f32; N]], labels: &'a [f64]) -> Self {
        const { assert!(N.is_multiple_of(2)) };
        let sorted = |feature: usize| {
            let mut keys: Vec<(u32, u32)> = rows.iter().map(|row| sort_key(row[feature])).zip(0..).collect();
            radsort::sort_by_key(&mut keys, |(key, _)| *key);
            keys.into_iter().map(|(_, row)| row)
        };
        let order = |first: usize| {
            let mut blocks = vec![[[rows.len() as u32; 2]; BLOCK]; rows.len().div_ceil(BLOCK)];
            for (pair, both) in blocks.as_flattened_mut().iter_mut().zip(sorted(first).zip(sorted(first + 1))) {
                *pair = both.into();
            }
            blocks
        };
        let signed_weights = vec![0.0; rows.len() + 1];
        Self { rows, labels, orders: (0..N).step_by(2).map(order).collect(), signed_weights }
    }

    // A function of its own, since an async one keeps its variables in memory.
    #[inline(never)]
    pub fn fit(&mut self, weights: &[f64]) -> Stump {
        for (signed, (weight, label)) in self.signed_weights.iter_mut().zip(weights.iter().zip(self.labels)) {
            *signed = weight * label;
        }
        let all = Sums { weight: dot(&self.signed_weights, self.labels), sum: dot(weights, self.labels) };
        let (mut best, mut to_beat) = (Best::among(all), 0.0);
        let (mean, total, signed) = (f64x2::splat(best.mean), f64x2::splat(all.weight), &self.signed_weights[..]);
        for (first, order) in (0..).step_by(2).zip(&self.orders) {
            let (mut weight, mut sum) = (f64x2::ZERO, f64x2::ZERO);
            for (number, block) in order.iter().enumerate() {
                let (weight_before, sum_before, mut most_excess) = (weight, sum, f64x2::ZERO);
                for &[row, other] in block {
                    let own = f64x2::from_array([signed[row as usize], signed[other as usize]]);
                    (weight, sum) = (weight + own.abs(), sum + own);
                    most_excess = most_excess.fast_max((sum - weight * mean).abs());
                }
                let least_spread = (weight * (total - weight)).fast_min(weight_before * (total - weight_before));
                let may_win = (most_excess * most_excess).simd_gt(least_spread * to_beat).to_bitmask();
                for lane in set_bits(may_win) {
                    let below = Sums { weight: weight_before.to_array()[lane], sum: sum_before.to_array()[lane] };
                    to_beat = self.try_block(first + lane, number, below, to_beat, &mut best);
                }
            }
        }
        // Where both labels weigh the same, rounding must not pick the call.
        Stump { means: best.stump.means.map(|mean| if mean.abs() < 1e-12 { 0.0 } else { mean }), ..best.stump }
    }

    /// Returns the ratio to beat from now on.
    fn try_block(&self, feature: usize, block: usize, mut below: Sums, mut to_beat: f64, best: &mut Best) -> f64 {
        let order = &self.orders[feature / 2].as_flattened()[block * BLOCK..self.rows.len()];
        for neighbours in order.array_windows::<2>().take(BLOCK) {
            let [row, next] = [neighbours[0][feature % 2] as usize, neighbours[1][feature % 2] as usize];
            below = below + Sums { weight: self.signed_weights[row].abs(), sum: self.signed_weights[row] };
            if best.may_beat(below, to_beat) && self.rows[next][feature] > self.rows[row][feature] {
                best.offer(feature, [self.rows[row][feature], self.rows[next][feature]], below);
                to_beat = best.ratio_to_beat(below).max(to_beat);
            }
        }
        to_beat
    }
}

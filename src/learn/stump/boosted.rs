//! Boosting stumps, without going through all the rows in each round.
//!
//! Each feature's order is cut into blocks, and the weight of each label in each block is kept. Those weights rule out
//! nearly all blocks. They are cheap to keep, since on one side of a stump all rows of a label change by one factor,
//! and the other side is usually small.

use wide::f32x4;

use super::presorted::{Presorted, are_equal, row_of};
use super::{Best, Stump, Sums};
use crate::bits::set_bits;
use crate::learn::boost::{Round, add_round};

/// The most features. Four are bounded at once.
const LANES: usize = 12;
/// Single precision moves the ratio of a split by less than this.
const ROUNDING: f64 = 1e-4;
/// The blocks are summed afresh once their rounding may have grown this many times.
const MOST_DRIFT: f64 = 1e3;

/// A figure for the rows that fell, and one for those that rose.
type ByLabel<T = f64> = [T; 2];

/// The weights start equal, and must keep a sum of 1.
struct Weighted<'a, const N: usize> {
    sorted: &'a Presorted<N>,
    /// A row's weight is its share times its label's scale. The blocks and the totals are sums of shares.
    shares: Vec<f64>,
    scales: ByLabel,
    totals: ByLabel,
    drift: f64,
    /// A block has this many rows, except that those of equal value stay with the first of them.
    block_length: usize,
    /// Each row's block by each feature.
    blocks_of: Vec<[u16; N]>,
    blocks: Vec<[Block; N]>,
    /// The blocks' shares again, in single precision.
    rough: Vec<ByLabel<[f32; LANES]>>,
    /// For each block, about the most that a split within it or after it could have as its ratio.
    bounds: Vec<[f32; LANES]>,
}

#[derive(Clone, Copy, Default)]
struct Block {
    shares: ByLabel,
    /// Its places in the feature's order.
    start: u32,
    end: u32,
}

#[inline(always)]
fn four(lanes: &[f32; LANES], part: usize) -> f32x4 {
    f32x4::from_array(lanes.as_chunks().0[part])
}

/// Up to `most` rounds of boosting. A round over the most rows allowed takes far less than a millisecond, so it never
/// yields.
// A function of its own, since an async one keeps its variables in memory.
#[inline(never)]
pub fn boost<const N: usize>(sorted: &Presorted<N>, most: usize) -> (Vec<Stump>, Vec<Round>) {
    let (mut weighted, mut stumps, mut rounds) =
        (Weighted::new(sorted), Vec::with_capacity(most), Vec::with_capacity(most));
    while rounds.len() < most {
        let (stump, error) = weighted.fit();
        stumps.push(stump);
        let Some(factors) = add_round(&mut rounds, error) else { break };
        weighted.reweigh(&stump, factors);
    }
    stumps.truncate(rounds.len());
    (stumps, rounds)
}

impl<'a, const N: usize> Weighted<'a, N> {
    fn new(sorted: &'a Presorted<N>) -> Self {
        const { assert!(N <= LANES) };
        let rows = sorted.rows.len();
        let block_length = (rows.isqrt() / 4).max(1);
        let count = rows.div_ceil(block_length);
        let (mut blocks, mut blocks_of) = (vec![[Block::default(); N]; count], vec![[0; N]; rows]);
        for (feature, order) in sorted.orders.iter().enumerate() {
            let mut start = 0;
            for (number, blocks) in blocks.iter_mut().enumerate() {
                let mut end = ((number + 1) * block_length).clamp(start, rows);
                while end < rows && are_equal(order[end - 1], order[end]) {
                    end += 1;
                }
                order[start..end].iter().for_each(|&entry| blocks_of[row_of(entry)][feature] = number as u16);
                blocks[feature] = Block { shares: [0.0; 2], start: start as u32, end: end as u32 };
                start = end;
            }
        }
        let mut weighted = Self {
            sorted,
            shares: vec![1.0; rows],
            scales: [1.0 / rows as f64; 2],
            totals: [0.0; 2],
            drift: 1.0,
            block_length,
            blocks_of,
            blocks,
            rough: vec![[[0.0; LANES]; 2]; count],
            bounds: vec![[0.0; LANES]; count],
        };
        weighted.sum_afresh();
        weighted
    }

    /// Also takes the scales into the shares, which could otherwise outgrow single precision.
    fn sum_afresh(&mut self) {
        self.blocks.as_flattened_mut().iter_mut().for_each(|block| block.shares = [0.0; 2]);
        for row in 0..self.shares.len() {
            let weight = self.scales[self.label(row)] * std::mem::take(&mut self.shares[row]);
            self.set_share(row, weight);
        }
        let total = |label: usize| self.blocks.iter().map(|blocks| blocks[0].shares[label]).sum();
        (self.totals, self.scales, self.drift) = ([total(0), total(1)], [1.0; 2], 1.0);
    }

    #[inline(always)]
    fn label(&self, row: usize) -> usize {
        usize::from(self.sorted.are_up[row])
    }

    #[inline(always)]
    fn set_share(&mut self, row: usize, share: f64) {
        let (label, change) = (self.label(row), share - std::mem::replace(&mut self.shares[row], share));
        let (blocks, rough) = (&mut self.blocks[..], &mut self.rough[..]);
        self.totals[label] += change;
        for (feature, number) in self.blocks_of[row].into_iter().map(usize::from).enumerate() {
            let sum = &mut blocks[number][feature].shares[label];
            *sum += change;
            rough[number][label][feature] = *sum as f32;
        }
    }

    #[inline(always)]
    fn sums(&self, shares: ByLabel) -> Sums {
        let (falls, rises) = (shares[0] * self.scales[0], shares[1] * self.scales[1]);
        Sums { weight: rises + falls, sum: rises - falls }
    }

    /// The best stump, and the weight of the rows that it gets wrong.
    fn fit(&mut self) -> (Stump, f64) {
        let mut best = Best::among(self.sums(self.totals));
        let mut to_beat = (self.bound_blocks(best.mean) - ROUNDING).max(0.0);
        for (number, bounds) in self.bounds.iter().enumerate() {
            let level = f32x4::splat((to_beat - ROUNDING) as f32);
            let [a, b, c] = [0, 1, 2].map(|part| four(bounds, part).simd_gt(level));
            if (a | b | c).any() {
                for feature in set_bits((a.to_bitmask() | b.to_bitmask() << 4 | c.to_bitmask() << 8) & ((1 << N) - 1)) {
                    to_beat = self.try_block(feature, number, to_beat, &mut best);
                }
            }
        }
        // Where both labels weigh the same, rounding must not pick the call.
        let snapped = |value: f64| if value.abs() < 1e-12 { 0.0 } else { value };
        let Best { all, below, stump, .. } = best;
        let error = (all.weight - below.sum.abs() - (all.sum - below.sum).abs()) / 2.0;
        (Stump { means: stump.means.map(snapped), ..stump }, snapped(error))
    }

    /// Returns the best ratio of the splits between blocks. The ratio is convex in the two labels' weights, so no split
    /// within a block beats putting all its rises first, or all its falls.
    fn bound_blocks(&mut self, mean: f64) -> f64 {
        let [fall_scale, rise_scale, per_fall, per_rise] =
            [self.scales[0], self.scales[1], 1.0 + mean, 1.0 - mean].map(|factor| f32x4::splat(factor as f32));
        let ratio = |excess: f32x4, weight: f32x4| {
            excess * excess / (weight * (f32x4::ONE - weight)).fast_max(f32x4::splat(ROUNDING as f32 / 16.0))
        };
        let mut best = f32x4::ZERO;
        for part in 0..N.div_ceil(4) {
            let (mut weight, mut excess) = (f32x4::ZERO, f32x4::ZERO);
            for ([falls, rises], bounds) in self.rough.iter().zip(&mut self.bounds) {
                let (falls, rises) = (four(falls, part) * fall_scale, four(rises, part) * rise_scale);
                let (down, up) = (falls * per_fall, rises * per_rise);
                let within = ratio(excess + up, weight + rises).fast_max(ratio(excess - down, weight + falls));
                (weight, excess) = (weight + (rises + falls), excess + (up - down));
                let after = ratio(excess, weight);
                (best, bounds.as_chunks_mut().0[part]) = (best.fast_max(after), within.fast_max(after).to_array());
            }
        }
        best.fast_reduce_max().into()
    }

    /// The rows before a block, summed from the nearer end.
    fn before(&self, feature: usize, number: usize) -> Sums {
        let sum = |blocks: &[[Block; N]]| {
            let shares = blocks.iter().map(|blocks| blocks[feature].shares);
            shares.fold([0.0; 2], |sums, shares| [sums[0] + shares[0], sums[1] + shares[1]])
        };
        let (earlier, rest) = self.blocks.split_at(number);
        if earlier.len() < rest.len() {
            return self.sums(sum(earlier));
        }
        let [falls, rises] = sum(rest);
        self.sums([self.totals[0] - falls, self.totals[1] - rises])
    }

    /// Offers the splits within it and the one after it. Returns the ratio to beat from now on.
    fn try_block(&self, feature: usize, number: usize, mut to_beat: f64, best: &mut Best) -> f64 {
        let (order, Block { shares, start, end }) = (&self.sorted.orders[feature], self.blocks[number][feature]);
        let (start, end) = (start as usize, end as usize);
        let mut offer = |neighbours: &[u64; 2], below: Sums| {
            if best.may_beat(below, to_beat) && !are_equal(neighbours[0], neighbours[1]) {
                best.offer(feature, neighbours.map(|entry| self.sorted.rows[row_of(entry)][feature]), below);
                to_beat = best.ratio_to_beat(below).max(to_beat);
            }
        };
        let (before, signs) = (self.before(feature, number), [-self.scales[0], self.scales[1]]);
        let mut below = before;
        for neighbours in order[start..end.min(start + self.block_length)].array_windows() {
            let row = row_of(neighbours[0]);
            let sum = self.shares[row] * signs[self.label(row)];
            below = below + Sums { weight: sum.abs(), sum };
            offer(neighbours, below);
        }
        if let Some(neighbours) = order[end - 1..].first_chunk() {
            offer(neighbours, before + self.sums(shares));
        }
        to_beat
    }

    /// Multiplies the weights of the rows that the stump gets right by the first factor, and the others by the second.
    fn reweigh(&mut self, stump: &Stump, [if_right, if_wrong]: [f64; 2]) {
        let (rows, order) = (&self.sorted.rows, &self.sorted.orders[stump.feature]);
        let (below, above) = order.split_at(order.partition_point(|&entry| !stump.is_above(&rows[row_of(entry)])));
        let (fewer, larger_side) = if below.len() < above.len() { (below, 1) } else { (above, 0) };
        let [for_most, for_fewer] = [larger_side, 1 - larger_side]
            .map(|side| if stump.means[side] > 0.0 { [if_wrong, if_right] } else { [if_right, if_wrong] });
        self.scales = [0, 1].map(|label| self.scales[label] * for_most[label]);
        if for_fewer != for_most {
            let corrections = [0, 1].map(|label| for_fewer[label] / for_most[label]);
            for row in fewer.iter().copied().map(row_of) {
                self.set_share(row, self.shares[row] * corrections[self.label(row)]);
            }
        }
        self.drift *= if_wrong / if_right;
        if self.drift > MOST_DRIFT {
            self.sum_afresh();
        }
    }
}

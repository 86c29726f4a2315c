//! What luck alone gives the best of a family: the signs of whole blocks are flipped at random, the same way in every
//! member, and each round keeps its largest result.

use std::sync::LazyLock;

use itertools::izip;
use wide::f32x8;

use crate::stats::{SIGNIFICANCE, normal_quantile};

const ROUNDS: usize = 999;
pub const MOST_BLOCKS: usize = 4096;
/// How many members are flipped side by side.
pub const LANES: usize = 8;

/// For each eight blocks and each round, their signs as bits.
static SIGNS: LazyLock<Vec<[u8; ROUNDS]>> = LazyLock::new(|| {
    let mut signs = vec![[0; ROUNDS]; MOST_BLOCKS / 8];
    fastrand::Rng::with_seed(1).fill(signs.as_flattened_mut());
    signs
});

#[derive(Clone, Copy, PartialEq)]
pub enum Tails {
    Both,
    Upper,
}

/// The largest t of each round.
#[derive(Clone)]
pub struct Maxima(Vec<f32>);

impl Default for Maxima {
    fn default() -> Self {
        Self(vec![f32::NEG_INFINITY; ROUNDS])
    }
}

/// The sum of eight blocks under each of the 256 ways to sign them, so that a round needs one addition for them.
fn sign_every_way(members: &[&[f32]], first: usize, signed: &mut [f32x8; 256]) {
    signed[0] = f32x8::ZERO;
    for bit in 0..8 {
        let sum = |lane: usize| members.get(lane).and_then(|sums| sums.get(first + bit)).copied().unwrap_or(0.0);
        let (block, (minus, plus)) = (f32x8::from_array(std::array::from_fn(sum)), signed.split_at_mut(1 << bit));
        minus.iter_mut().zip(plus).for_each(|(minus, plus)| (*minus, *plus) = (*minus - block, *minus + block));
    }
}

impl Maxima {
    /// Takes in up to [`LANES`] members, each given as its blocks' scaled sums.
    pub fn add(&mut self, members: &[&[f32]], tails: Tails) {
        let blocks = members.iter().map(|sums| sums.len()).max().unwrap_or(0);
        let (mut totals, mut signed) = (vec![f32x8::ZERO; ROUNDS], Box::new([[f32x8::ZERO; 256]; 2]));
        for (first, signs) in (0..blocks).step_by(16).zip(SIGNS.as_chunks().0) {
            let [early_signs, late_signs]: &[_; 2] = signs;
            let [early, late] = &mut *signed;
            sign_every_way(members, first, early);
            sign_every_way(members, first + 8, late);
            for (total, &early_signs, &late_signs) in izip!(&mut totals, early_signs, late_signs) {
                *total = *total + early[usize::from(early_signs)] + late[usize::from(late_signs)];
            }
        }
        for (largest, total) in self.0.iter_mut().zip(totals) {
            let own = if tails == Tails::Both { total.abs() } else { total }.to_array();
            *largest = own[..members.len()].iter().copied().fold(*largest, f32::max);
        }
    }

    /// Takes in members whose blocks are not known, as if each were independent of all others.
    pub fn add_independent(&mut self, members: usize) {
        let mut random = fastrand::Rng::with_seed(2);
        for largest in self.0.iter_mut().filter(|_| members > 0) {
            let both_tails = 1.0 - random.f64().powf(1.0 / members as f64);
            *largest = largest.max(normal_quantile(both_tails / 2.0) as f32);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own = own.max(*other));
    }

    /// The share of the rounds, counting the real one, whose largest is at least `t`.
    pub fn p_value(&self, t: f64) -> f64 {
        let (eights, rest) = self.0.as_chunks();
        let reached =
            |&eight: &[f32; 8]| f32x8::from_array(eight).simd_ge(f32x8::splat(t as f32)).to_bitmask().count_ones();
        let count =
            eights.iter().map(reached).sum::<u32>() as usize + rest.iter().filter(|&&own| own >= t as f32).count();
        (1 + count) as f64 / (ROUNDS + 1) as f64
    }

    /// The t that a member must exceed to pass.
    pub fn threshold(&self) -> f64 {
        let (mut sorted, allowed) = (self.0.clone(), (SIGNIFICANCE * (ROUNDS + 1) as f64) as usize);
        f64::from(*sorted.select_nth_unstable_by(ROUNDS - allowed, f32::total_cmp).1)
    }
}

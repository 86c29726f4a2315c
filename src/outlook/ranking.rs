//! Taking the best of many scores again and again, while stretches of them drop out.

use std::ops::Range;

use wide::f32x8;

/// Scores are filled up to whole blocks of this many.
pub const BLOCK: usize = 32;
const LEFT_OUT: f32 = f32::NEG_INFINITY;

pub struct Ranking {
    scores: Vec<f32>,
    /// The largest score of each block.
    largest: Vec<f32>,
}

fn eights(scores: &[f32]) -> impl Iterator<Item = f32x8> {
    scores.as_chunks().0.iter().map(|&eight| f32x8::from_array(eight))
}

/// None may be NaN.
#[inline(always)]
fn largest(scores: &[f32]) -> f32 {
    eights(scores).fold(f32x8::splat(LEFT_OUT), f32x8::fast_max).fast_reduce_max()
}

#[inline]
fn first_place(scores: &[f32], score: f32) -> Option<usize> {
    let marks = eights(scores).map(|eight| eight.simd_eq(f32x8::splat(score)).to_bitmask());
    marks.enumerate().find(|(_, marks)| *marks != 0).map(|(eight, marks)| 8 * eight + marks.trailing_zeros() as usize)
}

fn filled_up(mut scores: Vec<f32>) -> Vec<f32> {
    scores.extend_from_slice(&[LEFT_OUT; BLOCK][..scores.len().next_multiple_of(BLOCK) - scores.len()]);
    scores
}

impl Ranking {
    /// A score of NaN is left out.
    pub fn new(scores: Vec<f32>) -> Self {
        let mut scores = filled_up(scores);
        let clean = |block: &mut [f32; BLOCK]| {
            for eight in block.as_chunks_mut().0 {
                let own = f32x8::from_array(*eight);
                *eight = own.is_nan().select(f32x8::splat(LEFT_OUT), own).to_array();
            }
            largest(block)
        };
        let mut largest = Vec::with_capacity(scores.len() / BLOCK + BLOCK);
        largest.extend(scores.as_chunks_mut().0.iter_mut().map(clean));
        Self { largest: filled_up(largest), scores }
    }

    /// The place and value of the largest score that is left, and the earliest of equal ones.
    pub fn best(&self) -> Option<(usize, f32)> {
        let best = Some(largest(&self.largest)).filter(|best| best.is_finite())?;
        let first = BLOCK * first_place(&self.largest, best)?;
        Some((first + first_place(&self.scores[first..], best)?, best))
    }

    /// The range may reach beyond the scores.
    pub fn exclude(&mut self, places: Range<usize>) {
        let end = places.end.min(self.scores.len());
        let Some(scores) = self.scores.get_mut(places.start..end) else { return };
        scores.fill(LEFT_OUT);
        for block in places.start / BLOCK..end.div_ceil(BLOCK) {
            self.largest[block] = largest(&self.scores.as_chunks::<BLOCK>().0[block]);
        }
    }
}

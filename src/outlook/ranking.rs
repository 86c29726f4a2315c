//! Taking the best of many scores again and again, while stretches of them drop out.

use std::ops::Range;

const BLOCK: usize = 32;

pub struct Ranking {
    scores: Vec<f32>,
    /// The largest score of each block.
    largest: Vec<f32>,
}

/// NaN is never the largest.
fn largest(scores: &[f32]) -> f32 {
    let larger = |largest: f32, score: f32| if score > largest { score } else { largest };
    // In lanes, which the compiler can give to the processor at once.
    let ((eights, rest), mut lanes) = (scores.as_chunks::<8>(), [f32::NEG_INFINITY; 8]);
    eights.iter().for_each(|eight| lanes = std::array::from_fn(|lane| larger(lanes[lane], eight[lane])));
    lanes.iter().chain(rest).copied().fold(f32::NEG_INFINITY, larger)
}

impl Ranking {
    /// A score of NaN is left out.
    pub fn new(scores: Vec<f32>) -> Self {
        Self { largest: scores.chunks(BLOCK).map(largest).collect(), scores }
    }

    /// The place and value of the largest score that is left, and the earliest of equal ones.
    pub fn best(&self) -> Option<(usize, f32)> {
        let best = Some(largest(&self.largest)).filter(|best| best.is_finite())?;
        let first = BLOCK * self.largest.iter().position(|&score| score == best)?;
        Some((first + self.scores[first..].iter().position(|&score| score == best)?, best))
    }

    /// The range may reach beyond the scores.
    pub fn exclude(&mut self, places: Range<usize>) {
        let count = self.scores.len();
        let Some(scores) = self.scores.get_mut(places.start..places.end.min(count)) else { return };
        scores.fill(f32::NAN);
        for block in places.start / BLOCK..places.end.min(count).div_ceil(BLOCK) {
            self.largest[block] = largest(&self.scores[block * BLOCK..count.min((block + 1) * BLOCK)]);
        }
    }
}

//! Weighted PACC, of which PACC is a special case, and ranking by either.

use super::mine::{ByTrend, Mined};
use super::placement::Decay;
use crate::series::Direction;

use crate::stats::ratio;

/// Scores that differ by no more than this tie.
pub const TIE: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weighting {
    pub decay: Decay,
    pub prior: f64,
}

impl Weighting {
    pub const PACC: Self = Self { decay: Decay::NONE, prior: 0.0 };

    pub fn new(gap: f64, tail: f64, prior: f64) -> Self {
        Self { decay: Decay { gap, tail }, prior }
    }

    /// Four weightings that lead from plain PACC to this one, by switching on `gap`, then `tail`, then `prior`.
    pub fn steps(self) -> [Self; 4] {
        let gap_alone = Decay { tail: 1.0, ..self.decay };
        [Self::PACC, Self { decay: gap_alone, prior: 0.0 }, Self { prior: 0.0, ..self }, self]
    }

    /// (same-trend weight + `prior` × b) / (all weight + `prior`), where b is the trend's share of all `segments`.
    pub fn score(self, weights: ByTrend<f64>, trend: Direction, segments: ByTrend<u32>) -> Option<f64> {
        let base = ratio(segments.of(trend).into(), segments.total().into())?;
        ratio(weights.of(trend) + self.prior * base, weights.total() + self.prior)
    }

    /// The score of each record. It is never 0/0, since the segment that a record was mined from has weight 1.
    pub fn scores(self, mined: &Mined) -> Vec<f64> {
        self.scores_from(mined, &mined.weigh(self.decay))
    }

    pub fn scores_from(self, mined: &Mined, weights: &[ByTrend<f64>]) -> Vec<f64> {
        let records = mined.records.iter();
        records.map(|record| self.score(weights[record.pattern], record.trend, mined.segments).unwrap_or(0.0)).collect()
    }
}

/// How many records have an `onum` of at least `min`. Records are sorted by `onum`, so these are the first ones.
pub fn kept(mined: &Mined, min: u32) -> usize {
    mined.records.partition_point(|&record| mined.pattern(record).onum.total() >= min)
}

pub struct Ranking {
    /// Indices of the scores from the best down; tied scores stay in the order given.
    pub order: Vec<u32>,
    /// For each score, 1 + the number that beat it.
    pub ranks: Vec<u32>,
    /// For each score, whether another has its rank.
    pub is_tied: Vec<bool>,
}

pub fn rank(scores: &[f64]) -> Ranking {
    let mut sorted: Vec<(f64, u32)> = scores.iter().copied().zip(0..).collect();
    sorted.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let (mut ranks, mut is_tied) = (vec![0; scores.len()], vec![false; scores.len()]);
    let mut start = 0;
    while start < sorted.len() {
        let best = sorted[start].0;
        let tied = sorted[start..].iter().take_while(|(score, _)| best - score <= TIE).count().max(1);
        let group = &mut sorted[start..start + tied];
        group.sort_unstable_by_key(|(_, index)| *index);
        for &(_, index) in &*group {
            (ranks[index as usize], is_tied[index as usize]) = (start as u32 + 1, tied > 1);
        }
        start += tied;
    }
    Ranking { order: sorted.into_iter().map(|(_, index)| index).collect(), ranks, is_tied }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_share_a_rank_and_keep_their_order() {
        let ranking = rank(&[0.5, 1.0 - 1e-12, 1.0, 0.7]);
        assert_eq!(ranking.order, [1, 2, 3, 0]);
        assert_eq!(ranking.ranks, [4, 1, 1, 3]);
        assert_eq!(ranking.is_tied, [false, true, true, false]);
    }
}

//! The matches of a single pattern, for the chart and for scoring it outside the mined table.

use serde::{Deserialize, Serialize};

use super::letters::EncodedBars;
use super::mine::{ByTrend, distinct_segments};
use super::placement::{Decay, Placer, Slack, contains};
use super::score::Weighting;
use super::segments::segments;
use crate::series::Direction;

/// Bars to highlight: `first..=last` is the match and `last + 1..=end` its tail.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Match {
    pub first: u32,
    pub last: u32,
    pub end: u32,
    pub weight: f32,
    /// The trend that followed.
    pub trend: Direction,
}

impl Match {
    pub fn slack(self, pattern_length: usize) -> Slack {
        Slack { gaps: self.last + 1 - self.first - pattern_length as u32, tail: self.end - self.last }
    }
}

/// The best placement in each segment that contains the pattern.
pub fn matches(encoded: EncodedBars<'_>, pattern: &[u8], decay: Decay) -> Vec<Match> {
    let (mut placer, mut spans) = (Placer::default(), Vec::new());
    let containing =
        segments(encoded.moves).filter(|segment| contains(&encoded.letters[segment.bars.clone()], pattern));
    containing
        .filter_map(|segment| {
            let (start, end) = (segment.bars.start as u32, segment.bars.end as u32 - 1);
            placer.load(&encoded.letters[segment.bars]);
            let (span, weight) = placer.best(pattern, decay, &mut spans)?;
            Some(Match {
                first: start + span.first,
                last: start + span.last,
                end,
                weight: weight as f32,
                trend: segment.trend,
            })
        })
        .collect()
}

/// The counts and summed weights that one pattern's score is made from, under `N` weightings at once.
pub struct Sums<const N: usize> {
    weightings: [Weighting; N],
    pub segments: ByTrend<u32>,
    pub count: ByTrend<u32>,
    pub onum: ByTrend<u32>,
    pub weights: [ByTrend<f64>; N],
}

impl<const N: usize> Sums<N> {
    pub fn of(encoded: EncodedBars<'_>, pattern: &[u8], weightings: [Weighting; N]) -> Self {
        let none = ByTrend::default();
        let mut sums = Self { weightings, segments: none, count: none, onum: none, weights: [ByTrend::default(); N] };
        let (mut placer, mut spans) = (Placer::default(), Vec::new());
        for (segment, count) in distinct_segments(&[encoded]) {
            sums.segments.merge(count);
            if segment == pattern {
                sums.count = count;
            }
            if contains(segment, pattern) {
                sums.onum.merge(count);
                placer.load(segment);
                for (sum, weighting) in sums.weights.iter_mut().zip(weightings) {
                    let weight = placer.best(pattern, weighting.decay, &mut spans).map_or(0.0, |(_, weight)| weight);
                    sum.merge(count.times(weight));
                }
            }
        }
        sums
    }

    pub fn scores(&self, trend: Direction) -> [Option<f64>; N] {
        std::array::from_fn(|index| self.weightings[index].score(self.weights[index], trend, self.segments))
    }
}

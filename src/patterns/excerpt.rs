//! About twenty consecutive candles and a pattern in them, few enough to work the whole method by hand.

use std::ops::Range;

use super::EncodedBars;
use super::letters::{Shape, text};
use super::matches::{Match, matches};
use super::mine::ByTrend;
use super::placement::Decay;
use super::score::Weighting;
use super::segments::{is_change_point, segments};
use crate::series::Direction;
use crate::stats::Rate;

const CANDLES: usize = 20;
/// How many of the latest bars are searched.
const SEARCHED: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    pub bars: Range<usize>,
    /// The letters of one of its segments, with that segment's trend.
    pub pattern: String,
    pub trend: Direction,
}

impl Excerpt {
    /// The most instructive one near the end of the bars; `None` if they hold no turn.
    pub fn choose(encoded: EncodedBars<'_>) -> Option<Self> {
        let count = encoded.letters.len();
        // Its first bar is then a change point both in the file and in the excerpt, so both have the same segments.
        let starts = (count.saturating_sub(SEARCHED)..=count.saturating_sub(CANDLES))
            .filter(|&bar| is_change_point(encoded.moves, bar));
        let candidates = starts.flat_map(|start| {
            let bars = start..count.min(start + CANDLES);
            let own = encoded.slice(bars.clone());
            segments(own.moves).skip(1).map(move |segment| Self {
                bars: bars.clone(),
                pattern: text(&own.letters[segment.bars]),
                trend: segment.trend,
            })
        });
        candidates.max_by_key(|excerpt| excerpt.merit(encoded))
    }

    /// A pattern of two candles with a perfect PACC shows most, if it has a match with a stray candle and one with a
    /// candle after it.
    fn merit(&self, encoded: EncodedBars<'_>) -> (bool, bool, usize) {
        let found = self.matches(encoded, Decay { gap: 0.5, tail: 0.5 });
        let has_stray = found.iter().any(|found| found.slack(self.pattern.len()).gaps > 0);
        let has_tail = found.iter().any(|found| found.end > found.last);
        let is_perfect = found.len() > 1 && found.iter().all(|found| found.trend == self.trend);
        // Candles of one colour are what turns a high score into hindsight.
        let is_one_way = self.pattern.bytes().all(|letter| Shape::of(letter).body == -self.trend);
        (
            self.pattern.len() == 2,
            is_perfect && is_one_way,
            found.len().min(3) + usize::from(has_stray) + 2 * usize::from(has_tail),
        )
    }

    /// Their bars count from the excerpt's first.
    pub fn matches(&self, encoded: EncodedBars<'_>, decay: Decay) -> Vec<Match> {
        matches(encoded.slice(self.bars.clone()), self.pattern.as_bytes(), decay)
    }

    /// The record's scores, as if the excerpt were the whole file.
    pub fn scores(&self, encoded: EncodedBars<'_>, weighting: Weighting) -> ExcerptScores {
        let (mut all, mut containing, mut weights) = (ByTrend::default(), Rate::default(), ByTrend::default());
        segments(encoded.slice(self.bars.clone()).moves).for_each(|segment| all.add(segment.trend, 1));
        for found in self.matches(encoded, weighting.decay) {
            containing.count(found.trend == self.trend);
            weights.add(found.trend, found.weight.into());
        }
        ExcerptScores { all, containing, weights, weighted_pacc: weighting.score(weights, self.trend, all) }
    }

    /// The bars at which the pattern has just formed, unbroken, counted from the excerpt's first.
    pub fn sightings(&self, encoded: EncodedBars<'_>) -> Vec<usize> {
        let letters = &encoded.letters[self.bars.clone()];
        (0..letters.len()).filter(|&bar| letters[..=bar].ends_with(self.pattern.as_bytes())).collect()
    }
}

pub struct ExcerptScores {
    pub all: ByTrend<u32>,
    /// Of the segments that contain the pattern, those with its trend. Its share is the PACC.
    pub containing: Rate,
    pub weights: ByTrend<f64>,
    pub weighted_pacc: Option<f64>,
}

//! Mining: which segments contain which patterns, and how loosely. No setting but the choice of bars affects it, so
//! moving a slider only weighs these counts again.

use std::cmp::Reverse;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::letters::EncodedBars;
use super::placement::{Decay, Slack};
use super::segments::{Segment, segments};
use super::trie::{Trie, Walk};
use crate::series::Direction;
use crate::task::yield_now;
use crate::words::grouped;

const STEPS_BETWEEN_YIELDS: u64 = 200_000;
/// Mining refuses beyond this much work. A test checks that real series need under a fiftieth of it.
const STEPS_ALLOWED: u64 = 200_000_000;
const STEPS_ALLOWED_PER_BAR: u64 = 100;
/// Each new [`Tally`] counts as this many steps, so that the limit bounds memory as well as time.
const STEPS_PER_TALLY: u64 = 20;
/// Room for this many is made at once, since growing a map takes longer than filling it.
const USUAL_PATTERNS: usize = 200;
const USUAL_TALLIES_PER_PATTERN: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error(
    "These bars cannot be mined: they hold too many long runs in one direction (the longest has {} bars), and \
     matching them against each other would take more than {} steps. Choose a longer timeframe or a shorter range.",
    grouped(*longest),
    grouped(*allowed as usize)
)]
pub struct TooMuchWork {
    longest: usize,
    allowed: u64,
}

/// A pair of figures, one for segments that were followed by a fall and one for those followed by a rise.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ByTrend<T>([T; 2]);

impl<T: Copy + std::ops::Add<Output = T>> ByTrend<T> {
    pub fn of(self, trend: Direction) -> T {
        self.0[usize::from(trend.is_up())]
    }

    pub fn total(self) -> T {
        self.0[0] + self.0[1]
    }

    pub fn add(&mut self, trend: Direction, amount: T) {
        self.0[usize::from(trend.is_up())] = self.of(trend) + amount;
    }

    pub fn merge(&mut self, other: Self) {
        self.0 = [self.0[0] + other.0[0], self.0[1] + other.0[1]];
    }
}

impl ByTrend<u32> {
    pub fn times(self, weight: f64) -> ByTrend<f64> {
        ByTrend(self.0.map(|count| f64::from(count) * weight))
    }
}

pub struct Pattern {
    pub letters: Rc<str>,
    /// The segments that are exactly this pattern.
    pub count: ByTrend<u32>,
    /// The segments that contain it, in order but perhaps with gaps (the paper's oNum).
    pub onum: ByTrend<u32>,
}

/// A pattern with a trend that followed it: one row of the pattern table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record {
    pub pattern: usize,
    pub trend: Direction,
}

/// The segments that contain one pattern with the same gaps and tail. They weigh the same under any setting, so they
/// are counted together.
struct Tally {
    pattern: u32,
    /// The number of its front: the slacks of those placements that are best under some decay (a Pareto front).
    front: u32,
    segments: ByTrend<u32>,
}

#[derive(Default)]
struct Tallies {
    fronts: FxHashMap<Box<[Slack]>, u32>,
    /// By gaps and tail, the numbers of the fronts that are one small slack. Nearly all are, and this is quicker.
    small_fronts: [[Option<u32>; 8]; 8],
    places: FxHashMap<(u32, u32), u32>,
    tallies: Vec<Tally>,
}

impl Tallies {
    fn number_of(&mut self, front: &[Slack]) -> u32 {
        let mut look_up = || {
            self.fronts.get(front).copied().unwrap_or_else(|| {
                let number = self.fronts.len() as u32;
                self.fronts.insert(front.into(), number);
                number
            })
        };
        match *front {
            [Slack { gaps: gaps @ ..8, tail: tail @ ..8 }] => {
                *self.small_fronts[gaps as usize][tail as usize].get_or_insert_with(look_up)
            }
            _ => look_up(),
        }
    }

    fn add(&mut self, pattern: u32, front: &[Slack], segments: ByTrend<u32>) {
        let front = self.number_of(front);
        let place = *self.places.entry((pattern, front)).or_insert_with(|| {
            self.tallies.push(Tally { pattern, front, segments: ByTrend::default() });
            self.tallies.len() as u32 - 1
        });
        self.tallies[place as usize].segments.merge(segments);
    }
}

pub struct Mined {
    pub segments: ByTrend<u32>,
    pub patterns: Vec<Pattern>,
    /// In the order that breaks ties: larger `onum`, longer, earlier in the alphabet, up.
    pub records: Vec<Record>,
    pub trie: Trie,
    /// The counted work that mining took.
    pub steps: u64,
    fronts: FxHashMap<Box<[Slack]>, u32>,
    tallies: Vec<Tally>,
}

impl Mined {
    pub fn pattern(&self, record: Record) -> &Pattern {
        &self.patterns[record.pattern]
    }

    /// Those of the record at this place.
    pub fn letters(&self, record: usize) -> &[u8] {
        self.pattern(self.records[record]).letters.as_bytes()
    }

    /// For each pattern, the summed weights of the segments that contain it.
    pub fn weigh(&self, decay: Decay) -> Vec<ByTrend<f64>> {
        let mut weights = vec![0.0; self.fronts.len()];
        for (front, &number) in &self.fronts {
            weights[number as usize] = decay.best_weight(front);
        }
        let mut sums = vec![ByTrend::default(); self.patterns.len()];
        for tally in &self.tallies {
            sums[tally.pattern as usize].merge(tally.segments.times(weights[tally.front as usize]));
        }
        sums
    }
}

/// A segment's first eight letters as one number, and the rest. Few segments have more, and a number is hashed and
/// compared without a loop whose end the processor cannot predict.
#[inline]
fn key(letters: &[u8], bars: Range<usize>) -> (u64, &[u8]) {
    let head = bars.len().min(8);
    let eight = letters[bars.start..].first_chunk().copied();
    let eight = eight.unwrap_or_else(|| std::array::from_fn(|place| *letters.get(bars.start + place).unwrap_or(&0)));
    (u64::from_le_bytes(eight) << (64 - 8 * head), &letters[bars.start + head..bars.end])
}

/// The distinct segments in alphabetical order, each with how often it occurs.
pub fn distinct_segments<'a>(encoded_series: &[EncodedBars<'a>]) -> Vec<(&'a [u8], ByTrend<u32>)> {
    let (mut places, mut distinct) =
        (FxHashMap::default(), Vec::<(&[u8], ByTrend<u32>)>::with_capacity(USUAL_PATTERNS));
    places.reserve(USUAL_PATTERNS);
    for encoded in encoded_series {
        for Segment { bars, trend } in segments(encoded.moves) {
            let place = *places.entry(key(encoded.letters, bars.clone())).or_insert_with(|| {
                distinct.push((&encoded.letters[bars], ByTrend::default()));
                distinct.len() - 1
            });
            distinct[place].1.add(trend, 1);
        }
    }
    distinct.sort_unstable_by_key(|(letters, _)| *letters);
    distinct
}

pub async fn mine(encoded_series: &[EncodedBars<'_>]) -> Result<Mined, TooMuchWork> {
    let distinct = distinct_segments(encoded_series);
    let trie = Trie::new(&distinct.iter().map(|(letters, _)| *letters).collect::<Vec<_>>());
    let allowed = STEPS_ALLOWED
        + STEPS_ALLOWED_PER_BAR * encoded_series.iter().map(|encoded| encoded.letters.len() as u64).sum::<u64>();
    let (mut walk, mut tallies) = (Walk::default(), Tallies::default());
    tallies.places.reserve(USUAL_TALLIES_PER_PATTERN * distinct.len());
    let (mut steps, mut next_yield) = (0, 0);
    for &(segment, count) in &distinct {
        walk.start(&trie, segment);
        while !walk.is_done() {
            let tallied = tallies.tallies.len();
            steps += walk.advance(&trie, STEPS_BETWEEN_YIELDS, |pattern, front| tallies.add(pattern, front, count));
            steps += STEPS_PER_TALLY * (tallies.tallies.len() - tallied) as u64;
            if steps > allowed {
                let longest = distinct.iter().map(|(letters, _)| letters.len()).max().unwrap_or(0);
                return Err(TooMuchWork { longest, allowed });
            }
            if steps >= next_yield {
                next_yield = steps + STEPS_BETWEEN_YIELDS;
                yield_now().await;
            }
        }
    }

    let Tallies { fronts, mut tallies, .. } = tallies;
    tallies.shrink_to_fit();
    let new_pattern = |&(segment, count)| Pattern {
        letters: String::from_utf8_lossy(segment).into(),
        count,
        onum: ByTrend::default(),
    };
    let mut patterns: Vec<Pattern> = distinct.iter().map(new_pattern).collect();
    tallies.iter().for_each(|tally| patterns[tally.pattern as usize].onum.merge(tally.segments));
    let mut segments = ByTrend::default();
    patterns.iter().for_each(|pattern| segments.merge(pattern.count));
    Ok(Mined { segments, records: records(&patterns), patterns, trie, steps, fronts, tallies })
}

fn records(patterns: &[Pattern]) -> Vec<Record> {
    let both_trends =
        (0..patterns.len()).flat_map(|pattern| [Direction::Up, Direction::Down].map(|trend| Record { pattern, trend }));
    let mut records: Vec<Record> =
        both_trends.filter(|record| patterns[record.pattern].count.of(record.trend) > 0).collect();
    records.sort_by_key(|record| {
        let pattern = &patterns[record.pattern];
        Reverse((pattern.onum.total(), pattern.letters.len()))
    });
    records
}

//! Live rates: what the price did just after a pattern had formed, which is all that a trader could have acted on.

use aho_corasick::Anchored;
use aho_corasick::automaton::{Automaton, StateID};
use aho_corasick::nfa::contiguous::NFA;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use wide::{i8x16, u8x16};

use crate::bits::set_bits;
use crate::series::{Breaks, Direction, count_true, sixteens};
use crate::stats::{Rate, benjamini_hochberg, binomial_test};
use crate::task::yield_now;

/// A pattern needs this many unbroken occurrences (sightings) in the training part to be tested.
pub const LEAST_TESTED: u32 = 20;
/// A longer pattern is found by an automaton, which is slow to build but takes no longer for it.
const LONGEST_COMPARED: usize = 32;
const BARS_BETWEEN_YIELDS: usize = 1 << 15;

/// Rates of rises in the training part and in the test part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Live {
    pub train: Rate,
    pub test: Rate,
}

impl Live {
    pub fn towards(self, trend: Direction) -> Self {
        Self { train: self.train.towards(trend), test: self.test.towards(trend) }
    }
}

impl std::ops::Add for Live {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { train: self.train + other.train, test: self.test + other.test }
    }
}

/// The move that followed each bar, `horizon` bars on.
pub struct Outcomes {
    moves: Vec<Direction>,
    horizon: usize,
    train_bars: usize,
    /// The rates over all bars.
    pub base: Live,
}

impl Outcomes {
    pub fn new(closes: &[f64], breaks: &Breaks, train_bars: usize, horizon: usize) -> Self {
        let mut moves = breaks.moves(closes, horizon);
        // A move from the training part into the test part belongs to neither.
        moves
            .iter_mut()
            .take(train_bars)
            .skip(train_bars.saturating_sub(horizon))
            .for_each(|step| *step = Direction::Flat);
        let (train, test) = moves.split_at(train_bars.min(moves.len()));
        let base = Live { train: rises(train), test: rises(test) };
        Self { moves, horizon, train_bars, base }
    }

    pub fn training_moves(&self) -> &[Direction] {
        &self.moves[..self.train_bars.min(self.moves.len())]
    }

    /// Counts an occurrence that ends at `bar`. One whose horizon overlaps that of the previous one is skipped, since
    /// the two outcomes would not be independent.
    #[inline]
    fn count(&self, counter: &mut Counter, bar: usize) {
        let step = self.moves.get(bar).copied().unwrap_or(Direction::Flat);
        if !step.is_flat() && bar >= counter.next_allowed {
            counter.next_allowed = bar + self.horizon;
            if bar < self.train_bars { &mut counter.live.train } else { &mut counter.live.test }.count(step.is_up());
        }
    }

    /// The rates after sightings that end at these bars, in order.
    pub fn after(&self, bars: impl Iterator<Item = usize>) -> Live {
        let mut counter = Counter::default();
        bars.for_each(|bar| self.count(&mut counter, bar));
        counter.live
    }

    /// The rates after each sequence, wherever the letters spell it with no gaps.
    pub async fn after_each(&self, letters: &[u8], finder: &Finder) -> Vec<Live> {
        let mut counters = vec![Counter::default(); finder.0.patterns_len()];
        // Outcomes of one bar never overlap, so the sequences that end together can be counted together.
        let (mut search, mut by_state) = (finder.search(), FxHashMap::<StateID, Counter>::default());
        for (first, some) in (0..).step_by(BARS_BETWEEN_YIELDS).zip(letters.chunks(BARS_BETWEEN_YIELDS)) {
            for (bar, &letter) in (first..).zip(some) {
                let state = search.step(letter);
                if self.horizon == 1 {
                    self.count(by_state.entry(state).or_default(), bar);
                } else {
                    finder.ending_in(state).for_each(|sequence| self.count(&mut counters[sequence], bar));
                }
            }
            yield_now().await;
        }
        for (state, Counter { live, .. }) in by_state {
            finder.ending_in(state).for_each(|sequence| counters[sequence].live = counters[sequence].live + live);
        }
        counters.into_iter().map(|counter| counter.live).collect()
    }

    /// The q-value of each training rate against the base rate, among those seen often enough to be tested.
    pub fn q_values(&self, rates: &[Live]) -> Vec<Option<f64>> {
        let is_tested = |live: &Live| live.train.seen >= LEAST_TESTED;
        let base = self.base.train.share().unwrap_or(0.5);
        let tested = rates.iter().filter(|live| is_tested(live));
        let p_values: Vec<f64> = tested.map(|live| binomial_test(live.train, base)).collect();
        let mut q_values = benjamini_hochberg(&p_values).into_iter();
        rates.iter().map(|live| if is_tested(live) { q_values.next() } else { None }).collect()
    }
}

#[derive(Clone, Copy, Default)]
struct Counter {
    live: Live,
    next_allowed: usize,
}

/// The rate of rises among the moves that are not flat.
pub fn rises(moves: &[Direction]) -> Rate {
    let rate = |signs: i8x16| Rate {
        hits: count_true(signs.simd_gt(i8x16::ZERO)),
        seen: count_true(signs.simd_ne(i8x16::ZERO)),
    };
    sixteens(moves).fold(Rate::default(), |all, signs| all + rate(signs))
}

/// The last bar of every unbroken sighting of `pattern`.
pub fn sightings(letters: &[u8], pattern: &[u8]) -> Vec<u32> {
    if (1..=LONGEST_COMPARED).contains(&pattern.len()) {
        return short_sightings(letters, pattern);
    }
    let finder = Finder::new([pattern]);
    let mut search = finder.search();
    (0..).zip(letters).filter(|(_, letter)| finder.0.is_match(search.step(**letter))).map(|(bar, _)| bar).collect()
}

/// Compares sixteen places at once.
fn short_sightings(letters: &[u8], pattern: &[u8]) -> Vec<u32> {
    let sixteen = |first: usize| {
        let filled_up = || std::array::from_fn(|place| letters.get(first + place).copied().unwrap_or(0));
        u8x16::from_array(letters.get(first..).and_then(<[u8]>::first_chunk).copied().unwrap_or_else(filled_up))
    };
    let mut bars = Vec::new();
    for first in (0..letters.len()).step_by(16) {
        let matches = (first..).zip(pattern).map(|(bar, &letter)| sixteen(bar).simd_eq(u8x16::splat(letter)));
        let marks = matches.fold(u8x16::MAX, |all, own| all & own).to_bitmask();
        bars.extend(set_bits(marks).map(|place| (first + place + pattern.len() - 1) as u32));
    }
    bars
}

/// Finds many sequences in one pass.
pub struct Finder(NFA);

impl Finder {
    pub fn new<'a>(sequences: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let automaton = NFA::builder().prefilter(false).dense_depth(8).build(sequences);
        Self(automaton.expect("the limit on bars is far below the automaton's"))
    }

    fn search(&self) -> Search<'_> {
        Search { finder: self, state: self.0.start_state(Anchored::No).expect("an NFA can start anywhere") }
    }

    #[inline]
    fn ending_in(&self, state: StateID) -> impl ExactSizeIterator<Item = usize> {
        let count = if self.0.is_match(state) { self.0.match_len(state) } else { 0 };
        (0..count).map(move |index| self.0.match_pattern(state, index).as_usize())
    }
}

/// A search in progress. It steps the automaton itself, since aho-corasick's iterator costs more for each match than
/// finding the match does.
struct Search<'a> {
    finder: &'a Finder,
    state: StateID,
}

impl Search<'_> {
    #[inline(always)]
    fn step(&mut self, letter: u8) -> StateID {
        self.state = self.finder.0.next_state(Anchored::No, self.state, letter);
        self.state
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_of_any_length_are_sighted_wherever_the_letters_end_with_them() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 1..=2 * LONGEST_COMPARED {
            let letters: Vec<u8> = (0..200 + length).map(|_| if random.u8(..40) == 0 { b'e' } else { b'a' }).collect();
            for pattern in [&letters[..length], &letters[200..]] {
                let expected = (0..letters.len() as u32).filter(|&bar| letters[..=bar as usize].ends_with(pattern));
                assert_eq!(sightings(&letters, pattern), expected.collect::<Vec<_>>(), "{length}");
            }
        }
    }
}

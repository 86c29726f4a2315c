//! The similarity rule: every record competes, by similarity × score × its trend's share of the moves.

use std::cmp::Reverse;
use std::rc::Rc;

use arrayvec::ArrayVec;

use super::matching::{Leaders, Search};
use super::sieve::{GROUP, LANES, Letters, Sieve, side_by_side};
use crate::patterns::live::rises;
use crate::patterns::mine::Mined;
use crate::series::Direction;
use crate::stats::Rate;

/// The weight of a position, counted from 0, in a sequence of `length` letters. The ends weigh most.
fn position_weight(position: usize, length: usize) -> f64 {
    match position + 1 {
        1 => 1.1,
        number if 2 * number <= length => 1.0 / number as f64,
        number => 1.0 / (length - number + 1) as f64,
    }
}

/// The score for pairing two equal letters, for every position in the pattern (rows) and in the window (columns).
fn worths(window_length: usize, pattern_length: usize) -> Vec<f64> {
    let worth = |pair: usize| {
        let (a, b) = (
            position_weight(pair % window_length, window_length),
            position_weight(pair / window_length, pattern_length),
        );
        if a < b { a / b } else { b / a }
    };
    (0..window_length * pattern_length).map(worth).collect()
}

#[inline]
fn larger(a: f64, b: f64) -> f64 {
    // Sums are never negative, so their bits are in their order, and whole numbers are compared without a branch.
    f64::from_bits(a.to_bits().max(b.to_bits()))
}

fn penalty(window_length: usize, pattern_length: usize) -> f64 {
    (1 + pattern_length.saturating_sub(window_length)) as f64
}

/// Returns the similarity, by dynamic programming as for the longest common subsequence. `sums` is left holding the
/// best pairing of each prefix of the window, in a row for each prefix of the pattern.
fn pair_up(window: &[u8], pattern: &[u8], worths: &[f64], sums: &mut Vec<f64>) -> f64 {
    let width = window.len() + 1;
    sums.clear();
    sums.resize(width * (pattern.len() + 1), 0.0);
    let (mut above, mut rest) = sums.split_at_mut(width);
    for (b, worths) in pattern.iter().zip(worths.chunks(window.len().max(1))) {
        let (row, mut best) = (rest.split_off_mut(..width).expect("there is a row for each letter"), 0.0);
        for (((a, worth), above), sum) in window.iter().zip(worths).zip(above.windows(2)).zip(&mut row[1..]) {
            best = larger(best, larger(above[1], above[0] + worth * f64::from(a == b)));
            *sum = best;
        }
        above = row;
    }
    above[window.len()] / penalty(window.len(), pattern.len())
}

/// The largest sum over order-preserving pairings of equal letters, less for a pattern longer than the window.
///
/// ```
/// assert!((wickwise::forecast::similarity(b"aaeea", b"aeeae") - 17.0 / 6.0).abs() < 1e-12);
/// ```
pub fn similarity(window: &[u8], pattern: &[u8]) -> f64 {
    pair_up(window, pattern, &worths(window.len(), pattern.len()), &mut Vec::new())
}

/// A pattern's records with their factors, the larger first. A factor is the record's score times its trend's share of
/// the moves.
type Factors = ArrayVec<(usize, f64), 2>;

/// The patterns of one length, the largest factor first. The sieve takes them in groups of [`GROUP`].
struct Shelf {
    length: usize,
    patterns: Vec<Factors>,
    /// `length` entries for each group.
    letters: Vec<Letters>,
    /// One over each group's largest factor.
    inverse_factors: Vec<f64>,
    /// An upper bound on their merit: the merit if every letter were paired perfectly.
    ceiling: f64,
    /// For the length of the latest window.
    worths: Vec<f64>,
    sieve: Sieve,
}

pub struct BySimilarity {
    mined: Rc<Mined>,
    /// The highest ceiling first.
    shelves: Vec<Shelf>,
    sums: Vec<f64>,
}

impl BySimilarity {
    pub fn new(mined: Rc<Mined>, scores: &[f64], moves: &[Direction], window: usize) -> Self {
        let Rate { hits, seen } = rises(moves);
        let shares = [seen - hits, hits].map(|count| f64::from(count) / moves.len().max(1) as f64);
        let mut patterns = vec![Factors::new(); mined.patterns.len()];
        for (place, (record, score)) in mined.records.iter().zip(scores).enumerate() {
            let (own, factor) = (&mut patterns[record.pattern], score * shares[usize::from(record.trend.is_up())]);
            own.insert(own.partition_point(|other| other.1 >= factor), (place, factor));
        }
        patterns.retain(|records| !records.is_empty());
        let letters = |records: &Factors| mined.letters(records[0].0);
        // Factors are never negative, so their bits are in their order.
        patterns.sort_by_cached_key(|records| (letters(records).len(), Reverse(records[0].1.to_bits())));
        let shelf = |patterns: &[Factors]| {
            let length = letters(&patterns[0]).len();
            Shelf {
                length,
                patterns: patterns.into(),
                letters: side_by_side(patterns.iter().map(letters), length),
                inverse_factors: patterns.chunks(GROUP).map(|group| group[0][0].1.recip()).collect(),
                ceiling: patterns[0][0].1 * length.min(window) as f64 / penalty(window, length),
                worths: Vec::new(),
                sieve: Sieve::default(),
            }
        };
        let mut shelves: Vec<Shelf> =
            patterns.chunk_by(|a, b| letters(a).len() == letters(b).len()).map(shelf).collect();
        shelves.sort_by_cached_key(|shelf| Reverse(shelf.ceiling.to_bits()));
        Self { mined, shelves, sums: Vec::new() }
    }
}

impl Search for BySimilarity {
    fn search(&mut self, window: &[u8], leaders: &mut Leaders) -> u64 {
        let (mut steps, mut floor) = (0, leaders.floor());
        for Shelf { length, patterns, letters, inverse_factors, ceiling, worths: exact, sieve } in &mut self.shelves {
            if *ceiling < floor {
                break;
            }
            let (length, pairs) = (*length, *length * window.len());
            let (penalty, most_pairs) = (penalty(window.len(), length), window.len().min(length));
            if exact.len() != pairs {
                *exact = worths(window.len(), length);
                *sieve = Sieve::new(exact, window.len());
            }
            sieve.set_window(window);
            steps += 3 * pairs;
            for (group, (letters, inverse_factor)) in letters.chunks_exact(length).zip(&*inverse_factors).enumerate() {
                let needed = floor * penalty * inverse_factor;
                if needed > most_pairs as f64 {
                    break;
                }
                steps += length * GROUP / LANES;
                sieve.sift(letters, needed, |number, bound| {
                    if let Some(records) = patterns.get(group * GROUP + number)
                        && bound * records[0].1 > floor * penalty
                    {
                        let similarity = pair_up(window, self.mined.letters(records[0].0), exact, &mut self.sums);
                        records.iter().for_each(|&(record, factor)| leaders.offer(record, similarity * factor));
                        (steps, floor) = (steps + 3 * pairs, leaders.floor());
                    }
                    floor * penalty * inverse_factor
                });
            }
        }
        steps as u64
    }

    fn matched(&self, window: &[u8], pattern: &[u8]) -> Vec<usize> {
        let (mut sums, mut matched) = (Vec::new(), Vec::new());
        pair_up(window, pattern, &worths(window.len(), pattern.len()), &mut sums);
        let sum = |i: usize, j: usize| sums[j * (window.len() + 1) + i];
        let (mut i, mut j) = (window.len(), pattern.len());
        while i > 0 && j > 0 {
            if sum(i, j) == sum(i, j - 1) {
                j -= 1;
            } else if sum(i, j) == sum(i - 1, j) {
                i -= 1;
            } else {
                (i, j) = (i - 1, j - 1);
                matched.insert(0, i);
            }
        }
        matched
    }
}

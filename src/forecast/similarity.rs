//! The similarity rule: every record competes, by similarity × score × its trend's share of the moves.

use std::rc::Rc;

use super::matching::{Leaders, Search};
use crate::patterns::letters::{self, LETTERS};
use crate::patterns::mine::Mined;
use crate::series::Direction;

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
/// best pairing of each prefix of the pattern with each prefix of the window.
fn pair_up(window: &[u8], pattern: &[u8], worths: &[f64], sums: &mut Vec<f64>) -> f64 {
    let width = window.len() + 1;
    sums.clear();
    sums.resize((pattern.len() + 1) * width, 0.0);
    for (j, (b, worths)) in pattern.iter().zip(worths.chunks(window.len().max(1))).enumerate() {
        let (above, row) = sums[j * width..(j + 2) * width].split_at_mut(width);
        let mut best = 0.0;
        for (((a, worth), above), sum) in window.iter().zip(worths).zip(above.windows(2)).zip(&mut row[1..]) {
            best = larger(best, larger(above[1], above[0] + worth * f64::from(a == b)));
            *sum = best;
        }
    }
    sums[sums.len() - 1] / penalty(window.len(), pattern.len())
}

/// The largest sum over order-preserving pairings of equal letters, less for a pattern longer than the window.
///
/// ```
/// assert!((wickwise::forecast::similarity(b"aaeea", b"aeeae") - 17.0 / 6.0).abs() < 1e-12);
/// ```
pub fn similarity(window: &[u8], pattern: &[u8]) -> f64 {
    pair_up(window, pattern, &worths(window.len(), pattern.len()), &mut Vec::new())
}

struct Entry {
    record: usize,
    /// The record's score times its trend's share of the moves.
    factor: f64,
    /// An upper bound on its merit: the merit if every letter were paired perfectly.
    ceiling: f64,
    letters: std::ops::Range<usize>,
}

#[derive(Clone, Default)]
struct Table {
    worths: Vec<f64>,
    /// For the current window: the most that each letter is worth at each place in the pattern.
    bounds: Vec<[f64; LETTERS]>,
}

impl Table {
    fn fill(&mut self, window: &[u8], pattern_length: usize) {
        if self.worths.len() != window.len() * pattern_length {
            self.worths = worths(window.len(), pattern_length);
        }
        self.bounds.extend(self.worths.chunks(window.len()).map(|worths| {
            let mut most = [0.0_f64; LETTERS];
            for (&letter, &worth) in window.iter().zip(worths) {
                let best = &mut most[letters::index(letter)];
                *best = larger(*best, worth);
            }
            most
        }));
    }
}

pub struct BySimilarity {
    /// The highest ceiling first.
    entries: Vec<Entry>,
    letters: Vec<u8>,
    /// By the length of the pattern.
    tables: Vec<Table>,
    sums: Vec<f64>,
}

impl BySimilarity {
    pub fn new(mined: Rc<Mined>, scores: &[f64], moves: &[Direction], window: usize) -> Self {
        let share =
            |trend: Direction| moves.iter().filter(|&&step| step == trend).count() as f64 / moves.len().max(1) as f64;
        let shares = [share(Direction::Down), share(Direction::Up)];
        let pattern = |record: usize| mined.pattern(mined.records[record]).letters.as_bytes();
        let entry = |(record, score): (usize, &f64)| {
            let (factor, length) =
                (score * shares[usize::from(mined.records[record].trend.is_up())], pattern(record).len());
            Entry {
                record,
                factor,
                ceiling: factor * length.min(window) as f64 / penalty(window, length),
                letters: 0..0,
            }
        };
        let mut entries: Vec<Entry> = scores.iter().enumerate().map(entry).collect();
        entries.sort_by(|a, b| b.ceiling.total_cmp(&a.ceiling));
        let mut letters = Vec::new();
        for entry in &mut entries {
            entry.letters = letters.len()..letters.len() + pattern(entry.record).len();
            letters.extend(pattern(entry.record));
        }
        Self { entries, letters, tables: vec![Table::default(); window + 32], sums: Vec::new() }
    }
}

impl Search for BySimilarity {
    fn search(&mut self, window: &[u8], leaders: &mut Leaders) -> u64 {
        self.tables.iter_mut().for_each(|table| table.bounds.clear());
        let mut steps = 0;
        for entry in &self.entries {
            if entry.ceiling < leaders.floor() {
                break;
            }
            let pattern = &self.letters[entry.letters.clone()];
            steps += pattern.len();
            let mut rare = Table::default();
            let table = self.tables.get_mut(pattern.len()).unwrap_or(&mut rare);
            if table.bounds.is_empty() {
                table.fill(window, pattern.len());
            }
            // A cheap upper bound, which ignores order, rules out most records before the full pairing.
            let most: f64 =
                table.bounds.iter().zip(pattern).map(|(worths, &letter)| worths[letters::index(letter)]).sum();
            if most * entry.factor > leaders.floor() * penalty(window.len(), pattern.len()) {
                steps += 3 * pattern.len() * window.len();
                leaders.offer(entry.record, pair_up(window, pattern, &table.worths, &mut self.sums) * entry.factor);
            }
            steps += 3 * rare.worths.len();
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

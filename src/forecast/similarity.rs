//! The similarity rule: every record competes, by similarity × score × its trend's share of the moves.

use std::rc::Rc;

use super::matching::{Leaders, Search};
use crate::patterns::letters::{self, LETTERS};
use crate::patterns::mine::Mined;

/// The weight of a position, counted from 0, in a sequence of `length` letters. The ends weigh most.
fn position_weight(position: usize, length: usize) -> f64 {
    match position + 1 {
        1 => 1.1,
        number if 2 * number <= length => 1.0 / number as f64,
        number => 1.0 / (length - number + 1) as f64,
    }
}

/// What a pair of equal letters at these positions is worth.
fn worth((in_window, window_length): (usize, usize), (in_pattern, pattern_length): (usize, usize)) -> f64 {
    let (a, b) = (position_weight(in_window, window_length), position_weight(in_pattern, pattern_length));
    if a < b { a / b } else { b / a }
}

/// `f64::max` also handles NaN, which on wasm makes it a call.
#[inline]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

fn penalty(window_length: usize, pattern_length: usize) -> f64 {
    (1 + pattern_length.saturating_sub(window_length)) as f64
}

/// Fills `sums` with the best pairing of each beginning of the window with each beginning of the pattern.
fn pair_up(window: &[u8], pattern: &[u8], sums: &mut Vec<f64>) -> f64 {
    let width = pattern.len() + 1;
    sums.clear();
    sums.resize((window.len() + 1) * width, 0.0);
    for (i, a) in window.iter().enumerate() {
        for (j, b) in pattern.iter().enumerate() {
            let paired = if a == b { sums[i * width + j] + worth((i, window.len()), (j, pattern.len())) } else { 0.0 };
            sums[(i + 1) * width + j + 1] = larger(paired, larger(sums[i * width + j + 1], sums[(i + 1) * width + j]));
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
    pair_up(window, pattern, &mut Vec::new())
}

struct Entry {
    record: usize,
    /// Score × share.
    factor: f64,
    /// Its merit if every letter were paired at full worth.
    ceiling: f64,
    letters: std::ops::Range<usize>,
}

pub struct BySimilarity {
    /// The highest ceiling first.
    entries: Vec<Entry>,
    letters: Vec<u8>,
    /// For the current window and each pattern length: the most that each letter is worth at each position.
    bounds: Vec<Vec<[f64; LETTERS]>>,
    sums: Vec<f64>,
}

impl BySimilarity {
    pub fn new(mined: Rc<Mined>, scores: &[f64], moves: &[i8], window: usize) -> Self {
        let share = |trend: i8| moves.iter().filter(|&&step| step == trend).count() as f64 / moves.len().max(1) as f64;
        let shares = [share(-1), share(1)];
        let pattern = |record: usize| mined.pattern(mined.records[record]).letters.as_bytes();
        let entry = |(record, score): (usize, &f64)| {
            let (factor, length) =
                (score * shares[usize::from(mined.records[record].trend > 0)], pattern(record).len());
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
        Self { entries, letters, bounds: vec![Vec::new(); window + 32], sums: Vec::new() }
    }
}

fn fill_bounds(bounds: &mut Vec<[f64; LETTERS]>, window: &[u8], length: usize) {
    bounds.extend((0..length).map(|j| {
        let mut most = [0.0_f64; LETTERS];
        for (i, &letter) in window.iter().enumerate() {
            let best = &mut most[letters::index(letter)];
            *best = larger(*best, worth((i, window.len()), (j, length)));
        }
        most
    }));
}

impl Search for BySimilarity {
    fn search(&mut self, window: &[u8], leaders: &mut Leaders) -> u64 {
        self.bounds.iter_mut().for_each(Vec::clear);
        let mut steps = 0;
        for entry in &self.entries {
            if entry.ceiling < leaders.floor() {
                break;
            }
            let pattern = &self.letters[entry.letters.clone()];
            steps += pattern.len();
            if let Some(bounds) = self.bounds.get_mut(pattern.len()) {
                if bounds.is_empty() {
                    fill_bounds(bounds, window, pattern.len());
                }
                // Pairing each letter with its best partner, in any order, can only give more.
                let most: f64 =
                    bounds.iter().zip(pattern).map(|(worths, &letter)| worths[letters::index(letter)]).sum();
                if most * entry.factor <= leaders.floor() * penalty(window.len(), pattern.len()) {
                    continue;
                }
            }
            steps += 3 * pattern.len() * window.len();
            leaders.offer(entry.record, pair_up(window, pattern, &mut self.sums) * entry.factor);
        }
        steps as u64
    }

    fn matched(&self, window: &[u8], pattern: &[u8]) -> Vec<usize> {
        let (mut sums, mut matched) = (Vec::new(), Vec::new());
        pair_up(window, pattern, &mut sums);
        let sum = |i: usize, j: usize| sums[i * (pattern.len() + 1) + j];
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

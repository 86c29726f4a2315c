//! How often the price rose after each run of latest letters.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::letters::{self, LETTERS};
use crate::series::Direction;
use crate::stats::Rate;

/// Room for this many is made at once, since growing a map takes longer than filling it.
const USUAL_WINDOWS: usize = 4096;

/// Up to 20 letters, four bits each, the latest in the highest place. Sorted windows group by their latest letters.
/// It is packed so that more of a map of windows fits in the cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(Rust, packed(4))]
pub struct Window(u128);

impl Window {
    const BITS: usize = 4;

    /// The latest `length` of these letters, or all of them if there are fewer.
    #[inline]
    pub fn ending(letters: &[u8], length: usize) -> Self {
        let latest = &letters[letters.len().saturating_sub(length)..];
        let codes =
            latest.iter().rev().fold(0, |codes, &letter| codes << Self::BITS | (letters::index(letter) as u128 + 1));
        Self(codes << (Self::BITS * (length - latest.len())))
    }

    /// The latest `count` letters of a window of `length`; `None` if it holds fewer.
    fn latest(self, count: usize, length: usize) -> Option<u128> {
        Some(self.0 >> (Self::BITS * (length - count))).filter(|code| code & 0xf != 0)
    }
}

pub struct Contexts {
    length: usize,
    windows: Vec<Window>,
    /// Prefix sums of the windows' rates of rises, so that the rate over any range of windows is one subtraction.
    running: Vec<Rate>,
}

impl Contexts {
    /// Counts each move that is not flat, from bar `first` on, under the `length` letters that end at its bar.
    pub fn count(letters: &[u8], moves: &[Direction], first: usize, length: usize) -> Self {
        let mut counts = FxHashMap::<Window, Rate>::default();
        counts.reserve(moves.len().saturating_sub(first).min(USUAL_WINDOWS));
        let mut window = Window::ending(&letters[..first], length);
        // Each letter, already shifted into the top place: wasm has no instruction for a 128-bit shift by a variable
        // amount.
        let alone: [Window; LETTERS] = std::array::from_fn(|index| Window::ending(&[b'a' + index as u8], length));
        for (&letter, &step) in letters.iter().zip(moves).skip(first) {
            window = Window(window.0 >> Window::BITS | alone[letters::index(letter)].0);
            if !step.is_flat() {
                counts.entry(window).or_default().count(step.is_up());
            }
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_unstable_by_key(|(window, _)| *window);
        Self::of_sorted(counts.into_iter(), length)
    }

    /// The counts of both together, which must be of one length.
    pub fn merged(&self, other: &Self) -> Self {
        let both = self.windows().merge_join_by(other.windows(), |a, b| a.0.cmp(&b.0));
        Self::of_sorted(both.map(|pair| pair.reduce(|a, b| (a.0, a.1 + b.1))), self.length)
    }

    fn of_sorted(counts: impl Iterator<Item = (Window, Rate)>, length: usize) -> Self {
        let most = counts.size_hint().1.unwrap_or(0);
        let (mut windows, mut running) = (Vec::with_capacity(most), Vec::with_capacity(most + 1));
        running.push(Rate::default());
        for (window, rate) in counts {
            windows.push(window);
            running.push(running[running.len() - 1] + rate);
        }
        Self { length, windows, running }
    }

    /// Each distinct window with its rate of rises.
    pub fn windows(&self) -> impl Iterator<Item = (Window, Rate)> {
        self.windows.iter().zip(self.running.windows(2)).map(|(&window, pair)| (window, pair[1] - pair[0]))
    }

    pub fn overall(&self) -> Rate {
        self.running[self.windows.len()]
    }

    /// The rate of rises after the window's latest letter, its latest two, and so on.
    pub fn rates(&self, window: Window) -> impl Iterator<Item = Rate> {
        let (mut start, mut end) = (0, self.windows.len());
        (1..=self.length).map_while(move |count| {
            window.latest(count, self.length)?;
            let earlier = (1 << (Window::BITS * (self.length - count))) - 1;
            end = start + self.windows[start..end].partition_point(|other| other.0 <= window.0 | earlier);
            start += self.windows[start..end].partition_point(|other| other.0 < window.0 & !earlier);
            Some(self.running[end] - self.running[start])
        })
    }

    /// Every unbroken sequence of letters that was counted at least `least` times.
    pub fn frequent(&self, least: u32) -> Vec<Vec<u8>> {
        let mut sequences = Vec::new();
        for count in 1..=self.length {
            let mut start = 0;
            for group in self.windows.chunk_by(|a, b| a.latest(count, self.length) == b.latest(count, self.length)) {
                let seen = (self.running[start + group.len()] - self.running[start]).seen;
                start += group.len();
                if let Some(code) = group[0].latest(count, self.length).filter(|_| seen >= least) {
                    let letter = |place: usize| b'a' + (code >> (Window::BITS * place) & 0xf) as u8 - 1;
                    sequences.push((0..count).map(letter).collect());
                }
            }
        }
        sequences
    }
}

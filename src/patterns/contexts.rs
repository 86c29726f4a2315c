//! How often the price rose after each run of latest letters.

use std::cell::OnceCell;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::letters;
use crate::series::Direction;
use crate::stats::Rate;

/// Room for this many is made at once, since growing a map takes longer than filling it.
const USUAL_WINDOWS: usize = 4096;

/// Up to 20 letters, four bits each, the latest in the highest place and 0 where there is none. Sorted windows group by
/// their latest letters. It is packed so that more of a map of windows fits in the cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(Rust, packed(4))]
pub struct Window {
    /// Two numbers, since wasm has no instructions for one of 128 bits.
    latest: u64,
    earlier: u32,
}

impl Window {
    const BITS: usize = 4;
    const IN_LATEST: usize = 16;

    /// The latest `length` of these letters, or all of them if there are fewer.
    #[inline]
    pub fn ending(letters: &[u8], length: usize) -> Self {
        let latest = &letters[letters.len().saturating_sub(length)..];
        latest.iter().fold(Self::default(), |window, &letter| window.then(letters::index(letter) as u64 + 1))
    }

    #[inline(always)]
    fn then(self, code: u64) -> Self {
        Self {
            latest: code << 60 | self.latest >> Self::BITS,
            earlier: (self.latest as u32) << 28 | self.earlier >> Self::BITS,
        }
    }

    /// The bits of the latest `count` letters.
    fn mask(count: usize) -> Self {
        (0..count).fold(Self::default(), |mask, _| mask.then(0xf))
    }

    #[inline(always)]
    fn masked(self, mask: Self) -> Self {
        Self { latest: self.latest & mask.latest, earlier: self.earlier & mask.earlier }
    }

    /// Those of a few latest letters, as a number.
    #[inline(always)]
    fn bits(self, count: usize) -> usize {
        (self.latest >> (64 - Self::BITS * count)) as usize
    }

    /// That of the letter which lies so many before the latest.
    #[inline(always)]
    fn code(self, back: usize) -> u8 {
        let word = if back < Self::IN_LATEST { self.latest } else { u64::from(self.earlier) << 32 };
        (word << (Self::BITS * (back % Self::IN_LATEST)) >> 60) as u8
    }
}

pub struct Contexts {
    length: usize,
    windows: Vec<Window>,
    /// Prefix sums of the windows' rates of rises, so that the rate over any range of windows is one subtraction.
    running: Vec<Rate>,
    /// Made at the first look-up.
    index: OnceCell<Index>,
}

/// Where the windows with each run of a few latest letters start, which saves searching for them.
struct Index {
    letters: usize,
    /// By the bits of those letters, and then the number of windows.
    starts: Vec<u32>,
}

impl Index {
    const MOST_LETTERS: usize = 4;

    /// With about as many entries as there are windows.
    fn of(windows: &[Window]) -> Self {
        let letters = ((4 * windows.len() + 1).ilog2() as usize / Window::BITS).clamp(1, Self::MOST_LETTERS);
        let mut starts = vec![0; (1 << (Window::BITS * letters)) + 1];
        windows.iter().for_each(|window| starts[window.bits(letters) + 1] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        Self { letters, starts }
    }

    /// The places of the windows that share so many latest letters with this one. None if fewer are indexed.
    #[inline]
    fn alike(&self, window: Window, count: usize) -> Option<Range<usize>> {
        let (others, bits) = (Window::BITS * self.letters.checked_sub(count)?, window.bits(count));
        Some(self.starts[bits << others] as usize..self.starts[(bits + 1) << others] as usize)
    }
}

impl Contexts {
    /// Counts each move that is not flat, from bar `first` on, under the `length` letters that end at its bar.
    pub fn count(letters: &[u8], moves: &[Direction], first: usize, length: usize) -> Self {
        let mut counts = FxHashMap::<Window, Rate>::default();
        counts.reserve(moves.len().saturating_sub(first).min(USUAL_WINDOWS));
        let (mut window, mask) = (Window::ending(&letters[..first], length), Window::mask(length));
        for (&letter, &step) in letters.iter().zip(moves).skip(first) {
            window = window.then(letters::index(letter) as u64 + 1).masked(mask);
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
        Self { length, windows, running, index: OnceCell::new() }
    }

    /// Each distinct window with its rate of rises.
    pub fn windows(&self) -> impl Iterator<Item = (Window, Rate)> {
        self.windows.iter().zip(self.running.windows(2)).map(|(&window, pair)| (window, pair[1] - pair[0]))
    }

    pub fn overall(&self) -> Rate {
        self.running[self.windows.len()]
    }

    /// The rate of rises after the window's latest letter, its latest two, and so on, until a run that was never
    /// seen.
    pub fn rates(&self, window: Window) -> impl Iterator<Item = Rate> {
        let (index, mut alike) = (self.index.get_or_init(|| Index::of(&self.windows)), 0..self.windows.len());
        (0..self.length).map_while(move |back| {
            let code = Some(window.code(back)).filter(|&code| code != 0)?;
            let first_from =
                |code: u8| alike.start + self.windows[alike.clone()].partition_point(|other| other.code(back) < code);
            alike = index.alike(window, back + 1).unwrap_or_else(|| first_from(code)..first_from(code + 1));
            (!alike.is_empty()).then(|| self.running[alike.end] - self.running[alike.start])
        })
    }

    /// Every unbroken sequence of letters that was counted at least `least` times.
    pub fn frequent(&self, least: u32) -> Vec<Vec<u8>> {
        let mut sequences = Vec::new();
        for count in 1..=self.length {
            let (mut start, mask) = (0, Window::mask(count));
            for group in self.windows.chunk_by(|a, b| a.masked(mask) == b.masked(mask)) {
                let seen = (self.running[start + group.len()] - self.running[start]).seen;
                start += group.len();
                if seen >= least && group[0].code(count - 1) != 0 {
                    sequences.push((0..count).rev().map(|back| b'a' + group[0].code(back) - 1).collect());
                }
            }
        }
        sequences
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rates_of_the_longest_window_are_those_of_counting_each_run_of_letters() {
        let mut random = fastrand::Rng::with_seed(1);
        let letters: Vec<u8> = (0..600).map(|_| if random.u8(..12) == 0 { b'l' } else { b'a' }).collect();
        let moves: Vec<Direction> = letters.iter().map(|_| Direction::from_sign(random.i8(-1..=1))).collect();
        let rate_after = |run: &[u8]| {
            let mut rate = Rate::default();
            let bars = (0..letters.len()).filter(|&bar| letters[..=bar].ends_with(run) && !moves[bar].is_flat());
            bars.for_each(|bar| rate.count(moves[bar].is_up()));
            rate
        };
        let contexts = Contexts::count(&letters, &moves, 0, 20);
        for end in 1..letters.len() {
            let expected = (1..=end.min(20)).map(|length| rate_after(&letters[end - length..end]));
            let expected = expected.take_while(|rate| rate.seen > 0);
            assert!(contexts.rates(Window::ending(&letters[..end], 20)).eq(expected), "{end}");
        }
        let frequent = contexts.frequent(30);
        assert!(frequent.contains(&vec![b'a'; 20]) && frequent.iter().all(|run| rate_after(run).seen >= 30));
    }
}

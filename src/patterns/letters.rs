//! Bars as letters and moves, which is all that pattern mining reads.

use std::ops::Range;

use crate::series::{Bar, Columns, Direction, direction};

pub const LETTERS: usize = 12;

/// A bit for each letter, by its [`index`].
pub type LetterSet = u16;

/// The shape of candle that a letter stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// The direction from open to close.
    pub body: Direction,
    pub upper_wick: bool,
    pub lower_wick: bool,
}

impl Shape {
    pub fn of(letter: u8) -> Self {
        let index = index(letter);
        Self {
            body: [Direction::Down, Direction::Up, Direction::Flat][index / 4],
            upper_wick: matches!(index % 4, 0 | 3),
            lower_wick: index % 4 < 2,
        }
    }

    pub fn describe(self) -> String {
        let body = self.body.pick(["falling", "level", "rising"]);
        let wicks = match (self.upper_wick, self.lower_wick) {
            (true, true) => "both wicks",
            (false, true) => "lower wick only",
            (false, false) => "no wick",
            (true, false) => "upper wick only",
        };
        format!("{body}, {wicks}")
    }
}

pub fn is_letter(byte: u8) -> bool {
    (b'a'..=b'l').contains(&byte)
}

/// A letter's place in the alphabet.
#[inline]
pub fn index(letter: u8) -> usize {
    usize::from(letter - b'a')
}

/// `a`–`d` fall, `e`–`h` rise and `i`–`l` close at their open. Within each four: both wicks, lower, none, upper.
/// A body or wick no longer than `tolerance` times the bar's range counts as none.
#[inline]
pub fn letter(bar: &Bar, tolerance: f64) -> u8 {
    // Indexed instead of branched on: whether a bar rises is close to random, so a branch is mispredicted half the
    // time.
    let (ends, rises) = ([bar.close, bar.open], usize::from(bar.open < bar.close));
    let (bottom, top) = (ends[rises], ends[1 - rises]);
    let slack = tolerance * (bar.high - bar.low);
    let is_long = |from: f64, to: f64| direction(from + slack, to).is_up();
    let body = [*b"ii", *b"ae"][usize::from(is_long(bottom, top))][rises];
    let (upper, lower) = (is_long(top, bar.high), is_long(bar.low, bottom));
    body + [[2, 1], [3, 0]][usize::from(upper)][usize::from(lower)]
}

pub fn letters(bars: &Columns, tolerance: f64) -> Vec<u8> {
    bars.bars().map(|bar| letter(&bar, tolerance)).collect()
}

/// The share of `a` and `e`, the letters that say nothing but a candle's colour.
pub fn plain_share(letters: &[u8]) -> f64 {
    letters.iter().filter(|letter| matches!(letter, b'a' | b'e')).count() as f64 / letters.len().max(1) as f64
}

pub fn text(letters: &[u8]) -> String {
    String::from_utf8_lossy(letters).into_owned()
}

/// Consecutive bars as mining sees them: a letter for each bar, and the move from each close to the next (one fewer).
#[derive(Clone, Copy, Debug)]
pub struct EncodedBars<'a> {
    pub letters: &'a [u8],
    pub moves: &'a [Direction],
}

impl EncodedBars<'_> {
    /// These bars alone: the move out of the last of them is not included.
    pub fn slice(self, bars: Range<usize>) -> Self {
        let moves = if bars.is_empty() { &[] } else { &self.moves[bars.start..bars.end - 1] };
        Self { letters: &self.letters[bars], moves }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_letter_is_the_letter_of_its_own_shape() {
        for expected in b'a'..=b'l' {
            let shape = Shape::of(expected);
            let (open, close) = (10.0, 10.0 + f64::from(shape.body));
            let high = close.max(open) + f64::from(shape.upper_wick);
            let low = close.min(open) - f64::from(shape.lower_wick);
            assert_eq!(letter(&Bar { time: 0.0, open, high, low, close, volume: 0.0 }, 0.0), expected);
        }
    }

    #[test]
    fn float_noise_makes_no_wick() {
        let bar = Bar { time: 0.0, open: 0.2, high: 0.1 + 0.2, low: 0.1, close: 0.3, volume: 0.0 };
        assert_eq!(letter(&bar, 0.0), b'f');
    }

    #[test]
    fn the_tolerance_is_a_share_of_the_range() {
        let bar = Bar { time: 0.0, open: 13.0, high: 20.0, low: 10.0, close: 11.0, volume: 0.0 };
        assert_eq!([0.0, 0.09, 0.1, 0.19, 0.2, 0.5].map(|tolerance| letter(&bar, tolerance)), *b"aaddll");
    }
}

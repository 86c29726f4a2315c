//! Bars as letters and moves, which is all that pattern mining reads.

use std::ops::Range;

use crate::series::{Bar, Columns, Direction, direction};

pub const LETTERS: usize = 12;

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
#[inline]
pub fn letter(bar: &Bar) -> u8 {
    // Indexed instead of branched on: whether a bar rises is close to random, so a branch is mispredicted half the
    // time.
    let (ends, rises) = ([bar.close, bar.open], usize::from(bar.open < bar.close));
    let (bottom, top) = (ends[rises], ends[1 - rises]);
    let body = direction(bar.open, bar.close).pick(*b"aie");
    let (upper, lower) = (direction(top, bar.high).is_up(), direction(bar.low, bottom).is_up());
    body + [[2, 1], [3, 0]][usize::from(upper)][usize::from(lower)]
}

pub fn letters(bars: &Columns) -> Vec<u8> {
    bars.bars().map(|bar| letter(&bar)).collect()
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
            assert_eq!(letter(&Bar { time: 0.0, open, high, low, close, volume: 0.0 }), expected);
        }
    }

    #[test]
    fn float_noise_makes_no_wick() {
        let bar = Bar { time: 0.0, open: 0.2, high: 0.1 + 0.2, low: 0.1, close: 0.3, volume: 0.0 };
        assert_eq!(letter(&bar), b'f');
    }
}

//! Up, down or flat: the direction of a move, a trend, a forecast or a vote.

use std::cmp::Ordering;
use std::ops::Neg;

use serde::{Deserialize, Serialize};
use wide::i8x16;

/// Prices are equal when they differ by at most this share of the larger: adjusted exports carry float noise.
const TOLERANCE: f64 = 1e-12;

/// `Flat` also stands for "no opinion": a forecaster that makes no call, a neutral term, a hold rating.
///
/// It is serialised as −1, 0 or 1, and laid out the same way, so converting to and from a sign needs no branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "i8", from = "i8")]
#[repr(i8)]
pub enum Direction {
    Down = -1,
    #[default]
    Flat = 0,
    Up = 1,
}

impl Direction {
    /// −1, 0 or 1.
    #[inline]
    pub fn sign(self) -> i8 {
        self as i8
    }

    /// `Down` for any negative number, and `Up` for any positive one.
    #[inline]
    pub fn from_sign(sign: i8) -> Self {
        match sign.cmp(&0) {
            Ordering::Less => Self::Down,
            Ordering::Equal => Self::Flat,
            Ordering::Greater => Self::Up,
        }
    }

    /// The sign of a number, with no tolerance. NaN is `Flat`. To compare prices, use [`direction`].
    #[inline]
    pub fn of(value: f64) -> Self {
        Self::from_sign(i8::from(value > 0.0) - i8::from(value < 0.0))
    }

    /// For a choice that cannot be flat.
    #[inline]
    pub fn up_if(is_up: bool) -> Self {
        if is_up { Self::Up } else { Self::Down }
    }

    #[inline]
    pub fn is_up(self) -> bool {
        self == Self::Up
    }

    #[inline]
    pub fn is_down(self) -> bool {
        self == Self::Down
    }

    #[inline]
    pub fn is_flat(self) -> bool {
        self == Self::Flat
    }

    /// 1 if both point the same way, −1 if they point opposite ways, and 0 if either is flat.
    #[inline]
    pub fn agreement(self, other: Self) -> i8 {
        self.sign() * other.sign()
    }

    /// Chooses from `[down, flat, up]`.
    #[inline]
    pub fn pick<T: Copy>(self, choices: [T; 3]) -> T {
        choices[(self.sign() + 1) as usize]
    }

    /// Of a call that is not flat.
    pub fn word(self) -> &'static str {
        if self.is_down() { "down" } else { "up" }
    }
}

impl Neg for Direction {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::from_sign(-self.sign())
    }
}

impl From<i8> for Direction {
    fn from(sign: i8) -> Self {
        Self::from_sign(sign)
    }
}

impl From<Direction> for i8 {
    fn from(direction: Direction) -> Self {
        direction.sign()
    }
}

impl From<Direction> for f64 {
    #[inline]
    fn from(direction: Direction) -> Self {
        direction.sign().into()
    }
}

/// The direction from one price to another: `Flat` if they differ only by float noise.
#[inline]
pub fn direction(from: f64, to: f64) -> Direction {
    // By arithmetic, since a branch on a price move is mispredicted half the time.
    Direction::from_sign(i8::from(are_apart(from, to)) * (i8::from(to > from) - i8::from(to < from)))
}

/// Whether two prices differ by more than float noise.
#[inline]
pub fn are_apart(first: f64, second: f64) -> bool {
    let distance = (second - first).abs();
    (distance > TOLERANCE * first.abs()) & (distance > TOLERANCE * second.abs())
}

/// Sixteen signs at a time, filled up with flat ones, for counting.
#[inline]
pub fn sixteens(directions: &[Direction]) -> impl Iterator<Item = i8x16> {
    let (whole, rest) = directions.as_chunks::<16>();
    let last = std::array::from_fn(|place| rest.get(place).copied().unwrap_or_default());
    whole.iter().copied().chain([last]).map(|some| i8x16::from_array(some.map(Direction::sign)))
}

/// How many lanes of a comparison are true.
#[inline]
pub fn count_true(lanes: i8x16) -> u32 {
    lanes.to_bitmask().count_ones()
}

#[cfg(test)]
mod tests {
    use super::Direction::{self, Down, Flat, Up};

    #[test]
    fn directions_are_stored_as_signs() {
        assert_eq!(serde_json::to_string(&[Down, Flat, Up]).unwrap(), "[-1,0,1]");
        assert_eq!(serde_json::from_str::<[Direction; 3]>("[-1,0,1]").unwrap(), [-Up, -Flat, -Down]);
    }
}

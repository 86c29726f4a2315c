//! Which bar of one file is which bar of another, when the two stamp them differently.

use std::ops::Range;

use super::{Closes, Conflict};
use crate::series::first_where;
use crate::series::time::{self, DAY, FIRST_MONDAY, HOUR, LEAST_DAY, MINUTE, MONTH, WEEK};

/// A file with no more bars than this does not show its spacing: two daily bars may lie a weekend apart.
const FEW_BARS: usize = 5;

/// What two bars must share to be the same bar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alignment {
    /// The time on each file's own clock.
    Time,
    /// The instant. A file that names no offset is taken to be in UTC.
    Instant,
    /// The date, after moving the second file's by this many days.
    Day(i8),
    Week,
    Month,
}

/// One of the two files, with its bars numbered so that the same bar has the same key in both.
#[derive(Clone, Copy)]
pub struct Keyed<'a> {
    pub bars: &'a dyn Closes,
    alignment: Alignment,
}

impl Keyed<'_> {
    pub fn key(&self, bar: usize) -> f64 {
        let time = self.bars.time(bar);
        match self.alignment {
            Alignment::Time => time,
            Alignment::Instant => time - offset_ms(self.bars, bar),
            Alignment::Day(shift) => (time / DAY).floor() + f64::from(shift),
            // From Sunday, because vendors stamp a week with its Sunday, its Monday or its Friday.
            Alignment::Week => ((time - FIRST_MONDAY + DAY) / WEEK).floor(),
            Alignment::Month => time::month_number(time).into(),
        }
    }

    pub fn last_key(&self) -> f64 {
        self.key(self.bars.count() - 1)
    }

    /// The first bar whose key is not less, or the count of bars.
    pub fn first_from(&self, key: f64) -> usize {
        first_where(0..self.bars.count(), &|bar| self.key(bar) >= key)
    }

    pub fn find(&self, key: f64) -> Option<usize> {
        Some(self.first_from(key)).filter(|&bar| bar < self.bars.count() && self.key(bar) == key)
    }

    /// The bars that lie between the other file's first and last.
    pub fn within(&self, other: &Self) -> Range<usize> {
        self.first_from(other.key(0))..self.first_from(other.last_key().next_up())
    }
}

fn offset_ms(bars: &dyn Closes, bar: usize) -> f64 {
    f64::from(bars.offset(bar).unwrap_or(0)) * MINUTE
}

/// When a file ends, for telling the newer of two. Within a day, another zone's clock may be many bars ahead.
pub fn latest(bars: &dyn Closes) -> f64 {
    bars.end() - if bars.spacing() < LEAST_DAY { offset_ms(bars, bars.count() - 1) } else { 0.0 }
}

impl Alignment {
    pub fn apply<'a>(self, first: &'a dyn Closes, second: &'a dyn Closes) -> [Keyed<'a>; 2] {
        let unshifted = if let Self::Day(_) = self { Self::Day(0) } else { self };
        [Keyed { bars: first, alignment: unshifted }, Keyed { bars: second, alignment: self }]
    }

    /// The ways in which two files may line up, the likeliest first. Only their prices can tell which is right.
    pub fn candidates(first: &dyn Closes, second: &dyn Closes, spacing: f64) -> Vec<Self> {
        let offsets = [first, second].into_iter().filter(|bars| bars.offset(0).is_some()).count();
        if spacing >= 0.9 * MONTH {
            vec![Self::Month]
        } else if spacing >= 0.9 * WEEK {
            vec![Self::Week]
        } else if spacing >= LEAST_DAY {
            // Midnight in Tokyo is 15:00 of the day before in UTC.
            let in_utc = |bars: &dyn Closes| bars.time(0).rem_euclid(DAY) - offset_ms(bars, 0);
            let days = (in_utc(second) - in_utc(first)) / DAY;
            let is_same_instant = offsets == 2 && (days - days.round()).abs() * DAY <= HOUR;
            [if is_same_instant { days.round() as i8 } else { 0 }, 0, 1, -1].map(Self::Day).into()
        } else {
            [vec![Self::Time], vec![Self::Time, Self::Instant], vec![Self::Instant, Self::Time]][offsets].clone()
        }
    }
}

/// The spacing of both files' bars.
pub fn common_spacing(first: &dyn Closes, second: &dyn Closes) -> Result<f64, Conflict> {
    let spacings = [first.spacing(), second.spacing()];
    let [longer, shorter] = if first.count() >= second.count() { [0, 1] } else { [1, 0] };
    let counts = [first.count(), second.count()];
    if counts[longer] <= FEW_BARS {
        return Ok(spacings[0].min(spacings[1]));
    }
    let is_same = match counts[shorter] {
        1 => true,
        ..=FEW_BARS => spacings[shorter] >= 0.9 * spacings[longer],
        _ => (0.85..1.15).contains(&(spacings[0] / spacings[1])),
    };
    if is_same { Ok(spacings[longer]) } else { Err(Conflict::Spacing(spacings)) }
}

//! An expert's stars, which are earned against always giving the same answer.

use crate::stats::Rate;

const LEAST_CALLS: u32 = 5;
/// A record this near to the baseline has the middle number of stars.
const ABOUT_LEVEL: f64 = 0.05;

/// What a record is measured against.
#[derive(Clone, Copy, Debug, Default)]
pub struct Yardstick {
    /// Of all the moves in the time of its calls, those that rose.
    pub rises: Rate,
    /// How many of its calls share no part of their move.
    pub separate_calls: u32,
}

impl Yardstick {
    /// The hit rate of always saying buy or, where the price mostly fell, of always saying sell.
    pub fn baseline(self) -> Option<f64> {
        self.rises.share().map(|share| share.max(1.0 - share))
    }

    /// From one to five. Five need the whole 95% interval above the baseline, and one all of it below.
    pub fn stars(self, record: Rate) -> Option<u8> {
        let (share, baseline) = record.share().filter(|_| record.seen >= LEAST_CALLS).zip(self.baseline())?;
        let seen = self.separate_calls.min(record.seen);
        let (low, high) = Rate { hits: (share * f64::from(seen)).round() as u32, seen }.interval()?;
        Some(match share - baseline {
            _ if low > baseline => 5,
            _ if high < baseline => 1,
            lead if lead > ABOUT_LEVEL => 4,
            lead if lead < -ABOUT_LEVEL => 2,
            _ => 3,
        })
    }
}

//! Merging bars into longer ones.

use super::time::{DAY, HOUR, MINUTE, MONTH, Offsets, WEEK};
use super::{Bar, Columns, Series};
use crate::settings::Timeframe;

/// About how long a bar of this timeframe lasts.
pub fn nominal_length(timeframe: Timeframe) -> f64 {
    match timeframe {
        Timeframe::File => 0.0,
        Timeframe::Minute1 => MINUTE,
        Timeframe::Minute5 => 5.0 * MINUTE,
        Timeframe::Minute15 => 15.0 * MINUTE,
        Timeframe::Minute30 => 30.0 * MINUTE,
        Timeframe::Hour1 => HOUR,
        Timeframe::Hour4 => 4.0 * HOUR,
        Timeframe::Day => DAY,
        Timeframe::Week => WEEK,
        Timeframe::Month => MONTH,
        Timeframe::Quarter => 3.0 * MONTH,
    }
}

/// One bar for each period. A period is its first bar, counted from `first`, and its start, which becomes its stamp.
pub fn resample(series: &Series, first: usize, periods: &[(usize, f64)]) -> Series {
    let (mut columns, mut offsets) = (Columns::default(), Offsets::default());
    let ends = periods.iter().skip(1).map(|period| period.0 - first).chain([series.len()]);
    for (&(start, time), end) in periods.iter().zip(ends) {
        let mut merged = Bar { time, ..series.bar(start - first) };
        (start - first + 1..end).for_each(|bar| merged.absorb(&series.bar(bar)));
        offsets.push(columns.len(), series.offsets.at(start - first));
        columns.push(merged);
    }
    Series { columns, offsets }
}

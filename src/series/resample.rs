//! Merging bars into longer ones.

use super::time::{self, DAY, FIRST_MONDAY, HOUR, MINUTE, MONTH, Offsets, WEEK};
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

/// The start and end of the period that holds `time`. Weeks start on Monday.
fn period(time: f64, timeframe: Timeframe) -> (f64, f64) {
    let length = nominal_length(timeframe);
    if length < MONTH {
        let start = time - (time - FIRST_MONDAY).rem_euclid(length);
        return (start, start + length);
    }
    let months = (length / MONTH).round() as i32;
    let first = time::month_number(time).div_euclid(months) * months;
    (time::month_start(first), time::month_start(first + months))
}

/// One bar for each period that has any, stamped with the period's start on the file's clock.
pub fn resample(series: &Series, timeframe: Timeframe) -> Series {
    if timeframe == Timeframe::File {
        return series.clone();
    }
    let (mut columns, mut offsets) = (Columns::default(), Offsets::default());
    let splits_repeated_hour = nominal_length(timeframe) <= HOUR;
    let mut index = 0;
    while index < series.len() {
        let (start, end) = period(series.time[index], timeframe);
        let mut merged = Bar { time: start, ..series.bar(index) };
        offsets.push(columns.len(), series.offsets.at(index));
        index += 1;
        while series.time.get(index).is_some_and(|&time| time < end) {
            if splits_repeated_hour && series.time[index] <= series.time[index - 1] {
                break;
            }
            merged.absorb(&series.bar(index));
            index += 1;
        }
        columns.push(merged);
    }
    Series { columns, offsets }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    fn rising(times: impl Iterator<Item = f64>) -> Series {
        let bar = |(time, index): (f64, u32)| {
            let open = f64::from(index);
            Bar { time, open, high: open + 2.0, low: open - 1.0, close: open + 1.0, volume: 10.0 }
        };
        Series::new(times.zip(0..).map(bar).collect(), Offsets::default()).unwrap()
    }

    #[test]
    fn weeks_start_on_monday_and_months_on_the_first() {
        let days = rising((0..40).map(|day| time::midnight(date(2024, 1, 25)) + f64::from(day) * DAY));
        let weeks = resample(&days, Timeframe::Week);
        let monday = time::midnight(date(2024, 1, 29));
        assert_eq!(weeks.bar(1), Bar { time: monday, open: 4.0, high: 12.0, low: 3.0, close: 11.0, volume: 70.0 });
        let months = resample(&days, Timeframe::Month);
        assert_eq!(months.volume, [70.0, 290.0, 40.0]);
        assert_eq!(months.iso_time(1), "2024-02-01T00:00:00");
        assert_eq!(resample(&days, Timeframe::Quarter).len(), 1);
    }

    #[test]
    fn the_repeated_hour_stays_two_hourly_bars_within_one_day() {
        let halves = rising([0.5, 1.0, 1.5, 1.0, 1.5, 2.0].into_iter().map(|hours| hours * HOUR));
        assert_eq!(resample(&halves, Timeframe::Hour1).time, [0.0, HOUR, HOUR, 2.0 * HOUR]);
        assert_eq!(resample(&halves, Timeframe::Day).len(), 1);
    }
}

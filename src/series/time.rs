//! Times are milliseconds since 1970 on the file's own clock, so midnight in Tokyo stays on its day.

pub use jiff::civil::Weekday;
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

pub const SECOND: f64 = 1000.0;
pub const MINUTE: f64 = 60.0 * SECOND;
pub const HOUR: f64 = 60.0 * MINUTE;
pub const DAY: f64 = 24.0 * HOUR;
pub const WEEK: f64 = 7.0 * DAY;
pub const YEAR: f64 = 365.25 * DAY;
pub const MONTH: f64 = YEAR / 12.0;
/// Bars this far apart are daily, allowing for changes of the clock.
pub const LEAST_DAY: f64 = 20.0 * HOUR;
/// 5 January 1970.
pub const FIRST_MONDAY: f64 = 4.0 * DAY;

/// Each bar's offset in minutes east of UTC, or `None` where the file names none. Only the changes are stored, as the
/// first bar and its offset.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Offsets(Vec<(u32, Option<i16>)>);

impl Offsets {
    /// Records a bar's offset. Bars must be pushed in order.
    #[inline]
    pub fn push(&mut self, index: usize, offset: Option<i16>) {
        if self.0.last().and_then(|run| run.1) != offset {
            self.0.push((index as u32, offset));
        }
    }

    pub fn is_constant(&self) -> bool {
        self.0.iter().all(|run| run.0 == 0)
    }

    pub fn at(&self, index: usize) -> Option<i16> {
        self.0[..self.0.partition_point(|run| run.0 as usize <= index)].last()?.1
    }
}

impl FromIterator<Option<i16>> for Offsets {
    fn from_iter<I: IntoIterator<Item = Option<i16>>>(each: I) -> Self {
        let mut offsets = Self::default();
        each.into_iter().enumerate().for_each(|(index, offset)| offsets.push(index, offset));
        offsets
    }
}

pub fn civil(time: f64) -> DateTime {
    Offset::UTC.to_datetime(Timestamp::from_millisecond(time.floor() as i64).unwrap_or_default())
}

#[inline]
pub fn midnight(date: Date) -> f64 {
    let since: SignedDuration = date.duration_since(Date::constant(1970, 1, 1));
    since.as_secs() as f64 * SECOND
}

/// The midnight that begins a time's day.
#[inline]
pub fn date_of(time: f64) -> f64 {
    (time / DAY).floor() * DAY
}

#[inline]
pub fn weekday(time: f64) -> Weekday {
    Weekday::Monday.wrapping_add(((time - FIRST_MONDAY) / DAY).floor() as i64)
}

/// 0 for Monday, to 6 for Sunday.
#[inline]
pub fn weekday_number(time: f64) -> usize {
    weekday(time).to_monday_zero_offset() as usize
}

/// Months since January of year 0.
pub fn month_number(time: f64) -> i32 {
    let civil = civil(time);
    i32::from(civil.year()) * 12 + i32::from(civil.month()) - 1
}

/// The inverse of [`month_number`].
pub fn month_start(number: i32) -> f64 {
    Date::new(number.div_euclid(12) as i16, number.rem_euclid(12) as i8 + 1, 1).map_or(f64::INFINITY, midnight)
}

/// The instant of a time on a clock that is this many minutes east of UTC.
#[inline]
pub fn to_utc(time: f64, offset: i16) -> f64 {
    time - f64::from(offset) * MINUTE
}

/// `2019-01-02`.
pub fn date_text(time: f64) -> String {
    civil(time).date().to_string()
}

pub fn month_name(time: f64) -> &'static str {
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
        [civil(time).month() as usize - 1]
}

/// `2 Jan 2019`, in which day and month cannot be confused.
pub fn long_date_text(time: f64) -> String {
    format!("{} {} {}", civil(time).day(), month_name(time), civil(time).year())
}

/// `09:30:00`, with milliseconds if there are any.
pub fn clock_text(time: f64) -> String {
    let civil = civil(time);
    let clock = format!("{:02}:{:02}:{:02}", civil.hour(), civil.minute(), civil.second());
    if civil.millisecond() == 0 { clock } else { format!("{clock}.{:03}", civil.millisecond()) }
}

/// `2022-01-04T00:00:00+09:00`.
pub fn iso(time: f64, offset: Option<i16>) -> String {
    let offset = offset.map_or(String::new(), |minutes| {
        format!("{}{:02}:{:02}", if minutes < 0 { '-' } else { '+' }, minutes.abs() / 60, minutes.abs() % 60)
    });
    format!("{}T{}{offset}", date_text(time), clock_text(time))
}

/// A time with no more detail than bars `spacing` apart need.
pub fn label(time: f64, spacing: f64) -> String {
    match spacing {
        spacing if spacing >= LEAST_DAY => date_text(time),
        spacing if spacing >= MINUTE => format!("{} {}", date_text(time), &clock_text(time)[..5]),
        _ => format!("{} {}", date_text(time), clock_text(time)),
    }
}

/// `daily`, `5-minute`.
pub fn spacing_name(spacing: f64) -> String {
    let units = [
        (YEAR, "year", "yearly"),
        (MONTH, "month", "monthly"),
        (WEEK, "week", "weekly"),
        (DAY, "day", "daily"),
        (HOUR, "hour", "hourly"),
        (MINUTE, "minute", "1-minute"),
        (SECOND, "second", "1-second"),
    ];
    // Months differ in length, so a whole number of a unit is met only roughly.
    let fits = |length: f64| spacing >= 0.9 * length && (spacing / length - (spacing / length).round()).abs() <= 0.1;
    let Some((length, unit, single)) =
        units.into_iter().find(|unit| fits(unit.0) || (unit.0 == SECOND && spacing >= SECOND))
    else {
        return "sub-second".into();
    };
    let count = (spacing / length).round();
    if count <= 1.0 { single.into() } else { format!("{count}-{unit}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spacing_is_named_in_a_unit_that_it_fits() {
        let names = [90.0 * MINUTE, 4.0 * HOUR, 10.0 * DAY, 31.0 * DAY, 91.0 * DAY].map(spacing_name);
        assert_eq!(names, ["90-minute", "4-hour", "10-day", "monthly", "3-month"]);
    }

    #[test]
    fn times_keep_their_own_clock() {
        let time = midnight(Date::constant(1962, 1, 4)) + 9.5 * HOUR;
        assert_eq!(iso(time, Some(-210)), "1962-01-04T09:30:00-03:30");
        assert_eq!(label(time, HOUR), "1962-01-04 09:30");
        assert_eq!(date_text(month_start(month_number(time) - 1)), "1961-12-01");
    }

    #[test]
    fn spacings_have_names() {
        assert_eq!([DAY, 28.0 * DAY, 5.0 * MINUTE].map(spacing_name), ["daily", "monthly", "5-minute"]);
    }
}

//! Reading a cell as a time, in the style that was settled for its column.

use jiff::civil::Date;

use super::date_parts::{DateParts, Digits, LastDate, compact_clock};
use super::number::any_number;
use crate::clock::{Zone, ZoneName};
use crate::dated::Stamp;
use crate::import::parse_options::{DateStyle, TimeColumns};
use crate::series::time::{DAY, MINUTE, SECOND, YEAR, midnight};

pub const CALENDAR_STYLES: [DateStyle; 4] =
    [DateStyle::MonthFirst, DateStyle::DayFirst, DateStyle::YearFirst, DateStyle::YearMonth];
const YEARS: std::ops::RangeInclusive<u64> = 1700..=2199;
/// Days from Excel's day 0 to 1970.
const SERIAL_1970: f64 = 25_569.0;

#[derive(Clone)]
pub struct DateReader {
    style: DateStyle,
    /// The current year. A two-digit year is read as the latest year with those digits that is not in the future.
    this_year: i16,
    /// The last epoch read, and its unit in milliseconds.
    last_epoch: Option<(f64, f64)>,
    /// The last date and its midnight, cached because intraday rows repeat their day.
    last_day: ([u64; 3], Option<f64>),
    last_date: LastDate,
    /// The first zone that a stamp has named.
    pub zone: Option<Zone>,
    last_zone: Option<ZoneName>,
}

impl DateReader {
    pub fn new(style: DateStyle, this_year: i16) -> Self {
        Self {
            style,
            this_year,
            last_epoch: None,
            last_day: ([0; 3], None),
            last_date: LastDate::default(),
            zone: None,
            last_zone: None,
        }
    }

    /// Also gives a stamp the offset of the zone that it names, or else of `zone`. That is for rows that stand each on
    /// its own, while bars share their symbol's zone.
    pub fn read_with_zone(&mut self, cell: &[u8], zone: Option<Zone>) -> Option<Stamp> {
        self.last_zone = None;
        let Stamp { time, offset } = self.read(cell)?;
        let by_rules = |zone: Zone| ((time - zone.instants(time).1) / MINUTE) as i16;
        let named = self.last_zone.unwrap_or(ZoneName { zone, offset: None });
        Some(Stamp { time, offset: offset.or(named.offset).or_else(|| named.zone.map(by_rules)) })
    }

    #[inline]
    pub fn read(&mut self, cell: &[u8]) -> Option<Stamp> {
        let counted = match self.style {
            DateStyle::Epoch => self.epoch(cell),
            DateStyle::Serial => serial(cell),
            _ => None,
        };
        counted.or_else(|| self.last_date.parts_of(cell).and_then(|parts| self.calendar(&parts)))
    }

    #[inline]
    fn calendar(&mut self, parts: &DateParts) -> Option<Stamp> {
        let small = |value: u32| Digits { value: value.into(), count: 2 };
        let mut clock = parts.clock.unwrap_or(0.0);
        let [year, month, day] = match (parts.numbers(), parts.month) {
            (&[a, b, c], None) => self.in_order([a, b, c])?,
            (&[year, day], Some((month, _))) if year.count == 4 => [year, small(month), day],
            (&[day, year], Some((month, _))) => [year, small(month), day],
            (&[year], Some((month, before))) if year.count == 4 || before == 0 => [year, small(month), small(1)],
            (&[year, month] | &[month, year], None) if year.count == 4 => [year, month, small(1)],
            (&[digits], None) if digits.count == 8 || (digits.count == 6 && parts.other_words == 0) => {
                self.compact(digits)?
            }
            (&[digits], None) if matches!(digits.count, 10 | 12 | 14 | 17) && parts.clock.is_none() => {
                let (date, time) = digits.split(digits.count - 8);
                clock = compact_clock(time)?;
                self.compact(date).filter(|[year, ..]| year.value >= 1900)?
            }
            _ => return None,
        };
        let year = match year.count {
            2 if 2000 + year.value > self.this_year as u64 => 1900 + year.value,
            2 => 2000 + year.value,
            _ => year.value,
        };
        let date = [year, month.value, day.value];
        if self.last_day.0 != date {
            let is_valid = YEARS.contains(&year) && month.value <= 12 && day.value <= 31;
            let day = is_valid.then(|| Date::new(year as i16, month.value as i8, day.value as i8).ok()).flatten();
            self.last_day = (date, day.map(midnight));
        }
        if let Some(name) = parts.zone {
            (self.zone, self.last_zone) = (self.zone.or(name.zone), Some(name));
        }
        Some(Stamp { time: self.last_day.1? + clock, offset: parts.offset })
    }

    /// Three numbers as year, month and day.
    #[inline]
    fn in_order(&self, [a, b, c]: [Digits; 3]) -> Option<[Digits; 3]> {
        match self.style {
            _ if a.count == 4 => Some([a, b, c]),
            // Taiwan counts its years from 1912.
            _ if a.count == 3 && a.value < 200 => Some([Digits { value: a.value + 1911, count: 4 }, b, c]),
            DateStyle::DayFirst => Some([c, b, a]),
            DateStyle::MonthFirst => Some([c, a, b]),
            DateStyle::YearFirst => Some([a, b, c]),
            _ => None,
        }
    }

    /// Six or eight digits as year, month and day.
    fn compact(&self, digits: Digits) -> Option<[Digits; 3]> {
        let three = |last: usize| {
            let (rest, c) = digits.split(last);
            let (a, b) = rest.split(2);
            [a, b, c]
        };
        match (digits.count, self.style) {
            (8, DateStyle::DayFirst | DateStyle::MonthFirst) => self.in_order(three(4)),
            (6, DateStyle::YearMonth) => Some([digits.split(2).0, digits.split(2).1, Digits { value: 1, count: 1 }]),
            _ => self.in_order(three(2)),
        }
    }

    /// Seconds to nanoseconds since 1970. The size of the number gives the unit, except near 1970, where the unit that
    /// keeps it closer to the row before does.
    fn epoch(&mut self, cell: &[u8]) -> Option<Stamp> {
        let value = any_number(cell)?;
        let in_unit = |unit: f64| if unit >= 1.0 { value * unit } else { value / (1.0 / unit).round() };
        let mut unit = [SECOND, 1.0, 1e-3, 1e-6].into_iter().find(|&unit| in_unit(unit).abs() < 230.0 * YEAR)?;
        if let Some((last, last_unit)) = self.last_epoch
            && (in_unit(last_unit) - last).abs() < (in_unit(unit) - last).abs()
        {
            unit = last_unit;
        }
        // Nanoseconds have more digits than a float, and the last of them are noise.
        let time = (in_unit(unit) * 1000.0).round() / 1000.0;
        self.last_epoch = Some((time, unit));
        Some(Stamp { time, offset: Some(0) })
    }
}

/// An Excel day number, to the nearest second, perhaps with a time of day from another column after it.
fn serial(cell: &[u8]) -> Option<Stamp> {
    let (days, rest) = cell.split_at(cell.iter().position(|&byte| byte == b' ').unwrap_or(cell.len()));
    let days = any_number(days).filter(|days| (1.0..110_000.0).contains(days))?;
    let clock = match any_number(rest).filter(|fraction| *fraction < 1.0) {
        _ if rest.is_empty() => 0.0,
        Some(fraction) => fraction * DAY,
        None => DateParts::of(&[b"19700101", rest].concat())?.clock?,
    };
    Some(Stamp { time: (((days - SERIAL_1970) * DAY + clock) / SECOND).round() * SECOND, offset: None })
}

/// Whether the cell is a date in some order of day, month and year.
pub fn is_calendar_date(cell: &[u8]) -> bool {
    let reads =
        |parts: DateParts| CALENDAR_STYLES.iter().any(|&style| DateReader::new(style, 2100).calendar(&parts).is_some());
    DateParts::of(cell).is_some_and(reads)
}

/// Whether the cell is a time of day and nothing else.
pub fn is_clock(cell: &[u8]) -> bool {
    DateParts::of(cell).is_some_and(|parts| parts.clock.is_some() && parts.numbers().is_empty())
}

impl TimeColumns {
    /// The row's time as one text.
    #[inline]
    pub fn text<'a>(&self, cell: impl Fn(usize) -> &'a [u8], joined: &'a mut Vec<u8>) -> &'a [u8] {
        let [first, others @ ..] = &self.columns[..] else { return &[] };
        if others.is_empty() {
            return cell(*first);
        }
        joined.clear();
        joined.extend(cell(*first));
        for (index, &column) in others.iter().enumerate() {
            let cell = cell(column);
            joined.push(b' ');
            if index + 1 == others.len() && cell.iter().all(u8::is_ascii_digit) {
                joined.extend(std::iter::repeat_n(b'0', self.clock_digits.min(9).saturating_sub(cell.len())));
            }
            joined.extend(cell);
        }
        joined
    }
}

#[cfg(test)]
mod tests {
    use super::DateStyle::*;
    use super::*;
    use crate::series::time::iso;

    fn read(style: DateStyle, cell: &str) -> Option<String> {
        DateReader::new(style, 2027).read(cell.as_bytes()).map(|stamp| iso(stamp.time, stamp.offset))
    }

    #[test]
    fn spellings_read_as_their_time() {
        let cases = [
            (Plain, "2022-01-04 00:00:00+09:00", "2022-01-04T00:00:00+09:00"),
            (Plain, "2025-05-10T23:59:59.999Z", "2025-05-10T23:59:59.999+00:00"),
            (Plain, "20110103 090100", "2011-01-03T09:01:00"),
            (Plain, "201101030901", "2011-01-03T09:01:00"),
            (Plain, "2020-03-13 08-PM", "2020-03-13T20:00:00"),
            (Plain, "Tue Jan 02 2024 12:30:00 GMT-0500 (Eastern Standard Time)", "2024-01-02T12:30:00-05:00"),
            (Plain, "mar. 5 nov. 2024", "2024-11-05T00:00:00"),
            (Plain, "5 de março de 2024", "2024-03-05T00:00:00"),
            (Plain, "March 1st, 2024 12:05 a.m.", "2024-03-01T00:05:00"),
            (Plain, "113/01/02", "2024-01-02T00:00:00"),
            (Plain, "2024-01-02 9 05", "2024-01-02T09:05:00"),
            (Plain, "19-Apr-24", "2024-04-19T00:00:00"),
            (Plain, "Juill 2021", "2021-07-01T00:00:00"),
            (Plain, "2024年3月5日 下午1:30", "2024-03-05T13:30:00"),
            (DayFirst, "05.06.2009 08:00:00.000 GMT+0800", "2009-06-05T08:00:00+08:00"),
            (DayFirst, "05062009", "2009-06-05T00:00:00"),
            (MonthFirst, "1/3/28 4:00 PM", "1928-01-03T16:00:00"),
            (YearFirst, "22-01-19", "2022-01-19T00:00:00"),
            (YearMonth, "202412", "2024-12-01T00:00:00"),
            (Epoch, "1513555200.0", "2017-12-18T00:00:00+00:00"),
            (Epoch, "1513555200000000000", "2017-12-18T00:00:00+00:00"),
            (Epoch, "-252374400", "1962-01-02T00:00:00+00:00"),
            (Serial, "44676,39583", "2022-04-25T09:30:00"),
            (Serial, "44676 9:30", "2022-04-25T09:30:00"),
        ];
        for (style, cell, expected) in cases {
            assert_eq!(read(style, cell).as_deref(), Some(expected), "{cell}");
        }
    }

    #[test]
    fn what_is_not_a_date_is_refused() {
        for cell in ["01/02/2024", "2023-02-29", "2024-01-02 25:00", "11:34", "2-Jan", "1234.5678", "", "Total"] {
            assert_eq!(read(Plain, cell), None, "{cell}");
        }
    }

    #[test]
    fn milliseconds_keep_their_unit_across_1970() {
        let mut reader = DateReader::new(Epoch, 2027);
        let times = ["-8640000000", "86400000"].map(|cell| reader.read(cell.as_bytes()).unwrap().time);
        assert_eq!(times, [-100.0 * DAY, DAY]);
    }
}

//! Taking a written date apart. Which number is the day is left to the column's style.

use super::date_words::{DateWord, date_word};
use crate::clock::ZoneName;
use crate::series::time::{HOUR, MINUTE, SECOND};

const MOST_BYTES: usize = 80;
/// A weekday, a zone's name and the like. A sentence that holds a date is not a date.
const MOST_OTHER_WORDS: u8 = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Digits {
    pub value: u64,
    pub count: usize,
}

impl Digits {
    /// Splits off the last `count` digits.
    pub fn split(self, count: usize) -> (Self, Self) {
        let unit = 10_u64.pow(count as u32);
        (Self { value: self.value / unit, count: self.count - count }, Self { value: self.value % unit, count })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DateParts {
    numbers: [Digits; 3],
    number_count: usize,
    /// A month given by name, and how many numbers came before it.
    pub month: Option<(u32, usize)>,
    /// Milliseconds since midnight.
    pub clock: Option<f64>,
    /// Minutes east of UTC.
    pub offset: Option<i16>,
    pub zone: Option<ZoneName>,
    pub other_words: u8,
}

impl DateParts {
    pub fn numbers(&self) -> &[Digits] {
        &self.numbers[..self.number_count]
    }

    fn has_date(&self) -> bool {
        self.number_count + usize::from(self.month.is_some()) >= 3 || self.numbers[0].count >= 5
    }

    pub fn of(cell: &[u8]) -> Option<Self> {
        (cell.len() <= MOST_BYTES).then(|| Self::default().followed_by(cell))?
    }

    #[inline]
    fn followed_by(self, rest: &[u8]) -> Option<Self> {
        let (mut parts, mut text) = (self, Text(rest));
        let (mut half_day, mut is_utc) = (None, false);
        while let Some(&byte) = text.0.first() {
            if byte.is_ascii_digit() {
                let digits = text.digits()?;
                if text.0.first() == Some(&b':') || parts.has_date() {
                    // A spreadsheet gives a date the time of midnight, even where the next column has the real one.
                    if parts.clock.replace(text.clock(digits)?).is_some_and(|earlier| earlier > 0.0) {
                        return None;
                    }
                } else {
                    *parts.numbers.get_mut(parts.number_count)? = digits;
                    parts.number_count += 1;
                }
            } else if is_letter(byte) {
                let word = text.word(parts.clock.is_some());
                match date_word(word) {
                    // The later one wins: "mar 5 nov" starts with a Tuesday.
                    DateWord::Month(month) if !parts.has_date() => parts.month = Some((month, parts.number_count)),
                    DateWord::Utc => is_utc = true,
                    // Before the time, "à" and "a" are "at", and "am" is German for "on".
                    DateWord::Morning
                        if parts.clock.is_some() || word.len() > 2 || word == b"AM" || text.0.starts_with(b".m") =>
                    {
                        half_day = Some(0.0)
                    }
                    DateWord::Afternoon => half_day = Some(12.0 * HOUR),
                    _ => {
                        parts.other_words += 1;
                        if word.len() > 1 && parts.clock.is_some() {
                            parts.zone = parts.zone.or_else(|| ZoneName::of(str::from_utf8(word).ok()?));
                        }
                    }
                }
            } else {
                text.0 = &text.0[1..];
                let ends_date = parts.has_date() && (parts.clock.is_some() || byte == b'+');
                if matches!(byte, b'+' | b'-') && ends_date && text.0.first().is_some_and(u8::is_ascii_digit) {
                    parts.offset = Some(text.offset()? * if byte == b'-' { -1 } else { 1 });
                }
            }
        }
        if let (Some(clock), Some(half_day)) = (&mut parts.clock, half_day) {
            *clock = if *clock < 13.0 * HOUR { *clock % (12.0 * HOUR) + half_day } else { *clock };
        }
        parts.offset = parts.offset.or(is_utc.then_some(0));
        (parts.other_words <= MOST_OTHER_WORDS).then_some(parts)
    }
}

/// The date of the last stamp that began like `2024-12-31 `. Intraday rows repeat it, so only their times are read.
#[derive(Clone, Default)]
pub struct LastDate {
    text: [u8; 11],
    /// None unless the text is three numbers and nothing more.
    parts: Option<DateParts>,
}

impl LastDate {
    /// Gives what [`DateParts::of`] gives.
    #[inline]
    pub fn parts_of(&mut self, cell: &[u8]) -> Option<DateParts> {
        let Some((date @ [.., b' ' | b'T'], time @ [b'0'..=b'9', ..])) = cell.split_first_chunk::<11>() else {
            return DateParts::of(cell);
        };
        if self.text != *date {
            let is_plain = date[..10].iter().all(|byte| byte.is_ascii_digit() || b"-/.".contains(byte));
            let parts =
                DateParts::of(date).filter(|parts| is_plain && parts.number_count == 3 && parts.clock.is_none());
            *self = Self { text: *date, parts };
        }
        match self.parts {
            Some(parts) if let Some(clock) = plain_clock(time) => Some(DateParts { clock: Some(clock), ..parts }),
            Some(parts) if cell.len() <= MOST_BYTES => parts.followed_by(time),
            _ => DateParts::of(cell),
        }
    }
}

/// `09:30` or `09:30:00` and nothing more, as most intraday files have it.
#[inline(always)]
fn plain_clock(time: &[u8]) -> Option<f64> {
    let two = |tens: u8, ones: u8| {
        (tens.is_ascii_digit() && ones.is_ascii_digit()).then(|| u64::from(10 * (tens - b'0') + (ones - b'0')))
    };
    match *time {
        [a, b, b':', c, d] => clock(two(a, b)?, two(c, d)?, 0),
        [a, b, b':', c, d, b':', e, f] => clock(two(a, b)?, two(c, d)?, two(e, f)?),
        _ => None,
    }
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || !byte.is_ascii()
}

/// A time of day written without separators: `09`, `0930`, `093000` or `093000250`.
pub fn compact_clock(digits: Digits) -> Option<f64> {
    let padded =
        digits.value * 10_u64.pow(*[9, 7, 7, 5, 5, 3, 3, 9, 0, 0].get(digits.count).filter(|&&zeros| zeros < 9)?);
    clock(padded / 10_000_000, padded / 100_000 % 100, padded / 1000 % 100).map(|clock| clock + (padded % 1000) as f64)
}

#[inline]
fn clock(hour: u64, minute: u64, second: u64) -> Option<f64> {
    let is_valid = (hour < 24 || (hour, minute, second) == (24, 0, 0)) && minute < 60 && second <= 60;
    is_valid.then_some(hour as f64 * HOUR + minute as f64 * MINUTE + second as f64 * SECOND)
}

/// What is left of the cell.
struct Text<'a>(&'a [u8]);

impl<'a> Text<'a> {
    #[inline]
    fn digits(&mut self) -> Option<Digits> {
        let mut digits = Digits::default();
        while let [byte @ b'0'..=b'9', rest @ ..] = self.0 {
            digits = Digits {
                value: digits.value.wrapping_mul(10).wrapping_add(u64::from(byte - b'0')),
                count: digits.count + 1,
            };
            self.0 = rest;
        }
        (digits.count <= 18).then_some(digits)
    }

    /// The digits after one of the marks, if that is what comes next.
    #[inline]
    fn digits_after(&mut self, marks: [u8; 2]) -> Option<Digits> {
        let [mark, b'0'..=b'9', ..] = self.0 else { return None };
        (*mark == marks[0] || *mark == marks[1]).then(|| self.0 = &self.0[1..])?;
        self.digits()
    }

    /// After the time of day, a word may be a zone's name, such as `America/New_York`.
    fn word(&mut self, follows_clock: bool) -> &'a [u8] {
        let is_part = |byte: &&u8| is_letter(**byte) || (follows_clock && matches!(byte, b'/' | b'_'));
        let word;
        (word, self.0) = self.0.split_at(self.0.iter().take_while(is_part).count());
        word
    }

    #[inline]
    fn clock(&mut self, first: Digits) -> Option<f64> {
        let minute =
            if first.count <= 2 { self.digits_after(*b":.").or_else(|| self.digits_after(*b"  ")) } else { None };
        let whole = match minute {
            Some(minute) => clock(first.value, minute.value, self.digits_after(*b":.").unwrap_or_default().value)?,
            None => compact_clock(first)?,
        };
        let fraction = self.digits_after(*b".,").or_else(|| self.digits_after(*b"::"));
        Some(fraction.map_or(whole, |digits| whole + digits.value as f64 * SECOND / 10_f64.powi(digits.count as i32)))
    }

    fn offset(&mut self) -> Option<i16> {
        let first = self.digits()?;
        let (hours, minutes) =
            if first.count > 2 { first.split(2) } else { (first, self.digits_after(*b"::").unwrap_or_default()) };
        (hours.value <= 18 && minutes.value < 60).then(|| (hours.value * 60 + minutes.value) as i16)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remembered_date_changes_no_stamp() {
        let (mut random, mut last) = (fastrand::Rng::with_seed(1), LastDate::default());
        let dates = ["2024-12-31", "31/12/2024", "20241231-1", "1.2.3.4567", "PM 1-2-345", "2024-12+01", "31-Dec-024"];
        let pieces = ["09", "9", ":30", ":00", ".250", " PM", "Z", "+01:00", "-0500", " Europe/Paris", " Dec", " "];
        let mut stamps = 0;
        for _ in 0..5000 {
            let date = format!("{}{}", dates[random.usize(..dates.len())], [" ", "T"][random.usize(..2)]);
            for _ in 0..3 {
                let time: String = (0..random.usize(..5)).map(|_| pieces[random.usize(..pieces.len())]).collect();
                let cell = format!("{date}1{time}");
                assert_eq!(last.parts_of(cell.as_bytes()), DateParts::of(cell.as_bytes()), "{cell}");
                stamps += usize::from(last.parts.is_some());
            }
        }
        assert!(stamps > 1000);
    }
}

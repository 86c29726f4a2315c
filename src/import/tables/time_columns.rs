//! Finding the columns that hold each row's time.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::headings::Role;
use super::sample::Sample;
use crate::import::cells::date::{CALENDAR_STYLES, is_calendar_date, is_clock};
use crate::import::cells::date_parts::{Digits, compact_clock};
use crate::import::cells::number::any_number;
use crate::import::parse_options::{DateStyle, TimeColumns};
use crate::stats::median;

/// A time of day stands within this many columns of its date.
const NEAR: usize = 30;

/// How a column writes its times, from the weakest sign of being a time column to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Serial,
    /// An epoch, or a date with no separators.
    Digits,
    Written,
}

/// Every way to read a time from the rows, the best first.
pub fn candidates(sample: &Sample) -> Vec<TimeColumns> {
    let found = (0..sample.headings.len()).filter_map(|column| Some((column, kind(sample, column)?)));
    let mut ranked: Vec<_> = found.map(|(column, kind)| (column, kind, with_clock(sample, vec![column]))).collect();
    ranked.sort_by_cached_key(|(column, kind, time)| {
        let heading = &sample.headings[*column];
        let is_named = heading.role == Some(Role::Time);
        let trust = (!heading.is_decoy, *kind > Kind::Serial, is_named || *kind == Kind::Written);
        // Coarse, so that one repeated row does not decide.
        let variety = (distinct(sample, &time.columns) as f64 * 5.0 / sample.rows.len() as f64).round() as u8;
        Reverse((trust, variety))
    });
    let spread = date_in_several_columns(sample).map(|columns| with_clock(sample, columns));
    spread.into_iter().chain(ranked.into_iter().map(|(.., time)| time)).collect()
}

fn distinct(sample: &Sample, columns: &[usize]) -> usize {
    let texts = sample.rows.iter().map(|row| columns.iter().map(|&column| row.cell(column)).collect::<Vec<_>>());
    texts.collect::<FxHashSet<_>>().len()
}

fn kind(sample: &Sample, column: usize) -> Option<Kind> {
    let role = sample.headings[column].role;
    if sample.share(column, |cell| any_number(cell).is_none() && is_calendar_date(cell)) >= 0.5 {
        return Some(Kind::Written);
    }
    if !matches!(role, None | Some(Role::Time | Role::Month)) && column > 0 {
        return None;
    }
    let kind = match counted_style(sample, column) {
        _ if sample.share(column, is_calendar_date) >= 0.9 => Kind::Digits,
        Some(DateStyle::Epoch) => Kind::Digits,
        _ if sample.share(column, |cell| any_number(cell).is_some()) < 0.5 => return None,
        style => style.map(|_| Kind::Serial)?,
    };
    // Unnamed numbers could be prices or volumes, but those do not run in order.
    let numbers: Vec<f64> = sample.column(column).filter_map(any_number).collect();
    let steps = |is_step: fn(f64, f64) -> bool| numbers.windows(2).filter(|pair| is_step(pair[0], pair[1])).count();
    let (rises, falls) = (steps(|a, b| b > a), steps(|a, b| b < a));
    let runs_in_order = rises.min(falls) * 10 <= rises + falls && (rises + falls > 0 || kind == Kind::Digits);
    let is_row_number = kind == Kind::Serial && numbers.iter().any(|&number| number < 10_000.0);
    let leads = column == 0 && kind == Kind::Digits && role != Some(Role::Symbol);
    (role == Some(Role::Time) || leads || (role.is_none() && runs_in_order && !is_row_number)).then_some(kind)
}

/// The style in which a column's usual number is a count of seconds or days.
fn counted_style(sample: &Sample, column: usize) -> Option<DateStyle> {
    match median(sample.column(column).filter_map(any_number).collect())? {
        usual if usual.abs() >= 1e8 || usual <= -1e5 => Some(DateStyle::Epoch),
        usual if (2200.0..110_000.0).contains(&usual) => Some(DateStyle::Serial),
        _ => None,
    }
}

/// The styles to try on these columns, in groups. The first group with a style that reads every row settles it.
pub fn styles(sample: &Sample, time: &TimeColumns) -> Vec<Vec<DateStyle>> {
    let first = time.columns[0];
    let is_numeric = sample.share(first, |cell| any_number(cell).is_some()) >= 0.5;
    let counted = (is_numeric && sample.share(first, is_calendar_date) < 0.9).then(|| counted_style(sample, first));
    counted.flatten().map_or_else(|| vec![vec![DateStyle::Plain], CALENDAR_STYLES.into()], |style| vec![vec![style]])
}

/// Year, month and day under their own headings, or a date that the separator has cut up: `Jan 2 2024`, `Jan 2, 2024`.
fn date_in_several_columns(sample: &Sample) -> Option<Vec<usize>> {
    let column = |role| sample.headings.iter().position(|heading| heading.role == Some(role));
    let columns = match (column(Role::Year), column(Role::Month), column(Role::Time)) {
        (Some(year), Some(month), Some(day)) => vec![year, month, day],
        (Some(year), None, Some(day)) if year == day + 1 => vec![day, year],
        _ if sample.header.is_none() => vec![0, 1, 2],
        _ => return None,
    };
    let is_date = |cells: Vec<&str>| {
        (cells.len() == 2 || cells.iter().all(|cell| !is_calendar_date(cell.as_bytes()) && !cell.contains('.')))
            && is_calendar_date(cells.join(" ").as_bytes())
    };
    let mut rows = sample.rows.iter().take(10);
    rows.all(|row| is_date(columns.iter().map(|&column| row.cell(column)).collect())).then_some(columns)
}

/// Adds the column with the time of day, if the date has none of its own.
fn with_clock(sample: &Sample, mut columns: Vec<usize>) -> TimeColumns {
    let last = columns[columns.len() - 1];
    let has_own_clock = sample.column(last).any(|cell| {
        let after_date = cell.iter().position(|&byte| byte == b':').map(|colon| &cell[colon.saturating_sub(2)..]);
        after_date.is_some_and(|clock| clock.iter().any(|digit| (b'1'..=b'9').contains(digit)))
    });
    let is_named = |column: usize| sample.headings[column].role == Some(Role::Time);
    let others = (last + 1..sample.headings.len()).take(NEAR).chain(last.saturating_sub(NEAR)..last);
    let mut others = others.filter(|column| !columns.contains(column) && !sample.headings[*column].is_decoy);
    let date_repeats = || distinct(sample, &columns) * 2 <= sample.rows.len();
    let clock = others.find_map(|column| {
        if sample.share(column, is_clock) >= 0.9 && (is_named(column) || column.abs_diff(last) == 1) {
            return Some((column, 0));
        }
        let follows_unnamed = column == last + 1 && sample.headings[column].role.is_none();
        let digits = (is_named(column) || follows_unnamed).then(|| clock_digits(sample, column))??;
        let is_padded = sample.column(column).any(|cell| cell.len() >= 4 && cell[0] == b'0' && cell[1] != b'.');
        // Small numbers under "Day" are weekdays, unless they tell apart the rows of one date.
        let is_hour = digits == 2;
        (if is_named(column) { date_repeats() || !is_hour } else { digits >= 4 && (date_repeats() || is_padded) })
            .then_some((column, digits))
    });
    let Some((clock, clock_digits)) =
        clock.filter(|_| !has_own_clock && counted_style(sample, last) != Some(DateStyle::Epoch))
    else {
        return TimeColumns { columns, clock_digits: 0 };
    };
    columns.push(clock);
    let has_minutes = sample.headings.get(clock + 1).is_some_and(|heading| heading.role == Some(Role::Minute));
    if has_minutes
        || sample.share(clock + 1, |cell| cell.eq_ignore_ascii_case(b"am") || cell.eq_ignore_ascii_case(b"pm")) >= 0.9
    {
        columns.push(clock + 1);
    }
    TimeColumns { columns, clock_digits }
}

/// The digits of a column of times written as whole numbers; 0 for a spreadsheet's fractions of a day.
pub fn clock_digits(sample: &Sample, column: usize) -> Option<usize> {
    if sample.share(column, |cell| any_number(cell).is_some_and(|part| (0.0..1.0).contains(&part))) >= 0.9
        && sample.column(column).any(|cell| any_number(cell).is_some_and(|part| part > 0.0))
    {
        return Some(0);
    }
    let whole = |cell: &[u8]| str::from_utf8(cell).ok()?.parse::<u64>().ok();
    let longest = sample.column(column).filter(|cell| whole(cell).is_some()).map(<[u8]>::len).max()?;
    let count = [2, 4, 6, 9].into_iter().find(|&digits| longest <= digits)?;
    let is_time = |cell: &[u8]| whole(cell).is_some_and(|value| compact_clock(Digits { value, count }).is_some());
    (sample.share(column, is_time) >= 0.95).then_some(count)
}

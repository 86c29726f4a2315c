//! Flat bars with no volume, which some vendors write for the days on which their market is closed.

use itertools::Itertools;

use crate::series::Columns;
use crate::series::time::{LEAST_DAY, WEEK, Weekday, weekday, weekday_number};

/// A weekday is closed if it has more than this many flat bars for each real one, which allows for a special session.
const FILLER_PER_REAL_BAR: usize = 20;

pub fn find(columns: &Columns) -> Vec<usize> {
    let is_idle = |row: usize| {
        let volume = columns.volume[row];
        columns.high[row] == columns.low[row] && (volume == 0.0 || volume.is_nan())
    };
    let flat = columns.high.iter().zip(&columns.low).positions(|(high, low)| high == low);
    let idle: Vec<usize> = flat.filter(|&row| is_idle(row)).collect();
    if idle.is_empty() {
        return idle;
    }
    let day_of = |row: usize| weekday_number(columns.time[row]);
    let (mut flat, mut real) = ([0; 7], [0; 7]);
    (0..columns.len()).for_each(|row| if is_idle(row) { flat[day_of(row)] += 1 } else { real[day_of(row)] += 1 });
    // Where hardly any bar has a range, flat bars are what the market gives.
    if (0..7).filter(|&day| real[day] > flat[day]).count() < 2 {
        return Vec::new();
    }
    let has_weeks = columns.time[columns.len() - 1] - columns.time[0] >= 3.0 * WEEK;
    let is_closed = |row: &usize| {
        flat[day_of(*row)] > FILLER_PER_REAL_BAR * real[day_of(*row)]
            && (has_weeks || matches!(weekday(columns.time[*row]), Weekday::Saturday | Weekday::Sunday))
    };
    // Within a day, a weekend's filler begins on Friday evening and ends on Sunday's.
    let runs = idle.chunk_by(|&a, &b| a + 1 == b && columns.time[b] - columns.time[a] < LEAST_DAY);
    runs.filter(|run| run.iter().any(is_closed)).flatten().copied().collect()
}

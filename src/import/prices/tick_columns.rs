//! Finding the columns of a list of trades or quotes, and telling it from one of closing prices.

use rustc_hash::FxHashSet;

use crate::import::cells::date::DateReader;
use crate::import::cells::number::{any_number, number};
use crate::import::parse_options::{Layout, TimeColumns};
use crate::import::tables::headings::{Heading, Role};
use crate::import::tables::sample::Sample;
use crate::import::tables::time_columns;
use crate::series::time::{DAY, HOUR};
use crate::stats::median;

/// From one trade to the next, a price usually moves by less than this share, and an amount by far more.
const STEADY: f64 = 0.05;
const MOST_COLUMNS: usize = 40;

/// The sampled rows' times, in the date style that reads most of them.
pub fn sampled_times(sample: &Sample, time: &TimeColumns) -> Vec<f64> {
    let read = |style| {
        let (mut dates, mut joined) = (DateReader::new(style, 2100), Vec::new());
        let rows = sample.rows.iter();
        let stamps = rows.filter_map(|row| dates.read(time.text(|column| row.cell(column).as_bytes(), &mut joined)));
        stamps.map(|stamp| stamp.time).collect::<Vec<f64>>()
    };
    time_columns::styles(sample, time).into_iter().flatten().map(read).rev().max_by_key(Vec::len).unwrap_or_default()
}

/// Trades come many to a day, at ever other times of day. Closes come one to a day.
fn are_ticks(times: &[f64]) -> bool {
    let clocks: FxHashSet<i64> = times.iter().map(|time| time.rem_euclid(DAY) as i64).collect();
    let steps = times.windows(2).map(|pair| (pair[1] - pair[0]).abs()).filter(|step| *step > 0.0);
    clocks.len() >= 3 && median(steps.collect()).is_some_and(|step| step < 12.0 * HOUR)
}

pub fn find(sample: &Sample) -> Option<Layout> {
    // A trade's number can pass for Unix time in seconds. Its real time has more digits.
    let size = |time: &TimeColumns| match sample.column(time.columns[0]).next().and_then(any_number) {
        Some(first) if sample.headings[time.columns[0]].role != Some(Role::Time) => first.log10() as i32,
        _ => i32::MAX,
    };
    let time = time_columns::candidates(sample).into_iter().rev().max_by_key(size)?;
    let is_of_bars = |heading: &Heading| heading.price().is_some() && !heading.is_weak;
    if sample.headings.iter().any(is_of_bars) || !are_ticks(&sampled_times(sample, &time)) {
        return None;
    }
    let is_numeric = |&column: &usize| {
        !time.columns.contains(&column)
            && sample.column(column).count() * 4 > sample.rows.len()
            && sample.share(column, |cell| any_number(cell).is_some()) >= 0.9
    };
    let numeric: Vec<usize> = (0..sample.headings.len().min(MOST_COLUMNS)).filter(is_numeric).collect();
    let (price, volume) =
        if sample.header.is_some() { by_names(sample, &numeric) } else { by_values(sample, &numeric) }?;
    Some(Layout { time, prices: [price; 4], volume, ..Layout::default() })
}

fn by_names(sample: &Sample, numeric: &[usize]) -> Option<(usize, Option<usize>)> {
    let rest = |column: usize| sample.headings[column].qualifier.to_lowercase();
    let is_price = |column: usize| sample.headings[column].price().is_some();
    let is_side = |column: usize, side: &str| {
        (is_price(column) || sample.headings[column].role.is_none()) && rest(column).trim_start_matches("best.") == side
    };
    let traded = numeric.iter().find(|&&column| is_price(column) && rest(column).is_empty());
    let quoted = || ["bid", "mid", "ask"].iter().find_map(|side| numeric.iter().find(|&&column| is_side(column, side)));
    let is_amount = |column: &&usize| match sample.headings[**column].role {
        Some(Role::Volume) => matches!(&*rest(**column), "" | "base"),
        role => role.is_none() && matches!(&*rest(**column), "amount" | "size"),
    };
    Some((*traded.or_else(quoted)?, numeric.iter().find(is_amount).copied()))
}

/// The price is the first column that is steady and does not just count up, and the amount the next that is not.
fn by_values(sample: &Sample, numeric: &[usize]) -> Option<(usize, Option<usize>)> {
    let decimal = sample.likelier_mark(numeric);
    let values = |column: usize| sample.column(column).filter_map(|cell| number(cell, decimal)).collect::<Vec<f64>>();
    let is_steady = |values: &[f64]| {
        let changes = values.windows(2).map(|pair| ((pair[1] - pair[0]) / pair[0]).abs());
        median(changes.filter(|change| change.is_finite()).collect()).is_some_and(|change| change < STEADY)
    };
    let is_count = |values: &[f64]| {
        values.iter().all(|value| value.fract() == 0.0)
            && (values.is_sorted_by(|a, b| a < b) || values.is_sorted_by(|a, b| a > b))
    };
    let price = *numeric.iter().find(|&&column| is_steady(&values(column)) && !is_count(&values(column)))?;
    let level = median(values(price))?;
    let is_ask = |column: usize| median(values(column)).is_some_and(|usual| (usual / level - 1.0).abs() < STEADY);
    Some((price, numeric.iter().copied().find(|&column| column == price + 1 && !is_ask(column))))
}

//! From rows in the file's order to bars in time order, with a note for each repair.

use jiff::civil::Weekday;

use super::scan::SymbolRows;
use crate::import::notes::NoteKind;
use crate::series::time::{self, DAY, HOUR, MINUTE};

/// Orders the bars, drops duplicates and widens impossible ranges. Returns whether the rows had no order.
pub fn repair(symbol_rows: &mut SymbolRows) -> bool {
    let mut was_shuffled = false;
    if !symbol_rows.columns.time.is_sorted_by(|a, b| a < b) || !symbol_rows.offsets.is_constant() {
        let order;
        (order, was_shuffled) = time_order(symbol_rows);
        reorder(symbol_rows, &order);
    }
    for index in 0..symbol_rows.columns.len() {
        let bar = symbol_rows.columns.bar(index);
        if !bar.is_possible() {
            let widened = bar.widened();
            (symbol_rows.columns.high[index], symbol_rows.columns.low[index]) = (widened.high, widened.low);
            symbol_rows.notes.add(NoteKind::Widened, symbol_rows.lines[index]);
        }
    }
    was_shuffled
}

/// The rows to keep, oldest first.
fn time_order(symbol_rows: &mut SymbolRows) -> (Vec<u32>, bool) {
    let times = &symbol_rows.columns.time;
    let mut order: Vec<u32> = (0..times.len() as u32).collect();
    if times.windows(2).filter(|pair| pair[1] < pair[0]).count()
        > times.windows(2).filter(|pair| pair[1] > pair[0]).count()
    {
        order.reverse();
    }
    let instant = |row: usize| times[row] - f64::from(symbol_rows.offsets.at(row).unwrap_or(0)) * MINUTE;
    let mut instants: Vec<f64> = (0..times.len()).map(instant).collect();
    if symbol_rows.offsets.at(0).is_none() {
        for row in unfold_repeated_hours(symbol_rows, &order, &mut instants) {
            symbol_rows.notes.add(NoteKind::RepeatedHour, symbol_rows.lines[row]);
        }
    }
    let was_shuffled = !order.is_sorted_by_key(|&row| instants[row as usize]);
    if was_shuffled {
        order.sort_unstable_by(|&a, &b| instants[a as usize].total_cmp(&instants[b as usize]));
    }
    order.dedup_by(|next, kept| {
        let is_duplicate = instants[*next as usize] == instants[*kept as usize];
        if is_duplicate {
            symbol_rows.notes.add(NoteKind::Duplicate, symbol_rows.lines[(*next).min(*kept) as usize]);
            *kept = (*kept).max(*next);
        }
        is_duplicate
    });
    (order, was_shuffled)
}

/// A file without offsets shows the end of summer time as an hour that runs twice, with other prices. The rows from the
/// second run on are moved an hour later for sorting only. Returns the rows of the second runs.
fn unfold_repeated_hours(symbol_rows: &SymbolRows, order: &[u32], instants: &mut [f64]) -> Vec<usize> {
    let (columns, row) = (&symbol_rows.columns, |place: usize| order[place] as usize);
    let time = |place: usize| columns.time[row(place)];
    let is_fold = |place: usize| {
        let (hour_start, back) = (time(place) - time(place).rem_euclid(HOUR), time(place - 1) - time(place));
        let first_run =
            (0..place).rev().take_while(|&earlier| (hour_start..hour_start + HOUR).contains(&time(earlier))).take(4000);
        let follows_night_bars =
            first_run.clone().last().is_some_and(|first| first > 0 && hour_start - time(first - 1) <= HOUR);
        let starts_over = first_run.clone().last().is_some_and(|first| time(place) <= time(first) + 10.0 * MINUTE);
        let is_copy = first_run.clone().any(|earlier| {
            let (a, b) = (columns.bar(row(earlier)), columns.bar(row(place)));
            (a.time, a.open, a.high, a.low, a.close) == (b.time, b.open, b.high, b.low, b.close)
        });
        let is_hourly = back > 0.0 || (place >= 2 && time(place - 1) - time(place - 2) == HOUR);
        follows_night_bars && starts_over && is_hourly && !is_copy
    };
    let steps_back = |&place: &usize| (0.0..HOUR).contains(&(time(place - 1) - time(place)));
    let setbacks = (1..order.len()).filter(|&place| time(place) <= time(place - 1));
    let folds: Vec<usize> = setbacks
        .clone()
        .filter(steps_back)
        .filter(|&place| clocks_may_go_back(time(place)))
        .take(400)
        .filter(|&place| is_fold(place))
        .collect();
    // Clocks go back once a year; anything more frequent is another fault, or rows in no order.
    let is_ordered = setbacks.filter(|&place| time(place) < time(place - 1)).count() <= folds.len() + order.len() / 100;
    if !is_ordered || folds.windows(2).any(|pair| time(pair[1]) - time(pair[0]) < 300.0 * DAY) {
        return Vec::new();
    }
    let mut repeated = Vec::new();
    for &fold in &folds {
        let hour_end = time(fold) - time(fold).rem_euclid(HOUR) + HOUR;
        repeated.extend((fold..order.len()).take_while(|&place| time(place) < hour_end).map(row));
        // By time as well as place, so that a stray later row still sorts where it belongs.
        for place in 0..order.len() {
            let is_after = time(place) >= hour_end || (place >= fold && time(place) >= hour_end - HOUR);
            instants[row(place)] += if is_after { HOUR } else { 0.0 };
        }
    }
    repeated
}

/// Whether summer time could end at this time: early on a Sunday, in the autumn of either hemisphere.
fn clocks_may_go_back(time: f64) -> bool {
    let civil = time::civil(time + HOUR);
    civil.weekday() == Weekday::Sunday && civil.hour() <= 4 && matches!(civil.month(), 2..=4 | 9..=11)
}

fn reorder(symbol_rows: &mut SymbolRows, order: &[u32]) {
    if order.len() == symbol_rows.lines.len() && order.is_sorted() {
        return;
    }
    fn pick<T: Copy>(values: &mut Vec<T>, order: &[u32]) {
        if !values.is_empty() {
            *values = order.iter().map(|&row| values[row as usize]).collect();
        }
    }
    symbol_rows.offsets = order.iter().map(|&row| symbol_rows.offsets.at(row as usize)).collect();
    symbol_rows.columns.each_mut().into_iter().for_each(|column| pick(column, order));
    pick(&mut symbol_rows.adjusted_closes, order);
    pick(&mut symbol_rows.lines, order);
}

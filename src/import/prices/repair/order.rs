//! Putting rows in time order, one for each time.

use crate::import::notes::NoteKind;
use crate::import::prices::symbol_rows::SymbolRows;
use crate::note::Repair;
use crate::series::time::{self, DAY, HOUR, MINUTE, Weekday};

pub fn sort(symbol_rows: &mut SymbolRows) {
    if !symbol_rows.columns.time.is_sorted_by(|a, b| a < b) || !symbol_rows.offsets.is_constant() {
        let order = time_order(symbol_rows);
        symbol_rows.reorder(&order);
    }
}

/// The rows to keep, oldest first.
fn time_order(symbol_rows: &mut SymbolRows) -> Vec<u32> {
    let times = &symbol_rows.columns.time;
    let mut order: Vec<u32> = (0..times.len() as u32).collect();
    if times.windows(2).filter(|pair| pair[1] < pair[0]).count()
        > times.windows(2).filter(|pair| pair[1] > pair[0]).count()
    {
        order.reverse();
    }
    let mut instants: Vec<f64> = (0..times.len()).map(|row| symbol_rows.instant(row)).collect();
    if symbol_rows.offsets.at(0).is_none() {
        for row in unfold_repeated_hours(symbol_rows, &order, &mut instants) {
            symbol_rows.notes.add(NoteKind::RepeatedHour, symbol_rows.lines[row]);
        }
    }
    symbol_rows.was_shuffled = !order.is_sorted_by_key(|&row| instants[row as usize]);
    if symbol_rows.was_shuffled {
        order.sort_unstable_by(|&a, &b| instants[a as usize].total_cmp(&instants[b as usize]));
    }
    // An odd lot or an unfinished bar has less volume than the day's real row.
    let (volumes, by_volume) = (&symbol_rows.columns.volume, !symbol_rows.undone.contains(&Repair::Duplicate));
    let mut skipped = Vec::new();
    order.dedup_by(|next, kept| {
        let is_duplicate = instants[*next as usize] == instants[*kept as usize];
        if is_duplicate {
            let (earlier, later) = ((*kept).min(*next), (*kept).max(*next));
            let keeps_earlier = by_volume && volumes[earlier as usize] > volumes[later as usize].max(0.0);
            *kept = if keeps_earlier { earlier } else { later };
            skipped.push(if keeps_earlier { later } else { earlier } as usize);
        }
        is_duplicate
    });
    super::note(symbol_rows, Repair::Duplicate, &skipped);
    order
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

//! From rows in the file's order to bars in time order. This is the one place where a row is judged against its
//! neighbours, and a repair is made only where it is more likely right than the row.

mod filler;
mod opens;
mod order;
mod stray;
mod units;
mod wild;

pub use opens::missing_opens;

use super::anomalies::is_many;
use super::symbol_rows::SymbolRows;
use super::ticks;
use crate::import::notes::NoteKind;
use crate::note::Repair;
use crate::series::{Bar, Columns};

/// An adjusted close that was taken for the close stays on one side of the range for longer than this.
const LONGEST_RUN_OUTSIDE: usize = 10;

pub fn repair(rows: &mut SymbolRows) {
    ticks::merge_candles(rows);
    skip(rows, Repair::Zeros, zeros(&rows.columns));
    skip(rows, Repair::StrayDate, stray::find(&rows.columns));
    order::sort(rows);
    skip(rows, Repair::Filler, filler::find(&rows.columns));
    if wild::is_calm(&rows.columns) {
        return;
    }
    units::restore(rows);
    let mut wild = wild::find(&rows.columns);
    wild.retain(|&row| !rows.believed.contains(&rows.lines[row]));
    // So many are the file's nature, or a sign that its columns were misread.
    let wild = Some(wild).filter(|wild| !is_many(wild.len(), rows.columns.len()));
    skip(rows, Repair::Wild, wild.unwrap_or_default());
    widen(rows);
}

fn zeros(columns: &Columns) -> Vec<usize> {
    if [&columns.open, &columns.high, &columns.low, &columns.close].iter().all(|prices| !prices.contains(&0.0)) {
        return Vec::new();
    }
    columns.bars().enumerate().filter(|(_, bar)| has_zeros(bar)).map(|(row, _)| row).collect()
}

fn has_zeros(bar: &Bar) -> bool {
    let prices = [bar.open, bar.high, bar.low, bar.close];
    prices.contains(&0.0) && prices.iter().all(|&price| price >= 0.0) && (bar.high == 0.0 || !bar.is_possible())
}

/// Notes a repair of these rows, and returns whether to make it.
fn note(rows: &mut SymbolRows, repair: Repair, places: &[usize]) -> bool {
    let is_undone = rows.undone.contains(&repair);
    for &place in places {
        // A stray date would mark the wrong bar.
        let near = if repair == Repair::StrayDate && !is_undone { place.checked_sub(1).unwrap_or(1) } else { place };
        rows.notes.add_at(NoteKind::Repair { repair, is_undone }, rows.lines[place], rows.columns.time[near]);
        rows.believed.extend(is_undone.then_some(rows.lines[place]));
    }
    !is_undone && !places.is_empty()
}

fn skip(rows: &mut SymbolRows, repair: Repair, places: Vec<usize>) {
    if note(rows, repair, &places) {
        rows.remove(&places);
    }
}

/// A bar whose open or close lies outside its range cannot exist, so it is either widened or skipped.
fn widen(rows: &mut SymbolRows) {
    let impossible: Vec<(usize, Bar)> = rows.columns.bars().enumerate().filter(|(_, bar)| !bar.is_possible()).collect();
    let places: Vec<usize> = impossible.iter().map(|(place, _)| *place).collect();

    // Closes that are mid quotes fall a little outside now and then, which says nothing against the header.
    let is_close_alone = |bar: &Bar| Bar { close: bar.open, ..*bar }.is_possible() && !wild::is_far_outside(bar);
    let runs = impossible.chunk_by(|a, b| a.0 + 1 == b.0 && (a.1.close > a.1.high) == (b.1.close > b.1.high));
    let longest = LONGEST_RUN_OUTSIDE.min(rows.columns.len() / 2);
    let contradictions =
        |run: &[(usize, Bar)]| run.iter().filter(|(_, bar)| run.len() > longest || !is_close_alone(bar)).count();
    rows.contradictions = runs.map(contradictions).sum();

    if !note(rows, Repair::Widened, &places) {
        return rows.remove(&places);
    }
    for (place, bar) in impossible {
        (rows.columns.high[place], rows.columns.low[place]) = (bar.widened().high, bar.widened().low);
    }
}

//! Rows in another unit, as pence among pounds. A change that is never taken back may be a split, and is left alone.

use std::ops::Range;

use crate::import::prices::symbol_rows::SymbolRows;
use crate::note::Repair;
use crate::series::Columns;

/// How far the market itself may have moved from one bar to the next, as a power of ten.
const LEEWAY: f64 = 0.2;

/// The power of ten, of a hundred or a thousand, by which all four prices differ from those of the bar before.
fn change_at(columns: &Columns, row: usize) -> Option<i32> {
    let (before, after) = (columns.close[row - 1], columns.close[row]);
    if after < 50.0 * before && before < 50.0 * after {
        return None;
    }
    let prices = [&columns.open, &columns.high, &columns.low, &columns.close];
    let powers = prices.map(|column| (column[row] / column[row - 1]).log10());
    let power = powers[3].round();
    ((2.0..=3.0).contains(&power.abs()) && powers.iter().all(|own| (own - power).abs() <= LEEWAY))
        .then_some(power as i32)
}

/// The runs of rows in one unit, each with its power of ten against the first.
fn runs(columns: &Columns) -> Vec<(Range<usize>, i32)> {
    let (mut runs, mut first, mut power) = (Vec::new(), 0, 0);
    for (row, change) in (1..columns.len()).filter_map(|row| Some((row, change_at(columns, row)?))) {
        runs.push((first..row, power));
        (first, power) = (row, power + change);
    }
    runs.push((first..columns.len(), power));
    runs
}

pub fn restore(rows: &mut SymbolRows) {
    let (runs, count) = (runs(&rows.columns), rows.columns.len());
    let rows_in = |power: &i32| runs.iter().filter(|run| run.1 == *power).map(|run| run.0.len()).sum::<usize>();
    let (first, last) = (&runs[0], &runs[runs.len() - 1]);
    let usual =
        if first.1 == last.1 && first.0.len() > 1 { first.1 } else { (-3..=3).max_by_key(rows_in).unwrap_or(first.1) };
    let is_usual = |run: &(Range<usize>, i32)| run.1 == usual;
    let Some((from, to)) = runs.iter().position(is_usual).zip(runs.iter().rposition(is_usual)) else { return };
    let taken_back: rustc_hash::FxHashSet<i32> = runs[from..to].iter().map(|run| run.1).collect();
    // Nothing can take back the last row, nor precede the first. A slip is still far likelier there than a split.
    let is_odd = |(run, power): &&(Range<usize>, i32)| {
        *power != usual && (taken_back.contains(power) || (run.len() == 1 && count > 2 && (*power - usual).abs() <= 3))
    };
    let odd: Vec<_> = runs.iter().filter(is_odd).collect();
    if !super::note(rows, Repair::Unit, &odd.iter().flat_map(|run| run.0.clone()).collect::<Vec<_>>()) {
        return;
    }
    for (run, power) in odd {
        // Through decimal digits, since 8.3502 × 100 is not 835.02 in binary.
        let restored = |price: f64| format!("{price}e{}", usual - power).parse().unwrap_or(price);
        let Columns { open, high, low, close, .. } = &mut rows.columns;
        for column in [open, high, low, close] {
            column[run.clone()].iter_mut().for_each(|price| *price = restored(*price));
        }
        // The adjusted close may or may not have slipped with them.
        let neighbour = rows.adjusted_closes.get(run.start.checked_sub(1).unwrap_or(run.end)).copied();
        for adjusted in rows.adjusted_closes.get_mut(run.clone()).into_iter().flatten() {
            let distance = |price: f64| neighbour.map(|neighbour| (price / neighbour).ln().abs());
            if distance(restored(*adjusted)) < distance(*adjusted) {
                *adjusted = restored(*adjusted);
            }
        }
    }
}

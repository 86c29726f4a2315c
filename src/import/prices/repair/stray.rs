//! Rows with a mistyped date, in a file whose other rows are in order.

use crate::series::Columns;
use crate::series::time::{DAY, YEAR};

/// Fewer rows than this show no order to stray from.
const LEAST_ROWS: usize = 10;
/// A row that was only misplaced by a few lines is no further than this many bars from where it stands.
const NEAR_BARS: f64 = 20.0;

/// `columns` are in the file's order.
pub fn find(columns: &Columns) -> Vec<usize> {
    let (times, count) = (&columns.time, columns.len());
    if count < LEAST_ROWS {
        return Vec::new();
    }
    let is_rising = times[count * 3 / 4] > times[count / 4];
    let follows = |later: usize, earlier: usize| {
        if is_rising { times[later] >= times[earlier] } else { times[later] <= times[earlier] }
    };
    let is_displaced = |&row: &usize| match row {
        0 => !follows(1, 0) && !follows(2, 0),
        _ if row == count - 1 => !follows(row, row - 1) && !follows(row, row - 2),
        _ => !(follows(row, row - 1) && follows(row + 1, row)) && follows(row + 1, row - 1),
    };
    let displaced: Vec<usize> = if times.is_sorted() { Vec::new() } else { (0..count).filter(is_displaced).collect() };
    if displaced.is_empty() {
        return [(0, 1), (count - 1, count - 2)]
            .into_iter()
            .filter(|&(end, neighbour)| is_years_off(times, end, neighbour))
            .map(|(end, _)| end)
            .collect();
    }
    let mut others: Vec<usize> = (0..count).filter(|row| displaced.binary_search(row).is_err()).collect();
    let setbacks = others.windows(2).filter(|pair| !follows(pair[1], pair[0])).count();
    if displaced.len() > (count / 100).max(3).min(count / LEAST_ROWS) || setbacks > count / 1000 {
        return Vec::new();
    }
    if !is_rising {
        others.reverse();
    }
    displaced.into_iter().filter(|&row| fits_its_line_better(columns, row, &others)).collect()
}

/// Whether the first or last row would follow on from its neighbour if only its year were another.
fn is_years_off(times: &[f64], end: usize, neighbour: usize) -> bool {
    let gap = (times[end] - times[neighbour]).abs();
    let steps = times.windows(2).map(|pair| (pair[1] - pair[0]).abs());
    let longest = || steps.filter(|step| *step < gap).fold(0.0, f64::max);
    let is_off = |longest: f64| {
        longest > 0.0 && gap > NEAR_BARS * longest && (gap - (gap / YEAR).round() * YEAR).abs() <= longest + 3.0 * DAY
    };
    gap > 0.9 * YEAR && is_off(longest())
}

/// Whether a row belongs where it stands in the file, and not where its date would sort it. `others` are oldest first.
fn fits_its_line_better(columns: &Columns, row: usize, others: &[usize]) -> bool {
    let (bar, times) = (columns.bar(row), &columns.time);
    let beside: Vec<usize> = [row.wrapping_sub(1), row + 1].into_iter().filter(|&other| other < times.len()).collect();
    let place = others.partition_point(|&other| times[other] < bar.time);
    let landing = &others[place.saturating_sub(1)..others.len().min(place + 1)];
    if let Some(&twin) = landing.iter().find(|&&other| times[other] == bar.time) {
        // A row that was added at the end is rather a correction of its twin.
        if columns.close[twin] == bar.close || beside.len() == 2 {
            return columns.close[twin] != bar.close;
        }
    }
    let near = NEAR_BARS * (times[others[others.len() - 1]] - times[others[0]]) / others.len() as f64;
    let is_far = |rows: &[usize]| rows.iter().all(|&other| (times[other] - bar.time).abs() > near);
    let misfit = |rows: &[usize]| {
        rows.iter().map(|&other| (columns.close[other] - bar.close).abs()).sum::<f64>() / rows.len() as f64
    };
    is_far(&beside) && ((landing.len() == 1 && is_far(landing)) || 2.0 * misfit(&beside) < misfit(landing))
}

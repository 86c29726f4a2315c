//! Guessing how a table separates its cells and ends its lines.

use itertools::iproduct;

use super::rows::{Rows, count_of};
use crate::import::cells::date::is_calendar_date;
use crate::import::cells::is_value;
use crate::import::parse_options::{Dialect, SEPARATORS};

const ROWS_FOR_SEPARATOR: usize = 120;

/// The separator that yields the most cells that are numbers or times.
pub fn guess_dialect(text: &[u8]) -> Dialect {
    let carriage_returns = count_of(b'\r', text) > 2 * count_of(b'\n', text);
    let separators = SEPARATORS.iter().map(|entry| entry.0).filter(|&separator| count_of(separator as u8, text) > 0);
    let has_quotes = count_of(b'"', text) > 0;
    let wrappings: &[bool] = if has_quotes { &[false, true] } else { &[false] };
    let separators: Vec<char> = separators.collect();
    let dialects: Vec<Dialect> = iproduct!(wrappings, separators)
        .map(|(&wrapped, separator)| Dialect { separator, wrapped, carriage_returns })
        .collect();
    // Usually the first has more values in a few rows than any other has cells in all of them.
    if let [first, others @ ..] = &dialects[..]
        && !has_quotes
    {
        let Some(most) = others.iter().map(|other| most_cells(text, other.separator)).max() else { return *first };
        if score(text, *first, most).0 > most {
            return *first;
        }
    }
    // Reversed, so that the first of equals wins.
    let best = dialects.into_iter().rev().max_by_key(|&dialect| score(text, dialect, usize::MAX));
    best.unwrap_or(Dialect { separator: ',', wrapped: false, carriage_returns })
}

/// In the rows that are scored, if the text has no quotes. Counting cells is far quicker than reading them.
fn most_cells(text: &[u8], separator: char) -> usize {
    let lines = text.split(|byte| matches!(byte, b'\r' | b'\n')).filter(|line| !line.is_empty());
    lines.take(ROWS_FOR_SEPARATOR).map(|line| 1 + count_of(separator as u8, line)).sum()
}

/// How many cells are numbers or times, counted until they are more than `enough`, and whether it splits any row.
fn score(text: &[u8], dialect: Dialect, enough: usize) -> (usize, bool) {
    let (is_spaced, mut values, mut cells) = (dialect.separator == ' ', 0, 0);
    let mut rows = Rows::new(text, dialect);
    for _ in 0..ROWS_FOR_SEPARATOR {
        let Ok(Some(row)) = rows.next_row() else { break };
        if row.width() > 1 && (!is_spaced || row.cells().any(is_calendar_date) || row.cells().all(is_value)) {
            // Cutting 1,234;5,678 at its commas gives numbers too, but leaves the true separator in a cell.
            let is_uncut = |cell: &[u8]| {
                cell.iter().any(|byte| matches!(byte, b';' | b'|' | b'\t')) && cell.iter().any(u8::is_ascii_digit)
            };
            if row.cells().filter(|cell| is_uncut(cell)).count() < 2 {
                // Cut at its spaces, "09:30,Morgan Stanley" would pass for a time of day.
                let joins_word = |pair: &[u8]| b",;|\t".contains(&pair[0]) && !pair[1].is_ascii_digit();
                let is_whole = |cell: &[u8]| !is_spaced || !cell.windows(2).any(joins_word);
                values += row.cells().filter(|cell| is_whole(cell) && is_value(cell)).count();
            }
            cells += row.width();
        }
        if values > enough {
            break;
        }
    }
    // Prose has spaces too.
    if is_spaced && values * 2 <= cells { (0, false) } else { (values, cells > 0) }
}

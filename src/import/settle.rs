//! Settling the date style and the decimal mark from the whole file: each candidate is tried on every row, and drops
//! out at the first that contradicts it.

use super::Table;
use super::error::{Cause, Fault};
use super::reading::{DateStyle, Reading};
use super::scan::{Scanned, scan};
use super::time_columns;
use crate::order::sorted;

pub type Candidate = (Reading, Scanned);

/// The readings that remain, the likeliest first. They differ from `guess` only in dates and decimals.
pub async fn settle(table: &mut Table<'_>, guess: Reading) -> Result<Vec<Candidate>, Fault> {
    let mut candidates = match settle_dates(table, &guess).await {
        Err(first @ Fault { cause: Cause::MixedDecimals(_), .. }) => {
            let other = Reading { decimal: guess.decimal.other(), ..guess };
            settle_dates(table, &other).await.map_err(|second| furthest(first, second))?
        }
        settled => settled?,
    };
    let (reading, scanned) = &candidates[0];
    let [votes_for, votes_against] = scanned.mark.votes;
    if scanned.mark.is_proven || !scanned.mark.is_ambiguous || votes_for > votes_against {
        return Ok(candidates);
    }

    // Every price reads both ways, as 146.172 does. A point is taken at face value unless something looks European.
    let prices_have_commas =
        reading.layouts[0].prices.iter().any(|&price| table.sample.column(price).any(|cell| cell.contains(&b',')));
    let looks_european = !table.document.from_workbook
        && (reading.dialect.separator == ';' || reading.dates == DateStyle::DayFirst)
        && (reading.dialect.separator != ',' || table.sample.has_quotes);
    let leaps = leaps(scanned);
    if votes_against == 0 && leaps == 0 && !prices_have_commas && !looks_european {
        return Ok(candidates);
    }
    let other = Reading { decimal: reading.decimal.other(), ..reading.clone() };
    let Ok(others) = settle_dates(table, &other).await else { return Ok(candidates) };
    let other_leaps = self::leaps(&others[0].1);
    if other_leaps < leaps || (other_leaps == leaps && (others[0].1.mark.is_proven || votes_against > votes_for)) {
        return Ok(others);
    }
    if other_leaps == leaps {
        candidates.extend(others);
    }
    Ok(candidates)
}

async fn settle_dates(table: &mut Table<'_>, guess: &Reading) -> Result<Vec<Candidate>, Fault> {
    let styles = time_columns::styles(&table.sample, &guess.layouts[0].time);
    let read = async |dates| {
        let reading = Reading { dates, ..guess.clone() };
        scan(table, &reading).await.map(|scanned| (reading, scanned))
    };
    let candidates = surviving_styles(styles, read, |(_, scanned)| times(scanned)).await?;
    let longest_gap = |(_, scanned): &Candidate| steps(&times(scanned)).map(f64::abs).fold(0.0, f64::max);
    Ok(sorted(candidates, |a, b| longest_gap(a).total_cmp(&longest_gap(b))))
}

/// What is read under each style of the first group that has any to fit every row. `times` gives each run of times in
/// the file's order.
pub async fn surviving_styles<T>(
    groups: Vec<Vec<DateStyle>>,
    mut read: impl AsyncFnMut(DateStyle) -> Result<T, Fault>,
    times: fn(&T) -> Vec<&[f64]>,
) -> Result<Vec<T>, Fault> {
    let mut contradiction: Option<Fault> = None;
    for styles in groups {
        let mut survivors: Vec<T> = Vec::new();
        for style in styles {
            match read(style).await {
                Ok(new) if survivors.iter().any(|known| times(known) == times(&new)) => {}
                Ok(new) => survivors.push(new),
                Err(fault @ Fault { cause: Cause::MixedDates(_), .. }) => {
                    contradiction =
                        Some(contradiction.into_iter().fold(fault, |later, earlier| furthest(earlier, later)));
                }
                Err(fault) => return Err(fault),
            }
        }
        // Rows run forwards or backwards, so a style that makes them jump about is wrong if another does not.
        if survivors.len() > 1 {
            let fewest = survivors.iter().map(|survivor| reversals(&times(survivor))).min().unwrap_or(0);
            survivors.retain(|survivor| reversals(&times(survivor)) <= 2 * fewest);
        }
        if !survivors.is_empty() {
            return Ok(survivors);
        }
    }
    Err(contradiction.unwrap_or(Cause::NoBars.into()))
}

/// The fault of the reading that got further is the one that names the odd row.
fn furthest(first: Fault, second: Fault) -> Fault {
    if second.line.is_none() || second.line > first.line { second } else { first }
}

fn times(scanned: &Scanned) -> Vec<&[f64]> {
    scanned.symbols.iter().map(|symbol| &symbol.columns.time[..]).collect()
}

fn steps(runs: &[&[f64]]) -> impl Iterator<Item = f64> {
    runs.iter().flat_map(|times| times.windows(2)).map(|pair| pair[1] - pair[0])
}

/// The steps that go against the file's direction.
fn reversals(runs: &[&[f64]]) -> usize {
    steps(runs).filter(|step| *step < 0.0).count().min(steps(runs).filter(|step| *step > 0.0).count())
}

/// The places where a price is a hundred times its neighbour, as 998 is beside 1.002.
fn leaps(scanned: &Scanned) -> usize {
    let is_leap = |a: f64, b: f64| a.abs().max(b.abs()) > 100.0 * a.abs().min(b.abs());
    let columns = scanned.symbols.iter().map(|symbol| &symbol.columns);
    columns
        .map(|columns| {
            let between = columns.close.windows(2).filter(|pair| is_leap(pair[0], pair[1])).count();
            between + columns.bars().filter(|bar| is_leap(bar.high, bar.low)).count()
        })
        .sum()
}

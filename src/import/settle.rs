//! Settling the date style and the decimal mark from the whole file: each candidate is tried on every row, and drops
//! out at the first that contradicts it.

use super::Table;
use super::error::{Cause, Fault};
use super::reading::{DateStyle, Decimal, Reading};
use super::scan::{Scanned, scan};
use super::time_columns;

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
    let mut contradiction: Option<Fault> = None;
    for styles in time_columns::styles(&table.sample, &guess.layouts[0].time) {
        let mut candidates: Vec<Candidate> = Vec::new();
        for dates in styles {
            let reading = Reading { dates, ..guess.clone() };
            match scan(table, &reading).await {
                Ok(scanned) if candidates.iter().any(|(_, known)| same_times(known, &scanned)) => {}
                Ok(scanned) => candidates.push((reading, scanned)),
                Err(fault @ Fault { cause: Cause::MixedDates(_), .. }) => {
                    contradiction =
                        Some(contradiction.into_iter().fold(fault, |later, earlier| furthest(earlier, later)));
                }
                Err(fault) => return Err(fault),
            }
        }
        // Rows run forwards or backwards, so a style that makes them jump about is wrong if another does not.
        if let Some(fewest) = candidates.iter().map(|(_, scanned)| reversals(steps(scanned))).min() {
            candidates.retain(|(_, scanned)| reversals(steps(scanned)) <= 2 * fewest);
            candidates.sort_by(|a, b| longest_gap(&a.1).total_cmp(&longest_gap(&b.1)));
            return Ok(candidates);
        }
    }
    Err(contradiction.unwrap_or(Cause::NoBars.into()))
}

/// The fault of the reading that got further is the one that names the odd row.
pub fn furthest(first: Fault, second: Fault) -> Fault {
    if second.line.is_none() || second.line > first.line { second } else { first }
}

fn same_times(a: &Scanned, b: &Scanned) -> bool {
    a.symbols.iter().map(|symbol| &symbol.columns.time).eq(b.symbols.iter().map(|symbol| &symbol.columns.time))
}

fn steps(scanned: &Scanned) -> impl Iterator<Item = f64> {
    scanned.symbols.iter().flat_map(|symbol| symbol.columns.time.windows(2)).map(|pair| pair[1] - pair[0])
}

/// The steps that go against the file's direction.
pub fn reversals(steps: impl Iterator<Item = f64>) -> usize {
    let (back, forth) =
        steps.fold((0, 0), |(back, forth), step| (back + usize::from(step < 0.0), forth + usize::from(step > 0.0)));
    back.min(forth)
}

fn longest_gap(scanned: &Scanned) -> f64 {
    steps(scanned).map(f64::abs).fold(0.0, f64::max)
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

/// The mark to try first: the one that more of the sampled prices can be read with.
pub fn likelier_mark(table: &Table<'_>, prices: [usize; 4]) -> Decimal {
    let readable = |mark| {
        prices
            .iter()
            .map(|&column| table.sample.share(column, |cell| super::number::number(cell, mark).is_some()))
            .sum::<f64>()
    };
    if readable(Decimal::Comma) > readable(Decimal::Point) { Decimal::Comma } else { Decimal::Point }
}

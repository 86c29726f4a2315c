//! Settling the date style and the decimal mark from the whole file: each candidate is tried on every row, and drops
//! out at the first that contradicts it.

use super::scan::{Scanned, scan};
use crate::import::Table;
use crate::import::error::{Cause, Fault};
use crate::import::parse_options::{DateStyle, ParseOptions};
use crate::import::tables::date_styles::{furthest, steps, surviving_styles};
use crate::import::tables::time_columns;

pub type Candidate = (ParseOptions, Scanned);

/// The options that fit every row, the likeliest first. They differ from `guess` only in date style and decimal mark.
pub async fn settle(table: &mut Table<'_>, guess: ParseOptions) -> Result<Vec<Candidate>, Fault> {
    let mut candidates = match settle_dates(table, &guess).await {
        Err(first @ Fault { cause: Cause::MixedDecimals(_), .. }) => {
            let other = ParseOptions { decimal: guess.decimal.other(), ..guess };
            settle_dates(table, &other).await.map_err(|second| furthest(first, second))?
        }
        settled => settled?,
    };
    let (parse_options, scanned) = &candidates[0];
    let [votes_for, votes_against] = scanned.mark.votes;
    if scanned.mark.is_proven || !scanned.mark.is_ambiguous || votes_for > votes_against {
        return Ok(candidates);
    }

    // Every price reads both ways, as 146.172 does. A point is taken at face value unless something looks European.
    let prices_have_commas = parse_options.layouts[0]
        .prices
        .iter()
        .any(|&price| table.sample.column(price).any(|cell| cell.contains(&b',')));
    let looks_european = !table.document.is_converted
        && (parse_options.dialect.separator == ';' || parse_options.dates == DateStyle::DayFirst)
        && (parse_options.dialect.separator != ',' || table.sample.has_quotes);
    let leaps = leaps(scanned);
    if votes_against == 0 && leaps == 0 && !prices_have_commas && !looks_european {
        return Ok(candidates);
    }
    let other = ParseOptions { decimal: parse_options.decimal.other(), ..parse_options.clone() };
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

async fn settle_dates(table: &mut Table<'_>, guess: &ParseOptions) -> Result<Vec<Candidate>, Fault> {
    let styles = time_columns::styles(&table.sample, &guess.layouts[0].time);
    let read = async |dates| {
        let parse_options = ParseOptions { dates, ..guess.clone() };
        let scanned = scan(table, &parse_options).await?;
        let misdated = scanned.misdated;
        Ok(((parse_options, scanned), misdated))
    };
    let mut candidates = surviving_styles(styles, read, |(_, scanned)| times(scanned)).await?;
    let longest_gap = |(_, scanned): &Candidate| steps(&times(scanned)).map(f64::abs).fold(0.0, f64::max);
    candidates.sort_by(|a, b| longest_gap(a).total_cmp(&longest_gap(b)));
    Ok(candidates)
}

fn times(scanned: &Scanned) -> Vec<&[f64]> {
    scanned.symbols.iter().map(|symbol| &symbol.columns.time[..]).collect()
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

//! Reading one table of prices: guess how to parse it, check the guess against every row, and ask if it stays
//! ambiguous.

mod anomalies;
mod columns;
mod repair;
pub mod scan;
mod settle;
mod sources;
pub mod splits;
mod symbol_rows;
pub mod tick_columns;
mod ticks;

use self::anomalies::{Anomaly, find_anomaly};
use self::repair::repair;
use self::scan::{Scanned, scan};
use self::settle::settle;
use self::sources::sources;
use super::ask::ask;
use super::cells::date::is_calendar_date;
use super::cells::number::any_number;
use super::error::{Cause, Fault};
use super::parse_options::{Holds, Layout, ParseOptions};
use super::question::Question;
use super::tables::sample::{Line, Sample};
use super::tables::time_columns;
use super::{Content, ImportOptions, Table, TableContent};
use crate::task::yield_now;
use crate::words::{grouped, listed, shortened};

/// A first guess from the sampled rows, and whether the header named the price columns.
pub fn guess(table: &Table<'_>) -> Result<(ParseOptions, bool), Fault> {
    let sample = &table.sample;
    let dates_across = |line: &Line| {
        line.cells
            .iter()
            .filter(|cell| any_number(cell.as_bytes()).is_none() && is_calendar_date(cell.as_bytes()))
            .count()
            > 8
    };
    if sample.rows.iter().take(3).filter(|line| dates_across(line)).count() == 1 {
        return Err(Cause::Sideways.into());
    }
    let Some(first_row) = sample.rows.first() else {
        let names_prices = sample.headings.iter().any(|heading| heading.price().is_some());
        return Err(if names_prices { Cause::HeaderOnly } else { Cause::NoPrices }.into());
    };
    let times = time_columns::candidates(sample);
    let Some(time) = times.first() else {
        let has_numbers = first_row.cells.iter().filter(|cell| any_number(cell.as_bytes()).is_some()).count() >= 4;
        return Err(if has_numbers {
            Cause::NoDates(shortened(&first_row.cells.join(" "), 40)).at(first_row.number)
        } else {
            Cause::NoPrices.into()
        });
    };
    let mut layouts = columns::by_names(sample, &times);
    let is_named = !layouts.is_empty();
    if !is_named {
        layouts.push(columns::by_values(sample, time, true).ok_or_else(|| columns::why_not_found(sample, time))?);
    }
    Ok((parse_options_for(table, Holds::Bars, layouts), is_named))
}

pub fn parse_options_for(table: &Table<'_>, holds: Holds, layouts: Vec<Layout>) -> ParseOptions {
    ParseOptions {
        symbol: columns::symbol_column(&table.sample, &layouts),
        decimal: table.sample.likelier_mark(&layouts[0].prices),
        ..ParseOptions::new(table.sample.dialect, holds, layouts)
    }
}

/// Reads the table with no help from the user.
pub async fn read(
    table: &mut Table<'_>,
    (guess, is_named): (ParseOptions, bool),
    options: &ImportOptions,
) -> Result<Content, Fault> {
    let mut candidates = settle(table, guess).await?;
    if candidates.len() == 1 {
        let (parse_options, scanned) = candidates.remove(0);
        return check(table, parse_options, scanned, Trust { is_named, is_answer: false }, options).await;
    }
    let alternatives: Vec<ParseOptions> = candidates.into_iter().map(|(parse_options, _)| parse_options).collect();
    let dates_differ = alternatives.iter().any(|parse_options| parse_options.dates != alternatives[0].dates);
    let marks_differ = alternatives.iter().any(|parse_options| parse_options.decimal != alternatives[0].decimal);
    let layout = &alternatives[0].layouts[0];
    let example = |column: usize| table.sample.column(column).next().map(String::from_utf8_lossy).unwrap_or_default();
    let ambiguous = [
        (dates_differ, format!("dates such as “{}”", example(layout.time.columns[0]))),
        (marks_differ, format!("prices such as “{}”", example(layout.prices[3]))),
    ];
    let ambiguous: Vec<String> = ambiguous.into_iter().filter(|part| part.0).map(|part| part.1).collect();
    let text = format!(
        "Its {} are ambiguous: every row can be read in more than one way. Which is right?",
        listed(&ambiguous)
    );
    let label = |parse_options: &ParseOptions| {
        let parts = [(dates_differ, parse_options.dates.label()), (marks_differ, parse_options.decimal.label())];
        parts.iter().filter(|part| part.0).map(|part| part.1).collect::<Vec<_>>().join(" · ")
    };
    let choices = alternatives.iter().map(|parse_options| (label(parse_options), parse_options.clone())).collect();
    Ok(Content::Question(ask(table, text, choices, options).await?.into()))
}

/// Reads the table as the user said to.
pub async fn read_as(
    table: &mut Table<'_>,
    parse_options: &ParseOptions,
    options: &ImportOptions,
) -> Result<Content, Fault> {
    let scanned = scan(table, parse_options).await?;
    let is_named = parse_options.layouts[0]
        .prices
        .iter()
        .all(|&price| table.sample.headings.get(price).is_some_and(|heading| heading.price().is_some()));
    check(table, parse_options.clone(), scanned, Trust { is_named, is_answer: true }, options).await
}

/// Where the choice of columns came from: the header's names, the user's answer, or neither.
#[derive(Clone, Copy)]
struct Trust {
    is_named: bool,
    is_answer: bool,
}

pub async fn repair_all(scanned: &mut Scanned, parse_options: &ParseOptions) {
    // The only symbol of a file is named after it, and the same bytes may come under another name.
    let is_alone = scanned.symbols.len() == 1;
    for symbol in &mut scanned.symbols {
        let own = parse_options.undone.iter().filter(|(name, _)| is_alone || symbol.name.as_ref() == Some(name));
        symbol.undone = own.map(|(_, repair)| *repair).collect();
        repair(symbol);
        yield_now().await;
    }
}

/// Repairs the bars and looks for anomalies. Those with an obvious cause are corrected, and the others become a
/// question.
async fn check(
    table: &mut Table<'_>,
    mut parse_options: ParseOptions,
    mut scanned: Scanned,
    trust: Trust,
    options: &ImportOptions,
) -> Result<Content, Fault> {
    repair_all(&mut scanned, &parse_options).await;
    if !parse_options.confirmed && matches!(find_anomaly(&scanned, trust.is_named), Some(Anomaly::Duplicates { .. })) {
        for symbol in symbol_candidates(&table.sample, &parse_options) {
            let split = ParseOptions { symbol: Some(symbol), ..parse_options.clone() };
            let Ok(mut rescanned) = scan(table, &split).await else { continue };
            repair_all(&mut rescanned, &split).await;
            let rows: usize = rescanned.symbols.iter().map(|symbol| symbol.columns.len()).sum();
            if rows >= 2 * rescanned.symbols.len()
                && !matches!(find_anomaly(&rescanned, true), Some(Anomaly::Duplicates { .. }))
            {
                (parse_options, scanned) = (split, rescanned);
                break;
            }
        }
    }
    match find_anomaly(&scanned, trust.is_named)
        .filter(|_| !parse_options.confirmed && parse_options.holds == Holds::Bars)
    {
        None => {}
        Some(Anomaly::OpenAndCloseSwapped) if !trust.is_named => {
            parse_options.layouts.iter_mut().for_each(Layout::swap_open_and_close);
            scanned
                .symbols
                .iter_mut()
                .for_each(|symbol| std::mem::swap(&mut symbol.columns.open, &mut symbol.columns.close));
        }
        Some(anomaly) => return Ok(Content::Question(ask_about(table, anomaly, parse_options, options).await?.into())),
    }
    Ok(Content::Table(TableContent::Prices(sources(table, &parse_options, scanned, trust)?), parse_options))
}

/// The unused columns whose cells are names or whole numbers, and so might tell apart rows with the same time.
fn symbol_candidates(sample: &Sample, parse_options: &ParseOptions) -> Vec<usize> {
    let is_unused = |&column: &usize| {
        parse_options.symbol.is_none() && parse_options.layouts.len() == 1 && !parse_options.layouts[0].uses(column)
    };
    let is_word = |cell: &[u8]| {
        any_number(cell).is_none() && cell.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
    };
    let is_code = |cell: &[u8]| is_word(cell) || (cell.len() >= 4 && cell.iter().all(u8::is_ascii_digit));
    (0..sample.headings.len()).filter(is_unused).filter(|&column| sample.share(column, is_code) > 0.9).take(3).collect()
}

async fn ask_about(
    table: &mut Table<'_>,
    anomaly: Anomaly,
    parse_options: ParseOptions,
    options: &ImportOptions,
) -> Result<Question, Fault> {
    let confirmed = ParseOptions { confirmed: true, ..parse_options };
    let mut swapped = confirmed.clone();
    let (text, choices) = match anomaly {
        Anomaly::Duplicates { count, rows } => (
            format!(
                "{} of its {} rows have a duplicate time. A column with the time of day or the symbol may have been missed, or the times rounded.",
                grouped(count),
                grouped(rows)
            ),
            vec![("Keep one row of each time".into(), confirmed)],
        ),
        Anomaly::OpenAndCloseSwapped => {
            swapped.layouts.iter_mut().for_each(Layout::swap_open_and_close);
            (
                "The values contradict the header: the open and close columns seem to be swapped, or the dates reversed. Which is right?".into(),
                vec![("Follow the values: swap open and close".into(), swapped), ("Follow the header".into(), confirmed)],
            )
        }
        Anomaly::Impossible { count, rows } => {
            let mut choices = vec![("Follow the header, and widen the ranges".into(), confirmed.clone())];
            let layout = columns::by_values(&table.sample, &confirmed.layouts[0].time, false);
            if let Some(layout) =
                layout.filter(|layout| confirmed.layouts.len() == 1 && layout.prices != confirmed.layouts[0].prices)
            {
                swapped.layouts[0].prices = layout.prices;
                let mut scanned = scan(table, &swapped).await?;
                repair_all(&mut scanned, &swapped).await;
                if find_anomaly(&scanned, false) == Some(Anomaly::OpenAndCloseSwapped) {
                    swapped.layouts[0].swap_open_and_close();
                }
                choices.insert(0, ("Follow the values".into(), swapped));
            } else if let Some((header, row)) = table.sample.header.as_ref().zip(table.sample.rows.first())
                && row.cells.len() >= header.cells.len() + 4
            {
                return Err(Cause::Ragged { found: row.cells.len(), expected: header.cells.len() }.at(row.number));
            }
            let text = format!(
                "The values contradict the header: in {} of {} bars the high is not the highest price or the low not the lowest. Which is right?",
                grouped(count),
                grouped(rows)
            );
            (text, choices)
        }
    };
    ask(table, text, choices, options).await
}

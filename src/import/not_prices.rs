//! Reading a table of headlines, ratings or other numbers, in which only the date style can be in doubt.

use super::ask::ask;
use super::error::Fault;
use super::parse_options::{Holds, ParseOptions};
use super::tables::{date_styles, time_columns};
use super::{Content, ImportOptions, Table, TableContent, news, other_columns};

/// The rows, their times in the file's order, and the number of rows that contradict the date style.
pub async fn scan(
    table: &mut Table<'_>,
    parse_options: &ParseOptions,
) -> Result<(TableContent, Vec<f64>, usize), Fault> {
    if parse_options.holds == Holds::Numbers {
        let (times, misdated) = other_columns::scan(table, parse_options).await?;
        return Ok((TableContent::Numbers, times, misdated));
    }
    news::table::scan(table, parse_options).await
}

pub async fn read_as(table: &mut Table<'_>, parse_options: ParseOptions) -> Result<Content, Fault> {
    Ok(Content::Table(scan(table, &parse_options).await?.0, parse_options))
}

pub async fn read(table: &mut Table<'_>, guess: ParseOptions, options: &ImportOptions) -> Result<Content, Fault> {
    let groups = time_columns::styles(&table.sample, &guess.layouts[0].time);
    let read = async |dates| {
        let parse_options = ParseOptions { dates, ..guess.clone() };
        let (rows, times, misdated) = scan(table, &parse_options).await?;
        Ok(((parse_options, rows, times), misdated))
    };
    let mut alternatives = date_styles::surviving_styles(groups, read, |(_, _, times)| vec![times]).await?;
    if alternatives.len() == 1 {
        let (parse_options, rows, _) = alternatives.remove(0);
        return Ok(Content::Table(rows, parse_options));
    }
    let choices =
        alternatives.into_iter().map(|(parse_options, ..)| (parse_options.dates.label().into(), parse_options));
    let text = "Its dates are ambiguous: every row can be read in more than one way. Which is right?";
    Ok(Content::Question(ask(table, text.into(), choices.collect(), options).await?.into()))
}

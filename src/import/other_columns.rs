//! Numeric columns that are not prices. Only their names are kept, and a column's values are read when it is used.

use super::cells::number::{any_number, is_missing, number};
use super::containers::document::{Document, Unpacked};
use super::error::{Cause, Failure, Fault};
use super::parse_options::{Holds, Layout, ParseOptions};
use super::tables::rows::Row;
use super::tables::sample::Sample;
use super::tables::{dated_rows, time_columns};
use super::{Input, Table, limits, prices};
use crate::dated::Stamp;
use crate::task::Progress;
use crate::words::shortened;

/// True and false count as 1 and 0.
fn flag(cell: &[u8]) -> Option<f64> {
    [&b"false"[..], b"true"].iter().position(|word| cell.eq_ignore_ascii_case(word)).map(|flag| flag as f64)
}

/// The places and names of the numeric columns that the options do not use.
pub fn names(sample: &Sample, parse_options: &ParseOptions) -> Vec<(usize, String)> {
    let Some(header) = sample.header.as_ref().filter(|_| matches!(parse_options.holds, Holds::Bars | Holds::Numbers))
    else {
        return Vec::new();
    };
    let mut is_used = vec![false; header.cells.len()];
    for layout in &parse_options.layouts {
        let prices = (parse_options.holds == Holds::Bars).then(|| layout.price_columns()).into_iter().flatten();
        for column in prices.chain(layout.time.columns.iter().copied()).chain(parse_options.symbol) {
            if let Some(is_used) = is_used.get_mut(column) {
                *is_used = true;
            }
        }
    }
    // An indicator may have no value yet in any of the sampled rows.
    let is_text = |cell: &[u8]| any_number(cell).or(flag(cell)).is_none() && !is_missing(cell);
    let is_other =
        |&column: &usize| !is_used[column] && !header.cell(column).is_empty() && sample.share(column, is_text) < 0.1;
    let columns = (0..is_used.len()).filter(is_other).take(limits::OTHER_COLUMNS);
    columns.map(|column| (column, shortened(header.cell(column), 40))).collect()
}

/// The options, if the table has only times and named numbers that are not prices.
pub fn guess(table: &Table<'_>) -> Option<ParseOptions> {
    let sample = &table.sample;
    let time = time_columns::candidates(sample).into_iter().next()?;
    let layouts = vec![Layout { prices: [time.columns[0]; 4], time, ..Layout::default() }];
    let mut parse_options = prices::parse_options_for(table, Holds::Numbers, layouts);
    let columns: Vec<usize> = names(sample, &parse_options).into_iter().map(|(column, _)| column).collect();
    parse_options.decimal = sample.likelier_mark(&columns);
    let named = sample.header.as_ref()?.cells.iter().filter(|cell| !cell.is_empty()).count();
    let used = columns.len() + parse_options.layouts[0].time.columns.len() + parse_options.symbol.iter().len();
    let has_only_numbers = !columns.is_empty() && (used >= named || columns.len() == limits::OTHER_COLUMNS);
    (has_only_numbers && sample.headings.iter().all(|heading| heading.price().is_none())).then_some(parse_options)
}

/// The rows' times in the file's order, and the number of rows that contradict the date style.
pub async fn scan(table: &mut Table<'_>, parse_options: &ParseOptions) -> Result<(Vec<f64>, usize), Fault> {
    let mut times = Vec::new();
    let mut take = |_: &Row<'_>, stamp: Stamp| {
        times.push(stamp.time);
        if times.len() > limits::BARS { Err(Cause::ManyBars) } else { Ok(None) }
    };
    let (_, misdated) = dated_rows::for_each(table, parse_options, &mut take).await?;
    Ok((times, misdated))
}

/// One column of one document of a file.
pub struct ColumnAddress<'a> {
    pub path: &'a str,
    pub parse_options: &'a ParseOptions,
    pub column: usize,
    pub this_year: i16,
}

/// Gives `take` each row's symbol, time and value.
pub async fn read_column(
    input: &Input,
    address: ColumnAddress<'_>,
    take: &mut dyn FnMut(&str, Stamp, f64),
    progress: &Progress,
) -> Result<(), Failure> {
    let ColumnAddress { path, parse_options, column, this_year } = address;
    let read = async {
        let holds = |part: &Document| {
            path.strip_prefix(&part.path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let mut packed = Document::new(input);
        let mut document = loop {
            match packed.unpack(progress).await? {
                Unpacked::Text(document) => break document,
                Unpacked::Parts(parts) => packed = parts.into_iter().find(holds).ok_or(Cause::Empty)?,
            }
        };
        let sample = Sample::of(&mut document, Some(parse_options.dialect))?;
        let mut table = Table { document: &mut document, sample, this_year, bars_allowed: limits::BARS, progress };
        let mut take = |row: &Row<'_>, stamp: Stamp| {
            let cell = row.cell(column);
            if let Some(value) = number(cell, parse_options.decimal).or_else(|| any_number(cell)).or_else(|| flag(cell))
            {
                let symbol = parse_options.symbol.map_or(&[][..], |column| row.cell(column));
                take(&String::from_utf8_lossy(symbol), stamp, value);
            }
            Ok(None)
        };
        dated_rows::for_each(&mut table, parse_options, &mut take).await
    };
    read.await.map(drop).map_err(|fault| fault.in_file(path))
}

//! Building a question, with a preview of the file under each choice.

use super::error::Fault;
use super::parse_options::ParseOptions;
use super::prices::repair;
use super::prices::scan::{Scanned, scan};
use super::question::{Choice, FileKey, Preview, Question};
use super::{ImportOptions, Table};
use crate::series::time;
use crate::words::{counted, shortened};

const ROWS_SHOWN: usize = 4;
const COLUMNS_SHOWN: usize = 200;

pub async fn ask(
    table: &mut Table<'_>,
    text: String,
    alternatives: Vec<(String, ParseOptions)>,
    options: &ImportOptions,
) -> Result<Question, Fault> {
    let mut choices = Vec::new();
    for (label, parse_options) in alternatives {
        let preview =
            scan(table, &parse_options).await.map(preview).map_err(|fault| fault.in_file(&table.document.path));
        choices.push(Choice { label, parse_options, preview });
    }
    with_choices(table, text, choices, options).await
}

pub async fn with_choices(
    table: &mut Table<'_>,
    text: String,
    choices: Vec<Choice>,
    options: &ImportOptions,
) -> Result<Question, Fault> {
    let sample = &table.sample;
    let file = FileKey {
        size: table.document.size,
        fingerprint: table.document.fingerprint().await?,
        signature: sample.signature(),
    };
    // American and European files share headers, so an earlier answer is only a suggestion here.
    let mut earlier = options.remembered.iter().rev().filter(|answer| answer.file.signature == file.signature);
    let preselected =
        earlier.find_map(|answer| choices.iter().position(|choice| choice.parse_options == answer.parse_options));

    let width =
        sample.rows.iter().map(|row| row.cells.len()).fold(sample.headings.len(), usize::max).min(COLUMNS_SHOWN);
    let header = |column: usize| match sample.header.as_ref().map(|header| header.cell(column)) {
        None | Some("") => format!("Column {}", column + 1),
        Some(name) => shortened(name, 30),
    };
    let rows = sample.rows.iter().take(ROWS_SHOWN);
    Ok(Question {
        path: table.document.path.clone(),
        file,
        text,
        choices,
        preselected: preselected.unwrap_or(0),
        headers: (0..width).map(header).collect(),
        rows: rows.map(|row| (0..width).map(|column| shortened(row.cell(column), 30)).collect()).collect(),
    })
}

fn preview(mut scanned: Scanned) -> Preview {
    scanned.symbols.retain(|symbol| !symbol.columns.is_empty());
    let symbols = scanned.symbols.len();
    let first = &mut scanned.symbols[0];
    let has_clock = first.columns.time.iter().take(50).any(|time| time % time::DAY != 0.0);
    let spell = |time: f64| {
        let clock = if has_clock { format!(" {}", time::clock_text(time)) } else { String::new() };
        format!("{}{clock}", time::long_date_text(time))
    };
    let bars = first.columns.bars().take(ROWS_SHOWN);
    let short = |price: f64| shortened(&price.to_string(), 11);
    let rows = bars
        .map(|bar| vec![spell(bar.time), short(bar.open), short(bar.high), short(bar.low), short(bar.close)])
        .collect();
    repair::repair(first);
    let times = &first.columns.time;
    let span = format!("{}, {} to {}", counted(times.len(), "bar"), spell(times[0]), spell(times[times.len() - 1]));
    Preview {
        summary: if symbols > 1 { format!("{}, the first with {span}", counted(symbols, "symbol")) } else { span },
        rows,
    }
}

//! Building a question, with a preview of the file under each choice.

use rustc_hash::FxHashSet;

use super::error::{Cause, Fault};
use super::parse_options::{Holds, Layout, ParseOptions, TimeColumns};
use super::prices::scan::scan;
use super::question::{Choice, FileKey, Preview, Question};
use super::tables::time_columns;
use super::{ImportOptions, Table, TableContent, not_prices, prices};
use crate::series::{Bar, time};
use crate::words::{counted, shortened};

const ROWS_SHOWN: usize = 4;

/// A question with a single choice for the user to correct: the draft, or else the best guess.
pub async fn review(
    table: &mut Table<'_>,
    draft: Option<&ParseOptions>,
    options: &ImportOptions,
) -> Result<Question, Fault> {
    let time = TimeColumns { columns: vec![0], clock_digits: 0 };
    let plain = vec![Layout { time, prices: [1, 2, 3, 4], ..Layout::default() }];
    let mut parse_options = draft
        .cloned()
        .or_else(|| Some(super::guess(table).ok()?.0))
        .unwrap_or_else(|| prices::parse_options_for(table, Holds::Bars, plain));
    parse_options.confirmed = true;
    let is_wide = parse_options.layouts.len() > 1;
    for (layout, number) in parse_options.layouts.iter_mut().zip(1..) {
        let time = &mut layout.time;
        let clock = time.columns.last().filter(|_| matches!(time.columns.len(), 2 | 4));
        time.clock_digits = clock.and_then(|&clock| time_columns::clock_digits(&table.sample, clock)).unwrap_or(0);
        if is_wide && layout.name.is_none() {
            layout.name = Some(format!("{} {number}", table.document.title));
        }
    }
    ask(table, "Check how this file is read.".into(), vec![("As set below".into(), parse_options)], options).await
}

pub async fn ask(
    table: &mut Table<'_>,
    text: String,
    alternatives: Vec<(String, ParseOptions)>,
    options: &ImportOptions,
) -> Result<Question, Fault> {
    let mut choices = Vec::new();
    for (label, parse_options) in alternatives {
        let preview = if parse_options.holds.is_prices() {
            preview_of_prices(table, &parse_options).await
        } else {
            preview_of_others(table, &parse_options).await
        };
        choices.push(Choice {
            label,
            parse_options,
            preview: preview.map_err(|fault| fault.in_file(&table.document.path)),
        });
    }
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

    let width = sample.rows.iter().map(|row| row.cells.len()).fold(sample.headings.len(), usize::max);
    // Symbols that stand side by side have the same headings.
    let names = sample.header.iter().flat_map(|header| &header.cells).filter(|name| !name.is_empty());
    let has_twins = names.clone().collect::<FxHashSet<_>>().len() < names.count();
    let header = |column: usize| match sample.header.as_ref().map(|header| header.cell(column)) {
        None | Some("") => format!("Column {}", column + 1),
        Some(name) if !has_twins => shortened(name, 30),
        Some(name) => match sample.headings.get(column).map_or("", |heading| &heading.qualifier) {
            "" => format!("{} ({})", shortened(name, 30), column + 1),
            symbol => format!("{} ({})", shortened(name, 30), shortened(symbol, 20)),
        },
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

/// With the time of day only if any of the first rows has one.
fn spelled(time: f64, times: &[f64]) -> String {
    let has_clock = times.iter().take(50).any(|time| time % time::DAY != 0.0);
    let clock = if has_clock { format!(" {}", time::clock_text(time)) } else { String::new() };
    format!("{}{clock}", time::long_date_text(time))
}

async fn preview_of_prices(table: &mut Table<'_>, parse_options: &ParseOptions) -> Result<Preview, Fault> {
    let mut scanned = scan(table, parse_options).await?;
    scanned.symbols.retain(|symbol| !symbol.columns.is_empty());
    let (symbols, first) = (scanned.symbols.len(), &scanned.symbols[0]);
    // Of symbols side by side, any may have the wrong columns.
    let bars: Vec<_> = if parse_options.layouts.len() > 1 {
        scanned.symbols.iter().take(2 * ROWS_SHOWN).map(|symbol| (symbol.name.clone(), symbol.columns.bar(0))).collect()
    } else {
        first.columns.bars().take(ROWS_SHOWN).map(|bar| (None, bar)).collect()
    };
    let headers =
        bars[0].0.iter().map(|_| "Symbol").chain(["Time", "Open", "High", "Low", "Close"]).map(String::from).collect();
    let row = |(name, bar): (Option<String>, Bar)| {
        let prices = [bar.open, bar.high, bar.low, bar.close].map(|price| shortened(&price.to_string(), 11));
        name.into_iter().chain([spelled(bar.time, &first.columns.time)]).chain(prices).collect()
    };
    let rows = bars.into_iter().map(row).collect();

    scanned.symbols.truncate(1);
    prices::repair_all(&mut scanned, parse_options).await;
    let times = &scanned.symbols[0].columns.time;
    let (start, end) = times.first().zip(times.last()).ok_or(Cause::NoBars)?;
    let span = format!("{}, {} to {}", counted(times.len(), "bar"), spelled(*start, times), spelled(*end, times));
    let summary = if symbols > 1 { format!("{}, the first with {span}", counted(symbols, "symbol")) } else { span };
    Ok(Preview { summary, headers, rows })
}

async fn preview_of_others(table: &mut Table<'_>, parse_options: &ParseOptions) -> Result<Preview, Fault> {
    let (rows, times, _) = not_prices::scan(table, parse_options).await?;
    let row = |(row, &time): (usize, &f64)| {
        let texts = match &rows {
            TableContent::Articles(file) => {
                vec![&file.rows[row].headline, &file.rows[row].body, &file.rows[row].source]
            }
            TableContent::Ratings(file) => vec![&file.rows[row].firm, &file.rows[row].grade],
            TableContent::Prices(_) | TableContent::Numbers => Vec::new(),
        };
        std::iter::once(spelled(time, &times)).chain(texts.into_iter().map(|text| shortened(text, 40))).collect()
    };
    Ok(Preview {
        summary: counted(times.len(), "row"),
        headers: ["Time"].iter().chain(parse_options.holds.texts()).map(|&header| header.into()).collect(),
        rows: times.iter().enumerate().take(ROWS_SHOWN).map(row).collect(),
    })
}

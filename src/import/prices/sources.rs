//! The symbols of a table whose rows have been repaired, each with its notes.

use std::rc::Rc;

use super::Trust;
use super::repair::missing_opens;
use super::scan::Scanned;
use super::symbol_rows::SymbolRows;
use crate::import::Table;
use crate::import::error::{Cause, Fault};
use crate::import::notes::Note;
use crate::import::parse_options::{Holds, Layout, ParseOptions};
use crate::import::source::{About, Origin, Source};
use crate::import::tables::headings::{Heading, with_ticker};
use crate::series::Series;
use crate::words::{listed, shortened};

pub(super) fn sources(
    table: &Table<'_>,
    parse_options: &ParseOptions,
    scanned: Scanned,
    trust: Trust,
) -> Result<Vec<Source>, Fault> {
    let (shared, document) = (shared_notes(table, parse_options, &scanned, trust), &*table.document);
    // Each set of a wide file records its own columns only, or thousands of symbols would each carry all the others'.
    let common = ParseOptions { layouts: Vec::new(), ..parse_options.clone() };
    let origin = |layout: &Layout| {
        let parse_options = ParseOptions { layouts: vec![layout.clone()], ..common.clone() };
        Rc::new(Origin { path: document.path.clone(), parse_options, is_answer: trust.is_answer })
    };
    let origins: Vec<Rc<Origin>> = parse_options.layouts.iter().map(origin).collect();
    let named_after_file = formerly_unnamed(table, parse_options);
    let source = |(place, rows): (usize, SymbolRows)| {
        let mut notes: Vec<Note> = shared.iter().cloned().chain(rows.notes.to_notes()).collect();
        notes.extend(
            rows.was_shuffled.then(|| Note::general("The rows were not in order, and were sorted by time.".into())),
        );
        notes.extend((parse_options.holds == Holds::Bars).then(|| missing_opens(&rows.columns)).flatten());
        notes.sort_by_key(|note| note.line.unwrap_or(u32::MAX));
        let about = About {
            former_name: rows
                .name
                .clone()
                .filter(|_| named_after_file != Some(place))
                .unwrap_or_else(|| document.former_title.clone()),
            name: rows.name.unwrap_or_else(|| document.title.clone()),
            notes,
            splits: Vec::new(),
            zone: scanned.zone,
            origin: origins.get(place).unwrap_or(&origins[0]).clone(),
        };
        let series = Series::new(rows.columns, rows.offsets).map_err(Fault::unreadable)?;
        Ok(Source::new(about, series, rows.adjusted_closes, &rows.lines))
    };
    let symbols = scanned.symbols.into_iter().enumerate().filter(|(_, rows)| !rows.columns.is_empty());
    let sources = symbols.map(source).collect::<Result<Vec<_>, Fault>>()?;
    if sources.is_empty() { Err(Cause::NoBars.into()) } else { Ok(sources) }
}

/// The set of prices that storage format 1 named after its file, since it took the ticker for a word: `DE.Open`.
fn formerly_unnamed(table: &Table<'_>, parse_options: &ParseOptions) -> Option<usize> {
    let (header, layouts) = (table.sample.header.as_ref()?, &parse_options.layouts);
    layouts.iter().position(|layout| {
        let cell = header.cell(layout.prices[0]);
        let (with_ticker, without) = (with_ticker(cell).map(|heading| heading.qualifier), Heading::of(cell));
        let was_read = without.price().is_some() || layouts.len() == 1;
        layout.name.is_some() && with_ticker == layout.name && without.qualifier.is_empty() && was_read
    })
}

fn shared_notes(table: &Table<'_>, parse_options: &ParseOptions, scanned: &Scanned, trust: Trust) -> Vec<Note> {
    let (headings, prices) = (&table.sample.headings, parse_options.layouts[0].prices);
    let mut texts = Vec::new();
    if parse_options.holds == Holds::Ticks {
        texts.push(format!("The candles are made of the trades or quotes in column {}.", prices[3] + 1));
    } else if !trust.is_named && !trust.is_answer {
        let columns = listed(&prices.map(|column| (column + 1).to_string()));
        texts.push(format!(
            "No header names all four prices, so the values decided: open, high, low and close are columns {columns}."
        ));
    }
    let side = headings.get(prices[0]).map(|heading| heading.qualifier.to_lowercase());
    if let Some(side) = side.filter(|side| matches!(side.as_str(), "bid" | "mid" | "ask")) {
        texts.push(format!("The {side} prices were used."));
    }
    let heading = |column: usize| headings.get(column).filter(|heading| heading.price().is_some());
    let alike = (0..headings.len()).filter(|&column| heading(column) == heading(prices[0]));
    if trust.is_named && alike.count() > parse_options.layouts.len() {
        texts.push("Several sets of prices have the same headings, and not all were read.".into());
    }
    let empty = scanned.symbols.iter().filter(|symbol| symbol.columns.is_empty());
    let empty: Vec<String> = empty.filter_map(|symbol| symbol.name.clone()).collect();
    if !empty.is_empty() {
        texts.push(format!("Left out for having no prices: {}.", shortened(&listed(&empty), 300)));
    }
    scanned.notes.to_notes().chain(texts.into_iter().map(Note::general)).collect()
}

//! The numeric columns that symbols have besides their prices: those of their own files, and those of files that have
//! only times and numbers. They are known by name, and read only when one is used.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::context::Context;
use super::job::JobError;
use super::transport::Blob;
use super::workspace::{FileId, SymbolId};
use super::{OpenSymbol, State};
use crate::analysis::Analysis;
use crate::dated::{Place, Stamp, names_symbol};
use crate::import::{ColumnAddress, Input, ParseOptions, TableInfo, limits, read_column};
use crate::setups::variants::QUOTES;
use crate::task::yield_now;

/// Where one file has a column.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ColumnSource {
    file: String,
    blob: Blob,
    path: String,
    parse_options: ParseOptions,
    column: usize,
    this_year: i16,
    /// The symbols whose prices come from there, each with what the file calls it. None in a file of numbers.
    owners: Vec<(SymbolId, String)>,
}

/// A table, with the symbol and the part of it that it gave, if any.
type Table<'a> = (FileId, &'a Rc<TableInfo>, Option<(&'a OpenSymbol, usize)>);

impl State {
    fn tables<'a>(&'a self, symbols: &'a [OpenSymbol]) -> impl Iterator<Item = Table<'a>> {
        let parts = symbols.iter().flat_map(|symbol| (0..symbol.parts.len()).map(move |part| (symbol, part)));
        let own = parts.filter_map(|(symbol, part)| {
            let file = symbol.files[part];
            Some((
                file,
                self.open.reads.get(&file)?.table(&symbol.parts[part].about.origin.path)?,
                Some((symbol, part)),
            ))
        });
        own.chain(self.open.numbers.iter().map(|(item, table)| (item.file, table, None)))
    }

    pub fn column_names(&self, symbols: &[OpenSymbol]) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for (_, name) in self.tables(symbols).flat_map(|(_, table, _)| &table.other_columns) {
            if !names.contains(name) && names.len() < limits::OTHER_COLUMNS {
                names.push(name.clone());
            }
        }
        names
    }

    /// The columns that these texts of the setup language name, each with where these symbols have it.
    pub(super) fn columns_named_in(&self, texts: &[&str], symbols: &[OpenSymbol]) -> Vec<(String, Vec<ColumnSource>)> {
        let names = if texts.iter().any(|text| text.contains(QUOTES)) {
            self.column_names(&self.open.symbols)
        } else {
            Vec::new()
        };
        let is_named = |name: &String| {
            texts.iter().any(|text| text.match_indices(name).any(|(at, _)| text[..at].ends_with(QUOTES)))
        };
        names.into_iter().filter(is_named).map(|name| (name.clone(), self.column_sources(&name, symbols))).collect()
    }

    /// Every table that has a column of this name, once. Where two have a value for one time, the later counts.
    pub(super) fn column_sources(&self, name: &str, symbols: &[OpenSymbol]) -> Vec<ColumnSource> {
        let (mut sources, mut places) = (Vec::<ColumnSource>::new(), FxHashMap::default());
        for (file, table, part) in self.tables(symbols) {
            let Some(&(column, _)) = table.other_columns.iter().find(|column| column.1 == name) else { continue };
            let about = part.map(|(symbol, part)| &symbol.parts[part].about);
            let source = || {
                let entry = self.workspace.contents.file(file)?;
                sources.push(ColumnSource {
                    file: entry.name.clone(),
                    blob: self.library.blob(entry)?.clone(),
                    path: table.path.clone(),
                    parse_options: about.map_or(&table.parse_options, |about| &about.origin.parse_options).clone(),
                    column,
                    this_year: self.this_year(),
                    owners: Vec::new(),
                });
                Some(sources.len() - 1)
            };
            if let Some(place) = *places.entry((file, &table.path)).or_insert_with(source) {
                sources[place]
                    .owners
                    .extend(part.zip(about).map(|((symbol, _), about)| (symbol.id, about.name.clone())));
            }
        }
        sources
    }
}

/// A column's rows, by the symbol that they name in lower case. That is empty where the table names none.
type Rows = FxHashMap<String, Vec<(Stamp, f64)>>;

impl ColumnSource {
    async fn read(&self, context: &Context) -> Result<Rows, JobError> {
        let bytes = context.open_files(std::slice::from_ref(&self.blob))?.pop().ok_or(JobError::UnreadableFiles)?;
        let Self { path, parse_options, column, this_year, .. } = self;
        let address = ColumnAddress { path, parse_options, column: *column, this_year: *this_year };
        let mut rows = Rows::default();
        let mut take =
            |symbol: &str, stamp, value| rows.entry(symbol.to_ascii_lowercase()).or_default().push((stamp, value));
        let input = Input { name: self.file.clone(), bytes };
        read_column(&input, address, &mut take, &Default::default()).await.map_err(|_| JobError::UnreadableFiles)?;
        Ok(rows)
    }
}

/// For each symbol, one value for each of its analysed bars, or NaN. A resampled bar has the last of its period.
pub async fn column_values(
    sources: &[ColumnSource],
    symbols: &[(SymbolId, &Analysis)],
    context: &Context,
) -> Result<Vec<Vec<f64>>, JobError> {
    let none = |(_, analysis): &(SymbolId, &Analysis)| vec![(f64::NEG_INFINITY, f64::NAN); analysis.series.len()];
    let mut latest: Vec<_> = symbols.iter().map(none).collect();
    let numbers: FxHashMap<SymbolId, usize> = symbols.iter().map(|symbol| symbol.0).zip(0..).collect();
    for source in sources {
        let rows = source.read(context).await?;
        for (id, name) in &source.owners {
            let Some(&number) = numbers.get(id) else { continue };
            let own = ["", &name.to_ascii_lowercase()].map(|name| rows.get(name));
            place(own.into_iter().flatten().flatten().collect(), symbols[number].1, &mut latest[number]).await;
        }
        for ((_, analysis), latest) in symbols.iter().zip(&mut latest).filter(|_| source.owners.is_empty()) {
            let is_about = names_symbol(&analysis.source.about.name);
            place(
                rows.iter().filter(|(name, _)| is_about(name)).flat_map(|(_, rows)| rows).collect(),
                analysis,
                latest,
            )
            .await;
        }
    }
    Ok(latest.into_iter().map(|bars| bars.into_iter().map(|(_, value)| value).collect()).collect())
}

/// Keeps each bar's latest row, as its time and value.
async fn place(rows: Vec<&(Stamp, f64)>, analysis: &Analysis, latest: &mut [(f64, f64)]) {
    let is_daily = rows.iter().all(|(stamp, _)| stamp.is_date_only());
    for some in rows.chunks(1 << 14) {
        for &&(stamp, value) in some {
            match analysis.placer.place_figure(stamp, is_daily) {
                Place::Bar(bar) if stamp.time >= latest[bar].0 => latest[bar] = (stamp.time, value),
                _ => {}
            }
        }
        yield_now().await;
    }
}

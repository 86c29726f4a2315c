//! The numeric columns that the shown symbol has besides its prices: those of its own files, and those of files that have
//! only times and numbers. They are known by name, and read only when one is used.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::State;
use super::context::Context;
use super::job::JobError;
use super::transport::Blob;
use super::workspace::FileId;
use crate::analysis::Analysis;
use crate::dated::{Place, Stamp, names_symbol};
use crate::import::{ColumnAddress, Input, ParseOptions, TableInfo, limits, read_column};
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
    /// What the file calls the symbol, if its prices come from there.
    own_name: Option<String>,
}

impl State {
    /// Each with its file, and with the part of the symbol that it gave.
    fn tables(&self) -> Vec<(FileId, &Rc<TableInfo>, Option<usize>)> {
        let Some(symbol) = self.symbol() else { return Vec::new() };
        let own = symbol.files.iter().enumerate().filter_map(|(part, file)| {
            Some((*file, self.open.reads.get(file)?.table(&symbol.parts[part].about.origin.path)?, Some(part)))
        });
        own.chain(self.open.numbers.iter().map(|(item, table)| (item.file, table, None))).collect()
    }

    pub fn column_names(&self) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for (_, name) in self.tables().into_iter().flat_map(|(_, table, _)| &table.other_columns) {
            if !names.contains(name) && names.len() < limits::OTHER_COLUMNS {
                names.push(name.clone());
            }
        }
        names
    }

    /// Every file that has a column of this name. Where two have a value for one time, the later counts.
    pub(super) fn column_sources(&self, name: &str) -> Vec<ColumnSource> {
        let source = |(file, table, part): (FileId, &Rc<TableInfo>, Option<usize>)| {
            let (column, _) = *table.other_columns.iter().find(|column| column.1 == name)?;
            let (entry, about) = (
                self.workspace.contents.file(file)?,
                self.symbol().zip(part).map(|(symbol, part)| &symbol.parts[part].about),
            );
            Some(ColumnSource {
                file: entry.name.clone(),
                blob: self.library.blob(entry)?.clone(),
                path: table.path.clone(),
                parse_options: about.map_or(&table.parse_options, |about| &about.origin.parse_options).clone(),
                column,
                this_year: self.this_year(),
                own_name: about.map(|about| about.name.clone()),
            })
        };
        self.tables().into_iter().filter_map(source).collect()
    }
}

/// One value for each of the analysed bars, or NaN. A resampled bar has the last of its period.
pub async fn column_values(
    sources: &[ColumnSource],
    analysis: &Analysis,
    context: &Context,
) -> Result<Vec<f64>, JobError> {
    let mut latest = vec![(f64::NEG_INFINITY, f64::NAN); analysis.series.len()];
    let is_about = names_symbol(&analysis.source.about.name);
    let files = context.open_files(&sources.iter().map(|source| source.blob.clone()).collect::<Vec<_>>())?;
    for (source, bytes) in sources.iter().zip(files) {
        let mut rows: Vec<(Stamp, f64)> = Vec::new();
        let mut take = |symbol: &str, stamp, value| {
            let is_own = |name: &String| symbol.is_empty() || symbol.eq_ignore_ascii_case(name);
            rows.extend(source.own_name.as_ref().map_or_else(|| is_about(symbol), is_own).then_some((stamp, value)));
        };
        let ColumnSource { path, parse_options, column, this_year, .. } = source;
        let address = ColumnAddress { path, parse_options, column: *column, this_year: *this_year };
        let input = Input { name: source.file.clone(), bytes };
        read_column(&input, address, &mut take, &context.progress).await.map_err(|_| JobError::UnreadableFiles)?;

        let is_daily = rows.iter().all(|(stamp, _)| stamp.is_date_only());
        for some in rows.chunks(1 << 14) {
            for &(stamp, value) in some {
                match analysis.placer.place_figure(stamp, is_daily) {
                    Place::Bar(bar) if stamp.time >= latest[bar].0 => latest[bar] = (stamp.time, value),
                    _ => {}
                }
            }
            yield_now().await;
        }
    }
    Ok(latest.into_iter().map(|(_, value)| value).collect())
}

//! The tables in a JSON file as CSV text, so that they are read by the same rules as any other.
//!
//! Values stay slices of the file's text, which keeps every digit and takes a tenth of the memory of a parsed tree.

use std::borrow::Cow;
use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

use super::sheet::{Sheet, SheetWriter};
use crate::import::cells::date::is_calendar_date;
use crate::import::error::{Cause, Fault};
use crate::import::limits;
use crate::import::tables::headings::{Heading, Role};
use crate::task::Progress;

const MOST_DEPTH: usize = 8;
/// The keys under which a list names the columns of the rows beside it.
const HEADER_KEYS: [&str; 5] = ["columns", "column_names", "fields", "header", "headers"];

type Value<'a> = &'a RawValue;

/// An object's keys and values, in the file's order.
struct Entries<'a>(Vec<(Value<'a>, Value<'a>)>);

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries<'de> {
    type Value = Self;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

fn entries(value: Value<'_>) -> Option<Vec<(Value<'_>, Value<'_>)>> {
    value.get().starts_with('{').then(|| serde_json::from_str(value.get()).ok().map(|Entries(entries)| entries))?
}

fn items(value: Value<'_>) -> Option<Vec<Value<'_>>> {
    value.get().starts_with('[').then(|| serde_json::from_str(value.get()).ok())?
}

fn is_scalar(value: Value<'_>) -> bool {
    !value.get().starts_with(['{', '['])
}

fn text(value: Value<'_>) -> Cow<'_, str> {
    match value.get() {
        "null" => "".into(),
        raw if !raw.starts_with('"') => raw.into(),
        raw if !raw.contains('\\') => raw[1..raw.len() - 1].into(),
        raw => serde_json::from_str::<String>(raw).unwrap_or_default().into(),
    }
}

/// A named list with one value for each row.
type Column<'a> = (String, Vec<Value<'a>>);

#[derive(Default)]
struct Table<'a> {
    key: String,
    columns: Vec<Column<'a>>,
    /// Arrays or objects, whose cells follow those of the columns.
    rows: Vec<Value<'a>>,
    /// For rows that are arrays.
    header: Vec<String>,
}

impl Table<'_> {
    fn count(&self) -> usize {
        self.columns.first().map_or(self.rows.len(), |column| column.1.len())
    }

    fn width(&self) -> usize {
        let mut width = self.columns.len();
        self.rows.first().into_iter().for_each(|row| cells(row, "", 0, &mut |_, _| width += 1));
        width
    }
}

/// Gives each cell of a row with its name, which is empty in an array. A nested object's are named as `mid.open`.
fn cells<'a>(row: Value<'a>, prefix: &str, depth: usize, take: &mut dyn FnMut(&str, Cow<'a, str>)) {
    match (entries(row), items(row)) {
        (Some(entries), _) if depth < 3 => {
            for (key, value) in entries {
                let name = if depth == 0 { text(key) } else { format!("{prefix}.{}", text(key)).into() };
                cells(value, &name, depth + 1, take);
            }
        }
        (_, Some(items)) if depth == 0 => items.into_iter().for_each(|item| cells(item, "", 3, take)),
        (_, Some(items)) => {
            let words: Vec<_> = items.into_iter().take(20).filter(|item| is_scalar(item)).map(text).collect();
            take(prefix, words.join(" ").into());
        }
        (Some(_), _) => take(prefix, "".into()),
        (None, None) => take(prefix, text(row)),
    }
}

/// Adds the tables in a list, and returns the columns that belong to none yet.
fn search_list<'a>(key: &str, list: Vec<Value<'a>>, depth: usize, tables: &mut Vec<Table<'a>>) -> Vec<Column<'a>> {
    let Some(&first) = list.first() else { return Vec::new() };
    if is_scalar(first) {
        return vec![(key.into(), list)];
    }
    let mut columns = Vec::new();
    // Its objects may each wrap a table, as for several symbols.
    if first.get().starts_with('{') && first.get().contains('[') && list.len() <= limits::SYMBOLS {
        columns = list.iter().flat_map(|item| search(key, item, depth + 1, tables)).collect();
        columns.retain(|_| list.len() == 1);
    }
    tables.push(Table { key: key.into(), rows: list, ..Table::default() });
    columns
}

fn search<'a>(key: &str, value: Value<'a>, depth: usize, tables: &mut Vec<Table<'a>>) -> Vec<Column<'a>> {
    if depth > MOST_DEPTH {
        return Vec::new();
    }
    let Some(entries) = entries(value) else {
        return items(value).map_or(Vec::new(), |list| search_list(key, list, depth, tables));
    };
    let is_time = |key: &str| is_calendar_date(key.as_bytes()) || (key.len() >= 9 && key.parse::<i64>().is_ok());
    if !entries.is_empty() && entries.iter().take(20).all(|(key, _)| is_time(&text(key))) {
        let (times, values): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        if is_scalar(values[0]) {
            return vec![("date".into(), times), (key.into(), values)];
        }
        tables.push(Table { key: key.into(), columns: vec![("date".into(), times)], rows: values, header: Vec::new() });
        return Vec::new();
    }
    // pandas writes a column of a frame with no date index by the rows' numbers.
    let is_numbered = |(key, value): &(Value<'_>, Value<'_>)| is_scalar(value) && text(key).parse::<u32>().is_ok();
    if !entries.is_empty() && entries.iter().take(20).all(is_numbered) {
        return vec![(key.into(), entries.into_iter().map(|(_, value)| value).collect())];
    }

    let names_symbol = |key: Value<'_>| Heading::of(&text(key)).role == Some(Role::Symbol);
    let symbol = entries.iter().take(20).find(|(key, value)| value.get().starts_with('"') && names_symbol(key));
    let (symbol, found) = (symbol.map(|(_, name)| text(name)), tables.len());
    let mut columns: Vec<Column<'a>> = Vec::new();
    for (key, value) in entries.iter().filter(|(_, value)| !is_scalar(value)) {
        columns.extend(search(&text(key), value, depth + 1, tables));
    }
    if let [table] = &mut tables[found..] {
        // `{"AAPL": {"bars": […]}}` and `{"symbol": "AAPL", "bars": […]}` are both AAPL's.
        table.key = symbol.as_deref().unwrap_or(if depth == 1 { key } else { &table.key }).into();
        let header = columns.iter().find(|column| HEADER_KEYS.contains(&&*column.0));
        table.header.extend(header.into_iter().flat_map(|column| &column.1).map(|name| text(name).into_owned()));
        let is_index = |column: &mut Column<'_>| column.0 == "index" && column.1.len() == table.rows.len();
        table.columns.extend(columns.extract_if(.., is_index));
    }
    let is_times = |column: &Column<'_>| Heading::of(&column.0).role == Some(Role::Time);
    if let Some(count) = columns.iter().find(|column| is_times(column)).map(|column| column.1.len())
        && columns.iter().filter(|column| column.1.len() == count && !is_times(column)).count() > 1
    {
        let mut names = rustc_hash::FxHashSet::default();
        columns.retain(|column| column.1.len() == count && names.insert(column.0.clone()));
        tables.push(Table { key: symbol.as_deref().unwrap_or(key).into(), columns, ..Table::default() });
        return Vec::new();
    }
    columns
}

async fn write(table: &Table<'_>, writer: &mut SheetWriter, progress: &Progress) -> Result<Sheet, Fault> {
    let mut header: Vec<String> = table.columns.iter().map(|column| column.0.clone()).collect();
    header.extend(table.header.iter().cloned());
    let (mut places, mut record) = (FxHashMap::<String, usize>::default(), Vec::new());
    for row in 0..table.count() {
        record.extend(table.columns.iter().map(|column| text(column.1[row])));
        let mut take = |name: &str, cell| {
            // Objects nearly always list their keys in one order.
            if name.is_empty() || header.get(record.len()).is_some_and(|next| next == name) {
                return record.push(cell);
            }
            let place = *places.entry(name.into()).or_insert_with(|| {
                header.push(name.into());
                header.len() - 1
            });
            record.resize(record.len().max(place + 1), Cow::default());
            record[place] = cell;
        };
        table.rows.get(row).into_iter().for_each(|value| cells(value, "", 0, &mut take));
        writer.write_row(record.drain(..))?;
        if row.is_multiple_of(2048) {
            progress.reach(row as f64 / table.count() as f64).await;
        }
    }
    // Arrays beside a list of dates have names for only some of their cells.
    let has_header = header.len() >= table.width();
    writer.finish(table.key.clone(), has_header.then_some(header))
}

/// Whether a text begins as JSON does.
pub fn begins(start: &[u8]) -> bool {
    match start.trim_ascii_start() {
        [b'{', ..] => true,
        [b'[', rest @ ..] => rest.trim_ascii_start().first().is_none_or(|next| b"[]{\"-0123456789".contains(next)),
        _ => false,
    }
}

fn values(json: &str) -> serde_json::Result<Vec<Value<'_>>> {
    serde_json::Deserializer::from_str(json).into_iter().collect()
}

/// Python writes a missing number as NaN, which is not JSON.
fn with_nulls(json: &str) -> String {
    let words = ["NaN", "-Infinity", "Infinity"];
    words.iter().fold(json.into(), |json: String, word| {
        let mut pieces = json.split(word);
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |text, piece| {
            let is_value =
                text.trim_end().ends_with([':', ',', '[']) && piece.trim_start().starts_with([',', ']', '}']);
            text + if is_value { "null" } else { word } + piece
        })
    })
}

/// The largest table, and any others of its shape. Several values in a row, as one to a line, are a list.
pub async fn tables_as_csv(json: &str, progress: &Progress) -> Result<Vec<Sheet>, Fault> {
    let (mut tables, mended) = (Vec::new(), OnceCell::new());
    let values = values(json).or_else(|_| values(mended.get_or_init(|| with_nulls(json))));
    match values.map_err(Fault::unreadable)? {
        values if values.len() == 1 => search("", values[0], 0, &mut tables),
        values => search_list("", values, 0, &mut tables),
    };
    let largest = tables.iter().max_by_key(|table| table.count() * table.width());
    let width = largest.map(Table::width).filter(|width| *width > 1).ok_or_else(|| Cause::quoting(json))?;
    tables.retain(|table| table.width() == width);
    if tables.len() > limits::SYMBOLS {
        return Err(Cause::ManySymbols.into());
    }
    let (mut writer, mut sheets) = (SheetWriter::default(), Vec::new());
    for (place, table) in tables.iter().enumerate() {
        sheets.push(write(table, &mut writer, &progress.part(place, tables.len())).await?);
    }
    Ok(sheets)
}

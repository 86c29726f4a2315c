//! The start of a table: its separator, its header, and enough rows to guess the columns from.

use std::io::Read;

use compact_str::CompactString;

use super::dialect::guess_dialect;
use super::headings::{Heading, Role, of_header};
use super::rows::{Rows, count_of};
use crate::clock::{Zone, ZoneName};
use crate::import::cells::date::{is_calendar_date, is_clock};
use crate::import::cells::is_value;
use crate::import::cells::number::{in_fractions, number};
use crate::import::containers::document::Document;
use crate::import::error::{Cause, Fault};
use crate::import::parse_options::{Decimal, Dialect, TimeColumns};

const SAMPLE_BYTES: u64 = 128 * 1024;
const SAMPLE_ROWS: usize = 400;

#[derive(Clone)]
pub struct Line {
    pub number: u32,
    pub cells: Vec<CompactString>,
}

impl Line {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", CompactString::as_str)
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// The cells that are numbers or times.
    fn values(&self) -> usize {
        self.cells.iter().filter(|cell| is_value(cell.as_bytes())).count()
    }

    fn has_date(&self) -> bool {
        self.cells.iter().any(|cell| is_calendar_date(cell.as_bytes()))
    }

    /// `Ticker,AAPL,AAPL`, whose symbols may be numbers.
    fn is_symbol_row(&self) -> bool {
        Heading::of(self.cell(0)) == Heading { role: Some(Role::Symbol), ..Heading::default() }
    }

    /// How many of open, high, low and close it names.
    pub fn prices_named(&self) -> usize {
        let prices: Vec<usize> = of_header(&self.cells).iter().filter_map(Heading::price).collect();
        (0..4).filter(|price| prices.contains(price)).count()
    }
}

pub struct Sample {
    pub dialect: Dialect,
    /// The row that names the columns.
    pub header: Option<Line>,
    pub headings: Vec<Heading>,
    /// Lines before this one are a title.
    pub table_start: u32,
    /// Lines from this one on are data.
    pub data_start: u32,
    pub rows: Vec<Line>,
    pub has_quotes: bool,
}

impl Sample {
    pub fn of(document: &mut Document, dialect: Option<Dialect>) -> Result<Self, Fault> {
        let (mut text, first_line) = (Vec::new(), document.first_line);
        let mut source = document.text()?;
        source.by_ref().take(SAMPLE_BYTES).read_to_end(&mut text)?;
        let is_whole = (text.len() as u64) < SAMPLE_BYTES;
        // Very wide rows need a longer sample.
        if !is_whole && count_of(b'\r', &text) + count_of(b'\n', &text) < 60 {
            source.take(32 * SAMPLE_BYTES).read_to_end(&mut text)?;
        }
        check_is_table(&text)?;
        let dialect = dialect.unwrap_or_else(|| guess_dialect(&text));
        let mut lines = lines(Rows::new(&text[..], dialect).starting_at(first_line))?;
        if !is_whole && lines.len() > 1 {
            lines.pop();
        }
        if lines.is_empty() {
            return Err(Cause::Empty.into());
        }
        let count = |marks: &[u8]| marks.iter().map(|&mark| count_of(mark, &text)).sum::<usize>();
        if matches!(&lines[..], [only] if only.values() + only.prices_named() == 0)
            && count(b" ") > 2 * count(b",;\t") + 1
        {
            return Err(Cause::quoting(&String::from_utf8_lossy(&text)).into());
        }
        Ok(Self::shaped(lines, dialect, count_of(b'"', &text) > 0))
    }

    fn shaped(mut lines: Vec<Line>, dialect: Dialect, has_quotes: bool) -> Self {
        let mut values: Vec<usize> = lines.iter().step_by(lines.len() / 40 + 1).map(Line::values).collect();
        values.sort_unstable();
        let usual_values = values[values.len() * 3 / 4].clamp(1, 5);
        let is_numbering = |line: &Line| {
            line.cells.iter().filter(|cell| !cell.is_empty()).zip(0..).all(|(cell, index)| cell.parse() == Ok(index))
        };
        // A title with a date in it has one cell.
        let least_cells = lines[lines.len() * 3 / 4].filled().min(2);
        let is_data = |line: &Line| {
            line.values() >= usual_values
                && line.filled() >= least_cells
                && !line.is_symbol_row()
                && !is_numbering(line)
        };
        let first_data = lines.iter().position(is_data).unwrap_or(lines.len());
        let data_width = lines.get(first_data).map_or(1, Line::filled);

        let above = || lines[..first_data].iter().enumerate().rev();
        let mut named = above().filter(|(_, line)| line.prices_named() >= 2 && line.values() < 2);
        // LOW and OPEN are tickers too, so a row of tickers gives way to the one above it.
        let named = named.next().map(|nearest| {
            let names_more = |(_, line): &(usize, &Line)| line.prices_named() > nearest.1.prices_named();
            named.next().filter(|above| nearest.1.is_symbol_row() && names_more(above)).unwrap_or(nearest)
        });
        let is_wordy = |line: &Line| (line.values() == 0 || is_numbering(line)) && line.filled() * 3 >= data_width * 2;
        let header = named
            .or_else(|| above().take(3).filter(|(_, line)| is_wordy(line)).max_by_key(|(_, line)| line.prices_named()));
        let Some((header, _)) = header else {
            let is_dated_row = |line: &Line| line.has_date() && line.cells.len() >= data_width;
            let start = first_data - lines[..first_data].iter().rev().take_while(|line| is_dated_row(line)).count();
            let rows = lines.split_off(start);
            let start = rows.first().map_or(u32::MAX, |line| line.number);
            let headings = vec![Heading::default(); rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)];
            return Self { dialect, header: None, headings, table_start: start, data_start: start, rows, has_quotes };
        };

        let is_subheader = |line: &&Line| line.is_symbol_row() || line.values() == 0;
        let end = header + 1 + lines[header + 1..first_data].iter().take(2).take_while(is_subheader).count();
        let rows = lines.split_off(end);
        let (headings, symbol_row) = headings(&lines, header);
        let table_start = lines[symbol_row.map_or(header, |row| row.min(header))].number;
        let data_start = lines[end - 1].number + 1;
        Self { dialect, header: Some(lines.swap_remove(header)), headings, table_start, data_start, rows, has_quotes }
            .aligned()
    }

    /// Gives the header the heading that it lacks, if every row has one cell more: over R's row names, over a time of
    /// day, or over the year of a date with a bare comma in it.
    fn aligned(mut self) -> Self {
        let Some(header) = &mut self.header else { return self };
        let width = header.cells.len();
        let all = |test: &dyn Fn(&Line) -> bool| !self.rows.is_empty() && self.rows.iter().take(20).all(test);
        if !all(&|row| row.cells.len() == width + 1 && !row.cell(width).is_empty()) {
            return self;
        }
        let is_date = |row: &Line, column: usize| is_calendar_date(row.cell(column).as_bytes());
        let starts_right = |row: &Line| match self.headings[0].role {
            Some(Role::Time) => !is_date(row, 0) && is_date(row, 1),
            Some(Role::Price(_)) => is_date(row, 0),
            _ => false,
        };
        let date = self.headings.iter().position(|heading| heading.role == Some(Role::Time)).unwrap_or(0);
        let lacks_year = |row: &Line| {
            row.cell(date).contains(char::is_alphabetic)
                && is_calendar_date(format!("{} {}", row.cell(date), row.cell(date + 1)).as_bytes())
        };
        let (column, role) = if all(&starts_right) {
            (0, None)
        } else if all(&|row| is_date(row, date) && is_clock(row.cell(date + 1).as_bytes())) {
            (date + 1, Some(Role::Time))
        } else if all(&lacks_year) {
            (date + 1, Some(Role::Year))
        } else {
            return self;
        };
        header.cells.insert(column, CompactString::default());
        self.headings.insert(column, Heading { role, ..Heading::default() });
        self
    }

    /// The cells of a column that are not empty.
    pub fn column(&self, column: usize) -> impl Iterator<Item = &[u8]> + Clone {
        self.rows.iter().map(move |row| row.cell(column).as_bytes()).filter(|cell| !cell.is_empty())
    }

    /// The share of a column's first cells that pass a test.
    pub fn share(&self, column: usize, test: impl Fn(&[u8]) -> bool) -> f64 {
        let cells = self.column(column).take(40);
        cells.clone().filter(|cell| test(cell)).count() as f64 / cells.count().max(1) as f64
    }

    /// The decimal mark that more of these columns' first cells can be read with.
    pub fn likelier_mark(&self, columns: &[usize]) -> Decimal {
        // 110'165 is also how the Swiss group digits, but theirs do not all stay under 320.
        let cells = columns.iter().flat_map(|&column| self.column(column));
        let marked: Vec<&[u8]> = cells.filter(|cell| cell.contains(&b'\'')).collect();
        let is_sure = marked.len() > 20 || marked.iter().any(|cell| number(cell, Decimal::Point).is_none());
        if is_sure && marked.iter().all(|cell| in_fractions(cell).is_some()) {
            return Decimal::ThirtySeconds;
        }
        let readable =
            |mark| columns.iter().map(|&column| self.share(column, |cell| number(cell, mark).is_some())).sum::<f64>();
        let by_point = readable(Decimal::Point);
        if by_point < columns.len() as f64 && readable(Decimal::Comma) > by_point {
            Decimal::Comma
        } else {
            Decimal::Point
        }
    }

    /// The zone that a time column's heading names: `Time (UTC)`, `created_utc`, `Date US/Eastern`.
    pub fn zone(&self, time: &TimeColumns) -> Option<Zone> {
        let headings = time.columns.iter().filter_map(|&column| Some(self.header.as_ref()?.cell(column)));
        // GMT+3 is not GMT.
        let plain = headings.filter(|heading| !heading.contains(|sign: char| sign.is_ascii_digit()));
        let words = plain.flat_map(|heading| heading.split([' ', '(', ')', '[', ']', '<', '>']));
        let zone = |word: &str| ZoneName::of(word)?.zone;
        // In French it is "and".
        let mut words = words.filter(|word| *word != "et");
        words.find_map(|word| zone(word).or_else(|| word.to_ascii_uppercase().split('_').find_map(zone)))
    }

    /// Identifies the table's layout: its separator and header, or its number of columns if it has no header.
    pub fn signature(&self) -> String {
        let names = self.header.as_ref().map(|header| header.cells.join("|").to_lowercase());
        format!("{}{}", self.dialect.separator, names.unwrap_or_else(|| self.headings.len().to_string()))
    }
}

fn check_is_table(text: &[u8]) -> Result<(), Cause> {
    let start = text.trim_ascii_start();
    let begins =
        |prefix: &str| start.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()));
    let format = if count_of(0, text) * 50 > text.len() {
        "binary data, or UTF-16 text without its byte-order mark"
    } else if ["<!doctype", "<html", "<?xml", "<table"].into_iter().any(begins) {
        "a web page or XML"
    } else {
        return Ok(());
    };
    Err(Cause::OtherFormat(format))
}

fn lines(mut rows: Rows<&[u8]>) -> Result<Vec<Line>, Fault> {
    let mut lines = Vec::new();
    while lines.len() < SAMPLE_ROWS {
        let Some(row) = rows.next_row()? else { break };
        if row.width() > 0 {
            lines.push(Line { number: row.line, cells: row.strings() });
        }
    }
    Ok(lines)
}

/// The headings of a header of one to three rows, and which row, if any, gave them their symbols.
fn headings(block: &[Line], header: usize) -> (Vec<Heading>, Option<usize>) {
    let mut headings: Vec<Heading> = of_header(&block[header].cells);
    let first_price = headings.iter().position(|heading| heading.price().is_some() && !heading.is_weak).unwrap_or(0);
    if block[header].prices_named() < 3 {
        // C is the close only among O, H and L.
        headings
            .iter_mut()
            .zip(&block[header].cells)
            .filter(|(_, cell)| cell.len() == 1)
            .for_each(|(heading, _)| *heading = Heading::default());
    }
    let neighbours = || [header + 1, header.wrapping_sub(1)].into_iter().filter(|&row| row < block.len());
    let names_several = |row: &Line| {
        let mut names = row.cells.iter().skip(first_price).filter(|cell| !cell.is_empty());
        names.next().is_some_and(|first| names.any(|name| name != first))
    };
    let plain_opens = headings.iter().filter(|heading| heading.price() == Some(0) && !heading.is_adjusted).count();
    let is_wide = plain_opens > 1 || (block[header].cell(first_price + 1).is_empty() && headings.len() > 8);
    let symbol_row = neighbours().filter(|&row| !block[row].cell(first_price).is_empty()).find(|&row| {
        (block[row].cells.len() > 4 && block[row].is_symbol_row()) || (is_wide && names_several(&block[row]))
    });

    if let Some(row) = symbol_row.map(|row| &block[row]) {
        // A spreadsheet writes a merged cell once, at its left.
        headings.resize(headings.len().max(row.cells.len()), Heading::default());
        let mut symbol = "";
        for column in 0..headings.len() {
            if !row.cell(column).is_empty() {
                symbol = row.cell(column);
                if column > first_price && block[header].cell(column).is_empty() {
                    headings[column] = headings[column - 1].clone();
                }
            }
            headings[column].qualifier = symbol.into();
        }
    }
    for line in &block[header + 1..] {
        let times = line.cells.iter().map(|cell| Heading::of(cell)).zip(&mut headings);
        times
            .filter(|(below, _)| below.role == Some(Role::Time) && line.filled() <= 2)
            .for_each(|(below, heading)| *heading = below);
    }
    (headings, symbol_row)
}

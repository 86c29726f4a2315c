//! Parsing every row of a table into columns under one set of options, and noting the rows that do not fit.

use rustc_hash::FxHashMap;

use super::symbol_rows::SymbolRows;
use super::{tick_columns, ticks};
use crate::clock::Zone;
use crate::dated::Stamp;
use crate::import::cells::date::{DateReader, is_calendar_date};
use crate::import::cells::number::{any_number, is_missing, number};
use crate::import::error::{Cause, Fault};
use crate::import::notes::{NoteCollector, NoteKind};
use crate::import::parse_options::{DateStyle, Holds, Layout, PRICE_NAMES, ParseOptions};
use crate::import::tables::date_styles::Misfits;
use crate::import::tables::headings::{Heading, of_header};
use crate::import::tables::rows::{Row, Rows};
use crate::import::tables::sample::{Line, Sample};
use crate::import::{Table, limits};
use crate::series::Bar;
use crate::words::shortened;

const ROWS_BETWEEN_YIELDS: usize = 4096;

/// What the cells say about the decimal mark.
#[derive(Default)]
pub struct DecimalMarkClues {
    /// A price can be read with this mark alone.
    pub is_proven: bool,
    /// A price has another value under the other mark.
    pub is_ambiguous: bool,
    /// Cells of other columns that can be read only with this mark, and only with the other.
    pub votes: [u32; 2],
}

#[derive(Default)]
pub struct Scanned {
    pub symbols: Vec<SymbolRows>,
    /// Notes on rows that belong to no symbol.
    pub notes: NoteCollector,
    pub mark: DecimalMarkClues,
    /// The rows that contradict the date style.
    pub misdated: usize,
    /// The zone that the stamps or their heading name.
    pub zone: Option<Zone>,
}

pub async fn scan(table: &mut Table<'_>, parse_options: &ParseOptions) -> Result<Scanned, Fault> {
    let size = table.document.size.max(1) as f64;
    let mut rows = table.document.rows(parse_options.dialect)?;
    let mut scanner = Scanner::new(&table.sample, parse_options, table.this_year);
    while scanner.read_some(&mut rows)? {
        let share = rows.bytes_read as f64 / size;
        scanner.plan_for(share, table.bars_allowed)?;
        table.progress.reach(share).await;
    }
    scanner.plan_for(1.0, table.bars_allowed)?;
    scanner.finish()
}

struct Scanner<'a> {
    sample: &'a Sample,
    parse_options: &'a ParseOptions,
    dates: DateReader,
    /// The most cells that a row can have without its columns having shifted.
    widest: usize,
    /// The fewest cells that a row can have; 0 unless nearly all sampled rows are equally wide.
    narrowest: usize,
    joined: Vec<u8>,
    symbol_numbers: FxHashMap<Vec<u8>, usize>,
    names_repeat: bool,
    scanned: Scanned,
    bars: usize,
    /// The rows that gave prices. Many trades make one bar.
    priced: usize,
    /// For trades, which of two with the same time came first.
    is_oldest_first: bool,
    /// The time of the last row that had one.
    latest: f64,
    odd_dates: Misfits,
    odd_marks: Misfits,
    /// How many rows have unparsable text where a date or price belongs, and the fault of the first.
    unreadable: (usize, Option<Fault>),
}

impl<'a> Scanner<'a> {
    fn new(sample: &'a Sample, parse_options: &'a ParseOptions, this_year: i16) -> Self {
        let mut scanned = Scanned::default();
        if parse_options.symbol.is_none() {
            let symbol_rows = |layout: &Layout| SymbolRows { name: layout.name.clone(), ..SymbolRows::default() };
            scanned.symbols = parse_options.layouts.iter().map(symbol_rows).collect();
        }
        let mut widths: Vec<usize> = sample.rows.iter().map(|row| row.cells.len()).collect();
        widths.sort_unstable();
        let width_at = |tenths: usize| widths.get(widths.len() * tenths / 10).copied().unwrap_or(0);
        let is_ticks = parse_options.holds == Holds::Ticks;
        let times =
            if is_ticks { tick_columns::sampled_times(sample, &parse_options.layouts[0].time) } else { Vec::new() };
        Self {
            sample,
            parse_options,
            dates: DateReader::new(parse_options.dates, this_year),
            widest: width_at(5).max(sample.header.as_ref().map_or(width_at(9), |header| header.cells.len())),
            narrowest: if width_at(1) == width_at(9) { width_at(1) } else { 0 },
            joined: Vec::new(),
            symbol_numbers: FxHashMap::default(),
            names_repeat: false,
            scanned,
            bars: 0,
            priced: 0,
            is_oldest_first: times.first() <= times.last(),
            latest: f64::NAN,
            odd_dates: Misfits::default(),
            odd_marks: Misfits::default(),
            unreadable: (0, None),
        }
    }

    /// Returns whether there are more rows.
    fn read_some(&mut self, rows: &mut Rows<impl std::io::Read>) -> Result<bool, Fault> {
        for _ in 0..ROWS_BETWEEN_YIELDS.div_ceil(self.parse_options.layouts.len()) {
            let Some(row) = rows.next_row()? else { return Ok(false) };
            self.read_row(&row)?;
        }
        if self.unreadable.0 > 1000 + self.priced { self.unreadable.1.clone().map_or(Ok(true), Err) } else { Ok(true) }
    }

    /// Estimates the final number of bars, to refuse early if it will exceed the limit and to reserve memory once
    /// instead of doubling it.
    fn plan_for(&mut self, share_read: f64, bars_allowed: usize) -> Result<(), Cause> {
        let expected = self.bars as f64 / share_read.min(1.0);
        if self.bars > bars_allowed || (self.bars > 100_000 && expected > 1.5 * bars_allowed as f64) {
            return Err(Cause::ManyBars);
        }
        if let [only] = &mut self.scanned.symbols[..]
            && self.parse_options.symbol.is_none()
            && self.parse_options.holds == Holds::Bars
            && share_read < 1.0
            && only.lines.capacity() < self.bars + ROWS_BETWEEN_YIELDS
        {
            let more = ((expected * 1.05) as usize).min(bars_allowed).saturating_sub(self.bars) + ROWS_BETWEEN_YIELDS;
            only.columns.each_mut().into_iter().for_each(|column| column.reserve_exact(more));
            only.lines.reserve_exact(more);
        }
        Ok(())
    }

    fn read_row(&mut self, row: &Row<'_>) -> Result<(), Fault> {
        if row.line < self.sample.data_start || row.width() == 0 {
            return Ok(());
        }
        if row.spans_lines {
            check_quotes(row).map_err(|cause| cause.at(row.line))?;
        }
        let mut known: Option<(&Layout, Option<Stamp>)> = None;
        for (index, layout) in self.parse_options.layouts.iter().enumerate() {
            let stamp = match known {
                Some((earlier, stamp)) if earlier.time == layout.time => stamp,
                _ => self.dates.read(layout.time.text(|column| row.cell(column), &mut self.joined)),
            };
            match stamp {
                Some(stamp) => self.read_bar(row, index, layout, stamp)?,
                None if index == 0 => self.skip_undated(row, layout)?,
                None => {}
            }
            known = Some((layout, stamp));
        }
        Ok(())
    }

    #[inline]
    fn read_bar(&mut self, row: &Row<'_>, index: usize, layout: &Layout, stamp: Stamp) -> Result<(), Fault> {
        let (decimal, is_tick) = (self.parse_options.decimal, self.parse_options.holds == Holds::Ticks);
        self.latest = stamp.time;
        let Some(symbol) = self.symbol_number(row, index).map_err(|cause| cause.at(row.line))? else {
            self.scanned.notes.add(NoteKind::NoSymbol, row.line);
            return Ok(());
        };
        let read = |price: usize| number(row.cell(layout.prices[price]), decimal);
        let close = read(3);
        let (open, high, low) = if is_tick { (close, close, close) } else { (read(0), read(1), read(2)) };
        let (Some(open), Some(high), Some(low), Some(close)) = (open, high, low, close) else {
            return self.skip_without_prices(row, layout, symbol);
        };
        let mut bar = Bar { time: stamp.time, open, high, low, close, volume: f64::NAN };
        // A short row may have been cut in the middle of its last cell, or have lost one so that the rest shifted.
        let cell_count = row.cells().len();
        let is_damaged = || (layout.prices.contains(&(cell_count - 1)) && !row.is_ended) || !bar.is_possible();
        if (cell_count > self.widest && row.width() > self.widest) || (cell_count < self.narrowest && is_damaged()) {
            self.scanned.symbols[symbol].notes.add_at(NoteKind::Ragged, row.line, stamp.time);
            self.count_unreadable(Cause::Ragged { found: cell_count, expected: self.widest }.at(row.line));
            return Ok(());
        }
        if !self.scanned.mark.is_proven {
            self.weigh_mark(row, layout);
        }
        let symbol_rows = &mut self.scanned.symbols[symbol];
        if is_tick && close == 0.0 {
            symbol_rows.notes.add_at(NoteKind::NoPrices, row.line, stamp.time);
            return Ok(());
        }
        if let Some(cell) = layout.volume.map(|column| row.cell(column)) {
            match number(cell, decimal).or_else(|| number(cell, decimal.other())) {
                Some(volume) if volume >= 0.0 => bar.volume = volume,
                None if is_missing(cell) => {}
                _ => symbol_rows.notes.add(NoteKind::BadVolume, row.line),
            }
        }
        if let Some(column) = layout.adjusted_close.filter(|_| !is_tick) {
            symbol_rows.adjusted_closes.push(number(row.cell(column), decimal).unwrap_or(f64::NAN));
        }
        if is_tick {
            self.bars += usize::from(ticks::add(symbol_rows, bar, stamp, row.line, self.is_oldest_first));
        } else {
            symbol_rows.push(bar, stamp.offset, row.line);
            self.bars += 1;
        }
        self.priced += 1;
        Ok(())
    }

    #[inline]
    fn symbol_number(&mut self, row: &Row<'_>, layout_index: usize) -> Result<Option<usize>, Cause> {
        let Some(column) = self.parse_options.symbol else { return Ok(Some(layout_index)) };
        let (name, symbols) = (row.cell(column), &mut self.scanned.symbols);
        if let Some(&number) = self.symbol_numbers.get(name) {
            self.names_repeat = true;
            return Ok(Some(number));
        }
        if name.is_empty() {
            // A spreadsheet's merged cell names only the first of its rows.
            return Ok(symbols.len().checked_sub(1).filter(|_| !self.names_repeat));
        }
        if symbols.len() >= limits::SYMBOLS {
            return Err(Cause::ManySymbols);
        }
        // A name in another case is the same symbol.
        let number = *self.symbol_numbers.entry(name.to_ascii_uppercase()).or_insert(symbols.len());
        self.symbol_numbers.insert(name.into(), number);
        if number < symbols.len() {
            return Ok(Some(number));
        }
        let name = shortened(String::from_utf8_lossy(name).trim_matches(['\'', '"', '=']), 60);
        symbols.push(SymbolRows { name: Some(name), ..SymbolRows::default() });
        Ok(Some(symbols.len() - 1))
    }

    fn weigh_mark(&mut self, row: &Row<'_>, layout: &Layout) {
        let (decimal, mark) = (self.parse_options.decimal, &mut self.scanned.mark);
        let marked =
            row.cells().enumerate().take(64).filter(|(_, cell)| cell.iter().any(|byte| matches!(byte, b'.' | b',')));
        for (column, cell) in marked.filter(|(column, _)| !layout.time.columns.contains(column)) {
            let is_price = layout.prices.contains(&column);
            match (is_price || number(cell, decimal).is_some(), number(cell, decimal.other()).is_some()) {
                (true, true) => mark.is_ambiguous |= is_price,
                (true, false) if is_price => mark.is_proven = true,
                (true, false) => mark.votes[0] += 1,
                (false, true) => mark.votes[1] += 1,
                (false, false) => {}
            }
        }
    }

    #[cold]
    fn skip_undated(&mut self, row: &Row<'_>, layout: &Layout) -> Result<(), Fault> {
        let has_prices = layout.prices.iter().all(|&column| any_number(row.cell(column)).is_some());
        let text = layout.time.text(|column| row.cell(column), &mut self.joined);
        let shown = quoted(text);
        if has_prices
            && is_calendar_date(text)
            && !matches!(self.parse_options.dates, DateStyle::Epoch | DateStyle::Serial)
        {
            self.odd_dates.add(Cause::MixedDates(shown).at(row.line), self.priced)?;
        } else if has_prices {
            self.count_unreadable(Cause::BadDates(shown).at(row.line));
        } else if self.scanned.notes.count(NoteKind::Text) < 1000 && self.is_other_header(row, layout) {
            return Err(Cause::HeaderChanged.at(row.line));
        }
        let (kind, time) = if has_prices { (NoteKind::NoDate, self.latest) } else { (NoteKind::Text, f64::NAN) };
        self.scanned.notes.add_at(kind, row.line, time);
        Ok(())
    }

    fn is_other_header(&self, row: &Row<'_>, layout: &Layout) -> bool {
        let line = Line { number: row.line, cells: row.strings() };
        if line.prices_named() < 4 {
            return false;
        }
        let headings = of_header(&line.cells);
        let has_moved = |&column: &usize| {
            let known = self.sample.headings.get(column).and_then(Heading::price);
            known.is_some() && headings.get(column).and_then(Heading::price) != known
        };
        layout.prices.iter().any(has_moved)
    }

    #[cold]
    fn skip_without_prices(&mut self, row: &Row<'_>, layout: &Layout, symbol: usize) -> Result<(), Fault> {
        let decimal = self.parse_options.decimal;
        let cells = layout.prices.map(|column| row.cell(column));
        if cells.iter().all(|cell| any_number(cell).is_some()) {
            let other = cells.iter().find(|cell| number(cell, decimal).is_none());
            let cause = Cause::MixedDecimals(quoted(other.copied().unwrap_or_default()));
            self.odd_marks.add(cause.at(row.line), self.priced)?;
        }
        // A list of quotes leaves a side empty while it stays the same.
        if self.parse_options.holds == Holds::Ticks && cells[3].is_empty() {
            return Ok(());
        }
        let bad = cells.iter().position(|cell| number(cell, decimal).is_none() && !is_missing(cell));
        // A dividend's row has a remark where the open would be, and no other prices.
        let bad = bad.filter(|_| cells.iter().filter(|cell| cell.is_empty()).count() < 2);
        if let Some(price) = bad {
            self.count_unreadable(Cause::BadNumbers(PRICE_NAMES[price], quoted(cells[price])).at(row.line));
        }
        let kind = if bad.is_some() { NoteKind::BadNumber } else { NoteKind::NoPrices };
        self.scanned.symbols[symbol].notes.add_at(kind, row.line, self.latest);
        Ok(())
    }

    fn count_unreadable(&mut self, fault: Fault) {
        self.unreadable.0 += 1;
        self.unreadable.1.get_or_insert(fault);
    }

    fn finish(mut self) -> Result<Scanned, Fault> {
        self.odd_dates.check(self.priced)?;
        // Where no row proves this mark, the few that contradict it prove the other.
        self.odd_marks.check(if self.scanned.mark.is_proven { self.priced } else { 0 })?;
        self.scanned.misdated = self.odd_dates.count;
        self.scanned.zone = self.dates.zone.or_else(|| self.sample.zone(&self.parse_options.layouts[0].time));
        match self.unreadable {
            (count, Some(first)) if count > self.priced || (count > 3 && count * 9 > self.priced) => return Err(first),
            _ if self.bars == 0 => return Err(Cause::NoBars.into()),
            _ => {}
        }
        (1..self.sample.table_start).for_each(|line| self.scanned.notes.add(NoteKind::Title, line));
        Ok(self.scanned)
    }
}

/// A stray quote swallows the rows after it, which must not pass as one skipped row.
fn check_quotes(row: &Row<'_>) -> Result<(), Cause> {
    let mut swallowed = row.cells().flat_map(|cell| cell.split(|&byte| byte == b'\n').skip(1));
    let looks_like_data = |line: &[u8]| line.iter().filter(|byte| byte.is_ascii_digit()).count() * 2 > line.len();
    if swallowed.any(looks_like_data) { Err(Cause::OpenQuote) } else { Ok(()) }
}

fn quoted(cell: &[u8]) -> String {
    shortened(&String::from_utf8_lossy(cell), 40)
}

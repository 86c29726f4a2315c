//! Splitting text into rows of cells, with true line numbers and a bounded amount of memory.

use std::cell::LazyCell;
use std::io::Read;

use compact_str::CompactString;
use csv_core::{ReadRecordResult, ReaderBuilder};
use wide::u8x16;

use crate::import::error::{Cause, Fault};
use crate::import::limits;
use crate::import::parse_options::Dialect;

const PIECE_BYTES: usize = 1 << 16;

pub struct Row<'a> {
    pub line: u32,
    /// Whether a line break follows it, which shows that it was not cut short.
    pub is_ended: bool,
    /// Whether a quoted cell holds a line break.
    pub spans_lines: bool,
    text: &'a [u8],
    ends: &'a [usize],
    /// 1 if the text still holds its separators.
    gap: usize,
}

impl<'a> Row<'a> {
    /// A cell without the space around it; empty if the row is too short.
    #[inline]
    pub fn cell(&self, column: usize) -> &'a [u8] {
        let Some(&end) = self.ends.get(column) else { return &[] };
        self.text[if column == 0 { 0 } else { self.ends[column - 1] + self.gap }..end].trim_ascii()
    }

    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &'a [u8]> + ExactSizeIterator {
        (0..self.ends.len()).map(|column| self.cell(column))
    }

    /// The number of cells up to the last that is not empty.
    #[inline]
    pub fn width(&self) -> usize {
        self.cells().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// The text has been decoded already, so only a cell in which a sample ends can be invalid.
    pub fn strings(&self) -> Vec<CompactString> {
        self.cells().map(|cell| str::from_utf8(cell).unwrap_or_default().trim().into()).collect()
    }
}

pub fn count_of(byte: u8, text: &[u8]) -> usize {
    memchr::memchr_iter(byte, text).count()
}

/// Finds the ends of the cells of a first line that has no quotes, several times as fast as csv-core. Returns their
/// number and the bytes of the line with its break, or `None` for any line that is not that simple.
#[inline]
fn split_plain(text: &[u8], separator: u8, ends: &mut [usize]) -> Option<(usize, usize)> {
    let mut count = 0;
    for (start, bytes) in (0..).step_by(16).zip(text.as_chunks::<16>().0) {
        let places = |byte: u8| u8x16::from_array(*bytes).simd_eq(u8x16::splat(byte));
        let mut marks = (places(separator) | places(b'\n') | places(b'\r') | places(b'"')).to_bitmask();
        while marks != 0 {
            let place = start + marks.trailing_zeros() as usize;
            *ends.get_mut(count)? = place;
            (count, marks) = (count + 1, marks & (marks - 1));
            match text[place..] {
                [byte, ..] if byte == separator => {}
                [b'\n', ..] if place > 0 => return Some((count, place + 1)),
                [b'\r', b'\n', ..] if place > 0 => return Some((count, place + 2)),
                _ => return None,
            }
        }
    }
    None
}

/// One record of csv-core's, in buffers that grow up to the limits.
struct Splitter {
    /// Building it takes as long as splitting a thousand plain lines, and most files never need it.
    parser: LazyCell<csv_core::Reader, Box<dyn FnOnce() -> csv_core::Reader>>,
    text: Vec<u8>,
    ends: Vec<usize>,
    text_length: usize,
    cell_count: usize,
}

impl Splitter {
    fn new(separator: u8) -> Self {
        let build = Box::new(move || ReaderBuilder::new().delimiter(separator).build());
        Self { parser: LazyCell::new(build), text: vec![0; 1024], ends: vec![0; 32], text_length: 0, cell_count: 0 }
    }

    /// Reads on into the current record. Returns the bytes taken.
    #[inline]
    fn feed(&mut self, input: &[u8]) -> Result<(ReadRecordResult, usize), Cause> {
        let (text, ends) = (&mut self.text[self.text_length..], &mut self.ends[self.cell_count..]);
        let (result, taken, written, ended) = self.parser.read_record(input, text, ends);
        self.text_length += written;
        self.cell_count += ended;
        match result {
            _ if self.cell_count > limits::COLUMNS => return Err(Cause::ManyColumns),
            ReadRecordResult::OutputFull => self.text.resize(self.text.len() * 2, 0),
            ReadRecordResult::OutputEndsFull => self.ends.resize(self.ends.len() * 2, 0),
            _ => {}
        }
        Ok((result, taken))
    }

    fn begin(&mut self) {
        (self.text_length, self.cell_count) = (0, 0);
    }

    fn split_whole(&mut self, mut line: &[u8]) -> Result<(), Cause> {
        self.parser.reset();
        self.begin();
        loop {
            match self.feed(line)? {
                (ReadRecordResult::Record | ReadRecordResult::End, _) => return Ok(()),
                (_, taken) => line = &line[taken..],
            }
        }
    }

    /// A run of spaces is one separator.
    fn drop_empty_cells(&mut self) {
        let (mut kept, mut previous) = (0, 0);
        for index in 0..self.cell_count {
            if self.ends[index] > previous {
                previous = self.ends[index];
                self.ends[kept] = previous;
                kept += 1;
            }
        }
        self.cell_count = kept;
    }
}

pub struct Rows<R> {
    source: R,
    dialect: Dialect,
    piece: Vec<u8>,
    unread: std::ops::Range<usize>,
    outer: Splitter,
    /// Splits a line that a spreadsheet kept whole in its first column.
    inner: Option<Splitter>,
    /// The line that the unread text starts on.
    next_line: u64,
    pub bytes_read: u64,
}

impl<R: Read> Rows<R> {
    pub fn new(source: R, dialect: Dialect) -> Self {
        let outer = Splitter::new(if dialect.wrapped { b',' } else { dialect.separator as u8 });
        let inner = dialect.wrapped.then(|| Splitter::new(dialect.separator as u8));
        Self { source, dialect, piece: vec![0; PIECE_BYTES], unread: 0..0, outer, inner, next_line: 1, bytes_read: 0 }
    }

    pub fn starting_at(mut self, line: u32) -> Self {
        self.next_line = line.into();
        self
    }

    fn refill(&mut self) -> Result<(), Fault> {
        // A decoder hands over the first few bytes alone, which would cut the first line in two.
        self.unread = 0..self.source.read(&mut self.piece)?;
        if self.bytes_read == 0 {
            self.unread.end += self.source.read(&mut self.piece[self.unread.end..])?;
        }
        if self.dialect.carriage_returns {
            self.piece[self.unread.clone()].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        if self.bytes_read > limits::TEXT_BYTES { Err(Cause::TooLarge(limits::TEXT_BYTES).into()) } else { Ok(()) }
    }

    /// The next row that is not a blank line.
    #[inline]
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, Fault> {
        if self.unread.is_empty() {
            self.refill()?;
            if self.unread.is_empty() {
                return Ok(None);
            }
        }
        // csv-core ends a row at its carriage return, and leaves the line feed.
        if self.piece[self.unread.clone()].starts_with(b"\n") {
            self.pass_line(1);
        }
        let (start, Dialect { separator, wrapped, .. }) = (self.unread.start, self.dialect);
        let ends = self.outer.ends.len().min(limits::COLUMNS);
        // It reads whole groups of bytes, so it is also given some that were left from the piece before.
        let padded = &self.piece[start..self.piece.len().min(self.unread.end + 16)];
        if separator != ' '
            && !wrapped
            && let Some((count, length)) = split_plain(padded, separator as u8, &mut self.outer.ends[..ends])
            && length <= self.unread.len()
        {
            let line = self.next_line as u32;
            self.pass_line(length);
            let (text, ends) = (&self.piece[start..], &self.outer.ends[..count]);
            return Ok(Some(Row { line, is_ended: true, spans_lines: false, text, ends, gap: 1 }));
        }
        self.parse_row()
    }

    fn pass_line(&mut self, bytes: usize) {
        self.unread.start += bytes;
        self.bytes_read += bytes as u64;
        self.next_line += 1;
    }

    fn parse_row(&mut self) -> Result<Option<Row<'_>>, Fault> {
        self.outer.begin();
        self.outer.parser.set_line(self.next_line);
        let (start, first_line) = (self.bytes_read, self.next_line);
        let at_start = |cause: Cause| cause.at(first_line as u32);
        let last_byte = loop {
            if self.unread.is_empty() {
                self.refill()?;
            }
            let input = &self.piece[self.unread.clone()];
            let (result, taken) = self.outer.feed(input).map_err(at_start)?;
            self.unread.start += taken;
            self.bytes_read += taken as u64;
            match result {
                _ if self.bytes_read - start > limits::LINE_BYTES as u64 => return Err(at_start(Cause::LongLine)),
                ReadRecordResult::Record => break input[..taken].last().copied(),
                ReadRecordResult::End => return Ok(None),
                _ => {}
            }
        };
        // The parser's count also covers blank lines before the row and breaks inside its quotes.
        self.next_line = self.outer.parser.line();
        let last_line = self.next_line - u64::from(last_byte == Some(b'\n'));
        let breaks =
            if last_line > first_line { count_of(b'\n', &self.outer.text[..self.outer.text_length]) } else { 0 };
        let splitter = match &mut self.inner {
            Some(inner) if self.outer.ends[0] == self.outer.text_length => {
                inner.split_whole(&self.outer.text[..self.outer.ends[0]]).map_err(at_start)?;
                inner
            }
            _ => &mut self.outer,
        };
        if self.dialect.separator == ' ' {
            splitter.drop_empty_cells();
        }
        let (text, ends) = (&splitter.text[..splitter.text_length], &splitter.ends[..splitter.cell_count]);
        Ok(Some(Row {
            line: (last_line - breaks as u64) as u32,
            is_ended: last_byte.is_some(),
            spans_lines: breaks > 0,
            text,
            ends,
            gap: 0,
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type NextRow = for<'a> fn(&'a mut Rows<&[u8]>) -> Result<Option<Row<'a>>, Fault>;

    #[test]
    fn plain_lines_give_the_rows_that_csv_core_gives() {
        let mut random = fastrand::Rng::with_seed(1);
        let pieces = ["12.5", "abc def", ",", ",", ",", " ", "\n", "\r\n", "2024-01-02 09:30:00", "\"", "\r"];
        for _ in 0..2000 {
            let kinds = random.usize(9..=pieces.len());
            let text: String = (0..200).map(|_| pieces[random.usize(..kinds)]).collect();
            let read = |next: NextRow| {
                let mut rows =
                    Rows::new(text.as_bytes(), Dialect { separator: ',', wrapped: false, carriage_returns: false });
                let row = |row: Row<'_>| (row.line, row.is_ended, row.spans_lines, row.strings());
                std::iter::from_fn(|| next(&mut rows).unwrap().map(row)).collect::<Vec<_>>()
            };
            assert_eq!(read(|rows| rows.next_row()), read(|rows| rows.parse_row()), "{text:?}");
        }
    }

    #[test]
    fn line_numbers_survive_blank_lines_quoted_breaks_and_any_line_end() {
        for line_end in ["\n", "\r\n", "\r"] {
            let text = ["a,b", "", "", "\"c", "d\",e", "f", "", "g"].join(line_end);
            let dialect = Dialect { separator: ',', wrapped: false, carriage_returns: line_end == "\r" };
            let mut rows = Rows::new(text.as_bytes(), dialect);
            let lines: Vec<u32> = std::iter::from_fn(|| rows.next_row().unwrap().map(|row| row.line)).collect();
            assert_eq!(lines, [1, 4, 6, 8], "{line_end:?}");
        }
    }
}

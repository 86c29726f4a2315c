//! A table from a workbook or from JSON, written out as CSV text.

use crate::import::error::{Cause, Fault};
use crate::import::limits;

pub struct Sheet {
    pub name: String,
    pub text: Vec<u8>,
    /// Whether its first line is not a row of the file, so that line numbers start after it.
    pub has_added_header: bool,
}

/// Writes the sheets of one file, one after another, within the limit for all of them.
#[derive(Default)]
pub struct SheetWriter {
    text: Vec<u8>,
    written: usize,
}

impl SheetWriter {
    /// A row stays on one line, so that row numbers become line numbers.
    pub fn write_row(&mut self, cells: impl Iterator<Item = impl AsRef<str>>) -> Result<(), Fault> {
        for (column, cell) in cells.enumerate() {
            self.text.extend((column > 0).then_some(b','));
            match cell.as_ref() {
                _ if column >= limits::COLUMNS => return Err(Cause::ManyColumns.into()),
                cell if cell.bytes().any(|byte| matches!(byte, b',' | b'"' | b'\r' | b'\n')) => {
                    self.text.extend(format!("\"{}\"", cell.replace('"', "\"\"").replace(['\r', '\n'], " ")).bytes());
                }
                cell => self.text.extend_from_slice(cell.as_bytes()),
            }
        }
        self.text.push(b'\n');
        if (self.written + self.text.len()) as u64 > limits::IN_MEMORY_BYTES {
            return Err(Cause::TooLarge(limits::IN_MEMORY_BYTES).into());
        }
        Ok(())
    }

    /// `header` goes before the rows, since JSON's is known only after the last of them.
    pub fn finish(&mut self, name: String, header: Option<Vec<String>>) -> Result<Sheet, Fault> {
        let rows = self.text.len();
        header.iter().try_for_each(|header| self.write_row(header.iter()))?;
        let mut text = std::mem::take(&mut self.text);
        text.rotate_left(rows);
        self.written += text.len();
        Ok(Sheet { name, text, has_added_header: header.is_some() })
    }
}

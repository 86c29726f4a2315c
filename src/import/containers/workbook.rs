//! A workbook's sheets as CSV text, so that they are read by the same rules as any other table.

use calamine::{Data, Ods, Reader, SheetType, Xls, XlsError, Xlsx};

use super::bytes::Cursor;
use super::sheet::{Sheet, SheetWriter};
use crate::import::error::{Cause, Fault};
use crate::import::limits;
use crate::task::Progress;

const MOST_ROWS: u32 = 1 << 20;
const CELLS_BETWEEN_YIELDS: usize = 8192;

#[derive(Clone, Copy)]
pub enum Format {
    Xlsx,
    Xls,
    Ods,
}

/// Each sheet that has any cells.
pub async fn sheets_as_csv(format: Format, bytes: Cursor, progress: &Progress) -> Result<Vec<Sheet>, Fault> {
    let mut grid = Grid::default();
    match format {
        Format::Xlsx => grid.read_streamed(Xlsx::new(bytes).map_err(Fault::unreadable)?, progress).await?,
        Format::Xls => {
            let workbook = Xls::new(bytes).map_err(|error| match error {
                XlsError::Password => Cause::Encrypted.into(),
                other => Fault::unreadable(other),
            });
            grid.read_whole(workbook?.worksheets(), progress).await?;
        }
        Format::Ods => grid.read_whole(Ods::new(bytes).map_err(Fault::unreadable)?.worksheets(), progress).await?,
    }
    Ok(grid.sheets)
}

/// Takes cells row by row.
#[derive(Default)]
struct Grid {
    writer: SheetWriter,
    row: u32,
    record: Vec<String>,
    sheets: Vec<Sheet>,
}

impl Grid {
    fn put(&mut self, (row, column): (u32, u32), text: String) -> Result<(), Fault> {
        if column as usize >= limits::COLUMNS || row >= MOST_ROWS {
            return Err(Fault::unreadable("a cell lies outside the sheet"));
        }
        while self.row < row {
            self.writer.write_row(self.record.drain(..))?;
            self.row += 1;
        }
        if !text.is_empty() {
            self.record.resize(self.record.len().max(column as usize + 1), String::new());
            self.record[column as usize] = text;
        }
        Ok(())
    }

    fn end_sheet(&mut self, name: String) -> Result<(), Fault> {
        self.writer.write_row(self.record.drain(..))?;
        self.row = 0;
        let sheet = self.writer.finish(name, None)?;
        self.sheets.extend(Some(sheet).filter(|sheet| sheet.text.iter().any(|&byte| byte != b'\n')));
        Ok(())
    }

    async fn read_streamed(&mut self, mut workbook: Xlsx<Cursor>, progress: &Progress) -> Result<(), Fault> {
        let worksheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        let names: Vec<String> = worksheets.map(|sheet| sheet.name.clone()).collect();
        for (index, name) in names.iter().enumerate() {
            let mut cells = workbook.worksheet_cells_reader(name).map_err(Fault::unreadable)?;
            let (rows, mut count) = (f64::from(cells.dimensions().end.0) + 1.0, 0_usize);
            while let Some(cell) = cells.next_cell().map_err(Fault::unreadable)? {
                self.put(cell.get_position(), cell_text(cell.get_value().clone().into()))?;
                count += 1;
                if count.is_multiple_of(CELLS_BETWEEN_YIELDS) {
                    progress.part(index, names.len()).reach(f64::from(self.row) / rows).await;
                }
            }
            self.end_sheet(name.clone())?;
        }
        Ok(())
    }

    /// calamine can read the older formats only whole.
    async fn read_whole(
        &mut self,
        sheets: Vec<(String, calamine::Range<Data>)>,
        progress: &Progress,
    ) -> Result<(), Fault> {
        let count = sheets.len();
        for (index, (name, range)) in sheets.into_iter().enumerate() {
            let (top, left) = range.start().unwrap_or_default();
            for (number, (row, column, cell)) in range.used_cells().enumerate() {
                self.put((top + row as u32, left + column as u32), cell_text(cell.clone()))?;
                if number.is_multiple_of(CELLS_BETWEEN_YIELDS) {
                    progress.part(index, count).reach(row as f64 / range.height() as f64).await;
                }
            }
            self.end_sheet(name)?;
        }
        Ok(())
    }
}

fn cell_text(value: Data) -> String {
    match value {
        Data::Int(number) => number.to_string(),
        Data::Float(number) => number.to_string(),
        Data::String(text) | Data::DateTimeIso(text) => text,
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            let clock = format!("{hour:02}:{minute:02}:{second:02}.{milli:03}");
            if time.as_f64() < 1.0 { clock } else { format!("{year:04}-{month:02}-{day:02} {clock}") }
        }
        // ods writes a time of day as PT09H30M00S.
        Data::DurationIso(text) => text.trim_matches(['P', 'T', 'S']).replace(['H', 'M'], ":"),
        Data::Bool(flag) => flag.to_string(),
        Data::Error(_) | Data::Empty => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn true_and_false_are_written_as_a_csv_file_has_them() {
        assert_eq!([true, false].map(|flag| cell_text(Data::Bool(flag))), ["true", "false"]);
    }
}

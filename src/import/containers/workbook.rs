//! Excel sheets as CSV text, so that they are read by the same rules as any other table.

use calamine::{DataRef, Reader, SheetType, Xlsx};

use super::bytes::Cursor;
use crate::import::error::{Cause, Fault};
use crate::import::limits;
use crate::task::Progress;

/// The name and text of each sheet that has any cells. Row numbers become line numbers.
pub async fn sheets_as_csv(bytes: Cursor, progress: &Progress) -> Result<Vec<(String, Vec<u8>)>, Fault> {
    let mut workbook: Xlsx<_> = Xlsx::new(bytes).map_err(Fault::unreadable)?;
    let worksheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = worksheets.map(|sheet| sheet.name.clone()).collect();
    let (mut sheets, mut written) = (Vec::new(), 0);
    for (index, name) in names.iter().enumerate() {
        let mut cells = workbook.worksheet_cells_reader(name).map_err(Fault::unreadable)?;
        let rows = f64::from(cells.dimensions().end.0) + 1.0;
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
        let (mut row, mut record, mut cells_read) = (0, Vec::<String>::new(), 0_u32);
        while let Some(cell) = cells.next_cell().map_err(Fault::unreadable)? {
            let (cell_row, column) = cell.get_position();
            if column as usize >= limits::COLUMNS || cell_row >= 1 << 20 {
                return Err(Fault::unreadable("a cell lies outside the sheet"));
            }
            while row < cell_row {
                writer.write_record(record.drain(..)).map_err(Fault::unreadable)?;
                row += 1;
            }
            let text = cell_text(cell.get_value());
            if !text.is_empty() {
                record.resize(record.len().max(column as usize + 1), String::new());
                record[column as usize] = text;
            }
            if (written + writer.get_ref().len()) as u64 > limits::IN_MEMORY_BYTES {
                return Err(Cause::TooLarge(limits::IN_MEMORY_BYTES).into());
            }
            cells_read += 1;
            if cells_read.is_multiple_of(8192) {
                progress.part(index, names.len()).reach(f64::from(row) / rows).await;
            }
        }
        writer.write_record(record).map_err(Fault::unreadable)?;
        let text = writer.into_inner().map_err(Fault::unreadable)?;
        written += text.len();
        if text.iter().any(|byte| !b"\"\n".contains(byte)) {
            sheets.push((name.clone(), text));
        }
    }
    Ok(sheets)
}

fn cell_text(value: &DataRef<'_>) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) => text.replace(['\r', '\n'], " "),
        DataRef::SharedString(text) => text.replace(['\r', '\n'], " "),
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            let clock = format!("{hour:02}:{minute:02}:{second:02}.{milli:03}");
            if time.as_f64() < 1.0 { clock } else { format!("{year:04}-{month:02}-{day:02} {clock}") }
        }
        DataRef::Bool(_) | DataRef::DurationIso(_) | DataRef::Error(_) | DataRef::Empty => String::new(),
    }
}

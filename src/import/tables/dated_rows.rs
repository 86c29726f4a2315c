//! Going through a table whose rows each stand on their own: headlines, ratings or other numbers.

use super::date_styles::Misfits;
use super::rows::Row;
use crate::dated::Stamp;
use crate::import::Table;
use crate::import::cells::date::{DateReader, is_calendar_date};
use crate::import::error::{Cause, Fault};
use crate::import::notes::{NoteCollector, NoteKind};
use crate::import::parse_options::{Holds, ParseOptions};
use crate::words::shortened;

const ROWS_BETWEEN_YIELDS: usize = 2000;

/// Takes a row with its time, and says why if it skips the row.
pub type Take<'a> = dyn FnMut(&Row<'_>, Stamp) -> Result<Option<NoteKind>, Cause> + 'a;

/// Returns the notes, and the number of rows that contradict the date style.
pub async fn for_each(
    table: &mut Table<'_>,
    parse_options: &ParseOptions,
    take: &mut Take<'_>,
) -> Result<(NoteCollector, usize), Fault> {
    let (sample, time, size) = (&table.sample, &parse_options.layouts[0].time, table.document.size.max(1) as f64);
    let (mut dates, zone) = (DateReader::new(parse_options.dates, table.this_year), sample.zone(time));
    let mut rows = table.document.rows(parse_options.dialect)?;
    let (mut joined, mut notes, mut misfits) = (Vec::new(), NoteCollector::default(), Misfits::default());
    let (mut seen, mut count) = (0_usize, 0);
    while let Some(row) = rows.next_row()? {
        if row.line < sample.data_start || row.width() == 0 {
            continue;
        }
        let date = time.text(|column| row.cell(column), &mut joined);
        let skipped = match dates.read_with_zone(date, zone) {
            Some(_) if sample.header.as_ref().is_some_and(|header| row.width() > header.cells.len()) => {
                Some(NoteKind::Ragged)
            }
            Some(stamp) => take(&row, stamp)?,
            None if is_calendar_date(date) => {
                misfits.add(Cause::MixedDates(shortened(&String::from_utf8_lossy(date), 40)).at(row.line), count)?;
                Some(NoteKind::NoDate)
            }
            None => Some(NoteKind::NoDate),
        };
        (seen, count) = (seen + 1, count + usize::from(skipped.is_none()));
        if let Some(kind) = skipped {
            notes.add(kind, row.line);
        }
        if seen.is_multiple_of(ROWS_BETWEEN_YIELDS) {
            table.progress.reach(rows.bytes_read as f64 / size).await;
        }
    }
    misfits.check(count)?;
    if count == 0 {
        return Err(
            if parse_options.holds == Holds::Numbers { Cause::NoDatedNumbers } else { Cause::NoDatedRows }.into()
        );
    }
    (1..sample.table_start).for_each(|line| notes.add(NoteKind::Title, line));
    Ok((notes, misfits.count))
}

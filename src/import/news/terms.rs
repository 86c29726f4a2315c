//! A term list as a table: a term and its sign in each row.

use crate::import::cells::number::any_number;
use crate::import::containers::document::Document;
use crate::import::error::{Cause, Fault};
use crate::import::limits;
use crate::import::tables::sample::Sample;
use crate::series::Direction;

fn sign(cell: &[u8]) -> Option<Direction> {
    match &cell.to_ascii_lowercase()[..] {
        b"positive" | b"pos" | b"+" | b"up" => Some(Direction::Up),
        b"negative" | b"neg" | b"-" | b"down" => Some(Direction::Down),
        b"neutral" => Some(Direction::Flat),
        _ => any_number(cell).map(Direction::of),
    }
}

/// The terms, if the first column is headed `term`, `word` or `phrase` and the second holds signs.
pub fn read(document: &mut Document, sample: &Sample) -> Result<Option<Vec<(String, Direction)>>, Fault> {
    let mut rows = document.rows(sample.dialect)?;
    let is_header = |cell: &[u8]| {
        ["term", "terms", "word", "words", "phrase"].iter().any(|name| cell.eq_ignore_ascii_case(name.as_bytes()))
    };
    if !rows.next_row()?.is_some_and(|row| is_header(row.cell(0))) {
        return Ok(None);
    }
    let mut terms = Vec::new();
    while let Some(row) = rows.next_row()?.filter(|_| terms.len() <= limits::TERMS) {
        if row.width() > 0 {
            let shown = || crate::words::shortened(&String::from_utf8_lossy(row.cell(1)), 40);
            let sign = sign(row.cell(1)).ok_or_else(|| Cause::BadSign(shown()).at(row.line))?;
            terms.push((String::from_utf8_lossy(row.cell(0)).into_owned(), sign));
        }
    }
    if terms.len() > limits::TERMS {
        Err(Cause::ManyTerms.into())
    } else {
        Ok(Some(terms).filter(|terms| !terms.is_empty()))
    }
}

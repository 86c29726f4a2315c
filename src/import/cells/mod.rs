//! Parsing single cells as dates and numbers.

pub mod date;
pub mod date_parts;
mod date_words;
pub mod number;

/// Whether the cell is a number or a time.
pub fn is_value(cell: &[u8]) -> bool {
    number::any_number(cell).is_some() || date::is_calendar_date(cell) || date::is_clock(cell)
}

//! From text to a table: its separator, rows, header and time columns.

pub mod date_styles;
pub mod dated_rows;
mod dialect;
pub mod headings;
pub mod rows;
pub mod sample;
pub mod time_columns;

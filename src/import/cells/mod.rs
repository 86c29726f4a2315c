//! Parsing single cells as dates and numbers.

pub mod date;
pub mod date_parts;
mod date_words;
pub mod number;

//! The first stage: from the bytes of a file, through any gzip, zip, workbook or JSON, to documents of text.

pub mod bytes;
pub mod document;
mod json;
mod sheet;
mod workbook;

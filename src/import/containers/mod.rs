//! The first stage: from the bytes of a file, through any gzip, zip or xlsx packing, to documents of text.

pub mod bytes;
pub mod document;
mod workbook;

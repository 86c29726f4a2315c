//! Documents that hold no prices: headlines, analyst ratings and term lists.

pub mod feed;
pub mod table;
pub mod terms;

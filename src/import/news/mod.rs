//! Documents that hold no prices: headlines, analyst ratings and term lists.

pub mod feed;
mod html;
pub mod table;
pub mod terms;

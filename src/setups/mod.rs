//! The user's own setups: their language, their trades, and the test of whether they beat chance across a market.

mod alignment;
pub mod chips;
pub mod family;
mod flips;
pub mod language;
pub mod market;
pub mod returns;
pub mod sequences;
pub mod signals;
pub mod summary;
pub mod trade;
pub mod variants;
pub mod verdict;

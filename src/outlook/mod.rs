//! What may come next: how far the price is likely to go, and what followed the stretches that looked most alike.

pub mod range;
pub mod ranking;
pub mod stretches;

/// The bars ahead that the likely range and the look-alikes' continuations are drawn for.
pub const AHEAD: usize = 10;
/// How many look-alikes are taken.
pub const NEAREST: usize = 20;

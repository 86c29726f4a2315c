//! The worker that does all reading and analysis, and the page's handle on it.

#[cfg(feature = "worker")]
mod answers;
#[cfg(feature = "worker")]
mod blob;
#[cfg(feature = "page")]
pub mod client;
#[cfg(feature = "worker")]
mod jobs;
pub mod protocol;
#[cfg(feature = "worker")]
pub mod runner;
pub mod wire;

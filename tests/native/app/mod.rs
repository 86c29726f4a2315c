//! The app, driven as a user drives it, on the platform in memory.

mod deciding;
mod files;
mod fixtures;
mod format_1;
mod format_2;
mod helpers;
mod joining;
mod keeping;
mod merging;
mod model;
mod rows_and_clocks;
mod selecting;
mod settings;
mod setups;
mod sharing;
mod splits;
mod tabs;
mod today;
pub mod user;

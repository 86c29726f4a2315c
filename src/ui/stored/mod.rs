//! The formats in which work outlives the page: the browser's storage and the workspace file.

pub mod database;
pub mod desk;
pub mod local;
pub mod workspace;

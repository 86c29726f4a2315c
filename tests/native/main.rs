//! Everything above the browser, tested natively. Tests that need the corpus are ignored unless asked for.

mod app;
mod caching;
mod chart;
mod clocks;
mod corpus;
mod dialects;
mod experts;
mod forecasts;
mod import_containers;
mod import_formats;
mod import_rules;
mod jumps;
mod layers;
mod libraries;
mod many;
mod mining;
mod models;
mod naive;
mod news;
mod repairs;
mod resampling;
mod ribbons;
mod serialisation;
mod setups;
mod support;
mod teaching;

//! The parameters of each stage of an [`Analysis`](super::Analysis): exactly the settings that the stage reads.
//!
//! Equal parameters give equal results on the same bars, articles and ratings, so callers can use them as cache keys.

use serde::{Deserialize, Serialize};

pub use crate::forecast::{CallParams, SvmParams};
use crate::settings::{Settings, Trading, params};

params! {
    /// For the pattern table, the comparison, and the table over many symbols.
    TableParams: From<Settings> { train: f64, gap: f64, tail: f64, prior: f64, min: u32, window: u32, horizon: u32 }
}

params! {
    /// For following the best records from the first half of the bars to the second.
    SteadinessParams: From<Settings, TableParams> { gap: f64, tail: f64, prior: f64, min: u32 }
}

params! {
    /// For one selected pattern, mined or classic.
    DetailParams: From<Settings> {
        train: f64,
        gap: f64,
        tail: f64,
        prior: f64,
        window: u32,
        horizon: u32,
        trend_filter: bool,
    }
}

params! {
    /// For the table of classic patterns.
    ClassicParams: From<Settings, DetailParams, TradedParams> { train: f64, horizon: u32, trend_filter: bool }
}

params! {
    /// For a pattern's scores on shuffled bars.
    ChanceParams: From<Settings> { train: f64, gap: f64, tail: f64, prior: f64 }
}

params! {
    /// For the live rates and q-values of all patterns, which several stages share.
    SignificanceParams: From<TableParams, DetailParams, TradedParams> { train: f64, window: u32, horizon: u32 }
}

params! {
    /// For patterns that are tested as trades.
    TradedParams: From<Settings> { train: f64, window: u32, horizon: u32, trend_filter: bool, cost: f64 }
}

params! {
    /// For the signals of a setup.
    SignalParams: From<Settings> { trend_filter: bool, news_lookback: u32, rating_horizon: u32 }
}

params! {
    /// For the likely range.
    RangeParams: From<Settings> { train: f64, horizon: u32 }
}

/// For the leaderboard, with its backtests.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ForecastParams {
    pub calls: CallParams,
    pub cost: f64,
    pub trading: Trading,
}

impl From<&Settings> for ForecastParams {
    fn from(settings: &Settings) -> Self {
        Self { calls: settings.into(), cost: settings.cost, trading: settings.trading }
    }
}

/// For one symbol's line in the scanner.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScanParams {
    pub calls: CallParams,
    pub traded: TradedParams,
}

impl From<&Settings> for ScanParams {
    fn from(settings: &Settings) -> Self {
        Self { calls: settings.into(), traded: settings.into() }
    }
}

/// For the study. All other settings reach it through the pooled calls that it is given.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StudyParams {
    pub is_papers_protocol: bool,
    pub cost: f64,
}

impl From<&Settings> for StudyParams {
    fn from(settings: &Settings) -> Self {
        Self { is_papers_protocol: settings.is_papers_protocol(), cost: settings.cost }
    }
}

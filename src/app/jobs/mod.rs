//! Every job, the most urgent first. A job may depend on the output of one that is listed before it.

super::registry::register_jobs! {
    import::Import,
    restore::Restore,
    bars::Bars,
    table::Table,
    scans::Scans,
    extracts::Extracts,
    helper::Helper,
    take_in::TakeIn,
    made_up::MakeUp,
    lines::Lines,
    column::Column,
    setup_test::SetupTest,
    chart_trades::ChartTrades,
    trade_list::TradeList,
    funnel::Funnel,
    look_alikes::LookAlikes,
    detail::Detail,
    ribbons::Ribbons,
    range::Range,
    explanation::Explanation,
    comparison::Comparison,
    joins::FindJoins,
    svm::Svm,
    unshared::Unshared,
    forecasts::Forecasts,
    first_scan::FirstScan,
    calls::Calls,
    classic::Classic,
    names::Names,
    traded::Traded,
    news::News,
    ratings::Ratings,
    experts::Experts,
    round::Round,
    export::Export,
    chance::Chance,
    together::Together,
    pooled::Pooled,
    today::Today,
    study::Study,
    steadiness::Steadiness,
    warm_up::WarmUp,
    warm_up_analysis::WarmUpAnalysis,
}

/// What a job's file needs.
mod prelude {
    pub use std::rc::Rc;

    pub use serde::{Deserialize, Serialize};

    pub use crate::app::context::Context;
    pub use crate::app::inputs::{ForecastInputs, Subject};
    pub use crate::app::job::{Job, JobError, Role};
    pub use crate::app::{Mark, State};
}

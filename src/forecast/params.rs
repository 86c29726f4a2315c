//! The settings that forecasts depend on. Each forecaster takes its own subset of [`CallParams`].

use crate::settings::{Settings, SvmRange, params};

params! {
    /// All that any forecaster's calls depend on.
    CallParams: From<Settings> {
        train: f64,
        folds: u32,
        window: u32,
        min: u32,
        gap: f64,
        tail: f64,
        prior: f64,
        ema_period: u32,
        model_rows: u32,
        svm_c: SvmRange,
        news_lookback: u32,
        news_horizon: u32,
        news_threshold: f64,
        rating_horizon: u32,
    }
}

params! {
    /// All that a run of an SVM depends on.
    SvmParams: From<Settings, CallParams> { train: f64, folds: u32, ema_period: u32, model_rows: u32, svm_c: SvmRange }
}

params! {
    /// For the forecasters that read the EMA and no other indicator.
    EmaParams: From<CallParams> { ema_period: u32 }
}

params! {
    /// For the forecasters that learn from all features of the latest `model_rows` bars.
    FeatureParams: From<CallParams, SvmParams> { ema_period: u32, model_rows: u32 }
}

/// For the forecasters that read no setting.
impl From<&CallParams> for () {
    fn from(_: &CallParams) {}
}

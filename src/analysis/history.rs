//! Building the history that a forecaster asks for, and nothing more, so that it cannot come to depend on a setting
//! that is missing from its cache key.

use std::rc::Rc;

use super::Analysis;
use super::articles_and_ratings::PlacedOnBars;
use crate::forecast::features::{Indicators, RecentIndicators};
use crate::forecast::{EmaParams, FeatureParams, History, Needs};
use crate::series::indicators;

/// Owns the indicators and news that a [`History`] borrows.
pub struct HistorySource<'a> {
    analysis: &'a Analysis,
    first_bar: usize,
    /// With its period.
    ema: Option<(Rc<Vec<f64>>, u32)>,
    recent: Option<Rc<RecentIndicators>>,
    placed: Option<Rc<PlacedOnBars>>,
}

impl HistorySource<'_> {
    /// Over all bars.
    pub fn history(&self) -> History<'_> {
        let series = &self.analysis.series;
        let indicators = self.ema.as_ref().map(|(ema, period)| Indicators::new(ema, *period, self.recent.as_deref()));
        History {
            bars: series.slice(self.first_bar..series.len()),
            first_bar: self.first_bar,
            encoded: self.analysis.encoded(),
            breaks: &self.analysis.breaks,
            indicators: indicators.unwrap_or_default(),
            news: self.placed.as_ref().map_or(&[], |placed| placed.news.on_bars()),
        }
    }
}

impl Analysis {
    /// `train` is the training share, which decides the first bar whose features any model learns from.
    pub async fn history_source(&self, needs: Needs, train: f64) -> HistorySource<'_> {
        let closes = &self.series.close;
        let first_bar = needs.first_price(self.train_bars(train), closes.len());
        let mut source = HistorySource { analysis: self, first_bar, ema: None, recent: None, placed: None };
        if let Needs::Ema(EmaParams { ema_period }) | Needs::Features(FeatureParams { ema_period, .. }) = needs {
            let make =
                async { Rc::new(self.breaks.indicator(closes, 0, true, |closes| indicators::ema(closes, ema_period))) };
            let ema = self.ema.get_or(ema_period, make).await;
            source.ema = Some((ema, ema_period));
        }
        if let Needs::Features(FeatureParams { model_rows, .. }) = needs {
            let first = self.train_bars(train).min(self.moves.len()).saturating_sub(model_rows as usize);
            let make = async { Rc::new(RecentIndicators::of(closes, &self.breaks, first)) };
            source.recent = Some(self.recent_indicators.get_or(first, make).await);
        }
        if let Needs::News { rating_horizon } = needs {
            source.placed = Some(self.placed(rating_horizon).await);
        }
        source
    }
}

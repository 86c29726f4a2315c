//! Sharing a long series' forecasters among workers. Workers share no memory, so a helper gets only the forecasters
//! that read few of the prices or none, and only what those read.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::forecasts::configured;
use super::params::CallParams;
use super::{Analysis, Memo};
use crate::evaluate::walk::{RunResult, folds};
use crate::evaluate::walker::Walker;
use crate::forecast::features::Indicators;
use crate::forecast::{Configured, ForecasterId, History, Needs};
use crate::patterns::EncodedBars;
use crate::patterns::mine::mine;
use crate::series::{Breaks, Columns, Direction};
use crate::settings::{Settings, train_bars};
use crate::task::Progress;

/// The forecasters of one helper.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Share {
    Patterns,
    LatestPrices,
}

impl Share {
    pub const ALL: [Self; 2] = [Self::Patterns, Self::LatestPrices];

    fn of(forecaster: &Configured) -> Option<Self> {
        match forecaster.needs {
            Needs::Patterns => Some(Self::Patterns),
            Needs::LatestPrices(_) => Some(Self::LatestPrices),
            Needs::Nothing | Needs::Ema(_) | Needs::Features(_) | Needs::News { .. } => None,
        }
    }

    fn forecasters(share: Option<Self>, params: &CallParams) -> Vec<Configured> {
        configured(params).filter(|forecaster| Self::of(forecaster) == share).collect()
    }

    /// The settings that its forecasters read, with the others at their defaults so that changing them starts nothing.
    /// Runs are taken in under the settings that made them, so one that is missing here would only cost time.
    pub fn params(self, settings: &Settings) -> CallParams {
        let Settings { train, folds, window, min, gap, tail, prior, model_rows, .. } = *settings;
        let shared = CallParams { train, folds, window, ..(&Settings::default()).into() };
        match self {
            Self::Patterns => CallParams { min, gap, tail, prior, ..shared },
            Self::LatestPrices => CallParams { model_rows, ..shared },
        }
    }
}

/// What one helper needs of a symbol.
pub struct Extract {
    pub letters: Vec<u8>,
    pub moves: Vec<Direction>,
    /// The opens, highs, lows and closes of the last so many bars.
    pub prices: [Vec<f64>; 4],
}

#[derive(Serialize, Deserialize)]
pub struct HelperRuns {
    share: Share,
    params: CallParams,
    /// For each forecaster of the share: its run and, if it has a ribbon, its calls in hindsight.
    results: Vec<(RunResult, Option<Rc<Vec<Direction>>>)>,
}

impl Extract {
    pub async fn run(&self, share: Share, params: CallParams, progress: &Progress) -> HelperRuns {
        let (encoded, [open, high, low, close]) =
            (EncodedBars { letters: &self.letters, moves: &self.moves }, &self.prices);
        let (count, breaks) = (self.letters.len(), Breaks::default());
        let history = History {
            // None of its forecasters reads a time or a volume, so the closes stand in for them.
            bars: Columns { time: close, open, high, low, close, volume: close },
            first_bar: count - close.len(),
            encoded,
            breaks: &breaks,
            indicators: Indicators::default(),
            news: &[],
        };
        let (forecasters, latest) = (Share::forecasters(Some(share), &params), Memo::new(1));
        let walker = Walker {
            forecasters: forecasters.iter().map(|forecaster| (forecaster, history.clone())).collect(),
            mine: Box::new(|bars| {
                Box::pin(latest.get_or(bars, async move { mine(&[encoded.slice(0..bars)]).await.map(Rc::new) }))
            }),
        };
        let (train_bars, mut hindsights) = (train_bars(params.train, count), Vec::new());
        for (place, forecaster) in forecasters.iter().enumerate() {
            let has_ribbon = ForecasterId::RIVALS.contains(&forecaster.description.id);
            hindsights.push(if has_ribbon { Some(Rc::new(walker.hindsight(place, train_bars).await)) } else { None });
        }
        let runs = walker.walk(&folds(count, train_bars, params.folds), true, progress).await;
        HelperRuns { share, params, results: runs.into_iter().zip(hindsights).collect() }
    }
}

impl Analysis {
    pub fn extract(&self, share: Share, params: &CallParams) -> Extract {
        let (series, train_bars) = (&self.series, self.train_bars(params.train));
        let firsts = Share::forecasters(Some(share), params).into_iter();
        let first = firsts.map(|forecaster| forecaster.needs.first_price(train_bars, series.len())).min().unwrap_or(0);
        let prices = [&series.open, &series.high, &series.low, &series.close].map(|column| column[first..].to_vec());
        Extract { letters: self.letters.to_vec(), moves: self.moves.clone(), prices }
    }

    /// Runs the forecasters that no helper takes and that read no news, for the leaderboard to find later.
    pub async fn run_unshared(&self, params: &CallParams, progress: &Progress) {
        let mut own = Share::forecasters(None, params);
        own.retain(|forecaster| !matches!(forecaster.needs, Needs::News { .. }));
        self.runs_of(own, params, false, progress).await;
    }

    /// They must be of these bars.
    pub fn take_in(&self, HelperRuns { share, params, results }: HelperRuns) {
        for (forecaster, (run, hindsight)) in Share::forecasters(Some(share), &params).iter().zip(results) {
            let key = self.run_key(forecaster, &params);
            hindsight.into_iter().for_each(|calls| self.hindsight.put(key.clone(), calls));
            self.runs.put(key, run);
        }
    }
}

//! Sharing a long series' forecasters among workers. Workers share no memory, so a helper gets only the forecasters
//! that read few of the prices or none, and only what those read.

use std::rc::Rc;

use itertools::izip;
use serde::{Deserialize, Serialize};

use super::forecasts::configured;
use super::made_runs::{MadeRun, MadeRuns};
use super::params::CallParams;
use super::{Analysis, Memo};
use crate::evaluate::walk::{Extent, folds};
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
    Letters,
    LatestPrices,
}

impl Share {
    pub const ALL: [Self; 2] = [Self::Letters, Self::LatestPrices];

    /// Those that get a helper. The main worker has a core of its own, and runs the rest.
    pub fn helped(cores: usize) -> &'static [Self] {
        &Self::ALL[..cores.saturating_sub(1).min(Self::ALL.len())]
    }

    fn of(forecaster: &Configured) -> Option<Self> {
        match forecaster.needs {
            Needs::Nothing | Needs::Patterns => Some(Self::Letters),
            Needs::LatestPrices(_) => Some(Self::LatestPrices),
            Needs::Ema(_) | Needs::Features(_) | Needs::News { .. } => None,
        }
    }

    fn forecasters(self, params: &CallParams) -> Vec<Configured> {
        configured(params).filter(|forecaster| Self::of(forecaster) == Some(self)).collect()
    }

    /// The settings that its forecasters read, with the others at their defaults so that changing them starts nothing.
    /// Runs are taken in under the settings that made them, so one that is missing here would only cost time.
    pub fn params(self, settings: &Settings) -> CallParams {
        let Settings { train, folds, window, min, gap, tail, prior, model_rows, .. } = *settings;
        let shared = CallParams { train, folds, window, ..(&Settings::default()).into() };
        match self {
            Self::Letters => CallParams { min, gap, tail, prior, ..shared },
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

impl Extract {
    pub async fn run(&self, share: Share, params: CallParams, progress: &Progress) -> MadeRuns {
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
        let (forecasters, latest) = (share.forecasters(&params), Memo::new(1));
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
        let runs = walker.walk(&folds(count, train_bars, params.folds), Extent::NextCall, progress).await;
        let made = |(forecaster, result, hindsight): (&Configured, _, _)| MadeRun {
            id: forecaster.description.id,
            result,
            hindsight,
        };
        MadeRuns { params, runs: izip!(&forecasters, runs, hindsights).map(made).collect() }
    }
}

impl Analysis {
    /// Without `params`, it has no prices.
    pub fn extract(&self, share: Share, params: Option<&CallParams>) -> Extract {
        let series = &self.series;
        let first_price = |params: &CallParams| {
            let needs = share.forecasters(params).into_iter().map(|forecaster| forecaster.needs);
            needs.map(|needs| needs.first_price(self.train_bars(params.train), series.len())).min()
        };
        let first = params.and_then(first_price).unwrap_or(series.len());
        let prices = [&series.open, &series.high, &series.low, &series.close].map(|column| column[first..].to_vec());
        Extract { letters: self.letters.to_vec(), moves: self.moves.clone(), prices }
    }

    /// Runs the forecasters that no helper takes and that read no news, for the leaderboard to find later.
    pub async fn run_unshared(&self, helped: &[Share], params: &CallParams, progress: &Progress) {
        let is_own = |forecaster: &Configured| {
            !Share::of(forecaster).is_some_and(|share| helped.contains(&share))
                && !matches!(forecaster.needs, Needs::News { .. })
        };
        self.runs_of(configured(params).filter(is_own).collect(), params, Extent::NextCall, progress).await;
    }
}

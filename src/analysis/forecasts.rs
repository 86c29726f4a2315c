//! Running every forecaster through the walk-forward test, reusing the runs that a changed setting leaves alone.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::articles_and_ratings::PlacedOnBars;
use super::{Analysis, Memo};
use crate::evaluate::leaderboard::{ForecasterRun, Leaderboard, leaderboard};
use crate::evaluate::walk::{Explained, Run, RunResult, Tested, explain, folds};
use crate::forecast::features::Indicators;
use crate::forecast::{FORECASTERS, Fitting, History, Model, Needs, Refusal};
use crate::settings::Settings;
use crate::task::{Progress, yield_now};

/// A forecaster's place in [`FORECASTERS`], and all that its run depends on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunKey {
    index: usize,
    settings: Settings,
    revision: u32,
}

/// A slow forecaster's run, made in another worker.
pub type Precomputed = (RunKey, RunResult);

pub(super) type RunMemo = Memo<RunKey, RunResult>;
/// By run and fitted bars.
pub(super) type ModelMemo = Memo<(RunKey, usize), Option<Rc<RefCell<Box<dyn Model>>>>>;

/// What histories are cut from.
pub struct HistorySource<'a> {
    analysis: &'a Analysis,
    indicators: Rc<Indicators<Vec<f64>>>,
    placed: Rc<PlacedOnBars>,
}

impl HistorySource<'_> {
    pub fn history(&self) -> History<'_> {
        let (series, encoded) = (&self.analysis.series, self.analysis.encoded());
        History {
            bars: series.slice(0..series.len()),
            encoded,
            indicators: self.indicators.all(),
            news: &self.placed.news.stories,
        }
    }

    async fn fitting<'a>(&'a self, bars: usize, indices: &[usize], settings: &'a Settings) -> Fitting<'a> {
        let needs_patterns = indices.iter().any(|&index| FORECASTERS[index].needs() == Needs::Patterns);
        let mined = if needs_patterns {
            self.analysis.mined_for_fold(bars).await.map_err(|error| error.to_string())
        } else {
            Err(Refusal::new())
        };
        Fitting { history: self.history().until(bars), settings, mined }
    }
}

impl Analysis {
    fn folds(&self, settings: &Settings) -> Vec<Range<usize>> {
        folds(self.series.len(), self.train_bars(settings), settings.folds)
    }

    /// The bars whose calls can be judged.
    pub fn tested_bars(&self, settings: &Settings) -> Range<usize> {
        self.train_bars(settings).min(self.moves.len())..self.moves.len()
    }

    pub async fn known(&self, settings: &Settings) -> HistorySource<'_> {
        let (period, first) =
            (settings.ema_period, self.tested_bars(settings).start.saturating_sub(settings.model_rows as usize));
        let make = async { Rc::new(Indicators::of(&self.series.close, period, first)) };
        let indicators = self.indicators.get_or((period, first), make).await;
        HistorySource { analysis: self, indicators, placed: self.placed(settings).await }
    }

    fn key(&self, index: usize, settings: &Settings) -> RunKey {
        let forecaster = FORECASTERS[index];
        let revision = if forecaster.needs() == Needs::News { self.articles_and_ratings().revision } else { 0 };
        RunKey {
            index,
            settings: Settings { train: settings.train, folds: settings.folds, ..forecaster.relevant(settings) },
            revision,
        }
    }

    /// Runs one of the slow forecasters, counted among those.
    pub async fn run_slow(&self, number: usize, settings: &Settings, progress: &Progress) -> Option<Precomputed> {
        let index = (0..FORECASTERS.len()).filter(|&index| FORECASTERS[index].is_slow()).nth(number)?;
        Some((self.key(index, settings), self.run(&[index], settings, progress).await.pop()?))
    }

    pub fn set_precomputed(&self, runs: Vec<Precomputed>) {
        self.precomputed.replace(runs);
    }

    /// The calls of each quick forecaster that has what it needs, in the order of [`FORECASTERS`], and of the slow ones
    /// that were lent for these settings.
    pub(super) async fn runs(
        &self,
        settings: &Settings,
        with_precomputed: bool,
        progress: &Progress,
    ) -> Vec<ForecasterRun> {
        let has_news = !self.placed(settings).await.news.stories.is_empty();
        let precomputed = |key: RunKey| {
            self.precomputed
                .borrow()
                .iter()
                .find(|precomputed| with_precomputed && precomputed.0 == key)
                .map(|precomputed| precomputed.1.clone())
        };
        let known = |index: usize| {
            if FORECASTERS[index].is_slow() {
                precomputed(self.key(index, settings))
            } else {
                self.runs.get(&self.key(index, settings))
            }
        };
        let indices = (0..FORECASTERS.len()).filter(|&index| has_news || FORECASTERS[index].needs() != Needs::News);
        let mut outcomes: Vec<(usize, Option<RunResult>)> = indices.map(|index| (index, known(index))).collect();
        let mut missing: Vec<_> = outcomes
            .iter_mut()
            .filter(|(index, outcome)| outcome.is_none() && !FORECASTERS[*index].is_slow())
            .collect();
        let (indices, keys): (Vec<usize>, Vec<RunKey>) =
            missing.iter().map(|(index, _)| (*index, self.key(*index, settings))).unzip();
        for ((slot, key), outcome) in missing.iter_mut().zip(keys).zip(self.run(&indices, settings, progress).await) {
            self.runs.put(key, outcome.clone());
            slot.1 = Some(outcome);
        }
        outcomes
            .into_iter()
            .filter_map(|(index, outcome)| {
                Some(ForecasterRun { description: FORECASTERS[index].describe(), outcome: outcome? })
            })
            .collect()
    }

    /// Fold by fold, so that each fold is mined once.
    async fn run(&self, indices: &[usize], settings: &Settings, progress: &Progress) -> Vec<RunResult> {
        if indices.is_empty() {
            return Vec::new();
        }
        let (known, folds) = (self.known(settings).await, self.folds(settings));
        let (all, mut runs) = (known.history(), vec![Ok(Run::default()); indices.len()]);
        for (number, fold) in folds.iter().enumerate() {
            let fitting = known.fitting(fold.start, indices, settings).await;
            for (place, run) in runs.iter_mut().enumerate() {
                let progress = progress.part(number, folds.len() + 1).part(place, indices.len());
                if let Ok(calls) = run
                    && let Err(refusal) =
                        calls.extend(FORECASTERS[indices[place]], &fitting, &all, fold.clone(), &progress).await
                {
                    *run = Err(refusal);
                }
            }
        }
        let (fitting, mut outcomes) = (known.fitting(self.series.len(), indices, settings).await, Vec::new());
        for (&index, run) in indices.iter().zip(runs) {
            let finish = async {
                let (run, mut model) = (run?, FORECASTERS[index].fit(&fitting).await?);
                Ok(Rc::new(Tested {
                    run,
                    next: explain(&mut *model, &all, settings.window)?,
                    model_summary: model.model_summary(),
                }))
            };
            outcomes.push(finish.await);
            yield_now().await;
        }
        outcomes
    }

    /// Everything on the leaderboard: the forecasters, then the experts' votes.
    pub async fn forecaster_runs(&self, settings: &Settings, progress: &Progress) -> Vec<ForecasterRun> {
        self.runs_and_votes(true, settings, progress).await
    }

    pub(super) async fn runs_and_votes(
        &self,
        with_precomputed: bool,
        settings: &Settings,
        progress: &Progress,
    ) -> Vec<ForecasterRun> {
        let mut forecaster_runs = self.runs(settings, with_precomputed, progress).await;
        forecaster_runs.extend(self.experts(settings, progress).await.1.iter().cloned());
        forecaster_runs
    }

    pub async fn forecasts(&self, settings: &Settings, progress: &Progress) -> Leaderboard {
        let (forecaster_runs, known) = (self.forecaster_runs(settings, progress).await, self.known(settings).await);
        leaderboard(&forecaster_runs, &self.series, &known.history(), &self.folds(settings), settings).await
    }

    /// The reasons for the call that a quick forecaster made at the close of a test bar.
    pub async fn explain_call(&self, id: &str, bar: usize, settings: &Settings) -> Option<Explained> {
        let index =
            FORECASTERS.iter().position(|forecaster| forecaster.describe().id == id && !forecaster.is_slow())?;
        let (fitted_bars, known) =
            (self.folds(settings).into_iter().find(|fold| fold.contains(&bar))?.start, self.known(settings).await);
        let fit = async {
            Some(Rc::new(RefCell::new(
                FORECASTERS[index].fit(&known.fitting(fitted_bars, &[index], settings).await).await.ok()?,
            )))
        };
        let model = self.models.get_or((self.key(index, settings), fitted_bars), fit).await?;
        explain(&mut **model.borrow_mut(), &known.history().until(bar + 1), settings.window).ok()
    }
}

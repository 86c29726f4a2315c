//! Running every forecaster through the walk-forward test, reusing the runs that a changed setting leaves alone.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::params::{CallParams, ForecastParams, SvmParams};
use super::{Analysis, Memo};
use crate::evaluate::leaderboard::{ForecasterRun, Leaderboard, leaderboard};
use crate::evaluate::walk::{Explained, Run, RunResult, Tested, explain, folds};
use crate::forecast::{
    Configured, FORECASTERS, Fitting, ForecasterId, History, Model, Needs, Refusal, SLOW_FORECASTERS,
};
use crate::patterns::mine::{Mined, TooMuchWork};
use crate::settings::Trading;
use crate::task::{Progress, yield_now};

/// All that a forecaster's run on these bars depends on.
#[derive(Clone, PartialEq)]
pub(super) struct RunKey {
    forecaster: Configured,
    train: f64,
    folds: u32,
    /// Of the articles and ratings, if it reads them.
    revision: Option<u32>,
}

/// A slow forecaster's run, from [`Analysis::run_slow`], which may have been made in another worker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Precomputed {
    id: ForecasterId,
    params: SvmParams,
    result: RunResult,
}

pub(super) type RunMemo = Memo<RunKey, RunResult>;
/// The key is the run and the number of bars that the model was fitted on.
pub(super) type ModelMemo = Memo<(RunKey, usize), Option<Rc<RefCell<Box<dyn Model>>>>>;

/// The patterns of the bars that are fitted on; `None` if no forecaster needs them.
type FoldPatterns = Option<Result<Rc<Mined>, TooMuchWork>>;

pub(super) fn configured(params: &CallParams) -> impl Iterator<Item = Configured> {
    FORECASTERS.iter().map(|forecaster| forecaster.configure(params))
}

fn is_slow(forecaster: &Configured) -> bool {
    forecaster.description.id.is_svm()
}

pub(super) async fn fit(
    forecaster: &Configured,
    history: History<'_>,
    patterns: &FoldPatterns,
) -> Result<Box<dyn Model>, Refusal> {
    let mined = patterns.clone().filter(|_| forecaster.needs == Needs::Patterns).transpose()?;
    forecaster.fit(&Fitting { history, mined }).await
}

impl Analysis {
    fn folds(&self, train: f64, count: u32) -> Vec<Range<usize>> {
        folds(self.series.len(), self.train_bars(train), count)
    }

    /// The bars whose calls can be judged: the test part, except for the last bar.
    pub fn tested_bars(&self, params: &CallParams) -> Range<usize> {
        self.train_bars(params.train).min(self.moves.len())..self.moves.len()
    }

    pub(super) fn run_key(&self, forecaster: &Configured, params: &CallParams) -> RunKey {
        let revision = matches!(forecaster.needs, Needs::News { .. }).then(|| self.articles_and_ratings().revision);
        RunKey { forecaster: forecaster.clone(), train: params.train, folds: params.folds, revision }
    }

    /// Runs the forecaster at this place in [`SLOW_FORECASTERS`], if there is one.
    pub async fn run_slow(&self, number: usize, params: &SvmParams, progress: &Progress) -> Option<Precomputed> {
        let forecaster = Configured::new(SLOW_FORECASTERS.get(number)?, *params);
        let id = forecaster.description.id;
        let result = self.walk_forward(&[forecaster], params.train, params.folds, progress).await.pop()?;
        Some(Precomputed { id, params: *params, result })
    }

    /// Runs every slow forecaster here, and puts it on the leaderboard.
    pub async fn run_all_slow(&self, params: &SvmParams, progress: &Progress) {
        let mut runs = Vec::new();
        while let Some(run) = self.run_slow(runs.len(), params, progress).await {
            runs.push(run);
        }
        self.set_precomputed(runs);
    }

    /// Puts the slow forecasters on the leaderboard. A run must be of these bars, and is used only while the settings
    /// match those that it was made with.
    pub fn set_precomputed(&self, runs: Vec<Precomputed>) {
        self.precomputed.replace(runs);
    }

    fn precomputed_result(&self, forecaster: &Configured, params: &CallParams) -> Option<RunResult> {
        let runs = self.precomputed.borrow();
        let run = runs.iter().find(|run| run.id == forecaster.description.id && run.params == params.into())?;
        Some(run.result.clone())
    }

    /// In the order of [`FORECASTERS`]. The news forecasters are left out if there is no news, and the slow ones unless
    /// `with_precomputed` is set and they have a run.
    pub(super) async fn runs(
        &self,
        params: &CallParams,
        with_precomputed: bool,
        progress: &Progress,
    ) -> Vec<ForecasterRun> {
        let has_news = !self.placed(params.rating_horizon).await.news.on_bars().is_empty();
        let forecasters =
            configured(params).filter(|forecaster| has_news || !matches!(forecaster.needs, Needs::News { .. }));
        self.runs_of(forecasters.collect(), params, with_precomputed, progress).await
    }

    pub(super) async fn runs_of(
        &self,
        forecasters: Vec<Configured>,
        params: &CallParams,
        with_precomputed: bool,
        progress: &Progress,
    ) -> Vec<ForecasterRun> {
        let cached = |forecaster: &Configured| {
            if is_slow(forecaster) {
                self.precomputed_result(forecaster, params).filter(|_| with_precomputed)
            } else {
                self.runs.get(&self.run_key(forecaster, params))
            }
        };
        let mut slots: Vec<(Option<RunResult>, Configured)> =
            forecasters.into_iter().map(|forecaster| (cached(&forecaster), forecaster)).collect();

        let missing: Vec<_> =
            slots.iter_mut().filter(|(result, forecaster)| result.is_none() && !is_slow(forecaster)).collect();
        // The keys are taken first, since the articles may be replaced while the test yields.
        let (forecasters, keys): (Vec<Configured>, Vec<RunKey>) =
            missing.iter().map(|(_, forecaster)| (forecaster.clone(), self.run_key(forecaster, params))).unzip();
        let results = self.walk_forward(&forecasters, params.train, params.folds, progress).await;
        for (((slot, _), key), result) in missing.into_iter().zip(keys).zip(results) {
            self.runs.put(key, result.clone());
            *slot = Some(result);
        }
        slots
            .into_iter()
            .filter_map(|(result, forecaster)| {
                Some(ForecasterRun { description: forecaster.description, outcome: result? })
            })
            .collect()
    }

    pub(super) async fn fold_patterns(&self, forecasters: &[Configured], bars: usize) -> FoldPatterns {
        if forecasters.iter().any(|forecaster| forecaster.needs == Needs::Patterns) {
            Some(self.mined_for_fold(bars).await)
        } else {
            None
        }
    }

    /// Tests the forecasters together, fold by fold, so that each fold is mined only once.
    async fn walk_forward(
        &self,
        forecasters: &[Configured],
        train: f64,
        fold_count: u32,
        progress: &Progress,
    ) -> Vec<RunResult> {
        let mut sources = Vec::new();
        for forecaster in forecasters {
            sources.push(self.history_source(forecaster.needs, train).await);
        }
        let histories: Vec<History<'_>> = sources.iter().map(|source| source.history()).collect();

        let (folds, mut runs) = (self.folds(train, fold_count), vec![Ok(Run::default()); forecasters.len()]);
        for (number, fold) in folds.iter().enumerate() {
            let patterns = self.fold_patterns(forecasters, fold.start).await;
            for (place, result) in runs.iter_mut().enumerate() {
                let Ok(run) = result else { continue };
                let (all, progress) =
                    (&histories[place], progress.part(number, folds.len() + 1).part(place, forecasters.len()));
                let extend = async {
                    let mut model = fit(&forecasters[place], all.until(fold.start), &patterns).await?;
                    run.extend(&mut *model, all, fold.clone(), &progress).await
                };
                if let Err(refusal) = extend.await {
                    *result = Err(refusal);
                }
            }
        }

        // One more fit, on all bars, gives the call for the bar after the last.
        let (patterns, mut results) = (self.fold_patterns(forecasters, self.series.len()).await, Vec::new());
        for ((forecaster, all), run) in forecasters.iter().zip(&histories).zip(runs) {
            let finish = async {
                let (run, mut model) = (run?, fit(forecaster, all.clone(), &patterns).await?);
                let (next_call, candidates) = (model.call(all)?, model.candidates(all));
                Ok(Rc::new(Tested {
                    run,
                    next_call,
                    reason: model.reason(all),
                    candidates,
                    model_summary: model.summary(),
                }))
            };
            results.push(finish.await);
            yield_now().await;
        }
        results
    }

    /// Everything on the leaderboard: the forecasters, then the experts' votes.
    pub async fn forecaster_runs(&self, params: &CallParams, progress: &Progress) -> Vec<ForecasterRun> {
        self.runs_and_votes(params, true, progress).await
    }

    pub(super) async fn runs_and_votes(
        &self,
        params: &CallParams,
        with_precomputed: bool,
        progress: &Progress,
    ) -> Vec<ForecasterRun> {
        let mut runs = self.runs(params, with_precomputed, progress).await;
        runs.extend(self.experts(params, progress).await.1.iter().cloned());
        runs
    }

    pub async fn forecasts(&self, params: &ForecastParams, progress: &Progress) -> Leaderboard {
        self.leaderboard(&params.calls, params.cost, Some(params.trading), progress).await
    }

    pub(super) async fn leaderboard(
        &self,
        params: &CallParams,
        cost: f64,
        trading: Option<Trading>,
        progress: &Progress,
    ) -> Leaderboard {
        let runs = self.forecaster_runs(params, progress).await;
        // Predictions of the EMA are scored against the real one.
        let source = self.history_source(Needs::Ema(params.into()), params.train).await;
        leaderboard(
            &runs,
            &self.series,
            &source.history(),
            &self.folds(params.train, params.folds),
            params,
            cost,
            trading,
        )
        .await
    }

    /// The reasons for the call at a bar's close, which in the training part is made with hindsight.
    pub async fn explain_call(&self, id: ForecasterId, bar: usize, params: &CallParams) -> Option<Explained> {
        let Some(forecaster) = configured(params).find(|forecaster| forecaster.description.id == id) else {
            return self.explain_vote(id, bar, params).await;
        };
        let fitted_bars = match self.folds(params.train, params.folds).into_iter().find(|fold| fold.contains(&bar)) {
            Some(fold) => fold.start,
            None if bar < self.moves.len() => self.train_bars(params.train),
            None if bar == self.moves.len() => self.series.len(),
            None => return None,
        };
        let source = self.history_source(forecaster.needs, params.train).await;
        let refit = async {
            let patterns = self.fold_patterns(std::slice::from_ref(&forecaster), fitted_bars).await;
            let model = fit(&forecaster, source.history().until(fitted_bars), &patterns).await.ok()?;
            Some(Rc::new(RefCell::new(model)))
        };
        let model = self.models.get_or((self.run_key(&forecaster, params), fitted_bars), refit).await?;
        explain(&mut **model.borrow_mut(), &source.history().until(bar + 1), params.window).ok()
    }
}

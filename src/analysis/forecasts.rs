//! Running every forecaster through the walk-forward test, reusing the runs that a changed setting leaves alone.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use itertools::izip;

use super::params::{CallParams, ForecastParams};
use super::{Analysis, HistorySource, Memo};
use crate::evaluate::backtest::BacktestParams;
use crate::evaluate::leaderboard::{ForecasterRun, Leaderboard, leaderboard};
use crate::evaluate::walk::{Explained, Extent, RunResult, explain, folds};
use crate::evaluate::walker::Walker;
use crate::forecast::{Configured, FORECASTERS, ForecasterId, Model, Needs};
use crate::task::Progress;

/// All that a forecaster's run on these bars depends on.
#[derive(Clone, PartialEq)]
pub(super) struct RunKey {
    forecaster: Configured,
    train: f64,
    folds: u32,
    /// Of the articles and ratings, if it reads them.
    revision: Option<u32>,
}

/// A forecaster, after its result if it has one yet.
type Slot = (Option<RunResult>, Configured);
pub(super) type RunMemo = Memo<RunKey, RunResult>;
/// The key is the run and the number of bars that the model was fitted on.
pub(super) type ModelMemo = Memo<(RunKey, usize), Option<Rc<RefCell<Box<dyn Model>>>>>;

pub(super) fn configured(params: &CallParams) -> impl Iterator<Item = Configured> {
    FORECASTERS.iter().map(|forecaster| forecaster.configure(params))
}

fn is_slow(forecaster: &Configured) -> bool {
    forecaster.description.id.is_svm()
}

impl Analysis {
    pub(super) fn folds(&self, train: f64, count: u32) -> Vec<Range<usize>> {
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

    /// In the order of [`FORECASTERS`]. The news forecasters are left out if there is no news, and the slow ones unless
    /// they have a run.
    pub(super) async fn runs(&self, params: &CallParams, extent: Extent, progress: &Progress) -> Vec<ForecasterRun> {
        let has_news = !self.placed(params.rating_horizon).await.news.on_bars().is_empty();
        let forecasters =
            configured(params).filter(|forecaster| has_news || !matches!(forecaster.needs, Needs::News { .. }));
        self.runs_of(forecasters.collect(), params, extent, progress).await
    }

    pub(super) async fn runs_of(
        &self,
        forecasters: Vec<Configured>,
        params: &CallParams,
        extent: Extent,
        progress: &Progress,
    ) -> Vec<ForecasterRun> {
        // Only the last fit sees the last bar, and so finds that it must refuse.
        let extent = if self.series.low.last() > Some(&0.0) { extent } else { Extent::NextCall };
        let cached = |forecaster: &Configured| {
            if is_slow(forecaster) {
                self.slow_result(forecaster.description.id, &params.into())
            } else {
                self.runs.get(&self.run_key(forecaster, params))
            }
        };
        let mut slots: Vec<Slot> =
            forecasters.into_iter().map(|forecaster| (cached(&forecaster), forecaster)).collect();
        let mut quick: Vec<_> = slots.iter_mut().filter(|(_, forecaster)| !is_slow(forecaster)).collect();
        let missing = quick.extract_if(.., |(result, _)| result.is_none()).collect();
        self.fill(missing, &self.folds(params.train, params.folds), extent, params, progress).await;
        if extent == Extent::NextCall {
            quick.retain(|(result, _)| matches!(result, Some(Ok(tested)) if tested.next.is_none()));
            self.fill(quick, &[], extent, params, progress).await;
        }
        let run =
            |(result, forecaster): Slot| Some(ForecasterRun { description: forecaster.description, outcome: result? });
        slots.into_iter().filter_map(run).collect()
    }

    /// Walks each on from the calls that it has, and keeps the results.
    async fn fill(
        &self,
        slots: Vec<&mut Slot>,
        folds: &[Range<usize>],
        extent: Extent,
        params: &CallParams,
        progress: &Progress,
    ) {
        if slots.is_empty() {
            return;
        }
        // The keys are taken first, since the articles may be replaced while the test yields.
        let (forecasters, keys): (Vec<Configured>, Vec<RunKey>) =
            slots.iter().map(|(_, forecaster)| (forecaster.clone(), self.run_key(forecaster, params))).unzip();
        let so_far =
            |(result, _): &&mut Slot| result.clone().and_then(Result::ok).map_or_default(|tested| tested.run.clone());
        let (runs, sources) = (slots.iter().map(so_far).collect(), self.sources(&forecasters, params.train).await);
        let results = self.walker(&forecasters, &sources).walk_on(runs, folds, extent, progress).await;
        for ((slot, _), key, result) in izip!(slots, keys, results) {
            self.runs.put(key, result.clone());
            *slot = Some(result);
        }
    }

    pub(super) async fn sources(&self, forecasters: &[Configured], train: f64) -> Vec<HistorySource<'_>> {
        let mut sources = Vec::new();
        for forecaster in forecasters {
            sources.push(self.history_source(forecaster.needs, train).await);
        }
        sources
    }

    pub(super) fn walker<'a>(&'a self, forecasters: &'a [Configured], sources: &'a [HistorySource<'_>]) -> Walker<'a> {
        Walker {
            forecasters: forecasters.iter().zip(sources.iter().map(HistorySource::history)).collect(),
            mine: Box::new(|bars| Box::pin(self.mined_for_fold(bars))),
        }
    }

    /// Everything on the leaderboard: the forecasters, then the experts' votes.
    pub async fn forecaster_runs(&self, params: &CallParams, progress: &Progress) -> Vec<ForecasterRun> {
        self.runs_and_votes(params, Extent::NextCall, progress).await
    }

    pub(super) async fn runs_and_votes(
        &self,
        params: &CallParams,
        extent: Extent,
        progress: &Progress,
    ) -> Vec<ForecasterRun> {
        let mut runs = self.runs(params, extent, progress).await;
        runs.extend(self.weighing_and_votes(params, extent, progress).await.1.iter().cloned());
        runs
    }

    pub async fn forecasts(&self, params: &ForecastParams, progress: &Progress) -> Leaderboard {
        let (calls, runs) = (&params.calls, self.forecaster_runs(&params.calls, progress).await);
        // Predictions of the EMA are scored against the real one.
        let source = self.history_source(Needs::Ema(calls.into()), calls.train).await;
        let (folds, backtests) =
            (self.folds(calls.train, calls.folds), BacktestParams { cost: params.cost, trading: params.trading });
        leaderboard(&runs, &self.series, &source.history(), &folds, calls, backtests).await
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
        let (key, only) = ((self.run_key(&forecaster, params), fitted_bars), [forecaster]);
        let sources = self.sources(&only, params.train).await;
        let refit =
            async { Some(Rc::new(RefCell::new(self.walker(&only, &sources).model(0, fitted_bars).await.ok()?))) };
        let model = self.models.get_or(key, refit).await?;
        explain(&mut **model.borrow_mut(), &sources[0].history().until(bar + 1), params.window).ok()
    }
}

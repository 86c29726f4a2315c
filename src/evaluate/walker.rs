//! Taking several forecasters through the walk-forward test together, so that each fold is mined only once.

use std::ops::Range;
use std::pin::Pin;
use std::rc::Rc;

use super::walk::{Run, RunResult, Tested};
use crate::forecast::{Call, Carried, Configured, FirstSvm, Fitting, History, Model, Needs, Refusal};
use crate::patterns::mine::{Mined, TooMuchWork};
use crate::series::Direction;
use crate::task::{Progress, yield_now};

pub type Mining<'a> = Pin<Box<dyn Future<Output = Result<Rc<Mined>, TooMuchWork>> + 'a>>;

pub struct Walker<'a> {
    /// Each with its history over all bars.
    pub forecasters: Vec<(&'a Configured, History<'a>)>,
    /// Gives the patterns of the first so many bars.
    pub mine: Box<dyn Fn(usize) -> Mining<'a> + 'a>,
}

/// What the forecasters that are fitted on the same bars have in common.
struct Shared {
    bars: usize,
    /// None if no forecaster needs them.
    patterns: Option<Result<Rc<Mined>, TooMuchWork>>,
    first_svm: FirstSvm,
}

impl Walker<'_> {
    async fn shared(&self, bars: usize) -> Shared {
        let are_needed = self.forecasters.iter().any(|(forecaster, _)| forecaster.needs == Needs::Patterns);
        let patterns = if are_needed { Some((self.mine)(bars).await) } else { None };
        Shared { bars, patterns, first_svm: FirstSvm::default() }
    }

    async fn fit(&self, place: usize, shared: &Shared, carried: &Carried) -> Result<Box<dyn Model>, Refusal> {
        let (forecaster, all) = &self.forecasters[place];
        let mined = shared.patterns.clone().filter(|_| forecaster.needs == Needs::Patterns).transpose()?;
        forecaster.fit(&Fitting { history: all.until(shared.bars), mined, first_svm: &shared.first_svm, carried }).await
    }

    /// One forecaster, fitted on the first `bars` bars.
    pub async fn model(&self, place: usize, bars: usize) -> Result<Box<dyn Model>, Refusal> {
        self.fit(place, &self.shared(bars).await, &Carried::default()).await
    }

    /// Its calls on the very bars that it was fitted on. They stop early if it refuses.
    pub async fn hindsight(&self, place: usize, train_bars: usize) -> Vec<Direction> {
        let (all, mut run) = (&self.forecasters[place].1, Run::default());
        if let Ok(mut model) = self.model(place, train_bars).await {
            let bars = 0..train_bars.min(all.encoded.moves.len());
            run.extend(&mut *model, all, bars, &Progress::default()).await.ok();
        }
        run.directions
    }

    /// Each forecaster's calls in these folds. With `calls_next`, one more fit on all bars gives the call for the bar
    /// after the last; without, there is none.
    pub async fn walk(&self, folds: &[Range<usize>], calls_next: bool, progress: &Progress) -> Vec<RunResult> {
        let mut runs = vec![Ok(Run::default()); self.forecasters.len()];
        let carried: Vec<Carried> = runs.iter().map(|_| Carried::default()).collect();
        for (number, fold) in folds.iter().enumerate() {
            let (shared, progress) =
                (self.shared(fold.start).await, progress.part(number, folds.len() + usize::from(calls_next)));
            for (place, result) in runs.iter_mut().enumerate() {
                let Ok(run) = result else { continue };
                let (all, progress) = (&self.forecasters[place].1, progress.part(place, self.forecasters.len()));
                let extend = async {
                    run.extend(&mut *self.fit(place, &shared, &carried[place]).await?, all, fold.clone(), &progress)
                        .await
                };
                if let Err(refusal) = extend.await {
                    *result = Err(refusal);
                }
            }
        }
        match self.forecasters.first().filter(|_| calls_next) {
            Some((_, all)) => self.finish(runs, &self.shared(all.bar_count()).await, &carried).await,
            None => runs
                .into_iter()
                .map(|run| Ok(Rc::new(Tested::plain(run?, Call::plain(Direction::Flat), String::new()))))
                .collect(),
        }
    }

    async fn finish(&self, runs: Vec<Result<Run, Refusal>>, shared: &Shared, carried: &[Carried]) -> Vec<RunResult> {
        let mut results = Vec::new();
        for (place, ((_, all), run)) in self.forecasters.iter().zip(runs).enumerate() {
            let finish = async {
                let (run, mut model) = (run?, self.fit(place, shared, &carried[place]).await?);
                let (next_call, candidates) = (model.call(all)?, model.candidates(all));
                let (reason, model_summary) = (model.reason(all), model.summary());
                Ok(Rc::new(Tested { run, next_call, reason, candidates, model_summary }))
            };
            results.push(finish.await);
            yield_now().await;
        }
        results
    }
}

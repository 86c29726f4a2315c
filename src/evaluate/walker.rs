//! Taking several forecasters through the walk-forward test together, so that each fold is mined only once.

use std::ops::Range;
use std::pin::Pin;
use std::rc::Rc;

use super::walk::{Extent, Next, Run, RunResult, Tested};
use crate::forecast::{Carried, Configured, FirstSvm, Fitting, History, Model, Needs, Refusal};
use crate::patterns::mine::{Mined, TooMuchWork};
use crate::series::Direction;
use crate::task::Progress;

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

    /// Each forecaster's calls in these folds.
    pub async fn walk(&self, folds: &[Range<usize>], extent: Extent, progress: &Progress) -> Vec<RunResult> {
        self.walk_on(vec![Run::default(); self.forecasters.len()], folds, extent, progress).await
    }

    /// Adds to the calls that each forecaster has made before these folds.
    pub async fn walk_on(
        &self,
        runs: Vec<Run>,
        folds: &[Range<usize>],
        extent: Extent,
        progress: &Progress,
    ) -> Vec<RunResult> {
        let mut results: Vec<_> = runs.into_iter().map(|run| Ok(Tested { run, next: None })).collect();
        let carried: Vec<Carried> = results.iter().map(|_| Carried::default()).collect();
        let last_fit = self.forecasters.first().filter(|_| extent == Extent::NextCall).map(|(_, all)| all.bar_count());
        // The last fit has no fold to call.
        let stages: Vec<_> = folds.iter().cloned().chain(last_fit.map(|bars| bars..bars)).collect();
        for (number, fold) in stages.iter().enumerate() {
            let (shared, progress) = (self.shared(fold.start).await, progress.part(number, stages.len()));
            for (place, result) in results.iter_mut().enumerate() {
                let Ok(Tested { run, next }) = result else { continue };
                let (all, progress) = (&self.forecasters[place].1, progress.part(place, self.forecasters.len()));
                let call = async {
                    let mut model = self.fit(place, &shared, &carried[place]).await?;
                    if fold.is_empty() {
                        *next = Some(next_of(&mut *model, all)?);
                        progress.reach(1.0).await;
                        return Ok(());
                    }
                    run.extend(&mut *model, all, fold.clone(), &progress).await
                };
                if let Err(refusal) = call.await {
                    *result = Err(refusal);
                }
            }
        }
        results.into_iter().map(|result| result.map(Rc::new)).collect()
    }
}

fn next_of(model: &mut dyn Model, all: &History<'_>) -> Result<Next, Refusal> {
    let (call, candidates) = (model.call(all)?, model.candidates(all));
    Ok(Next { call, candidates, reason: model.reason(all), model_summary: model.summary() })
}

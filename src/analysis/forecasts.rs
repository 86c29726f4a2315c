//! Running every forecaster through the walk-forward test, reusing the runs that a changed setting leaves alone.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use super::{Analysis, Memo};
use crate::evaluate::leaderboard::{Entrant, Leaderboard, leaderboard};
use crate::evaluate::walk::{Explained, Run, explain, folds};
use crate::forecast::{FORECASTERS, Fitting, Model, Refusal};
use crate::job::{Progress, pause};
use crate::settings::Settings;

/// A run on the test part, and the call for the bar after the last.
type Outcome = Result<Rc<(Run, Explained)>, Refusal>;
pub(super) type RunMemo = Memo<(usize, Settings), Outcome>;
/// By forecaster, fitted bars and settings.
pub(super) type ModelMemo = Memo<(usize, usize, Settings), Option<Rc<RefCell<Box<dyn Model>>>>>;

impl Analysis {
    fn folds(&self, settings: &Settings) -> Vec<Range<usize>> {
        folds(self.series.len(), self.train_bars(settings), settings.folds)
    }

    async fn fitting<'a>(&'a self, bars: usize, settings: &'a Settings) -> Fitting<'a> {
        Fitting { history: self.history().until(bars), settings, mined: self.mined(0..bars).await }
    }

    /// Each forecaster's calls, in the order of [`FORECASTERS`].
    pub async fn runs(&self, settings: &Settings, progress: &Progress) -> Vec<Entrant> {
        let key = |index: usize| {
            (index, Settings { train: settings.train, folds: settings.folds, ..FORECASTERS[index].relevant(settings) })
        };
        let mut outcomes: Vec<Option<Outcome>> =
            (0..FORECASTERS.len()).map(|index| self.runs.get(&key(index))).collect();
        let missing = outcomes.iter().enumerate().filter(|(_, outcome)| outcome.is_none());
        let mut runs: Vec<(usize, Result<Run, Refusal>)> =
            missing.map(|(index, _)| (index, Ok(Run::default()))).collect();

        if !runs.is_empty() {
            // Fold by fold, so that each fold is mined once.
            let (all, folds, count) = (self.history(), self.folds(settings), runs.len());
            for (number, fold) in folds.iter().enumerate() {
                let fitting = self.fitting(fold.start, settings).await;
                for (place, (index, run)) in runs.iter_mut().enumerate() {
                    let progress = progress.part(number, folds.len() + 1).part(place, count);
                    if let Ok(calls) = run
                        && let Err(refusal) =
                            calls.extend(FORECASTERS[*index], &fitting, &all, fold.clone(), &progress).await
                    {
                        *run = Err(refusal);
                    }
                }
            }
            let fitting = self.fitting(self.series.len(), settings).await;
            for (index, run) in runs {
                let next = || explain(&mut *FORECASTERS[index].fit(&fitting)?, &all, settings.window);
                let outcome = run.and_then(|run| Ok(Rc::new((run, next()?))));
                self.runs.put(key(index), outcome.clone());
                outcomes[index] = Some(outcome);
                pause().await;
            }
        }
        let described = FORECASTERS.iter().map(|forecaster| forecaster.describe());
        described
            .zip(outcomes.into_iter().flatten())
            .map(|(description, outcome)| Entrant { description, outcome })
            .collect()
    }

    pub async fn forecasts(&self, settings: &Settings, progress: &Progress) -> Leaderboard {
        let entrants = self.runs(settings, progress).await;
        leaderboard(&entrants, &self.series, &self.moves, &self.folds(settings), settings).await
    }

    /// The reasons for the call that a forecaster made at the close of a test bar.
    pub async fn explain_call(&self, id: &str, bar: usize, settings: &Settings) -> Option<Explained> {
        let index = FORECASTERS.iter().position(|forecaster| forecaster.describe().id == id)?;
        let fitted_bars = self.folds(settings).into_iter().find(|fold| fold.contains(&bar))?.start;
        let fit = async {
            Some(Rc::new(RefCell::new(FORECASTERS[index].fit(&self.fitting(fitted_bars, settings).await).ok()?)))
        };
        let model = self.models.get_or((index, fitted_bars, *settings), fit).await?;
        explain(&mut **model.borrow_mut(), &self.history().until(bar + 1), settings.window).ok()
    }
}

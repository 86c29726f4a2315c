//! What PACC and weighted PACC call at every close, for the ribbons under the chart.

use std::rc::Rc;

use super::forecasts::{RunKey, configured};
use super::params::CallParams;
use super::{Analysis, MOST_BARS_OF_KEPT_FOLDS, Memo};
use crate::evaluate::walk::Extent;
use crate::forecast::{Configured, ForecasterId, Needs};
use crate::series::Direction;
use crate::task::Progress;

pub(super) type HindsightMemo = Memo<RunKey, Rc<Vec<Direction>>>;

impl Analysis {
    /// For each of [`ForecasterId::RIVALS`], a call for every bar; flat where it could not be run. In the test part
    /// they are the calls that the leaderboard judges.
    pub async fn ribbons(&self, params: &CallParams, progress: &Progress) -> [Vec<Direction>; 2] {
        let is_rival = |forecaster: &Configured| ForecasterId::RIVALS.contains(&forecaster.description.id);
        // A long series' folds are not kept, so the others would have to mine them all again.
        let are_all_run = self.series.len() > MOST_BARS_OF_KEPT_FOLDS;
        let is_run = |other: &Configured| is_rival(other) || (are_all_run && other.needs == Needs::Patterns);
        let runs = self.runs_of(configured(params).filter(is_run).collect(), params, Extent::NextCall, progress).await;

        let mut ribbons = [Vec::new(), Vec::new()];
        for (ribbon, forecaster) in ribbons.iter_mut().zip(configured(params).filter(is_rival)) {
            ribbon.extend_from_slice(&self.hindsight(&forecaster, params).await);
            ribbon.resize(self.tested_bars(params).start, Direction::Flat);
            let run = runs.iter().find(|run| run.description.id == forecaster.description.id);
            if let Some(Ok(tested)) = run.map(|run| &run.outcome) {
                ribbon.extend(tested.calls());
            }
            ribbon.resize(self.series.len(), Direction::Flat);
        }
        ribbons
    }

    async fn hindsight(&self, forecaster: &Configured, params: &CallParams) -> Rc<Vec<Direction>> {
        let make = async {
            let only = std::slice::from_ref(forecaster);
            let sources = self.sources(only, params.train).await;
            Rc::new(self.walker(only, &sources).hindsight(0, self.train_bars(params.train)).await)
        };
        self.hindsight.get_or(self.run_key(forecaster, params), make).await
    }
}

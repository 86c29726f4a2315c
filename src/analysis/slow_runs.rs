//! The slow forecasters, whose folds can be shared among several workers.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Analysis;
use super::params::SvmParams;
use crate::evaluate::walk::{Extent, Run, RunResult, Tested};
use crate::forecast::{Configured, ForecasterId, SLOW_FORECASTERS};
use crate::task::Progress;

/// The slow forecasters' runs in some of the folds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SlowRuns {
    params: SvmParams,
    results: Vec<(ForecasterId, RunResult)>,
}

impl Analysis {
    /// Makes one of `shares` equal shares of the fits. The last ends with the fit on all bars.
    pub async fn run_slow(&self, share: usize, shares: usize, params: &SvmParams, progress: &Progress) -> SlowRuns {
        let forecasters = SLOW_FORECASTERS.each_ref().map(|forecaster| Configured::new(forecaster, *params));
        let (sources, folds) = (self.sources(&forecasters, params.train).await, self.folds(params.train, params.folds));
        let start = |share: usize| ((folds.len() + 1) * share / shares).min(folds.len());
        let own = &folds[start(share)..start(share + 1)];
        let extent = if share + 1 == shares { Extent::NextCall } else { Extent::TestPart };
        let results = self.walker(&forecasters, &sources).walk(own, extent, progress).await;
        let ids = forecasters.iter().map(|forecaster| forecaster.description.id);
        SlowRuns { params: *params, results: ids.zip(results).collect() }
    }

    /// Runs the slow forecasters here, and puts them on the leaderboard.
    pub async fn run_all_slow(&self, params: &SvmParams, progress: &Progress) {
        self.set_slow_runs(vec![self.run_slow(0, 1, params, progress).await]);
    }

    /// Puts the slow forecasters on the leaderboard, given every share in order. They must be of these bars, and are
    /// used only while the settings match those that they were made with.
    pub fn set_slow_runs(&self, shares: Vec<SlowRuns>) {
        self.slow_runs.replace(shares);
    }

    pub(super) fn slow_result(&self, id: ForecasterId, params: &SvmParams) -> Option<RunResult> {
        let shares = self.slow_runs.borrow();
        let results = shares.iter().filter(|share| share.params == *params).flat_map(|share| &share.results);
        results.filter(|result| result.0 == id).map(|result| result.1.clone()).reduce(|earlier, later| {
            // An SVM gives directions, and no estimate or probability that would have to be added up too.
            let (earlier, later) = (earlier?, Rc::unwrap_or_clone(later?));
            let directions = [&earlier.run.directions[..], &later.run.directions].concat();
            Ok(Rc::new(Tested { run: Run { directions, ..later.run }, ..later }))
        })
    }
}

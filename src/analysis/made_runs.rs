//! Forecasters' runs that one worker has made, for another to use instead of making them again.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Analysis;
use super::forecasts::configured;
use super::params::CallParams;
use crate::evaluate::walk::RunResult;
use crate::forecast::{ForecasterId, Needs};
use crate::series::Direction;

#[derive(Serialize, Deserialize)]
pub struct MadeRuns {
    pub(super) params: CallParams,
    pub(super) runs: Vec<MadeRun>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct MadeRun {
    pub id: ForecasterId,
    pub result: RunResult,
    /// Its calls on the training part, if they have been made for its ribbon.
    pub hindsight: Option<Rc<Vec<Direction>>>,
}

impl Analysis {
    /// Those that have been made here and depend on the bars alone.
    pub fn made_runs(&self, params: &CallParams) -> MadeRuns {
        let forecasters = configured(params).filter(|forecaster| !matches!(forecaster.needs, Needs::News { .. }));
        let runs = forecasters.filter_map(|forecaster| {
            let result = self.runs.get(&self.run_key(&forecaster, params))?;
            Some(MadeRun { id: forecaster.description.id, result, hindsight: None })
        });
        MadeRuns { params: *params, runs: runs.collect() }
    }

    /// They must be of these bars. They are kept under the settings that made them.
    pub fn take_in(&self, MadeRuns { params, mut runs }: MadeRuns) {
        for forecaster in configured(&params) {
            let Some(run) = runs.extract_if(.., |run| run.id == forecaster.description.id).next() else { continue };
            let key = self.run_key(&forecaster, &params);
            run.hindsight.into_iter().for_each(|calls| self.hindsight.put(key.clone(), calls));
            // One that was made here may reach further.
            if self.runs.get(&key).is_none() {
                self.runs.put(key, run.result);
            }
        }
    }
}

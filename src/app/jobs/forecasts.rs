//! The leaderboard and its verdict.

use super::prelude::*;
use crate::analysis::params::ForecastParams;
use crate::evaluate::leaderboard::Leaderboard;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Forecasts {
    inputs: ForecastInputs,
    params: ForecastParams,
}

impl Job for Forecasts {
    type Output = Leaderboard;

    const ROLE: Role = Role::Report;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let inputs = state.forecast_inputs().filter(|_| !state.awaits(Mark::PatternsRanked))?;
        Some(Self { inputs, params: (&state.settings).into() })
    }

    fn waits(&self, state: &State) -> bool {
        super::Helper::is_awaited(state)
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        Ok(self.inputs.analysis(context)?.forecasts(&self.params, &context.progress).await)
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        self.inputs.subject == older.inputs.subject
    }
}

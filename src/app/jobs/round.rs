//! One round of the experts' vote.

use super::prelude::*;
use crate::analysis::params::CallParams;
use crate::analysis::rounds;
use crate::settings::Tab;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Round {
    inputs: ForecastInputs,
    bar: Option<usize>,
    params: CallParams,
}

impl Job for Round {
    type Output = rounds::Round;

    const ROLE: Role = Role::Extra;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let inputs = state.forecast_inputs().filter(|_| state.shows(Tab::Experts))?;
        Some(Self { inputs, bar: state.place().round, params: (&state.settings).into() })
    }

    fn waits(&self, state: &State) -> bool {
        super::Helper::is_awaited(state)
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        Ok(self.inputs.analysis(context)?.round(self.bar.unwrap_or(usize::MAX), &self.params).await)
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        self.inputs.subject == older.inputs.subject
    }
}

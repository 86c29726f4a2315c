//! The experts' records and weights.

use super::prelude::*;
use crate::analysis::experts::Weighing;
use crate::analysis::params::CallParams;
use crate::settings::Tab;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Experts {
    inputs: ForecastInputs,
    params: CallParams,
}

impl Job for Experts {
    type Output = Weighing;

    const ROLE: Role = Role::Extra;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let inputs = state.forecast_inputs().filter(|_| state.shows(Tab::Experts))?;
        Some(Self { inputs, params: (&state.settings).into() })
    }

    fn waits(&self, state: &State) -> bool {
        super::Helper::is_awaited(state)
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        Ok(self.inputs.analysis(context)?.experts(&self.params, &context.progress).await.0.clone())
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        self.inputs.subject == older.inputs.subject
    }
}

//! The reasons for the call that is being pointed at.

use super::prelude::*;
use crate::analysis::params::CallParams;
use crate::evaluate::walk::Explained;
use crate::forecast::ForecasterId;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    inputs: ForecastInputs,
    forecaster: ForecasterId,
    bar: usize,
    params: CallParams,
}

impl Job for Explanation {
    type Output = Option<Explained>;

    const ROLE: Role = Role::Extra;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let bar = state.screen.pointed_call.filter(|_| state.has_calls_to_show())?;
        Some(Self {
            inputs: state.forecast_inputs()?,
            forecaster: state.forecaster(),
            bar,
            params: (&state.settings).into(),
        })
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        Ok(self.inputs.analysis(context)?.explain_call(self.forecaster, self.bar, &self.params).await)
    }
}

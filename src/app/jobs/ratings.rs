//! The analysts' ratings, for the chart.

use super::prelude::*;
use crate::analysis::ratings::RatedBars;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Ratings {
    inputs: ForecastInputs,
    horizon: u32,
}

impl Job for Ratings {
    type Output = RatedBars;

    const ROLE: Role = Role::Extra;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let inputs = state.forecast_inputs().filter(|_| state.view.ratings && !state.open.ratings.is_empty())?;
        Some(Self { inputs, horizon: state.settings.rating_horizon })
    }

    async fn run(self, context: &Context) -> Result<RatedBars, JobError> {
        Ok(self.inputs.analysis(context)?.rated_bars(self.horizon).await)
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        self.inputs.subject == older.inputs.subject
    }
}

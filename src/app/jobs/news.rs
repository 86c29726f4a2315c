//! A page of headlines, with their votes and sources.

use super::prelude::*;
use crate::analysis::news::{NewsPage, Start};
use crate::analysis::params::CallParams;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct News {
    inputs: ForecastInputs,
    start: Start,
    params: CallParams,
}

impl Job for News {
    type Output = NewsPage;

    const ROLE: Role = Role::Extra;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let inputs = state.forecast_inputs().filter(|_| !state.open.articles.is_empty())?;
        let start = if state.requests.prints { Start::AfterNewest(0) } else { state.place().headlines };
        Some(Self { inputs, start, params: (&state.settings).into() })
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        Ok(self.inputs.analysis(context)?.news(self.start, &self.params).await)
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        self.inputs.subject == older.inputs.subject
    }
}

//! Whether the shown symbol's findings can be traded.

use super::prelude::*;
use crate::analysis::params::TradedParams;
use crate::analysis::pooled::TradedPattern;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Traded {
    subject: Rc<Subject>,
    params: TradedParams,
}

impl Job for Traded {
    type Output = Vec<TradedPattern>;

    const ROLE: Role = Role::Report;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        Some(Self { subject: state.subject_after(Mark::PatternsRanked)?, params: (&state.settings).into() })
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        Ok(context.analysis(&self.subject)?.traded_findings(&self.params).await)
    }
}

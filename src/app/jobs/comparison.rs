//! PACC against weighted PACC.

use super::prelude::*;
use crate::analysis::compare;
use crate::analysis::params::TableParams;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    subject: Rc<Subject>,
    params: TableParams,
}

impl Job for Comparison {
    type Output = compare::Comparison;

    const ROLE: Role = Role::Report;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        Some(Self { subject: state.subject_after(Mark::PatternsRanked)?, params: (&state.settings).into() })
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        Ok(context.analysis(&self.subject)?.compare(&self.params).await?)
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        self.subject == older.subject
    }
}

//! The likely range.

use super::prelude::*;
use crate::analysis::params::RangeParams;
use crate::analysis::range::LikelyRange;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Range {
    subject: Rc<Subject>,
    params: RangeParams,
}

impl Job for Range {
    type Output = LikelyRange;

    const ROLE: Role = Role::Report;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        Some(Self { subject: state.subject_after(Mark::PatternsRanked)?, params: (&state.settings).into() })
    }

    async fn run(self, context: &Context) -> Result<LikelyRange, JobError> {
        Ok(context.analysis(&self.subject)?.likely_range(&self.params).await)
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        self.subject == older.subject
    }
}

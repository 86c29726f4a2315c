//! The classic patterns with their live rates.

use super::prelude::*;
use crate::analysis::classic::ClassicRow;
use crate::analysis::params::ClassicParams;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Classic {
    subject: Rc<Subject>,
    params: ClassicParams,
}

impl Job for Classic {
    type Output = Vec<ClassicRow>;

    const ROLE: Role = Role::Report;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        Some(Self { subject: state.subject_after(Mark::PatternsRanked)?, params: (&state.settings).into() })
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        Ok(context.analysis(&self.subject)?.classic(&self.params).await.to_vec())
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        self.subject == older.subject
    }
}

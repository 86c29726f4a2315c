//! What the selected pattern scores on shuffled bars.

use super::prelude::*;
use crate::analysis::params::ChanceParams;
use crate::patterns::chance;
use crate::series::Direction;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Chance {
    subject: Rc<Subject>,
    pattern: Rc<str>,
    trend: Direction,
    params: ChanceParams,
}

impl Job for Chance {
    type Output = chance::Chance;

    const ROLE: Role = Role::Extra;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let (pattern, trend) = state.selected_letters()?;
        Some(Self { subject: state.subject()?, pattern, trend, params: (&state.settings).into() })
    }

    /// It is not part of the report, so it leaves the cores to the helpers until they are done.
    fn waits(&self, state: &State) -> bool {
        super::Helper::is_awaited(state)
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        let analysis = context.analysis(&self.subject)?;
        Ok(analysis.chance(&self.pattern, self.trend, &self.params, &context.progress).await)
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        (&self.subject, &self.pattern, self.trend) == (&older.subject, &older.pattern, older.trend)
    }
}

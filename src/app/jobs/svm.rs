//! The SVMs. They are slow, so they run only when asked to, each in a worker of its own.

use super::prelude::*;
use crate::analysis::forecasts::Precomputed;
use crate::analysis::params::SvmParams;
use crate::app::transport::Packed;
use crate::forecast::SLOW_FORECASTERS;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Svm {
    subject: Rc<Subject>,
    params: SvmParams,
    /// Its place among the slow forecasters.
    number: usize,
}

impl Svm {
    /// The first one's job, as it would be now.
    pub fn for_state(state: &State) -> Option<Self> {
        Some(Self { subject: state.subject()?, params: (&state.settings).into(), number: 0 })
    }
}

impl Job for Svm {
    type Output = Option<Packed<Precomputed>>;

    const ROLE: Role = Role::Background;
    const SLOTS: usize = SLOW_FORECASTERS.len();

    fn wanted(state: &State, number: usize) -> Option<Self> {
        Some(Self { number, ..state.requests.svm.clone()? })
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        let run = context.analysis(&self.subject)?.run_slow(self.number, &self.params, &context.progress).await;
        Ok(run.as_ref().map(Packed::new))
    }
}

//! The forecasters that the main worker runs while the leaderboard waits for the helpers.

use super::Extracts;
use super::prelude::*;
use crate::analysis::helping::Share;
use crate::analysis::params::CallParams;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Unshared {
    subject: Rc<Subject>,
    helped: Vec<Share>,
    params: CallParams,
}

impl Job for Unshared {
    type Output = ();

    const ROLE: Role = Role::Report;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let Extracts { subject, shares, .. } = Extracts::wanted(state, 0)?;
        Some(Self { subject, helped: shares, params: (&state.settings).into() })
    }

    fn waits(&self, state: &State) -> bool {
        state.jobs.is_running::<Extracts>()
    }

    async fn run(self, context: &Context) -> Result<(), JobError> {
        context.analysis(&self.subject)?.run_unshared(&self.helped, &self.params, &context.progress).await;
        Ok(())
    }
}

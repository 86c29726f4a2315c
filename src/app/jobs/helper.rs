//! Some of a long series' forecasters, in a worker of their own.

use super::extracts::SentExtract;
use super::prelude::*;
use super::{Bars, Extracts};
use crate::analysis::helping::{Extract, Share};
use crate::analysis::made_runs::MadeRuns;
use crate::analysis::params::CallParams;
use crate::app::transport::Packed;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Helper {
    extract: SentExtract,
    share: Share,
    params: CallParams,
}

impl Helper {
    /// Whether any runs may be yet to come. A job that needs them waits, or it would make them a second time.
    pub(super) fn is_awaited(state: &State) -> bool {
        Share::ALL.into_iter().any(|share| Self::is_awaited_for(share, state))
    }

    pub(super) fn is_awaited_for(share: Share, state: &State) -> bool {
        let is_undecided = state.jobs.is_running::<Bars>() || state.awaits_newest_chart();
        is_undecided || state.jobs.is_running::<Extracts>() || state.jobs.status_at::<Self>(share as usize).is_running()
    }
}

impl Job for Helper {
    type Output = Packed<MadeRuns>;

    const ROLE: Role = Role::Report;
    const SLOTS: usize = Share::ALL.len();

    fn wanted(state: &State, slot: usize) -> Option<Self> {
        let (extract, share) = (state.jobs.output::<Extracts>()?.get(slot)?.clone(), Share::ALL[slot]);
        Some(Self { extract, share, params: share.params(&state.settings) })
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        let Self { extract, share, params } = self;
        Ok(Packed::new(&Extract::from(extract).run(share, params, &context.progress).await))
    }
}

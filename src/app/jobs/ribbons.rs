//! What PACC and weighted PACC call at every close, for the ribbons under the chart.

use serde::{Deserializer, Serializer};

use super::prelude::*;
use crate::analysis::helping::Share;
use crate::analysis::params::CallParams;
use crate::app::transport::bytes_as_octets;
use crate::chart::rival_calls::RivalCalls;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Ribbons {
    subject: Rc<Subject>,
    params: CallParams,
}

impl Job for Ribbons {
    type Output = RivalCalls;

    const ROLE: Role = Role::Report;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let subject = state.subject_after(Mark::PatternsRanked).filter(|_| state.view.ribbons)?;
        Some(Self { subject, params: (&state.settings).into() })
    }

    fn waits(&self, state: &State) -> bool {
        super::Helper::is_awaited_for(Share::Letters, state)
    }

    async fn run(self, context: &Context) -> Result<RivalCalls, JobError> {
        let [pacc, weighted] = context.analysis(&self.subject)?.ribbons(&self.params, &context.progress).await;
        Ok(RivalCalls::new(&pacc, &weighted))
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        self.subject == older.subject
    }
}

// Written here, since the chart knows nothing of how messages travel.
impl Serialize for RivalCalls {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        bytes_as_octets::serialize(&self.0, serializer)
    }
}

impl<'de> Deserialize<'de> for RivalCalls {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        bytes_as_octets::deserialize(deserializer).map(Self)
    }
}

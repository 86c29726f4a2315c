//! The classic patterns to name on the chart.

use super::prelude::*;
use crate::analysis::classic::NamedSignal;
use crate::analysis::params::ClassicParams;
use crate::app::transport::bytes_as_octets;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Names {
    subject: Rc<Subject>,
    params: ClassicParams,
}

#[derive(Serialize, Deserialize)]
pub struct NamedBars {
    /// The rarest first.
    pub signals: Vec<NamedSignal>,
    /// For each bar, the place of the rarest signal that ends on it. Where none does, it is past the last.
    #[serde(with = "bytes_as_octets")]
    pub places: Vec<u8>,
}

impl Job for Names {
    type Output = NamedBars;

    const ROLE: Role = Role::Report;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        Some(Self {
            subject: state.subject_after(Mark::PatternsRanked).filter(|_| state.view.names)?,
            params: (&state.settings).into(),
        })
    }

    async fn run(self, context: &Context) -> Result<NamedBars, JobError> {
        let (signals, places) = context.analysis(&self.subject)?.named_bars(&self.params).await;
        Ok(NamedBars { signals, places })
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        self.subject == older.subject
    }
}

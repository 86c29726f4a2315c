//! Handing the runs of the helpers, or of a scanner, to the shown symbol's analysis, where later jobs find them.

use super::prelude::*;
use super::{Helper, Scans};
use crate::analysis::made_runs::MadeRuns;
use crate::app::transport::Packed;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct TakeIn {
    subject: Rc<Subject>,
    runs: Vec<Packed<MadeRuns>>,
}

impl Job for TakeIn {
    type Output = ();

    const ROLE: Role = Role::Report;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let runs = (0..Helper::SLOTS).filter_map(|slot| Some((*state.jobs.output_at::<Helper>(slot)?).clone()));
        Some(Self { subject: state.subject()?, runs: runs.chain(Scans::runs_of_shown(state)).collect() })
            .filter(|job| !job.runs.is_empty())
    }

    async fn run(self, context: &Context) -> Result<(), JobError> {
        let analysis = context.analysis(&self.subject)?;
        self.runs.iter().for_each(|runs| analysis.take_in(runs.unpack()));
        Ok(())
    }
}

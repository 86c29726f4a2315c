//! Every forecaster pooled over all symbols, once the scanners are done.

use super::Scans;
use super::prelude::*;
use crate::analysis::params::StudyParams;
use crate::analysis::pools::Pools;
use crate::analysis::study;
use crate::app::transport::Packed;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Study {
    pools: Vec<Packed<Pools>>,
    params: StudyParams,
}

impl Job for Study {
    type Output = study::Study;

    const ROLE: Role = Role::Report;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let pools = Scans::so_far(state).map(|scanned| scanned?.pools.clone()).collect::<Option<_>>()?;
        Some(Self { pools, params: (&state.settings).into() })
    }

    async fn run(self, _: &Context) -> Result<Self::Output, JobError> {
        let mut pools = Pools::default();
        self.pools.iter().for_each(|part| pools.merge(&part.unpack()));
        Ok(study::study(&pools, &self.params).await)
    }
}

//! The SVMs. They are slow, so they run only when asked to, and their folds are shared among workers of their own.

use super::prelude::*;
use crate::analysis::params::SvmParams;
use crate::analysis::slow_runs::SlowRuns;
use crate::app::transport::Packed;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Svm {
    subject: Rc<Subject>,
    params: SvmParams,
    share: usize,
    shares: usize,
}

impl Svm {
    /// The first share's job, as it would be now.
    pub fn for_state(state: &State) -> Option<Self> {
        Some(Self {
            subject: state.subject()?,
            params: (&state.settings).into(),
            share: 0,
            shares: Self::shares(state),
        })
    }

    pub fn shares(state: &State) -> usize {
        state.platform.cores().clamp(1, Self::SLOTS)
    }

    /// Every share of the runs, or none.
    pub fn finished_runs(state: &State) -> Vec<Packed<SlowRuns>> {
        let shares = (0..Self::shares(state)).map(|slot| Some((*state.jobs.output_at::<Self>(slot)?).clone()));
        shares.collect::<Option<_>>().filter(|_| state.requests.svm.is_some()).unwrap_or_default()
    }
}

impl Job for Svm {
    type Output = Packed<SlowRuns>;

    const ROLE: Role = Role::Background;
    /// By default there are six fits, and each worker holds a copy of the bars.
    const SLOTS: usize = 3;

    fn wanted(state: &State, share: usize) -> Option<Self> {
        Some(Self { share, ..state.requests.svm.clone()? }).filter(|job| share < job.shares)
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        let analysis = context.analysis(&self.subject)?;
        Ok(Packed::new(&analysis.run_slow(self.share, self.shares, &self.params, &context.progress).await))
    }
}

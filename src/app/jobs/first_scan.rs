//! The first symbol's line in the scanner. That is the one that is shown at first, so the main worker has its runs.

use super::prelude::*;
use super::scans::Scanned;
use super::{Helper, Scans};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FirstScan(Scans);

/// The first symbol and the others together.
impl Scans {
    /// What has come for the first symbol and from each worker.
    pub fn so_far(state: &State) -> impl Iterator<Item = Option<&Scanned>> {
        let others = (0..Self::count(state)).map(|slot| state.jobs.so_far::<Self>(slot));
        std::iter::once(state.jobs.so_far::<FirstScan>(0)).chain(others)
    }

    pub fn are_running(state: &State) -> bool {
        state.jobs.is_running::<FirstScan>() || state.jobs.is_running::<Self>()
    }
}

impl Job for FirstScan {
    type Output = Scanned;

    const ROLE: Role = Role::Report;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let is_wanted = Scans::count(state) > 0 && !state.awaits(Mark::PatternsRanked);
        is_wanted.then(|| Self(Scans::of(state.open.symbols.iter().take(1), state)))
    }

    fn waits(&self, state: &State) -> bool {
        Helper::is_awaited(state)
    }

    async fn run(self, context: &Context) -> Result<Scanned, JobError> {
        self.0.run(context).await
    }

    fn append(parts: &mut Scanned, next: Scanned) {
        Scans::append(parts, next);
    }
}

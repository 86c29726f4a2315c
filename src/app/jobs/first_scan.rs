//! The first symbol's line in the scanner. That is the one that is shown at first, so the main worker has its runs.

use super::prelude::*;
use super::scans::Scanned;
use super::{Helper, Scans};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FirstScan(Scans);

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

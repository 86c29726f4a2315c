//! What the helpers need of a long series.

use super::Scans;
use super::prelude::*;
use crate::analysis::helping::{Extract, Share};
use crate::analysis::params::CallParams;
use crate::app::transport::{Floats, Octets};

/// With fewer bars, the forecasters are done before helpers would be.
const LEAST_BARS: usize = 50_000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Extracts {
    pub(super) subject: Rc<Subject>,
    pub(super) shares: Vec<Share>,
    /// What decides the first price that a helper reads. None if none reads any.
    params: Option<CallParams>,
}

/// An [`Extract`] as arrays, which travel without being encoded.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SentExtract {
    letters: Octets,
    moves: Octets,
    prices: [Floats; 4],
}

impl From<Extract> for SentExtract {
    fn from(Extract { letters, moves, prices }: Extract) -> Self {
        Self { letters: letters.into(), moves: Octets::of_directions(&moves), prices: prices.map(Floats::from) }
    }
}

impl From<SentExtract> for Extract {
    fn from(SentExtract { letters, moves, prices }: SentExtract) -> Self {
        Self { letters: letters.0.to_vec(), moves: moves.to_directions(), prices: prices.map(Floats::into_vec) }
    }
}

impl Job for Extracts {
    type Output = Vec<SentExtract>;

    const ROLE: Role = Role::Report;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let shares = Share::helped(state.platform.cores());
        let is_worth_it = state.is_chart_current() && state.bar_count() >= LEAST_BARS && !shares.is_empty();
        let subject =
            state.subject_after(Mark::ChartDrawn).filter(|_| is_worth_it && Scans::runs_of_shown(state).is_none())?;
        let params = shares.contains(&Share::LatestPrices).then(|| Share::LatestPrices.params(&state.settings));
        Some(Self { subject, shares: shares.into(), params })
    }

    /// The helpers would take the core on which the page draws the first scores.
    fn waits(&self, state: &State) -> bool {
        state.awaits(Mark::PatternsRanked)
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        let analysis = context.analysis(&self.subject)?;
        Ok(self.shares.iter().map(|&share| analysis.extract(share, self.params.as_ref()).into()).collect())
    }
}

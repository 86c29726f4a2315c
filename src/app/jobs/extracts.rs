//! What the helpers need of a long series.

use super::prelude::*;
use crate::analysis::helping::{Extract, Share};
use crate::analysis::params::CallParams;
use crate::app::transport::{Floats, Octets};

/// With fewer bars, the forecasters are done before helpers would be.
const LEAST_BARS: usize = 50_000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Extracts {
    pub(super) subject: Rc<Subject>,
    params: CallParams,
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
    type Output = [SentExtract; Share::ALL.len()];

    const ROLE: Role = Role::Report;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let is_worth_it = state.is_chart_current() && state.bar_count() >= LEAST_BARS && state.platform.cores() > 1;
        let subject = state.subject_after(Mark::ChartDrawn).filter(|_| is_worth_it)?;
        Some(Self { subject, params: Share::LatestPrices.params(&state.settings) })
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        let analysis = context.analysis(&self.subject)?;
        Ok(Share::ALL.map(|share| analysis.extract(share, &self.params).into()))
    }
}

//! The reasons for the calls that are being pointed at.

use super::prelude::*;
use crate::analysis::params::CallParams;
use crate::chart::overlays::Hit;
use crate::evaluate::walk::Explained;
use crate::forecast::ForecasterId;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    inputs: ForecastInputs,
    forecasters: Vec<ForecasterId>,
    bar: usize,
    params: CallParams,
}

impl Job for Explanation {
    type Output = Vec<(ForecasterId, Explained)>;

    const ROLE: Role = Role::Extra;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let (forecasters, bar) = match state.screen.pointed? {
            Hit::Call { bar } => (state.has_calls_to_show().then(|| vec![state.forecaster()])?, bar),
            Hit::Name { .. } | Hit::Ratings { .. } => return None,
            Hit::Ribbons { bar } => (ForecasterId::RIVALS.into(), bar),
        };
        Some(Self { inputs: state.forecast_inputs()?, forecasters, bar, params: (&state.settings).into() })
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        let (analysis, mut explained) = (self.inputs.analysis(context)?, Vec::new());
        for id in self.forecasters {
            explained.extend(analysis.explain_call(id, self.bar, &self.params).await.map(|reasons| (id, reasons)));
        }
        Ok(explained)
    }
}

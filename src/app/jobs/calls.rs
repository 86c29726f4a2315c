//! The chosen forecaster's call on each test bar, for the chart.

use super::prelude::*;
use crate::analysis::lines::{Plotted, Style};
use crate::analysis::params::CallParams;
use crate::app::transport::{Floats, directions_as_octets};
use crate::forecast::ForecasterId;
use crate::series::{Direction, indicators};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Calls {
    inputs: ForecastInputs,
    forecaster: ForecasterId,
    params: CallParams,
}

#[derive(Serialize, Deserialize)]
pub struct ChartCalls {
    #[serde(with = "directions_as_octets")]
    pub directions: Vec<Direction>,
    /// The EMA and its predictions, from a model that makes them.
    pub predicted: Option<Plotted<Floats>>,
}

impl Job for Calls {
    type Output = ChartCalls;

    const ROLE: Role = Role::Extra;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let inputs = state.forecast_inputs().filter(|_| state.has_calls_to_show())?;
        Some(Self { inputs, forecaster: state.forecaster(), params: (&state.settings).into() })
    }

    fn waits(&self, state: &State) -> bool {
        super::Helper::is_awaited(state)
    }

    async fn run(self, context: &Context) -> Result<ChartCalls, JobError> {
        let analysis = self.inputs.analysis(context)?;
        let runs = analysis.forecaster_runs(&self.params, &context.progress).await;
        let tested =
            runs.into_iter().find(|run| run.description.id == self.forecaster).and_then(|run| run.outcome.ok());
        let Some(tested) = tested else { return Ok(ChartCalls { directions: Vec::new(), predicted: None }) };
        let predicted = (!tested.run.estimates.is_empty()).then(|| {
            // Each prediction is drawn at the bar that it is for.
            let mut predicted = vec![f64::NAN; analysis.tested_bars(&self.params).start + 1];
            predicted.extend(&tested.run.estimates);
            let (period, style) = (self.params.ema_period, Style::Predicted);
            let columns = vec![indicators::ema(&analysis.series.close, period).into(), predicted.into()];
            Plotted { label: format!("EMA {period}, actual and predicted"), style, columns }
        });
        Ok(ChartCalls { directions: tested.run.directions.clone(), predicted })
    }
}

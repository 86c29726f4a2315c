//! Linear regression of the next EMA on the latest three closes and the latest EMA.

use std::ops::Range;

use super::features::LEAST_ROWS;
use super::{
    Call, Description, EmaParams, Fit, Fitting, Forecaster, ForecasterId, History, Model, ModelSummary, Needs, Refusal,
    fitted,
};
use crate::learn::least_squares::LeastSquares;
use crate::series::direction;
use crate::words::signed;

const INPUTS: [&str; 5] = ["Intercept", "Close", "Close 1 bar before", "Close 2 bars before", "EMA"];

pub struct Linear;

#[inline(always)]
fn inputs(history: &History<'_>, bar: usize) -> [f64; 5] {
    let closes = history.bars.close;
    [1.0, closes[bar], closes[bar - 1], closes[bar - 2], history.indicators.ema[bar]]
}

fn add_rows(rows: &mut LeastSquares<6>, history: &History<'_>, bars: Range<usize>) {
    for bar in bars.filter(|&bar| !history.breaks.between(bar - 2, bar + 1)) {
        let [one, close, before, earlier, ema] = inputs(history, bar);
        rows.add([one, close, before, earlier, ema, history.indicators.ema[bar + 1]]);
    }
}

impl Forecaster for Linear {
    type Params = EmaParams;

    fn describe(&self) -> Description {
        Description {
            id: ForecasterId::Linear,
            name: "Linear regression",
            rule: "Predicts the next EMA from the latest three closes and the latest EMA.",
        }
    }

    fn needs(&self, params: EmaParams) -> Needs {
        Needs::Ema(params)
    }

    fn fit<'a>(&'a self, fitting: &'a Fitting<'_>, params: EmaParams) -> Fit<'a> {
        Box::pin(async move {
            let history = &fitting.history;
            history.require_positive(0)?;
            let bars = (params.ema_period as usize - 1).max(2)..history.encoded.moves.len();
            if bars.len() < LEAST_ROWS {
                return fitting.unfitted();
            }
            let (mut rows, new) = fitting.carried.take(bars.clone(), LeastSquares::default);
            add_rows(&mut rows, history, new);
            let weights = rows.weights();
            fitting.carried.leave(rows, bars.end);
            fitted(Weights(weights))
        })
    }
}

struct Weights(Vec<f64>);

impl Model for Weights {
    fn call(&mut self, history: &History<'_>) -> Result<Call, Refusal> {
        history.require_positive(history.last())?;
        let estimate = inputs(history, history.last()).iter().zip(&self.0).map(|(input, weight)| input * weight).sum();
        Ok(Call {
            estimate: Some(estimate),
            ..Call::by_sign(direction(history.unchanged_ema(history.last()), estimate).into())
        })
    }

    fn reason(&mut self, history: &History<'_>) -> String {
        let estimate = self.call(history).ok().and_then(|call| call.estimate).unwrap_or(f64::NAN);
        let lead = signed(100.0 * (estimate / history.unchanged_ema(history.last()) - 1.0), 4);
        format!("The next EMA that it predicts is {lead}% from the one that an unchanged close would give.")
    }

    fn summary(&self) -> Option<ModelSummary> {
        let text = "Its weights. An unchanged close would give the close the EMA's smoothing factor, the EMA the rest, and the others nothing.";
        Some(ModelSummary {
            text: text.into(),
            figures: INPUTS.into_iter().map(String::from).zip(self.0.iter().copied()).collect(),
            curve: None,
        })
    }
}

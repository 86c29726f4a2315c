//! The rule that follows the EMA.

use super::{
    Call, Description, EmaParams, Fit, Fitting, Forecaster, ForecasterId, History, Model, Needs, Refusal, fitted,
};
use crate::series::direction;
use crate::words::signed;

pub struct Ema;

impl Forecaster for Ema {
    type Params = EmaParams;

    fn describe(&self) -> Description {
        Description {
            id: ForecasterId::Ema,
            name: "Above the EMA",
            rule: "Up when the close is above its exponential moving average.",
        }
    }

    fn needs(&self, params: EmaParams) -> Needs {
        Needs::Ema(params)
    }

    fn fit<'a>(&'a self, fitting: &'a Fitting<'_>, _: EmaParams) -> Fit<'a> {
        Box::pin(async {
            fitting.history.require_positive(0)?;
            fitted(AboveEma { fallback: Call::plain(fitting.majority().direction) })
        })
    }
}

struct AboveEma {
    fallback: Call,
}

impl Model for AboveEma {
    fn call(&mut self, history: &History<'_>) -> Result<Call, Refusal> {
        history.require_positive(history.last())?;
        let (ema, close) = (history.indicators.ema[history.last()], history.bars.close[history.last()]);
        Ok(if ema.is_nan() { self.fallback } else { Call::by_sign(direction(ema, close).into()) })
    }

    fn reason(&mut self, history: &History<'_>) -> String {
        let (ema, close) = (history.indicators.ema[history.last()], history.bars.close[history.last()]);
        if ema.is_nan() {
            return "There is no EMA yet, so it calls the commoner direction.".into();
        }
        format!("The close is {} from its EMA.", signed(100.0 * (close / ema - 1.0), 2) + "%")
    }
}

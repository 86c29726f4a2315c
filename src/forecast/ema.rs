//! The rule that follows the EMA.

use super::{Call, Description, Fit, Fitting, Forecaster, History, Model, Refusal, fitted};
use crate::series::direction;
use crate::settings::Settings;

pub struct Ema;

impl Forecaster for Ema {
    fn describe(&self) -> Description {
        Description {
            id: "ema",
            name: "Above the EMA",
            rule: "Up when the close is above its exponential moving average.",
        }
    }

    fn relevant(&self, settings: &Settings) -> Settings {
        Settings { ema_period: settings.ema_period, ..Settings::default() }
    }

    fn fit<'a>(&'a self, fitting: &'a Fitting<'_>) -> Fit<'a> {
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
}

//! How close a model's predictions of the next EMA came.

use serde::{Deserialize, Serialize};
use statrs::statistics::Statistics;

use crate::forecast::History;
use crate::stats::ratio;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Regression {
    /// Near 1 for any model, since an EMA is mostly its own past.
    pub correlation: Option<f64>,
    pub mae: f64,
    pub rmse: f64,
    /// The error divided by that of assuming an unchanged close. Only a value under 1 is an improvement.
    pub relative_mae: Option<f64>,
    pub relative_rmse: Option<f64>,
}

/// `estimates` start at the close of `first_bar`.
pub fn regression(estimates: &[f64], first_bar: usize, all: &History<'_>) -> Option<Regression> {
    let is_judged = |&(estimate, bar): &(f64, usize)| estimate.is_finite() && !all.breaks.between(bar, bar + 1);
    let made = || estimates.iter().copied().zip(first_bar..).filter(is_judged);
    let (predicted, actual) =
        (|| made().map(|(estimate, _)| estimate), || made().map(|(_, bar)| all.indicators.ema[bar + 1]));
    let errors = |guesses: &mut dyn Iterator<Item = f64>| {
        let sizes: Vec<f64> = guesses.zip(actual()).map(|(guess, actual)| (guess - actual).abs()).collect();
        (sizes.iter().mean(), sizes.iter().quadratic_mean())
    };
    made().nth(1)?;
    let ((mae, rmse), naive) = (errors(&mut predicted()), errors(&mut made().map(|(_, bar)| all.unchanged_ema(bar))));
    let covariance = predicted().collect::<Vec<_>>().covariance(actual().collect());
    let correlation = ratio(covariance, predicted().std_dev() * actual().std_dev());
    Some(Regression { correlation, mae, rmse, relative_mae: ratio(mae, naive.0), relative_rmse: ratio(rmse, naive.1) })
}

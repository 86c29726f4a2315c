//! Trading the calls: one made at a close is traded at the next open and held to the open after that.

use serde::{Deserialize, Serialize};

use crate::series::time::YEAR;
use crate::series::{Columns, Direction};
use crate::settings::{BASIS_POINT, Trading};
use crate::stats::ratio;

const CURVE_POINTS: usize = 400;

#[derive(Clone, Copy)]
pub struct BacktestParams {
    /// In basis points.
    pub cost: f64,
    pub trading: Trading,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Backtest {
    /// The calls that held a position.
    pub trades: u32,
    /// After costs, as are the other returns.
    pub mean_return: Option<f64>,
    pub total_return: f64,
    /// The largest fall from a peak, as a share of it.
    pub drawdown: f64,
    /// Per year, with no interest on cash.
    pub sharpe: Option<f64>,
    /// The cost at which it would just break even, in basis points. `None` if it loses even with no costs.
    pub break_even_cost: Option<f64>,
    /// The equity curve, starting at 1, as a few hundred points of (bar, equity).
    pub curve: Vec<(u32, f64)>,
}

/// Trades `calls`, of which the first is made at the close of `first_bar`. Prices must be positive.
/// The cost is paid on each unit of change, so going from long to short pays it twice.
pub fn backtest(
    bars: &Columns,
    first_bar: usize,
    calls: impl Iterator<Item = Direction>,
    BacktestParams { cost, trading }: BacktestParams,
) -> Option<Backtest> {
    let opens = bars.open.get(first_bar + 1..).filter(|opens| opens.len() >= 2)?;
    let periods = opens.len() - 1;
    let stride = periods.div_ceil(CURVE_POINTS);
    let mut result = Backtest { curve: vec![(first_bar as u32 + 1, 1.0)], ..Backtest::default() };
    let (mut equity, mut peak, mut free_equity) = (1.0_f64, 1.0_f64, 1.0_f64);
    let (mut sum, mut sum_of_squares, mut held, mut changes) = (0.0, 0.0, 0_i8, [0; 3]);
    for (index, (call, pair)) in calls.zip(opens.windows(2)).enumerate() {
        let position = if trading == Trading::LongFlat { call.sign().max(0) } else { call.sign() };
        let change = position.abs_diff(std::mem::replace(&mut held, position));
        // A short position can lose all that there is, and no more.
        let free_growth = (1.0 + f64::from(position) * (pair[1] / pair[0] - 1.0)).max(0.0);
        let growth = free_growth * (1.0 - cost * BASIS_POINT * f64::from(change));
        changes[usize::from(change)] += 1;
        result.trades += u32::from(position != 0);
        (equity, free_equity) = (equity * growth, free_equity * free_growth);
        (sum, sum_of_squares) = (sum + growth - 1.0, sum_of_squares + (growth - 1.0).powi(2));
        peak = peak.max(equity);
        result.drawdown = result.drawdown.max(1.0 - equity / peak);
        if (index + 1) % stride == 0 || index + 1 == periods {
            result.curve.push(((first_bar + index + 2) as u32, equity));
        }
    }
    let count = periods as f64;
    let variance = ratio(sum_of_squares - sum * sum / count, count - 1.0).filter(|variance| *variance > 1e-20);
    let per_year = ratio(count * YEAR, bars.time[bars.len() - 1] - bars.time[first_bar + 1]);
    Some(Backtest {
        mean_return: ratio(sum, result.trades.into()),
        total_return: equity - 1.0,
        sharpe: variance.zip(per_year).map(|(variance, per_year)| sum / count * (per_year / variance).sqrt()),
        break_even_cost: (free_equity > 1.0).then(|| break_even(free_equity, changes)),
        ..result
    })
}

/// The cost that brings the final equity down to 1, by bisection.
fn break_even(free_equity: f64, changes: [i32; 3]) -> f64 {
    let (mut low, mut high) = (0.0_f64, if changes[2] > 0 { 0.5 } else { 1.0 });
    for _ in 0..50 {
        let cost = (low + high) / 2.0;
        let equity = free_equity * (1.0 - cost).powi(changes[1]) * (1.0 - 2.0 * cost).powi(changes[2]);
        if equity > 1.0 { low = cost } else { high = cost }
    }
    low / BASIS_POINT
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::series::Bar;

    fn opening_at(opens: &[f64]) -> Columns {
        let bar = |(&open, day): (&f64, u32)| Bar {
            time: f64::from(day) * 864e5,
            open,
            high: open,
            low: open,
            close: open,
            volume: 0.0,
        };
        opens.iter().zip(0..).map(bar).collect()
    }

    #[test]
    fn a_call_is_traded_from_the_next_open_and_the_last_is_not() {
        let bars = opening_at(&[1.0, 100.0, 110.0, 99.0, 108.9]);
        let trade = |cost, trading| {
            backtest(&bars, 0, [1, -1, 1, 1].into_iter().map(Direction::from_sign), BacktestParams { cost, trading })
                .unwrap()
        };
        let flat = trade(100.0, Trading::LongFlat);
        assert_eq!(flat.trades, 2);
        assert!((flat.total_return - (1.1 * 1.1 * 0.99_f64.powi(3) - 1.0)).abs() < 1e-12);
        assert!((flat.drawdown - 0.01).abs() < 1e-12);
        let short = trade(100.0, Trading::LongShort);
        assert!((short.total_return - (1.1_f64.powi(3) * 0.99 * 0.98 * 0.98 - 1.0)).abs() < 1e-12);
        assert!(trade(short.break_even_cost.unwrap(), Trading::LongShort).total_return.abs() < 1e-9);
    }
}

//! Working out an expression for every bar of a symbol. NaN stands for “not defined”, and spreads to all that uses it.

use std::borrow::Cow;

use super::language::{Condition, Expr, Field, Indicator, Input, Operator, Study};
use crate::patterns::live::sightings;
use crate::series::{Columns, are_apart, direction, indicators};

/// How many numbers an evaluator keeps, so that variants can share their indicators.
pub const MOST_KEPT: usize = 1 << 22;

pub type Kept = Vec<(Expr, Vec<f64>)>;

pub struct Evaluator<'a> {
    bars: &'a Columns,
    letters: &'a [u8],
    /// One value for each bar.
    inputs: Vec<(&'a Input, &'a [f64])>,
    trend_filter: bool,
    kept: Kept,
    /// What an earlier evaluator of the same bars and inputs has kept.
    earlier: Kept,
}

impl<'a> Evaluator<'a> {
    pub fn new(bars: &'a Columns, letters: &'a [u8], inputs: Vec<(&'a Input, &'a [f64])>, trend_filter: bool) -> Self {
        Self { bars, letters, inputs, trend_filter, kept: Vec::new(), earlier: Vec::new() }
    }

    pub fn reusing(self, earlier: Kept) -> Self {
        Self { earlier, ..self }
    }

    pub fn into_kept(self) -> Kept {
        self.kept
    }

    /// For each bar, how many of the conditions it meets, from the first on.
    pub fn conditions_met(&mut self, conditions: &'a [Condition]) -> Vec<u8> {
        let mut met = vec![0; self.bars.len()];
        for (condition, before) in conditions.iter().zip(0..) {
            let values = self.values(&condition.expr);
            met.iter_mut()
                .zip(&*values)
                .for_each(|(met, value)| *met += u8::from((*met == before) & (value.abs() > 0.0)));
        }
        met
    }

    pub fn values(&mut self, expr: &'a Expr) -> Cow<'a, [f64]> {
        self.kept.extend(self.earlier.extract_if(.., |(earlier, _)| earlier == expr));
        if let Some((_, values)) = self.kept.iter().find(|(kept, _)| kept == expr) {
            return values.clone().into();
        }
        let values = self.work_out(expr);
        let is_costly = matches!(expr, Expr::Letters(_) | Expr::Classic(_) | Expr::Indicator(..) | Expr::Study(..));
        if is_costly && self.kept.len() * values.len() < MOST_KEPT {
            self.kept.push((expr.clone(), values.to_vec()));
        }
        values
    }

    fn work_out(&mut self, expr: &'a Expr) -> Cow<'a, [f64]> {
        let (bars, count) = (self.bars, self.bars.len());
        Cow::Owned(match expr {
            Expr::Field(field) => return Cow::Borrowed(field_of(bars, *field)),
            Expr::Input(input) => match self.inputs.iter().find(|(given, _)| *given == input) {
                Some((_, values)) => return Cow::Borrowed(values),
                None => vec![f64::NAN; count],
            },
            Expr::Number(number) => vec![*number; count],
            Expr::Letters(pattern) => {
                let mut values = vec![0.0; count];
                values[..count.min(pattern.len() - 1)].fill(f64::NAN);
                sightings(self.letters, pattern.as_bytes()).into_iter().for_each(|bar| values[bar as usize] = 1.0);
                values
            }
            Expr::Classic(id) => id.definition().values(bars, self.trend_filter),
            Expr::Indicator(indicator, series, period) => over_stretches(&self.values(series), *indicator, *period),
            Expr::Study(study, periods, line) => study_lines(*study, periods, bars).swap_remove(*line),
            Expr::Back(series, steps) => earlier(&self.values(series), *steps as usize),
            Expr::Crosses(way, sides) => {
                let (first, second) = (self.values(&sides[0]), self.values(&sides[1]));
                let beyond = logic(&first, &second, |first, second| direction(second, first) == *way);
                logic(&beyond, &earlier(&beyond, 1), |now, before| now > before)
            }
            Expr::Binary(operator, sides) => apply(*operator, &self.values(&sides[0]), &self.values(&sides[1])),
        })
    }
}

pub fn study_lines(study: Study, periods: &[u32], bars: &Columns) -> Vec<Vec<f64>> {
    match study {
        Study::Atr => vec![indicators::atr(bars, periods[0])],
        Study::Adx => vec![indicators::adx(bars, periods[0])],
        Study::Obv => vec![indicators::obv(bars)],
        Study::Stochastic => indicators::stochastic(bars, [periods[0], periods[1], periods[2]]).into(),
        Study::Macd => indicators::macd(&bars.close, periods[0], periods[1], periods[2]).into(),
        Study::Bollinger => indicators::bollinger(&bars.close, periods[0]).into(),
    }
}

fn field_of(bars: &Columns, field: Field) -> &[f64] {
    match field {
        Field::Open => &bars.open,
        Field::High => &bars.high,
        Field::Low => &bars.low,
        Field::Close => &bars.close,
        Field::Volume => &bars.volume,
    }
}

fn earlier(values: &[f64], steps: usize) -> Vec<f64> {
    std::iter::repeat_n(f64::NAN, steps).chain(values.iter().copied()).take(values.len()).collect()
}

/// TA-Lib takes no gaps, so an indicator starts anew after each.
fn over_stretches(values: &[f64], indicator: Indicator, period: u32) -> Vec<f64> {
    let run = match indicator {
        Indicator::Sma => indicators::sma,
        Indicator::Ema => indicators::ema,
        Indicator::Rsi => indicators::rsi,
        Indicator::Roc => indicators::rate_of_change,
        Indicator::Stdev => indicators::deviation,
        Indicator::Highest => indicators::highest,
        Indicator::Lowest => indicators::lowest,
    };
    let mut results = Vec::with_capacity(values.len() + 1);
    for stretch in values.split(|value| !value.is_finite()) {
        let end = results.len() + stretch.len();
        if stretch.len() >= period as usize {
            results.extend(run(stretch, period));
        }
        results.resize(end + 1, f64::NAN);
    }
    results.truncate(values.len());
    results
}

fn arithmetic(left: &[f64], right: &[f64], operation: impl Fn(f64, f64) -> f64) -> Vec<f64> {
    let defined = |value: f64| if value.is_finite() { value } else { f64::NAN };
    left.iter().zip(right).map(|(&left, &right)| defined(operation(left, right))).collect()
}

fn logic(left: &[f64], right: &[f64], test: impl Fn(f64, f64) -> bool) -> Vec<f64> {
    let truth =
        |left: f64, right: f64| if left.is_nan() | right.is_nan() { f64::NAN } else { test(left, right).into() };
    left.iter().zip(right).map(|(&left, &right)| truth(left, right)).collect()
}

fn apply(operator: Operator, left: &[f64], right: &[f64]) -> Vec<f64> {
    match operator {
        Operator::Add => arithmetic(left, right, |left, right| left + right),
        Operator::Subtract => arithmetic(left, right, |left, right| left - right),
        Operator::Multiply => arithmetic(left, right, |left, right| left * right),
        Operator::Divide => arithmetic(left, right, |left, right| left / right),
        Operator::Compare([if_above, if_equal, if_below]) => logic(left, right, |left, right| {
            let differ = are_apart(left, right);
            (differ & (((right < left) & if_above) | ((right > left) & if_below))) | (!differ & if_equal)
        }),
        Operator::And => logic(left, right, |left, right| (left != 0.0) & (right != 0.0)),
        Operator::Or => logic(left, right, |left, right| (left != 0.0) | (right != 0.0)),
    }
}

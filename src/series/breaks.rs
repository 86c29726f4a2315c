//! The places where a price cannot be compared with an earlier one, because a split may lie between them.

use super::{Direction, direction};

/// The first bar after each break.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Breaks(pub Vec<usize>);

impl Breaks {
    /// The direction of the close from each bar to the one `horizon` later. One that spans a break counts as flat.
    pub fn moves(&self, closes: &[f64], horizon: usize) -> Vec<Direction> {
        let later = closes.iter().skip(horizon);
        let mut moves: Vec<Direction> = closes.iter().zip(later).map(|(&from, &to)| direction(from, to)).collect();
        for &bar in &self.0 {
            moves.iter_mut().take(bar).skip(bar.saturating_sub(horizon)).for_each(|step| *step = Direction::Flat);
        }
        moves
    }

    /// An indicator of these closes, which start at bar `first`, as if the price had not moved at any break. One that
    /// `is_price` is in the units of its own bar.
    pub fn indicator(&self, closes: &[f64], first: usize, is_price: bool, of: impl Fn(&[f64]) -> Vec<f64>) -> Vec<f64> {
        if !self.between(first, first + closes.len()) {
            return of(closes);
        }
        let factors = (0..closes.len()).scan(1.0, |factor, place| {
            if place > 0 && self.between(first + place - 1, first + place) && closes[place - 1] * closes[place] > 0.0 {
                *factor *= closes[place - 1] / closes[place];
            }
            Some(*factor)
        });
        let line = of(&closes.iter().zip(factors.clone()).map(|(close, factor)| close * factor).collect::<Vec<_>>());
        if is_price { line.into_iter().zip(factors).map(|(value, factor)| value / factor).collect() } else { line }
    }

    /// Whether a return from one bar to a later one would span a break.
    #[inline]
    pub fn between(&self, from: usize, to: usize) -> bool {
        self.0.iter().any(|&bar| from < bar && bar <= to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::series::indicators::ema;

    #[test]
    fn an_indicator_takes_a_break_for_no_move() {
        // Bars 39 and 40 close alike, so halving from there on is the whole jump.
        let closes: Vec<f64> = (0..80).map(|bar| 100.0 + f64::from((bar - u8::from(bar >= 40)) % 11)).collect();
        let halved: Vec<f64> = (0..80).map(|bar| closes[bar] / if bar < 40 { 1.0 } else { 2.0 }).collect();
        let distances = |closes: &[f64], breaks: Breaks| {
            let line = breaks.indicator(&closes[10..], 10, true, |closes| ema(closes, 10));
            line.iter().zip(&closes[10..]).skip(9).map(|(ema, close)| close / ema).collect::<Vec<_>>()
        };
        assert_eq!(distances(&halved, Breaks(vec![40])), distances(&closes, Breaks::default()));
    }
}

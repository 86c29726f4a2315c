//! Counting a run's calls against what happened.

use serde::{Deserialize, Serialize};
use wide::i8x16;

use crate::series::{Direction, count_true, sixteens};
use crate::stats::{Rate, mcnemar};

/// Accuracy over the moves that were not flat.
pub fn accuracy(calls: &[Direction], outcomes: &[Direction]) -> Rate {
    let confusion = Confusion::of(calls, outcomes);
    confusion.called_up + confusion.called_down
}

/// For each direction called, how often it came true.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Confusion {
    pub called_up: Rate,
    pub called_down: Rate,
}

impl Confusion {
    pub fn of(calls: &[Direction], outcomes: &[Direction]) -> Self {
        let mut confusion = Self::default();
        for (calls, outcomes) in sixteens(calls).zip(sixteens(outcomes)) {
            let (is_right, has_moved) = (calls.simd_eq(outcomes), outcomes.simd_ne(i8x16::ZERO));
            let rate = |is_called: i8x16| Rate {
                hits: count_true(is_called & is_right),
                seen: count_true(is_called & has_moved),
            };
            confusion.called_up = confusion.called_up + rate(calls.simd_gt(i8x16::ZERO));
            confusion.called_down = confusion.called_down + rate(calls.simd_lt(i8x16::ZERO));
        }
        confusion
    }
}

/// A head-to-head of two forecasters, on the moves for which they made opposite calls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Duel {
    pub only_first_right: u32,
    pub only_second_right: u32,
    /// By the exact McNemar test.
    pub p_value: f64,
}

impl Duel {
    pub fn of(first: &[Direction], second: &[Direction], outcomes: &[Direction]) -> Self {
        let (mut only_first_right, mut only_second_right) = (0, 0);
        for ((first, second), outcomes) in sixteens(first).zip(sixteens(second)).zip(sixteens(outcomes)) {
            let disagree = (first + second).simd_eq(i8x16::ZERO) & first.simd_ne(i8x16::ZERO);
            only_first_right += count_true(disagree & first.simd_eq(outcomes));
            only_second_right += count_true(disagree & second.simd_eq(outcomes));
        }
        Self { only_first_right, only_second_right, p_value: mcnemar(only_first_right, only_second_right) }
    }
}

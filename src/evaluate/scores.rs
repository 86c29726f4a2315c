//! Counting a run's calls against what happened.

use serde::{Deserialize, Serialize};

use crate::series::Direction;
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
        let count = |wanted: (Direction, Direction)| {
            calls.iter().zip(outcomes).filter(|(call, outcome)| (**call, **outcome) == wanted).count() as u32
        };
        let rate = |call: Direction| {
            let hits = count((call, call));
            Rate { hits, seen: hits + count((call, -call)) }
        };
        Self { called_up: rate(Direction::Up), called_down: rate(Direction::Down) }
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
    pub fn of(first: &[Direction], second: impl Iterator<Item = Direction>, outcomes: &[Direction]) -> Self {
        let (mut only_first_right, mut only_second_right) = (0, 0);
        for ((&first, second), &outcome) in first.iter().zip(second).zip(outcomes) {
            let disagree = first.agreement(second) < 0;
            only_first_right += u32::from(disagree && first == outcome);
            only_second_right += u32::from(disagree && second == outcome);
        }
        Self { only_first_right, only_second_right, p_value: mcnemar(only_first_right, only_second_right) }
    }
}

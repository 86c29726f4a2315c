//! Combining experts' calls: by weighted majority, by halving, or by a plain vote.

use crate::series::Direction;
use crate::stats::Rate;

/// An expert's index, and its call.
pub type Opinion = (usize, Direction);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VotingRule {
    Weighted,
    Halving,
    PlainVote,
}

pub const VOTING_RULES: [VotingRule; 3] = [VotingRule::Weighted, VotingRule::Halving, VotingRule::PlainVote];

#[derive(Clone)]
pub struct Panel {
    /// Each weight is 2 to this power, which neither overflows nor vanishes.
    pub exponents: Vec<i32>,
    pub records: Vec<Rate>,
    /// For the halving rule: the experts with no mistake since the last reset.
    is_unbeaten: Vec<bool>,
    has_called: Vec<bool>,
}

/// 2 to the power `exponent`, which is clamped so that the result stays finite and above zero.
pub fn weight(exponent: i32) -> f64 {
    f64::from_bits(((exponent.clamp(-1000, 1000) + 1023) as u64) << 52)
}

impl Panel {
    pub fn new(experts: usize) -> Self {
        Self {
            exponents: vec![0; experts],
            records: vec![Rate::default(); experts],
            is_unbeaten: vec![true; experts],
            has_called: vec![false; experts],
        }
    }

    /// The calls that count under a rule, each with its weight as a share of the heaviest.
    pub fn votes(&self, rule: VotingRule, opinions: &[Opinion]) -> impl Iterator<Item = (Opinion, f64)> + Clone {
        let counts = move |&(expert, call): &Opinion| {
            !call.is_flat() && (rule != VotingRule::Halving || self.is_unbeaten[expert])
        };
        let counting = opinions.iter().copied().filter(counts);
        let top = counting.clone().map(|(expert, _)| self.exponents[expert]).max().unwrap_or(0);
        counting.map(move |opinion| {
            (opinion, if rule == VotingRule::Weighted { weight(self.exponents[opinion.0] - top) } else { 1.0 })
        })
    }

    /// The panel's call under a rule: up on a tie, and `Flat` if no expert that the rule counts has made a call.
    pub fn call(&self, rule: VotingRule, opinions: &[Opinion]) -> Direction {
        let signed = self.votes(rule, opinions).map(|((_, call), weight)| weight * f64::from(call));
        signed.reduce(|sum, vote| sum + vote).map_or(Direction::Flat, |sum| Direction::up_if(sum >= 0.0))
    }

    /// Doubles the weights of the right and halves those of the wrong. Each call comes with its outcome.
    pub fn judge(&mut self, outcomes: impl Iterator<Item = (Opinion, Direction)>) {
        let mut has_loser = false;
        for ((expert, call), outcome) in outcomes.filter(|((_, call), outcome)| call.agreement(*outcome) != 0) {
            self.exponents[expert] += i32::from(call.agreement(outcome));
            self.records[expert].count(call == outcome);
            self.is_unbeaten[expert] &= call == outcome;
            self.has_called[expert] = true;
            has_loser |= call != outcome;
        }
        // Reset once every expert that has made a call is out. Experts with no call yet are ignored: they are on the
        // panel only because of a later rating, which must not change an earlier call.
        if has_loser && !self.is_unbeaten.iter().zip(&self.has_called).any(|(unbeaten, called)| *unbeaten && *called) {
            self.is_unbeaten.fill(true);
        }
    }
}

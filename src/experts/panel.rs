//! The weighted majority and its two rivals.

use crate::series::Direction;
use crate::stats::Rate;

/// An expert's number and call.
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
    /// Halving's experts: those with no mistake since all last returned.
    is_unbeaten: Vec<bool>,
    has_called: Vec<bool>,
}

/// 2 to a power, which is kept within what a float can hold.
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

    /// Up on a tie, and no call if nobody who counts has one.
    pub fn call(&self, rule: VotingRule, opinions: &[Opinion]) -> Direction {
        let counting = || {
            opinions
                .iter()
                .filter(|&&(expert, call)| !call.is_flat() && (rule != VotingRule::Halving || self.is_unbeaten[expert]))
        };
        let Some(top) = counting().map(|&(expert, _)| self.exponents[expert]).max() else { return Direction::Flat };
        let vote_weight =
            |expert: usize| if rule == VotingRule::Weighted { weight(self.exponents[expert] - top) } else { 1.0 };
        Direction::up_if(counting().map(|&(expert, call)| vote_weight(expert) * f64::from(call)).sum::<f64>() >= 0.0)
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
        // Those who have yet to speak do not count as remaining: that would let a later rating change an earlier call.
        if has_loser && !self.is_unbeaten.iter().zip(&self.has_called).any(|(unbeaten, called)| *unbeaten && *called) {
            self.is_unbeaten.fill(true);
        }
    }
}

/// One to five. Five and one need the whole interval to lie above or below a half.
pub fn stars(record: Rate) -> Option<u8> {
    let (share, (low, high)) = record.share().zip(record.interval()).filter(|_| record.seen >= 5)?;
    Some(
        1 + u8::from(high >= 0.5)
            + u8::from(share >= 0.45 && high >= 0.5)
            + u8::from(share > 0.55 || low > 0.5)
            + u8::from(low > 0.5),
    )
}

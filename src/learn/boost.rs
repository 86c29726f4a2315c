//! AdaBoost.M1: each round gives more weight to the rows that the previous one got wrong.

use super::dot;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Round {
    /// Its learner's weighted error, and that learner's weight in the final vote.
    pub error: f64,
    pub vote_weight: f64,
    /// The share of rows that the vote so far gets wrong.
    pub vote_error: f64,
}

pub struct Booster<'a> {
    labels: &'a [f64],
    /// The weight of each row. They sum to 1.
    pub weights: Vec<f64>,
    votes: Vec<f64>,
    /// For each row, 1 if the latest learner got it wrong, and else 0.
    misses: Vec<f64>,
    pub rounds: Vec<Round>,
}

/// +1 for a positive value, else −1. By arithmetic, here and below: the sign is close to random, so a branch would be
/// mispredicted half the time.
#[inline]
pub fn side(value: f64) -> f64 {
    2.0 * f64::from(value > 0.0) - 1.0
}

impl<'a> Booster<'a> {
    pub fn new(labels: &'a [f64]) -> Self {
        Self {
            labels,
            weights: vec![1.0 / labels.len() as f64; labels.len()],
            votes: vec![0.0; labels.len()],
            misses: vec![0.0; labels.len()],
            rounds: Vec::new(),
        }
    }

    /// Adds a learner, given by its value for each row. Returns whether another round can help.
    /// One that is no better than a coin is not added, unless it is the first.
    pub fn add(&mut self, values: impl Iterator<Item = f64>) -> bool {
        // Each step is a plain loop of its own, which the compiler turns into SIMD with no branch.
        self.misses.iter_mut().zip(values).for_each(|(miss, value)| *miss = value);
        self.misses.iter_mut().zip(self.labels).for_each(|(miss, label)| *miss = 0.5 - 0.5 * side(*miss) * label);
        let error = dot(&self.misses, &self.weights);
        let is_useful = error > 0.0 && error < 0.5 - 1e-12;
        if !is_useful && error > 0.0 && !self.rounds.is_empty() {
            return false;
        }
        let odds = (1.0 - error) / error;
        // A learner with no error gets more weight than all before it together.
        let vote_weight =
            if is_useful { odds.ln() } else { 1.0 + self.rounds.iter().map(|round| round.vote_weight).sum::<f64>() };
        let [if_right, if_wrong] = [1.0, odds].map(|factor| factor / (2.0 * (1.0 - error)));
        for (vote, (miss, label)) in self.votes.iter_mut().zip(self.misses.iter().zip(self.labels)) {
            *vote += vote_weight * (1.0 - 2.0 * miss) * label;
        }
        if is_useful {
            for (weight, miss) in self.weights.iter_mut().zip(&self.misses) {
                *weight *= (1.0 - miss) * if_right + miss * if_wrong;
            }
        }
        let is_wrong = |(vote, label): (&f64, &f64)| u64::from((*vote > 0.0) != (*label > 0.0));
        let wrong_votes: u64 = self.votes.iter().zip(self.labels).map(is_wrong).sum();
        self.rounds.push(Round { error, vote_weight, vote_error: wrong_votes as f64 / self.labels.len() as f64 });
        is_useful
    }
}

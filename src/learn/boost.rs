//! AdaBoost.M1: each round gives more weight to the rows that the previous one got wrong.

use itertools::izip;
use wide::f64x4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Round {
    /// Its learner's weighted error, and that learner's weight in the final vote.
    pub error: f64,
    pub vote_weight: f64,
    /// The share of rows that the vote so far gets wrong.
    pub vote_error: f64,
}

/// Rows are taken four at a time, with no branch. The last four are filled up with rows that have no weight.
pub struct Booster {
    rows: usize,
    labels: Vec<[f64; 4]>,
    weights: Vec<[f64; 4]>,
    votes: Vec<[f64; 4]>,
    /// The latest learner's.
    values: Vec<[f64; 4]>,
    pub rounds: Vec<Round>,
}

#[inline(always)]
fn are_positive(values: impl Into<f64x4>) -> f64x4 {
    values.into().simd_gt(f64x4::ZERO)
}

fn fill(fours: &mut [[f64; 4]], values: impl Iterator<Item = f64>) {
    fours.as_flattened_mut().iter_mut().zip(values).for_each(|(place, value)| *place = value);
}

/// +1 for a positive value, else −1. By arithmetic: the sign is close to random, so a branch would be
/// mispredicted half the time.
#[inline]
pub fn side(value: f64) -> f64 {
    2.0 * f64::from(value > 0.0) - 1.0
}

impl Booster {
    pub fn new(labels: &[f64]) -> Self {
        let (rows, zeros) = (labels.len(), vec![[0.0; 4]; labels.len().div_ceil(4)]);
        let (mut in_fours, mut weights) = (zeros.clone(), zeros.clone());
        fill(&mut in_fours, labels.iter().copied());
        fill(&mut weights, std::iter::repeat_n(1.0 / rows as f64, rows));
        Self { rows, labels: in_fours, weights, votes: zeros.clone(), values: zeros, rounds: Vec::new() }
    }

    /// The weight of each row. They sum to 1.
    pub fn weights(&self) -> &[f64] {
        &self.weights.as_flattened()[..self.rows]
    }

    /// Adds a learner, given by its value for each row. Returns whether another round can help.
    /// One that is no better than a coin is not added, unless it is the first.
    pub fn add(&mut self, values: impl Iterator<Item = f64>) -> bool {
        fill(&mut self.values, values);
        let missed = izip!(&self.values, &self.labels, &self.weights)
            .map(|(&values, &labels, &weights)| (are_positive(values) ^ are_positive(labels)) & f64x4::from(weights));
        let [first, second, third, fourth] = missed.fold(f64x4::ZERO, |sums, weights| sums + weights).to_array();
        let error = (first + second) + (third + fourth);
        let is_useful = error > 0.0 && error < 0.5 - 1e-12;
        if !is_useful && error > 0.0 && !self.rounds.is_empty() {
            return false;
        }
        let odds = (1.0 - error) / error;
        // A learner with no error gets more weight than all before it together.
        let vote_weight =
            if is_useful { odds.ln() } else { 1.0 + self.rounds.iter().map(|round| round.vote_weight).sum::<f64>() };
        let factors = if is_useful { [1.0, odds].map(|factor| factor / (2.0 * (1.0 - error))) } else { [1.0; 2] };
        let vote_error = f64::from(self.take_in(vote_weight, factors)) / self.rows as f64;
        self.rounds.push(Round { error, vote_weight, vote_error });
        is_useful
    }

    /// Adds the latest learner's votes, and multiplies the weights of the rows that it got right and wrong. Returns how
    /// many rows the vote now gets wrong. A function of its own, since an async one keeps its variables in memory.
    #[inline(never)]
    fn take_in(&mut self, vote_weight: f64, factors: [f64; 2]) -> u32 {
        let ([for_up, for_down], [if_right, if_wrong]) =
            ([vote_weight, -vote_weight].map(f64x4::splat), factors.map(f64x4::splat));
        let mut wrong_votes = 0;
        for (&values, &labels, weights, votes) in izip!(&self.values, &self.labels, &mut self.weights, &mut self.votes)
        {
            let (says_up, is_up) = (are_positive(values), are_positive(labels));
            *weights = (f64x4::from(*weights) * (says_up ^ is_up).select(if_wrong, if_right)).to_array();
            *votes = (f64x4::from(*votes) + says_up.select(for_up, for_down)).to_array();
            wrong_votes += (are_positive(*votes) ^ is_up).to_bitmask().count_ones();
        }
        wrong_votes
    }
}

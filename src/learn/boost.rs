//! AdaBoost.M1: each round gives more weight to the rows that the previous one got wrong.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Round {
    /// Its learner's weighted error, and that learner's weight in the final vote.
    pub error: f64,
    pub vote_weight: f64,
}

/// +1 for a positive value, else −1. By arithmetic: the sign is close to random, so a branch would be
/// mispredicted half the time.
#[inline]
pub fn side(value: f64) -> f64 {
    2.0 * f64::from(value > 0.0) - 1.0
}

/// Adds the round of a learner with this error. One that is no better than a coin is left out, unless it is the first.
/// If another round can help, returns the factors for the weights of the rows that it got right and wrong, under which
/// the weights keep a sum of 1.
pub fn add_round(rounds: &mut Vec<Round>, error: f64) -> Option<[f64; 2]> {
    if error > 0.0 && error < 0.5 - 1e-12 {
        rounds.push(Round { error, vote_weight: ((1.0 - error) / error).ln() });
        return Some([0.5 / (1.0 - error), 0.5 / error]);
    }
    if error <= 0.0 || rounds.is_empty() {
        // A learner with no error gets more weight than all before it together.
        rounds.push(Round { error, vote_weight: 1.0 + rounds.iter().map(|round| round.vote_weight).sum::<f64>() });
    }
    None
}

/// After each round, the share of the rows that the vote gets wrong. `value` is a round's learner's value for a row.
pub fn vote_errors(rounds: &[Round], are_up: &[bool], value: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    let mut votes = vec![0.0; are_up.len()];
    let error = |(number, round): (usize, &Round)| {
        let mut wrong = 0;
        for (row, (vote, &is_up)) in votes.iter_mut().zip(are_up).enumerate() {
            *vote += round.vote_weight * side(value(number, row));
            wrong += u32::from((*vote > 0.0) != is_up);
        }
        f64::from(wrong) / are_up.len() as f64
    };
    rounds.iter().enumerate().map(error).collect()
}

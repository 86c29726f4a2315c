//! Chance levels: the scores that a record earns when the bars are in random order.

use serde::{Deserialize, Serialize};

use super::letters::EncodedBars;
use super::matches::Sums;
use super::score::Weighting;
use crate::series::Direction;
use crate::stats::quantiles;
use crate::task::Progress;

const SEED: u64 = 0x57_1c_4b;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chance {
    pub rounds: u32,
    /// The rounds in which any segment contained the pattern.
    pub rounds_seen: u32,
    /// The 2.5% point, the median and the 97.5% point of the scores in those rounds.
    pub pacc: Option<[f64; 3]>,
    pub weighted: Option<[f64; 3]>,
}

/// 200 rounds up to 200,000 bars, then fewer, down to 20.
fn rounds(bars: usize) -> usize {
    (40_000_000 / bars.max(1)).clamp(20, 200)
}

/// Shuffles the bars after the first, each with its letter and the move that led to it, and scores the record again.
pub async fn chance(
    encoded: EncodedBars<'_>,
    pattern: &[u8],
    trend: Direction,
    weighting: Weighting,
    progress: &Progress,
) -> Chance {
    let (mut letters, mut moves) = (encoded.letters.to_vec(), encoded.moves.to_vec());
    let mut random = fastrand::Rng::with_seed(SEED);
    let rounds = rounds(letters.len());
    let (mut plain, mut weighted) = (Vec::new(), Vec::new());
    for round in 0..rounds {
        shuffle(&mut letters, &mut moves, &mut random);
        let sums = Sums::of(EncodedBars { letters: &letters, moves: &moves }, pattern, [Weighting::PACC, weighting]);
        if let [Some(pacc), weighted_pacc] = sums.scores(trend) {
            plain.push(pacc);
            weighted.extend(weighted_pacc);
        }
        progress.reach((round + 1) as f64 / rounds as f64).await;
    }
    let spread = |scores| quantiles(scores, [0.025, 0.5, 0.975]);
    Chance { rounds: rounds as u32, rounds_seen: plain.len() as u32, pacc: spread(plain), weighted: spread(weighted) }
}

fn shuffle(letters: &mut [u8], moves: &mut [Direction], random: &mut fastrand::Rng) {
    for index in 1..moves.len() {
        // Drawn as u32 so that the page and native code shuffle alike.
        let other = random.u32(..=index as u32) as usize;
        moves.swap(index, other);
        letters.swap(index + 1, other + 1);
    }
}

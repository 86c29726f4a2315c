//! PACC against weighted PACC: what moved, why, and which ranking lasts.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Analysis;
use super::params::{SteadinessParams, TableParams};
use crate::patterns::mine::{Mined, TooMuchWork};
use crate::patterns::score::{Weighting, kept, rank};
use crate::series::Direction;
use crate::stats::Rate;
use crate::task::yield_now;

pub const TOP: usize = 10;
/// The rankings whose top ten is followed from the first half of the bars to the second.
pub const RANKINGS: [&str; 5] =
    ["PACC", "Strays and candles after alone", "Doubt if rare alone", "Weighted PACC", "Plain count"];

/// A record in one of the two top tens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leader {
    pub pattern: Rc<str>,
    pub trend: Direction,
    pub onum: u32,
    pub live: Rate,
    /// Its score under plain PACC, and after adding gap, then tail, then prior.
    pub steps: [f64; 4],
    pub pacc_rank: u32,
    pub weighted_rank: u32,
    /// Whether another record shares its rank.
    pub pacc_tied: bool,
    pub weighted_tied: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub top_by_pacc: Vec<Leader>,
    pub top_by_weighted: Vec<Leader>,
    /// The mean size of the change that gap, tail and prior each make to a record's score.
    pub mean_changes: [f64; 3],
    /// For each of [`RANKINGS`], how many of the first half's top records are among the second half's.
    pub survivors: [u32; 5],
    /// The length of the first half's top list: ten, unless it has fewer records.
    pub contenders: u32,
}

impl Comparison {
    pub fn steadiness(&self) -> Steadiness {
        Steadiness { survivors: self.survivors, contenders: self.contenders }
    }
}

/// How many of the best records in the first half of the bars are among the best in the second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Steadiness {
    /// For each of [`RANKINGS`].
    pub survivors: [u32; 5],
    pub contenders: u32,
}

impl Steadiness {
    /// The survivors under PACC and under weighted PACC.
    pub fn of_rivals(&self) -> [u32; 2] {
        [self.survivors[0], self.survivors[3]]
    }

    pub fn add(&mut self, other: Self) {
        self.survivors.iter_mut().zip(other.survivors).for_each(|(sum, survivors)| *sum += survivors);
        self.contenders += other.contenders;
    }
}

impl Analysis {
    pub async fn compare(&self, params: &TableParams) -> Result<Comparison, TooMuchWork> {
        let mined = self.mined(0..self.train_bars(params.train)).await?;
        let (weighting, shown) = (Weighting::new(params.gap, params.tail, params.prior), kept(&mined, params.min));
        let significance = self.significance(&mined, params.into()).await;
        let steps = weighting.steps().map(|step| step.scores(&mined));
        let [by_pacc, by_weighted] = [0, 3].map(|step| rank(&steps[step][..shown]));
        let leader = |&index: &u32| {
            let (index, record) = (index as usize, mined.records[index as usize]);
            Leader {
                pattern: mined.pattern(record).letters.clone(),
                trend: record.trend,
                onum: mined.pattern(record).onum.total(),
                live: significance.rates[record.pattern].train.towards(record.trend),
                steps: steps.each_ref().map(|scores| scores[index]),
                pacc_rank: by_pacc.ranks[index],
                weighted_rank: by_weighted.ranks[index],
                pacc_tied: by_pacc.is_tied[index],
                weighted_tied: by_weighted.is_tied[index],
            }
        };
        let mean_change = |step: usize| {
            (0..shown).map(|index| (steps[step + 1][index] - steps[step][index]).abs()).sum::<f64>()
                / shown.max(1) as f64
        };

        let Steadiness { survivors, contenders } = self.steadiness(&params.into()).await?;
        Ok(Comparison {
            top_by_pacc: by_pacc.order.iter().take(TOP).map(leader).collect(),
            top_by_weighted: by_weighted.order.iter().take(TOP).map(leader).collect(),
            mean_changes: [0, 1, 2].map(mean_change),
            survivors,
            contenders,
        })
    }

    pub async fn steadiness(&self, params: &SteadinessParams) -> Result<Steadiness, TooMuchWork> {
        let (weighting, middle) = (Weighting::new(params.gap, params.tail, params.prior), self.series.len() / 2);
        let (early, late) = (self.mined(0..middle).await?, self.mined(middle..self.series.len()).await?);
        let rankings = [
            Some(Weighting::PACC),
            Some(Weighting { prior: 0.0, ..weighting }),
            Some(Weighting { prior: weighting.prior, ..Weighting::PACC }),
            Some(weighting),
            None,
        ];
        let mut survivors = [0; 5];
        for (survivors, ranking) in survivors.iter_mut().zip(rankings) {
            let later = top(&late, ranking, params.min);
            *survivors = top(&early, ranking, params.min).iter().filter(|record| later.contains(record)).count() as u32;
            yield_now().await;
        }
        Ok(Steadiness { survivors, contenders: kept(&early, params.min).min(TOP) as u32 })
    }
}

/// The best records by a weighting or, with none, by count.
fn top(mined: &Mined, weighting: Option<Weighting>, min: u32) -> Vec<(&str, Direction)> {
    let counts = || mined.records.iter().map(|&record| mined.pattern(record).count.of(record.trend).into()).collect();
    let scores: Vec<f64> = weighting.map_or_else(counts, |weighting| weighting.scores(mined));
    let best = rank(&scores[..kept(mined, min)]).order.into_iter().take(TOP).map(|index| mined.records[index as usize]);
    best.map(|record| (&*mined.pattern(record).letters, record.trend)).collect()
}

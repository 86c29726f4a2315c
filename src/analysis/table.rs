//! The pattern table: every record with both scores and its live rate, and the findings.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::params::{SignificanceParams, TableParams};
use super::{Analysis, Memo};
use crate::patterns::contexts::Contexts;
use crate::patterns::letters;
use crate::patterns::live::{Finder, LEAST_TESTED, Live};
use crate::patterns::mine::{Mined, TooMuchWork};
use crate::patterns::score::{Weighting, kept, rank};
use crate::series::Direction;
use crate::stats::{Rate, SIGNIFICANCE};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub pattern: Rc<str>,
    pub trend: Direction,
    pub count: u32,
    pub onum: u32,
    pub same_trend_num: u32,
    pub pacc: f64,
    pub weighted_onum: f64,
    pub weighted_same_trend_num: f64,
    pub weighted_pacc: f64,
    pub pacc_rank: u32,
    pub weighted_rank: u32,
    pub live_seen: u32,
    pub live_hits: u32,
    pub live_q: Option<f64>,
    pub test_seen: u32,
    pub test_hits: u32,
    /// Whether another record shares its rank.
    pub pacc_tied: bool,
    pub weighted_tied: bool,
}

impl Row {
    pub fn live(&self) -> Rate {
        Rate { hits: self.live_hits, seen: self.live_seen }
    }

    /// How many ranks it gained by weighting.
    pub fn rank_change(&self) -> i64 {
        i64::from(self.pacc_rank) - i64::from(self.weighted_rank)
    }
}

/// A sequence whose live rate differs from the base rate by more than chance explains.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub pattern: Rc<str>,
    /// The way in which it departs from the base rate, which may oppose its record's trend.
    pub direction: Direction,
    /// The rates of moves in that direction.
    pub live: Live,
    pub q: f64,
    pub is_mined: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PatternTable {
    pub segments: u32,
    /// The highest weighted PACC first.
    pub rows: Vec<Row>,
    /// How many records were left out for an `onum` below `min`.
    pub hidden: u32,
    /// The rates of rises over all bars.
    pub base: Live,
    /// The sequences that were seen often enough to be tested.
    pub tested: u32,
    /// The lowest q first.
    pub findings: Vec<Finding>,
}

/// The live rates of every candidate: the mined patterns in their order, then the other frequent sequences.
pub struct Significance {
    pub(super) sequences: Vec<Rc<str>>,
    pub(super) rates: Vec<Live>,
    pub(super) q_values: Vec<Option<f64>>,
}

impl Significance {
    /// The sequences that were seen often enough, each with its rates of rises.
    pub fn tested(&self) -> impl Iterator<Item = (&Rc<str>, &Live)> {
        self.sequences.iter().zip(&self.rates).filter(|(_, live)| live.train.seen >= LEAST_TESTED)
    }

    pub fn q_value(&self, pattern: &str) -> Option<f64> {
        self.q_values[self.sequences.iter().position(|sequence| **sequence == *pattern)?]
    }
}

pub(super) type SignificanceMemo = Memo<(usize, u32, u32), Rc<Significance>>;

impl Analysis {
    pub(super) async fn significance(&self, mined: &Mined, params: SignificanceParams) -> Rc<Significance> {
        let make = async {
            let outcomes = self.outcomes(params.train, params.horizon).await;
            let known: FxHashSet<&[u8]> = mined.patterns.iter().map(|pattern| pattern.letters.as_bytes()).collect();
            let frequent = Contexts::count(&self.letters, outcomes.training_moves(), 0, params.window as usize)
                .frequent(LEAST_TESTED);
            let others = frequent
                .iter()
                .filter(|sequence| !known.contains(&sequence[..]))
                .map(|sequence| letters::text(sequence).into());
            let sequences: Vec<Rc<str>> =
                mined.patterns.iter().map(|pattern| pattern.letters.clone()).chain(others).collect();
            let finder = Finder::new(sequences.iter().map(|sequence| sequence.as_bytes()));
            let rates = outcomes.after_each(&self.letters, &finder).await;
            Rc::new(Significance { q_values: outcomes.q_values(&rates), rates, sequences })
        };
        self.significance.get_or((self.train_bars(params.train), params.horizon, params.window), make).await
    }

    /// None where mining refuses.
    pub(super) async fn findings(&self, params: SignificanceParams) -> Vec<Finding> {
        let Ok(mined) = self.mined(0..self.train_bars(params.train)).await else { return Vec::new() };
        let base = self.outcomes(params.train, params.horizon).await.base;
        findings(&*self.significance(&mined, params).await, mined.patterns.len(), base)
    }

    pub async fn table(&self, params: &TableParams) -> Result<PatternTable, TooMuchWork> {
        let mined = self.mined(0..self.train_bars(params.train)).await?;
        let significance = self.significance(&mined, params.into()).await;
        Ok(tabulate(&mined, &significance, self.outcomes(params.train, params.horizon).await.base, params))
    }
}

pub(super) fn tabulate(mined: &Mined, significance: &Significance, base: Live, params: &TableParams) -> PatternTable {
    let (weighting, shown) = (Weighting::new(params.gap, params.tail, params.prior), kept(mined, params.min));
    let weights = mined.weigh(weighting.decay);
    let (plain, weighted) = (Weighting::PACC.scores(mined), weighting.scores_from(mined, &weights));
    let (by_plain, by_weighted) = (rank(&plain[..shown]), rank(&weighted[..shown]));
    let row = |index: usize| {
        let record = mined.records[index];
        let (pattern, trend, weights) = (mined.pattern(record), record.trend, weights[record.pattern]);
        let Live { train, test } = significance.rates[record.pattern].towards(trend);
        Row {
            pattern: pattern.letters.clone(),
            trend,
            count: pattern.count.of(trend),
            onum: pattern.onum.total(),
            same_trend_num: pattern.onum.of(trend),
            pacc: plain[index],
            weighted_onum: weights.total(),
            weighted_same_trend_num: weights.of(trend),
            weighted_pacc: weighted[index],
            pacc_rank: by_plain.ranks[index],
            weighted_rank: by_weighted.ranks[index],
            live_seen: train.seen,
            live_hits: train.hits,
            live_q: significance.q_values[record.pattern],
            test_seen: test.seen,
            test_hits: test.hits,
            pacc_tied: by_plain.is_tied[index],
            weighted_tied: by_weighted.is_tied[index],
        }
    };
    PatternTable {
        segments: mined.segments.total(),
        rows: by_weighted.order.iter().map(|&index| row(index as usize)).collect(),
        hidden: (mined.records.len() - shown) as u32,
        base,
        tested: significance.q_values.iter().flatten().count() as u32,
        findings: findings(significance, mined.patterns.len(), base),
    }
}

fn findings(significance: &Significance, mined: usize, base: Live) -> Vec<Finding> {
    let finding = |index: usize| {
        let q = significance.q_values[index].filter(|&q| q <= SIGNIFICANCE)?;
        let rises = significance.rates[index];
        let direction = Direction::up_if(rises.train.share() > base.train.share());
        Some(Finding {
            pattern: significance.sequences[index].clone(),
            direction,
            live: rises.towards(direction),
            q,
            is_mined: index < mined,
        })
    };
    let findings = (0..significance.sequences.len()).filter_map(finding);
    findings.sorted_by(|a, b| a.q.total_cmp(&b.q).then(a.pattern.len().cmp(&b.pattern.len()))).collect()
}

//! Every forecaster pooled over many symbols. Stocks move together, so the intervals resample dates, each with all of
//! its symbols, and not single calls.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::params::StudyParams;
use super::pools::{Pool, PooledDay, Pools};
use crate::evaluate::survival::{Survival, Timing};
use crate::evaluate::verdict::LEAST_MOVES;
use crate::forecast::{BASELINE, ForecasterId, MatchingRule};
use crate::stats::{Rate, SIGNIFICANCE, holm, normal_tails, quantiles, ratio, variance_of_sum};
use crate::task::yield_now;

const ROUNDS: usize = 2000;
/// With fewer dates than this, resampling them says nothing.
pub const LEAST_DATES: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pooled {
    pub id: ForecasterId,
    pub name: String,
    pub hits: u32,
    pub misses: u32,
    pub flat: u32,
    pub interval: Option<[f64; 2]>,
    /// Its accuracy minus the baseline's.
    pub lead: Difference,
    /// Against the baselines, after Holm's correction. None with too few dates or calls.
    pub p_value: Option<f64>,
    pub beats_baseline: bool,
    /// Whether that can be traded. Only for one that beats the baseline.
    pub survival: Option<Survival>,
    /// The 10% point, the median and the 90% point of the symbols' accuracies.
    pub spread: Option<[f64; 3]>,
}

impl Pooled {
    pub fn accuracy(&self) -> Rate {
        Rate { hits: self.hits, seen: self.hits + self.misses }
    }
}

/// A difference of accuracies, with its 95% interval over the same resampled dates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub value: Option<f64>,
    pub interval: Option<[f64; 2]>,
}

/// The paper's headline figure: for each symbol the better accuracy of the two PACC rules, averaged over symbols, with
/// flat moves as misses.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BetterOfTwo {
    pub rules: f64,
    /// The score to expect from the better of two forecasters that guess at random.
    pub coins: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Study {
    pub dates: u32,
    pub forecasters: Vec<Pooled>,
    /// For each matching rule, weighted PACC minus PACC.
    pub weighting: Vec<(MatchingRule, Difference)>,
    /// Only under the paper's protocol.
    pub better_of_two: Option<BetterOfTwo>,
}

pub async fn study(Pools(pools): &Pools, params: &StudyParams) -> Study {
    let dates: BTreeSet<i32> = pools.values().flat_map(|pool| judged_days(pool).map(|(date, _)| *date)).collect();
    let by_date: Vec<Vec<Rate>> = dates
        .iter()
        .map(|date| pools.values().map(|pool| pool.days.get(date).map(|day| day.right).unwrap_or_default()).collect())
        .collect();
    let accuracies = |picked: &mut dyn Iterator<Item = &Vec<Rate>>| {
        let mut sums = vec![Rate::default(); pools.len()];
        picked.for_each(|date| sums.iter_mut().zip(date).for_each(|(sum, rate)| *sum = *sum + *rate));
        sums
    };
    let (totals, mut random, mut rounds) = (accuracies(&mut by_date.iter()), fastrand::Rng::with_seed(1), Vec::new());
    while rounds.len() < ROUNDS && dates.len() >= LEAST_DATES {
        rounds.push(accuracies(&mut (0..dates.len()).map(|_| &by_date[random.u32(..dates.len() as u32) as usize])));
        yield_now().await;
    }
    let estimate = |figure: &dyn Fn(&[Rate]) -> Option<f64>| Difference {
        value: figure(&totals),
        interval: quantiles(rounds.iter().filter_map(|round| figure(round)).collect(), [0.025, 0.975]),
    };
    let difference = |first: ForecasterId, second: ForecasterId| {
        let [first, second] = [first, second].map(|id| pools.keys().position(|&other| other == id));
        estimate(&|rates| Some(rates[first?].share()? - rates[second?].share()?))
    };
    let p_values = holm(&pools.values().map(against_baselines).collect::<Vec<_>>());
    let pooled = |(index, (&id, pool)): (usize, (&ForecasterId, &Pool))| {
        let is_enough = judged_days(pool).count() >= LEAST_DATES && totals[index].seen >= LEAST_MOVES;
        let beats_baseline = is_enough && p_values[index] <= SIGNIFICANCE;
        Pooled {
            id,
            name: pool.name.clone(),
            hits: totals[index].hits,
            misses: totals[index].seen - totals[index].hits,
            flat: pool.symbols.iter().map(|(_, flat)| flat).sum(),
            interval: estimate(&|rates| rates[index].share()).interval,
            lead: difference(id, BASELINE),
            p_value: is_enough.then_some(p_values[index]),
            beats_baseline,
            survival: beats_baseline.then(|| survival(pool, params.cost)),
            spread: quantiles(pool.symbols.iter().filter_map(|(rate, _)| rate.share()).collect(), [0.1, 0.5, 0.9]),
        }
    };
    let rules = pools
        .get(&ForecasterId::SubsequencePacc)
        .zip(pools.get(&ForecasterId::SimilarityPacc))
        .filter(|_| params.is_papers_protocol);
    Study {
        dates: dates.len() as u32,
        forecasters: pools.iter().enumerate().map(pooled).collect(),
        weighting: MatchingRule::ALL.map(|rule| (rule, difference(rule.weighted(), rule.pacc()))).into(),
        better_of_two: rules
            .filter(|(first, second)| first.symbols.len() == second.symbols.len())
            .and_then(|(first, second)| better_of_two(first, second)),
    }
}

fn judged_days(pool: &Pool) -> impl Iterator<Item = (&i32, &PooledDay)> {
    pool.days.iter().filter(|(_, day)| day.right.seen > 0)
}

/// As for one symbol, the largest p-value against the majority rule, always up and always down. Here each date counts
/// once, with its lead in hits over all symbols.
fn against_baselines(pool: &Pool) -> f64 {
    let baselines: [fn(&PooledDay) -> u32; 3] =
        [|day| day.baseline_hits, |day| day.rises, |day| day.right.seen - day.rises];
    let p_value = |baseline: fn(&PooledDay) -> u32| {
        let leads: Vec<f64> =
            judged_days(pool).map(|(_, day)| f64::from(day.right.hits) - f64::from(baseline(day))).collect();
        let lead: f64 = leads.iter().sum();
        if lead > 0.0 { normal_tails(lead / variance_of_sum(&leads).sqrt()) } else { 1.0 }
    };
    baselines.into_iter().map(p_value).fold(0.0, f64::max)
}

fn survival(pool: &Pool, cost: f64) -> Survival {
    let mut timing = Timing::default();
    pool.days.values().for_each(|day| timing.add(day.gains));
    timing.turnover = pool.turnover;
    if pool.turnover > 0.0 { timing.survival(cost) } else { Survival::Untestable }
}

fn better_of_two(first: &Pool, second: &Pool) -> Option<BetterOfTwo> {
    let (mut rules, mut coins, mut count) = (0.0, 0.0, 0.0);
    for ((first, flat), (second, _)) in
        first.symbols.iter().zip(&second.symbols).filter(|((rate, flat), _)| rate.seen + flat > 0)
    {
        let (moves, calls) = (f64::from(first.seen), f64::from(first.seen + flat));
        // The larger of two counts of heads in n tosses has the mean n/2 × (1 + C(2n, n) / 4ⁿ).
        let tie_chance: f64 = (1..=first.seen).map(|toss| 1.0 - 0.5 / f64::from(toss)).product();
        rules += f64::from(first.hits.max(second.hits)) / calls;
        coins += moves / 2.0 * (1.0 + tie_chance) / calls;
        count += 1.0;
    }
    Some(BetterOfTwo { rules: ratio(rules, count)?, coins: coins / count })
}

//! Each forecaster's calls, added up over symbols and kept by day, for the study.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Analysis;
use super::params::CallParams;
use crate::evaluate::leaderboard::ForecasterRun;
use crate::evaluate::survival::{OpenReturns, turnover};
use crate::evaluate::verdict::calls_of;
use crate::evaluate::walk::Extent;
use crate::forecast::{BASELINE, ForecasterId};
use crate::series::time::DAY;
use crate::stats::Rate;
use crate::task::Progress;

/// A forecaster's calls on one day.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PooledDay {
    pub right: Rate,
    /// Of the same moves, those that the majority rule called right, and those that rose.
    pub baseline_hits: u32,
    pub rises: u32,
    /// From [`OpenReturns::gains`].
    pub gains: [f64; 2],
}

impl PooledDay {
    fn add(&mut self, other: &Self) {
        self.right = self.right + other.right;
        self.baseline_hits += other.baseline_hits;
        self.rises += other.rises;
        self.gains = [0, 1].map(|entry| self.gains[entry] + other.gains[entry]);
    }
}

/// A forecaster's record over several symbols.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pool {
    pub name: String,
    /// By days since 1970.
    pub days: BTreeMap<i32, PooledDay>,
    /// Each symbol's accuracy and flat moves.
    pub symbols: Vec<(Rate, u32)>,
    /// The changes of position in the symbols that can be traded.
    pub turnover: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pools(pub BTreeMap<ForecasterId, Pool>);

impl Pools {
    pub fn merge(&mut self, other: &Self) {
        for (id, other) in &other.0 {
            let pool = self.0.entry(*id).or_default();
            pool.name.clone_from(&other.name);
            pool.symbols.extend(&other.symbols);
            pool.turnover += other.turnover;
            other.days.iter().for_each(|(&day, calls)| pool.days.entry(day).or_default().add(calls));
        }
    }
}

impl Analysis {
    /// Adds the quick forecasters' calls to the pools.
    pub async fn pool(&self, pools: &mut Pools, params: &CallParams, progress: &Progress) {
        let (runs, bars) = (self.runs_and_votes(params, Extent::TestPart, progress).await, self.tested_bars(params));
        let ran: Vec<_> = runs.iter().filter_map(ForecasterRun::tested_if_quick).collect();
        let majority = calls_of(&ran, BASELINE).unwrap_or_default();
        let opens = OpenReturns::new(&self.series, &self.breaks, bars.start);
        for (description, tested) in ran {
            let calls = &tested.run.directions;
            let pool = pools
                .0
                .entry(description.id)
                .or_insert_with(|| Pool { name: description.name.into(), ..Pool::default() });
            let (mut own, mut flat) = (Rate::default(), 0);
            for (place, (bar, &call)) in bars.clone().zip(calls).enumerate().filter(|(_, (_, call))| !call.is_flat()) {
                let (step, gains) =
                    (self.moves[bar], opens.as_ref().map_or([0.0; 2], |opens| opens.gains(place, call)));
                let mut called = PooledDay { gains, ..PooledDay::default() };
                if step.is_flat() {
                    flat += 1;
                } else {
                    [&mut own, &mut called.right].into_iter().for_each(|rate| rate.count(call == step));
                    (called.baseline_hits, called.rises) =
                        ((majority.get(place) == Some(&step)).into(), step.is_up().into());
                }
                pool.days.entry((self.series.time[bar] / DAY).floor() as i32).or_default().add(&called);
            }
            pool.symbols.push((own, flat));
            pool.turnover += if opens.is_some() { turnover(calls) } else { 0.0 };
        }
    }
}

//! Every forecaster's scores side by side, and the verdict.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::backtest::{Backtest, BacktestParams, backtest};
use super::regression::{Regression, regression};
use super::scores::{Confusion, Duel, accuracy};
use super::survival::Survival;
use super::verdict::{Judged, LEAST_MOVES, bars_needed, calls_of, judge};
use super::walk::{Explained, Next, ProbabilityBin, RunResult, Tested};
use crate::forecast::{BASELINE, CallParams, Description, ForecasterId, History, MatchingRule, ModelSummary};
use crate::patterns::letters;
use crate::patterns::live::rises;
use crate::series::{Direction, Series};
use crate::stats::{Rate, detectable_edge, deviation, ratio};
use crate::task::yield_now;

/// Accuracy over time is counted in at most this many periods, of at least this many bars.
const MOST_PERIODS: usize = 20;
const LEAST_PERIOD_BARS: usize = 25;

/// A forecaster with the result of its walk-forward test.
#[derive(Clone)]
pub struct ForecasterRun {
    pub description: Description,
    pub outcome: RunResult,
}

impl ForecasterRun {
    /// None if it refused.
    pub fn tested(&self) -> Option<(Description, &Tested)> {
        Some((self.description, self.outcome.as_ref().ok()?))
    }

    /// None for an SVM too, which is run only on request and for one symbol.
    pub fn tested_if_quick(&self) -> Option<(Description, &Tested)> {
        self.tested().filter(|_| !self.description.id.is_svm())
    }
}

/// One row of the leaderboard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub id: ForecasterId,
    pub name: String,
    pub rule: String,
    pub hits: u32,
    pub misses: u32,
    pub flat: u32,
    /// The test bars on which it made no call.
    pub abstained: u32,
    pub brier: Option<f64>,
    /// Its p-value against the baselines, after Holm's correction. `None` with too few calls.
    pub p_value: Option<f64>,
    pub beats_baseline: bool,
    /// Whether that can be traded. Only for one that beats the baseline.
    pub survival: Option<Survival>,
    /// The majority rule's accuracy on the bars that this one called.
    pub baseline: Rate,
    pub confusion: Confusion,
    pub calibration: Vec<ProbabilityBin>,
    /// Of its calls that were based on a pattern, those whose pattern is rare.
    pub rare: Rate,
    pub by_fold: Vec<Rate>,
    /// The standard deviation of its accuracy over the folds.
    pub fold_spread: Option<f64>,
    /// The root mean squared error of its calls, with up as 1 and down as 0.
    pub call_rmse: Option<f64>,
    pub regression: Option<Regression>,
    #[serde(rename = "lesson")]
    pub model_summary: Option<ModelSummary>,
    /// The first bar of each period, and the accuracy in it.
    pub by_period: Vec<(u32, Rate)>,
    pub backtest: Option<Backtest>,
    /// Its call for the bar after the last, fitted on all bars.
    pub next: Explained,
}

impl Standing {
    pub fn accuracy(&self) -> Rate {
        Rate { hits: self.hits, seen: self.hits + self.misses }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    TooFewBars {
        bars_needed: Option<usize>,
    },
    NoEdge,
    /// Names the forecaster with the most hits minus misses, among those that beat the baseline.
    Edge {
        forecaster: ForecasterId,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub verdict: Verdict,
    /// The rates of rises on the test part and over all bars.
    pub test_rises: Rate,
    pub all_rises: Rate,
    /// The smallest edge in accuracy that a test of this size would usually find.
    pub detectable_edge: Option<f64>,
    /// For each matching rule: PACC first, weighted PACC second.
    pub duels: Vec<(MatchingRule, Duel)>,
    pub buy_and_hold: Option<Backtest>,
    /// The forecasters that could not be run, by name, each with the message of its refusal.
    pub refused: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leaderboard {
    pub standings: Vec<Standing>,
    pub summary: Summary,
}

impl Leaderboard {
    pub fn standing(&self, id: ForecasterId) -> Option<&Standing> {
        self.standings.iter().find(|standing| standing.id == id)
    }

    /// The weighted rule that the page leads with, the best of the others in each family, and the baseline.
    pub fn leaders(&self) -> Vec<&Standing> {
        let always = [ForecasterId::PlacementWeighted, BASELINE];
        let families = self.standings.chunk_by(|a, b| a.id.family() == b.id.family());
        let best = families.filter_map(|family| {
            let others = family.iter().rev().filter(|standing| !always.contains(&standing.id));
            others.max_by_key(|standing| {
                (standing.beats_baseline, standing.p_value.is_some(), standing.accuracy().net_hits())
            })
        });
        let [lead, baseline] = always.map(|id| self.standing(id));
        lead.into_iter().chain(best).chain(baseline).collect()
    }
}

/// The runs must reach to the next call.
pub async fn leaderboard(
    forecaster_runs: &[ForecasterRun],
    series: &Series,
    all: &History<'_>,
    folds: &[Range<usize>],
    params: &CallParams,
    backtests: BacktestParams,
) -> Leaderboard {
    let moves = all.encoded.moves;
    let first = folds.first().map_or(moves.len(), |fold| fold.start);
    let outcomes = &moves[first..];
    let (test_rises, all_rises) = (rises(outcomes), rises(moves));
    let is_enough = test_rises.seen >= LEAST_MOVES;
    let ran: Vec<_> = forecaster_runs.iter().filter_map(ForecasterRun::tested).collect();
    let majority = calls_of(&ran, BASELINE).unwrap_or_default();
    let judged = judge(&ran, outcomes, series, all.breaks, backtests.cost).await;

    let is_tradable = series.low[first..].iter().all(|&low| low > 0.0);
    let trade = |calls: &mut dyn Iterator<Item = Direction>| {
        // A call is held from the next open to the one after, so it is not taken if a break lies between those.
        let taken = |(call, bar)| if all.breaks.between(bar + 1, bar + 2) { Direction::Flat } else { call };
        is_tradable.then(|| backtest(series, first, calls.zip(first..).map(taken), backtests))?
    };
    let periods =
        super::walk::folds(series.len(), first, (outcomes.len() / LEAST_PERIOD_BARS).clamp(1, MOST_PERIODS) as u32);
    let window = letters::text(all.window(params.window as usize));
    let mut standings = Vec::new();
    for ((description, Tested { run, next }), judged) in ran.iter().zip(judged) {
        let Next { call, reason, candidates, model_summary } = next.clone().expect("the runs reach to the next call");
        let within =
            |bars: &Range<usize>| accuracy(&run.directions[bars.start - first..bars.end - first], &moves[bars.clone()]);
        let Judged { accuracy: Rate { hits, seen }, p_value, survival } = judged;
        let abstained = run.directions.iter().filter(|&&call| call.is_flat()).count() as u32;
        let by_fold: Vec<Rate> = folds.iter().map(within).collect();
        standings.push(Standing {
            id: description.id,
            name: description.name.into(),
            rule: description.rule.into(),
            hits,
            misses: seen - hits,
            flat: outcomes.len() as u32 - abstained - seen,
            abstained,
            brier: ratio(run.squared_errors, run.calibration.iter().map(|bin| f64::from(bin.right.seen)).sum()),
            p_value,
            beats_baseline: survival.is_some(),
            survival,
            baseline: accuracy(
                &majority
                    .iter()
                    .zip(&run.directions)
                    .map(|(&call, own)| if own.is_flat() { Direction::Flat } else { call })
                    .collect::<Vec<_>>(),
                outcomes,
            ),
            confusion: Confusion::of(&run.directions, outcomes),
            calibration: run.calibration.iter().filter(|bin| bin.right.seen > 0).copied().collect(),
            rare: run.rare,
            fold_spread: deviation(by_fold.iter().filter_map(|fold| fold.share())),
            by_fold,
            call_rmse: ratio((seen - hits).into(), seen.into()).map(f64::sqrt),
            regression: regression(&run.estimates, first, all),
            model_summary,
            by_period: periods.iter().map(|period| (period.start as u32, within(period))).collect(),
            backtest: trade(&mut run.directions.iter().copied()),
            next: Explained { window: window.clone(), call, reason, candidates },
        });
        yield_now().await;
    }

    let best = standings
        .iter()
        .rev()
        .filter(|standing| standing.beats_baseline)
        .max_by_key(|standing| standing.accuracy().net_hits());
    let verdict = match best {
        Some(best) => Verdict::Edge { forecaster: best.id },
        None if is_enough => Verdict::NoEdge,
        None => {
            let [of_test, of_all] = [(test_rises, outcomes), (all_rises, moves)]
                .map(|(rises, moves)| ratio(rises.seen.into(), moves.len() as f64));
            let needed = |share: f64| bars_needed(params.train, share).filter(|&needed| needed > series.len());
            Verdict::TooFewBars { bars_needed: needed(of_all.unwrap_or(1.0)).or_else(|| needed(of_test?)) }
        }
    };
    let duel = |rule: MatchingRule| {
        let (plain, weighted) = (calls_of(&ran, rule.pacc())?, calls_of(&ran, rule.weighted())?);
        Some((rule, Duel::of(plain, weighted, outcomes)))
    };
    let refusal = |forecaster_run: &ForecasterRun| {
        Some((forecaster_run.description.name.into(), forecaster_run.outcome.as_ref().err()?.to_string()))
    };
    let summary = Summary {
        verdict,
        test_rises,
        all_rises,
        detectable_edge: detectable_edge(test_rises.seen, standings.len()).filter(|_| is_enough),
        duels: MatchingRule::ALL.into_iter().filter_map(duel).collect(),
        buy_and_hold: trade(&mut std::iter::repeat(Direction::Up)),
        refused: forecaster_runs.iter().filter_map(refusal).collect(),
    };
    Leaderboard { standings, summary }
}

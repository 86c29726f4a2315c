//! Weighing the analysts, the product's own forecasters, or both. It reads only recorded calls and past closes.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Analysis;
use super::params::CallParams;
use crate::evaluate::leaderboard::ForecasterRun;
use crate::evaluate::walk::{Run, Tested};
use crate::experts::analysts::Analysts;
use crate::experts::panel::{Opinion, Panel, VOTING_RULES, stars};
use crate::forecast::{Call, Description, ForecasterId};

use crate::series::Direction;
use crate::stats::Rate;
use crate::task::{Progress, yield_now};
use crate::words::name_key;

const WAITING_SHOWN: usize = 20;
const TIMELINE_POINTS: usize = 200;
/// In the order of [`VOTING_RULES`].
const VOTES: [Description; 3] = [
    Description {
        id: ForecasterId::Experts,
        name: "Experts, weighted majority",
        rule: "The experts vote. A right call doubles an expert's weight and a wrong one halves it.",
    },
    Description {
        id: ForecasterId::ExpertsHalving,
        name: "Experts, halving",
        rule: "Only experts with no mistake vote; when none remain, all return.",
    },
    Description { id: ForecasterId::ExpertsVote, name: "Experts, plain vote", rule: "Every expert has one vote." },
];
const HYBRID: Description = Description {
    id: ForecasterId::Hybrid,
    name: "Hybrid",
    rule: "The weighted majority of the firms and the other forecasters together.",
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expert {
    pub name: String,
    /// Its [`name_key`], under which its weight is saved.
    pub key: String,
    /// Its hit rate: over each rating's horizon for an analyst, and on each test bar for a forecaster.
    pub record: Rate,
    pub stars: Option<u8>,
    /// Its weight is 2 to this power.
    pub exponent: i32,
    /// How often its current call matched the next bar's move, on the test part.
    pub on_test: Rate,
    /// Its call at the last close.
    pub standing: Direction,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weighing {
    /// How many ratings were used; 0 if the experts are Wickwise's own forecasters.
    pub ratings: u32,
    pub ratings_outside: u32,
    pub ratings_of_others: u32,
    /// How many ratings are newer than the last close, and the firm and call of the newest of them.
    pub waiting: (u32, Vec<(String, Direction)>),
    /// Why the ratings count from a later close than they may deserve.
    pub timing: Option<String>,
    pub experts: Vec<Expert>,
    /// A sample of the bars, each with every expert's exponent at its close.
    pub timeline: Vec<(u32, Vec<i32>)>,
}

impl Weighing {
    /// The expert with the most hits minus misses on the test part.
    pub fn best_in_hindsight(&self) -> Option<&Expert> {
        self.experts
            .iter()
            .rev()
            .filter(|expert| expert.on_test.seen > 0)
            .max_by_key(|expert| 2 * i64::from(expert.on_test.hits) - i64::from(expert.on_test.seen))
    }
}

/// A forecaster's name and calls, from the first test bar to the last bar.
type Member = (&'static str, Vec<Direction>);

pub(super) type WeighingAndVotes = Rc<(Weighing, Vec<ForecasterRun>)>;

impl Analysis {
    /// The experts' records and weights, and their combined votes as runs for the leaderboard.
    pub async fn experts(&self, params: &CallParams, progress: &Progress) -> WeighingAndVotes {
        let inputs = self.articles_and_ratings();
        let make = async {
            let (placed, tested) = (self.placed(params.rating_horizon).await, self.tested_bars(params));
            let member = |forecaster_run: ForecasterRun| {
                let outcome = forecaster_run.outcome.ok()?;
                Some((
                    forecaster_run.description.name,
                    outcome.run.directions.iter().copied().chain([outcome.next_call.direction]).collect(),
                ))
            };
            let members: Vec<Member> =
                self.runs(params, false, progress).await.into_iter().filter_map(member).collect();
            let has_analysts = placed.analysts.count() > 0;
            let (mut weighing, votes) =
                self.weigh(&placed.analysts, if has_analysts { &[] } else { &members }, tested.clone()).await;
            let mut votes: Vec<_> = VOTES.into_iter().zip(votes).collect();
            if has_analysts {
                let [weighted, ..] = self.weigh(&placed.analysts, &members, tested.clone()).await.1;
                votes.push((HYBRID, weighted));
            }
            let ratings = &inputs.ratings;
            weighing.ratings_of_others = (ratings.rows.len() - ratings.about(&self.source.about.name).count()) as u32;
            weighing.timing = self
                .placer
                .caveat(&mut ratings.about(&self.source.about.name).map(|(_, rating)| rating.when), "rating");

            let forecaster_run = |(description, mut directions): (Description, Vec<Direction>)| {
                let next_call = Call::plain(directions.pop().unwrap_or(Direction::Flat));
                let run = Run { directions, ..Run::default() };
                let tested = Tested { run, next_call, candidates: Vec::new(), model_summary: None };
                ForecasterRun { description, outcome: Ok(Rc::new(tested)) }
            };
            Rc::new((weighing, votes.into_iter().map(forecaster_run).collect()))
        };
        self.weighed.get_or((*params, inputs.revision), make).await
    }

    async fn weigh(
        &self,
        analysts: &Analysts,
        members: &[Member],
        tested: Range<usize>,
    ) -> (Weighing, [Vec<Direction>; 3]) {
        let (inputs, first_member) = (self.articles_and_ratings(), analysts.names.len());
        let count = first_member + members.len();
        let bars = if first_member > 0 { 0 } else { tested.start }..self.series.len();
        let (mut panel, mut on_test, mut opinions) =
            (Panel::new(count), vec![Rate::default(); count], Vec::<Opinion>::new());
        let (mut votes, mut timeline) = (VOTING_RULES.map(|_| Vec::new()), Vec::new());
        for bar in bars.clone() {
            self.judge_analysts(&mut panel, analysts, inputs.preferences.saved_weights.as_ref(), bar);
            if bar > tested.start {
                let outcome = self.moves[bar - 1];
                opinions
                    .iter()
                    .filter(|(_, call)| call.agreement(outcome) != 0)
                    .for_each(|&(expert, call)| on_test[expert].count(call == outcome));
                panel.judge(
                    opinions.iter().filter(|(expert, _)| *expert >= first_member).map(|&opinion| (opinion, outcome)),
                );
            }
            if bar >= tested.start {
                opinions.clear();
                opinions.extend(
                    analysts
                        .standing(bar)
                        .chain((first_member..).zip(members.iter().map(|(_, calls)| calls[bar - tested.start]))),
                );
                votes.iter_mut().zip(VOTING_RULES).for_each(|(votes, rule)| votes.push(panel.call(rule, &opinions)));
            }
            if (bars.end - 1 - bar).is_multiple_of(bars.len().div_ceil(TIMELINE_POINTS)) {
                timeline.push((bar as u32, panel.exponents.clone()));
                yield_now().await;
            }
        }
        let unmoved =
            timeline.iter().take_while(|(_, exponents)| exponents.iter().all(|&exponent| exponent == 0)).count();
        timeline.drain(..if unmoved < timeline.len() { unmoved.saturating_sub(1) } else { 0 });
        let names = analysts.names.iter().map(String::as_str).chain(members.iter().map(|member| member.0));
        let expert = |(number, name): (usize, &str)| Expert {
            name: name.into(),
            key: name_key(name),
            record: panel.records[number],
            stars: stars(panel.records[number]),
            exponent: panel.exponents[number],
            on_test: on_test[number],
            standing: opinions.iter().find(|opinion| opinion.0 == number).map_or(Direction::Flat, |opinion| opinion.1),
        };
        let experts = names.enumerate().map(expert).collect();
        (
            Weighing {
                ratings: analysts.count() as u32,
                ratings_outside: analysts.outside as u32,
                ratings_of_others: 0,
                waiting: (
                    analysts.waiting.len() as u32,
                    analysts.waiting.iter().rev().take(WAITING_SHOWN).cloned().collect(),
                ),
                timing: None,
                experts,
                timeline,
            },
            votes,
        )
    }
}

//! Weighing the analysts, the product's own forecasters, or both. It reads only recorded calls and past closes.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Analysis;
use super::params::CallParams;
use super::rounds::{BARS_BETWEEN_YIELDS, Member, Replay};
use crate::evaluate::leaderboard::ForecasterRun;
use crate::evaluate::walk::{Explained, Extent, Next, Run, Tested};
use crate::experts::analysts::Analysts;
use crate::experts::panel::VOTING_RULES;
use crate::experts::stars::Yardstick;
use crate::forecast::{Call, Description, ForecasterId};
use crate::names::name_key;
use crate::patterns::letters;
use crate::patterns::live::rises;
use crate::series::Direction;
use crate::stats::Rate;
use crate::task::{Progress, yield_now};

const WAITING_SHOWN: usize = 20;
const TIMELINE_POINTS: usize = 200;
/// With thousands of experts, the timeline has fewer points.
const MOST_TIMELINE_VALUES: usize = 200_000;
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
    /// The hit rate of always giving the commoner answer, which its stars are measured against.
    pub baseline: Option<f64>,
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
    /// The symbols that the ratings name, if this is not among them.
    pub other_symbols: Vec<String>,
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

pub(super) type WeighingAndVotes = Rc<(Weighing, Vec<ForecasterRun>)>;

impl Analysis {
    /// The experts' records and weights, and their combined votes as runs for the leaderboard.
    pub async fn experts(&self, params: &CallParams, progress: &Progress) -> WeighingAndVotes {
        self.weighing_and_votes(params, Extent::NextCall, progress).await
    }

    /// For the test part alone, what stands at the last close may be missing.
    pub(super) async fn weighing_and_votes(
        &self,
        params: &CallParams,
        extent: Extent,
        progress: &Progress,
    ) -> WeighingAndVotes {
        let revision = self.articles_and_ratings().revision;
        if let Some(whole) = self.weighed.get(&(*params, revision, Extent::NextCall)) {
            return whole;
        }
        let make = async {
            let (placed, members) =
                (self.placed(params.rating_horizon).await, self.members(params, extent, progress).await);
            let has_analysts = placed.analysts.count() > 0;
            let (weighing, votes) =
                self.weigh(&placed.analysts, if has_analysts { &[] } else { &members }, params).await;
            let mut votes: Vec<_> = VOTES.into_iter().zip(votes).collect();
            if has_analysts {
                let [weighted, ..] = self.weigh(&placed.analysts, &members, params).await.1;
                votes.push((HYBRID, weighted));
            }
            let run = |(description, Tested { run, next })| {
                let next = next.filter(|_| extent == Extent::NextCall);
                ForecasterRun { description, outcome: Ok(Rc::new(Tested { run, next })) }
            };
            Rc::new((weighing, votes.into_iter().map(run).collect()))
        };
        self.weighed.get_or((*params, revision, extent), make).await
    }

    /// The reasons for a vote's call at a close of the test part. None if the forecaster is no vote.
    pub(super) async fn explain_vote(&self, id: ForecasterId, bar: usize, params: &CallParams) -> Option<Explained> {
        let (_, rule) =
            VOTES.iter().chain([&HYBRID]).zip(VOTING_RULES.into_iter().cycle()).find(|vote| vote.0.id == id)?;
        let placed = self.placed(params.rating_horizon).await;
        let mut members = self.members(params, Extent::NextCall, &Progress::default()).await;
        members.retain(|_| placed.analysts.count() == 0 || id == HYBRID.id);
        let mut replay = Replay::new(self, &placed.analysts, &members, params);
        let letters = self.letters.get((bar + 1).saturating_sub(params.window as usize)..=bar)?;
        replay.advance_to(bar).await;
        let (call, reason) = (Call::plain(replay.panel.call(rule, &replay.opinions)), replay.reason(rule));
        Some(Explained { window: letters::text(letters), call, reason, candidates: Vec::new() })
    }

    async fn weigh(&self, analysts: &Analysts, members: &[Member], params: &CallParams) -> (Weighing, [Tested; 3]) {
        let (mut replay, tested) = (Replay::new(self, analysts, members, params), self.tested_bars(params));
        let (bars, count) = (replay.first_bar()..self.series.len(), replay.on_test.len());
        let stride = bars.len().div_ceil((MOST_TIMELINE_VALUES / count.max(1)).clamp(2, TIMELINE_POINTS));
        let (mut votes, mut timeline) = (VOTING_RULES.map(|rule| (rule, Vec::new())), Vec::new());
        for bar in bars.clone() {
            replay.advance(bar);
            if tested.contains(&bar) {
                votes.iter_mut().for_each(|(rule, calls)| calls.push(replay.panel.call(*rule, &replay.opinions)));
            }
            if (bars.end - 1 - bar).is_multiple_of(stride) {
                timeline.push((bar as u32, replay.panel.exponents.clone()));
            }
            if bar.is_multiple_of(BARS_BETWEEN_YIELDS) {
                yield_now().await;
            }
        }
        let unmoved =
            timeline.iter().take_while(|(_, exponents)| exponents.iter().all(|&exponent| exponent == 0)).count();
        timeline.drain(..if unmoved < timeline.len() { unmoved.saturating_sub(1) } else { 0 });
        let votes = votes.map(|(rule, directions)| {
            let call = Call::plain(replay.panel.call(rule, &replay.opinions));
            let next = Next { call, reason: replay.reason(rule), candidates: Vec::new(), model_summary: None };
            Tested { run: Run { directions, ..Run::default() }, next: Some(next) }
        });

        let (inputs, name) = (self.articles_and_ratings(), &self.source.about.name);
        let own = || inputs.ratings.about(name).map(|(_, rating)| rating.when);
        let waiting = analysts.waiting.iter().rev().take(WAITING_SHOWN).cloned().collect();
        let weighing = Weighing {
            ratings: analysts.count() as u32,
            ratings_outside: analysts.outside as u32,
            ratings_of_others: (inputs.ratings.rows.len() - own().count()) as u32,
            other_symbols: inputs.ratings.symbols_instead_of(name),
            waiting: (analysts.waiting.len() as u32, waiting),
            timing: self.placer.caveat(&mut own(), "rating"),
            experts: self.final_records(&replay, analysts, rises(&self.moves[tested])),
            timeline,
        };
        (weighing, votes)
    }

    fn final_records(&self, replay: &Replay<'_>, analysts: &Analysts, test_rises: Rate) -> Vec<Expert> {
        let of_forecasters = std::iter::repeat(Yardstick { rises: test_rises, separate_calls: test_rises.seen });
        let yardsticks = analysts.yardsticks(&self.series.close, &self.breaks).into_iter().chain(of_forecasters);
        let expert = |((number, &record), yardstick): ((usize, &Rate), Yardstick)| Expert {
            name: replay.name(number).into(),
            key: name_key(replay.name(number)),
            record,
            baseline: yardstick.baseline(),
            stars: yardstick.stars(record),
            exponent: replay.panel.exponents[number],
            on_test: replay.on_test[number],
            standing: Direction::Flat,
        };
        let mut experts: Vec<Expert> = replay.panel.records.iter().enumerate().zip(yardsticks).map(expert).collect();
        replay.opinions.iter().for_each(|&(number, call)| experts[number].standing = call);
        experts
    }
}

//! The experts' vote, played bar by bar, and any one round of it to read.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::Analysis;
use super::params::CallParams;
use super::preferences::SavedWeights;
use crate::evaluate::leaderboard::ForecasterRun;
use crate::evaluate::walk::Extent;
use crate::experts::analysts::Analysts;
use crate::experts::panel::{Opinion, Panel, VotingRule};
use crate::series::Direction;
use crate::stats::Rate;
use crate::task::{Progress, yield_now};
use crate::words::{counted, percent};

const VOICES_SHOWN: usize = 40;
pub(super) const BARS_BETWEEN_YIELDS: usize = 1024;

/// A forecaster's name and calls, from the first test bar on.
pub(super) type Member = (&'static str, Vec<Direction>);

/// A panel of firms and then forecasters, at one close after another.
pub(super) struct Replay<'a> {
    analysis: &'a Analysis,
    analysts: &'a Analysts,
    members: &'a [Member],
    saved: Option<SavedWeights>,
    first_tested: usize,
    pub panel: Panel,
    /// The calls that stand at the latest close, once that is in the test part.
    pub opinions: Vec<Opinion>,
    /// How often each expert's standing call matched the next move, in the test part.
    pub on_test: Vec<Rate>,
}

impl<'a> Replay<'a> {
    pub fn new(analysis: &'a Analysis, analysts: &'a Analysts, members: &'a [Member], params: &CallParams) -> Self {
        let (count, inputs) = (analysts.names.len() + members.len(), analysis.articles_and_ratings());
        Self {
            analysis,
            analysts,
            members,
            saved: inputs.preferences.starting_weights(&analysis.source.about.name).cloned(),
            first_tested: analysis.tested_bars(params).start,
            panel: Panel::new(count),
            opinions: Vec::new(),
            on_test: vec![Rate::default(); count],
        }
    }

    /// Forecasters make no calls in the training part.
    pub fn first_bar(&self) -> usize {
        if self.analysts.names.is_empty() { self.first_tested } else { 0 }
    }

    pub fn name(&self, expert: usize) -> &'a str {
        let firms = &self.analysts.names;
        firms.get(expert).map_or_else(|| self.members[expert - firms.len()].0, String::as_str)
    }

    fn standing(&self, bar: usize) -> impl Iterator<Item = Opinion> + use<'a> {
        let (members, place) = (self.members.iter(), bar.checked_sub(self.first_tested));
        let calls = members.filter_map(move |(_, calls)| calls.get(place?).copied());
        self.analysts.standing(bar).chain((self.analysts.names.len()..).zip(calls))
    }

    /// Judges what ends at this close, which must follow the one before.
    pub fn advance(&mut self, bar: usize) {
        self.analysis.judge_analysts(&mut self.panel, self.analysts, self.saved.as_ref(), bar);
        if bar > self.first_tested {
            let outcome = self.analysis.moves[bar - 1];
            let judged = self.opinions.iter().filter(|(_, call)| call.agreement(outcome) != 0);
            judged.clone().for_each(|&(expert, call)| self.on_test[expert].count(call == outcome));
            let of_members = judged.filter(|(expert, _)| *expert >= self.analysts.names.len());
            self.panel.judge(of_members.map(|&opinion| (opinion, outcome)));
        }
        if bar >= self.first_tested {
            let standing = self.standing(bar);
            self.opinions.clear();
            self.opinions.extend(standing);
        }
    }

    pub async fn advance_to(&mut self, last: usize) {
        for bar in self.first_bar()..=last {
            self.advance(bar);
            if bar.is_multiple_of(BARS_BETWEEN_YIELDS) {
                yield_now().await;
            }
        }
        self.opinions = self.standing(last).collect();
    }

    /// Why the panel calls as it does at the latest close.
    pub fn reason(&self, rule: VotingRule) -> String {
        let votes = self.panel.votes(rule, &self.opinions);
        let Some(((heaviest, its_call), _)) = votes.clone().min_by(|a, b| b.1.total_cmp(&a.1)) else {
            return "No expert that counts has a call standing.".into();
        };
        let (all, ups) = (votes.clone().count(), votes.clone().filter(|vote| vote.0.1.is_up()));
        let say_up = ups.clone().count();
        let tally = format!("{} for up and {} for down", counted(say_up, "vote"), all - say_up);
        match rule {
            VotingRule::PlainVote => format!("{tally}."),
            VotingRule::Halving => format!("Among the experts with no mistake, {tally}."),
            VotingRule::Weighted => format!(
                "{tally}, with {} of the weight on up. The heaviest, {}, says {}.",
                percent(ups.fold(0.0, |sum, vote| sum + vote.1) / votes.map(|vote| vote.1).sum::<f64>(), 0),
                self.name(heaviest),
                its_call.word()
            ),
        }
    }
}

/// One expert's part in a round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Voice {
    pub name: String,
    pub call: Direction,
    /// Its share of the weight that voted.
    pub share: f64,
    /// Its weight is 2 to these powers, at this close and at the next.
    pub exponents: [i32; 2],
}

/// The weighted vote at one close.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub bar: usize,
    pub call: Direction,
    pub reason: String,
    /// The next move. None after the last bar.
    pub outcome: Option<Direction>,
    /// Those with a call standing or a weight that changes, the heaviest first.
    pub voices: Vec<Voice>,
    pub unlisted: usize,
    /// The nearest rounds before and after it in which something happens.
    pub neighbours: [Option<usize>; 2],
}

impl Analysis {
    /// The quick forecasters that ran.
    pub(super) async fn members(&self, params: &CallParams, extent: Extent, progress: &Progress) -> Vec<Member> {
        let runs = self.runs(params, extent, progress).await;
        let quick = runs.iter().filter_map(ForecasterRun::tested_if_quick);
        quick.map(|(description, tested)| (description.name, tested.calls().collect())).collect()
    }

    /// The round at this bar, or the nearest that there is.
    pub async fn round(&self, bar: usize, params: &CallParams) -> Round {
        let (placed, last) = (self.placed(params.rating_horizon).await, self.series.len() - 1);
        let has_firms = placed.analysts.count() > 0;
        let members =
            if has_firms { Vec::new() } else { self.members(params, Extent::NextCall, &Progress::default()).await };
        let mut replay = Replay::new(self, &placed.analysts, &members, params);
        let bar = bar.clamp(replay.first_bar(), last);
        replay.advance_to(bar).await;

        let (rule, before) = (VotingRule::Weighted, replay.panel.exponents.clone());
        let (call, reason) = (replay.panel.call(rule, &replay.opinions), replay.reason(rule));
        let (mut said, votes) = (vec![None; before.len()], replay.panel.votes(rule, &replay.opinions));
        let total: f64 = votes.clone().map(|vote| vote.1).sum();
        replay.opinions.iter().for_each(|&(expert, call)| said[expert] = Some((call, 0.0)));
        votes.for_each(|((expert, call), weight)| said[expert] = Some((call, weight / total)));
        if bar < last {
            replay.advance(bar + 1);
        }

        let voice = |expert: usize| {
            let exponents = [before[expert], replay.panel.exponents[expert]];
            let (call, share) = said[expert].or((exponents[0] != exponents[1]).then_some((Direction::Flat, 0.0)))?;
            Some(Voice { name: replay.name(expert).into(), call, share, exponents })
        };
        let mut voices: Vec<Voice> = (0..before.len()).filter_map(voice).collect();
        voices.sort_by_key(|voice| Reverse(voice.exponents[0]));
        let unlisted = voices.split_off(voices.len().min(VOICES_SHOWN)).len();
        let every_bar = [bar.saturating_sub(1), bar + 1].into_iter().filter(|_| !has_firms);
        let rounds = placed.analysts.eventful_bars().chain(every_bar).chain([last]);
        let rounds = rounds.filter(|other| (replay.first_bar()..=last).contains(other));
        let neighbours = [rounds.clone().filter(|&other| other < bar).max(), rounds.filter(|&other| other > bar).min()];
        Round { bar, call, reason, outcome: self.moves.get(bar).copied(), voices, unlisted, neighbours }
    }
}

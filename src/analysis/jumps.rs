//! What becomes of each jump that may be a split: it is adjusted for, believed, or left out of every return.

use serde::{Deserialize, Serialize};

use crate::dated::Placer;
use crate::import::{Note, Source, Split};
use crate::note::Topic;
use crate::series::time::{DAY, date_of};
use crate::settings::Adjust;
use crate::words::listed;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum JumpAnswer {
    Unanswered,
    Split,
    RealMove,
}

/// What the user has said about one time. Unlike a bar's number, a time survives joining earlier history to the symbol.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct JumpReply {
    pub time: f64,
    pub answer: JumpAnswer,
    /// For a split that was entered by hand.
    pub ratio: Option<f64>,
}

pub struct Jumps {
    /// Those that only the user can tell from a crash, with the splits that they have entered.
    pub answered: Vec<(Split, JumpAnswer)>,
    /// Those that the file's adjusted prices show.
    in_file: Vec<Split>,
    pub uses_adjusted: bool,
}

impl Jumps {
    pub fn new(source: &Source, adjust: Adjust, replies: &[JumpReply], placer: &Placer) -> Self {
        let (mut in_file, mut jumps): (Vec<Split>, Vec<Split>) =
            source.about.splits.iter().partition(|split| split.is_in_file);
        let is_wanted = adjust == Adjust::On || (adjust == Adjust::Auto && !in_file.is_empty());
        let uses_adjusted = is_wanted && !source.factors.is_empty();
        let times = &source.series.time;
        for (time, ratio) in replies.iter().filter_map(|reply| Some((reply.time, reply.ratio?))) {
            let stamped = times.binary_search_by(|own| own.total_cmp(&time));
            let bar = stamped.ok().filter(|_| time % DAY != 0.0);
            let bar = bar.unwrap_or_else(|| placer.timeline().first_from(date_of(time))) as u32;
            // One that the adjusted prices allow for would be taken out twice.
            let is_allowed_for = uses_adjusted && in_file.iter().any(|split| split.bar == bar);
            if (1..times.len()).contains(&(bar as usize)) && !is_allowed_for {
                in_file.retain(|split| split.bar != bar);
                jumps.retain(|jump| jump.bar != bar);
                let place = jumps.partition_point(|jump| jump.bar < bar);
                jumps.insert(place, Split { bar, line: None, time, ratio, is_in_file: false });
            }
        }
        let answer = |jump: &Split| {
            let latest = replies.iter().rev().find(|reply| Split::nearest(&jumps, reply.time) == Some(jump));
            (*jump, latest.map_or(JumpAnswer::Unanswered, |reply| reply.answer))
        };
        Self { answered: jumps.iter().map(answer).collect(), in_file, uses_adjusted }
    }

    fn with(&self, wanted: JumpAnswer) -> impl Iterator<Item = &Split> {
        self.answered.iter().filter(move |(_, answer)| *answer == wanted).map(|(jump, _)| jump)
    }

    pub fn changes_prices(&self) -> bool {
        self.uses_adjusted || self.with(JumpAnswer::Split).next().is_some()
    }

    /// What one of the file's bars is multiplied by.
    pub fn factor(&self, source: &Source, bar: usize) -> f64 {
        let later = self.with(JumpAnswer::Split).filter(|split| bar < split.bar as usize);
        (if self.uses_adjusted { source.factors[bar] } else { 1.0 }) / later.map(|split| split.ratio).product::<f64>()
    }

    /// The file's first bar after each jump that is still in the prices, and is not known to be a real move.
    pub fn doubted(&self) -> impl Iterator<Item = usize> {
        let unadjusted = self.in_file.iter().filter(|_| !self.uses_adjusted);
        unadjusted.chain(self.with(JumpAnswer::Unanswered)).map(|jump| jump.bar as usize)
    }

    pub fn notes(&self) -> Vec<Note> {
        let jump_note = |&(jump, answer): &(Split, JumpAnswer)| {
            let split = format!(
                "a split of {}{}",
                jump.describe(),
                jump.line.map_or(String::new(), |line| format!(" (line {line})"))
            );
            let text = match answer {
                JumpAnswer::Split => format!("Earlier prices are adjusted for {split}."),
                JumpAnswer::RealMove => format!("The price jumps as in {split}. You have said that the move was real."),
                JumpAnswer::Unanswered => format!(
                    "The price jumps as in {split}. It has not been adjusted, and no trade or return spans it until you say which it is."
                ),
            };
            Note { topic: Some(Topic::Jump(jump.time)), ..note_on(&[jump], text) }
        };
        self.adjusted_note().into_iter().chain(self.answered.iter().map(jump_note)).collect()
    }

    fn adjusted_note(&self) -> Option<Note> {
        let splits = &self.in_file;
        let named = listed(&splits.iter().take(6).map(Split::describe).collect::<Vec<_>>());
        let held = format!("The plain prices hold {} ({named})", if splits.len() == 1 { "a split" } else { "splits" });
        let text = match (splits.is_empty(), self.uses_adjusted) {
            (true, false) => return None,
            (true, true) => "The file's adjusted close is used, with open, high and low scaled to match.".into(),
            (false, true) => {
                format!("{held}, so the file's adjusted close is used, with open, high and low scaled to match.")
            }
            (false, false) => {
                format!(
                    "{held}. They are used as they are, because adjusting is off, and no trade or return spans a split."
                )
            }
        };
        Some(note_on(splits, text))
    }
}

fn note_on(splits: &[Split], text: String) -> Note {
    Note {
        line: splits.first().and_then(|split| split.line),
        lines: splits.iter().filter_map(|split| split.line).collect(),
        times: splits.iter().map(|split| split.time).collect(),
        ..Note::general(text)
    }
}

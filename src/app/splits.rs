//! What the user says about a symbol's jumps, and the splits that they enter by hand.

use super::workspace::SplitDecision;
use super::{Notice, State};
use crate::analysis::jumps::JumpAnswer;
use crate::import::Split;
use crate::series::time::{DAY, midnight};
use crate::settings::{Day, Spelled};

/// No split has been larger, either way.
const MOST_SHARES: f64 = 1e6;

/// `2:1`, `3 for 2`, `1-10` or `1.5`: new shares for each old one.
fn read_ratio(text: &str) -> Option<f64> {
    let mut numbers =
        text.split(|sign: char| !sign.is_ascii_digit() && !".,".contains(sign)).filter(|part| !part.is_empty());
    let (new, old) = (f64::read(numbers.next()?)?, numbers.next().map_or(Some(1.0), f64::read)?);
    Some(new / old)
        .filter(|ratio| (1.0 / MOST_SHARES..=MOST_SHARES).contains(ratio) && *ratio != 1.0 && numbers.next().is_none())
}

impl State {
    /// Each jump of the shown symbol, with what the user has said about it.
    pub fn jumps(&self) -> Vec<(Split, SplitDecision)> {
        let Some((shown, symbol)) =
            self.shown().and_then(|shown| Some((shown, self.workspace.contents.symbol(shown.symbol)?)))
        else {
            return Vec::new();
        };
        let with_decision = |(jump, &open): (&Split, &f64)| {
            let known = symbol.decision(jump, &shown.jumps).copied().unwrap_or_default();
            (*jump, SplitDecision { time: jump.time, open: Some(open), ..known })
        };
        shown.jumps.iter().zip(&shown.opens_after_jumps).map(with_decision).collect()
    }

    fn decide_splits(&mut self, change: &dyn Fn(&mut SplitDecision)) {
        let Some(shown) = self.screen.shown.clone() else { return };
        let mut decisions: Vec<SplitDecision> = self.jumps().into_iter().map(|(_, decision)| decision).collect();
        decisions.iter_mut().for_each(change);
        self.decide(None, |contents, _| {
            if let Some(symbol) = contents.symbol_mut(shown.symbol) {
                symbol.splits.retain(|decision| Split::nearest(&shown.jumps, decision.time).is_none());
                symbol.splits.extend(decisions);
            }
        });
    }

    pub(super) fn answer_jumps(&mut self, times: &[f64], answer: JumpAnswer) {
        self.decide_splits(&|decision| {
            if times.contains(&decision.time) {
                (decision.is_accepted, decision.is_real) =
                    (answer == JumpAnswer::Split, answer == JumpAnswer::RealMove);
                decision.ratio.take_if(|_| answer != JumpAnswer::Split);
            }
        });
    }

    pub(super) fn dismiss_splits(&mut self) {
        self.decide_splits(&|decision| decision.is_dismissed = true);
    }

    /// `date` is the first day at the new price.
    pub(super) fn enter_split(&mut self, date: &str, ratio: &str) {
        let Some(symbol) = self.symbol().and_then(|open| self.workspace.contents.symbol(open.id)) else { return };
        let (id, (first, last)) = (symbol.id, symbol.span().unwrap_or_default());
        let time = Day::read(date).map(|day| midnight(day.0)).filter(|&time| first < time && time <= last);
        let Some((time, ratio)) = time.zip(read_ratio(ratio)) else {
            return self.messages.notice = Some(Notice::BadSplit);
        };
        self.messages.notice.take_if(|notice| *notice == Notice::BadSplit);
        let split = Split { bar: 0, line: None, time, ratio, is_in_file: false };
        self.decide(Some(format!("A split of {} was entered.", split.describe())), |contents, _| {
            if let Some(symbol) = contents.symbol_mut(id) {
                symbol.splits.retain(|other| (other.time - time).abs() >= DAY);
                let entered = SplitDecision { time, ratio: Some(ratio), ..SplitDecision::default() };
                symbol.splits.push(SplitDecision { is_accepted: true, is_dismissed: true, ..entered });
            }
        });
    }
}

//! Rules that need no patterns, and that a pattern has to beat.

use super::Constant;
use super::{BASELINE, Call, Description, Fit, Fitting, Forecaster, ForecasterId, History, Model, Refusal, fitted};
use crate::patterns::live::rises;
use crate::series::Direction;
use crate::words::{counted, percent};

pub struct Majority;

impl Forecaster for Majority {
    type Params = ();

    fn describe(&self) -> Description {
        Description { id: BASELINE, name: "Majority", rule: "The baseline: the commoner direction in the bars before." }
    }

    fn fit<'a>(&'a self, fitting: &'a Fitting<'_>, (): ()) -> Fit<'a> {
        let rises = rises(fitting.history.encoded.moves);
        let reason = format!(
            "The price rose on {} of the {} before.",
            percent(rises.share(), 1),
            counted(rises.seen as usize, "move")
        );
        Box::pin(async { fitted(Constant(fitting.majority(), reason)) })
    }
}

pub struct AlwaysUp;

impl Forecaster for AlwaysUp {
    type Params = ();

    fn describe(&self) -> Description {
        Description { id: ForecasterId::AlwaysUp, name: "Always up", rule: "Calls up every time." }
    }

    fn fit<'a>(&'a self, _: &'a Fitting<'_>, (): ()) -> Fit<'a> {
        Box::pin(async { fitted(Constant(Call::plain(Direction::Up), "It calls up whatever has happened.".into())) })
    }
}

pub struct Momentum {
    pub repeats: bool,
}

impl Forecaster for Momentum {
    type Params = ();

    fn describe(&self) -> Description {
        if self.repeats {
            Description { id: ForecasterId::Repeat, name: "Repeat", rule: "The latest move again." }
        } else {
            Description { id: ForecasterId::Reverse, name: "Reverse", rule: "The opposite of the latest move." }
        }
    }

    fn fit<'a>(&'a self, _: &'a Fitting<'_>, (): ()) -> Fit<'a> {
        Box::pin(async { fitted(LatestMove { repeats: self.repeats, latest: Direction::Up, moves_seen: 0 }) })
    }
}

struct LatestMove {
    repeats: bool,
    latest: Direction,
    /// Kept so that a long flat stretch is not searched again for every bar.
    moves_seen: usize,
}

impl Model for LatestMove {
    fn call(&mut self, history: &History<'_>) -> Result<Call, Refusal> {
        if history.encoded.moves.len() < self.moves_seen {
            (self.latest, self.moves_seen) = (Direction::Up, 0);
        }
        let new = &history.encoded.moves[self.moves_seen..];
        self.latest = new.iter().copied().rfind(|&step| !step.is_flat()).unwrap_or(self.latest);
        self.moves_seen += new.len();
        Ok(Call::plain(if self.repeats { self.latest } else { -self.latest }))
    }

    fn reason(&mut self, history: &History<'_>) -> String {
        self.call(history).ok();
        format!("The latest move was {}.", self.latest.word())
    }
}

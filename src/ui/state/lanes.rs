//! How far each job has got, and what that makes of the page as a whole.

use super::{State, wants};
use crate::worker::protocol::{Job, Lane};

pub const STOPPED: &str = "You stopped the analysis before it was complete.";

/// The latest job of a lane.
pub struct Track {
    pub job: Job,
    pub generation: u32,
    /// Replies to jobs since this one are about the same thing, and are shown as stale until the latest comes.
    pub topic_generation: u32,
    /// While it is running.
    pub progress: Option<f64>,
    pub refusal: Option<String>,
}

impl State {
    /// How far a lane's job has got, if it is running.
    pub fn progress(&self, lane: Lane) -> Option<f64> {
        self.tracks.get(&lane)?.progress
    }

    pub fn is_busy(&self, lane: Lane) -> bool {
        self.progress(lane).is_some()
    }

    pub fn refusal(&self, lane: Lane) -> Option<&str> {
        self.tracks.get(&lane)?.refusal.as_deref()
    }

    /// Why the report cannot be completed.
    pub fn blocker(&self) -> Option<&str> {
        wants::LANES.iter().filter(|lane| wants::is_reported(**lane)).find_map(|&lane| self.refusal(lane))
    }

    /// That, or else why something beside the report is missing.
    pub fn fault(&self) -> Option<&str> {
        let lanes = [
            Lane::Lines,
            Lane::Calls,
            Lane::Detail,
            Lane::Chance,
            Lane::News,
            Lane::Experts,
            Lane::Explanation,
            Lane::Together,
        ];
        self.blocker().or_else(|| lanes.into_iter().find_map(|lane| self.refusal(lane)))
    }

    /// How far the report has got, if it is being worked on.
    pub fn analysis_progress(&self) -> Option<f64> {
        let reported =
            || self.tracks.iter().filter(|(lane, _)| wants::is_reported(**lane)).map(|(_, track)| track.progress);
        // The bars and the table are quick, and the others are not asked for until they are shown.
        let is_early = !self.unmarked.borrow().is_empty();
        let done = if is_early {
            0.0
        } else {
            reported().map(|progress| progress.unwrap_or(1.0)).sum::<f64>() / reported().count() as f64
        };
        reported().any(|progress| progress.is_some()).then_some(done)
    }

    /// The running lanes of the analysis, apart from the one that the chart waits for.
    pub fn stoppable(&self) -> Vec<Lane> {
        let is_stoppable = |lane: &Lane| *lane != Lane::Bars && wants::is_reported(*lane) && self.is_busy(*lane);
        self.tracks.keys().copied().filter(is_stoppable).collect()
    }

    /// Asks again for all that was refused.
    pub fn retry(&mut self) {
        self.tracks.retain(|_, track| track.refusal.is_none());
    }

    pub fn is_loading(&self) -> bool {
        self.gathering.is_some() || self.is_busy(Lane::Import)
    }

    /// The value of `<body data-state>`.
    pub fn phase(&self) -> &'static str {
        match () {
            () if self.is_loading() => "working",
            () if self.question.is_some() || !self.unknown_grades.is_empty() => "question",
            () if self.error.is_some() || !self.rejected.is_empty() => "error",
            () if self.analysis_progress().is_some() => "working",
            () if self.blocker().is_some() => "error",
            () if self.symbols.is_empty() => "empty",
            () if !self.unmarked.borrow().is_empty() && !gloo::utils::document().hidden() => "working",
            () => "ready",
        }
    }

    /// Whether the chart has yet to be drawn at all, and can be.
    pub fn awaits_first_chart(&self) -> bool {
        self.visible.borrow().is_empty() && self.blocker().is_none() && !gloo::utils::document().hidden()
    }

    /// Whether the newest file's chart or table has yet to be shown, and can be.
    pub(super) fn awaits(&self, mark: &str) -> bool {
        self.unmarked.borrow().contains(&mark)
            && self.blocker().is_none_or(|reason| reason == STOPPED)
            && !gloo::utils::document().hidden()
    }

    /// Records a performance mark, once for each drop. Returns whether it did, which may have changed the phase.
    pub fn mark(&self, name: &'static str) -> bool {
        let is_current =
            self.results.shown.as_ref().map(|shown| shown.symbol) == self.symbol().map(|symbol| symbol.head.id);
        let is_due = is_current && self.unmarked.borrow().contains(&name);
        if is_due {
            self.unmarked.borrow_mut().retain(|other| *other != name);
            crate::ui::browser::mark(name);
        }
        is_due
    }
}

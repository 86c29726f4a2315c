//! How far the page as a whole has got.

use super::job::{JobError, Role};
use super::jobs::{Detail, Restore, Scans, Table};
use super::{JobStatus, Mark, State};

const REPORTED: &[Role] = &[Role::Input, Role::Report];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Empty,
    Working,
    Question,
    Error,
    Ready,
}

impl Phase {
    /// The value of `<body data-state>`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Working => "working",
            Self::Question => "question",
            Self::Error => "error",
            Self::Ready => "ready",
        }
    }
}

impl State {
    /// Whether there are symbols, and none is on its way.
    pub(super) fn is_settled(&self) -> bool {
        !self.open.symbols.is_empty() && !self.is_loading() && self.opening.is_none()
    }

    /// Whether nothing is open or on its way.
    pub(super) fn is_vacant(&self) -> bool {
        self.open.symbols.is_empty() && !self.is_loading() && self.opening.is_none()
    }

    pub fn phase(&self) -> Phase {
        let awaits_paint = || self.awaits(Mark::ChartDrawn) || self.awaits(Mark::PatternsRanked);
        match () {
            () if self.is_loading() => Phase::Working,
            () if self.opening.is_some() || !self.open.unknown_grades.is_empty() => Phase::Question,
            () if self.messages.has_error() => Phase::Error,
            () if self.analysis_progress().is_some() => Phase::Working,
            () if self.blocker().is_some() => Phase::Error,
            () if self.open.symbols.is_empty() && !self.open.damage.is_empty() => Phase::Error,
            () if self.open.symbols.is_empty() => Phase::Empty,
            () if !self.screen.is_absent && awaits_paint() => Phase::Working,
            () => Phase::Ready,
        }
    }

    /// Whether files are being fetched or read.
    pub fn is_loading(&self) -> bool {
        let is_reading = self.opening.as_ref().is_some_and(super::Opening::is_reading);
        let is_restoring = self.is_restoring() && self.jobs.status::<Restore>().error().is_none();
        self.requests.fetching.is_some() || is_reading || is_restoring
    }

    /// Whether the user is waiting for the first results, which nothing else should slow down.
    pub(super) fn is_hurried(&self) -> bool {
        let is_ranking = self.jobs.is_running::<Table>() || self.jobs.is_running::<Scans>();
        let is_painting_table =
            self.jobs.output::<Table>().is_some() && !self.screen.is_absent && self.awaits(Mark::PatternsRanked);
        let is_explaining = self.jobs.is_running::<Detail>();
        self.is_loading() || self.awaits_newest_chart() || is_ranking || is_painting_table || is_explaining
    }

    pub(super) fn awaits_newest_chart(&self) -> bool {
        !self.open.symbols.is_empty() && !self.screen.is_absent && self.awaits(Mark::ChartDrawn)
    }

    /// Why the report cannot be completed.
    pub fn blocker(&self) -> Option<&JobError> {
        self.jobs.statuses(REPORTED).find_map(JobStatus::error)
    }

    /// That, or else why something beside the report is missing.
    pub fn fault(&self) -> Option<&JobError> {
        self.blocker().or_else(|| self.jobs.statuses(&[Role::Extra]).find_map(JobStatus::error))
    }

    /// How far the report has got, if it is being worked on.
    pub fn analysis_progress(&self) -> Option<f64> {
        let statuses = self.jobs.statuses(REPORTED);
        let done: f64 = statuses.clone().map(|status| status.progress().unwrap_or(1.0)).sum();
        // The bars and the table are quick, and the others are not asked for until they are shown.
        let share = if self.awaits(Mark::PatternsRanked) { 0.0 } else { done / statuses.clone().count() as f64 };
        statuses.clone().any(JobStatus::is_running).then_some(share)
    }

    pub fn can_stop(&self) -> bool {
        self.jobs.statuses(&[Role::Report]).any(JobStatus::is_running)
    }

    /// Whether every result that is wanted has come.
    pub fn is_complete(&self) -> bool {
        self.phase() != Phase::Working && !self.jobs.statuses(&[Role::Extra]).any(JobStatus::is_running)
    }
}

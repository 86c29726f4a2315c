//! Work that is done only when the user asks for it.

use std::collections::VecDeque;

use super::State;
use super::job::JobError;
use super::jobs::Svm;
use super::jobs::export::{ExportRequest, Exported};
use super::platform::Continuation;
use crate::analysis::made_up::MadeUp;
use crate::forecast::ForecasterId;
use crate::import::Failure;

#[derive(Default)]
pub struct Requests {
    /// Each with a number of its own.
    pub exports: VecDeque<(u32, ExportRequest)>,
    /// How many symbols the last export held, and what it had to leave out.
    pub last_export: Option<(usize, Vec<Failure>)>,
    /// Whether the HTML report is wanted.
    pub prints: bool,
    /// The sample of headlines or ratings that is being made.
    pub(super) made_up: Option<MadeUp>,
    /// The SVMs run until their bars or settings change. They start again only if one of them is selected.
    pub(super) svm: Option<Svm>,
    /// The number of the latest drop, while its files are being listed or fetched.
    pub(super) fetching: Option<u32>,
    /// That of the latest listing.
    pub(super) listing: Option<u32>,
    /// What needs to know all that is stored, and was asked for before the library had been listed.
    awaiting_library: Vec<Continuation>,
}

impl State {
    pub(super) fn once_listed(&mut self, work: impl FnOnce(&mut Self) + 'static) {
        self.requests.awaiting_library.push(Box::new(work));
    }

    pub(super) fn do_what_awaits_library(&mut self) {
        if self.library.is_listed() {
            std::mem::take(&mut self.requests.awaiting_library).into_iter().for_each(|work| work(self));
        }
    }

    pub(super) fn request_export(&mut self, request: ExportRequest) {
        self.requests.exports.push_back((self.jobs.new_number(), request));
    }

    pub(super) fn deliver(&mut self, result: Result<Exported, JobError>) {
        self.requests.exports.pop_front();
        match result {
            Ok(Exported { name, content, failures, symbols }) => {
                self.platform.download(&name, content);
                self.requests.last_export = Some((symbols, failures));
            }
            Err(error) => self.messages.error = Some(error.into()),
        }
    }

    pub(super) fn request_svms(&mut self, is_wanted: bool) {
        self.requests.svm = Svm::for_state(self).filter(|_| is_wanted);
    }

    pub(super) fn drop_stale_requests(&mut self) {
        if self.is_vacant() {
            self.requests.exports.clear();
            self.requests.prints = false;
            self.requests.made_up = None;
        }
        if self.requests.svm.is_some() && self.requests.svm != Svm::for_state(self) {
            self.request_svms(self.place().forecaster.is_some_and(ForecasterId::is_svm));
        }
    }

    pub(super) fn stop_analysis(&mut self) {
        self.stop();
        self.requests.exports.clear();
        self.requests.prints = false;
        self.requests.made_up = None;
    }

    pub(super) fn try_again(&mut self) {
        self.jobs.retry();
        self.library.retry();
        self.open.forget_damaged();
    }
}

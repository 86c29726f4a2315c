//! What a job is. Each lives in a file of `jobs/`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::State;
use super::context::Context;
use super::transport::WorkerFault;
use crate::analysis::PrepareError;
use crate::export::ExportError;
use crate::join::Conflict;
use crate::patterns::mine::TooMuchWork;
use crate::settings::Setup;
use crate::setups::language::SetupError;

/// Work that a worker does for the page. The value is the job's parameters: they are all that it can read, and it runs
/// again exactly when they change.
pub trait Job: Clone + PartialEq + Serialize + DeserializeOwned + 'static {
    type Output: Serialize + DeserializeOwned + 'static;

    const ROLE: Role;
    /// How many can run side by side. Where there are several, each gets a worker of its own, which ends with it.
    const SLOTS: usize = 1;
    /// Whether the tab keeps its output, to show after a reload until it has been made again. One job at most may.
    const OUTLASTS_RELOAD: bool = false;

    /// The job that this slot should hold now, if any.
    fn wanted(state: &State, slot: usize) -> Option<Self>;

    /// Whether it has to wait for a job that is listed before it. It counts as running meanwhile.
    fn waits(&self, _state: &State) -> bool {
        false
    }

    /// Runs in a worker. It must yield often, because that is when it can be cancelled.
    fn run(self, context: &Context) -> impl Future<Output = Result<Self::Output, JobError>>;

    /// Whether an older job's output may stay on show, dimmed, until this one's is there.
    fn has_topic_of(&self, _older: &Self) -> bool {
        false
    }

    /// Puts together an output that was sent in parts by [`Context::send_part`].
    fn append(parts: &mut Self::Output, next: Self::Output) {
        *parts = next;
    }

    /// Acts on the result as it arrives, and returns what the slot is to keep of it.
    fn finished(self, result: Result<Self::Output, JobError>, _: &mut State) -> Option<Result<Self::Output, JobError>> {
        Some(result)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Reads files, or makes the bars. Nothing is ready without it, and *Stop* leaves it alone.
    Input,
    /// Part of the report. The page is `ready` only when it is done.
    Report,
    /// Adds to what is shown. The page does not wait for it, but says if it fails.
    Extra,
    /// Nothing waits for it, and whatever asked for it says if it fails.
    Background,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum JobError {
    #[error(transparent)]
    Prepare(#[from] PrepareError),
    #[error(transparent)]
    Mining(#[from] TooMuchWork),
    #[error(transparent)]
    Export(#[from] ExportError),
    #[error("The files of this symbol cannot be joined, because {0}. Part them again.")]
    Join(#[from] Conflict),
    #[error("{0}")]
    Setup(String),
    #[error("This symbol's bars are damaged. Open its file again.")]
    DamagedBars,
    #[error("The browser could not read the files.")]
    UnreadableFiles,
    #[error("You stopped the analysis before it was complete.")]
    Stopped,
    #[error("The worker stopped, {0}. What was open is still here.")]
    Worker(WorkerFault),
}

impl JobError {
    pub fn of_setup(error: &SetupError, setup: &Setup) -> Self {
        Self::Setup(error.placed_in(&setup.text))
    }
}

//! What the page and a worker say to each other. It is the same for every job.

use serde::{Deserialize, Serialize};

use super::{HeldId, Message};

/// A job's place in the list of jobs, and which of its slots is meant. Lesser slots run first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SlotId {
    pub job: usize,
    pub index: usize,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Replaces what the slot was running.
    Start {
        slot: SlotId,
        generation: u32,
        params: Message,
    },
    Cancel(SlotId),
    Hold(Vec<(HeldId, Message)>),
    Release(Vec<HeldId>),
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Progress {
        slot: SlotId,
        generation: u32,
        share: f64,
    },
    /// The job's result or, unless it is the last, a part of it.
    Output {
        slot: SlotId,
        generation: u32,
        result: Message,
        is_last: bool,
    },
    Failed(WorkerFault),
}

/// Why a worker stopped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum WorkerFault {
    #[error("because of a fault in Wickwise ({0})")]
    Panic(String),
    #[error("probably for lack of memory ({0})")]
    Crash(String),
    #[error("because it could not be downloaded, or given its data")]
    Unreachable,
    #[error("because the browser would not start it")]
    Refused,
}

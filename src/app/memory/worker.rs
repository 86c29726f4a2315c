//! A worker that runs on the caller's thread, a step at a time.

use std::rc::Rc;

use crate::app::job::JobError;
use crate::app::runner::Runner;
use crate::app::transport::{Blob, Message, NativeBlob, Reply, Request};
use crate::import::Bytes;

/// How far it gets in one step.
const YIELDS_PER_STEP: usize = 200;

pub(super) struct Worker {
    runner: Runner,
    /// The replies for jobs that it does not run.
    refusals: Vec<Reply>,
}

fn open_files(blobs: &[Blob]) -> Option<Vec<Rc<dyn Bytes>>> {
    blobs.iter().map(|blob| Some(Rc::new(blob.downcast::<NativeBlob>()?.clone()) as Rc<dyn Bytes>)).collect()
}

impl Worker {
    pub fn new() -> Self {
        Self { runner: Runner::new(open_files), refusals: Vec::new() }
    }

    pub fn receive(&mut self, message: Message, skipped_jobs: &[usize]) {
        match message.decode() {
            Request::Start { slot, generation, .. } if skipped_jobs.contains(&slot.job) => {
                let result = Message::encode(&Err::<(), _>(JobError::Stopped));
                self.refusals.push(Reply::Output { slot, generation, result, is_last: true });
            }
            request => self.runner.take(request),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.runner.is_idle() && self.refusals.is_empty()
    }

    pub fn step(&mut self) -> Vec<Reply> {
        if !self.refusals.is_empty() {
            return std::mem::take(&mut self.refusals);
        }
        (0..YIELDS_PER_STEP).find_map(|_| self.runner.step()).unwrap_or_else(|| self.runner.progress())
    }
}

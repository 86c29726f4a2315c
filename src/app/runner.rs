//! A worker's side: it takes requests, and runs the most urgent job one step at a time.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::task::{Poll, Waker};

use super::context::{Context, OpenFiles, WorkerData};
use super::jobs::{RUNNERS, SLOTS};
use super::transport::{LocalFuture, Message, Reply, Request, SlotId};

struct Running {
    generation: u32,
    work: LocalFuture<Message>,
    context: Rc<Context>,
}

pub struct Runner {
    data: Rc<WorkerData>,
    jobs: BTreeMap<SlotId, Running>,
}

impl Runner {
    pub fn new(open_files: OpenFiles) -> Self {
        Self { data: Rc::new(WorkerData::new(open_files)), jobs: BTreeMap::new() }
    }

    pub fn receive(&mut self, message: Message) {
        self.take(message.decode());
    }

    pub(super) fn take(&mut self, request: Request) {
        match request {
            Request::Start { slot, generation, params } => {
                let context = Rc::new(Context::new(self.data.clone(), generation));
                let work = RUNNERS[slot.job](params, context.clone());
                self.jobs.insert(slot, Running { generation, work, context });
            }
            Request::Cancel(slot) => drop(self.jobs.remove(&slot)),
            Request::Hold(values) => self.data.hold(values),
            Request::Release(ids) => self.data.release(&ids),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.jobs.is_empty()
    }

    /// Whether it was started for its one job, so that no other can come.
    pub fn is_dedicated(&self) -> bool {
        self.jobs.keys().any(|slot| SLOTS[slot.job] > 1)
    }

    /// Runs until the job next yields. Returns its replies if it has finished.
    pub fn step(&mut self) -> Option<Vec<Reply>> {
        let mut entry = self.jobs.first_entry()?;
        let Poll::Ready(result) =
            entry.get_mut().work.as_mut().poll(&mut std::task::Context::from_waker(Waker::noop()))
        else {
            return None;
        };
        let (slot, running) = entry.remove_entry();
        running.context.hold_what_was_kept();
        let last = Reply::Output { slot, generation: running.generation, result, is_last: true };
        Some(running.parts(slot).chain([last]).collect())
    }

    /// How far the most urgent job has got, with the parts of its output that are ready.
    pub fn progress(&self) -> Vec<Reply> {
        let Some((&slot, running)) = self.jobs.first_key_value() else { return Vec::new() };
        let progress = Reply::Progress { slot, generation: running.generation, share: running.context.progress.get() };
        running.parts(slot).chain([progress]).collect()
    }
}

impl Running {
    fn parts(&self, slot: SlotId) -> impl Iterator<Item = Reply> {
        let part = move |result| Reply::Output { slot, generation: self.generation, result, is_last: false };
        self.context.take_parts().into_iter().map(part)
    }
}

//! The page's workers, and what each holds. One serves all jobs with a single slot; the others serve one slot each.

use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

use super::jobs::TYPES;
use super::platform::{Outgoing, Platform, WorkerId};
use super::registry::AnyJob;
use super::transport::{HeldId, HeldValue, Message, Request, SlotId, WorkerFault};

/// A message for each of thousands of symbols would keep the page busy.
const VALUES_AT_ONCE: usize = 32;

struct Worker {
    id: WorkerId,
    held: FxHashMap<HeldId, Weak<dyn HeldValue>>,
    has_had_files: bool,
}

#[derive(Default)]
pub struct Workers {
    /// By the slot that a worker serves alone. The main worker has none.
    running: FxHashMap<Option<SlotId>, Worker>,
    started: u32,
}

fn own_slot(slot: SlotId) -> Option<SlotId> {
    Some(slot).filter(|slot| TYPES[slot.job].slots > 1)
}

fn only(request: &Request) -> Outgoing {
    Box::new(std::iter::once(Message::encode(request)))
}

impl Workers {
    pub fn is_live(&self, id: WorkerId) -> bool {
        self.running.values().any(|worker| worker.id == id)
    }

    pub fn serving(&self, slot: SlotId) -> Option<WorkerId> {
        self.running.get(&own_slot(slot)).map(|worker| worker.id)
    }

    /// Sends a job to its worker, after whatever that lacks for it.
    pub fn start(
        &mut self,
        slot: SlotId,
        generation: u32,
        job: &dyn AnyJob,
        platform: &dyn Platform,
    ) -> Result<(), WorkerFault> {
        let id = self.serving(slot).map_or_else(|| self.start_worker(platform), Ok)?;
        let worker = self.running.entry(own_slot(slot)).or_insert(Worker {
            id,
            held: FxHashMap::default(),
            has_had_files: false,
        });
        let (params, mut needed) = job.encode();
        worker.has_had_files |= !params.attachments.is_empty() || !needed.is_empty();
        needed.retain(|value| worker.held.insert(value.id(), Rc::downgrade(value)).is_none());
        let mut needed = needed.into_iter();
        let holds = std::iter::from_fn(move || {
            let some: Vec<_> = needed.by_ref().take(VALUES_AT_ONCE).map(|value| (value.id(), value.encode())).collect();
            (!some.is_empty()).then(|| Message::encode(&Request::Hold(some)))
        });
        platform.post(id, Box::new(holds.chain(only(&Request::Start { slot, generation, params }))));
        Ok(())
    }

    fn start_worker(&mut self, platform: &dyn Platform) -> Result<WorkerId, WorkerFault> {
        self.started += 1;
        platform.start_worker(WorkerId(self.started)).map(|()| WorkerId(self.started))
    }

    pub fn cancel(&mut self, slot: SlotId, platform: &dyn Platform) {
        match self.serving(slot) {
            Some(id) if own_slot(slot).is_some() => self.end(id, platform),
            Some(id) => platform.post(id, only(&Request::Cancel(slot))),
            None => {}
        }
    }

    pub fn end(&mut self, id: WorkerId, platform: &dyn Platform) {
        self.running.retain(|_, worker| worker.id != id);
        platform.end_worker(id);
    }

    /// Wasm memory never shrinks, so only ending the main worker gives back what its files took.
    pub fn end_if_used(&mut self, platform: &dyn Platform) {
        if let Some(id) = self.running.get(&None).filter(|worker| worker.has_had_files).map(|worker| worker.id) {
            self.end(id, platform);
        }
    }

    /// A worker keeps the symbols that it has read.
    pub fn note_held(&mut self, id: WorkerId, values: &[Rc<dyn HeldValue>]) {
        for worker in self.running.values_mut().filter(|worker| worker.id == id) {
            worker.held.extend(values.iter().map(|value| (value.id(), Rc::downgrade(value))));
        }
    }

    /// Tells each worker to drop what the page no longer has.
    pub fn release_dropped(&mut self, platform: &dyn Platform) {
        for worker in self.running.values_mut() {
            let dropped: Vec<HeldId> =
                worker.held.extract_if(|_, value| value.strong_count() == 0).map(|entry| entry.0).collect();
            if !dropped.is_empty() {
                platform.post(worker.id, only(&Request::Release(dropped)));
            }
        }
    }
}

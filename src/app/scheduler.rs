//! Keeps each job's slot in line with what the state wants, and takes in the workers' replies.

use std::any::{Any, TypeId};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::job::{Job, JobError, Role};
use super::jobs::TYPES;
use super::platform::WorkerId;
use super::registry::{AnyJob, Output};
use super::transport::{Message, Reply, SlotId, WorkerFault};
use super::workers::Workers;
use super::{Redraw, Shared, State};

#[derive(Clone, Debug, PartialEq)]
pub enum JobStatus {
    /// It is not wanted.
    Idle,
    /// With the share that is done.
    Running(f64),
    Done,
    Failed(JobError),
}

impl JobStatus {
    pub fn progress(&self) -> Option<f64> {
        if let Self::Running(share) = self { Some(*share) } else { None }
    }

    pub fn is_running(&self) -> bool {
        self.progress().is_some()
    }

    pub fn error(&self) -> Option<&JobError> {
        if let Self::Failed(error) = self { Some(error) } else { None }
    }
}

struct Slot {
    job: Rc<dyn AnyJob>,
    generation: u32,
    /// The jobs since this one share a topic, so their outputs can be shown until the latest comes.
    first_generation: u32,
    status: JobStatus,
    /// False while it [waits](Job::waits).
    is_sent: bool,
    output: Option<Rc<dyn Any>>,
    /// What has come so far of one generation's output.
    parts: Option<(u32, Output)>,
}

#[derive(Default)]
pub struct Scheduler {
    slots: FxHashMap<SlotId, Slot>,
    workers: Workers,
    latest_number: u32,
}

pub(super) fn slot_of<J: Job>(index: usize) -> SlotId {
    let job = TYPES.iter().position(|job| (job.id)() == TypeId::of::<J>());
    SlotId { job: job.expect("every job is listed in jobs/mod.rs"), index }
}

/// In the order of the list of jobs.
fn all_slots() -> impl Iterator<Item = SlotId> + Clone {
    TYPES.iter().enumerate().flat_map(|(job, kind)| (0..kind.slots).map(move |index| SlotId { job, index }))
}

impl Scheduler {
    /// The latest output, which is an older job's while a newer one of the same topic runs.
    pub fn output<J: Job>(&self) -> Option<Shared<J::Output>> {
        self.output_at::<J>(0)
    }

    pub fn output_at<J: Job>(&self, index: usize) -> Option<Shared<J::Output>> {
        self.slots.get(&slot_of::<J>(index))?.output.clone()?.downcast::<J::Output>().ok().map(Shared::new)
    }

    /// The output or, while the job runs or after it has failed, the parts that have come.
    pub fn so_far<J: Job>(&self, index: usize) -> Option<&J::Output> {
        let slot = self.slots.get(&slot_of::<J>(index))?;
        slot.output.as_deref().or(slot.parts.as_ref().map(|parts| &*parts.1))?.downcast_ref()
    }

    pub fn status<J: Job>(&self) -> &JobStatus {
        self.status_at::<J>(0)
    }

    pub fn status_at<J: Job>(&self, index: usize) -> &JobStatus {
        self.slots.get(&slot_of::<J>(index)).map_or(&JobStatus::Idle, |slot| &slot.status)
    }

    pub fn is_running<J: Job>(&self) -> bool {
        (0..J::SLOTS).any(|index| self.status_at::<J>(index).is_running())
    }

    /// Of every wanted job that has one of these roles.
    pub fn statuses(&self, roles: &[Role]) -> impl Iterator<Item = &JobStatus> + Clone {
        all_slots().filter(|id| roles.contains(&TYPES[id.job].role)).filter_map(|id| Some(&self.slots.get(&id)?.status))
    }

    /// Never the same twice.
    pub(super) fn new_number(&mut self) -> u32 {
        self.latest_number += 1;
        self.latest_number
    }

    /// Asks again for all that has failed.
    pub(super) fn retry(&mut self) {
        self.slots.retain(|_, slot| slot.status.error().is_none());
    }

    /// Runs a job again if it is wanted, even with the same parameters.
    pub(super) fn repeat<J: Job>(&mut self) {
        self.slots.retain(|id, slot| id.job != slot_of::<J>(0).job || slot.status.is_running());
    }

    fn running(&self) -> Vec<SlotId> {
        all_slots().filter(|id| self.slots.get(id).is_some_and(|slot| slot.status.is_running())).collect()
    }
}

impl State {
    /// Starts the jobs whose parameters have changed, and cancels those that are no longer wanted.
    pub(super) fn schedule(&mut self) {
        let platform = self.platform.clone();
        if self.is_vacant() {
            self.jobs.workers.end_if_used(&*platform);
        }
        let mut refused = Vec::new();
        for id in all_slots() {
            self.update_slot(id);
            let is_due = |slot: &Slot| !slot.is_sent && slot.status.is_running() && !slot.job.waits(self);
            if self.jobs.slots.get(&id).is_some_and(is_due)
                && let Some(slot) = self.jobs.slots.get_mut(&id)
            {
                slot.is_sent = true;
                let started = self.jobs.workers.start(id, slot.generation, &*slot.job, &*platform);
                refused.extend(started.err().map(|fault| (id, fault)));
            }
        }
        self.jobs.workers.release_dropped(&*platform);
        for (id, fault) in refused {
            self.finish(id, Err(JobError::Worker(fault)));
        }
    }

    /// Puts the job that is wanted now into its slot.
    fn update_slot(&mut self, id: SlotId) {
        let (wanted, current) = ((TYPES[id.job].wanted)(self, id.index), self.jobs.slots.get(&id));
        if wanted.as_ref().zip(current).is_some_and(|(wanted, current)| wanted.is(&*current.job)) {
            return;
        }
        let previous = self.jobs.slots.remove(&id);
        // A job that is sent at once takes the old one's place in the worker.
        let is_replaced = wanted.as_ref().is_some_and(|job| !job.waits(self));
        if previous.as_ref().is_some_and(|slot| slot.is_sent && slot.status.is_running()) && !is_replaced {
            self.jobs.workers.cancel(id, &*self.platform);
        }
        let Some(job) = wanted else { return };
        let generation = self.jobs.new_number();
        let (first_generation, output) = previous
            .filter(|slot| job.has_topic_of(&*slot.job))
            .map_or((generation, None), |slot| (slot.first_generation, slot.output));
        let output = output.or_else(|| {
            let before_reload = TYPES[id.job].outlasts_reload.then(|| self.last_list())??;
            Some((TYPES[id.job].decode)(before_reload).0.ok()?.into())
        });
        let status = JobStatus::Running(0.0);
        let slot = Slot { job, generation, first_generation, status, is_sent: false, output, parts: None };
        self.jobs.slots.insert(id, slot);
    }

    pub(super) fn take_reply(&mut self, worker: WorkerId, message: Message) -> Redraw {
        if !self.jobs.workers.is_live(worker) {
            return Redraw::No;
        }
        match message.decode() {
            Reply::Progress { slot, generation, share } => {
                let slot = self.jobs.slots.get_mut(&slot);
                if let Some(slot) = slot.filter(|slot| slot.generation == generation && slot.status.is_running()) {
                    slot.status = JobStatus::Running(share);
                }
                Redraw::Soon
            }
            Reply::Output { slot, generation, result, is_last } => {
                let is_current = |own: &Slot| own.generation == generation && own.status.is_running();
                if TYPES[slot.job].outlasts_reload && self.jobs.slots.get(&slot).is_some_and(is_current) {
                    self.note_list(&result);
                }
                let (result, held) = (TYPES[slot.job].decode)(result);
                self.jobs.workers.note_held(worker, &held);
                self.take_output(slot, generation, result, is_last);
                if is_last { Redraw::Now } else { Redraw::Soon }
            }
            Reply::Failed(fault) => {
                self.worker_failed(worker, fault);
                Redraw::Now
            }
        }
    }

    fn take_output(&mut self, id: SlotId, generation: u32, result: Result<Output, JobError>, is_last: bool) {
        let slot = self.jobs.slots.get_mut(&id);
        let Some(slot) = slot.filter(|slot| generation >= slot.first_generation && slot.status.is_running()) else {
            return;
        };
        let result = result.map(|next| match slot.parts.take() {
            Some((owner, mut parts)) if owner == generation => {
                slot.job.append(&mut parts, next);
                parts
            }
            _ => next,
        });
        match result {
            Ok(parts) if !is_last => slot.parts = Some((generation, parts)),
            result if generation == slot.generation => self.finish(id, result),
            Ok(older) => slot.output = Some(older.into()),
            Err(_) => {}
        }
    }

    fn finish(&mut self, id: SlotId, result: Result<Output, JobError>) {
        let Some(job) = self.jobs.slots.get(&id).map(|slot| slot.job.clone()) else { return };
        if TYPES[id.job].slots > 1 {
            self.jobs.workers.cancel(id, &*self.platform);
        }
        let kept = job.finished(result, self);
        let Some(slot) = self.jobs.slots.get_mut(&id) else { return };
        (slot.status, slot.output) = match kept {
            None => (JobStatus::Done, None),
            Some(Ok(output)) => (JobStatus::Done, Some(output.into())),
            Some(Err(error)) => (JobStatus::Failed(error), None),
        };
    }

    /// Its jobs fail instead of starting again, since one of them would bring the next worker down too.
    fn worker_failed(&mut self, worker: WorkerId, fault: WorkerFault) {
        let mut slots = self.jobs.running();
        slots.retain(|&slot| self.jobs.workers.serving(slot) == Some(worker));
        self.jobs.workers.end(worker, &*self.platform);
        for id in slots {
            self.finish(id, Err(JobError::Worker(fault.clone())));
        }
    }

    /// Stops the analysis until the user asks for it again. The chart and every finished result stay.
    pub(super) fn stop(&mut self) {
        for id in self.jobs.running().into_iter().filter(|id| TYPES[id.job].role == Role::Report) {
            self.jobs.workers.cancel(id, &*self.platform);
            self.finish(id, Err(JobError::Stopped));
        }
    }
}

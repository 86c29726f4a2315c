//! One tab's side of the platform in memory.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use super::device::{Device, MemoryDatabase};
use super::worker::Worker;
use crate::analysis::scan::Now;
use crate::app::platform::{Announcement, Area, Continuation, Database, Outgoing, Platform, StorageError, WorkerId};
use crate::app::transport::{Blob, LocalFuture, WorkerFault};
use crate::task::yield_now;

/// A sleep takes one step for each this many milliseconds, so that a short one ends before a long one.
const STEP_MS: u32 = 100;

/// What a tab keeps through a reload.
#[derive(Clone, Debug, Default)]
pub struct Session {
    pub items: BTreeMap<String, String>,
    /// As in the address bar.
    pub fragment: String,
    /// False if the page comes back by an address.
    pub is_reloading: bool,
}

pub(super) struct MemoryPlatform {
    device: Rc<Device>,
    pub session: RefCell<Session>,
    pub tasks: RefCell<Vec<LocalFuture<Continuation>>>,
    pub workers: RefCell<BTreeMap<WorkerId, Worker>>,
    pub announcements: Rc<RefCell<VecDeque<Announcement>>>,
    pub downloads: RefCell<Vec<(String, Blob)>>,
}

impl MemoryPlatform {
    pub fn new(device: Rc<Device>, session: Session) -> Self {
        let announcements = Rc::default();
        device.listeners.borrow_mut().push(Rc::downgrade(&announcements));
        Self {
            device,
            session: session.into(),
            tasks: RefCell::default(),
            workers: RefCell::default(),
            announcements,
            downloads: RefCell::default(),
        }
    }

    fn with_items<T>(&self, area: Area, work: impl FnOnce(&mut BTreeMap<String, String>) -> T) -> T {
        match area {
            Area::Device => work(&mut self.device.storage.borrow_mut().items),
            Area::Tab => work(&mut self.session.borrow_mut().items),
        }
    }
}

impl Platform for MemoryPlatform {
    /// A millisecond later each time, so that records have an order.
    fn now(&self) -> Now {
        let Now { utc, local } = self.device.now.get();
        self.device.now.replace(Now { utc: utc + 1.0, local: local + 1.0 })
    }

    fn random(&self) -> u64 {
        self.device.random.borrow_mut().u64(..)
    }

    fn release(&self) -> String {
        String::new()
    }

    fn cores(&self) -> usize {
        self.device.cores.get()
    }

    fn spawn(&self, future: LocalFuture<Continuation>) {
        self.tasks.borrow_mut().push(future);
    }

    fn sleep(&self, milliseconds: u32) -> LocalFuture<()> {
        Box::pin(async move {
            for _ in 0..milliseconds / STEP_MS {
                yield_now().await;
            }
        })
    }

    fn start_worker(&self, id: WorkerId) -> Result<(), WorkerFault> {
        self.workers.borrow_mut().insert(id, Worker::new());
        Ok(())
    }

    fn post(&self, id: WorkerId, messages: Outgoing) {
        if let Some(worker) = self.workers.borrow_mut().get_mut(&id) {
            messages.for_each(|message| worker.receive(message, &self.device.skipped_jobs.borrow()));
        }
    }

    fn end_worker(&self, id: WorkerId) {
        self.workers.borrow_mut().remove(&id);
    }

    fn read_item(&self, area: Area, key: &str) -> Option<String> {
        self.with_items(area, |items| items.get(key).cloned())
    }

    fn write_item(&self, area: Area, key: &str, text: Option<&str>) -> Result<(), StorageError> {
        let room = if area == Area::Device { &self.device.local_room } else { &self.device.session_room };
        if text.is_some_and(|text| text.len() > room.get()) {
            return Err(StorageError::Full);
        }
        self.with_items(area, |items| match text {
            Some(text) => items.insert(key.into(), text.into()),
            None => items.remove(key),
        });
        Ok(())
    }

    fn item_keys(&self, area: Area) -> Vec<String> {
        self.with_items(area, |items| items.keys().cloned().collect())
    }

    fn database(&self) -> Rc<dyn Database> {
        Rc::new(MemoryDatabase(self.device.clone()))
    }

    fn announce(&self, announcement: &Announcement) {
        let listeners = self.device.listeners.borrow();
        for other in
            listeners.iter().filter_map(|other| other.upgrade()).filter(|other| !Rc::ptr_eq(other, &self.announcements))
        {
            other.borrow_mut().push_back(announcement.clone());
        }
    }

    fn fetch(&self, address: &str) -> LocalFuture<Option<Blob>> {
        Box::pin(std::future::ready(self.device.hosted.borrow().get(address).cloned()))
    }

    fn concatenate(&self, blobs: Vec<Blob>) -> LocalFuture<Option<Blob>> {
        Box::pin(async move {
            let mut bytes = Vec::new();
            for blob in blobs {
                bytes.extend(blob.read().await.ok()?);
            }
            Some(bytes.into())
        })
    }

    fn download(&self, name: &str, content: Blob) {
        self.downloads.borrow_mut().push((name.into(), content));
    }

    fn was_reloaded(&self) -> bool {
        self.session.borrow().is_reloading
    }

    fn set_fragment(&self, fragment: &str) {
        self.session.borrow_mut().fragment = fragment.into();
    }
}

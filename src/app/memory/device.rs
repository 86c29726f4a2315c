//! What the tabs of one browser share: local storage, the database and the host's files.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::rc::{Rc, Weak};

use rustc_hash::FxHashSet;

use crate::analysis::scan::Now;
use crate::app::job::Job;
use crate::app::platform::{Announcement, Database, Format1Row, Listing, Row, StorageError, Stored, Transaction};
use crate::app::scheduler::slot_of;
use crate::app::transport::{Blob, LocalFuture};
use crate::series::time::DAY;
use crate::task::yield_now;

#[derive(Clone, Default)]
pub struct Storage {
    pub items: BTreeMap<String, String>,
    pub rows: BTreeMap<String, Row>,
    pub format_1_rows: BTreeMap<String, Format1Row>,
    pub files: BTreeMap<String, Blob>,
}

pub struct Device {
    pub storage: RefCell<Storage>,
    /// While set, nothing can be written to the database; with `Denied`, nothing can be read either.
    pub failure: Cell<Option<StorageError>>,
    /// The largest item that local and session storage each take, in bytes.
    pub local_room: Cell<usize>,
    pub session_room: Cell<usize>,
    pub cores: Cell<usize>,
    /// By address.
    pub hosted: RefCell<BTreeMap<String, Blob>>,
    /// By their places in the list of jobs.
    pub(super) skipped_jobs: RefCell<Vec<usize>>,
    pub(super) now: Cell<Now>,
    pub(super) random: RefCell<fastrand::Rng>,
    pub(super) listeners: RefCell<Vec<Weak<RefCell<VecDeque<Announcement>>>>>,
}

impl Device {
    pub fn new(now: Now) -> Rc<Self> {
        Rc::new(Self {
            storage: RefCell::default(),
            failure: Cell::default(),
            local_room: Cell::new(usize::MAX),
            session_room: Cell::new(usize::MAX),
            cores: Cell::new(2),
            hosted: RefCell::default(),
            skipped_jobs: RefCell::default(),
            now: Cell::new(now),
            random: RefCell::new(fastrand::Rng::with_seed(1)),
            listeners: RefCell::default(),
        })
    }

    /// Another device with the same stored work, on which a test can look without disturbing this one's tabs.
    pub fn copy(&self) -> Rc<Self> {
        let copy = Self::new(self.now.get());
        copy.storage.replace(self.storage.borrow().clone());
        copy.skipped_jobs.replace(self.skipped_jobs.borrow().clone());
        copy.random.replace(self.random.borrow().clone().fork());
        copy
    }

    pub fn wait_a_day(&self) {
        self.now.update(|Now { utc, local }| Now { utc: utc + DAY, local: local + DAY });
    }

    /// Gives this device ids and keys of its own.
    pub fn seed(&self, seed: u64) {
        self.random.borrow_mut().seed(seed);
    }

    /// From now on this job ends at once, as if the user had stopped it.
    pub fn skip<J: Job>(&self) {
        self.skipped_jobs.borrow_mut().push(slot_of::<J>(0).job);
    }
}

pub(super) struct MemoryDatabase(pub Rc<Device>);

impl MemoryDatabase {
    /// Takes a step before and a step after, so that a tab can be left with the work done or undone and not know which.
    fn access<T: 'static>(&self, writes: bool, work: impl FnOnce(&mut Storage) -> T + 'static) -> Stored<T> {
        let device = self.0.clone();
        Box::pin(async move {
            let failure = device.failure.get().filter(|failure| writes || *failure == StorageError::Denied);
            let result = failure.map_or_else(|| Ok(work(&mut device.storage.borrow_mut())), Err);
            yield_now().await;
            result
        })
    }
}

impl Database for MemoryDatabase {
    fn list(&self) -> Stored<Listing> {
        self.access(false, |storage| Listing {
            rows: storage.rows.values().cloned().collect(),
            format_1_rows: storage.format_1_rows.values().cloned().collect(),
            malformed: Vec::new(),
            files: storage.files.keys().cloned().collect(),
        })
    }

    fn load(&self, keys: Vec<String>) -> Stored<Vec<(String, Blob)>> {
        self.access(false, |storage| {
            keys.into_iter().filter_map(|key| Some((key.clone(), storage.files.get(&key)?.clone()))).collect()
        })
    }

    fn commit(&self, Transaction { put, put_files, delete, sweep }: Transaction) -> Stored<Option<FxHashSet<String>>> {
        self.access(put.is_some(), move |storage| {
            for key in &delete {
                storage.rows.remove(key);
                storage.format_1_rows.remove(key);
            }
            storage.rows.extend(put.map(|row| (row.key.clone(), row)));
            storage.files.extend(put_files);
            let mut kept = sweep?;
            kept.extend(storage.rows.values().flat_map(|row| row.files.iter().cloned()));
            storage.files.retain(|key, _| kept.contains(key));
            Some(storage.files.keys().cloned().collect())
        })
    }

    fn clear(&self) -> Stored<()> {
        self.access(false, |storage| {
            *storage = Storage { items: std::mem::take(&mut storage.items), ..Storage::default() }
        })
    }

    fn copy(&self, files: Vec<Blob>) -> Stored<Vec<Blob>> {
        self.access(true, |_| files)
    }

    fn persist(&self) -> LocalFuture<bool> {
        Box::pin(std::future::ready(false))
    }
}

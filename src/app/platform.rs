//! All that the app needs from outside. The browser provides it in `ui::platform`, and [`memory`](super::memory) for
//! the command line and the tests.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::State;
use super::transport::{Blob, LocalFuture, Message, WorkerFault};
use crate::analysis::scan::Now;

pub type Outgoing = Box<dyn Iterator<Item = Message>>;

/// What is done with the state once something that was waited for has happened.
pub type Continuation = Box<dyn FnOnce(&mut State)>;

/// Never used twice, so that a late message from a worker that was ended is known for what it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WorkerId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Area {
    /// Shared by all tabs, and kept between visits.
    Device,
    /// This tab's own, and kept through a reload.
    Tab,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum StorageError {
    #[error("it is full")]
    Full,
    #[error("it is full, switched off for this site, or not open to a private window")]
    Denied,
    #[error("a newer release of Wickwise has used it; reload to get that")]
    Newer,
    #[error("a file has changed on disk, or it is full")]
    Copying,
}

/// What one tab tells the others after it has changed the database.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Announcement {
    /// With the keys and versions of the workspaces that the user removed.
    Changed {
        removed: Vec<String>,
    },
    Cleared,
}

pub trait Platform {
    fn now(&self) -> Now;
    fn random(&self) -> u64;
    fn cores(&self) -> usize;
    /// Differs between any two builds of the worker.
    fn release(&self) -> String;

    /// Runs the future, and then passes its result to [`State::resume`]. Never before this call has returned.
    fn spawn(&self, future: LocalFuture<Continuation>);
    /// With 0, lets the page draw.
    fn sleep(&self, milliseconds: u32) -> LocalFuture<()>;

    /// Its replies go to [`State::receive`].
    fn start_worker(&self, id: WorkerId) -> Result<(), WorkerFault>;
    /// The messages may be made later, a few at a time, but they arrive in order.
    fn post(&self, id: WorkerId, messages: Outgoing);
    fn end_worker(&self, id: WorkerId);

    fn read_item(&self, area: Area, key: &str) -> Option<String>;
    /// None removes it.
    fn write_item(&self, area: Area, key: &str, text: Option<&str>) -> Result<(), StorageError>;
    fn item_keys(&self, area: Area) -> Vec<String>;
    fn database(&self) -> Rc<dyn Database>;
    /// Other tabs get it in [`State::hear`].
    fn announce(&self, announcement: &Announcement);

    /// A file that lies beside the app.
    fn fetch(&self, address: &str) -> LocalFuture<Option<Blob>>;
    fn concatenate(&self, blobs: Vec<Blob>) -> LocalFuture<Option<Blob>>;
    fn download(&self, name: &str, content: Blob);
    /// Whether the page was loaded by a reload, and not by following an address.
    fn was_reloaded(&self) -> bool;
    /// Shows a fragment in the address bar.
    fn set_fragment(&self, fragment: &str);
}

/// A workspace as it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub key: String,
    pub saved_at: f64,
    /// The keys of its files. They stand apart so that the files of a row that does not parse are kept too.
    pub files: Vec<String>,
    pub contents: String,
    pub arrangement: String,
}

/// A workspace as format 1 stored it.
#[derive(Clone)]
pub struct Format1Row {
    pub key: String,
    pub saved_at: f64,
    pub manifest: String,
    /// None for the synthetic sample.
    pub files: Vec<Option<Blob>>,
}

#[derive(Clone, Default)]
pub struct Listing {
    pub rows: Vec<Row>,
    pub format_1_rows: Vec<Format1Row>,
    /// The key and the text of each entry that is neither.
    pub malformed: Vec<(String, String)>,
    pub files: FxHashSet<String>,
}

/// Done whole or not at all.
#[derive(Default)]
pub struct Transaction {
    pub put: Option<Row>,
    pub put_files: Vec<(String, Blob)>,
    /// The keys of rows, of either format.
    pub delete: Vec<String>,
    /// If given, the files that neither this nor any row lists are deleted last, and the others' keys are returned.
    pub sweep: Option<FxHashSet<String>>,
}

pub type Stored<T> = LocalFuture<Result<T, StorageError>>;

pub trait Database {
    fn list(&self) -> Stored<Listing>;
    /// Those of the files that are there.
    fn load(&self, keys: Vec<String>) -> Stored<Vec<(String, Blob)>>;
    fn commit(&self, transaction: Transaction) -> Stored<Option<FxHashSet<String>>>;
    fn clear(&self) -> Stored<()>;
    /// A chosen file may be stored as a mere reference, and would then be lost with the one on disk. A copy is not.
    fn copy(&self, files: Vec<Blob>) -> Stored<Vec<Blob>>;
    /// Asks that nothing be evicted, and returns whether that was granted.
    fn persist(&self) -> LocalFuture<bool>;
}

//! The stored workspaces and their files, as this tab knows them.
//!
//! A stored record is never changed. Each change makes a new one, which replaces the record that it grew from in one
//! transaction. Two tabs that change the same workspace therefore end with a record each, and need no lock.

mod contents_json;
mod listing;
mod persistence;
mod recall;
mod session;
mod twins;

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

pub use recall::Recall;
pub(super) use session::Session;

use super::platform::StorageError;
use super::transport::Blob;
use super::workspace::{FileEntry, Workspace};
use crate::sorting::sort_by;
use contents_json::ContentsJson;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Status {
    Stored,
    Unsaved {
        /// The keys of the records that it replaces.
        replaces: Vec<String>,
        /// A change of place or settings alone can wait for the next.
        is_urgent: bool,
    },
    /// Open in this tab, and not in the database: it has no files, or another tab has replaced it.
    Absent,
    /// Open in this tab, though the user has removed it in another.
    Removed,
}

pub struct Record {
    pub key: String,
    pub workspace: Workspace,
    pub saved_at: f64,
    status: Status,
    contents_json: ContentsJson,
    version: OnceCell<String>,
    /// The keys of its files, as its row lists them, or the row that it is to replace.
    file_keys: Vec<String>,
    /// Whether this tab sees to it that its files are stored, and copied under their hashes.
    is_watched: bool,
    /// Whether its settings or place changed while it could not be stored, so that the database has older ones.
    is_behind: bool,
    /// Whether it may be in the database. One that is not need not be deleted from it.
    was_sent: bool,
    failure: Option<StorageError>,
    has_failed_to_copy: bool,
}

impl Record {
    fn new(key: String, saved_at: f64, workspace: Workspace, status: Status, contents_json: ContentsJson) -> Self {
        Self {
            key,
            workspace,
            saved_at,
            status,
            contents_json,
            version: OnceCell::new(),
            file_keys: Vec::new(),
            is_watched: false,
            is_behind: false,
            was_sent: true,
            failure: None,
            has_failed_to_copy: false,
        }
    }

    fn is_unsaved(&self) -> bool {
        matches!(self.status, Status::Unsaved { .. })
    }

    fn is_listed(&self) -> bool {
        self.is_unsaved() || self.status == Status::Stored
    }

    /// The time of the latest bar of any of its symbols.
    pub fn last_bar(&self) -> Option<f64> {
        self.workspace.contents.symbols.iter().filter_map(|symbol| Some(symbol.span()?.1)).reduce(f64::max)
    }

    /// Whether the browser would not store it, so that it lasts only until the page is left.
    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Every key under which it, or a record that it replaces, may be in the database.
    fn keys(&self) -> Vec<String> {
        let replaced = if let Status::Unsaved { replaces, .. } = &self.status { &replaces[..] } else { &[] };
        replaced.iter().chain([&self.key]).cloned().collect()
    }

    fn files(&self) -> impl Iterator<Item = &FileEntry> {
        self.workspace.contents.files.iter().filter(|file| file.is_worth_storing())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StorageStatus {
    Saving,
    Saved,
    Failed(StorageError),
}

#[derive(Default)]
pub struct Library {
    /// The latest first.
    records: Vec<Record>,
    /// The record of this tab's workspace, and that of the files that it is opening.
    open: Option<String>,
    opening: Option<String>,
    /// The records that this tab had open before, the latest first.
    left: Vec<String>,
    /// The key and text of each stored entry that does not parse. None is ever changed.
    pub unreadable: Vec<(String, String)>,
    /// Whether the browser has promised not to evict anything. None until it has answered.
    pub is_persistent: Option<bool>,
    stored_files: FxHashSet<String>,
    /// By each entry's key. None for a file that was looked for and is not there.
    blobs: FxHashMap<String, Option<Blob>>,
    /// The keys of the rows that are to be deleted, and the keys and versions of those that the user removed.
    deletions: Vec<String>,
    removals: Vec<String>,
    /// Counts the changes to the records' contents.
    revision: u32,
    sync: persistence::Sync,
}

impl Library {
    /// The workspaces that the user can open, the latest first.
    pub fn stored(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(|record| record.is_listed() && Some(&record.key) != self.opening.as_ref())
    }

    /// As [`Self::stored`], but where tabs have parted ways with a workspace, this tab's copy comes first, unless
    /// another has newer bars. Somebody else's workspace comes last, unless it has the newest.
    pub(super) fn own_first(&self) -> Vec<&Record> {
        let lineage = |record: &Record| record.workspace.arrangement.lineage.clone();
        let is_outdated = |own: &Record| {
            self.stored().any(|other| lineage(other) == lineage(own) && other.last_bar() > own.last_bar())
        };
        let mut records: Vec<&Record> = self.stored().collect();
        for key in self.left.iter().rev() {
            let Some(place) = records.iter().position(|record| record.key == *key && !is_outdated(record)) else {
                continue;
            };
            let first = records.iter().position(|other| lineage(other) == lineage(records[place])).unwrap_or(place);
            records[first..=place].rotate_right(1);
        }
        let is_received = |record: &Record| record.workspace.contents.is_received;
        let own_last_bar =
            self.stored().filter(|record| !is_received(record)).filter_map(Record::last_bar).reduce(f64::max);
        sort_by(&mut records, |a, b| {
            let is_last = |record: &Record| is_received(record) && record.last_bar() <= own_last_bar;
            is_last(a).cmp(&is_last(b))
        });
        records
    }

    pub fn record(&self, key: &str) -> Option<&Record> {
        self.records.iter().find(|record| record.key == key)
    }

    fn open_record(&self) -> Option<&Record> {
        self.record(self.open.as_ref()?)
    }

    pub fn is_open(&self, record: &Record) -> bool {
        Some(&record.key) == self.open.as_ref()
    }

    pub(super) fn revision(&self) -> u32 {
        self.revision
    }

    pub(super) fn blob(&self, file: &FileEntry) -> Option<&Blob> {
        self.blobs.get(&file.key)?.as_ref()
    }

    pub(super) fn is_missing(&self, file: &FileEntry) -> bool {
        self.blobs.get(&file.key).is_some_and(Option::is_none)
    }

    pub(super) fn hold(&mut self, blobs: impl IntoIterator<Item = (String, Blob)>) {
        self.blobs.extend(blobs.into_iter().map(|(key, blob)| (key, Some(blob))));
    }

    /// Where a file is in the database, if it is.
    pub(super) fn location<'a>(&self, file: &'a FileEntry) -> Option<&'a String> {
        file.hash.iter().chain([&file.key]).find(|key| self.stored_files.contains(*key))
    }

    /// Whether it is the open workspace's, or that of the files that are being opened.
    fn is_own(&self, key: &str) -> bool {
        [&self.open, &self.opening].into_iter().flatten().any(|own| own == key)
    }

    fn take(&mut self, key: &str) -> Option<Record> {
        Some(self.records.remove(self.records.iter().position(|record| record.key == key)?))
    }

    /// The key decides between two that were saved at the same moment, so that all tabs have one order.
    fn sort(&mut self) {
        sort_by(&mut self.records, |a, b| b.saved_at.total_cmp(&a.saved_at).then_with(|| a.key.cmp(&b.key)));
    }

    /// Takes a record out of the list and the database.
    pub(super) fn discard(&mut self, key: &str) -> Option<Workspace> {
        let record = self.take(key)?;
        self.revision += 1;
        self.deletions.extend(record.keys());
        Some(record.workspace)
    }

    /// As [`Self::discard`], and other tabs are told that the user wants it gone.
    pub(super) fn remove(&mut self, key: &str) -> Option<Workspace> {
        let record = self.record(key)?;
        self.removals.extend([record.key.clone(), record.version().clone()]);
        self.discard(key)
    }

    /// Adds a record that replaces these, and any other that holds just the same.
    pub(super) fn add(&mut self, key: String, now: f64, workspace: Workspace, mut replaced: Vec<String>) {
        let twins = self.records.iter().filter(|record| record.is_twin_of(&workspace));
        replaced.extend(twins.map(|record| record.key.clone()));
        let replaced: Vec<Record> = replaced.iter().filter_map(|key| self.take(key)).collect();
        let unchanged = replaced.iter().find(|record| record.workspace.contents == workspace.contents);
        let contents_json = unchanged.map_or_default(|record| record.contents_json.clone());
        self.revision += u32::from(unchanged.is_none());

        let sent_keys = |record: &Record| {
            let mut keys = record.keys();
            keys.retain(|key| *key != record.key || record.was_sent);
            keys
        };
        let replaces: Vec<String> = replaced.iter().flat_map(sent_keys).collect();
        let is_urgent = unchanged.is_none()
            || replaced.len() > 1
            || replaced.iter().any(|record| matches!(record.status, Status::Unsaved { is_urgent: true, .. }));
        let status = if workspace.contents.files.is_empty() {
            self.deletions.extend(replaces);
            Status::Absent
        } else {
            Status::Unsaved { replaces, is_urgent }
        };
        let record = Record {
            is_watched: true,
            was_sent: false,
            file_keys: unchanged.map(|record| record.file_keys.clone()).unwrap_or_default(),
            // A failure is tried again when there is something new to store, and not with each move of a slider.
            failure: unchanged.and_then(|record| record.failure),
            has_failed_to_copy: unchanged.is_some_and(|record| record.has_failed_to_copy),
            ..Record::new(key, now, workspace, status, contents_json)
        };
        self.records.insert(0, record);
    }
}

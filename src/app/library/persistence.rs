//! Keeping the database in line with the library, one operation at a time.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Library, Record, Status, StorageStatus};
use crate::app::jobs::{SetupTest, TradeList};
use crate::app::platform::{Announcement, Row, StorageError, Stored, Transaction};
use crate::app::transport::Blob;
use crate::app::workspace::{FileEntry, Workspace, to_json};
use crate::app::{Notice, State};

/// A change of place or settings is stored after this long. Until then the tab's own storage has it.
const PAUSE_MS: u32 = 400;
/// In bytes. The browser gives copying priority over the page, so a larger copy would hold up a frame.
const LARGE_COPY: u64 = 10_000_000;
/// Files are opened without the library if it has not answered by then.
const PATIENCE_MS: u32 = 3000;
/// How many of the records that a tab has left it still knows for its own.
const LEFT_KEPT: usize = 16;

#[derive(Clone, Debug, PartialEq)]
enum Operation {
    Listing,
    Loading,
    Writing,
    Deleting,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Pause {
    #[default]
    NotBegun,
    /// With a number, so that the timer of an earlier pause does not end this one.
    Running(u32),
    Over,
}

#[derive(Default)]
pub struct Sync {
    running: Option<Operation>,
    pause: Pause,
    pub(super) wants_listing: bool,
    wants_clearing: bool,
    /// Whether the first listing has come, failed or been waited for long enough.
    is_listed: bool,
    has_failed_to_list: bool,
    failure: Option<StorageError>,
    has_asked_to_persist: bool,
}

/// How a record's files are to be stored.
#[derive(Default)]
struct Plan {
    keys: Vec<String>,
    /// Files that have not been read yet, as they are.
    chosen: Vec<(String, Blob)>,
    /// Each with its entry's key and its hash.
    to_copy: Vec<(String, String, Blob)>,
}

impl Library {
    pub(in crate::app) fn is_listed(&self) -> bool {
        self.sync.is_listed
    }

    pub fn has_failed_to_list(&self) -> bool {
        self.sync.has_failed_to_list
    }

    pub fn status(&self) -> StorageStatus {
        let is_pending = |record: &Record| record.is_unsaved() || self.needs_work(record);
        let is_saving = self.sync.running.as_ref().is_some_and(|running| *running != Operation::Loading)
            || self.sync.wants_clearing
            || (!self.deletions.is_empty() && self.sync.failure.is_none())
            || self.records.iter().any(|record| record.failure.is_none() && is_pending(record));
        match self.records.iter().find_map(|record| record.failure).or(self.sync.failure) {
            _ if is_saving => StorageStatus::Saving,
            Some(error) => StorageStatus::Failed(error),
            None => StorageStatus::Saved,
        }
    }

    pub(in crate::app) fn retry(&mut self) {
        self.records.iter_mut().for_each(|record| record.failure = None);
        self.blobs.retain(|_, blob| blob.is_some());
        (self.sync.failure, self.sync.wants_listing) = (None, true);
    }

    pub(in crate::app) fn clear(&mut self) {
        let sync = Sync { wants_clearing: true, failure: None, ..std::mem::take(&mut self.sync) };
        *self = Self { sync, is_persistent: self.is_persistent, revision: self.revision + 1, ..Self::default() };
    }

    /// The files that records which are not stored yet rely on, apart from the one that is being written.
    fn spared(&self, written: Option<&str>) -> FxHashSet<String> {
        let waiting = self.records.iter().filter(|record| record.is_unsaved() && Some(&*record.key) != written);
        waiting.flat_map(Record::files).filter_map(|file| self.location(file).cloned()).collect()
    }

    /// With `copies`, a file that was stored as it was chosen is moved to a copy under its hash.
    fn plan(&self, record: &Record, copies: bool) -> Plan {
        let (mut plan, mut planned) = (Plan::default(), FxHashSet::default());
        for file in record.files() {
            let location = self.location(file);
            let is_final = location.is_some() && (location == file.hash.as_ref() || file.hash.is_none() || !copies);
            match (self.blob(file).filter(|_| !is_final), &file.hash) {
                (Some(blob), Some(hash)) => {
                    plan.keys.push(hash.clone());
                    plan.to_copy.extend(planned.insert(hash).then(|| (file.key.clone(), hash.clone(), blob.clone())));
                }
                (Some(blob), None) => {
                    plan.keys.push(file.key.clone());
                    plan.chosen.push((file.key.clone(), blob.clone()));
                }
                (None, _) if location.is_some() => plan.keys.extend(location.cloned()),
                // It is not where this tab last looked, so both places are kept from being swept.
                (None, _) => plan.keys.extend(file.hash.iter().chain([&file.key]).cloned()),
            }
        }
        plan
    }

    /// Whether a stored record lacks a file that this tab has, or has one that is still to be copied.
    fn needs_work(&self, record: &Record) -> bool {
        let needs_work = |file: &FileEntry| match self.location(file) {
            None => self.blob(file).is_some(),
            Some(location) if file.hash.as_ref().is_none_or(|hash| hash == location) => false,
            Some(_) => self.blob(file).is_some() && !record.has_failed_to_copy,
        };
        // Another record may have copied the same bytes meanwhile.
        let lists_old_places = || {
            let listed: FxHashSet<&String> = record.file_keys.iter().collect();
            record.files().filter_map(|file| self.location(file)).any(|location| !listed.contains(location))
        };
        record.is_watched && record.status == Status::Stored && (record.files().any(needs_work) || lists_old_places())
    }
}

impl State {
    pub(in crate::app) fn start_library(&mut self) {
        self.library.sync.wants_listing = true;
        self.after(self.platform.sleep(PATIENCE_MS), |state, ()| state.library.sync.is_listed = true);
    }

    fn new_key(&self) -> String {
        format!("{:016x}", self.platform.random())
    }

    /// Adds a workspace to the library in place of these records, and returns its key.
    pub(in crate::app) fn store(&mut self, workspace: Workspace, replaced: Vec<String>) -> String {
        let key = self.new_key();
        self.library.add(key.clone(), self.platform.now().utc, workspace, replaced);
        key
    }

    /// Stores the open workspace if it has changed, in place of its last record and of these others.
    pub(in crate::app) fn store_open(&mut self, mut replaced: Vec<String>) {
        let library = &mut self.library;
        let record = library.records.iter_mut().find(|record| Some(&record.key) == library.open.as_ref());
        if let Some(record) = record.filter(|record| record.workspace.contents == self.workspace.contents) {
            // What was not restored whole is stored again only if the user changes its contents. Nor is what the user
            // has removed in another tab.
            let may_be_stored = record.is_watched || (record.status != Status::Removed && self.open.is_whole());
            let was_watched = std::mem::replace(&mut record.is_watched, may_be_stored);
            let has_changed = record.is_behind || record.workspace != self.workspace;
            if replaced.is_empty() && !(has_changed && may_be_stored) {
                (record.workspace, record.is_behind) = (self.workspace.clone(), has_changed);
                if may_be_stored && !was_watched {
                    self.keep_own();
                }
                return;
            }
        }
        replaced.extend(library.open.take());
        self.library.open = Some(self.store(self.workspace.clone(), replaced));
    }

    /// Makes a stored record, or none, the open workspace's. The one that was open stays stored.
    pub(in crate::app) fn switch_record(&mut self, key: Option<String>) {
        self.store_open(Vec::new());
        let library = &mut self.library;
        let left = std::mem::replace(&mut library.open, key);
        library.records.retain(|record| record.is_listed() || Some(&record.key) != left.as_ref());
        library.left.splice(..0, left);
        library.left.truncate(LEFT_KEPT);
    }

    /// The record of the files that are being opened.
    pub(in crate::app) fn set_opening_record(&mut self, key: Option<String>) -> Option<String> {
        std::mem::replace(&mut self.library.opening, key)
    }

    /// Gives a record a new key, under which it is written again.
    pub(super) fn store_again(&mut self, key: &str) -> Option<String> {
        let record = self.library.record(key)?;
        let (workspace, saved_at, new) = (record.workspace.clone(), record.saved_at, self.new_key());
        let library = &mut self.library;
        library.add(new.clone(), saved_at, workspace, vec![key.into()]);
        if let Status::Unsaved { is_urgent, .. } = &mut library.records[0].status {
            *is_urgent = true;
        }
        library.sort();
        for own in [&mut library.open, &mut library.opening].into_iter().flatten().filter(|own| *own == key) {
            own.clone_from(&new);
        }
        Some(new)
    }

    /// Starts the next operation on the database, unless one is running.
    pub(in crate::app) fn persist(&mut self) {
        if self.library.sync.running.is_some() {
            return;
        }
        let library = &self.library;
        // The files were stored as they were chosen, so what has been read of them can wait the moment until they show.
        // So can a try. The tab's own storage has both, and a pause or a hidden page ends the wait.
        let is_testing = self.jobs.is_running::<SetupTest>() || self.jobs.is_running::<TradeList>();
        let can_wait = self.awaits_newest_chart() || is_testing;
        let has_paused = library.sync.pause == Pause::Over || self.screen.is_hidden;
        let is_due = |record: &&Record| match record.status {
            Status::Unsaved { is_urgent, .. } if record.failure.is_none() => {
                (is_urgent && !can_wait) || has_paused || !library.is_open(record)
            }
            _ => false,
        };
        let due = library.records.iter().rfind(is_due).map(|record| record.key.clone());
        // Copying would take the processor from the first results. A large copy waits for a pause after them too.
        let untidy = library.records.iter().find(|record| {
            let is_lacking = || record.files().any(|file| library.location(file).is_none());
            let is_small = || record.files().map(|file| file.size).sum::<u64>() <= LARGE_COPY;
            let is_time = || !self.is_hurried() && (has_paused || is_small());
            library.needs_work(record) && (is_time() || !library.is_open(record) || is_lacking())
        });
        let (untidy, to_load) = (untidy.map(|record| record.key.clone()), self.files_to_load());

        if library.sync.wants_clearing {
            self.clear_database();
        } else if library.sync.wants_listing {
            self.list();
        } else if !to_load.is_empty() {
            self.load(to_load);
        } else if let Some(key) = due {
            self.write(&key, false);
        } else if !library.deletions.is_empty() && library.sync.failure.is_none() {
            self.delete();
        } else if let Some(key) = untidy.and_then(|key| self.store_again(&key)) {
            self.write(&key, true);
        } else {
            self.rest();
        }
    }

    /// The files that this tab reads, may have to store again, or may bring back with an undo.
    fn files_in_use(&self) -> impl Iterator<Item = &FileEntry> {
        let library = &self.library;
        let is_in_use = |record: &&Record| {
            library.is_own(&record.key)
                || record.is_unsaved()
                || !record.workspace.contents.format_1.is_empty()
                || library.needs_work(record)
        };
        let records = library.records.iter().filter(is_in_use).flat_map(Record::files);
        records.chain(self.undo.files()).chain(self.opening.iter().flat_map(|opening| &opening.files))
    }

    /// Each entry's key, with where its file is stored.
    fn files_to_load(&self) -> Vec<(String, Option<String>)> {
        let library = &self.library;
        let is_unknown = |file: &&FileEntry| file.is_worth_storing() && !library.blobs.contains_key(&file.key);
        // Another tab may have read a file first, and moved it to a hash that this tab's entry does not have.
        let by_key = LazyCell::new(|| -> FxHashMap<&String, &String> {
            let files = library.records.iter().flat_map(Record::files);
            files.filter_map(|file| Some((&file.key, library.location(file)?))).collect()
        });
        let located = |file: &FileEntry| {
            (file.key.clone(), library.location(file).or_else(|| by_key.get(&file.key).copied()).cloned())
        };
        self.files_in_use().filter(is_unknown).map(located).collect()
    }

    fn run<T: 'static>(
        &mut self,
        operation: Operation,
        work: impl Future<Output = T> + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        self.library.sync.running = Some(operation);
        self.after(work, |state, result| {
            state.library.sync.running = None;
            // After *Forget everything*, nothing that was begun before counts.
            if !state.library.sync.wants_clearing {
                then(state, result);
            }
        });
    }

    fn fail(&mut self, error: StorageError, notice: fn(StorageError) -> Notice) {
        self.library.sync.failure = Some(error);
        self.messages.notice = Some(notice(error));
    }

    fn clear_database(&mut self) {
        self.library.sync.wants_clearing = false;
        self.run(Operation::Deleting, self.platform.database().clear(), |state, result| match result {
            Ok(()) => state.platform.announce(&Announcement::Cleared),
            Err(error) => {
                state.library.sync.wants_listing = true;
                state.fail(error, Notice::NotRemoved);
            }
        });
    }

    fn list(&mut self) {
        self.library.sync.wants_listing = false;
        self.run(Operation::Listing, self.platform.database().list(), |state, result| {
            let was_restoring = state.is_restoring();
            (state.library.sync.is_listed, state.library.sync.has_failed_to_list) = (true, result.is_err());
            match result {
                Ok(listing) => state.take_listing(listing),
                // With nothing to restore, the first write says it.
                Err(_) if !was_restoring => {}
                Err(error) => state.fail(error, Notice::NotRead),
            }
            state.take_up_last_visit();
        });
    }

    fn load(&mut self, files: Vec<(String, Option<String>)>) {
        let keys: FxHashSet<String> = files.iter().filter_map(|file| file.1.clone()).collect();
        let loading = self.platform.database().load(keys.into_iter().collect());
        self.run(Operation::Loading, loading, move |state, result| {
            let loaded: FxHashMap<String, Blob> = result.iter().flatten().cloned().collect();
            // Another tab may have moved a file to its hash since the listing.
            let has_moved = files.iter().filter_map(|file| file.1.as_ref()).any(|key| !loaded.contains_key(key));
            state.library.sync.wants_listing |= has_moved && result.is_ok();
            for (key, location) in files {
                let blob = location.and_then(|location| loaded.get(&location).cloned());
                if blob.is_some() || !state.library.sync.wants_listing {
                    state.library.blobs.entry(key).or_insert(blob);
                }
            }
            if let Err(error) = result {
                state.fail(error, Notice::NotRead);
            }
        });
    }

    fn delete(&mut self) {
        let (delete, removed) = (self.library.deletions.clone(), self.library.removals.clone());
        let count = delete.len();
        let deleting = self.platform.database().commit(Transaction {
            delete,
            sweep: Some(self.library.spared(None)),
            ..Transaction::default()
        });
        self.run(Operation::Deleting, deleting, move |state, result| match result {
            Ok(files) => {
                state.library.deletions.drain(..count);
                state.library.removals.drain(..removed.len());
                state.library.stored_files = files.unwrap_or_default();
                state.platform.announce(&Announcement::Changed { removed });
                // There may be room now.
                state.library.records.iter_mut().for_each(|record| record.failure = None);
            }
            // A drop that was cancelled may never have been stored.
            Err(_) if removed.is_empty() => drop(state.library.deletions.drain(..count)),
            Err(error) => state.fail(error, Notice::NotRemoved),
        });
    }

    fn write(&mut self, key: &str, copies: bool) {
        let library = &self.library;
        let Some(record) = library.record(key) else { return };
        let Status::Unsaved { replaces, is_urgent } = record.status.clone() else { return };
        let Plan { keys, chosen, to_copy } = library.plan(record, copies && !record.has_failed_to_copy);
        let row = Row {
            key: key.into(),
            saved_at: record.saved_at,
            files: keys.clone(),
            contents: record.contents_text().into(),
            arrangement: to_json(&record.workspace.arrangement),
        };
        // Another record may have copied a file since, which leaves the place that this one listed unused.
        let frees_files = is_urgent || !to_copy.is_empty() || keys != record.file_keys;
        let sweep = frees_files.then(|| library.spared(Some(key)));
        let mut transaction = Transaction { put: Some(row), put_files: chosen, delete: replaces, sweep };
        let (database, replaced) = (self.platform.database(), transaction.delete.clone());
        let was_optional = copies && !record.has_failed_to_copy && !to_copy.is_empty();
        // Without a copy to wait for, the transaction starts in this very task, and so outlives a tab that is closing.
        let writing: Stored<_> = if to_copy.is_empty() {
            let committing = database.commit(transaction);
            Box::pin(async { Ok((committing.await?, Vec::new())) })
        } else {
            Box::pin(async move {
                let copies = database.copy(to_copy.iter().map(|file| file.2.clone()).collect()).await?;
                transaction.put_files.extend(to_copy.iter().map(|file| file.1.clone()).zip(copies.iter().cloned()));
                Ok((database.commit(transaction).await?, to_copy.into_iter().map(|file| file.0).zip(copies).collect()))
            })
        };
        self.library.sync.pause = Pause::NotBegun;
        self.library.records.iter_mut().filter(|record| record.key == key).for_each(|record| record.was_sent = true);
        let key = key.to_owned();
        self.run(Operation::Writing, writing, move |state, result| match result {
            Ok((files, copies)) => {
                state.library.hold(copies);
                state.written(&key, keys, &replaced, files);
            }
            Err(error) => state.not_written(&key, error, was_optional),
        });
    }

    fn written(&mut self, key: &str, file_keys: Vec<String>, replaced: &[String], files: Option<FxHashSet<String>>) {
        let library = &mut self.library;
        library.sync.failure.take_if(|_| library.deletions.is_empty());
        if let Some(files) = files {
            library.stored_files = files;
        }
        for record in &mut library.records {
            if let Status::Unsaved { replaces, .. } = &mut record.status {
                replaces.retain(|other| !replaced.contains(other));
            }
        }
        if let Some(record) = library.records.iter_mut().find(|record| record.key == key) {
            (record.status, record.file_keys) = (Status::Stored, file_keys);
        }
        // A twin may have been listed while this record was waiting.
        library.merge_twins();
        self.messages
            .notice
            .take_if(|notice| matches!(notice, Notice::NotStored(_)) && library.status() == StorageStatus::Saved);
        self.platform.announce(&Announcement::Changed { removed: Vec::new() });
        self.ask_to_persist();
    }

    fn not_written(&mut self, key: &str, error: StorageError, was_optional: bool) {
        let library = &mut self.library;
        // A record that has been replaced meanwhile leaves it to the next.
        let Some(record) = library.records.iter_mut().find(|record| record.key == key) else { return };
        if was_optional {
            record.has_failed_to_copy = true;
            return;
        }
        record.failure = Some(error);
        // Files that are still being opened get another try once it is known which of them are of use.
        if library.opening.as_deref() != Some(key) {
            self.messages.notice = Some(Notice::NotStored(error));
        }
    }

    /// Not before there is something to keep, since some browsers ask the user.
    pub(in crate::app) fn ask_to_persist(&mut self) {
        if !std::mem::replace(&mut self.library.sync.has_asked_to_persist, true) {
            self.after(self.platform.database().persist(), |state, granted| {
                state.library.is_persistent = Some(granted)
            });
        }
    }

    /// With nothing to do now: waits for what is not urgent, and lets go of the files that nothing needs.
    fn rest(&mut self) {
        let is_waiting = self.library.records.iter().any(|record| {
            (record.is_unsaved() && record.failure.is_none()) || (!self.is_hurried() && self.library.needs_work(record))
        });
        if is_waiting && self.library.sync.pause == Pause::NotBegun {
            let running = Pause::Running(self.jobs.new_number());
            self.library.sync.pause = running;
            self.after(self.platform.sleep(PAUSE_MS), move |state, ()| {
                if state.library.sync.pause == running {
                    state.library.sync.pause = Pause::Over;
                }
            });
        }
        let in_use: FxHashSet<String> = self.files_in_use().map(|file| file.key.clone()).collect();
        self.library.blobs.retain(|key, _| in_use.contains(key));
    }
}

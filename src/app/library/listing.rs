//! Bringing the library in line with the database, at the start and after another tab has changed it.

use rustc_hash::FxHashSet;

use super::{ContentsJson, Library, Record, Status};
use crate::app::platform::{Announcement, Format1Row, Listing, Row};
use crate::app::workspace::format_1::Manifest;
use crate::app::workspace::{Arrangement, Workspace, to_json};
use crate::app::{Notice, Shared, State};

impl State {
    pub(in crate::app) fn take_announcement(&mut self, announcement: Announcement) {
        let library = &mut self.library;
        library.sync.wants_listing = true;
        let open = library.open.clone();
        let is_open = |record: &Record| open.as_ref() == Some(&record.key);
        let is_removed = |record: &Record| match &announcement {
            Announcement::Changed { removed } if removed.is_empty() => false,
            Announcement::Changed { removed } => {
                removed.contains(&record.key) || (is_open(record) && removed.contains(record.version()))
            }
            Announcement::Cleared => !record.workspace.contents.files.is_empty(),
        };
        library.retain(|record| !is_removed(record));
        for record in library.records.iter_mut().filter(|record| is_removed(record)) {
            (record.status, record.is_watched) = (Status::Removed, false);
            if is_open(record) {
                self.messages.notice = Some(Notice::RemovedElsewhere);
            }
        }
    }

    /// A tab that is closed while it writes cannot tell the others, so they look for themselves when they are shown.
    pub(in crate::app) fn hide(&mut self, is_hidden: bool) {
        self.library.sync.wants_listing |= std::mem::replace(&mut self.screen.is_hidden, is_hidden) && !is_hidden;
    }

    pub(super) fn take_listing(&mut self, Listing { rows, format_1_rows, malformed, files }: Listing) {
        let library = &mut self.library;
        let listed: FxHashSet<String> =
            rows.iter().map(|row| &row.key).chain(format_1_rows.iter().map(|row| &row.key)).cloned().collect();
        library.retain(|record| record.is_unsaved() || listed.contains(&record.key));
        // Another tab has announced a change since this listing was asked for, so the next one decides.
        let is_stale = library.sync.wants_listing;
        for record in library.records.iter_mut().filter(|record| listed.contains(&record.key)) {
            // A write that a reload interrupted may have gone through, unannounced.
            if record.is_unsaved() {
                self.platform.announce(&Announcement::Changed { removed: Vec::new() });
            }
            if record.is_unsaved() || !is_stale {
                record.status = Status::Stored;
            }
        }

        // What this tab has replaced or removed stays out, though the database may not know yet.
        let known: FxHashSet<String> =
            library.records.iter().flat_map(Record::keys).chain(library.deletions.iter().cloned()).collect();
        (library.stored_files, library.unreadable) = (files, malformed);
        for row in rows {
            match self.library.records.iter_mut().find(|record| record.key == row.key) {
                Some(record) => record.file_keys = row.files,
                None if known.contains(&row.key) => {}
                None => self.take_row(row),
            }
        }
        for row in format_1_rows {
            let is_known = known.contains(&row.key);
            self.take_format_1_row(row, is_known);
        }
        let library = &mut self.library;
        library.sort();
        library.revision += 1;
        if is_stale {
            return;
        }

        for record in &mut library.records {
            if record.status == Status::Stored && !listed.contains(&record.key) {
                record.status = Status::Absent;
            }
        }
        library.merge_twins();
        let is_removed = library.records.iter().any(|record| record.status == Status::Removed);
        self.messages.notice.take_if(|notice| *notice == Notice::RemovedElsewhere && !is_removed);
        self.keep_own();
    }

    fn take_row(&mut self, row: Row) {
        match Workspace::parse(&row.contents, &row.arrangement) {
            Some(workspace) => {
                let record =
                    Record::new(row.key, row.saved_at, workspace, Status::Stored, ContentsJson::new(row.contents));
                self.library.records.push(Record { file_keys: row.files, ..record });
            }
            None => self.library.unreadable.push((row.key.clone(), to_json(&row))),
        }
    }

    /// It is converted in memory only. The first change to it stores it in the current format, and deletes the old row
    /// in the same transaction, so an interruption leaves one or the other.
    fn take_format_1_row(&mut self, row: Format1Row, is_known: bool) {
        let Ok(manifest) = serde_json::from_str::<Manifest>(&row.manifest) else {
            return self.library.unreadable.push((row.key, row.manifest));
        };
        let (contents, blobs) = manifest.convert(&row.key, row.files, &self.profile.get());
        self.library.hold(blobs);
        if !is_known {
            let arrangement =
                Arrangement { lineage: row.key.clone(), settings: self.profile.get(), ..Arrangement::default() };
            let workspace = Workspace { contents: Shared::new(contents), arrangement };
            self.library.records.push(Record::new(
                row.key,
                row.saved_at,
                workspace,
                Status::Stored,
                ContentsJson::default(),
            ));
        }
    }

    /// Stores again what this tab has open, if another has replaced it and it has no twin. Another workspace of the
    /// same files will not do, since that has its own settings.
    pub(super) fn keep_own(&mut self) {
        let library = &self.library;
        let is_at_risk = |record: &&Record| {
            let is_kept = || library.stored().any(|other| other.is_twin_of(&record.workspace));
            record.status == Status::Absent
                && record.is_watched
                && !record.workspace.contents.files.is_empty()
                && !is_kept()
        };
        let at_risk: Vec<String> = library.records.iter().filter(is_at_risk).map(|record| record.key.clone()).collect();
        at_risk.iter().for_each(|key| drop(self.store_again(key)));
    }
}

impl Library {
    /// This tab's own records stay in any case.
    fn retain(&mut self, keeps: impl Fn(&Record) -> bool) {
        let records = std::mem::take(&mut self.records);
        self.records = records.into_iter().filter(|record| self.is_own(&record.key) || keeps(record)).collect();
    }
}

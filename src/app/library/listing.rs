//! Bringing the library in line with the database, at the start and after another tab has changed it.

use rustc_hash::FxHashSet;

use super::{Library, Record, Status};
use crate::app::platform::{Announcement, Format1Row, Listing, Row};
use crate::app::workspace::format_1::Manifest;
use crate::app::workspace::{Arrangement, Workspace, to_json};
use crate::app::{Notice, Shared, State};

impl State {
    pub(in crate::app) fn take_announcement(&mut self, announcement: Announcement) {
        let library = &mut self.library;
        library.sync.wants_listing = true;
        let is_removed = |record: &Record| match &announcement {
            Announcement::Changed { removed } => removed.contains(&record.key),
            Announcement::Cleared => !record.workspace.contents.files.is_empty(),
        };
        library.retain(|record| !is_removed(record));
        let open = library.open.clone();
        for record in library.records.iter_mut().filter(|record| is_removed(record)) {
            (record.status, record.is_watched) = (Status::Removed, false);
            if open.as_ref() == Some(&record.key) {
                self.messages.notice = Some(Notice::RemovedElsewhere);
            }
        }
    }

    pub(super) fn take_listing(&mut self, Listing { rows, format_1_rows, malformed, files }: Listing) {
        let library = &mut self.library;
        let listed: FxHashSet<String> =
            rows.iter().map(|row| &row.key).chain(format_1_rows.iter().map(|row| &row.key)).cloned().collect();
        library.retain(|record| record.is_unsaved() || listed.contains(&record.key));
        for record in library.records.iter_mut().filter(|record| listed.contains(&record.key)) {
            // A write that a reload interrupted may have gone through.
            record.status = Status::Stored;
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
        library.records.sort_by(|a, b| b.saved_at.total_cmp(&a.saved_at));
        library.revision += 1;

        for record in &mut library.records {
            if record.status == Status::Stored && !listed.contains(&record.key) {
                record.status = Status::Absent;
            }
        }
        self.keep_own();
    }

    fn take_row(&mut self, row: Row) {
        match Workspace::parse(&row.contents, &row.arrangement) {
            Some(workspace) => {
                let record = Record::new(row.key, row.saved_at, workspace, Status::Stored, row.contents.into());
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
            let json = to_json(&contents).into();
            let workspace = Workspace { contents: Shared::new(contents), arrangement };
            self.library.records.push(Record::new(row.key, row.saved_at, workspace, Status::Stored, json));
        }
    }

    /// Stores again what this tab has open, if another has replaced it and no record holds all of it.
    pub(super) fn keep_own(&mut self) {
        let library = &self.library;
        let is_at_risk = |record: &&Record| {
            let contents = &*record.workspace.contents;
            let is_kept = || library.stored().any(|other| *other.workspace.contents == *contents);
            record.status == Status::Absent && record.is_watched && !contents.files.is_empty() && !is_kept()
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

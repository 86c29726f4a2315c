//! What a tab remembers through a reload. The database answers late and is shared, so the tab also writes its own
//! workspace, and whatever is still on its way to the database, to storage that is its alone and answers at once.

use serde::{Deserialize, Serialize};

use super::{ContentsJson, Record, Status};
use crate::app::following::Following;
use crate::app::opening::{Opening, Progress};
use crate::app::platform::Area;
use crate::app::workspace::{Arrangement, Workspace, to_json};
use crate::app::{State, tab_storage};

const TAB: &str = "wickwise.2.tab";
/// Apart, because they are large and change seldom.
const CONTENTS: &str = "wickwise.2.contents";
/// The lineage of the workspace that a new tab opens.
const LAST: &str = "wickwise.2.last";
const FORMAT_1_OPEN: &str = "wickwise.1.open";

#[derive(Serialize, Deserialize)]
struct Entry {
    key: String,
    saved_at: f64,
    status: Status,
    is_watched: bool,
    is_behind: bool,
    arrangement: Arrangement,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    entries: Vec<Entry>,
    open: Option<String>,
    opening: Option<(String, Progress)>,
    #[serde(default)]
    left: Vec<String>,
    deletions: Vec<String>,
    removals: Vec<String>,
    following: Following,
    pasted: String,
    /// Only while the library cannot be listed.
    wanted: Option<Wanted>,
}

/// The workspace to open once the library has been listed.
#[derive(Clone, Serialize, Deserialize)]
struct Wanted {
    lineage: String,
    /// Which of the lineage's records this tab had, if it is not a new one.
    key: Option<String>,
}

#[derive(Default)]
pub struct Session {
    /// What was last written. None until there is something to compare with.
    text: Option<String>,
    contents: Vec<ContentsJson>,
    last: Option<String>,
    wanted: Option<Wanted>,
    has_told_of_unreadable: bool,
}

impl State {
    /// Whether the workspace to open is not known until the library has been listed.
    pub(in crate::app) fn awaits_last_visit(&self) -> bool {
        self.session.wanted.is_some() && !self.library.has_failed_to_list()
    }

    /// Whether the tab is waiting for stored work.
    pub(in crate::app) fn is_restoring(&self) -> bool {
        self.awaits_last_visit() || !self.open.is_read()
    }

    /// Takes up where this tab was before a reload. A new tab opens what any had last, if `opens_last`.
    pub(in crate::app) fn resume_session(&mut self, opens_last: bool) {
        let read = |area, key| self.platform.read_item(area, key);
        let Ok(saved) = serde_json::from_str::<Saved>(&tab_storage::read(&*self.platform, TAB)) else {
            let last = read(Area::Tab, FORMAT_1_OPEN).or_else(|| read(Area::Device, LAST));
            let last = last.or_else(|| read(Area::Device, FORMAT_1_OPEN)).filter(|last| opens_last && !last.is_empty());
            self.session.wanted = last.map(|lineage| Wanted { lineage, key: None });
            return;
        };
        let contents = tab_storage::read(&*self.platform, CONTENTS);
        for (entry, json) in saved.entries.iter().zip(contents.lines()) {
            let Some(workspace) = Workspace::parse(json, &to_json(&entry.arrangement)) else { continue };
            // Another tab may have converted it since, and dropped the files that turned out not to be needed.
            if !workspace.contents.format_1.is_empty() && workspace.arrangement.lineage == entry.key {
                continue;
            }
            let json = ContentsJson::new(json.into());
            let record = Record::new(entry.key.clone(), entry.saved_at, workspace, entry.status.clone(), json);
            let is_watched = entry.is_watched && record.is_unsaved();
            self.library.records.push(Record { is_watched, is_behind: entry.is_behind, ..record });
        }
        (self.library.deletions, self.library.removals, self.library.left) =
            (saved.deletions, saved.removals, saved.left);
        (self.following, self.screen.pasted, self.session.wanted) = (saved.following, saved.pasted, saved.wanted);
        let record = |key: &str| self.library.record(key).map(|record| (record.key.clone(), record.workspace.clone()));
        let opening = saved.opening.and_then(|(key, progress)| Some((record(&key)?, progress)));
        match saved.open.as_deref().and_then(record) {
            Some((key, workspace)) => (self.library.open, self.workspace) = (Some(key), workspace),
            // Its contents are in format 1, or were too large for the tab's storage.
            None => {
                for entry in saved.entries.into_iter().filter(|entry| Some(&entry.key) == saved.open.as_ref()) {
                    self.session.wanted =
                        Some(Wanted { lineage: entry.arrangement.lineage.clone(), key: Some(entry.key) });
                    self.workspace.arrangement = entry.arrangement;
                }
            }
        }
        if let Some(((key, workspace), progress)) = opening {
            self.library.opening = Some(key);
            self.opening = Some(Opening::new(workspace.contents.files.clone(), progress));
        }
        self.session.text = Some(String::new());
        self.session.last = Some(self.last_lineage());
        self.screen.expect_new_bars();
    }

    /// What is left to do for a returning user once the library has been listed.
    pub(super) fn take_up_last_visit(&mut self) {
        // After a failure it stays wanted, for *Try again* or a reload.
        if let Some(Wanted { lineage, key }) = self.session.wanted.take_if(|_| !self.library.has_failed_to_list()) {
            let records = self.library.stored().filter(|record| record.workspace.arrangement.lineage == lineage);
            let record = records.min_by_key(|record| Some(&record.key) != key.as_ref());
            if let Some(found) = record.map(|record| record.key.clone()) {
                let own = key.map(|_| self.workspace.arrangement.clone());
                self.resume_record(&found);
                if let Some(own) = own {
                    self.workspace.arrangement = own;
                }
            }
        }
        if !std::mem::replace(&mut self.session.has_told_of_unreadable, true) {
            self.tell_of_unreadable();
        }
        if self.library.stored().next().is_some() {
            self.ask_to_persist();
        }
    }

    /// The user has moved on before the last workspace came.
    pub(in crate::app) fn give_up_last_visit(&mut self) {
        self.session.wanted = None;
    }

    fn last_lineage(&self) -> String {
        let opening = self.library.opening.as_ref().and_then(|key| self.library.record(key));
        let is_new = self.opening.as_ref().is_some_and(Opening::replaces);
        let workspace = opening.filter(|_| is_new).map_or(&self.workspace, |record| &record.workspace);
        if workspace.contents.files.is_empty() { String::new() } else { workspace.arrangement.lineage.clone() }
    }

    pub(in crate::app) fn save_session(&mut self) {
        if self.awaits_last_visit() {
            return;
        }
        let library = &self.library;
        let is_own = |record: &&Record| record.is_unsaved() || library.is_own(&record.key);
        let records: Vec<&Record> = library.records.iter().filter(is_own).collect();
        let entry = |record: &&Record| Entry {
            key: record.key.clone(),
            saved_at: record.saved_at,
            status: record.status.clone(),
            is_watched: record.is_watched,
            is_behind: record.is_behind,
            arrangement: record.workspace.arrangement.clone(),
        };
        let text = to_json(&Saved {
            entries: records.iter().map(entry).collect(),
            open: library.open.clone(),
            opening: library.opening.clone().zip(self.opening.as_ref().map(|opening| opening.progress.clone())),
            left: library.left.clone(),
            deletions: library.deletions.clone(),
            removals: library.removals.clone(),
            following: self.following.clone(),
            pasted: self.screen.pasted.clone(),
            wanted: self.session.wanted.clone(),
        });
        // A tab in which nothing has happened leaves no trace. Settings count, or a reload would take those in the
        // address bar for a link.
        let is_blank = records.iter().all(|record| record.workspace.contents.files.is_empty())
            && library.deletions.is_empty()
            && self.following.is_blank()
            && self.screen.pasted.is_empty()
            && self.workspace.arrangement.settings == Default::default();
        let (last, session) = (self.last_lineage(), &mut self.session);
        if session.text.as_ref().map_or(is_blank, |written| *written == text) {
            return;
        }
        // Without these, a reload falls back on the database.
        let write = |key: &str, text: &str| tab_storage::write(&*self.platform, key, text);
        let contents: Vec<ContentsJson> = records.iter().map(|record| record.contents_json.clone()).collect();
        if contents != session.contents {
            write(CONTENTS, &records.iter().map(|record| record.contents_text()).collect::<Vec<_>>().join("\n"));
        }
        write(TAB, &text);
        (session.text, session.contents) = (Some(text), contents);
        if session.last.replace(last.clone()).unwrap_or_default() != last {
            // Without it, a new tab starts empty and lists the stored work.
            self.platform.write_item(Area::Device, LAST, Some(&last)).ok();
        }
    }
}

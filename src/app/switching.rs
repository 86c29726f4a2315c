//! Which workspace the tab has open: a new one for new prices, a stored one, or none.

use super::library::Recall;
use super::link::AllSettings;
use super::reading::ReadFile;
use super::undo::Reversal;
use super::workspace::{Arrangement, Contents, FileEntry, PreferenceChange, Workspace};
use super::{Notice, OpenMode, Shared, State};
use crate::analysis::made_up::MadeUp;
use crate::import::Answer;
use crate::news::lexicon::TermList;
use crate::settings::Tab;

impl State {
    pub(super) fn new_workspace(&self, settings: AllSettings) -> Workspace {
        Workspace {
            contents: Shared::new(Contents { preferences: self.profile.get(), ..Contents::default() }),
            arrangement: Arrangement {
                lineage: format!("{:016x}", self.platform.random()),
                settings: settings.with_bars_of(&AllSettings::default()),
                ..Arrangement::default()
            },
        }
    }

    /// The settings that the tab takes along to other files.
    fn own_settings(&self) -> AllSettings {
        let Workspace { contents, arrangement } = &self.workspace;
        if contents.is_received || arrangement.has_linked_settings { self.profile.get() } else { arrangement.settings }
    }

    /// The workspace that was open stays stored. `record` is the new one's, if it has one.
    pub(super) fn switch_to(&mut self, workspace: Workspace, record: Option<String>) {
        self.give_up_last_visit();
        self.switch_record(record);
        self.workspace = workspace;
        self.open.forget_damaged();
        self.undo.leave_workspace();
        self.screen.expect_new_bars();
        self.messages.notice.take_if(|notice| *notice == Notice::RemovedElsewhere);
    }

    /// Opens a stored workspace just as it was.
    pub(super) fn resume_record(&mut self, key: &str) {
        let Some(workspace) = self.library.record(key).map(|record| record.workspace.clone()) else { return };
        if !workspace.contents.is_unread {
            self.switch_to(workspace, Some(key.into()));
        } else if self.opening.is_none() && self.requests.fetching.is_none() {
            self.begin_opening(workspace.contents.files.clone(), OpenMode::Replace, Some(key.into()));
        }
    }

    pub(super) fn open_stored(&mut self, key: &str) {
        self.cancel_opening();
        self.messages.dismiss_errors();
        if self.library.record(key).is_some_and(|record| !self.library.is_open(record)) {
            self.following.settings = None;
            self.resume_record(key);
            // Files that were never read are being opened instead, and the old workspace is still the open one.
            if self.opening.is_none() {
                self.use_own_preferences();
            }
        }
    }

    /// The user expects today's term list on yesterday's files, and can have the old one back.
    fn use_own_preferences(&mut self) {
        let (own, contents) = (self.profile.get(), &mut self.workspace.contents);
        if !contents.is_received && contents.preferences != own {
            let earlier = std::mem::replace(&mut contents.make_mut().preferences, own);
            if ![Default::default(), contents.preferences.without_setups()].contains(&earlier.without_setups()) {
                let text =
                    "Your term list or weights have changed since these files were last open. The newer ones are used.";
                self.undo.push(text, Reversal::EarlierPreferences(earlier));
            }
        }
    }

    pub(super) fn close_all(&mut self) {
        self.cancel_opening();
        self.following.change_workspace(false);
        self.switch_to(self.new_workspace(self.own_settings()), None);
    }

    /// Puts files that have just been read where they belong. `record` is the one that has held them so far.
    pub(super) fn take_files(&mut self, mut files: Vec<(FileEntry, ReadFile)>, mode: OpenMode, record: Option<String>) {
        let has = |has: fn(&ReadFile) -> bool| files.iter().any(|(_, read)| has(read));
        let has_prices = has(|read| !read.prices.is_empty());
        let (has_articles, has_ratings) = (has(|read| !read.articles.is_empty()), has(|read| !read.ratings.is_empty()));
        let (had_symbols, had_files) =
            (!self.workspace.contents.symbols.is_empty(), !self.workspace.contents.files.is_empty());
        let starts_anew =
            has_prices && (!had_files || (had_symbols && matches!(mode, OpenMode::Replace | OpenMode::Linked)));
        let are_real = !files.iter().any(|(file, _)| MadeUp::of_file(&file.name).is_some());
        let had_rows = !self.open.articles.is_empty() || !self.open.ratings.is_empty();
        let joined_rows = self.rows_joined_by(&files).filter(|_| !has_prices);
        let mut terms: Vec<_> =
            files.iter().map(|(file, read)| (read.has_items().then(|| file.clone()), read.terms.clone())).collect();

        let numbers =
            files.iter().flat_map(|(_, read)| read.numbers()).filter(|_| !has_prices && mode != OpenMode::Reread);
        let column = numbers.flat_map(|(_, table)| &table.other_columns).map(|(_, name)| name.clone()).next();

        self.give_up_last_visit();
        self.open.read_at = self.platform.now();
        let known = if mode == OpenMode::Reread {
            terms.clear();
            files.pop().into_iter().for_each(|(file, read)| self.reread(file, read));
            Vec::new()
        } else if starts_anew {
            self.start_workspace(files, mode, had_files)
        } else {
            self.add_files(files)
        };
        for (kind, has_rows) in [(MadeUp::Headlines, has_articles), (MadeUp::Ratings, has_ratings)] {
            if has_rows && are_real {
                self.remove_made_up(kind);
            }
        }
        self.store_open(record.into_iter().collect());
        if has_prices {
            self.screen.expect_new_bars();
        }
        if let Some(name) = column {
            (self.messages.notice, self.place_mut().column) = (Some(Notice::ColumnsAdded(name.clone())), Some(name));
        }
        if let Some(rows) = joined_rows {
            self.messages.notice = Some(Notice::RowsAdded(rows));
        }
        if starts_anew && had_rows && !has_articles && !has_ratings {
            self.messages.notice = Some(Notice::RowsClosed);
        }
        if (has_articles || has_ratings) && ((had_symbols && !has_prices) || self.view.tab == Tab::News) {
            self.change_settings(|settings| settings.view.tab = if has_articles { Tab::News } else { Tab::Experts });
        }

        // A list inside an archive that is open already was taken the first time, and may have been edited since.
        let is_known = |file: &FileEntry| known.iter().any(|known| known.identity() == file.identity());
        let terms: Vec<_> = terms
            .into_iter()
            .filter(|(file, _)| !file.as_ref().is_some_and(is_known))
            .flat_map(|file| file.1)
            .collect();
        if let Some(list) = TermList::from_terms(&terms) {
            self.import_terms(list, terms.len(), mode);
        }
    }

    /// The kind of rows, if any, that new files among these bring more of. Another firm's would pass unnoticed.
    fn rows_joined_by(&self, files: &[(FileEntry, ReadFile)]) -> Option<&'static str> {
        let is_open =
            |file: &FileEntry| self.workspace.contents.files.iter().any(|own| own.identity() == file.identity());
        let is_real = |path: &String| MadeUp::of_file(path).is_none();
        let has_articles = self.open.articles.iter().any(|rows| is_real(&rows.path));
        let has_ratings = self.open.ratings.iter().any(|rows| is_real(&rows.path));
        files.iter().find_map(|(file, read)| {
            let headlines = (has_articles && !read.articles.is_empty()).then_some("headlines");
            headlines.or((has_ratings && !read.ratings.is_empty()).then_some("ratings")).filter(|_| !is_open(file))
        })
    }

    /// Among real rows, the sample that has seen the future would lend them an edge.
    fn remove_made_up(&mut self, kind: MadeUp) {
        let sample = self.workspace.contents.files.iter().find(|file| file.name == kind.name());
        sample.map(|file| file.id).into_iter().for_each(|id| self.remove_file(id));
    }

    fn import_terms(&mut self, list: TermList, count: usize, mode: OpenMode) {
        let earlier = &self.workspace.contents.preferences.terms;
        let loses_own = earlier.as_ref().is_some_and(|earlier| *earlier != list);
        let (change, text) = (PreferenceChange::Terms(Some(list)), Notice::TermsImported(count));
        // What a link brings is someone else's.
        if mode == OpenMode::Linked {
            self.workspace.contents.make_mut().is_received = true;
        }
        if loses_own {
            self.change_preference_with_undo(change, &text.to_string());
        } else {
            self.change_preference(change);
            self.messages.notice = Some(text);
        }
    }

    /// Opens a new workspace, or the stored one that holds just these files. Returns the files that it had already.
    fn start_workspace(
        &mut self,
        files: Vec<(FileEntry, ReadFile)>,
        mode: OpenMode,
        had_files: bool,
    ) -> Vec<FileEntry> {
        let mut workspace = self.new_workspace(self.own_settings());
        if !had_files && !self.workspace.contents.is_received && !self.workspace.arrangement.has_linked_settings {
            // What the user set up before choosing files is meant for them.
            workspace.arrangement.settings = self.workspace.arrangement.settings;
        }
        self.following.change_workspace(mode == OpenMode::Linked);
        let mut contents = Contents { is_one_drop: true, ..(*workspace.contents).clone() };
        let recall = Recall::new(&self.library);
        let reads = contents.add_files(files.clone(), &Default::default(), &recall);
        let Some((key, mut stored)) =
            recall.workspace(&contents.files).map(|record| (record.key.clone(), record.workspace.clone()))
        else {
            workspace.contents = Shared::new(contents);
            if let Some(linked) = self.following.settings {
                (workspace.arrangement.settings, workspace.arrangement.has_linked_settings) = (linked.current, true);
            }
            self.switch_to(workspace, None);
            reads.into_iter().for_each(|read| self.open.insert(read));
            return Vec::new();
        };
        let (own, arrangement) = (workspace.arrangement.settings, &mut stored.arrangement);
        let leaves_link = arrangement.has_linked_settings && self.following.settings.is_none();
        if leaves_link {
            (arrangement.settings, arrangement.has_linked_settings) = (own, false);
        } else if !arrangement.has_linked_settings {
            arrangement.settings = own.with_bars_of(&arrangement.settings);
        }
        let known = stored.contents.files.clone();
        if self.library.record(&key).is_some_and(|record| !self.library.is_open(record)) {
            self.switch_to(stored, Some(key));
            self.use_own_preferences();
        } else if leaves_link {
            self.workspace.arrangement = stored.arrangement;
        }
        self.refresh_files(files);
        known
    }

    pub(super) fn remove_stored(&mut self, key: &str) {
        let Some(was_open) = self.library.record(key).map(|record| self.library.is_open(record)) else { return };
        let Some(workspace) = self.library.remove(key) else { return };
        if was_open {
            let dialog = self.screen.dialog;
            self.workspace = self.new_workspace(self.own_settings());
            self.close_all();
            self.screen.dialog = dialog;
        }
        self.undo.push(
            format!("{} was removed.", workspace.contents.title()),
            Reversal::Stored { workspace: workspace.into(), was_open },
        );
    }

    pub(super) fn forget_answers(&mut self) {
        self.undo.push("The answers to import questions were forgotten.", Reversal::Answers(self.profile.get()));
        self.change_default(Vec::<Answer>::clear);
    }

    pub(super) fn forget_everything(&mut self) {
        self.cancel_opening();
        self.profile.forget_everything();
        self.library.clear();
        (self.following.settings, self.following.place, self.session, self.messages) = Default::default();
        self.screen.pasted.clear();
        self.undo.clear();
        self.workspace = self.new_workspace(AllSettings::default());
        self.screen.dialog = Some(super::Dialog::Stored);
    }
}

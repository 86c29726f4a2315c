//! The user's decisions about the open files.

use rustc_hash::{FxHashMap, FxHashSet};

use super::library::Recall;
use super::profile::Entry;
use super::reading::ReadFile;
use super::undo::Reversal;
use super::workspace::{
    Contents, FileEntry, FileId, Item, JoinKind, JoinRequest, PreferenceChange, Reads, SymbolId, Workspace,
};
use super::{Notice, RowsKind, State};
use crate::analysis::made_up::MadeUp;
use crate::analysis::preferences::Preferences;
use crate::clock::Clock;
use crate::import::Answer;
use crate::words::shortened;

const MOST_NAME_LETTERS: usize = 80;

impl State {
    /// Changes the workspace's contents. With a text to say so, the change can be undone.
    pub(super) fn decide(&mut self, text: Option<String>, change: impl FnOnce(&mut Contents, &Reads)) {
        let Workspace { contents: before, arrangement } = self.workspace.clone();
        let contents = self.workspace.contents.make_mut();
        change(contents, &self.open.reads);
        contents.drop_unused_files(&self.open.reads);
        if text.is_some() {
            contents.note_dropped_symbols(&before);
        }
        // The timeframe and the dates were about those bars, and the next files would inherit them.
        if contents.symbols.is_empty() && !before.symbols.is_empty() {
            self.workspace.arrangement.settings = arrangement.settings.with_bars_of(&Default::default());
        }
        match text {
            _ if *contents == *before => self.workspace.contents = before,
            Some(text) => self.undo.push(
                text,
                Reversal::Contents { contents: before, arrangement: arrangement.into(), absorbed: Vec::new() },
            ),
            None => self.undo.forget_contents(),
        }
    }

    fn name(&self, id: SymbolId) -> String {
        self.workspace.contents.symbol(id).map(|symbol| symbol.name.clone()).unwrap_or_default()
    }

    /// Returns the files that were open already.
    pub(super) fn add_files(&mut self, files: Vec<(FileEntry, ReadFile)>) -> Vec<FileEntry> {
        let before = self.workspace.contents.clone();
        let (mut contents, again) = ((*before).clone(), files.clone());
        let reads = contents.add_files(files, &self.open.reads, &Recall::new(&self.library));
        let added = contents.symbols.get(before.symbols.len()).map(|symbol| symbol.id);
        // The user may have kept them apart from stored symbols before, but has not been asked about these.
        if !before.symbols.is_empty() {
            contents.symbols.iter_mut().skip(before.symbols.len()).for_each(|symbol| symbol.is_new = true);
        }
        contents.is_one_drop = if before.symbols.is_empty() { true } else { before.is_one_drop && added.is_none() };
        if contents == *before && again.iter().all(|(_, read)| read.terms.is_empty() || read.has_items()) {
            let title =
                Contents { files: again.iter().map(|(file, _)| file.clone()).collect(), ..Contents::default() }.title();
            self.messages.notice = Some(Notice::AlreadyOpen(title));
        }
        let known: FxHashSet<FileId> = before.files.iter().map(|file| file.id).collect();
        reads.into_iter().filter(|read| !known.contains(&read.id)).for_each(|read| self.open.insert(read));
        self.decide(None, |own, _| *own = contents);
        self.refresh_files(again);
        added.into_iter().for_each(|id| self.show_symbol(id));
        self.place_mut().headlines = Default::default();
        before.files.clone()
    }

    /// Takes what has just been read of files that the workspace holds already.
    pub(super) fn refresh_files(&mut self, files: Vec<(FileEntry, ReadFile)>) {
        let contents = self.workspace.contents.clone();
        let entries: FxHashMap<_, &FileEntry> = contents.files.iter().map(|file| (file.identity(), file)).collect();
        for (file, read) in files {
            let Some(&entry) = entries.get(&file.identity()) else { continue };
            // The stored copy may be the one that was missing.
            let blob = self.library.blob(&file).cloned().filter(|_| self.library.blob(entry).is_none());
            self.library.hold(blob.map(|blob| (entry.key.clone(), blob)));
            let is_damaged =
                self.open.reads.get(&entry.id).is_some_and(|read| read.failures.len() > entry.failures.len());
            if !file.answers.is_empty() && file.answers != entry.answers {
                self.reread(FileEntry { id: entry.id, ..file }, read.with_id(entry.id));
            } else if (is_damaged || !self.open.reads.contains_key(&entry.id))
                && (&file.answers, &file.failures) == (&entry.answers, &entry.failures)
            {
                self.open.insert(read.with_id(entry.id));
            }
        }
    }

    pub(super) fn reread(&mut self, file: FileEntry, read: ReadFile) {
        let (earlier, text) = (self.open.reads.clone(), format!("{} was read again.", file.name));
        self.open.insert(read);
        self.decide(Some(text), |contents, reads| contents.reread(file, &earlier, reads));
    }

    pub(super) fn rename(&mut self, id: SymbolId, name: &str) {
        let name = shortened(&name.split_whitespace().collect::<Vec<_>>().join(" "), MOST_NAME_LETTERS);
        if name.is_empty() || name == self.name(id) {
            return;
        }
        if self.workspace.contents.symbols.iter().any(|symbol| symbol.name == name) {
            return self.messages.notice = Some(Notice::NameTaken(name));
        }
        self.messages.notice.take_if(|notice| matches!(notice, Notice::NameTaken(_)));
        self.decide(Some(format!("{} is now called {name}.", self.name(id))), |contents, _| {
            contents
                .symbol_mut(id)
                .into_iter()
                .for_each(|symbol| (symbol.name, symbol.is_renamed) = (name.clone(), true));
        });
    }

    /// The request waits in the workspace until the files have been compared.
    pub(super) fn join(&mut self, into: SymbolId, from: SymbolId, kind: JoinKind) {
        let contents = &self.workspace.contents;
        if into == from || contents.symbol(into).is_none() || contents.symbol(from).is_none() {
            return;
        }
        let text = match kind {
            JoinKind::Replace => {
                format!("The bars of {} were replaced by those of {}.", self.name(into), self.name(from))
            }
            JoinKind::Join | JoinKind::ScaleAndJoin => {
                format!("{} was joined to {}.", self.name(from), self.name(into))
            }
        };
        self.decide(Some(text), |contents, _| {
            contents.joins.retain(|join| join.from != from && (join.into, join.from) != (from, into));
            contents.joins.push(JoinRequest { into, from, kind });
            contents
                .symbols
                .iter_mut()
                .filter(|symbol| [into, from].contains(&symbol.id))
                .for_each(|symbol| symbol.is_new = false);
        });
    }

    pub(super) fn part(&mut self, id: SymbolId) {
        let text = format!("{} was parted into its files.", self.name(id));
        self.decide(Some(text), |contents, reads| drop(contents.part(id, reads, |_| true)));
    }

    pub(super) fn remove_symbol(&mut self, id: SymbolId) {
        self.decide(Some(format!("{} was removed.", self.name(id))), |contents, _| {
            let parts = contents.take_symbol(id).into_iter().flat_map(|symbol| symbol.parts);
            contents.removed.extend(parts.map(|part| part.item));
        });
    }

    pub(super) fn set_clock(&mut self, clock: Clock, is_for_all: bool) {
        let shown = self.symbol().map(|symbol| symbol.id);
        self.decide(is_for_all.then(|| "The market and clock were set for all symbols.".into()), |contents, _| {
            let symbols = contents.symbols.iter_mut().filter(|symbol| is_for_all || Some(symbol.id) == shown);
            symbols.for_each(|symbol| symbol.clock = clock);
        });
    }

    pub(super) fn remove_rows(&mut self, kind: RowsKind) {
        let (text, items): (_, Vec<Item>) = match kind {
            RowsKind::Headlines => {
                ("The headlines were removed.", self.open.articles.iter().map(|rows| rows.item.clone()).collect())
            }
            RowsKind::Ratings => {
                ("The ratings were removed.", self.open.ratings.iter().map(|rows| rows.item.clone()).collect())
            }
        };
        self.decide(Some(text.into()), |contents, _| contents.removed.extend(items));
    }

    pub(super) fn decline_grades(&mut self) {
        let grades = &self.workspace.contents.preferences.grades;
        let asked =
            self.open.ratings.iter().filter(|rows| rows.unusual_grades.iter().any(|(key, _)| !grades.is_answered(key)));
        let (items, paths): (Vec<Item>, Vec<String>) = asked.map(|rows| (rows.item.clone(), rows.path.clone())).unzip();
        let text = format!("The ratings of {} were left out.", shortened(&crate::words::listed(&paths), 200));
        self.decide(Some(text), |contents, _| contents.removed.extend(items));
    }

    /// With all that came from it. A symbol that was joined from others too keeps their bars.
    pub(super) fn remove_file(&mut self, id: FileId) {
        let Some(name) = self.workspace.contents.file(id).map(|file| file.name.clone()) else { return };
        let verb = if MadeUp::of_file(&name).is_some() { "were" } else { "was" };
        self.decide(Some(format!("{name} {verb} removed.")), |contents, _| {
            let is_only_source = |symbol: &&super::workspace::Symbol| {
                !symbol.parts.is_empty() && symbol.parts.iter().all(|part| part.item.file == id)
            };
            let emptied: Vec<SymbolId> =
                contents.symbols.iter().filter(is_only_source).map(|symbol| symbol.id).collect();
            emptied.into_iter().for_each(|symbol| drop(contents.take_symbol(symbol)));
            for symbol in &mut contents.symbols {
                symbol.parts.retain(|part| part.item.file != id);
                if let [only] = &mut symbol.parts[..] {
                    only.scale = 1.0;
                }
            }
            contents.files.retain(|file| file.id != id);
        });
    }

    pub(super) fn bring_back(&mut self, item: &Item) {
        self.decide(None, |contents, reads| {
            contents.removed.retain(|removed| removed != item);
            let prices = reads.get(&item.file).and_then(|read| read.prices_of(item));
            contents.add_symbols(
                prices.filter(|_| contents.used_items().all(|used| used != item)).map(super::workspace::Symbol::of),
            );
        });
    }

    pub(super) fn change_default<T: Entry>(&mut self, change: impl FnOnce(&mut T)) {
        if self.profile.change(change).is_err() {
            self.messages.notice = Some(Notice::DefaultNotStored);
        }
    }

    /// Except about files that have an answer already.
    pub(super) fn add_earlier_answers(&mut self, mut earlier: Vec<Answer>) {
        self.change_default(|answers: &mut Vec<Answer>| {
            earlier.retain(|old| answers.iter().all(|new| new.file != old.file));
            answers.splice(..0, earlier);
        });
    }

    /// Applies one change to the workspace and one to the user's defaults. Returns how to take both back.
    pub(super) fn apply_preference(
        &mut self,
        workspace: Option<PreferenceChange>,
        own: Option<PreferenceChange>,
    ) -> Reversal {
        let workspace = workspace.map(|change| change.apply(&mut self.workspace.contents.make_mut().preferences));
        let mut reversal = None;
        if let Some(change) = own {
            self.change_default(|preferences: &mut Preferences| reversal = Some(change.apply(preferences)));
        }
        if workspace.as_ref().is_some_and(|change| !change.is_of_setup()) {
            self.note_tuning_of_preferences();
        }
        Reversal::Preference { workspace, own: reversal }
    }

    pub(super) fn change_preference(&mut self, change: PreferenceChange) {
        // Another tab may have put something among the defaults that this workspace lacks.
        let own_loss = || if self.workspace.contents.is_received { None } else { change.loss(&self.profile.get()) };
        if let Some(text) = change.loss(&self.workspace.contents.preferences).or_else(own_loss) {
            return self.change_preference_with_undo(change, text);
        }
        self.undo.forget_preferences(&change);
        self.apply_preference(Some(change.clone()), (!self.workspace.contents.is_received).then_some(change));
    }

    pub(super) fn change_preference_with_undo(&mut self, change: PreferenceChange, text: &str) {
        let reversal =
            self.apply_preference(Some(change.clone()), (!self.workspace.contents.is_received).then_some(change));
        self.undo.push(text, reversal);
    }

    pub(super) fn forget_preference(&mut self, change: PreferenceChange) {
        let Some(text) = change.loss(&self.profile.get()) else { return };
        let reversal =
            self.apply_preference((!self.workspace.contents.is_received).then(|| change.clone()), Some(change));
        self.undo.push(text, reversal);
    }
}

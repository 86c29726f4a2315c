//! Between what is open and what is stored.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Batch, Dropped, Placement, Shared, State, Symbol};
use crate::analysis::preferences::Preferences;
use crate::import::Succession;
use crate::ui::link::Linked;
use crate::ui::stored::desk::{Desk, FileEntry, Manifest, SymbolEntry};
use crate::ui::stored::local;
use crate::worker::protocol::Lane;

#[derive(Default)]
pub struct Library {
    /// With their keys, the latest first.
    pub desks: Vec<(String, Desk)>,
    /// A stored desk, and its symbol that the latest drop has a newer file for.
    pub predecessor: Option<(String, SymbolEntry)>,
    /// Whether what is open has changed since it was stored.
    pub is_changed: bool,
    /// The stored desks that the open one grew from, which it replaces.
    pub(super) ancestors: Vec<String>,
    /// The drops that the open files came in, oldest first.
    pub(super) batches: Vec<Batch>,
}

/// What to set up once a stored desk has been imported.
#[derive(Default)]
pub struct Revival {
    pub ancestors: Vec<String>,
    pub splits: FxHashMap<String, Vec<f64>>,
    pub preferences: Option<Preferences>,
}

/// The file's own name, and that of each archive around it.
fn enclosing(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([path])
}

impl Symbol {
    fn entry(&self) -> SymbolEntry {
        let times = &self.columns.time;
        SymbolEntry {
            name: self.head.about.name.clone(),
            span: (times.get_index(0), times.get_index(times.length() - 1)),
        }
    }
}

impl State {
    /// The files that something open was read from.
    pub fn desk(&self) -> Desk {
        let [articles, ratings] = [&self.evidence.articles, &self.evidence.ratings].map(|packed| &packed.digest.files);
        let mut said: FxHashSet<&str> = articles.iter().chain(ratings).flat_map(|file| enclosing(&file.0)).collect();
        let mut files: Vec<&Dropped> = Vec::new();
        for batch in self.library.batches.iter().rev() {
            let own = self.symbols.iter().filter(|symbol| symbol.batch == *batch).map(|symbol| &symbol.head.about);
            let used: FxHashSet<&str> = own
                .flat_map(|about| about.earlier_paths.iter().chain([&about.origin.path]))
                .flat_map(|path| enclosing(path))
                .collect();
            files.extend(
                batch.iter().rev().filter(|file| said.remove(file.name.as_str()) | used.contains(file.name.as_str())),
            );
        }
        files.reverse();
        let entry = |file: &&Dropped| FileEntry {
            name: file.name.clone(),
            size: file.content.as_ref().map(|blob| blob.size() as u64),
            succession: file.succession,
            address: file.address.clone(),
        };
        let adjusted = self.symbols.iter().filter(|symbol| !symbol.accepted_splits.is_empty());
        let splits = adjusted.map(|symbol| (symbol.head.about.name.clone(), symbol.accepted_splits.clone()));
        let manifest = Manifest {
            files: files.iter().map(entry).collect(),
            symbols: self.symbols.iter().map(Symbol::entry).collect(),
            answers: self.answers.clone(),
            splits: splits.collect(),
            preferences: self.evidence.set_aside.as_ref().map(|_| self.evidence.preferences.clone()),
        };
        Desk { manifest, contents: files.iter().map(|file| file.content.clone()).collect() }
    }

    /// The key, the desk and the keys that it supersedes. Not before the first results, which it would slow down.
    pub fn desk_to_save(&mut self) -> Option<(String, Desk, Vec<String>)> {
        let is_early = self.is_loading()
            || self.awaits("chart-drawn")
            || self.is_busy(Lane::Table)
            || self.is_busy(Lane::Scans(0));
        if !self.library.is_changed || self.symbols.is_empty() || is_early {
            return None;
        }
        self.library.is_changed = false;
        let desk = self.desk();
        let key = desk.key();
        let mut superseded = std::mem::replace(&mut self.library.ancestors, vec![key.clone()]);
        superseded.retain(|old| *old != key);
        Some((key, desk, superseded))
    }

    pub fn open_desk(&mut self, desk: &Desk, ancestors: Vec<String>) {
        self.open(Shared::new(desk.files()), Placement::Replace);
        if let Some(import) = &mut self.import {
            let Manifest { answers, splits, preferences, .. } = desk.manifest.clone();
            import.options.answers = answers;
            import.revival = Some(Revival { ancestors, splits, preferences });
        }
    }

    pub fn open_stored(&mut self, key: &str) {
        if let Some((key, desk)) = self.library.desks.iter().find(|stored| stored.0 == key).cloned() {
            self.open_desk(&desk, vec![key]);
        }
    }

    /// Looks for a stored symbol that the open ones bring up to date.
    pub(super) fn find_predecessor(&mut self) {
        let spans: FxHashMap<String, (f64, f64)> = self
            .symbols
            .iter()
            .map(Symbol::entry)
            .map(|symbol| (symbol.name.to_ascii_lowercase(), symbol.span))
            .collect();
        let is_older = |old: &&SymbolEntry| {
            spans.get(&old.name.to_ascii_lowercase()).is_some_and(|new| new.1 > old.span.1) && old.name != super::PASTED
        };
        self.library.predecessor = self
            .library
            .desks
            .iter()
            .find_map(|(key, desk)| Some((key.clone(), desk.manifest.symbols.iter().find(is_older)?.clone())));
    }

    /// Opens a stored desk with the open files after its own, extending or replacing its symbols.
    pub fn succeed(&mut self, key: &str, succession: Succession) {
        self.library.predecessor = None;
        let Some((key, mut joined)) = self.library.desks.iter().find(|stored| stored.0 == key).cloned() else { return };
        let Desk { manifest, contents } = self.desk();
        joined.manifest.files.extend(manifest.files.into_iter().map(|file| FileEntry { succession, ..file }));
        joined.manifest.answers.extend(manifest.answers);
        joined.contents.extend(contents);
        self.open_desk(&joined, [vec![key], self.library.ancestors.clone()].concat());
    }

    pub fn forget_everything(&mut self) {
        self.close_all();
        self.change_preferences(|preferences| *preferences = Default::default());
        self.follow(Linked::default());
        local::forget_all();
    }
}

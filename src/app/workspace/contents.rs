//! A workspace's files, and the user's decisions about them.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::format_1::Format1Decisions;
use super::{JoinRequest, Symbol, SymbolId, Try};
use crate::analysis::preferences::Preferences;
use crate::app::reading::ReadFile;
use crate::import::{Answer, Failure, limits};
use crate::words::{counted, listed, shortened};

const FILES_IN_TITLE: usize = 3;

/// What has been read of each file.
pub type Reads = FxHashMap<FileId, Rc<ReadFile>>;

pub fn content_hash(hasher: &Xxh3) -> String {
    format!("{:032x}", hasher.digest128())
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FileId(pub u64);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FileEntry {
    pub id: FileId,
    pub name: String,
    pub size: u64,
    /// Where it is stored from the moment it is chosen, until there is a copy under its hash.
    pub key: String,
    /// Known once it has been read.
    pub hash: Option<String>,
    /// Where it is hosted beside the app, so that a link can name it.
    pub address: Option<String>,
    /// The day on which it was chosen, on the user's clock, in days since 1970. 0 if that was not kept.
    pub day: u32,
    pub answers: Vec<Answer>,
    /// Its documents that did not open. They are not tried again unasked.
    pub failures: Vec<Failure>,
    /// Whether it came along only for the symbols that use it, so that the rest of it stays closed.
    pub is_partial: bool,
}

impl FileEntry {
    /// Whether its bytes can ever be of use, and so are stored.
    pub fn is_worth_storing(&self) -> bool {
        let is_hopeless = |failure: &Failure| failure.file == self.name && !failure.correctable;
        self.size <= limits::TEXT_BYTES && !self.failures.iter().any(is_hopeless)
    }

    /// Equal for the same bytes under the same name.
    pub fn identity(&self) -> (&str, &str) {
        (self.hash.as_ref().unwrap_or(&self.key), &self.name)
    }
}

/// One thing in a file: a symbol's prices, or a document of headlines, ratings or other numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Item {
    pub file: FileId,
    /// Its path inside an archive or a workbook.
    pub document: String,
    /// Only where the document holds several.
    pub symbol: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Contents {
    pub files: Vec<FileEntry>,
    pub symbols: Vec<Symbol>,
    /// What the user has taken out of files that are still in use.
    pub removed: Vec<Item>,
    /// Joins that wait for their files to be read, or for the user because the files disagree.
    pub joins: Vec<JoinRequest>,
    pub preferences: Preferences,
    /// The oldest first.
    pub tries: Vec<Try>,
    /// The names of the symbols that were removed after the first try. Dropping the losers is a try too.
    pub dropped_symbols: Vec<String>,
    /// Whether it came as a workspace file. Nothing in it then becomes the user's default.
    pub is_received: bool,
    /// Whether its files have just been chosen, and nothing has been decided about them.
    pub is_unread: bool,
    /// Whether all its symbols came in one drop, which a stored workspace may take in.
    pub is_one_drop: bool,
    pub format_1: Vec<Format1Decisions>,
}

impl Contents {
    /// Whether it is safe to use, which one from a damaged store or file may not be.
    pub fn is_whole(&self) -> bool {
        let files: FxHashSet<FileId> = self.files.iter().map(|file| file.id).collect();
        let symbols: FxHashSet<SymbolId> = self.symbols.iter().map(|symbol| symbol.id).collect();
        let mut parts = self.symbols.iter().flat_map(|symbol| &symbol.parts);
        files.len() == self.files.len()
            && symbols.len() == self.symbols.len()
            && parts.all(|part| part.outline.is_whole() && part.scale > 0.0 && files.contains(&part.item.file))
    }

    pub fn file(&self, id: FileId) -> Option<&FileEntry> {
        self.files.iter().find(|file| file.id == id)
    }

    pub fn symbol(&self, id: SymbolId) -> Option<&Symbol> {
        self.symbols.iter().find(|symbol| symbol.id == id)
    }

    pub fn symbol_mut(&mut self, id: SymbolId) -> Option<&mut Symbol> {
        self.symbols.iter_mut().find(|symbol| symbol.id == id)
    }

    pub fn used_items(&self) -> impl Iterator<Item = &Item> {
        self.symbols.iter().flat_map(|symbol| &symbol.parts).map(|part| &part.item)
    }

    /// `AAPL.csv and news.csv`.
    pub fn title(&self) -> String {
        let mut names: Vec<_> = self.files.iter().take(FILES_IN_TITLE).map(|file| shortened(&file.name, 40)).collect();
        let others = self.files.len() - names.len();
        names.extend((others > 0).then(|| counted(others, "more file")));
        listed(&names)
    }

    /// Adds the files that are not here yet. Returns each one's id here.
    pub fn adopt_files<'a>(&mut self, files: impl IntoIterator<Item = &'a FileEntry>) -> FxHashMap<FileId, FileId> {
        let owned = |file: &FileEntry| (file.identity().0.to_owned(), file.name.clone());
        let mut places: FxHashMap<_, usize> = self.files.iter().map(owned).zip(0..).collect();
        let adopt = |file: &FileEntry| {
            let place = *places.entry(owned(file)).or_insert_with(|| {
                self.files.push(file.clone());
                self.files.len() - 1
            });
            self.files[place].is_partial &= file.is_partial;
            (file.id, self.files[place].id)
        };
        files.into_iter().map(adopt).collect()
    }

    /// Drops the files of which nothing is open any more.
    pub fn drop_unused_files(&mut self, reads: &Reads) {
        let removed: FxHashSet<&Item> = self.removed.iter().collect();
        let mut used: FxHashSet<FileId> = self.used_items().map(|item| item.file).collect();
        used.extend(self.format_1.iter().flat_map(Format1Decisions::files));
        let has_more = |file: &FileEntry| {
            let has_news = |read: &Rc<ReadFile>| read.other_items().any(|item| !removed.contains(item));
            // What could not be read this time may still hold something.
            let is_unknown = reads.get(&file.id).is_none_or(|read| !read.failures.is_empty());
            is_unknown || !file.failures.is_empty() || reads.get(&file.id).is_some_and(has_news)
        };
        used.extend(self.files.iter().filter(|file| !file.is_partial && has_more(file)).map(|file| file.id));
        self.files.retain(|file| used.contains(&file.id));
        self.removed.retain(|item| used.contains(&item.file));
    }
}

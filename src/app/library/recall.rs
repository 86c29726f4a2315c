//! What the user has decided before about the same files and the same jumps, looked up in their stored workspaces.
//! A workspace that came as a file is not consulted, since its decisions may be someone else's.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Library, Record};
use crate::app::workspace::{Contents, FileEntry, FileId, Item, SplitDecision, Symbol};
use crate::series::time::DAY;

/// Two files show the same jump if the opens after it differ by no more than this share.
const SAME_PRICE: f64 = 0.002;

/// A file's hash, and an item's place in it.
type ItemKey<'a> = (&'a str, &'a str, Option<&'a str>);

pub struct Recall<'a> {
    /// The latest first.
    records: Vec<&'a Record>,
    symbols: FxHashMap<ItemKey<'a>, (&'a Contents, &'a Symbol)>,
    /// By the number of the day.
    splits: FxHashMap<i64, Vec<SplitDecision>>,
}

fn key<'a>(hash: &'a str, item: &'a Item) -> ItemKey<'a> {
    (hash, &item.document, item.symbol.as_deref())
}

impl<'a> Recall<'a> {
    pub fn new(library: &'a Library) -> Self {
        let is_own = |record: &&Record| !record.workspace.contents.is_received && !record.workspace.contents.is_unread;
        let open = library.records.iter().filter(|record| library.is_open(record));
        let records = open.chain(library.stored().filter(|record| !library.is_open(record))).filter(is_own).collect();
        let mut recall = Self { records, symbols: FxHashMap::default(), splits: FxHashMap::default() };
        for contents in recall.records.iter().map(|record| &*record.workspace.contents) {
            let hashes: FxHashMap<FileId, &str> =
                contents.files.iter().filter_map(|file| Some((file.id, file.hash.as_deref()?))).collect();
            for symbol in &contents.symbols {
                for item in symbol.parts.iter().map(|part| &part.item) {
                    if let Some(hash) = hashes.get(&item.file) {
                        recall.symbols.entry(key(hash, item)).or_insert((contents, symbol));
                    }
                }
                for decision in symbol.splits.iter().rev() {
                    recall.splits.entry((decision.time / DAY).floor() as i64).or_default().push(*decision);
                }
            }
        }
        recall
    }

    /// The symbol that these prices were last part of.
    pub fn symbol(&self, file: &FileEntry, item: &Item) -> Option<(&'a Contents, &'a Symbol)> {
        let symbols: &FxHashMap<ItemKey<'_>, _> = &self.symbols;
        symbols.get(&key(file.hash.as_deref()?, item)).copied()
    }

    pub fn split(&self, (time, open): (f64, f64)) -> Option<SplitDecision> {
        let is_same =
            |decision: &&SplitDecision| decision.open.is_some_and(|known| (known / open - 1.0).abs() <= SAME_PRICE);
        let decision = self.splits.get(&((time / DAY).floor() as i64))?.iter().find(is_same)?;
        Some(SplitDecision { time, ..*decision })
    }

    /// The workspace that holds just these files.
    pub fn workspace(&self, files: &[FileEntry]) -> Option<&'a Record> {
        let wanted: FxHashSet<(&str, &str)> = files.iter().map(FileEntry::identity).collect();
        let is_same = |stored: &[FileEntry]| {
            stored.len() == wanted.len() && stored.iter().all(|file| wanted.contains(&file.identity()))
        };
        self.records.iter().copied().find(|record| is_same(&record.workspace.contents.files))
    }
}

//! What has been read of the workspace's files, and what the user's decisions make of it.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::inputs::{NewsFiles, Prices, Subject};
use super::jobs::Restore;
use super::reading::{FileToRead, ReadFile, ReadRows};
use super::transport::{Held, HeldId};
use super::workspace::{Contents, FileEntry, FileId, Item, JoinKind, JoinRequest, Reads, Symbol, SymbolId};
use super::{Shared, State};
use crate::analysis::Preprocessing;
use crate::analysis::scan::Now;
use crate::experts::Rating;
use crate::import::{Failure, ImportOptions, TableInfo};
use crate::join::{Closes, Conflict, Fit, Scaled, compare};
use crate::news::Article;
use crate::sorting::sort_by;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RowsKind {
    Headlines,
    Ratings,
}

pub struct OpenSymbol {
    pub id: SymbolId,
    pub subject: Rc<Subject>,
    /// Never empty.
    pub parts: Vec<Held<Prices>>,
    /// The file of each part.
    pub files: Vec<FileId>,
}

impl OpenSymbol {
    /// The time of the last bar of each of its files.
    pub(super) fn ends(&self) -> impl Iterator<Item = f64> {
        self.parts.iter().map(|part| part.columns.time.0.at(part.columns.time.0.count() - 1))
    }
}

/// Why a join that the user asked for has not been made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JoinDoubt {
    /// The newer prices are this many times the older.
    Ratio(f64),
    Conflict(Conflict),
}

pub struct OpenFiles {
    pub symbols: Vec<OpenSymbol>,
    pub articles: Vec<ReadRows<Article>>,
    pub ratings: Vec<ReadRows<Rating>>,
    /// The tables that have only times and other numbers.
    pub numbers: Vec<(Item, Rc<TableInfo>)>,
    /// The grade words that wait for the user to say what they mean, each after its key.
    pub unknown_grades: Vec<(String, String)>,
    pub doubts: Vec<(JoinRequest, JoinDoubt)>,
    /// What opened when it was stored, and did not this time.
    pub damage: Vec<(FileId, Failure)>,
    /// When the symbols were read, by which their data is fresh or stale.
    pub(super) read_at: Now,
    pub(super) news: Held<NewsFiles>,
    pub(super) reads: Reads,
    unread: Vec<FileId>,
    /// What the rest was made from.
    source: Option<(Shared<Contents>, Preprocessing)>,
}

impl Default for OpenFiles {
    fn default() -> Self {
        Self {
            symbols: Vec::new(),
            articles: Vec::new(),
            ratings: Vec::new(),
            numbers: Vec::new(),
            unknown_grades: Vec::new(),
            doubts: Vec::new(),
            damage: Vec::new(),
            read_at: Now::default(),
            news: Held::new(HeldId(0, 0), NewsFiles::default()),
            reads: Reads::default(),
            unread: Vec::new(),
            source: None,
        }
    }
}

impl OpenFiles {
    pub(super) fn is_read(&self) -> bool {
        self.unread.is_empty()
    }

    /// Whether every file has been read as it was when it was stored.
    pub(super) fn is_whole(&self) -> bool {
        self.source.is_some() && self.is_read() && self.damage.is_empty()
    }

    pub(super) fn insert(&mut self, file: ReadFile) {
        self.reads.insert(file.id, Rc::new(file));
        self.source = None;
    }

    /// Until it is made again, nothing is known of the workspace.
    pub(super) fn invalidate(&mut self) {
        self.source = None;
    }

    pub(super) fn forget_damaged(&mut self) {
        for (file, _) in &self.damage {
            self.reads.remove(file);
        }
        self.source = None;
    }

    /// The name of something that was removed from a file that is still open.
    pub fn name_of(&self, item: &Item) -> Option<&str> {
        let read = self.reads.get(&item.file)?;
        let articles = read.articles.iter().map(|rows| (&rows.item, &*rows.path));
        let mut rows = articles.chain(read.ratings.iter().map(|rows| (&rows.item, &*rows.path)));
        read.prices_of(item).map(|read| &*read.prices.about.name).or_else(|| Some(rows.find(|rows| rows.0 == item)?.1))
    }
}

impl State {
    /// The documents that did not open beside those that did.
    pub fn failures(&self) -> impl Iterator<Item = (FileId, &Failure)> {
        let files = self.workspace.contents.files.iter().filter(|file| !file.is_partial);
        files.flat_map(|file| file.failures.iter().map(|failure| (file.id, failure)))
    }

    pub(super) fn restore_job(&self) -> Option<Restore> {
        let unread: FxHashSet<&FileId> = self.open.unread.iter().collect();
        let to_read = |file: &FileEntry| {
            let (id, name, blob) = (file.id, file.name.clone(), self.library.blob(file)?.clone());
            let options = ImportOptions {
                this_year: self.this_year(),
                answers: file.answers.clone(),
                skipped: file.failures.iter().map(|failure| failure.file.clone()).collect(),
                ..ImportOptions::default()
            };
            Some((FileToRead { id, name, blob, needs_hash: file.hash.is_none() }, options))
        };
        let files = self.workspace.contents.files.iter().filter(|file| unread.contains(&file.id));
        let files: Vec<_> = files.map(to_read).collect::<Option<_>>()?;
        (!files.is_empty() && self.requests.fetching.is_none()).then_some(Restore { files })
    }

    pub(super) fn restored(&mut self, files: Vec<ReadFile>) {
        let contents = self.workspace.contents.clone();
        let entries: FxHashMap<FileId, &FileEntry> = contents.files.iter().map(|file| (file.id, file)).collect();
        let in_format_1: FxHashSet<FileId> = contents.format_1.iter().flat_map(|decisions| decisions.files()).collect();
        for mut read in files {
            let Some(entry) = entries.get(&read.id) else { continue };
            read.hash = read.hash.or_else(|| entry.hash.clone());
            // It counts as read with its answers even if the importer had no use for one, or it would be read for ever.
            if !in_format_1.contains(&read.id) {
                read.answers.clone_from(&entry.answers);
            }
            self.open.insert(read);
        }
        self.open.read_at = self.platform.now();
    }

    /// Makes the open symbols again if the files, the decisions or the choice of bars have changed.
    pub(super) fn refresh_open_files(&mut self) {
        let preprocessing = Preprocessing::new(&self.settings);
        let source = |state: &Self| Some((state.workspace.contents.clone(), preprocessing.clone()));
        if self.open.source == source(self) {
            return;
        }
        let (contents, open) = (self.workspace.contents.clone(), &mut self.open);
        let entries: FxHashMap<FileId, &FileEntry> = contents.files.iter().map(|file| (file.id, file)).collect();
        // Format 1 gave each file the answers about all of them.
        let is_current =
            |read: &ReadFile, entry: &FileEntry| read.answers == entry.answers || !contents.format_1.is_empty();
        open.reads.retain(|id, read| entries.get(id).is_some_and(|entry| is_current(read, entry)));
        let unread = contents.files.iter().filter(|file| file.is_worth_storing() && !open.reads.contains_key(&file.id));
        open.unread = unread.map(|file| file.id).collect();
        open.doubts.clear();
        let provisional = open.unread.is_empty().then(|| self.carry_out_waiting_decisions()).flatten();
        self.open.damage = damage(&self.workspace.contents, &self.open.reads);
        self.list_symbols(&provisional.unwrap_or_else(|| self.workspace.contents.clone()));
        self.list_rows();
        self.open.source = source(self);
    }

    /// Those that could not be made before the files had been read. Work in format 1 that has not come back whole stays
    /// as it is, and what there is of it is returned, only to be shown.
    fn carry_out_waiting_decisions(&mut self) -> Option<Shared<Contents>> {
        let (reads, mut contents) = (&self.open.reads, (*self.workspace.contents).clone());
        if !contents.format_1.is_empty() && !contents.resolve_format_1(reads) {
            return Some(Shared::new(contents));
        }
        // The user did not ask for these, so they must not make a damaged workspace be stored.
        if damage(&contents, reads).is_empty() {
            for file in contents.files.iter_mut().filter(|file| file.hash.is_none()) {
                file.hash = reads.get(&file.id).and_then(|read| read.hash.clone());
            }
            contents.add_unlisted(reads);
        }
        for request in contents.joins.clone() {
            match verify(&contents, request, reads) {
                Some(Ok(scales)) => {
                    contents.join(request, scales);
                    let place = &mut self.workspace.arrangement.place;
                    place.symbol = place.symbol.map(|shown| if shown == request.from { request.into } else { shown });
                }
                Some(Err(doubt)) => self.open.doubts.push((request, doubt)),
                None => {}
            }
        }
        if contents != *self.workspace.contents {
            contents.drop_unused_files(reads);
            self.workspace.contents = Shared::new(contents);
        }
        None
    }

    fn list_symbols(&mut self, contents: &Contents) {
        let reads = &self.open.reads;
        let open = |symbol: &Symbol| {
            let read: Vec<_> = symbol.parts.iter().filter_map(|part| Some((part.read(reads)?, part.scale))).collect();
            let mut preprocessing = Preprocessing::new(&self.settings);
            (preprocessing.jumps, preprocessing.clock) = (symbol.answered_jumps(), symbol.clock);
            let subject = Subject {
                name: symbol.name.clone(),
                parts: read.iter().map(|(read, scale)| (read.prices.reference(), *scale)).collect(),
                preprocessing,
            };
            let (parts, files) = read.iter().map(|(read, _)| (read.prices.clone(), read.item.file)).unzip();
            (!read.is_empty()).then(|| OpenSymbol { id: symbol.id, subject: Rc::new(subject), parts, files })
        };
        self.open.symbols = contents.symbols.iter().filter_map(open).collect();
        if self.open.symbols.is_empty() {
            (self.screen.shown, self.screen.visible) = Default::default();
        }
    }

    fn list_rows(&mut self) {
        let (contents, open) = (&self.workspace.contents, &mut self.open);
        let removed: FxHashSet<&Item> = contents.removed.iter().collect();
        let files =
            || contents.files.iter().filter(|file| !file.is_partial).filter_map(|file| open.reads.get(&file.id));
        open.articles =
            files().flat_map(|read| &read.articles).filter(|rows| !removed.contains(&rows.item)).cloned().collect();
        open.ratings =
            files().flat_map(|read| &read.ratings).filter(|rows| !removed.contains(&rows.item)).cloned().collect();
        open.numbers =
            files().flat_map(|read| read.numbers()).filter(|table| !removed.contains(&table.0)).cloned().collect();

        let words = open.ratings.iter().flat_map(|rows| &rows.unusual_grades);
        open.unknown_grades = words.filter(|(key, _)| !contents.preferences.grades.is_answered(key)).cloned().collect();
        sort_by(&mut open.unknown_grades, Ord::cmp);
        open.unknown_grades.dedup_by(|a, b| a.0 == b.0);

        let news = NewsFiles {
            articles: open.articles.iter().map(|rows| rows.rows.clone()).collect(),
            ratings: open.ratings.iter().map(|rows| rows.rows.clone()).collect(),
            preferences: contents.preferences.without_setups(),
        };
        if news != *open.news {
            open.news = Held::new(HeldId(self.jobs.new_number(), 0), news);
        }
    }
}

fn damage(contents: &Contents, reads: &Reads) -> Vec<(FileId, Failure)> {
    let mut damage = Vec::new();
    for (file, read) in contents.files.iter().filter_map(|file| Some((file, reads.get(&file.id)?))) {
        let is_new = |failure: &&Failure| file.failures.iter().all(|known| known.file != failure.file);
        damage.extend(read.failures.iter().filter(is_new).map(|failure| (file.id, failure.clone())));
    }
    let failed: FxHashSet<FileId> = damage.iter().map(|entry| entry.0).collect();
    for symbol in &contents.symbols {
        let is_gone = |file: &FileId| reads.contains_key(file) && !failed.contains(file);
        let lost = symbol.parts.iter().find(|part| part.read(reads).is_none() && is_gone(&part.item.file));
        if let Some(file) = lost.and_then(|part| contents.file(part.item.file)) {
            let message = format!("{}: it no longer gives the bars of {}.", file.name, symbol.name);
            damage.push((file.id, Failure { file: file.name.clone(), line: None, message, correctable: true }));
        }
    }
    damage
}

/// What each of the two symbols' prices must be multiplied by. None if a file of either could not be read.
fn verify(contents: &Contents, request: JoinRequest, reads: &Reads) -> Option<Result<[f64; 2], JoinDoubt>> {
    let (into, from) = (contents.symbol(request.into)?, contents.symbol(request.from)?);
    if request.kind == JoinKind::Replace {
        return Some(Ok([1.0; 2]));
    }
    let parts = |symbol: &Symbol| -> Option<Vec<_>> {
        let mut parts: Vec<_> = symbol
            .parts
            .iter()
            .map(|part| Some((part.read(reads)?.prices.clone(), part.scale)))
            .collect::<Option<_>>()?;
        sort_by(&mut parts, |a, b| b.0.end().total_cmp(&a.0.end()));
        Some(parts).filter(|parts| !parts.is_empty())
    };
    let (first, second) = (parts(into)?, parts(from)?);
    // The older bars must match the newer where those begin; of two files that hold that bar, the newer counts.
    let mut earliest: Option<(f64, f64)> = None;
    for ((a, a_scale), (b, b_scale)) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
        match compare(&Scaled(&**a, *a_scale), &Scaled(&**b, *b_scale)) {
            Err(conflict) => return Some(Err(JoinDoubt::Conflict(conflict))),
            Ok(Fit::Overlap { ratio, since, .. }) if earliest.is_none_or(|(known, _)| since < known) => {
                earliest = Some((since, ratio.unwrap_or(1.0)));
            }
            Ok(_) => {}
        }
    }
    let ratio = earliest.map_or(1.0, |(_, ratio)| ratio);
    let (newer_over_older, scales) =
        if second[0].0.end() >= first[0].0.end() { (ratio, [ratio, 1.0]) } else { (1.0 / ratio, [1.0, 1.0 / ratio]) };
    Some(match request.kind {
        _ if ratio == 1.0 => Ok([1.0; 2]),
        JoinKind::ScaleAndJoin => Ok(scales),
        _ => Err(JoinDoubt::Ratio(newer_over_older)),
    })
}

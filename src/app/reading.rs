//! Reading one file in a worker, and what the page is given of it.

use std::cell::{Cell, RefCell};
use std::io;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::context::Context;
use super::inputs::Prices;
use super::transport::{Blob, Held, Packed};
use super::workspace::{FileEntry, FileId, Item, content_hash};
use crate::dated::DatedFile;
use crate::experts::Grades;
use crate::experts::Rating;
use crate::import::{
    Allowance, Answer, Bytes, Failure, Holds, ImportOptions, Imported, Input, Note, Question, TableInfo, import,
};
use crate::join::Outline;
use crate::news::Article;
use crate::series::Direction;
use crate::task::{Progress, yield_now};

/// The page takes in this many symbols, or files without any, in a few milliseconds.
const READ_AT_ONCE: usize = 50;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FileToRead {
    pub id: FileId,
    pub name: String,
    pub blob: Blob,
    pub needs_hash: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ReadPrices {
    pub item: Item,
    pub prices: Held<Prices>,
    pub outline: Outline,
}

/// A document of headlines or ratings. Only a worker unpacks its rows.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct ReadRows<T> {
    pub item: Item,
    pub path: String,
    pub notes: Vec<Note>,
    /// False for a feed, which has no columns to choose.
    pub is_table: bool,
    /// The grade words that have no built-in meaning, each after its key.
    pub unusual_grades: Vec<(String, String)>,
    pub rows: Packed<DatedFile<T>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ReadFile {
    pub id: FileId,
    /// None if the file could not be read to its end. A worker also leaves out one that the page knows.
    pub hash: Option<String>,
    pub prices: Vec<ReadPrices>,
    /// The places of the prices, in the order of their items.
    by_item: Vec<usize>,
    pub articles: Vec<ReadRows<Article>>,
    pub ratings: Vec<ReadRows<Rating>>,
    pub terms: Vec<(String, Direction)>,
    pub tables: Vec<(Item, Rc<TableInfo>)>,
    pub failures: Vec<Failure>,
    /// The answers that it was read with.
    pub answers: Vec<Answer>,
}

impl ReadPrices {
    /// The time of each jump that may be a split, and the open after it.
    pub fn jumps(&self) -> impl Iterator<Item = (f64, f64)> {
        self.prices.about.splits.iter().map(|split| (split.time, self.prices.columns.open.0.at(split.bar as usize)))
    }
}

impl ReadFile {
    pub fn prices_of(&self, item: &Item) -> Option<&ReadPrices> {
        let key = |place: &usize| (&self.prices[*place].item.document, &self.prices[*place].item.symbol);
        let found = self.by_item.binary_search_by(|place| key(place).cmp(&(&item.document, &item.symbol)));
        Some(&self.prices[self.by_item[found.ok()?]])
    }

    pub fn table(&self, path: &str) -> Option<&Rc<TableInfo>> {
        self.tables.iter().map(|(_, table)| table).find(|table| table.path == path)
    }

    /// Its tables that have only times and other numbers.
    pub fn numbers(&self) -> impl Iterator<Item = &(Item, Rc<TableInfo>)> {
        self.tables.iter().filter(|(_, table)| table.parse_options.holds == Holds::Numbers)
    }

    pub fn refuse_numbers(&mut self) {
        for (_, table) in self.tables.extract_if(.., |(_, table)| table.parse_options.holds == Holds::Numbers) {
            let message = format!(
                "{}: it has times and numbers, but no open, high, low and close. Open prices first, and its columns can be used beside them.",
                table.path
            );
            self.failures.push(Failure { file: table.path.clone(), line: None, message, correctable: true });
        }
    }

    /// Its documents of headlines, ratings and other numbers.
    pub fn other_items(&self) -> impl Iterator<Item = &Item> {
        let news = self.articles.iter().map(|rows| &rows.item).chain(self.ratings.iter().map(|rows| &rows.item));
        news.chain(self.numbers().map(|(item, _)| item))
    }

    /// Stands for a file that is no longer there.
    pub fn missing(file: &FileEntry) -> Self {
        let message = format!(
            "{}: it is not in this browser's storage, as happens in a private window. Add it again.",
            file.name
        );
        let failure = Failure { file: file.name.clone(), line: None, message, correctable: false };
        Self { id: file.id, failures: vec![failure], answers: file.answers.clone(), ..Self::default() }
    }

    pub fn has_items(&self) -> bool {
        !self.prices.is_empty() || self.other_items().next().is_some()
    }

    /// The same file as another workspace's entry.
    pub fn with_id(mut self, id: FileId) -> Self {
        self.id = id;
        self.prices.iter_mut().for_each(|prices| prices.item.file = id);
        self.articles.iter_mut().for_each(|rows| rows.item.file = id);
        self.ratings.iter_mut().for_each(|rows| rows.item.file = id);
        self.tables.iter_mut().for_each(|(item, _)| item.file = id);
        self
    }
}

/// The files that the page has yet to be sent. It takes them in a part at a time, while the worker reads on.
#[derive(Default)]
pub struct Unsent {
    pub files: Vec<ReadFile>,
    count: usize,
}

impl Unsent {
    /// Gives them all back once they are enough for a part.
    pub fn add(&mut self, file: ReadFile) -> Option<Vec<ReadFile>> {
        self.count += file.prices.len().max(1);
        self.files.push(file);
        (self.count >= READ_AT_ONCE).then(|| std::mem::take(self).files)
    }
}

/// A file that has been read, still in the worker's own form.
pub struct Parsed<'a> {
    file: &'a FileToRead,
    hash: Option<String>,
    pub imported: Imported,
}

pub async fn read_file<'a>(
    file: &'a FileToRead,
    bytes: Rc<dyn Bytes>,
    options: &ImportOptions,
    allowance: &mut Allowance,
    progress: &Progress,
) -> Result<Parsed<'a>, Box<Question>> {
    let hashing = file.needs_hash.then(|| Rc::new(Hashing::new(bytes.clone())));
    let input = Input { name: file.name.clone(), bytes: hashing.clone().map_or(bytes, |hashing| hashing) };
    let imported = import(&input, options, allowance, progress).await?;
    let hash =
        match hashing.filter(|_| options.review.is_none() && input.bytes.size() <= crate::import::limits::TEXT_BYTES) {
            Some(hashing) => hashing.finish().await.ok(),
            None => None,
        };
    Ok(Parsed { file, hash, imported })
}

impl<'a> Parsed<'a> {
    /// A stored file that this release finds ambiguous waits for the user like one that failed.
    pub fn unanswered(file: &'a FileToRead, question: &Question) -> Self {
        let message = format!("{}: {}", question.path, question.text);
        let failure = Failure { file: question.path.clone(), line: None, message, correctable: true };
        Self { file, hash: None, imported: Imported { failures: vec![failure], ..Imported::default() } }
    }

    pub fn hand_over(self, context: &Context) -> ReadFile {
        let Imported { sources, articles, ratings, terms, tables, failures, used } = self.imported;
        let mut in_document: FxHashMap<String, usize> = FxHashMap::default();
        sources.iter().for_each(|source| *in_document.entry(source.about.origin.path.clone()).or_default() += 1);
        let mut repeats: FxHashMap<Item, usize> = FxHashMap::default();
        let prices = sources.into_iter().map(|source| {
            let path = &source.about.origin.path;
            let mut item = item(self.file, path);
            item.symbol = (in_document[path] > 1).then(|| source.about.name.clone());
            let repeat = *repeats.entry(item.clone()).and_modify(|count| *count += 1).or_insert(1);
            item.symbol = item.symbol.map(|name| if repeat > 1 { format!("{name} ({repeat})") } else { name });
            ReadPrices { item, outline: Outline::of(&source), prices: context.keep(source) }
        });
        let prices: Vec<ReadPrices> = prices.collect();
        let mut by_item: Vec<usize> = (0..prices.len()).collect();
        by_item.sort_unstable_by_key(|&place| (&prices[place].item.document, &prices[place].item.symbol, place));
        let grades =
            |file: &DatedFile<Rating>| Grades::default().unknown(file.rows.iter().map(|rating| &*rating.grade));
        ReadFile {
            id: self.file.id,
            hash: self.hash,
            prices,
            by_item,
            articles: articles.iter().map(|rows| read_rows(self.file, rows, Vec::new(), &tables)).collect(),
            ratings: ratings.iter().map(|rows| read_rows(self.file, rows, grades(rows), &tables)).collect(),
            terms,
            tables: tables.into_iter().map(|table| (item(self.file, &table.path), Rc::new(table))).collect(),
            failures,
            answers: used,
        }
    }
}

fn item(file: &FileToRead, path: &str) -> Item {
    Item { file: file.id, document: path.strip_prefix(&*file.name).unwrap_or(path).into(), symbol: None }
}

fn read_rows<T: Serialize + DeserializeOwned>(
    file: &FileToRead,
    rows: &DatedFile<T>,
    unusual_grades: Vec<(String, String)>,
    tables: &[TableInfo],
) -> ReadRows<T> {
    let (path, notes) = (rows.path.clone(), rows.notes.clone());
    let is_table = tables.iter().any(|table| table.path == path);
    ReadRows { item: item(file, &path), path, notes, is_table, unusual_grades, rows: Packed::new(rows) }
}

/// Hashes a file as the importer goes through it, since a browser takes as long to read a file as we do to parse it.
struct Hashing {
    bytes: Rc<dyn Bytes>,
    hasher: RefCell<Xxh3>,
    hashed: Cell<u64>,
}

impl Hashing {
    fn new(bytes: Rc<dyn Bytes>) -> Self {
        Self { bytes, hasher: RefCell::default(), hashed: Cell::new(0) }
    }

    /// Reads whatever the importer skipped.
    async fn finish(&self) -> io::Result<String> {
        let mut buffer = vec![0; (self.size() - self.hashed.get()).min(1 << 18) as usize];
        while self.hashed.get() < self.size() {
            if self.read_at(self.hashed.get(), &mut buffer)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            yield_now().await;
        }
        Ok(content_hash(&self.hasher.borrow()))
    }
}

impl Bytes for Hashing {
    fn size(&self) -> u64 {
        self.bytes.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read_at(offset, buffer)?;
        let end = offset + count as u64;
        if (offset..end).contains(&self.hashed.get()) {
            self.hasher.borrow_mut().update(&buffer[(self.hashed.replace(end) - offset) as usize..count]);
        }
        Ok(count)
    }
}

//! The stored stories: CSV files with one line for each.

use std::collections::BTreeMap;

use itertools::Itertools;
use jiff::Timestamp;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use url::Url;

use super::Error;
use super::folder::Folder;
use crate::dated::Stamp;
use crate::export::as_text;
use crate::import::FeedItem;
use crate::news::stories::COPIES_WITHIN;
use crate::news::{Article, web_link};
use crate::series::time;

const HEADER: &str = "time,symbol,source,headline,body,link,stated,first_seen\n";
/// A third of what the page takes in one file of headlines.
const MOST_FILE_BYTES: usize = 32_000_000;

/// One line of a file.
#[derive(Serialize, Deserialize)]
pub struct Story {
    /// When it counts from, in UTC.
    time: String,
    /// Tickers with spaces between them.
    symbol: String,
    source: String,
    headline: String,
    pub body: String,
    pub link: String,
    stated: String,
    first_seen: String,
}

impl Story {
    pub fn new(item: &FeedItem, feed: &Url, seen: Timestamp) -> Self {
        let link = feed.join(&item.link).ok().filter(|_| !item.link.is_empty());
        let stated =
            item.when.and_then(Stamp::instant).and_then(|instant| Timestamp::from_millisecond(instant as i64).ok());
        Self {
            time: format!("{:.0}", stated.map_or(seen, |stated| stated.min(seen))),
            symbol: String::new(),
            source: Some(&*item.source)
                .filter(|source| !source.is_empty())
                .or(feed.host_str())
                .unwrap_or_default()
                .into(),
            headline: item.title.clone(),
            body: item.summary.clone(),
            link: link.map(|link| web_link(link.as_str())).unwrap_or_default(),
            stated: item.when.map(|when| time::iso(when.time, when.offset)).unwrap_or_default(),
            first_seen: format!("{seen:.0}"),
        }
    }

    fn to_article(&self) -> Article {
        let time = self.time.parse().map_or(0.0, |time: Timestamp| time.as_millisecond() as f64);
        let [headline, body, source] = [&self.headline, &self.body, &self.source].map(String::clone);
        Article {
            when: Stamp { time, offset: Some(0) },
            headline,
            body,
            source,
            symbol: String::new(),
            link: String::new(),
        }
    }

    fn to_line(&self) -> Vec<u8> {
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        writer.serialize(self).expect("text can be written to memory");
        writer.into_inner().expect("text can be written to memory")
    }

    /// The same for two links that differ only in where the reader came from.
    fn link_key(&self) -> Option<String> {
        let link = Url::parse(&self.link).ok()?;
        let is_tracking =
            |name: &str| name.starts_with("utm_") || [".tsrc", "fbclid", "gclid", "ncid", "oc"].contains(&name);
        let query =
            link.query_pairs().filter(|(name, _)| !is_tracking(name)).map(|(name, value)| format!("{name}={value}"));
        Some(format!(
            "{}?{}#{}",
            &link[url::Position::BeforeHost..url::Position::AfterPath],
            query.format("&"),
            link.fragment().unwrap_or("")
        ))
    }

    fn headline_key(&self) -> String {
        let [headline, _] = Article { body: String::new(), ..self.to_article() }.story_words();
        headline.iter().map(|word| &word.text).join(" ")
    }
}

/// What is kept in memory of a stored story.
struct Entry {
    file: usize,
    row: usize,
    time: f64,
    stated: String,
    source: String,
    tickers: Vec<String>,
}

#[derive(Default)]
pub struct Stories {
    /// Whether the folder had none, so that whatever is remembered of the feeds is of no use.
    pub is_new: bool,
    entries: Vec<Entry>,
    by_link: FxHashMap<String, usize>,
    by_headline: FxHashMap<String, Vec<usize>>,
    /// The number, the rows and the bytes of the file that is being added to.
    latest: (usize, usize, usize),
    /// By file, the entries that have gained a symbol since they were written.
    changed: BTreeMap<usize, Vec<usize>>,
}

fn file_name(number: usize) -> String {
    format!("news-{number:04}.csv")
}

/// Its stories and its size. A last line that was cut short is taken off; its feed is not yet marked as seen.
fn read_file(folder: &Folder, number: usize) -> Result<(Vec<Story>, usize), Error> {
    let name = file_name(number);
    let mut bytes = folder.read(&name)?.unwrap_or_default();
    let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let damaged = |cause: String| Error::Content(folder.path.join(&name), cause);
    if !bytes.trim_ascii_start().starts_with(HEADER.trim_end().as_bytes()) {
        return Err(damaged("it is not one of the collector's files. Move it elsewhere.".into()));
    }
    if whole < bytes.len() {
        let last: Option<Story> =
            csv::Reader::from_reader(&[HEADER.as_bytes(), &bytes[whole..]].concat()[..]).deserialize().flatten().next();
        // An editor may have dropped only the line break.
        match last.filter(|story| story.first_seen.ends_with('Z')) {
            Some(_) => bytes.push(b'\n'),
            None => bytes = [&bytes[..whole], HEADER.as_bytes()][usize::from(whole == 0)].into(),
        }
        folder.replace(&name, &bytes)?;
    }
    let stories = csv::Reader::from_reader(&bytes[..]).deserialize().try_collect();
    Ok((stories.map_err(|error: csv::Error| damaged(error.to_string()))?, bytes.len()))
}

impl Stories {
    pub fn read(folder: &Folder) -> Result<Self, Error> {
        let number = |name: &String| {
            name.strip_prefix("news-")?.strip_suffix(".csv")?.parse().ok().filter(|&number| file_name(number) == *name)
        };
        let mut stories = Self::default();
        for file in folder.names()?.iter().filter_map(number).sorted() {
            let (rows, bytes) = read_file(folder, file)?;
            rows.iter().enumerate().for_each(|(row, story)| stories.index(story, file, row));
            stories.latest = (file, rows.len(), bytes);
        }
        Ok(Self { is_new: stories.entries.is_empty(), ..stories })
    }

    fn index(&mut self, story: &Story, file: usize, row: usize) {
        let tickers = story.symbol.split_whitespace().map(String::from).collect();
        self.by_link.extend(story.link_key().map(|key| (key, self.entries.len())));
        self.by_headline.entry(story.headline_key()).or_default().push(self.entries.len());
        self.entries.push(Entry {
            file,
            row,
            time: story.to_article().when.time,
            stated: story.stated.clone(),
            source: story.source.clone(),
            tickers,
        });
    }

    /// The stored story that this one repeats. `ticker` is that of its feed, if that has one.
    pub fn find(&self, story: &Story, ticker: Option<&String>) -> Option<usize> {
        let (time, key, source) = (story.to_article().when.time, story.link_key(), as_cell(&story.source));
        // A headline such as “8-K - Current report” comes again and again, and is another story each time.
        let is_same = |entry: &Entry| {
            let is_copy = (key.is_none() || entry.source != source)
                && ticker.is_none_or(|ticker| entry.tickers.contains(ticker))
                && (entry.time - time).abs() <= COPIES_WITHIN;
            is_copy || (entry.stated == story.stated && (key.is_none() || story.time != story.first_seen))
        };
        let by_headline = || {
            self.by_headline.get(&story.headline_key())?.iter().copied().rfind(|&entry| is_same(&self.entries[entry]))
        };
        key.as_ref().and_then(|key| self.by_link.get(key).copied()).or_else(by_headline)
    }

    /// `known` is what [`Self::find`] gave. Returns the story as an article, and the tickers to which it is new.
    pub fn add<'a>(
        &mut self,
        mut story: Story,
        known: Option<usize>,
        tickers: impl Iterator<Item = &'a str>,
        folder: &Folder,
    ) -> Result<(Article, Vec<String>), Error> {
        let (article, mut tickers) = (story.to_article(), tickers.map(String::from).collect_vec());
        if let Some(known) = known {
            let entry = &mut self.entries[known];
            tickers.retain(|ticker| !entry.tickers.contains(ticker));
            entry.tickers.extend(tickers.clone());
            if !tickers.is_empty() {
                self.changed.entry(entry.file).or_default().push(known);
            }
            return Ok((article, tickers));
        }
        story.symbol = tickers.join(" ");
        [&mut story.source, &mut story.headline, &mut story.body].into_iter().for_each(|text| *text = as_cell(text));
        let (line, (file, rows, bytes)) = (story.to_line(), self.latest);
        self.latest = if file == 0 || bytes + line.len() > MOST_FILE_BYTES {
            folder.replace(&file_name(file + 1), &[HEADER.as_bytes(), &line].concat())?;
            (file + 1, 1, line.len())
        } else {
            folder.append(&file_name(file), &line)?;
            (file, rows + 1, bytes + line.len())
        };
        self.index(&story, self.latest.0, self.latest.1 - 1);
        Ok((article, tickers))
    }

    /// A story that turns up for a further symbol keeps its one line, so its file is written anew.
    pub fn write_added_symbols(&mut self, folder: &Folder) -> Result<(), Error> {
        for (file, entries) in std::mem::take(&mut self.changed) {
            let (mut rows, _) = read_file(folder, file)?;
            for entry in entries.into_iter().map(|entry| &self.entries[entry]) {
                rows.get_mut(entry.row).into_iter().for_each(|story| story.symbol = entry.tickers.join(" "));
            }
            let lines = std::iter::once(HEADER.into()).chain(rows.iter().map(Story::to_line));
            folder.replace(&file_name(file), &lines.concat())?;
        }
        self.is_new = false;
        Ok(())
    }
}

/// Text that no spreadsheet takes for a formula. A semicolon ends a clause for the term list, and so does a comma.
fn as_cell(text: &str) -> String {
    as_text(&text.replace(';', ","))
}

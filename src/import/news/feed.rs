//! RSS and Atom feeds.
//!
//! The crates feed-rs and rss refuse a whole feed for one bare `&`. feed-rs also drops a time's offset, and
//! atom_syndication takes a time with no zone for UTC, and either would let a headline count too early. So this reads
//! the XML's events, and the importer's own reader takes the dates.

use std::io::Read;

use quick_xml::XmlVersion;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};

use super::html::plain_text;
use crate::dated::{DatedFile, Stamp};
use crate::import::cells::date::DateReader;
use crate::import::containers::document::Document;
use crate::import::error::{Cause, Fault};
use crate::import::limits;
use crate::import::notes::Note;
use crate::import::parse_options::DateStyle;
use crate::news::{Article, web_link};
use crate::words::{counted, shortened};

#[derive(Clone, Debug)]
pub struct FeedItem {
    pub when: Option<Stamp>,
    pub title: String,
    pub summary: String,
    pub source: String,
    /// As it is written, which may be relative to the feed's address.
    pub link: String,
}

impl FeedItem {
    pub fn into_article(self, when: Stamp) -> Article {
        let Self { title, summary, source, link, .. } = self;
        Article { when, headline: title, body: summary, source, symbol: String::new(), link: web_link(&link) }
    }
}

/// The articles, if the document is a feed.
pub fn read(document: &mut Document, this_year: i16) -> Result<Option<DatedFile<Article>>, Fault> {
    let Some(items) = items(document, this_year)? else { return Ok(None) };
    let article = |item: FeedItem| item.when.filter(|_| !item.title.is_empty()).map(|when| item.into_article(when));
    let (count, rows) = (items.len(), items.into_iter().filter_map(article).collect::<Vec<_>>());
    if rows.is_empty() || rows.len() > limits::DATED_ROWS {
        return Err(if rows.is_empty() { Cause::NoDatedRows } else { Cause::ManyDatedRows }.into());
    }
    let skipped = count - rows.len();
    let notes = (skipped > 0)
        .then(|| Note::general(format!("Skipped {} with no title or no usable date.", counted(skipped, "item"))));
    Ok(Some(DatedFile { path: document.path.clone(), notes: notes.into_iter().collect(), rows }))
}

/// None if the document is no feed.
pub fn items(document: &mut Document, this_year: i16) -> Result<Option<Vec<FeedItem>>, Fault> {
    let (mut source, mut bytes) = (document.text()?, Vec::new());
    source.by_ref().take(2048).read_to_end(&mut bytes)?;
    let start = String::from_utf8_lossy(&bytes);
    if !start.trim_start().starts_with('<') || !["<rss", "<feed", "<rdf:RDF"].iter().any(|root| start.contains(root)) {
        return Ok(None);
    }
    if source.take(limits::DATED_FILE_BYTES).read_to_end(&mut bytes)? as u64 == limits::DATED_FILE_BYTES {
        return Err(Cause::TooLarge(limits::DATED_FILE_BYTES).into());
    }
    let (feed_title, items) = fields(&String::from_utf8_lossy(&bytes)).map_err(Fault::unreadable)?;
    let mut dates = DateReader::new(DateStyle::Plain, this_year);
    let item = |item: &Fields| {
        let named = |name: &&str| item.iter().find(|field| field.0 == *name && !field.1.trim().is_empty());
        let field = |names: &[&str]| names.iter().find_map(named).map_or("", |field| field.1.trim());
        let text = |html: &str, most: usize| shortened(&plain_text(html), most);
        let source = Some(field(&["source"])).filter(|source| !source.is_empty()).unwrap_or(&feed_title);
        FeedItem {
            when: dates.read_with_zone(field(&["pubDate", "published", "date", "updated"]).as_bytes(), None),
            title: text(field(&["title"]), 1000),
            summary: text(field(&["description", "summary", "content", "encoded"]), limits::BODY_LETTERS),
            source: text(source, 80),
            link: field(&["link"]).into(),
        }
    };
    Ok(Some(items.iter().map(item).collect()))
}

/// The name and text of each element directly inside an item.
type Fields = Vec<(String, String)>;

/// Atom gives the article's address as an attribute, among links of other kinds.
fn atom_link(element: &BytesStart<'_>) -> Option<String> {
    let attribute = |name: &str| {
        Some(element.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
    };
    attribute("href").filter(|_| attribute("rel").is_none_or(|kind| kind == "alternate"))
}

/// The feed's own title, and its items.
fn fields(text: &str) -> Result<(String, Vec<Fields>), quick_xml::Error> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    reader.config_mut().expand_empty_elements = true;
    let (mut title, mut items, mut open) = (String::new(), Vec::<Fields>::new(), Vec::<String>::new());
    let is_item = |name: &String| name == "item" || name == "entry";
    loop {
        let piece = match reader.read_event()? {
            Event::Eof => return Ok((title, items)),
            Event::Start(element) => {
                open.push(element.local_name().as_ref().into());
                match (&open[..], items.last_mut()) {
                    ([.., name], _) if is_item(name) => items.push(Vec::new()),
                    ([.., parent, name], Some(item)) if is_item(parent) => {
                        item.push((name.clone(), atom_link(&element).unwrap_or_default()));
                    }
                    _ => {}
                }
                continue;
            }
            Event::End(_) => {
                open.pop();
                continue;
            }
            Event::Text(text) => text.into_inner().into_owned(),
            Event::CData(text) => text.into_inner().into_owned(),
            Event::GeneralRef(reference) => match reference.resolve_char_ref() {
                Ok(Some(letter)) => letter.into(),
                _ => {
                    // One of HTML's own is decoded with the rest of the HTML.
                    let name = reference.into_inner();
                    resolve_predefined_entity(&name).map_or_else(|| format!("&{name};"), String::from)
                }
            },
            _ => continue,
        };
        match (&open[..], items.last_mut().and_then(|item| item.last_mut())) {
            // Atom's source holds a whole feed's details.
            ([.., parent, name], _) if parent == "source" && name != "title" => {}
            (path, Some(field)) if path.iter().take(4).rev().skip(1).any(is_item) => field.1 += &piece,
            ([.., parent, name], _) if name == "title" && (parent == "channel" || parent == "feed") => title += &piece,
            _ => {}
        }
    }
}

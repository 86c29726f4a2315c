//! Saved RSS and Atom feeds.

use std::io::Read;

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::Event;

use crate::dated::DatedFile;
use crate::import::cells::date::DateReader;
use crate::import::containers::document::Document;
use crate::import::error::{Cause, Fault};
use crate::import::limits;
use crate::import::notes::Note;
use crate::import::parse_options::DateStyle;
use crate::news::Article;
use crate::words::{counted, shortened};

/// The articles, if the document is a feed.
pub fn read(document: &mut Document, this_year: i16) -> Result<Option<DatedFile<Article>>, Fault> {
    let (path, mut bytes) = (document.path.clone(), Vec::new());
    let mut source = document.text()?;
    source.by_ref().take(2048).read_to_end(&mut bytes)?;
    let start = String::from_utf8_lossy(&bytes);
    if !start.trim_start().starts_with('<') || !["<rss", "<feed", "<rdf:RDF"].iter().any(|root| start.contains(root)) {
        return Ok(None);
    }
    if source.take(limits::DATED_FILE_BYTES).read_to_end(&mut bytes)? as u64 == limits::DATED_FILE_BYTES {
        return Err(Cause::TooLarge(limits::DATED_FILE_BYTES).into());
    }
    let text = String::from_utf8_lossy(&bytes);
    let (feed_title, items) = items(&text).map_err(Fault::unreadable)?;
    let mut dates = DateReader::new(DateStyle::Plain, this_year);
    let mut article = |item: &Fields| {
        let field = |names: &[&str]| {
            names.iter().find_map(|name| item.iter().find(|field| field.0 == *name)).map_or("", |field| field.1.trim())
        };
        let source = Some(field(&["source"])).filter(|source| !source.is_empty()).unwrap_or(&feed_title);
        Some(Article {
            when: dates.read_with_zone(field(&["pubDate", "published", "date", "updated"]).as_bytes(), None)?,
            headline: Some(shortened(&without_markup(field(&["title"])), 1000))
                .filter(|headline| !headline.is_empty())?,
            body: shortened(
                &without_markup(field(&["description", "summary", "content", "encoded"])),
                limits::BODY_LETTERS,
            ),
            source: shortened(source, 80),
            symbol: String::new(),
        })
    };
    let rows: Vec<Article> = items.iter().filter_map(&mut article).collect();
    if rows.is_empty() || rows.len() > limits::DATED_ROWS {
        return Err(if rows.is_empty() { Cause::NoDatedRows } else { Cause::ManyDatedRows }.into());
    }
    let skipped = items.len() - rows.len();
    let notes = (skipped > 0)
        .then(|| Note::general(format!("Skipped {} with no title or no usable date.", counted(skipped, "item"))));
    Ok(Some(DatedFile { path, notes: notes.into_iter().collect(), rows }))
}

/// The name and text of each element directly inside an item.
type Fields = Vec<(String, String)>;

/// The feed's own title, and its items.
fn items(text: &str) -> Result<(String, Vec<Fields>), quick_xml::Error> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    let (mut title, mut items, mut open) = (String::new(), Vec::<Fields>::new(), Vec::<String>::new());
    let is_item = |name: &String| name == "item" || name == "entry";
    loop {
        let piece = match reader.read_event()? {
            Event::Eof => return Ok((title.trim().into(), items)),
            Event::Start(element) => {
                open.push(element.local_name().as_ref().into());
                match (&open[..], items.last_mut()) {
                    ([.., name], _) if is_item(name) => items.push(Vec::new()),
                    ([.., parent, name], Some(item)) if is_item(parent) => item.push((name.clone(), String::new())),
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
                _ => resolve_predefined_entity(&reference.into_inner()).unwrap_or(" ").into(),
            },
            _ => continue,
        };
        match (&open[..], items.last_mut().and_then(|item| item.last_mut())) {
            (path, Some(field)) if path.iter().take(4).rev().skip(1).any(is_item) => field.1 += &piece,
            ([.., parent, name], _) if name == "title" && (parent == "channel" || parent == "feed") => title += &piece,
            _ => {}
        }
    }
}

/// Feeds carry HTML in their texts. Its tags would only be noise among the words.
fn without_markup(html: &str) -> String {
    let mut pieces = html.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece
            .split_once('>')
            .filter(|_| piece.starts_with(|first: char| first.is_ascii_alphabetic() || first == '/'))
        {
            Some((_, after)) => text.extend([" ", after]),
            None => text.extend(["<", piece]),
        }
    }
    let text = quick_xml::escape::unescape_with(&text, |name| resolve_predefined_entity(name).or(Some(" ")))
        .unwrap_or((&text).into());
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

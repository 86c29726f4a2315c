//! The text of an article's page, without its menus and advertisements.

use dom_smoothie::{Config, Readability, TextMode};
use encoding_rs::Encoding;

use super::client::Fetched;
use crate::import::{encoding_of, limits};
use crate::words::shortened;

/// A larger page would take seconds, and is no article.
const MOST_ELEMENTS: usize = 30_000;
/// Parsing slows with the square of a page's depth, and articles begin well within this.
const MOST_BYTES: usize = 2_000_000;
/// Less than this is a notice about cookies or scripts.
const LEAST_WORDS: usize = 12;

/// Empty if the page has none.
pub fn text(page: &Fetched) -> String {
    if page.media_type.as_ref().is_some_and(|kind| !kind.contains("html")) {
        return String::new();
    }
    let bytes = &page.body[..page.body.len().min(MOST_BYTES)];
    let named = page.charset.as_ref().and_then(|label| Encoding::for_label(label.as_bytes()));
    let html = named.unwrap_or_else(|| encoding_of(bytes, false)).decode(bytes).0;
    let config = Config { max_elements_to_parse: MOST_ELEMENTS, text_mode: TextMode::Formatted, ..Config::default() };
    let article = Readability::new(&*html, None, Some(config)).and_then(|mut page| page.parse());
    let words: Vec<&str> = article.iter().flat_map(|article| article.text_content.split_whitespace()).collect();
    if words.len() < LEAST_WORDS { String::new() } else { shortened(&words.join(" "), limits::BODY_LETTERS) }
}

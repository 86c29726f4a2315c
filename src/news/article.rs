//! One news article, as it was imported.

use serde::{Deserialize, Serialize};

use super::lexicon::{Lexicon, Word, words};
use crate::dated::{DatedRow, Stamp};

const HEADLINE_WEIGHT: i32 = 2;
const LONGEST_LINK: usize = 2000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Article {
    pub when: Stamp,
    pub headline: String,
    pub body: String,
    pub source: String,
    pub symbol: String,
    /// The web address of the article, or empty.
    pub link: String,
}

impl Article {
    /// The words of its headline and of its body that tell the story. Aggregators add the source's name to both, and
    /// repeat the headline in the body.
    pub fn story_words(&self) -> [Vec<Word>; 2] {
        let [headline, mut body] = [&self.headline, &self.body].map(|text| {
            let mut words = words(text);
            for (start, name) in text.match_indices(&self.source).take_while(|_| !self.source.is_empty()) {
                let first = words.partition_point(|word| word.place.start < start);
                words.drain(first..first.max(words.partition_point(|word| word.place.end <= start + name.len())));
            }
            words
        });
        if body.len() >= headline.len() && headline.iter().zip(&body).all(|(own, repeated)| own.text == repeated.text) {
            body.drain(..headline.len());
        }
        [headline, body]
    }

    /// Its positive terms less its negative ones.
    pub fn net_terms([headline, body]: &[Vec<Word>; 2], lexicon: &Lexicon) -> i32 {
        HEADLINE_WEIGHT * lexicon.net(headline) + lexicon.net(body)
    }
}

/// Nothing but a web address is kept as a link, since one such as `javascript:` would run in the page.
pub fn web_link(text: &str) -> String {
    let text = text.trim();
    let is_web = text.split_once("://").is_some_and(|(scheme, _)| ["http", "https"].contains(&&*scheme.to_lowercase()));
    if is_web && text.len() <= LONGEST_LINK { text.into() } else { String::new() }
}

impl DatedRow for Article {
    fn when(&self) -> Stamp {
        self.when
    }
    fn symbol(&self) -> &str {
        &self.symbol
    }
}

//! The term list, and finding its terms in a text.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::series::Direction;

/// A negation flips a term at most this many words after it, within one clause.
const NEGATION_REACH: usize = 3;
const NEGATIONS: [&str; 12] =
    ["no", "not", "never", "without", "cannot", "nor", "fails", "failed", "unlikely", "avoids", "avoid", "denies"];

/// Terms separated by commas or line breaks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TermList {
    pub positive: String,
    pub negative: String,
    /// Phrases that must not count although they contain a term, such as "ramp up".
    pub neutral: String,
}

impl Default for TermList {
    fn default() -> Self {
        let [positive, negative, neutral] =
            [include_str!("positive.txt"), include_str!("negative.txt"), include_str!("neutral.txt")].map(String::from);
        Self { positive, negative, neutral }
    }
}

impl TermList {
    pub fn terms(&self) -> impl Iterator<Item = (&str, Direction)> {
        let lists =
            [(&self.positive, Direction::Up), (&self.negative, Direction::Down), (&self.neutral, Direction::Flat)]
                .into_iter();
        lists.flat_map(|(list, sign)| {
            list.split([',', '\n']).map(str::trim).filter(|term| !term.is_empty()).map(move |term| (term, sign))
        })
    }

    /// `None` if there are no terms.
    pub fn from_terms(terms: &[(String, Direction)]) -> Option<Self> {
        let list = |wanted: Direction| {
            terms
                .iter()
                .filter(|(_, sign)| *sign == wanted)
                .map(|(term, _)| term.replace(',', " "))
                .collect::<Vec<_>>()
                .join(", ")
        };
        (!terms.is_empty()).then(|| Self {
            positive: list(Direction::Up),
            negative: list(Direction::Down),
            neutral: list(Direction::Flat),
        })
    }
}

pub struct Word {
    pub text: String,
    pub place: Range<usize>,
    starts_clause: bool,
}

/// Chinese, Japanese and Thai put no spaces between words.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}' | '\u{f900}'..='\u{faff}')
}

/// Splits a text into lower-case words. An apostrophe inside a word is part of it. Where a script has no spaces, each
/// letter is a word, so that a term is found as a phrase.
pub fn words(text: &str) -> Vec<Word> {
    let (mut words, mut start, mut starts_clause) = (Vec::new(), None, true);
    let mut letters = text.char_indices().chain([(text.len(), ' ')]).peekable();
    while let Some((index, letter)) = letters.next() {
        let is_inner_apostrophe = matches!(letter, '\'' | '’')
            && start.is_some()
            && letters.peek().is_some_and(|next| next.1.is_alphabetic());
        if (letter.is_alphanumeric() || is_inner_apostrophe) && !is_unspaced(letter) {
            start.get_or_insert(index);
            continue;
        }
        let ended = start.take().map(|start| start..index);
        for place in ended.into_iter().chain(is_unspaced(letter).then(|| index..index + letter.len_utf8())) {
            let text = text[place.clone()].to_lowercase().replace('’', "'");
            words.push(Word { text, place, starts_clause: std::mem::take(&mut starts_clause) });
        }
        starts_clause |= ".,;:!?—|，。；：！？".contains(letter);
    }
    words
}

/// A term in a text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Found {
    pub place: Range<usize>,
    /// After any negation.
    pub sign: Direction,
    pub is_negated: bool,
}

/// The terms as a tree of their words.
#[derive(Clone, Debug)]
pub struct Lexicon {
    /// The first is the root.
    nodes: Vec<Node>,
    /// The terms that are in two lists, and so count in neither.
    pub contested: Vec<String>,
}

#[derive(Clone, Debug, Default)]
struct Node {
    next: FxHashMap<String, usize>,
    /// That of the term that ends here.
    sign: Option<Direction>,
}

impl Lexicon {
    pub fn new(list: &TermList) -> Self {
        let (mut nodes, mut contested) = (vec![Node::default()], Vec::new());
        for (term, sign) in list.terms() {
            let end = words(term).into_iter().fold(0, |node, word| {
                let count = nodes.len();
                let next = *nodes[node].next.entry(word.text).or_insert(count);
                nodes.resize_with(count.max(next + 1), Node::default);
                next
            });
            if end > 0 && *nodes[end].sign.get_or_insert(sign) != sign {
                nodes[end].sign = Some(Direction::Flat);
                contested.push(term.into());
            }
        }
        Self { nodes, contested }
    }

    /// The number of words and the sign of the longest term that these words begin with.
    fn longest(&self, words: &[Word]) -> Option<(usize, Direction)> {
        let path = words.iter().scan(&self.nodes[0], |node, word| {
            *node = &self.nodes[*node.next.get(&word.text)?];
            Some(node.sign)
        });
        path.zip(1..).filter_map(|(sign, length)| Some((length, sign?))).last()
    }

    pub fn find(&self, words: &[Word]) -> Vec<Found> {
        let (mut found, mut index, mut negated_until) = (Vec::new(), 0, 0);
        while let Some(word) = words.get(index) {
            negated_until = if word.starts_clause { 0 } else { negated_until };
            let Some((length, sign)) = self.longest(&words[index..]) else {
                index += 1;
                if NEGATIONS.contains(&word.text.as_str()) || word.text.ends_with("n't") {
                    negated_until = index + NEGATION_REACH;
                }
                continue;
            };
            let is_negated = index < std::mem::take(&mut negated_until);
            index += length;
            if !sign.is_flat() {
                found.push(Found {
                    place: word.place.start..words[index - 1].place.end,
                    sign: if is_negated { -sign } else { sign },
                    is_negated,
                });
            }
        }
        found
    }

    /// Positive terms minus negative ones.
    pub fn net(&self, words: &[Word]) -> i32 {
        self.find(words).iter().map(|found| i32::from(found.sign.sign())).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_words_and_longest_phrases_count_and_negation_flips_within_a_clause() {
        let lexicon = Lexicon::new(&TermList {
            positive: "gain, up, cuts costs".into(),
            negative: "cuts\nloss".into(),
            neutral: "ramp up".into(),
        });
        let nets = ["A GAIN, again", "Cuts costs, cuts jobs", "ramp-up", "Won’t gain", "No: a gain", "no loss"]
            .map(|text| lexicon.net(&words(text)));
        assert_eq!(nets, [1, 0, 0, -1, 1, 1]);
    }
}

//! Articles placed on the bars, each story once, with its vote.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Article;
use super::lexicon::Lexicon;
use crate::dated::{Place, Placer};
use crate::names::name_key;
use crate::series::time::WEEK;
use crate::task::yield_now;

/// The same headline after longer than this is a new story.
pub const COPIES_WITHIN: f64 = WEEK;

/// An article that is not a repeat and is not older than the bars.
pub struct Story {
    /// Its index among all articles.
    pub article: usize,
    /// The first bar at whose close it was surely known. For one that waits, the number of bars.
    pub bar: usize,
    pub source: Rc<str>,
    /// Its terms' net count, times its source's weight.
    pub vote: f64,
    /// The distinct words of its headline.
    pub words: Vec<Rc<str>>,
}

#[derive(Default)]
pub struct Stories {
    /// In the order of their bars.
    pub stories: Vec<Story>,
    /// How many of them are newer than the last close, and wait for the next.
    pub waiting: usize,
    pub copies: usize,
    /// The articles from before the first bar, or beyond the chosen dates.
    pub outside: usize,
}

impl Stories {
    pub fn on_bars(&self) -> &[Story] {
        &self.stories[..self.stories.len() - self.waiting]
    }
}

/// Assigns each article to a bar, drops repeated headlines and counts the terms. `articles` must be in time order. The
/// caller applies the sources' weights afterwards.
pub async fn place<'a>(
    articles: impl Iterator<Item = (usize, &'a Article)>,
    placer: &Placer,
    lexicon: &Lexicon,
) -> Stories {
    // Each source goes by the first of its spellings.
    let (mut placed, mut sources) = (Stories::default(), FxHashMap::<String, Rc<str>>::default());
    let (mut first_seen, mut known) =
        (FxHashMap::<Vec<Rc<str>>, f64>::default(), rustc_hash::FxHashSet::<Rc<str>>::default());
    let mut shared = |text: &str| {
        known.get(text).cloned().unwrap_or_else(|| {
            let text: Rc<str> = text.into();
            known.insert(text.clone());
            text
        })
    };
    for (count, (index, article)) in articles.enumerate() {
        if count.is_multiple_of(500) {
            yield_now().await;
        }
        let words = article.story_words();
        let mut texts: Vec<Rc<str>> = words[0].iter().map(|word| shared(&word.text)).collect();
        if first_seen.get(&texts).is_some_and(|first| article.when.time - first <= COPIES_WITHIN) {
            placed.copies += 1;
            continue;
        }
        first_seen.insert(texts.clone(), article.when.time);
        let bar = match placer.place(article.when) {
            Place::Bar(bar) => bar,
            Place::Waiting => {
                placed.waiting += 1;
                placer.bar_count()
            }
            Place::Outside => {
                placed.outside += 1;
                continue;
            }
        };
        texts.sort();
        texts.dedup();
        placed.stories.push(Story {
            article: index,
            bar,
            source: sources.entry(name_key(&article.source)).or_insert_with(|| shared(&article.source)).clone(),
            vote: Article::net_terms(&words, lexicon).into(),
            words: texts,
        });
    }
    placed.stories.sort_by_key(|story| story.bar);
    placed
}

//! The articles with their terms, votes and effects, a page at a time.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Analysis;
use super::params::CallParams;
use crate::dated::Stamp;
use crate::names::name_key;
use crate::news::learned::Learned;
use crate::news::lexicon::{Found, Word};
use crate::news::stories::Story;
use crate::news::{EffectRule, effect};
use crate::series::Direction;
use crate::stats::Rate;
use crate::words::shortened;

pub const PAGE: usize = 20;
const BODY_SHOWN: usize = 400;
const CONTESTED_SHOWN: usize = 10;

/// A text with the terms that were found in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Marked {
    pub text: String,
    pub terms: Vec<Found>,
}

/// One article, as the list shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub when: Stamp,
    /// None while it waits for the next close.
    pub bar: Option<u32>,
    pub headline: Marked,
    pub body: Marked,
    pub source: Rc<str>,
    pub link: String,
    pub vote: f64,
    pub effect: Option<Direction>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewsSource {
    pub name: Rc<str>,
    pub stories: u32,
    /// Of its votes that were followed by a large move, those that pointed the way of that move.
    pub agreement: Rate,
    /// Whether it is also a firm with ratings, and so has the weight that it earned by them.
    pub is_expert: bool,
    /// The weight that `news_learned` gives it, from all bars.
    pub learned_weight: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewsSummary {
    pub stories: u32,
    pub voting: u32,
    /// The stories that are newer than the last close, which the others do not include.
    pub waiting: u32,
    pub copies: u32,
    pub outside: u32,
    /// The articles about other symbols.
    pub of_others: u32,
    /// The symbols that they name, if this is not among them.
    pub other_symbols: Vec<String>,
    /// Why the headlines count from a later close than they may deserve.
    pub timing: Option<String>,
    /// The most stories first.
    pub sources: Vec<NewsSource>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewsPage {
    pub summary: NewsSummary,
    /// Each bar that has stories, with the sign of their votes.
    pub marks: Vec<(u32, Direction)>,
    /// How many newer stories there are than those listed.
    pub skipped: u32,
    /// The newest first.
    pub listed: Vec<Listed>,
    /// The first of the terms that are in two lists.
    pub contested: Vec<String>,
}

/// Where a page of articles starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    AfterNewest(usize),
    AtBar(usize),
}

impl Default for Start {
    fn default() -> Self {
        Self::AfterNewest(0)
    }
}

impl Analysis {
    pub async fn news(&self, start: Start, params: &CallParams) -> NewsPage {
        let (inputs, placed) = (self.articles_and_ratings(), self.placed(params.rating_horizon).await);
        let (articles, stories, lexicon) = (&inputs.articles.rows, &placed.news.stories, inputs.lexicon());
        let rule = EffectRule { horizon: params.news_horizon, threshold: params.news_threshold };
        let effect = |story: &Story| effect(&self.series.close, &self.breaks, story.bar, rule);
        let firms: FxHashSet<String> = placed.analysts.names.iter().map(|name| name_key(name)).collect();
        let mut sources = FxHashMap::default();
        let on_bars = placed.news.on_bars();
        let learned = Learned::from(on_bars, &self.series.close, &self.breaks, rule);
        for story in stories {
            let source = sources.entry(&story.source).or_insert_with(|| NewsSource {
                name: story.source.clone(),
                stories: 0,
                agreement: Rate::default(),
                is_expert: firms.contains(&name_key(&story.source)),
                learned_weight: learned.weight_of(&story.source),
            });
            source.stories += 1;
            if let Some(agreement @ (1 | -1)) = effect(story).map(|effect| effect.agreement(Direction::of(story.vote)))
            {
                source.agreement.count(agreement > 0);
            }
        }
        let mut sources: Vec<NewsSource> = sources.into_values().collect();
        sources.sort_by(|a, b| b.stories.cmp(&a.stories).then(a.name.cmp(&b.name)));

        let skipped = match start {
            Start::AfterNewest(skipped) => skipped,
            Start::AtBar(bar) => stories.len() - stories.partition_point(|story| story.bar <= bar),
        };
        let skipped = skipped.min(stories.len().saturating_sub(1));
        let marked = |text: &str, words: &[Word], most: usize| {
            let (shown, mut terms) = (shortened(text, most), lexicon.find(words));
            terms.retain(|term| shown.get(term.place.clone()) == text.get(term.place.clone()));
            Marked { text: shown, terms }
        };
        let list = |story: &Story| {
            let article = &articles[story.article];
            let [in_headline, in_body] = article.story_words();
            Listed {
                when: article.when,
                bar: (story.bar < self.series.len()).then_some(story.bar as u32),
                headline: marked(&article.headline, &in_headline, usize::MAX),
                body: if in_body.is_empty() { marked("", &[], 0) } else { marked(&article.body, &in_body, BODY_SHOWN) },
                link: article.link.clone(),
                source: story.source.clone(),
                vote: story.vote,
                effect: effect(story),
            }
        };
        NewsPage {
            summary: NewsSummary {
                stories: on_bars.len() as u32,
                waiting: placed.news.waiting as u32,
                timing: self.placer.caveat(&mut stories.iter().map(|story| articles[story.article].when), "headline"),
                voting: on_bars.iter().filter(|story| story.vote != 0.0).count() as u32,
                copies: placed.news.copies as u32,
                outside: placed.news.outside as u32,
                of_others: (articles.len() - stories.len() - placed.news.copies - placed.news.outside) as u32,
                other_symbols: inputs.articles.symbols_instead_of(&self.source.about.name),
                sources,
            },
            marks: on_bars
                .chunk_by(|a, b| a.bar == b.bar)
                .map(|same| (same[0].bar as u32, Direction::of(same.iter().map(|story| story.vote).sum())))
                .collect(),
            skipped: skipped as u32,
            contested: lexicon.contested.iter().take(CONTESTED_SHOWN).cloned().collect(),
            listed: stories.iter().rev().skip(skipped).take(PAGE).map(list).collect(),
        }
    }
}

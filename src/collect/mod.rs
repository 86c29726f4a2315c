//! The collector: it follows a portfolio's feeds to their articles, and keeps them and the prices in a folder.

pub mod address;
mod article;
mod client;
mod folder;
pub mod mentions;
mod portfolio;
mod prices;
mod stories;

use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rustc_hash::FxHashSet;
use url::Url;

use client::{Client, FetchError, Fetched};
use folder::{Folder, Memory, Visit};
use portfolio::Feed;
pub use portfolio::Portfolio;
use stories::{Stories, Story};

use crate::import::{FeedItem, Input, feed_items};
use crate::news::Article;
use crate::news::lexicon::{Lexicon, TermList};
use crate::task::block_on;

/// Of an article, only this many letters count for what it is about. A name further down is a passing mention.
const LEAD_LETTERS: usize = 1000;
const MOST_ITEMS: usize = 1000;

/// What stops the collector. A feed that fails does not.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, io::Error),
    #[error("{}: {}", .0.display(), .1)]
    Content(PathBuf, String),
    #[error("Another collector is using {}.", .0.display())]
    InUse(PathBuf),
}

pub enum Notice<'a> {
    Fetching { share: f64, address: &'a str },
    Problem(String),
}

/// What one round has found for a symbol.
#[derive(Clone, Default)]
pub struct Tally {
    pub stories: u32,
    pub positive: u32,
    pub negative: u32,
    /// The sum of the stories' votes, by the built-in term list.
    pub vote: i32,
    /// None if no prices were fetched.
    pub new_bars: Option<usize>,
}

pub struct Harvest {
    pub symbols: Vec<(String, Tally)>,
    /// The numbers of feeds and price files.
    pub fetched: usize,
    pub failed: usize,
}

pub struct Collector {
    portfolio: Portfolio,
    folder: Folder,
    stories: Stories,
    memory: Memory,
    client: Client,
    lexicon: Lexicon,
    is_headlines_only: bool,
}

fn this_year() -> i16 {
    crate::series::time::civil(Timestamp::now().as_millisecond() as f64).year()
}

impl Collector {
    pub fn new(portfolio: Portfolio, folder: &Path, is_headlines_only: bool) -> Result<Self, Error> {
        let folder = Folder::open(folder)?;
        let (stories, memory) = (Stories::read(&folder)?, folder.recall());
        let (client, lexicon) = (Client::new(&portfolio, memory.holds.clone()), Lexicon::new(&TermList::default()));
        Ok(Self { portfolio, folder, stories, memory, client, lexicon, is_headlines_only })
    }

    /// Visits every feed and price address once.
    pub fn round(&mut self, tell: &mut dyn FnMut(Notice<'_>)) -> Result<Harvest, Error> {
        let symbols = self.portfolio.symbols.iter().map(|symbol| (symbol.ticker.clone(), Tally::default())).collect();
        let (mut harvest, feeds) = (Harvest { symbols, fetched: 0, failed: 0 }, self.portfolio.feeds.clone());
        let mut visits = Vec::new();
        for (place, feed) in feeds.iter().enumerate() {
            tell(Notice::Fetching { share: place as f64 / feeds.len() as f64, address: &shown(&feed.address) });
            let visit = self.visit(feed, &mut harvest, tell)?;
            visits.extend(harvest.count(visit, &feed.address, tell).map(|visit| (feed.memory_key.clone(), visit)));
            self.keep_holds()?;
        }
        // A feed counts as seen only once all that it gave is on the disk.
        self.stories.write_added_symbols(&self.folder)?;
        self.memory.visits.retain(|key, _| feeds.iter().any(|feed| feed.memory_key == *key));
        self.memory.visits.extend(visits);
        self.folder.remember(&self.memory)?;

        for (symbol, feed) in self.portfolio.prices.clone().iter().enumerate() {
            tell(Notice::Fetching {
                share: symbol as f64 / harvest.symbols.len() as f64,
                address: &shown(&feed.address),
            });
            let added = self.update_prices(&harvest.symbols[symbol].0, feed, tell)?;
            harvest.symbols[symbol].1.new_bars = harvest.count(added, &feed.address, tell);
            self.keep_holds()?;
        }
        Ok(harvest)
    }

    fn keep_holds(&mut self) -> Result<(), Error> {
        if self.memory.holds != self.client.holds {
            self.memory.holds.clone_from(&self.client.holds);
            self.folder.remember(&self.memory)?;
        }
        Ok(())
    }

    /// The inner error is the feed's own failure.
    fn visit(
        &mut self,
        feed: &Feed,
        harvest: &mut Harvest,
        tell: &mut dyn FnMut(Notice<'_>),
    ) -> Result<Result<Visit, String>, Error> {
        let last =
            self.memory.visits.get(&feed.memory_key).filter(|_| !self.stories.is_new).cloned().unwrap_or_default();
        let Fetched { address, body, validators, .. } =
            match self.client.get(&feed.address, &feed.address, &last.validators) {
                Ok(fetched) => fetched,
                Err(FetchError::Unchanged) => return Ok(Ok(last)),
                Err(error) => return Ok(Err(error.to_string())),
            };
        let items = match block_on(feed_items(&Input::new("the feed", body), this_year())) {
            Ok(Some(items)) => items,
            Ok(None) => return Ok(Err("it is neither RSS nor Atom".into())),
            Err(failure) => return Ok(Err(failure.message)),
        };
        let (seen, mut unrelated) = (Timestamp::now(), FxHashSet::default());
        for item in items.into_iter().filter(|item| !item.title.is_empty()).take(MOST_ITEMS) {
            let (mut story, key) = (Story::new(&item, &address, seen), item_key(&item));
            if last.unrelated.contains(&key) {
                unrelated.insert(key);
                continue;
            }
            let known = self.stories.find(&story, feed.symbol.map(|symbol| &self.portfolio.symbols[symbol].ticker));
            if known.is_none()
                && !self.is_headlines_only
                && let Ok(link) = story.link.parse()
            {
                match self.read_article(&link, feed) {
                    Ok(text) => story.body = Some(text).filter(|text| !text.is_empty()).unwrap_or(story.body),
                    Err(error) => {
                        tell(Notice::Problem(format!("{}: {error}. The feed's summary stands in.", shown(&link))))
                    }
                }
            }
            let symbols = feed.symbol.map_or_else(|| self.mentioned(&item, &story), |symbol| vec![symbol]);
            if symbols.is_empty() {
                unrelated.insert(key);
                continue;
            }
            if self.is_headlines_only {
                story.body.clear();
            }
            let tickers = symbols.iter().map(|&symbol| &*self.portfolio.symbols[symbol].ticker);
            let (stored, added) = self.stories.add(story, known, tickers, &self.folder)?;
            let vote = Article::net_terms(&stored.story_words(), &self.lexicon);
            harvest
                .symbols
                .iter_mut()
                .filter(|(ticker, _)| added.contains(ticker))
                .for_each(|(_, tally)| tally.add(vote));
        }
        Ok(Ok(Visit { validators, unrelated }))
    }

    fn read_article(&mut self, link: &Url, feed: &Feed) -> Result<String, FetchError> {
        Ok(article::text(&self.client.get(link, &feed.address, &Default::default())?))
    }

    fn mentioned(&self, item: &FeedItem, story: &Story) -> Vec<usize> {
        let leads = [&item.summary, &story.body].map(|text| crate::words::shortened(text, LEAD_LETTERS));
        let texts = [&item.title, &leads[0], &leads[1]];
        let is_about = |place: &usize| texts.iter().any(|text| self.portfolio.symbols[*place].is_mentioned_in(text));
        (0..self.portfolio.symbols.len()).filter(is_about).collect()
    }

    /// The number of new bars. The inner error is the address's own failure.
    fn update_prices(
        &mut self,
        ticker: &str,
        feed: &Feed,
        tell: &mut dyn FnMut(Notice<'_>),
    ) -> Result<Result<usize, String>, Error> {
        let name = format!("{ticker}.csv");
        let stored = self.folder.read(&name)?;
        let last = self.memory.price_validators.get(&feed.memory_key).filter(|_| stored.is_some());
        let fetched = match self.client.get(&feed.address, &feed.address, &last.cloned().unwrap_or_default()) {
            Ok(fetched) => fetched,
            Err(FetchError::Unchanged) => return Ok(Ok(0)),
            Err(error) => return Ok(Err(error.to_string())),
        };
        let joined = match prices::join(&name, stored, fetched.body) {
            Ok(joined) => joined,
            Err(cause) => return Ok(Err(cause)),
        };
        self.folder.replace(&name, joined.csv.as_bytes())?;
        joined.notes.into_iter().for_each(|note| tell(Notice::Problem(format!("{ticker}: {note}"))));
        self.memory.price_validators.insert(feed.memory_key.clone(), fetched.validators);
        self.folder.remember(&self.memory)?;
        Ok(Ok(joined.new_bars))
    }
}

impl Harvest {
    fn count<T>(&mut self, result: Result<T, String>, address: &Url, tell: &mut dyn FnMut(Notice<'_>)) -> Option<T> {
        *if result.is_ok() { &mut self.fetched } else { &mut self.failed } += 1;
        result
            .map_err(|cause| tell(Notice::Problem(format!("{}: {}.", shown(address), cause.trim_end_matches('.')))))
            .ok()
    }
}

impl Tally {
    fn add(&mut self, vote: i32) {
        self.stories += 1;
        self.positive += u32::from(vote > 0);
        self.negative += u32::from(vote < 0);
        self.vote += vote;
    }
}

fn item_key(item: &FeedItem) -> u64 {
    xxhash_rust::xxh3::xxh3_64(format!("{} {}", item.link, item.title).as_bytes())
}

/// An address without a password or what may be a key, since messages end up in logs.
fn shown(address: &Url) -> String {
    const LONGEST_PLAIN_VALUE: usize = 12;
    let pair = |(name, value): (_, std::borrow::Cow<'_, str>)| {
        format!("{name}={}", if value.len() > LONGEST_PLAIN_VALUE { "…" } else { &value })
    };
    let query = address.query().map(|_| format!("?{}", address.query_pairs().map(pair).collect::<Vec<_>>().join("&")));
    format!("{}{}{}", address.origin().ascii_serialization(), address.path(), query.unwrap_or_default())
}

//! The files that the user has on disk. Each has a name of its own, which is how the model knows it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fastrand::Rng;
use wickwise::app::ChosenFile;

use super::super::files::{Market, file, headlines};
use crate::support::zip;

const MARKETS: usize = 4;
/// This market has a 2:1 split, within the bars that all files have.
const SPLIT_MARKET: usize = 0;
const SPLIT_BAR: usize = 11;

/// A document: its file's name, and its path inside if that is an archive.
pub type Document = (String, String);

#[derive(Clone)]
pub enum Holds {
    Bars {
        market: usize,
        bars: Range<usize>,
    },
    /// Bars whose dates can be read in two ways.
    AmbiguousBars,
    Headlines,
}

pub struct Shelf {
    markets: Vec<Market>,
    pub files: Vec<ChosenFile>,
    pub documents: BTreeMap<Document, Holds>,
}

impl Shelf {
    pub fn new() -> Self {
        let markets = (0..MARKETS).map(|market| Market::new(market as u64, 20.0 * 5_f64.powi(market as i32), 30));
        Self { markets: markets.collect(), files: Vec::new(), documents: BTreeMap::new() }
    }

    fn market(&self, market: usize, is_adjusted: bool) -> Market {
        self.markets[market].scaled(0..SPLIT_BAR, if market == SPLIT_MARKET && !is_adjusted { 2.0 } else { 1.0 })
    }

    /// A document's text is its own, so that no file is recalled for another's sake.
    fn document(&mut self, document: Document, has_bars: bool, random: &mut Rng) -> String {
        let number = self.documents.len();
        if !has_bars {
            self.documents.insert(document, Holds::Headlines);
            return headlines(&[&format!("Story {number} gains"), "A zebra falls"]);
        }
        let (market, bars) = (random.usize(..MARKETS), random.usize(..9)..random.usize(16..30));
        self.documents.insert(document, Holds::Bars { market, bars: bars.clone() });
        self.market(market, false).daily(bars).replace(",1012\n", &format!(",{}\n", 2000 + number))
    }

    pub fn new_file(&mut self, random: &mut Rng) -> ChosenFile {
        let number = self.files.len();
        let (kind, name) = (random.usize(..10), format!("F{number}.csv"));
        let whole = (name.clone(), String::new());
        let file = match kind {
            0 => {
                let name = format!("F{number}.zip");
                let documents = [("a", true), ("b", true), ("news", false)].map(|(letter, has_bars)| {
                    let path = format!("F{number}{letter}.csv");
                    (path.clone(), self.document((name.clone(), path), has_bars, random))
                });
                file(&name, zip(&documents.each_ref().map(|(path, text)| (&**path, text.as_bytes()))))
            }
            1 => {
                self.documents.insert(whole, Holds::AmbiguousBars);
                file(&name, super::super::files::AMBIGUOUS.replace("2024", &(1950 + number).to_string()))
            }
            _ => file(&name, self.document(whole, kind > 3, random)),
        };
        self.files.push(file.clone());
        file
    }

    pub fn documents_in(&self, names: &[String]) -> impl Iterator<Item = (&Document, &Holds)> {
        self.documents.iter().filter(move |(document, _)| names.contains(&document.0))
    }

    /// The market that all these documents are of, with their bars.
    pub fn bars(&self, documents: &BTreeSet<Document>) -> Option<(usize, BTreeSet<usize>)> {
        let (mut markets, mut all) = (BTreeSet::new(), BTreeSet::new());
        for document in documents {
            let Holds::Bars { market, bars } = &self.documents[document] else { return None };
            markets.insert(*market);
            all.extend(bars.clone());
        }
        assert_eq!(markets.len(), 1, "{documents:?} are one symbol");
        Some((markets.pop_first()?, all))
    }

    pub fn closes(&self, documents: &BTreeSet<Document>, is_adjusted: bool) -> Option<Vec<f64>> {
        let (market, bars) = self.bars(documents)?;
        let market = self.market(market, is_adjusted);
        Some(bars.into_iter().map(|bar| market.0[bar]).collect())
    }
}

//! Work that was stored in format 1. It kept only how each file followed the others, and splits by the symbol's name, so
//! its symbols can be worked out only once the files have been read.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Contents, FileEntry, FileId, Part, Reads, SplitDecision, Symbol, SymbolId, plain_name};
use crate::analysis::preferences::Preferences;
use crate::app::reading::ReadPrices;
use crate::app::transport::Blob;
use crate::import::Answer;
use crate::join::{Fit, compare};
use crate::series::synthetic;
use crate::series::time::DAY;

/// What a file did to an earlier file's symbol of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum MergeMode {
    Apart,
    Extends,
    Replaces,
}

#[derive(Deserialize)]
struct ManifestFile {
    name: String,
    /// None for the synthetic sample, which was made anew each time.
    size: Option<u64>,
    #[serde(rename = "succession")]
    mode: MergeMode,
    address: Option<String>,
}

#[derive(Deserialize)]
struct ManifestSymbol {
    name: String,
    span: (f64, f64),
}

#[derive(Deserialize)]
pub struct Manifest {
    files: Vec<ManifestFile>,
    symbols: Vec<ManifestSymbol>,
    answers: Vec<Answer>,
    splits: FxHashMap<String, Vec<f64>>,
    /// Those of the workspace file that it came from, if it did.
    pub preferences: Option<Preferences>,
}

/// What is left to work out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Format1Decisions {
    files: Vec<(FileId, MergeMode)>,
    /// The symbols that have no parts yet, each with the times of its first and last bar.
    pub symbols: Vec<(SymbolId, (f64, f64))>,
}

impl Format1Decisions {
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.files.iter().map(|file| file.0)
    }
}

impl Manifest {
    pub fn sizes(&self) -> impl Iterator<Item = Option<u64>> {
        self.files.iter().map(|file| file.size)
    }

    /// The contents, and each file's bytes by its key. `seed` tells these files from all others.
    pub fn convert(self, seed: &str, blobs: Vec<Option<Blob>>, own: &Preferences) -> (Contents, Vec<(String, Blob)>) {
        let mut contents = Contents {
            is_received: self.preferences.is_some(),
            preferences: self.preferences.unwrap_or_else(|| own.clone()),
            ..Contents::default()
        };
        let (mut decisions, mut keyed) = (Format1Decisions { files: Vec::new(), symbols: Vec::new() }, Vec::new());
        let blobs = blobs.into_iter().chain(std::iter::repeat(None));
        for (place, (file, blob)) in self.files.into_iter().zip(blobs).enumerate() {
            let key = format!("{seed}-{place}");
            let blob = if file.size.is_none() { Some(synthetic::sample_csv().into()) } else { blob };
            let id = FileId(xxh3_64(key.as_bytes()));
            decisions.files.push((id, file.mode));
            contents.files.push(FileEntry {
                id,
                name: file.name,
                size: blob.as_ref().map(Blob::size).or(file.size).unwrap_or_default(),
                key: key.clone(),
                address: file.address,
                // Each holds for the same bytes only. Reading the file leaves it with its own.
                answers: self.answers.clone(),
                ..FileEntry::default()
            });
            keyed.extend(blob.map(|blob| (key, blob)));
        }
        contents.add_symbols(self.symbols.iter().enumerate().map(|(place, symbol)| {
            let accepted = |&time: &f64| SplitDecision { time, is_accepted: true, ..SplitDecision::default() };
            let splits = self.splits.get(&symbol.name).into_iter().flatten().map(accepted).collect();
            Symbol { splits, ..Symbol::named(symbol.name.clone(), &(seed, place), Vec::new()) }
        }));
        decisions.symbols = contents.symbols.iter().zip(&self.symbols).map(|(new, old)| (new.id, old.span)).collect();
        contents.format_1.push(decisions);
        (contents, keyed)
    }
}

impl Contents {
    /// Gives each symbol the parts that format 1 would have joined, and returns whether all is there. Format 1 did not
    /// note which documents had failed, so a failure counts as an old one only if no bar is missing.
    pub fn resolve_format_1(&mut self, reads: &Reads) -> bool {
        let mut is_whole = true;
        for decisions in std::mem::take(&mut self.format_1) {
            let places: FxHashMap<SymbolId, usize> = self.symbols.iter().map(|symbol| symbol.id).zip(0..).collect();
            // By name: the symbols that no file has filled yet, the first last, and the first that one has.
            let mut empty: FxHashMap<String, Vec<usize>> = FxHashMap::default();
            let mut filled: FxHashMap<String, usize> = FxHashMap::default();
            for &place in decisions.symbols.iter().rev().filter_map(|symbol| places.get(&symbol.0)) {
                empty.entry(plain_name(&self.symbols[place].name).to_ascii_lowercase()).or_default().push(place);
            }
            let failed: Vec<_> = decisions
                .files()
                .filter_map(|file| reads.get(&file))
                .filter(|read| !read.failures.is_empty())
                .collect();
            for (file, mode) in decisions.files {
                let Some((entry, read)) = self.files.iter_mut().find(|entry| entry.id == file).zip(reads.get(&file))
                else {
                    continue;
                };
                (entry.answers, entry.failures) = (read.answers.clone(), read.failures.clone());
                for prices in &read.prices {
                    let name = plain_name(&prices.prices.about.former_name).to_ascii_lowercase();
                    let (earlier, unfilled) = (filled.get(&name).copied(), empty.entry(name.clone()).or_default());
                    let follows = earlier.filter(|&earlier| match mode {
                        MergeMode::Apart => false,
                        MergeMode::Replaces => true,
                        // A file that disagreed became a symbol of its own.
                        MergeMode::Extends => unfilled.is_empty() || agrees(&self.symbols[earlier], prices, reads),
                    });
                    let Some(place) = follows.or_else(|| unfilled.pop()) else { continue };
                    filled.entry(name).or_insert(place);
                    let symbol = &mut self.symbols[place];
                    if mode == MergeMode::Replaces {
                        self.removed.extend(symbol.parts.drain(..).map(|part| part.item));
                    }
                    symbol.parts.push(Part::of(prices));
                    for decision in symbol.splits.iter_mut().filter(|decision| decision.open.is_none()) {
                        decision.open = prices.jumps().find(|jump| jump.0 == decision.time).map(|jump| jump.1);
                    }
                }
            }
            let has_all_bars = |(id, (first, last)): &(SymbolId, (f64, f64))| {
                let is_spanned = |(from, to): (f64, f64)| from < first + DAY && to > last - DAY;
                places.get(id).is_none_or(|&place| self.symbols[place].span().is_some_and(is_spanned))
            };
            is_whole &= failed.is_empty()
                || (failed.iter().all(|read| read.hash.is_some()) && decisions.symbols.iter().all(has_all_bars));
        }
        let unfilled: Vec<_> =
            self.symbols.iter().filter(|symbol| symbol.parts.is_empty()).map(|symbol| symbol.id).collect();
        unfilled.into_iter().for_each(|id| drop(self.take_symbol(id)));
        is_whole
    }
}

fn agrees(symbol: &Symbol, newer: &ReadPrices, reads: &Reads) -> bool {
    let mut parts = symbol.parts.iter().filter_map(|part| part.read(reads));
    parts
        .all(|part| !matches!(compare(&*part.prices, &*newer.prices), Err(_) | Ok(Fit::Overlap { ratio: Some(_), .. })))
}

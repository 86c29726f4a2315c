//! The setups that have been tried in a workspace. Nothing takes a try back, since its result has been seen.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Contents;
use crate::settings::Setup;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Try {
    /// Without its name.
    pub setup: Setup,
    /// The symbols and the settings that chose its bars and news. Empty for all symbols under the defaults.
    pub bars: String,
    pub variants: usize,
    /// Whether its results in the test part have been shown.
    pub is_uncovered: bool,
}

impl Try {
    fn is_same(&self, other: &Self) -> bool {
        self.setup == other.setup && self.bars == other.bars
    }
}

impl Contents {
    /// Whether adding it would change nothing.
    pub fn has_try(&self, new: &Try) -> bool {
        self.tries.iter().any(|known| known.is_same(new) && known.is_uncovered >= new.is_uncovered)
    }

    /// Call when the user has changed these contents from `before`.
    pub fn note_dropped_symbols(&mut self, before: &Self) {
        if !self.tries.is_empty() && self.symbols.len() < before.symbols.len() {
            let dropped: Vec<String> = before.names().difference(&self.names()).map(|&name| name.into()).collect();
            self.dropped_symbols.extend(dropped);
        }
    }

    /// Tells apart the sets of dropped symbols that have not been brought back. None if there is none.
    pub fn dropped_digest(&self) -> Option<u64> {
        let dropped: FxHashSet<&str> = self.dropped_symbols.iter().map(String::as_str).collect();
        let names = if dropped.is_empty() { FxHashSet::default() } else { self.names() };
        dropped.difference(&names).map(|name| xxh3_64(name.as_bytes())).reduce(u64::wrapping_add)
    }

    /// Whether both have the same symbols, and bars from at least one file in common.
    pub fn has_market_of(&self, other: &Self) -> bool {
        let own: FxHashSet<_> = self.price_files().collect();
        self.names() == other.names() && other.price_files().any(|file| own.contains(&file))
    }

    fn names(&self) -> FxHashSet<&str> {
        self.symbols.iter().map(|symbol| &*symbol.name).collect()
    }

    /// What identifies the content of each.
    fn price_files(&self) -> impl Iterator<Item = &str> {
        let used: FxHashSet<_> =
            self.symbols.iter().flat_map(|symbol| &symbol.parts).map(|part| part.item.file).collect();
        self.files.iter().filter(move |file| used.contains(&file.id)).map(|file| file.identity().0)
    }

    pub fn add_tries(&mut self, tries: &[Try]) {
        for new in tries {
            match self.tries.iter_mut().find(|known| known.is_same(new)) {
                Some(known) => known.is_uncovered |= new.is_uncovered,
                None => self.tries.push(new.clone()),
            }
        }
    }
}

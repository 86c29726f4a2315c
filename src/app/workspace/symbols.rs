//! A workspace's symbols: their names, the files that they are joined from, their splits and their clocks.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Contents, Item, Reads, to_json};
use crate::analysis::jumps::{JumpAnswer, JumpReply};
use crate::app::reading::ReadPrices;
use crate::clock::Clock;
use crate::import::Split;
use crate::join::{Closes, Outline, common_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SymbolId(pub u64);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub item: Item,
    /// What its prices are multiplied by, to match those of a newer part.
    pub scale: f64,
    pub outline: Outline,
}

/// What the user has said about one jump of the price.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SplitDecision {
    pub time: f64,
    /// The open after the jump, by which the same jump is known in another file.
    pub open: Option<f64>,
    pub is_accepted: bool,
    /// Whether they have said that it was a real move.
    #[serde(default)]
    pub is_real: bool,
    /// New shares for each old one, if they entered the split by hand.
    #[serde(default)]
    pub ratio: Option<f64>,
    /// Whether the banner that asks about it has been dismissed.
    pub is_dismissed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Symbol {
    pub id: SymbolId,
    pub name: String,
    pub is_renamed: bool,
    pub parts: Vec<Part>,
    pub splits: Vec<SplitDecision>,
    #[serde(default, skip_serializing_if = "Clock::is_unknown")]
    pub clock: Clock,
    /// Whether the user has yet to be offered the symbols that it could be joined to.
    pub is_new: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JoinKind {
    /// Only if their prices agree.
    Join,
    /// Multiplying the older prices, if they differ by a steady ratio.
    ScaleAndJoin,
    /// The bars go, and the name and the splits stay.
    Replace,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct JoinRequest {
    pub into: SymbolId,
    pub from: SymbolId,
    pub kind: JoinKind,
}

/// A name without the number that tells it from another: `AAPL (2)` is `AAPL`.
pub fn plain_name(name: &str) -> &str {
    let is_number = |rest: &str| rest.strip_suffix(')').is_some_and(|digits| digits.parse::<u32>().is_ok());
    name.rsplit_once(" (").filter(|(_, rest)| is_number(rest)).map_or(name, |(plain, _)| plain)
}

impl SplitDecision {
    pub fn answer(&self) -> JumpAnswer {
        match (self.is_accepted, self.is_real) {
            (true, _) => JumpAnswer::Split,
            (false, true) => JumpAnswer::RealMove,
            (false, false) => JumpAnswer::Unanswered,
        }
    }
}

impl Part {
    pub fn of(read: &ReadPrices) -> Self {
        Self { item: read.item.clone(), scale: 1.0, outline: read.outline.clone() }
    }

    pub fn read<'a>(&self, reads: &'a Reads) -> Option<&'a ReadPrices> {
        reads.get(&self.item.file)?.prices_of(&self.item)
    }
}

impl Symbol {
    pub fn of(read: &ReadPrices) -> Self {
        Self::named(read.prices.about.name.clone(), &read.item, vec![Part::of(read)])
    }

    /// Its id comes from `seed`, so that two tabs that make the same symbol agree.
    pub fn named(name: String, seed: &impl Serialize, parts: Vec<Part>) -> Self {
        let id = SymbolId(xxhash_rust::xxh3::xxh3_64(to_json(seed).as_bytes()));
        Self { id, name, is_renamed: false, parts, splits: Vec::new(), clock: Clock::default(), is_new: false }
    }

    /// The times of its first and last bar.
    pub fn span(&self) -> Option<(f64, f64)> {
        let spans = self.parts.iter().map(|part| (part.outline.time(0), part.outline.end()));
        spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    pub fn answered_jumps(&self) -> Vec<JumpReply> {
        let reply = |split: &SplitDecision| JumpReply { time: split.time, answer: split.answer(), ratio: split.ratio };
        self.splits.iter().map(reply).filter(|reply| reply.answer != JumpAnswer::Unanswered).collect()
    }

    /// What has been said about one of its jumps.
    pub fn decision(&self, jump: &Split, jumps: &[Split]) -> Option<&SplitDecision> {
        self.splits.iter().rev().find(|decision| Split::nearest(jumps, decision.time) == Some(jump))
    }

    /// Takes over another's decisions, except where it has one of its own.
    pub fn learn_splits(&mut self, others: &[SplitDecision]) {
        let is_known = |other: &&SplitDecision| self.splits.iter().any(|own| own.time == other.time);
        let unknown: Vec<SplitDecision> = others.iter().filter(|other| !is_known(other)).copied().collect();
        self.splits.splice(..0, unknown);
    }
}

impl Contents {
    /// Adds symbols, numbering those whose names are taken.
    pub fn add_symbols(&mut self, symbols: impl IntoIterator<Item = Symbol>) {
        let mut names: FxHashSet<String> = self.symbols.iter().map(|symbol| symbol.name.clone()).collect();
        let mut ids: FxHashSet<SymbolId> = self.symbols.iter().map(|symbol| symbol.id).collect();
        let mut numbers: FxHashMap<String, usize> = FxHashMap::default();
        for mut symbol in symbols {
            let plain = plain_name(&symbol.name).to_owned();
            while !names.insert(symbol.name.clone()) {
                let number = numbers.entry(plain.clone()).and_modify(|number| *number += 1).or_insert(2);
                symbol.name = format!("{plain} ({number})");
            }
            while !ids.insert(symbol.id) {
                symbol.id.0 = symbol.id.0.wrapping_add(1);
            }
            self.symbols.push(symbol);
        }
    }

    /// Makes a symbol of all prices that have been read, are in no symbol yet and were not removed.
    pub fn add_unlisted(&mut self, reads: &Reads) {
        let listed: FxHashSet<&Item> = self.used_items().chain(&self.removed).collect();
        let files = self.files.iter().filter(|file| !file.is_partial).filter_map(|file| reads.get(&file.id));
        let unlisted = files.flat_map(|read| &read.prices).filter(|prices| !listed.contains(&prices.item));
        self.add_symbols(unlisted.map(Symbol::of).collect::<Vec<_>>());
    }

    /// Takes a symbol out of the list, with any join that waits for it.
    pub fn take_symbol(&mut self, id: SymbolId) -> Option<Symbol> {
        self.joins.retain(|join| join.into != id && join.from != id);
        Some(self.symbols.remove(self.symbols.iter().position(|symbol| symbol.id == id)?))
    }

    /// Carries out a request whose files have been compared. `scales` are for the two symbols, in its order.
    pub fn join(&mut self, JoinRequest { into, from, kind }: JoinRequest, scales: [f64; 2]) {
        let Some(mut other) = self.take_symbol(from) else { return };
        let common =
            self.symbol(into).and_then(|symbol| common_name(plain_name(&symbol.name), plain_name(&other.name)));
        let free = common.map(String::from).filter(|name| self.symbols.iter().all(|symbol| symbol.name != *name));
        let Some(symbol) = self.symbols.iter_mut().find(|symbol| symbol.id == into) else { return };
        if !symbol.is_renamed {
            symbol.is_renamed = other.is_renamed;
            symbol.name = if other.is_renamed { other.name } else { free.unwrap_or(symbol.name.clone()) };
        }
        symbol.learn_splits(&other.splits);
        symbol.clock = symbol.clock.or(other.clock);
        if kind == JoinKind::Replace {
            self.removed.extend(symbol.parts.drain(..).map(|part| part.item));
        }
        symbol.parts.iter_mut().for_each(|part| part.scale *= scales[0]);
        other.parts.iter_mut().for_each(|part| part.scale *= scales[1]);
        symbol.parts.extend(other.parts);
    }

    /// Makes a symbol of each of these parts again, with its own name and prices. At least one part stays.
    pub fn part(&mut self, id: SymbolId, reads: &Reads, leaves: impl Fn(&Part) -> bool) -> Vec<SymbolId> {
        let Some(symbol) = self.symbol_mut(id) else { return Vec::new() };
        let mut parts: Vec<Part> = symbol.parts.extract_if(.., |part| leaves(part)).collect();
        if symbol.parts.is_empty() && !parts.is_empty() {
            symbol.parts.push(parts.remove(0));
        }
        let name_of = |part: &Part| part.read(reads).map(|read| read.prices.about.name.clone());
        let parted = |part: Part| {
            let name = name_of(&part).unwrap_or_else(|| symbol.name.clone());
            let item = part.item.clone();
            Symbol {
                splits: symbol.splits.clone(),
                clock: symbol.clock,
                ..Symbol::named(name, &item, vec![Part { scale: 1.0, ..part }])
            }
        };
        let (parted, mut own_name): (Vec<Symbol>, _) = (parts.into_iter().map(parted).collect(), None);
        if let [only] = &mut symbol.parts[..] {
            only.scale = 1.0;
            own_name = name_of(only).filter(|_| !symbol.is_renamed);
        }
        let free = own_name.filter(|name| self.symbols.iter().all(|symbol| symbol.name != *name));
        if let Some((symbol, name)) = self.symbol_mut(id).zip(free) {
            symbol.name = name;
        }
        let first = self.symbols.len();
        self.add_symbols(parted);
        self.symbols[first..].iter().map(|symbol| symbol.id).collect()
    }
}

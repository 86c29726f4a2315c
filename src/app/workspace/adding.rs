//! Taking files that have just been read into a workspace's contents.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Contents, FileEntry, FileId, Item, JoinKind, JoinRequest, Part, Reads, Symbol, SymbolId};
use crate::app::library::Recall;
use crate::app::reading::{ReadFile, ReadPrices};

impl Contents {
    /// Adds files with what the user decided about them before. Returns what was read of them, under their ids here.
    pub fn add_files(&mut self, files: Vec<(FileEntry, ReadFile)>, open: &Reads, recall: &Recall<'_>) -> Vec<ReadFile> {
        let ids = self.adopt_files(files.iter().map(|(file, _)| file));
        let files: Vec<_> = files.into_iter().map(|(file, read)| (read.with_id(ids[&file.id]), file)).collect();
        let added: FxHashSet<FileId> = ids.into_values().collect();
        // Choosing a file again asks for all that it holds.
        self.removed.retain(|item| !added.contains(&item.file));

        let mut used: FxHashSet<Item> = self.used_items().cloned().collect();
        let mut symbols = Vec::new();
        for (read, file) in &files {
            for prices in read.prices.iter() {
                if used.contains(&prices.item) {
                    continue;
                }
                let earlier = recall.symbol(file, &prices.item);
                let recalled =
                    earlier.and_then(|(contents, symbol)| self.recall_symbol(contents, symbol, file, prices, &used));
                let mut symbol = recalled.unwrap_or_else(|| Symbol { is_new: earlier.is_none(), ..Symbol::of(prices) });
                symbol.learn_splits(&prices.jumps().filter_map(|jump| recall.split(jump)).collect::<Vec<_>>());
                used.extend(symbol.parts.iter().map(|part| part.item.clone()));
                symbols.push(symbol);
            }
        }
        self.add_symbols(symbols);

        let mut reads = open.clone();
        reads.extend(files.iter().map(|(read, _)| (read.id, Rc::new(read.clone()))));
        self.drop_unused_files(&reads);
        files.into_iter().map(|(read, _)| read).collect()
    }

    /// The symbol as it was in another workspace, with the other files that it was joined from. None if one of those is
    /// in another symbol here.
    fn recall_symbol(
        &mut self,
        other: &Self,
        symbol: &Symbol,
        file: &FileEntry,
        prices: &ReadPrices,
        used: &FxHashSet<Item>,
    ) -> Option<Symbol> {
        let own =
            Symbol { is_new: symbol.is_new, splits: symbol.splits.clone(), clock: symbol.clock, ..Symbol::of(prices) };
        let keeps_name = symbol.is_renamed || symbol.parts.len() > 1;
        let mut own = Symbol {
            is_renamed: symbol.is_renamed,
            name: if keeps_name { symbol.name.clone() } else { own.name },
            ..own
        };
        if symbol.parts.len() == 1 {
            return Some(own);
        }
        own.parts.clear();
        for part in &symbol.parts {
            let entry = FileEntry { is_partial: true, ..other.file(part.item.file)?.clone() };
            let is_this =
                entry.hash == file.hash && Item { file: prices.item.file, ..part.item.clone() } == prices.item;
            let id = if is_this { prices.item.file } else { self.adopt_files([&entry])[&entry.id] };
            own.parts.push(Part { item: Item { file: id, ..part.item.clone() }, ..part.clone() });
        }
        own.parts.iter().all(|part| !used.contains(&part.item)).then_some(own)
    }

    /// Takes a new reading of an open file. Its symbols keep their names and splits, and their joins are checked again.
    pub fn reread(&mut self, file: FileEntry, earlier: &Reads, reads: &Reads) {
        let Some(read) = reads.get(&file.id) else { return };
        let has_changed =
            |part: &Part| part.item.file == file.id && part.read(reads).is_none_or(|read| read.outline != part.outline);
        let joined =
            self.symbols.iter().filter(|symbol| symbol.parts.len() > 1 && symbol.parts.iter().any(has_changed));
        for into in joined.map(|symbol| symbol.id).collect::<Vec<SymbolId>>() {
            let parted = self.part(into, earlier, has_changed);
            self.joins.extend(parted.into_iter().map(|from| JoinRequest { into, from, kind: JoinKind::Join }));
        }
        let mut gone = Vec::new();
        for symbol in &mut self.symbols {
            symbol.parts.retain(|part| part.item.file != file.id || read.prices_of(&part.item).is_some());
            for part in symbol.parts.iter_mut().filter(|part| part.item.file == file.id) {
                read.prices_of(&part.item).into_iter().for_each(|prices| part.outline = prices.outline.clone());
            }
            gone.extend((symbol.parts.is_empty() && self.format_1.is_empty()).then_some(symbol.id));
        }
        gone.into_iter().for_each(|id| drop(self.take_symbol(id)));
        if let Some(entry) = self.files.iter_mut().find(|entry| entry.id == file.id) {
            (entry.answers, entry.failures) = (file.answers, file.failures);
        }
        self.add_unlisted(reads);
    }

    /// Whether taking in all of another workspace would keep every decision in it. A join that still waits would be lost,
    /// and so would whatever it has decided otherwise about files that are here too.
    pub fn can_absorb(&self, other: &Self) -> bool {
        let own: FxHashMap<_, &FileEntry> = self.files.iter().map(|file| (file.identity(), file)).collect();
        let shared: FxHashMap<FileId, &FileEntry> =
            other.files.iter().filter_map(|file| Some((file.id, *own.get(&file.identity())?))).collect();
        let here = |part: &Part| Some(Item { file: shared.get(&part.item.file)?.id, ..part.item.clone() });
        let owners: FxHashMap<&Item, &Symbol> =
            self.symbols.iter().flat_map(|symbol| symbol.parts.iter().map(move |part| (&part.item, symbol))).collect();
        let is_kept = |symbol: &Symbol| {
            symbol.parts.iter().find_map(|part| owners.get(&here(part)?)).is_none_or(|own| {
                own.parts.iter().map(|part| Some(part.item.clone())).eq(symbol.parts.iter().map(here))
                    && (own.name == symbol.name || !symbol.is_renamed)
                    && (own.answered_jumps(), own.clock) == (symbol.answered_jumps(), symbol.clock)
            })
        };
        let is_read_alike = |file: &FileEntry| shared.get(&file.id).is_none_or(|own| own.answers == file.answers);
        other.joins.is_empty()
            && self.removed.is_empty()
            && other.symbols.iter().all(is_kept)
            && other.files.iter().all(is_read_alike)
    }

    /// Takes in another workspace's symbols, ahead of its own: all with its headlines and ratings, or only these.
    /// Returns each one's id here.
    pub fn absorb(&mut self, other: &Self, only: Option<&FxHashSet<SymbolId>>) -> FxHashMap<SymbolId, SymbolId> {
        let wanted: Vec<&Symbol> =
            other.symbols.iter().filter(|symbol| only.is_none_or(|only| only.contains(&symbol.id))).collect();
        let needed: FxHashSet<FileId> =
            wanted.iter().flat_map(|symbol| &symbol.parts).map(|part| part.item.file).collect();
        let files: Vec<FileEntry> = match only {
            None => other.files.clone(),
            Some(_) => {
                let files = other.files.iter().filter(|file| needed.contains(&file.id));
                files.map(|file| FileEntry { is_partial: true, ..file.clone() }).collect()
            }
        };
        self.add_tries(&other.tries);
        self.dropped_symbols.extend_from_slice(&other.dropped_symbols);
        let own_files = self.files.len();
        let ids = self.adopt_files(&files);
        self.files.rotate_left(own_files);
        let here = |item: &Item| Item { file: ids.get(&item.file).copied().unwrap_or(item.file), ..item.clone() };
        let used: FxHashSet<Item> = self.used_items().cloned().collect();
        if only.is_none() {
            self.removed.extend(other.removed.iter().map(here).filter(|item| !used.contains(item)));
            self.format_1.extend(other.format_1.iter().cloned());
        }

        let moved = |symbol: &Symbol| Symbol {
            parts: symbol.parts.iter().map(|part| Part { item: here(&part.item), ..part.clone() }).collect(),
            ..symbol.clone()
        };
        // One that was dropped again unchanged is here already.
        let new =
            wanted.into_iter().map(moved).filter(|symbol| symbol.parts.iter().all(|part| !used.contains(&part.item)));
        let new: Vec<Symbol> = new.collect();
        let (their_ids, own): (Vec<SymbolId>, _) =
            (new.iter().map(|symbol| symbol.id).collect(), std::mem::take(&mut self.symbols));
        // Own ids stay as they are, since the place and the waiting joins name them. Names go to the other's first.
        let mut taken: FxHashSet<SymbolId> = own.iter().map(|symbol| symbol.id).collect();
        self.add_symbols(new.into_iter().map(|mut symbol| {
            while !taken.insert(symbol.id) {
                symbol.id.0 = symbol.id.0.wrapping_add(1);
            }
            symbol
        }));
        let ids = their_ids.into_iter().zip(self.symbols.iter().map(|symbol| symbol.id)).collect();
        self.add_symbols(own);
        ids
    }
}

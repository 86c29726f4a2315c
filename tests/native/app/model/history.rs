//! Which stored symbols a drop of newer bars must extend.

use super::work::Symbol;
use super::world::World;

impl World {
    /// For a drop of one symbol: the user's own stored symbols of its market that end earlier. Drops that were never
    /// answered do not count. None is required if a friend's workspace has the newest bars.
    pub fn stored_history(&self, tab: usize) -> Vec<Symbol> {
        let (state, work) = (&self.tabs[tab].state, &self.models[tab].work);
        let [new] = &state.workspace.contents.symbols[..] else { return Vec::new() };
        let new = Symbol::seen(new, &state.workspace);
        let others = || state.library.stored().filter(|record| record.workspace.arrangement.lineage != work.lineage);
        let last_bar = |is_received: bool| {
            let records = others().filter(|record| record.workspace.contents.is_received == is_received);
            records.filter_map(|record| record.last_bar()).reduce(f64::max)
        };
        if work.is_received || last_bar(true) > last_bar(false) {
            return Vec::new();
        }
        let is_continued = |symbol: &Symbol| {
            let both = self.shelf.bars(&symbol.documents).zip(self.shelf.bars(&new.documents));
            both.is_some_and(|((market, bars), (new_market, new_bars))| {
                market == new_market && bars.last() < new_bars.last()
            })
        };
        // The app counts the same bytes once, wherever it meets them first.
        let (mut own, mut elsewhere) = (Vec::new(), new.documents.clone());
        for workspace in others().map(|record| &record.workspace) {
            for stored in &workspace.contents.symbols {
                let symbol = Symbol::seen(stored, workspace);
                if stored.is_new {
                    elsewhere.extend(symbol.documents);
                } else if !workspace.contents.is_received && is_continued(&symbol) {
                    own.push(symbol);
                }
            }
        }
        if own.iter().any(|symbol| symbol.documents.is_disjoint(&elsewhere)) { own } else { Vec::new() }
    }
}

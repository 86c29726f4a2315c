//! The workers and what each holds. One serves the page; others start for a long job and end with it.

use rustc_hash::{FxHashMap, FxHashSet};

use wasm_bindgen::JsValue;

use super::{State, Store};
use crate::worker::client::Client;
use crate::worker::protocol::{Job, Lane, Request, SymbolId};
use crate::worker::wire::{self, Attachments};

struct Briefed {
    client: Client,
    symbols: FxHashSet<SymbolId>,
    revision: Option<u32>,
    has_imported: bool,
}

/// By the lane that a worker serves alone; the page's own worker has none.
#[derive(Default)]
pub struct Workers(FxHashMap<Option<Lane>, Briefed>);

impl Workers {
    pub fn start(&mut self, own_lane: Option<Lane>, store: &Store) -> Result<(), JsValue> {
        if let std::collections::hash_map::Entry::Vacant(place) = self.0.entry(own_lane) {
            let store = store.clone();
            let client = Client::start(move |reply, attachments| store.receive(own_lane, reply, attachments))?;
            place.insert(Briefed { client, symbols: FxHashSet::default(), revision: None, has_imported: false });
        }
        Ok(())
    }

    pub fn end(&mut self, own_lane: Option<Lane>) {
        self.0.remove(&own_lane);
    }

    /// Sends each request to its worker, with whatever that lacks. Returns the workers that would not start.
    pub fn brief(&mut self, requests: Vec<(Request, Attachments)>, store: &Store) -> Vec<Option<Lane>> {
        let (state, mut unstarted) = (store.state(), Vec::new());
        // Wasm memory never shrinks, so only ending the page's worker gives back what its files took.
        let is_idle = state.symbols.is_empty() && state.import.is_none();
        self.0
            .retain(|own_lane, worker| own_lane.map_or(!(is_idle && worker.has_imported), |lane| state.is_busy(lane)));
        self.0.values_mut().for_each(|worker| worker.free_closed(&state));
        for (request, attachments) in requests {
            let (Request::Start { lane, .. } | Request::Cancel(lane)) = request else { continue };
            let own_lane = Some(lane).filter(|lane| lane.has_own_worker());
            if matches!(request, Request::Start { .. }) && self.start(own_lane, store).is_err() {
                unstarted.push(own_lane);
            }
            if let Some(worker) = self.0.get_mut(&own_lane) {
                worker.supply(&request, &state);
                worker.client.send(&request, &attachments);
            }
        }
        unstarted
    }

    /// The page's worker keeps the symbols that it imports.
    pub fn note_imported(&mut self, ids: impl Iterator<Item = SymbolId>) {
        if let Some(worker) = self.0.get_mut(&None) {
            worker.symbols.extend(ids);
        }
    }
}

impl Briefed {
    fn free_closed(&mut self, state: &State) {
        let open: FxHashSet<SymbolId> = state.symbols.iter().map(|symbol| symbol.head.id).collect();
        if !self.symbols.is_subset(&open) {
            self.client.send(&Request::Forget(self.symbols.difference(&open).copied().collect()), &[]);
            self.symbols.retain(|id| open.contains(id));
        }
    }

    fn supply(&mut self, request: &Request, state: &State) {
        let Request::Start { job, .. } = request else { return };
        self.has_imported |= matches!(**job, Job::Import { .. });
        let subjects = match &**job {
            Job::Import { .. } | Job::WarmUp | Job::Study(..) => return,
            Job::Ask(subject, ..) => std::slice::from_ref(subject),
            Job::Report { subjects, .. } | Job::Scans { subjects, .. } | Job::Together(subjects, _) => subjects,
        };
        let missing: FxHashSet<SymbolId> =
            subjects.iter().map(|subject| subject.symbol).filter(|&id| self.symbols.insert(id)).collect();
        for symbol in state.symbols.iter().filter(|symbol| missing.contains(&symbol.head.id)) {
            let arrays = wire::in_stretches(&[&symbol.columns.each()[..], &[&symbol.factors]].concat());
            self.client.send(&Request::Restore(symbol.head.clone()), &arrays);
        }
        if self.revision.replace(state.evidence.revision) != Some(state.evidence.revision) {
            let evidence = &state.evidence;
            let rows = [&evidence.articles.rows[..], &evidence.ratings.rows].concat();
            self.client.send(&Request::Inform(evidence.revision, evidence.preferences.clone()), &rows);
        }
    }
}

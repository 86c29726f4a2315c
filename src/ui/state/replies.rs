//! Taking the worker's replies into the state.

use std::ops::Range;
use std::rc::Rc;

use js_sys::{Float64Array, Int8Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};

use super::{Export, Shared, Shown, State};
use crate::analysis::scan::Scan;
use crate::chart::bars::{Bars, Column, Facts};
use crate::chart::scene::Lines;
use crate::import::Note;
use crate::series::Direction;
use crate::ui::browser;
use crate::worker::protocol::{Lane, Outcome, SymbolId};
use crate::worker::wire::{self, Attachments};

impl Column for Float64Array {
    fn count(&self) -> usize {
        self.length() as usize
    }

    fn at(&self, index: usize) -> f64 {
        self.get_index(index as u32)
    }

    fn read(&self, range: Range<usize>) -> Vec<f64> {
        self.subarray(range.start as u32, range.end as u32).to_vec()
    }
}

fn directions(signs: &JsValue) -> Vec<Direction> {
    signs.unchecked_ref::<Int8Array>().to_vec().into_iter().map(Direction::from_sign).collect()
}

fn column(array: &Float64Array) -> Rc<dyn Column> {
    Rc::new(array.clone())
}

impl State {
    pub(super) fn progressed(&mut self, lane: Lane, generation: u32, share: f64) {
        if let Some(track) = self.tracks.get_mut(&lane).filter(|track| track.generation == generation) {
            track.progress = track.progress.and(Some(share));
        }
    }

    pub(super) fn scanned(&mut self, lane: Lane, generation: u32, scans: Vec<(SymbolId, Result<Scan, String>)>) {
        if let Lane::Scans(number) = lane
            && self.tracks.get(&lane).is_some_and(|track| track.generation == generation)
        {
            self.results.scans.extend(scans.into_iter().map(|(id, scan)| (id, (number, scan))));
        }
    }

    pub(super) fn finished(&mut self, lane: Lane, generation: u32, outcome: Outcome, attachments: Attachments) {
        let Some(track) = self.tracks.get_mut(&lane).filter(|track| generation >= track.topic_generation) else {
            return;
        };
        let is_latest = generation == track.generation;
        if is_latest {
            (track.progress, track.refusal) = (None, None);
        }
        let results = &mut self.results;
        match outcome {
            Outcome::Imported(arrival) => self.imported(*arrival, &attachments),
            Outcome::Question(question) => self.question = Some(Shared::new(question)),
            Outcome::Bars { facts, is_as_imported, notes } => self.show(facts, is_as_imported, notes, &attachments),
            Outcome::Lines(counts) => {
                let mut columns = attachments.iter().map(|array| column(array.unchecked_ref()));
                let lines = counts
                    .into_iter()
                    .map(|(indicator, count)| Lines { indicator, columns: columns.by_ref().take(count).collect() });
                results.lines = Some(Shared::new(lines.collect::<Vec<_>>()));
            }
            Outcome::Table(table) => results.table = Some(Shared::new(table)),
            Outcome::Comparison(comparison) => results.comparison = Some(comparison),
            Outcome::Forecasts(board) => results.forecasts = Some(Shared::new(board)),
            Outcome::Classic(rows) => results.classic = Some(Shared::new(rows)),
            Outcome::Detail(detail) => results.detail = Some(Shared::new(detail)),
            Outcome::Chance(chance) => results.chance = Some(chance),
            Outcome::Calls(indicator) => {
                results.calls = Some(Shared::new(directions(&attachments[0])));
                let columns: Vec<_> = attachments[1..].iter().map(|array| column(array.unchecked_ref())).collect();
                results.predicted = (!columns.is_empty()).then(|| Shared::new(Lines { indicator, columns }));
            }
            Outcome::News(page) => results.news = Some(Shared::new(page)),
            Outcome::Experts(weighing) => results.experts = Some(Shared::new(weighing)),
            Outcome::Slow | Outcome::Pools => match lane {
                Lane::Svm(number) => results.slow[usize::from(number)] = attachments.first().cloned(),
                Lane::Scans(number) => results.pools[usize::from(number)] = attachments.first().cloned(),
                _ => {}
            },
            Outcome::Explanation(explained) => results.explanation = explained,
            Outcome::Study(study) => results.study = Some(study),
            Outcome::Together(cut, table) => results.together = Some((cut, Shared::new(table))),
            Outcome::File => self.deliver(&attachments[0]),
            Outcome::Refused(reason) if is_latest => self.refuse(lane, reason),
            Outcome::Refused(_) | Outcome::Warm => {}
        }
    }

    fn show(&mut self, facts: Facts, is_as_imported: bool, notes: Vec<Note>, attachments: &[JsValue]) {
        let (Some(symbol), [letters, moves, levels @ ..]) = (self.symbol(), attachments) else { return };
        let levels =
            is_as_imported.then(|| symbol.columns.clone()).into_iter().chain(levels.chunks(6).map(wire::columns));
        let bars = Bars {
            levels: levels.map(|level| level.map(column)).collect(),
            letters: letters.unchecked_ref::<Uint8Array>().to_vec(),
            moves: directions(moves),
            facts,
        };
        self.results.shown =
            Some(Shared::new(Shown { symbol: symbol.head.id, name: symbol.head.about.name.clone(), bars, notes }));
        (self.anchor, self.pointed_call) = (None, None);
    }

    fn deliver(&mut self, blob: &JsValue) {
        self.tracks.remove(&Lane::Export);
        let name = match (self.exports.pop_front(), self.symbol()) {
            (Some(Export::Sheet(sheet)), Some(symbol)) => format!("{}-{}.csv", symbol.head.about.name, sheet.names().0),
            (_, Some(symbol)) if self.symbols.len() == 1 => format!("{}-report.json", symbol.head.about.name),
            _ => "wickwise-report.json".into(),
        };
        browser::download(&name, blob.clone().unchecked_into::<web_sys::Blob>());
    }

    fn refuse(&mut self, lane: Lane, reason: String) {
        // The symbols that were scanned are finished, whatever becomes of the rest.
        if !matches!(lane, Lane::Scans(_)) {
            self.results.clear(lane);
        }
        match lane {
            Lane::Import => {
                self.cancel_import();
                self.error = Some(reason);
            }
            Lane::Export => {
                self.tracks.remove(&lane);
                self.exports.pop_front();
                self.error = Some(reason);
            }
            _ => {
                if let Some(track) = self.tracks.get_mut(&lane) {
                    (track.progress, track.refusal) = (None, Some(reason));
                }
            }
        }
    }

    /// Stops the analysis until the user asks for it again. The chart and every finished result stay.
    pub fn stop(&mut self) {
        self.stopped = self.stoppable();
        self.stopped.clone().into_iter().for_each(|lane| self.refuse(lane, super::lanes::STOPPED.into()));
        self.exports.clear();
        self.wants_printed = false;
    }

    /// Every running job is refused instead of restarted, since one of them would bring the next worker down too.
    pub(super) fn worker_failed(&mut self, own_lane: Option<Lane>, message: &str) {
        let reason = format!("The worker stopped, {message}. What was open is still here.");
        let running: Vec<Lane> = self
            .tracks
            .keys()
            .copied()
            .filter(|&lane| self.is_busy(lane) && own_lane == Some(lane).filter(|lane| lane.has_own_worker()))
            .collect();
        running.into_iter().for_each(|lane| self.refuse(lane, reason.clone()));
    }
}

//! A drop, from its files through any questions to the open symbols.

use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

use super::{Shared, State, Symbol};
use crate::import::reading::Reading;
use crate::import::{Answer, Options};
use crate::ui::storage;
use crate::worker::protocol::{self, ARRAYS_PER_SYMBOL, Arrival, Attachments, Job, Lane};

pub struct Dropped {
    pub name: String,
    /// None for the synthetic sample, which the worker makes.
    pub content: Option<Blob>,
}

/// The files of one drop. They are kept so that the user can have them read again in another way.
pub type Batch = Shared<Vec<Dropped>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    Replace,
    /// Beside the open symbols, in place of any that came from the same batch.
    Add,
}

pub struct Import {
    batch: Batch,
    placement: Placement,
    options: Options,
}

impl Import {
    pub(super) fn job(&self) -> Job {
        Job::Import { names: self.batch.iter().map(|file| file.name.clone()).collect(), options: self.options.clone() }
    }

    pub(super) fn attachments(&self) -> Attachments {
        self.batch.iter().map(|file| file.content.clone().map_or(JsValue::NULL, JsValue::from)).collect()
    }
}

impl State {
    pub fn open(&mut self, batch: Batch, placement: Placement) {
        self.cancel_import();
        self.dismiss_errors();
        let kept = self.symbols.iter().filter(|symbol| placement == Placement::Add && symbol.batch != batch);
        let options = Options {
            this_year: js_sys::Date::new_0().get_full_year() as i16,
            remembered: storage::answers(),
            taken_names: kept.map(|symbol| symbol.head.about.name.clone()).collect(),
            answers: self.answers_for(&batch),
            review: None,
        };
        self.import = Some(Import { batch, placement, options });
    }

    fn answers_for(&self, batch: &Batch) -> Vec<Answer> {
        self.symbols
            .iter()
            .find(|symbol| symbol.batch == *batch)
            .map(|symbol| symbol.answers.to_vec())
            .unwrap_or_default()
    }

    /// Starts a drop whose files take a moment to list or fetch. Returns its number.
    pub fn begin_gathering(&mut self) -> u32 {
        self.cancel_import();
        self.generation += 1;
        *self.gathering.insert(self.generation)
    }

    pub fn cancel_import(&mut self) {
        (self.import, self.gathering, self.question, self.is_pasting) = (None, None, None, false);
        // Forgotten, so that the same file can be opened again.
        if let Some(track) = self.tracks.get_mut(&Lane::Import) {
            track.job = Job::Import { names: Vec::new(), options: Options::default() };
        }
    }

    /// Opens the panel on a file of an earlier drop.
    pub fn correct(&mut self, batch: Batch, path: String, reading: Option<Reading>) {
        let is_open = self.symbols.iter().any(|symbol| symbol.batch == batch);
        self.open(batch, if is_open { Placement::Add } else { Placement::Replace });
        self.preview(path, reading);
    }

    pub fn preview(&mut self, path: String, reading: Option<Reading>) {
        if let Some(import) = &mut self.import {
            import.options.review = Some((path, reading));
        }
    }

    pub fn answer(&mut self, reading: Reading) {
        let (Some(question), Some(import)) = (self.question.take(), &mut self.import) else { return };
        let answer = question.answer(reading);
        if !storage::remember(std::slice::from_ref(&answer)) {
            self.notice =
                Some("The browser would not store your answer, so this file will ask again next time.".into());
        }
        import.options.review = None;
        import.options.answers.push(answer);
    }

    pub(super) fn imported(
        &mut self,
        Arrival { symbols: heads, failures, implied, sayings, terms }: Arrival,
        attachments: &[JsValue],
    ) {
        if !implied.is_empty() {
            storage::remember(&implied);
        }
        let Some(Import { batch, placement, options }) = self.import.take() else { return };
        let failures = failures.into_iter().map(|failure| (failure, batch.clone()));
        self.question = None;
        let is_new_subject = !heads.is_empty() && placement == Placement::Replace && !self.symbols.is_empty();
        self.take_evidence(sayings, &terms, is_new_subject, placement);
        if heads.is_empty() {
            self.rejected = failures.collect();
            return;
        }
        let showing =
            self.symbol().filter(|symbol| symbol.batch == batch).map(|symbol| symbol.head.about.origin.path.clone());
        let is_kept = |other: &Batch| placement == Placement::Add && *other != batch;
        self.symbols.retain(|symbol| is_kept(&symbol.batch));
        self.failures.retain(|(_, other)| is_kept(other));
        self.failures.extend(failures);
        self.current = self.symbols.len()
            + heads.iter().position(|head| Some(&head.about.origin.path) == showing.as_ref()).unwrap_or(0);
        let answers: std::rc::Rc<[Answer]> = options.answers.into();
        self.symbols.extend(heads.into_iter().zip(attachments.chunks(ARRAYS_PER_SYMBOL)).map(|(head, arrays)| {
            Symbol {
                head,
                columns: protocol::columns(arrays),
                factors: arrays[ARRAYS_PER_SYMBOL - 1].clone().unchecked_into(),
                accepted_splits: Vec::new(),
                splits_are_settled: false,
                batch: batch.clone(),
                answers: answers.clone(),
                first_tested: None,
            }
        }));
        self.select(None);
        self.chosen_forecaster = None;
        self.unmarked.replace(vec!["chart-drawn", "patterns-ranked"]);
    }

    pub fn close_all(&mut self) {
        self.symbols.clear();
        self.failures.clear();
        self.exports.clear();
        self.change_sayings(|sayings| *sayings = Default::default());
        self.select(None);
    }
}

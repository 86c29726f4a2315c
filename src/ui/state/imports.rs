//! A drop, from its files through any questions to the open symbols.

use wasm_bindgen::{JsCast, JsValue};

use super::desks::Revival;
use super::{Shared, State, Symbol};
use crate::analysis::scan::Now;
use crate::import::{ImportOptions, ParseOptions};
use crate::ui::stored::desk::Dropped;
use crate::ui::stored::local;
use crate::worker::protocol::{ARRAYS_PER_SYMBOL, Arrival, Job, Lane, SymbolHead};
use crate::worker::wire::{self, Attachments};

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
    pub(super) options: ImportOptions,
    pub(super) revival: Option<Revival>,
}

impl Import {
    pub(super) fn job(&self) -> Job {
        Job::Import {
            files: self.batch.iter().map(|file| (file.name.clone(), file.succession)).collect(),
            options: self.options.clone(),
        }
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
        let options = ImportOptions {
            this_year: js_sys::Date::new_0().get_full_year() as i16,
            remembered: local::answers(),
            taken_names: kept.map(|symbol| symbol.head.about.name.clone()).collect(),
            answers: if self.library.batches.contains(&batch) { self.answers.clone() } else { Vec::new() },
            review: None,
        };
        self.import = Some(Import { batch, placement, options, revival: None });
    }

    /// Starts a drop whose files take a moment to list or fetch. Returns its number.
    pub fn begin_gathering(&mut self) -> u32 {
        self.cancel_import();
        self.generation += 1;
        *self.gathering.insert(self.generation)
    }

    pub fn cancel_import(&mut self) {
        (self.import, self.gathering, self.question, self.panel) = (None, None, None, None);
        // Forgotten, so that the same file can be opened again.
        if let Some(track) = self.tracks.get_mut(&Lane::Import) {
            track.job = Job::Import { files: Vec::new(), options: ImportOptions::default() };
        }
    }

    /// Opens the panel on a file of an earlier drop.
    pub fn correct(&mut self, batch: Batch, path: String, parse_options: Option<ParseOptions>) {
        let is_open = self.symbols.iter().any(|symbol| symbol.batch == batch);
        self.open(batch, if is_open { Placement::Add } else { Placement::Replace });
        self.preview(path, parse_options);
    }

    pub fn preview(&mut self, path: String, parse_options: Option<ParseOptions>) {
        if let Some(import) = &mut self.import {
            import.options.review = Some((path, parse_options));
        }
    }

    pub fn answer(&mut self, parse_options: ParseOptions) {
        let (Some(question), Some(import)) = (self.question.take(), &mut self.import) else { return };
        let answer = question.answer(parse_options);
        if !local::remember(std::slice::from_ref(&answer)) {
            self.notice =
                Some("The browser would not store your answer, so this file will ask again next time.".into());
        }
        import.options.review = None;
        import.options.answers.push(answer);
    }

    pub(super) fn imported(
        &mut self,
        Arrival { symbols: heads, failures, used, articles, ratings, terms }: Arrival,
        attachments: &[JsValue],
    ) {
        if !used.is_empty() {
            local::remember(&used);
        }
        let Some(Import { batch, placement, revival, .. }) = self.import.take() else { return };
        let failures = failures.into_iter().map(|failure| (failure, batch.clone()));
        self.question = None;
        let is_new_subject = !heads.is_empty() && placement == Placement::Replace && !self.symbols.is_empty();
        let has_content = !heads.is_empty() || !articles.files.is_empty() || !ratings.files.is_empty();
        if !heads.is_empty() && placement == Placement::Replace {
            self.borrow_preferences(revival.as_ref().and_then(|revival| revival.preferences.clone()));
        }
        self.take_evidence(
            [(articles, attachments[0].clone()), (ratings, attachments[1].clone())],
            &terms,
            is_new_subject,
            placement,
        );
        if is_new_subject || revival.is_some() {
            (self.answers, self.library.batches, self.library.ancestors) = Default::default();
        }
        if has_content {
            self.answers.retain(|known| used.iter().all(|answer| answer.file != known.file));
            self.answers.extend(used);
            self.library.batches.retain(|other| *other != batch);
            self.library.batches.push(batch.clone());
            self.library.is_changed = true;
        }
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
        let splits = revival.as_ref().map(|revival| revival.splits.clone()).unwrap_or_default();
        let accepted = |head: &SymbolHead| {
            let times = splits.get(&head.about.name).map_or(&[][..], Vec::as_slice);
            head.about.splits.iter().filter(|split| times.contains(&split.time)).map(|split| split.time).collect()
        };
        self.symbols.extend(heads.into_iter().zip(attachments[2..].chunks(ARRAYS_PER_SYMBOL)).map(|(head, arrays)| {
            Symbol {
                accepted_splits: accepted(&head),
                head,
                columns: wire::columns(arrays),
                factors: arrays[ARRAYS_PER_SYMBOL - 1].clone().unchecked_into(),

                splits_are_settled: false,
                batch: batch.clone(),

                first_tested: None,
            }
        }));
        self.select(None);
        (self.chosen_forecaster, self.scanner_start) = (None, 0);
        let date = js_sys::Date::new_0();
        self.now = Now { utc: date.get_time(), local: date.get_time() - date.get_timezone_offset() * 60_000.0 };
        match revival {
            Some(revival) => (self.library.ancestors, self.library.predecessor) = (revival.ancestors, None),
            None => self.find_predecessor(),
        }
        self.focus = Default::default();
        self.unmarked.replace(vec!["chart-drawn", "patterns-ranked"]);
    }

    pub fn close_all(&mut self) {
        self.symbols.clear();
        self.failures.clear();
        self.exports.clear();
        (self.answers, self.library.batches, self.library.ancestors, self.library.predecessor) = Default::default();
        local::save_open_desk(None);
        self.borrow_preferences(None);
        self.change_sayings(|evidence| (evidence.articles, evidence.ratings) = Default::default());
        self.visible.take();
        self.select(None);
    }
}

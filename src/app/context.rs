//! What a running job can reach in its worker: the values that its parameters refer to, and results worth keeping.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::inputs::{NewsFiles, Prices, Subject};
use super::job::{Job, JobError};
use super::transport::{Blob, Held, HeldId, HeldRef, Message};
use crate::analysis::{Analysis, Memo};
use crate::import::{Bytes, Source};
use crate::task::Progress;

/// Makes files readable without waiting, which only a worker can do in a browser.
pub type OpenFiles = fn(&[Blob]) -> Option<Vec<Rc<dyn Bytes>>>;

enum Entry {
    /// Decoded when it is first used, which a cancelled job may never do.
    Sent(Message),
    Ready(Rc<dyn Any>),
}

/// What outlasts a job.
pub struct WorkerData {
    open_files: OpenFiles,
    held: RefCell<FxHashMap<HeldId, Entry>>,
    /// The analysis of the symbol that the page shows.
    shown: RefCell<Option<(Subject, Rc<Analysis>)>>,
    memos: RefCell<FxHashMap<TypeId, Rc<dyn Any>>>,
}

impl WorkerData {
    pub fn new(open_files: OpenFiles) -> Self {
        Self { open_files, held: RefCell::default(), shown: RefCell::default(), memos: RefCell::default() }
    }

    pub fn hold(&self, values: Vec<(HeldId, Message)>) {
        self.held.borrow_mut().extend(values.into_iter().map(|(id, value)| (id, Entry::Sent(value))));
    }

    pub fn release(&self, ids: &[HeldId]) {
        for id in ids {
            self.held.borrow_mut().remove(id);
        }
        self.memos.take();
        self.shown.borrow_mut().take_if(|(subject, _)| subject.parts.iter().any(|part| ids.contains(&part.0.id)));
    }
}

pub struct Context {
    pub progress: Progress,
    data: Rc<WorkerData>,
    generation: u32,
    parts: RefCell<Vec<Message>>,
    kept: RefCell<Vec<Rc<Source>>>,
}

impl Context {
    pub(super) fn new(data: Rc<WorkerData>, generation: u32) -> Self {
        Self { progress: Progress::default(), data, generation, parts: RefCell::default(), kept: RefCell::default() }
    }

    /// Sends part of the output ahead, to be shown early or so that decoding it does not hold up the page.
    pub fn send_part<J: Job>(&self, part: J::Output) {
        self.parts.borrow_mut().push(Message::encode(&Ok::<_, JobError>(part)));
    }

    pub(super) fn take_parts(&self) -> Vec<Message> {
        self.parts.take()
    }

    pub fn open_files(&self, blobs: &[Blob]) -> Result<Vec<Rc<dyn Bytes>>, JobError> {
        (self.data.open_files)(blobs).ok_or(JobError::UnreadableFiles)
    }

    /// A symbol for the page to own. This worker keeps it too, so every one must be in the job's output.
    pub fn keep(&self, source: Source) -> Held<Prices> {
        let (prices, mut kept) = (Prices::of(&source), self.kept.borrow_mut());
        kept.push(Rc::new(source));
        Held::new(HeldId(self.generation, kept.len() as u32), prices)
    }

    pub(super) fn hold_what_was_kept(&self) {
        let entry = |(source, place): (Rc<Source>, u32)| (HeldId(self.generation, place), Entry::Ready(source));
        self.data.held.borrow_mut().extend(self.kept.take().into_iter().zip(1..).map(entry));
    }

    /// The worker's form of a value that the page holds, which `convert` makes once.
    fn held<T: DeserializeOwned, U: 'static>(
        &self,
        reference: &HeldRef<T>,
        convert: impl FnOnce(T) -> Option<U>,
    ) -> Result<Rc<U>, JobError> {
        let mut held = self.data.held.borrow_mut();
        let ready: Rc<dyn Any> = match held.remove(&reference.id).ok_or(JobError::DamagedBars)? {
            Entry::Sent(message) => Rc::new(convert(message.decode()).ok_or(JobError::DamagedBars)?),
            Entry::Ready(value) => value,
        };
        held.insert(reference.id, Entry::Ready(ready.clone()));
        ready.downcast().map_err(|_| JobError::DamagedBars)
    }

    pub fn source(&self, prices: &HeldRef<Prices>) -> Result<Rc<Source>, JobError> {
        self.held(prices, Prices::into_source)
    }

    pub fn articles_and_ratings(
        &self,
        news: &HeldRef<NewsFiles>,
    ) -> Result<Rc<crate::analysis::ArticlesAndRatings>, JobError> {
        self.held(news, |files| Some(files.unpack(news.id.0)))
    }

    /// The analysis of one of many symbols. It is not kept, unless it is the shown one's.
    pub fn analysis_of_any(&self, subject: &Subject) -> Result<Rc<Analysis>, JobError> {
        if let Some((_, analysis)) = self.data.shown.borrow().as_ref().filter(|(shown, _)| shown == subject) {
            return Ok(analysis.clone());
        }
        Ok(Rc::new(Analysis::new(self.joined_source(subject)?, &subject.preprocessing)?))
    }

    /// The bars of all of a symbol's files, under its name.
    pub fn joined_source(&self, subject: &Subject) -> Result<Rc<Source>, JobError> {
        let parts = subject.parts.iter().map(|(prices, scale)| Ok((self.source(prices)?, *scale)));
        let mut source = match parts.collect::<Result<Vec<_>, JobError>>()? {
            parts if parts.len() == 1 && parts[0].1 == 1.0 => parts[0].0.clone(),
            parts => Rc::new(crate::join::merge(parts)?),
        };
        if source.about.name != subject.name {
            Rc::make_mut(&mut source).about.name.clone_from(&subject.name);
        }
        Ok(source)
    }

    /// The analysis of the shown symbol, which all jobs about it share.
    pub fn analysis(&self, subject: &Subject) -> Result<Rc<Analysis>, JobError> {
        // Dropped first, so that two analyses of a long series are never held at once.
        self.data.shown.borrow_mut().take_if(|(shown, _)| shown != subject);
        let analysis = self.analysis_of_any(subject)?;
        self.data.shown.replace(Some((subject.clone(), analysis.clone())));
        Ok(analysis)
    }

    /// A place for the latest value of this type, which lasts until the page closes a symbol.
    pub fn memo<K: PartialEq + 'static, V: Clone + 'static>(&self) -> Rc<Memo<K, V>> {
        let mut memos = self.data.memos.borrow_mut();
        let memo = memos.entry(TypeId::of::<Memo<K, V>>()).or_insert_with(|| Rc::new(Memo::<K, V>::new(1)));
        memo.clone().downcast().expect("each memo is listed under its own type")
    }
}

//! Chosen files, from the moment they are chosen through any questions until they have been read.

use serde::{Deserialize, Serialize};

use super::job::JobError;
use super::jobs::Import;
use super::jobs::import::Outcome;
use super::reading::{FileToRead, ReadFile};
use super::transport::Blob;
use super::workspace::{Contents, FileEntry, FileId};
use super::{AppError, Dialog, Shared, State};
use crate::import::{Answer, Failure, ImportOptions, ParseOptions, Question};
use crate::note::Repair;
use crate::series::{made_up_market, synthetic, time};
use crate::words::shortened;

pub const PASTED: &str = "Pasted text";
/// Longer text than this is not kept for editing, since a text area would hold up the page.
const MOST_PASTED_BYTES: usize = 500_000;

pub struct Sample {
    pub name: &'static str,
    pub about: &'static str,
    pub address: &'static str,
    make: Option<MakePart>,
}

/// For a sample that is made and not fetched: the part of its file with this number, until there are no more.
type MakePart = fn(usize) -> Option<Vec<u8>>;

pub static SAMPLES: [Sample; 4] = [
    Sample { name: "S&P 500", about: "Real daily prices, 2000 to 2020", address: "samples/sp500.csv", make: None },
    Sample {
        name: "Synthetic sample",
        about: "Made-up bars with a planted edge: what a real finding looks like",
        address: "synthetic",
        make: Some(|part| (part == 0).then(synthetic::sample_csv)),
    },
    Sample {
        name: "Random walk",
        about: "Coin tosses: what a chart with no edge looks like",
        address: "random-walk",
        make: Some(|part| (part == 0).then(synthetic::random_walk_csv)),
    },
    Sample {
        name: "Made-up market",
        about: "200 symbols that share a 54% edge, which hardly any one of them shows",
        address: "market",
        make: Some(made_up_market::sample_part),
    },
];

#[derive(Clone)]
pub struct ChosenFile {
    pub name: String,
    pub blob: Blob,
    /// Where it is hosted beside the app.
    pub address: Option<String>,
}

impl ChosenFile {
    pub fn new(name: &str, blob: impl Into<Blob>) -> Self {
        Self { name: name.into(), blob: blob.into(), address: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum OpenMode {
    /// Prices start a new workspace. Headlines, ratings and terms alone go to the open one.
    Replace,
    /// As `Replace`, for files that a link names.
    Linked,
    Add,
    /// One open file, in another way.
    Reread,
}

/// All that a reload needs, besides the files, to go on opening them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Progress {
    pub mode: OpenMode,
    answers: Vec<Answer>,
    /// The document to show instead of opening it, and the options to show it under.
    review: Option<(String, Option<ParseOptions>)>,
    /// Whether those options are the user's answer already, so that the document is not shown.
    #[serde(default)]
    is_answered: bool,
}

pub struct Opening {
    pub(super) files: Vec<FileEntry>,
    pub(super) progress: Progress,
    pub question: Option<Shared<Question>>,
    is_reading: bool,
    /// The user's answers from earlier drops, as they were when this one began.
    remembered: Option<Vec<Answer>>,
}

/// A drop that opened nothing. Its files are kept so that the user can choose their columns.
pub struct Rejected {
    pub failures: Vec<(FileId, Failure)>,
    files: Vec<(FileId, ChosenFile)>,
    mode: OpenMode,
}

impl Rejected {
    pub fn is_pasted(&self) -> bool {
        self.files.iter().any(|(_, file)| file.name == PASTED)
    }
}

impl Opening {
    pub(super) fn new(files: Vec<FileEntry>, progress: Progress) -> Self {
        Self { files, progress, question: None, is_reading: true, remembered: None }
    }

    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| &*file.name)
    }

    /// Not while it only waits for an answer.
    pub fn is_reading(&self) -> bool {
        self.is_reading
    }

    pub(super) fn replaces(&self) -> bool {
        matches!(self.progress.mode, OpenMode::Replace | OpenMode::Linked)
    }
}

impl State {
    pub(super) fn this_year(&self) -> i16 {
        time::civil(self.platform.now().local).year()
    }

    pub(super) fn choose(&mut self, files: Vec<ChosenFile>, mode: OpenMode) {
        if files.is_empty() {
            return;
        }
        let (mut entries, day) = (Vec::new(), (self.platform.now().local / time::DAY) as u32);
        for ChosenFile { name, blob, address } in files {
            let id = FileId(self.platform.random());
            let key = format!("chosen-{:016x}", id.0);
            entries.push(FileEntry {
                id,
                name,
                size: blob.size(),
                key: key.clone(),
                address,
                day,
                ..FileEntry::default()
            });
            self.library.hold([(key, blob)]);
        }
        self.begin_opening(entries, mode, None);
    }

    /// The files get a record of their own at once, which takes the place of `stored` if they have one already.
    pub(super) fn begin_opening(&mut self, files: Vec<FileEntry>, mode: OpenMode, stored: Option<String>) {
        self.cancel_opening();
        self.messages.dismiss_errors();
        let mut workspace = self.new_workspace(Default::default());
        workspace.contents = Shared::new(Contents { files: files.clone(), is_unread: true, ..Contents::default() });
        let key = self.store(workspace, stored.into_iter().collect());
        self.set_opening_record(Some(key));
        self.opening =
            Some(Opening::new(files, Progress { mode, answers: Vec::new(), review: None, is_answered: false }));
        self.jobs.repeat::<Import>();
    }

    pub(super) fn cancel_opening(&mut self) {
        (self.opening, self.requests.fetching, self.screen.dialog) = (None, None, None);
        if let Some(key) = self.set_opening_record(None) {
            self.library.discard(&key);
        }
    }

    /// What the user's *Cancel* does. A stored workspace that is still being read is closed, and stays stored.
    pub(super) fn cancel_reading(&mut self) {
        if self.opening.is_none() && self.requests.fetching.is_none() && self.is_restoring() {
            self.close_all();
        }
        self.cancel_opening();
    }

    /// Goes on with `then` once `work` is done, unless something else has been opened meanwhile.
    pub(super) fn fetch<T: 'static>(
        &mut self,
        work: impl Future<Output = Result<T, AppError>> + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        let number = self.begin_fetching();
        self.after(work, move |state, result| state.end_fetching(Some(number), result, then));
    }

    fn begin_fetching(&mut self) -> u32 {
        self.cancel_opening();
        self.messages.dismiss_errors();
        *self.requests.fetching.insert(self.jobs.new_number())
    }

    fn end_fetching<T>(&mut self, number: Option<u32>, result: Result<T, AppError>, then: impl FnOnce(&mut Self, T)) {
        if self.requests.fetching.take_if(|latest| Some(*latest) == number).is_some() {
            match result {
                Ok(fetched) => then(self, fetched),
                Err(error) => (self.following.place, self.messages.error) = (None, Some(error)),
            }
        }
    }

    pub(super) fn list_files(&mut self) {
        self.requests.listing = Some(self.begin_fetching());
    }

    pub(super) fn files_listed(&mut self, files: Result<Vec<ChosenFile>, AppError>, mode: OpenMode) {
        let files = files.and_then(|files| if files.is_empty() { Err(AppError::EmptyFolder) } else { Ok(files) });
        self.end_fetching(self.requests.listing, files, |state, files| state.choose(files, mode));
    }

    pub(super) fn open_hosted(&mut self, addresses: Vec<String>, is_linked: bool) {
        let platform = self.platform.clone();
        let fetching = async move {
            let mut files = Vec::new();
            for address in addresses {
                let sample = SAMPLES.iter().find(|sample| sample.address == address);
                let blob = match sample.and_then(|sample| sample.make) {
                    Some(make) => made(make, &*platform).await,
                    None => platform.fetch(&address).await,
                };
                let blob = blob.ok_or_else(|| AppError::NotDownloaded(shortened(&address, 80)))?;
                let name = sample.map_or(&*address, |sample| sample.name).into();
                files.push(ChosenFile { name, blob, address: Some(address) });
            }
            Ok(files)
        };
        let mode = if is_linked { OpenMode::Linked } else { OpenMode::Replace };
        self.fetch(fetching, move |state, files| state.choose(files, mode));
    }

    pub(super) fn open_pasted(&mut self, text: String) {
        self.screen.pasted = Some(text.clone()).filter(|text| text.len() <= MOST_PASTED_BYTES).unwrap_or_default();
        self.choose(vec![ChosenFile::new(PASTED, text.into_bytes())], OpenMode::Replace);
    }

    /// Opens the import panel on a document of an open file, or of one that was just refused.
    pub(super) fn review(&mut self, file: FileId, path: String) {
        let options = self.open.reads.get(&file).and_then(|read| Some(read.table(&path)?.parse_options.clone()));
        let is_rejected = |rejected: &mut Rejected| rejected.files.iter().any(|(id, _)| *id == file);
        if let Some(Rejected { files, mode, .. }) = self.messages.rejected.take_if(is_rejected) {
            self.choose(files.into_iter().map(|(_, file)| file).collect(), mode);
        } else if let Some(entry) = self.workspace.contents.file(file).cloned() {
            self.cancel_opening();
            self.messages.dismiss_errors();
            let progress =
                Progress { mode: OpenMode::Reread, answers: entry.answers.clone(), review: None, is_answered: false };
            self.opening = Some(Opening::new(vec![entry], progress));
            self.jobs.repeat::<Import>();
        } else {
            return;
        }
        if let Some(opening) = &mut self.opening {
            opening.progress.review = Some((path, options));
        }
    }

    /// Reads the file again, with an answer that differs from how it was read in this repair alone.
    pub(super) fn undo_repair(&mut self, part: usize, repair: Repair, is_undone: bool) {
        let Some((prices, &file)) = self.symbol().and_then(|symbol| symbol.parts.get(part).zip(symbol.files.get(part)))
        else {
            return;
        };
        let (path, name) = (prices.about.origin.path.clone(), prices.about.name.clone());
        let is_alone = self.open.reads.get(&file).is_some_and(|read| read.prices.len() == 1);
        self.review(file, path);
        if let Some(Progress { review: Some((_, Some(options))), is_answered, .. }) =
            self.opening.as_mut().map(|opening| &mut opening.progress)
        {
            options.undone.retain(|(other, undone)| *undone != repair || !(is_alone || *other == name));
            options.undone.extend(is_undone.then_some((name, repair)));
            *is_answered = true;
        }
    }

    pub(super) fn preview(&mut self, options: ParseOptions) {
        let Some(opening) = &mut self.opening else { return };
        let review = opening.question.as_ref().map(|question| (question.path.clone(), Some(options)));
        if review.is_some() && review != opening.progress.review {
            (opening.progress.review, opening.is_reading) = (review, true);
        }
    }

    pub(super) fn answer(&mut self, options: ParseOptions) {
        let Some(opening) = &mut self.opening else { return };
        let Some(question) = opening.question.take() else { return };
        opening.progress.answers.push(question.answer(options));
        (opening.progress.review, opening.is_reading) = (None, true);
    }

    pub(super) fn recall_answers(&mut self) {
        if let Some(opening) = &mut self.opening {
            opening.remembered.get_or_insert_with(|| self.profile.get());
        }
    }

    /// Deals with the files that were looked for in storage and are not there.
    pub(super) fn give_up_missing_files(&mut self) {
        let files = self.workspace.contents.files.iter();
        let missing = files.filter(|file| self.library.is_missing(file) && !self.open.reads.contains_key(&file.id));
        let missing: Vec<ReadFile> = missing.map(ReadFile::missing).collect();
        missing.into_iter().for_each(|file| self.open.insert(file));

        let Some(opening) = &self.opening else { return };
        let is_gone = |file: &&FileEntry| {
            self.library.is_missing(file) || (!file.is_worth_storing() && self.library.blob(file).is_none())
        };
        if let Some(name) = opening.files.iter().find(is_gone).map(|file| file.name.clone()) {
            self.cancel_opening();
            self.messages.error = Some(AppError::NotStoredInTime(name));
        }
    }

    /// What the user decided earlier about these files is in the library, so they wait for that.
    pub(super) fn import_job(&self) -> Option<Import> {
        let opening = self.opening.as_ref().filter(|_| self.library.is_listed())?;
        let to_read = |file: &FileEntry| {
            let (id, name, blob) = (file.id, file.name.clone(), self.library.blob(file)?.clone());
            Some(FileToRead { id, name, blob, needs_hash: file.hash.is_none() })
        };
        let Progress { answers, review, mode, .. } = opening.progress.clone();
        let remembered = opening.remembered.clone().filter(|_| mode != OpenMode::Reread).unwrap_or_default();
        Some(Import {
            files: opening.files.iter().map(to_read).collect::<Option<_>>()?,
            options: ImportOptions {
                this_year: self.this_year(),
                answers,
                remembered,
                review,
                ..ImportOptions::default()
            },
        })
    }

    pub(super) fn imported(&mut self, result: Result<Outcome, JobError>) {
        match (result, &mut self.opening) {
            (_, None) => {}
            (Ok(Err(question)), Some(opening)) => {
                let answer = std::mem::take(&mut opening.progress.is_answered)
                    .then(|| question.choices[0].parse_options.clone());
                (opening.question, opening.is_reading) = (Some(Shared::new(question)), false);
                if let Some(options) = answer {
                    self.answer(options);
                }
            }
            (Ok(Ok(reads)), Some(_)) => self.take_opened(reads),
            (Err(error), Some(_)) => {
                self.cancel_opening();
                self.messages.error = Some(error.into());
            }
        }
    }

    fn take_opened(&mut self, mut reads: Vec<ReadFile>) {
        let Some(Opening { mut files, progress: Progress { mode, review, .. }, .. }) = self.opening.take() else {
            return;
        };
        // Without prices there is nothing for failures to be listed beside, or for other numbers to go with.
        let has_prices = reads.iter().any(|read| !read.prices.is_empty());
        if !has_prices && self.workspace.contents.symbols.is_empty() {
            reads.iter_mut().for_each(ReadFile::refuse_numbers);
        }
        for (file, read) in files.iter_mut().zip(&reads) {
            file.hash = read.hash.clone().or(file.hash.take());
            (file.answers, file.failures) = (read.answers.clone(), read.failures.clone());
        }
        let is_read_again = mode == OpenMode::Reread && reads.iter().any(ReadFile::has_items);
        if review.is_some() || !(has_prices || is_read_again) {
            self.reject(&files, mode);
        }
        let is_of_use = |read: &ReadFile| has_prices || read.has_items() || !read.terms.is_empty();
        let opened: Vec<_> =
            files.into_iter().zip(reads).filter(|(_, read)| review.is_none() && is_of_use(read)).collect();
        // An answer under which a file fails would make it fail each time that it is dropped.
        let answered = opened.iter().filter(|(_, read)| read.has_items());
        let answers: Vec<Answer> = answered.flat_map(|(file, _)| file.answers.clone()).collect();
        if !answers.is_empty() && self.profile.remember(&answers).is_err() {
            self.messages.notice = Some(super::Notice::DefaultNotStored);
        }
        if opened.is_empty() {
            return self.cancel_opening();
        }
        if opened.iter().any(|(file, _)| file.name == PASTED) {
            self.screen.pasted.clear();
        }
        self.screen.dialog.take_if(|dialog| *dialog == Dialog::Paste);
        let record = self.set_opening_record(None);
        self.take_files(opened, mode, record);
    }

    fn reject(&mut self, files: &[FileEntry], mode: OpenMode) {
        let failed = || files.iter().filter(|file| !file.failures.is_empty());
        let failures: Vec<_> =
            failed().flat_map(|file| file.failures.iter().map(|failure| (file.id, failure.clone()))).collect();
        let chosen = |file: &FileEntry| {
            let blob = self.library.blob(file)?.clone();
            Some((file.id, ChosenFile { name: file.name.clone(), blob, address: file.address.clone() }))
        };
        let files = failed().filter(|_| mode != OpenMode::Reread).filter_map(chosen).collect();
        self.messages.rejected = (!failures.is_empty()).then_some(Rejected { failures, files, mode });
    }
}

/// The page gets a turn between the parts.
async fn made(make: MakePart, platform: &dyn super::Platform) -> Option<Blob> {
    let mut parts = Vec::new();
    while let Some(part) = make(parts.len()) {
        parts.push(part.into());
        platform.sleep(0).await;
    }
    platform.concatenate(parts).await
}

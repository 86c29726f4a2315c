//! Reading the files that the user has just chosen. It may end in a question.

use super::prelude::*;
use crate::app::reading::{FileToRead, ReadFile, Unsent, read_file};
use crate::import::{Allowance, ImportOptions, Question};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Import {
    pub files: Vec<FileToRead>,
    pub options: ImportOptions,
}

pub type Outcome = Result<Vec<ReadFile>, Box<Question>>;

impl Job for Import {
    type Output = Outcome;

    const ROLE: Role = Role::Input;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        state.import_job()
    }

    async fn run(self, context: &Context) -> Result<Outcome, JobError> {
        let blobs: Vec<_> = self.files.iter().map(|file| file.blob.clone()).collect();
        let (mut allowance, mut unsent) = (Allowance::default(), Unsent::default());
        for (place, (file, bytes)) in self.files.iter().zip(context.open_files(&blobs)?).enumerate() {
            let progress = context.progress.part(place, self.files.len());
            let read = match read_file(file, bytes, &self.options, &mut allowance, &progress).await {
                Ok(read) => read.hand_over(context),
                Err(question) => return Ok(Err(question)),
            };
            if let Some(part) = unsent.add(read) {
                context.send_part::<Self>(Ok(part));
            }
        }
        Ok(Ok(unsent.files))
    }

    fn append(parts: &mut Outcome, next: Outcome) {
        match (parts, next) {
            (Ok(files), Ok(more)) => files.extend(more),
            (parts, question) => *parts = question,
        }
    }

    fn finished(self, result: Result<Outcome, JobError>, state: &mut State) -> Option<Result<Outcome, JobError>> {
        state.imported(result);
        None
    }
}

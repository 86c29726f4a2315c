//! Reading the workspace's stored files. Each is read on its own, with its own answers and within its own limits.

use super::prelude::*;
use crate::app::reading::{FileToRead, Parsed, ReadFile, read_file};
use crate::import::{Allowance, ImportOptions};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Restore {
    pub files: Vec<(FileToRead, ImportOptions)>,
}

impl Job for Restore {
    type Output = Vec<ReadFile>;

    const ROLE: Role = Role::Input;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        state.restore_job()
    }

    async fn run(self, context: &Context) -> Result<Vec<ReadFile>, JobError> {
        let blobs: Vec<_> = self.files.iter().map(|(file, _)| file.blob.clone()).collect();
        let mut files = Vec::new();
        for (place, ((file, options), bytes)) in self.files.iter().zip(context.open_files(&blobs)?).enumerate() {
            let progress = context.progress.part(place, self.files.len());
            let read = read_file(file, bytes, options, &mut Allowance::default(), &progress).await;
            files.push(read.unwrap_or_else(|question| Parsed::unanswered(file, &question)));
        }
        Ok(files.into_iter().map(|file| file.hand_over(context)).collect())
    }

    fn finished(
        self,
        result: Result<Vec<ReadFile>, JobError>,
        state: &mut State,
    ) -> Option<Result<Vec<ReadFile>, JobError>> {
        result.map(|files| state.restored(files)).err().map(Err)
    }
}

//! Reading the workspace's stored files. Each is read on its own, with its own answers and within its own limits.

use super::prelude::*;
use crate::app::reading::{FileToRead, Parsed, ReadFile, Unsent, read_file};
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
        let mut unsent = Unsent::default();
        for (place, ((file, options), bytes)) in self.files.iter().zip(context.open_files(&blobs)?).enumerate() {
            let progress = context.progress.part(place, self.files.len());
            let read = read_file(file, bytes, options, &mut Allowance::default(), &progress).await;
            let read = read.unwrap_or_else(|question| Parsed::unanswered(file, &question));
            if let Some(part) = unsent.add(read.hand_over(context)) {
                context.send_part::<Self>(part);
            }
        }
        Ok(unsent.files)
    }

    fn append(parts: &mut Vec<ReadFile>, next: Vec<ReadFile>) {
        parts.extend(next);
    }

    fn finished(
        self,
        result: Result<Vec<ReadFile>, JobError>,
        state: &mut State,
    ) -> Option<Result<Vec<ReadFile>, JobError>> {
        result.map(|files| state.restored(files)).err().map(Err)
    }
}

//! A sample of headlines or ratings for the shown bars, which is then opened as a file.

use super::prelude::*;
use crate::analysis::made_up::MadeUp;
use crate::app::transport::Blob;
use crate::app::{ChosenFile, OpenMode};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct MakeUp {
    subject: Rc<Subject>,
    kind: MadeUp,
    horizon: u32,
}

impl Job for MakeUp {
    type Output = Blob;

    const ROLE: Role = Role::Report;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let (kind, settings) = (state.requests.made_up?, &state.settings);
        let horizon = if kind == MadeUp::Headlines { settings.news_horizon } else { settings.rating_horizon };
        Some(Self { subject: state.subject()?, kind, horizon })
    }

    async fn run(self, context: &Context) -> Result<Blob, JobError> {
        Ok(context.analysis(&self.subject)?.made_up(self.kind, self.horizon as usize).into_bytes().into())
    }

    fn finished(self, result: Result<Blob, JobError>, state: &mut State) -> Option<Result<Blob, JobError>> {
        state.requests.made_up = None;
        match result {
            Ok(file) => state.choose(vec![ChosenFile::new(self.kind.name(), file)], OpenMode::Add),
            Err(error) => state.messages.error = Some(error.into()),
        }
        None
    }
}

//! All about the selected pattern.

use super::prelude::*;
use crate::analysis::detail::{self, Selection};
use crate::analysis::params::DetailParams;

/// The page decodes this many in a few milliseconds.
const MATCHES_AT_ONCE: usize = 25_000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    subject: Rc<Subject>,
    selection: Selection,
    params: DetailParams,
}

impl Job for Detail {
    type Output = detail::Detail;

    const ROLE: Role = Role::Extra;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        Some(Self { subject: state.subject()?, selection: state.selection()?, params: (&state.settings).into() })
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        let mut detail = context.analysis(&self.subject)?.detail(&self.selection, &self.params).await;
        for matches in std::mem::take(&mut detail.matches).chunks(MATCHES_AT_ONCE) {
            context.send_part::<Self>(detail::Detail { matches: matches.into(), ..detail.clone() });
        }
        Ok(detail)
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        let is_same_record = self.selection.record().is_some() && self.selection.record() == older.selection.record();
        self.subject == older.subject && (is_same_record || self.selection == older.selection)
    }

    fn append(parts: &mut Self::Output, next: Self::Output) {
        parts.matches.extend(next.matches);
    }
}

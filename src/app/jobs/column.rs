//! The column of the user's own that is plotted under the candles.

use super::prelude::*;
use crate::app::columns::{ColumnSource, column_values};
use crate::app::transport::Floats;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Column {
    subject: Rc<Subject>,
    sources: Vec<ColumnSource>,
}

impl Job for Column {
    type Output = Floats;

    const ROLE: Role = Role::Extra;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let sources =
            Some(state.column_sources(state.place().column.as_ref()?)).filter(|sources| !sources.is_empty())?;
        Some(Self { subject: state.subject()?, sources })
    }

    async fn run(self, context: &Context) -> Result<Floats, JobError> {
        Ok(column_values(&self.sources, &*context.analysis(&self.subject)?, context).await?.into())
    }
}

//! The column of the user's own that is plotted under the candles.

use super::prelude::*;
use crate::app::columns::{ColumnSource, column_values};
use crate::app::transport::Floats;
use crate::app::workspace::SymbolId;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Column {
    symbol: SymbolId,
    subject: Rc<Subject>,
    sources: Vec<ColumnSource>,
}

impl Job for Column {
    type Output = Floats;

    const ROLE: Role = Role::Extra;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let sources = Some(state.column_sources(state.place().column.as_ref()?, state.shown_symbols()))
            .filter(|sources| !sources.is_empty())?;
        Some(Self { symbol: state.symbol()?.id, subject: state.subject()?, sources })
    }

    async fn run(self, context: &Context) -> Result<Floats, JobError> {
        let symbol = (self.symbol, &*context.analysis(&self.subject)?);
        Ok(column_values(&self.sources, &[symbol], context).await?.remove(0).into())
    }
}

//! One pattern table mined over all symbols.

use super::prelude::*;
use super::table::{Table, send_rows};
use crate::analysis::params::TableParams;
use crate::analysis::table::PatternTable;
use crate::analysis::together;
use crate::app::Shared;
use crate::app::market::MarketInputs;
use crate::settings::Tab;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Together {
    market: MarketInputs,
    params: TableParams,
}

#[derive(Serialize, Deserialize)]
pub struct JointTable {
    /// The time of the first bar that was not mined, if any is left.
    pub cut: Option<f64>,
    pub table: Shared<PatternTable>,
}

impl Together {
    pub(super) fn for_state(state: &State) -> Self {
        Self { market: MarketInputs::new(&state.open.symbols, state), params: (&state.settings).into() }
    }

    /// With the time of the cut.
    pub(super) async fn table(&self, context: &Context) -> Result<(Option<f64>, PatternTable), JobError> {
        let mine =
            async { together::Together::mine(&self.market.load(context).await.0, &self.params).await.map(Rc::new) };
        // The sliders only weigh what was mined, so they are not part of the key.
        let mined = context.memo().get_or((self.market.clone(), self.params.horizon), mine).await?;
        Ok((mined.cut, mined.table(&self.params)))
    }
}

impl Job for Together {
    type Output = JointTable;

    const ROLE: Role = Role::Extra;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let is_shown = state.view.together || (state.shows_tables_of_all() && state.shows(Tab::Patterns));
        (is_shown && state.open.symbols.len() > 1 && !state.awaits(Mark::PatternsRanked))
            .then(|| Self::for_state(state))
    }

    async fn run(self, context: &Context) -> Result<JointTable, JobError> {
        let (cut, table) = self.table(context).await?;
        let with_cut = |table: PatternTable| JointTable { cut, table: Shared::new(table) };
        Ok(with_cut(send_rows(table, |part| context.send_part::<Self>(with_cut(part)))))
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        self.market.subjects == older.market.subjects
    }

    fn append(parts: &mut JointTable, next: JointTable) {
        Table::append(parts.table.make_mut(), next.table.into_inner());
    }
}

//! One table of records, mined over all symbols.

use yew::prelude::*;

use super::pattern_rows::PatternRows;
use crate::app::jobs::together::JointTable;
use crate::app::{State, jobs};
use crate::series::time;
use crate::ui::parts::{outcome, remark};
use crate::ui::store::Store;
use crate::words::counted;

const TOGETHER: &str = "together";

pub fn view(state: &State, store: &Store) -> Html {
    let content = state.jobs.output::<jobs::Together>().as_deref().map(|JointTable { cut, table }| {
        let cut = cut.map_or("Every bar was mined.".into(), |cut| format!("All are cut at {}, so that no symbol's future trains another's past.", time::date_text(cut)));
        html! {
            <div class="together">
                {remark(format!("{}. {cut} Symbols move together, so these intervals are too narrow, and no pattern is called a finding here.", counted(table.rows.len(), "record")))}
                <PatternRows name={TOGETHER} arrangement={state.table(TOGETHER)} table={table.clone()} selected={state.selected_letters()} store={store.clone()}>{Html::default()}</PatternRows>
            </div>
        }
    });
    outcome::<jobs::Together>(state, "Mining all symbols…", content)
}

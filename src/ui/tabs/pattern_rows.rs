//! The table of records with its filters.

use std::rc::Rc;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::record_list::RecordList;
use super::record_order::{Arrangement, FILTERS};
use crate::analysis::table::PatternTable;
use crate::patterns::letters::is_letter;
use crate::series::Direction;
use crate::ui::parts::select;
use crate::ui::state::{Shared, Store};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub table: Shared<PatternTable>,
    pub selected: Option<(Rc<str>, Direction)>,
    pub store: Store,
    pub children: Html,
}

#[component]
pub fn PatternRows(Props { table, selected, store, children }: &Props) -> Html {
    let arrangement = use_state(Arrangement::default);
    let own: Rc<str> = arrangement.letters.as_str().into();
    let is_own_valid = !own.is_empty() && own.bytes().all(is_letter);
    let score_own = store.with(move |state, event: SubmitEvent| {
        event.prevent_default();
        if is_own_valid {
            state.select_own(own.clone());
        }
    });
    let (typed, filtered) = (arrangement.clone(), arrangement.clone());
    let oninput = move |event: InputEvent| {
        let letters = event.target_unchecked_into::<HtmlInputElement>().value().trim().to_ascii_lowercase();
        typed.set(Arrangement { letters, ..(*typed).clone() });
    };
    let onfilter = Callback::from(move |filter| filtered.set(Arrangement { filter, ..(*filtered).clone() }));
    html! {
        <>
            <div class="controls">
                {children.clone()}
                <form onsubmit={score_own}>
                    <input type="search" aria-label="Filter by letters, or type your own pattern" placeholder="Letters, such as aea"
                        autocapitalize="off" spellcheck="false" {oninput} />
                    <button disabled={!is_own_valid} title="Score these letters (a to l) as a pattern of your own">{"Score"}</button>
                </form>
                {select("Show", FILTERS.map(|filter| filter.0.into()).into(), arrangement.filter, onfilter)}
            </div>
            <RecordList table={table.clone()} selected={selected.clone()} {arrangement} store={store.clone()} />
        </>
    }
}

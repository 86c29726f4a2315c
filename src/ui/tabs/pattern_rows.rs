//! The table of records with its filters.

use std::rc::Rc;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::record_list::RecordList;
use super::record_order::{Arrangement, FILTERS};
use crate::analysis::table::PatternTable;
use crate::app::workspace::TableState;
use crate::app::{Event, Shared};
use crate::patterns::letters::is_letter;
use crate::series::Direction;
use crate::ui::parts::select;
use crate::ui::store::Store;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Under which its arrangement is kept.
    pub name: &'static str,
    pub arrangement: TableState,
    pub table: Shared<PatternTable>,
    pub selected: Option<(Rc<str>, Direction)>,
    pub store: Store,
    pub children: Html,
}

#[component]
pub fn PatternRows(Props { name, arrangement, table, selected, store, children }: &Props) -> Html {
    let (name, shown) = (*name, Arrangement::of(arrangement));
    let own: Rc<str> = shown.letters.as_str().into();
    let is_own_valid = !own.is_empty() && own.bytes().all(is_letter);
    let score_own = store.with(move |event: SubmitEvent| {
        event.prevent_default();
        is_own_valid.then(|| Event::SelectOwn(own.clone(), None))
    });
    let [typed, filtered, sorted] = [(); 3].map(|()| arrangement.clone());
    let oninput = store.with(move |event: InputEvent| {
        let search = event.target_unchecked_into::<HtmlInputElement>().value();
        Event::Arrange(name, TableState { search, ..typed.clone() })
    });
    let onfilter = store.with(move |filter| Event::Arrange(name, TableState { filter, ..filtered.clone() }));
    let on_sort = store.with(move |(column, is_reversed)| {
        Event::Arrange(name, TableState { order: Some(column), is_reversed, ..sorted.clone() })
    });
    html! {
        <>
            <div class="controls">
                {children.clone()}
                <form onsubmit={score_own}>
                    <input type="search" aria-label="Filter by letters, or type your own pattern" placeholder="Letters, such as aea"
                        autocapitalize="off" spellcheck="false" value={arrangement.search.clone()} {oninput} />
                    <button disabled={!is_own_valid} title="Score these letters (a to l) as a pattern of your own">{"Score"}</button>
                </form>
                {select("Show", FILTERS.map(|filter| filter.0.into()).into(), shown.filter, onfilter)}
            </div>
            <RecordList table={table.clone()} selected={selected.clone()} arrangement={arrangement.clone()} {on_sort} store={store.clone()} />
        </>
    }
}

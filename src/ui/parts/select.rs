//! Lists to choose one thing from.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::app::{Event, State};
use crate::ui::store::Store;

/// A longer list has only its chosen option until the user turns to it, since drawing it would hold up the page.
const MOST_DRAWN_AT_ONCE: usize = 300;

pub fn select(label: &str, options: Vec<String>, chosen: usize, onchange: Callback<usize>) -> Html {
    html! { <Select label={label.to_owned()} {options} {chosen} {onchange} /> }
}

/// A list of choices with its label beside it.
pub fn field(label: &str, options: Vec<String>, chosen: usize, onchange: Callback<usize>) -> Html {
    html! { <div class="field"><span>{label}</span>{select(label, options, chosen, onchange)}</div> }
}

pub fn symbol_chooser(label: &str, state: &State, store: &Store) -> Html {
    let (ids, names): (Vec<_>, _) =
        state.open.symbols.iter().map(|symbol| (symbol.id, symbol.subject.name.clone())).unzip();
    let shown = ids.iter().position(|&id| Some(id) == state.symbol().map(|symbol| symbol.id)).unwrap_or(0);
    select(label, names, shown, store.with(move |place: usize| Event::ShowSymbol(ids[place])))
}

#[derive(PartialEq, Properties)]
struct SelectProps {
    label: String,
    options: Vec<String>,
    chosen: usize,
    onchange: Callback<usize>,
}

#[component]
fn Select(SelectProps { label, options, chosen, onchange }: &SelectProps) -> Html {
    let (node, is_in_use) = (use_node_ref(), use_state_eq(|| false));
    let draws_all = *is_in_use || options.len() <= MOST_DRAWN_AT_ONCE || *chosen >= options.len();
    let drawn = if draws_all { 0..options.len() } else { *chosen..chosen + 1 };
    let (element, place) = (node.clone(), chosen - drawn.start);
    // The `selected` attribute stops counting once the user has chosen anything.
    use_effect_with((place, drawn.len()), move |_| {
        drop(element.cast::<HtmlSelectElement>().inspect(|select| select.set_selected_index(place as i32)))
    });
    let first = drawn.start;
    let onchange = onchange.reform(move |event: web_sys::Event| {
        first + event.target_unchecked_into::<HtmlSelectElement>().selected_index().max(0) as usize
    });
    // Safari gives a list no focus when it is clicked.
    let fill = Callback::from(move |()| is_in_use.set(true));
    html! {
        <select ref={node} aria-label={label.clone()} {onchange} onfocus={fill.reform(drop)} onpointerdown={fill.reform(drop)}>
            // With keys, the chosen option stays the same element, which the browser opens the list at.
            { for drawn.map(|place| html! { <option key={place}>{&options[place]}</option> }) }
        </select>
    }
}

//! A small box whose text counts once it has been entered.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::app::{Event, Notice, State};
use crate::ui::store::Store;

/// Makes an event of the text. The two numbers say what the text is of, in whatever way the caller likes.
pub type Edit = fn(&State, (usize, usize), &str) -> Option<Event>;

pub fn typed(label: String, value: String, (edit, place): (Edit, (usize, usize)), store: &Store) -> Html {
    html! { <Typed {label} {value} {edit} {place} store={store.clone()} /> }
}

#[derive(Properties)]
struct Props {
    label: String,
    value: String,
    edit: Edit,
    place: (usize, usize),
    store: Store,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        (&self.label, &self.value, self.place) == (&other.label, &other.value, other.place)
    }
}

/// A component, so that redrawing the page does not overwrite what is being typed.
#[component]
fn Typed(Props { label, value, edit, place, store }: &Props) -> Html {
    let (before, edit, place, store) = (value.clone(), *edit, *place, store.clone());
    let onchange = move |event: web_sys::Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let event = edit(&store.state(), place, input.value().trim());
        event.into_iter().for_each(|event| store.send(event));
        if before.is_empty() || matches!(store.state().messages.notice, Some(Notice::Setting(_))) {
            input.set_value(&before);
        }
    };
    html! { <input aria-label={label.clone()} size={value.len().clamp(2, 14).to_string()} spellcheck="false" autocapitalize="off" value={value.clone()} {onchange} /> }
}

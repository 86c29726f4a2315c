//! A small box for a number, a list of numbers, or letters.

use std::ops::Range;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::app::{Event, Notice};
use crate::settings::Setting;
use crate::ui::store::Store;

#[derive(Clone, PartialEq)]
pub enum Target {
    Setting(Setting),
    /// These bytes of the setup's text.
    Text(Range<usize>),
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    pub value: String,
    pub target: Target,
    pub store: Store,
}

/// A component, so that redrawing the page does not overwrite what is being typed.
#[component]
pub fn Typed(Props { label, value, target, store }: &Props) -> Html {
    let (before, target, store) = (value.clone(), target.clone(), store.clone());
    let onchange = move |event: web_sys::Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let edit = match &target {
            Target::Setting(setting) => Some(Event::EditSetup(*setting, input.value())),
            Target::Text(at) => super::replace(&store.state(), at.clone(), input.value().trim()),
        };
        edit.into_iter().for_each(|event| store.send(event));
        if matches!(store.state().messages.notice, Some(Notice::Setting(_))) {
            input.set_value(&before);
        }
    };
    html! { <input aria-label={label.clone()} size={value.len().clamp(2, 14).to_string()} spellcheck="false" autocapitalize="off" value={value.clone()} {onchange} /> }
}

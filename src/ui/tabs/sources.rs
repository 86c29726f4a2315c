//! The sources of the headlines, each with its record and the weight that the user gives it.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::analysis::news::NewsSource;
use crate::app::workspace::PreferenceChange;
use crate::app::{Event, State};
use crate::ui::parts::figures::{count, rate_text};
use crate::ui::parts::{first_row, pager, table, turn_page};
use crate::ui::store::Store;
use crate::words::fixed;

const SOURCES: &str = "sources";
const SOURCES_AT_ONCE: usize = 12;

pub fn view(sources: &[NewsSource], state: &State, store: &Store) -> Html {
    let row = |source: &NewsSource| {
        let weight = state.workspace.contents.preferences.source_weights.get(&*source.name).copied();
        let input = html! { <Weight source={source.clone()} {weight} store={store.clone()} /> };
        vec![
            label(source).into(),
            count(source.stories).into(),
            rate_text(source.agreement, 0).into(),
            fixed(source.learned_weight, 2).into(),
            input,
        ]
    };
    let first = first_row(SOURCES, sources.len(), state);
    let headers = ["Source", "Headlines", "Large moves that went its way", "Learned weight", "Your weight"];
    html! {
        <div id="sources">
            {table("Sources", &headers, sources.iter().skip(first).take(SOURCES_AT_ONCE).map(row))}
            {pager(first, SOURCES_AT_ONCE, sources.len(), turn_page(SOURCES, store))}
        </div>
    }
}

fn label(source: &NewsSource) -> &str {
    if source.name.is_empty() { "No source named" } else { &source.name }
}

#[derive(PartialEq, Properties)]
struct Props {
    source: NewsSource,
    weight: Option<f64>,
    store: Store,
}

/// A component, so that redrawing the page does not overwrite what is being typed.
#[component]
fn Weight(Props { source, weight, store }: &Props) -> Html {
    let (name, refused) = (source.name.to_string(), use_state_eq(|| None::<(String, String)>));
    let refuse = refused.setter();
    let onchange = store.with(move |event: web_sys::Event| {
        let input = event.target_unchecked_into::<HtmlInputElement>();
        let weight = Some(input.value_as_number()).filter(|weight| weight.is_finite());
        let is_allowed = weight.is_none_or(|weight| (0.0..=100.0).contains(&weight));
        refuse.set((!is_allowed).then(|| (name.clone(), input.value())));
        is_allowed.then(|| Event::ChangePreference(PreferenceChange::SourceWeight(name.clone(), weight)))
    });
    // On another page of the table, this component stands for another source.
    let problem = refused.as_ref().filter(|(name, _)| *name == *source.name).map(|(_, text)| html! { <p class="caution" role="alert">{format!("{text} was not taken: a weight lies from 0 to 100.")}</p> });
    html! {
        <>
        <input type="number" min="0" max="100" step="0.1" aria-label={format!("Weight of {}", label(source))} {onchange}
            placeholder={if source.is_expert { "expert" } else { "1" }} value={weight.map(|weight| weight.to_string()).unwrap_or_default()} />
        { for problem }
        </>
    }
}

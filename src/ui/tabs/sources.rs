//! The sources of the headlines, each with its record and the weight that the user gives it.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::analysis::news::NewsSource;
use crate::ui::parts::figures::{count, rate_text};
use crate::ui::parts::{pager, table};
use crate::ui::state::{State, Store};

const SOURCES_AT_ONCE: usize = 12;

pub fn view(sources: &[NewsSource], state: &State, store: &Store) -> Html {
    let row = |source: &NewsSource| {
        let weight = state.evidence.preferences.source_weights.get(&*source.name).copied();
        let input = html! { <Weight source={source.clone()} {weight} store={store.clone()} /> };
        vec![label(source).into(), count(source.stories).into(), rate_text(source.agreement, 0).into(), input]
    };
    let first = Some(state.sources_start).filter(|&first| first < sources.len()).unwrap_or(0);
    let headers = ["Source", "Headlines", "Large moves that went its way", "Weight"];
    html! {
        <>
            {table("Sources", &headers, sources.iter().skip(first).take(SOURCES_AT_ONCE).map(row))}
            {pager(first, SOURCES_AT_ONCE, sources.len(), store.with(|state, to| state.sources_start = to))}
        </>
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
    let name = source.name.to_string();
    let onchange = store.with(move |state, event: Event| {
        let weight = Some(event.target_unchecked_into::<HtmlInputElement>().value_as_number())
            .filter(|weight| weight.is_finite());
        state.change_preferences(|preferences| match weight {
            Some(weight) => drop(preferences.source_weights.insert(name.clone(), weight.clamp(0.0, 100.0))),
            None => drop(preferences.source_weights.remove(&name)),
        });
    });
    html! {
        <input type="number" min="0" max="100" step="0.1" aria-label={format!("Weight of {}", label(source))} {onchange}
            placeholder={if source.is_expert { "expert" } else { "1" }} value={weight.map(|weight| weight.to_string()).unwrap_or_default()} />
    }
}

//! The side panel: the open view's settings, and whatever was selected last.

use yew::prelude::*;

use super::parts::control::slider;
use super::parts::{Fold, remark};
use super::store::Store;
use super::{builder, selected, tabs};
use crate::app::{Event, State};
use crate::settings::{Setting, Settings, Spelled, Tab};

/// Those that a view does not show are folded under its own.
const COMMON: [Setting; 12] = [
    Setting::Gap,
    Setting::Tail,
    Setting::Prior,
    Setting::Min,
    Setting::Tolerance,
    Setting::Train,
    Setting::Window,
    Setting::Folds,
    Setting::Horizon,
    Setting::From,
    Setting::To,
    Setting::Adjust,
];

pub fn view(state: &State, store: &Store) -> Html {
    if state.view.tab == Tab::Setups {
        return html! { <aside class="side" id="side" tabindex="-1" aria-label="Your setup">{builder::view(state, store)}</aside> };
    }
    let own = tabs::of(state.view.tab).settings;
    let (subject, is_chosen, details) = match state.selection() {
        _ if !state.is_pattern_in_front() => {
            (state.forecaster().spell(), state.place().forecaster.is_some(), tabs::forecaster::view(state, store))
        }
        Some(selection) => {
            let subject = selection.record().map_or(selection.spell(), |(pattern, _)| pattern.to_string());
            (subject, state.place().selection.is_some(), selected::view(&selection, state, store))
        }
        None => (String::new(), false, sighted_setup(state, store).unwrap_or_else(|| nothing_selected(store))),
    };
    html! {
        <aside class="side" id="side" tabindex="-1" aria-label="Settings and selection">
            <section class="block weighting" aria-label="Settings">
                { for own.iter().map(|&setting| slider(setting, state, store)) }
                <Fold summary="More settings">
                    { for COMMON.into_iter().filter(|setting| !own.contains(setting)).map(|setting| slider(setting, state, store)) }
                    {protocol(state, store)}
                </Fold>
                <button class="link reset" hidden={!state.has_changed_settings()} onclick={store.on(Event::ResetSettings)}>{"Reset all settings"}</button>
            </section>
            <Details {subject}>{details}</Details>
            if is_chosen {
                <nav class="peek" aria-label="What is selected">
                    <button onclick={scroll_to("chart")}>{"On the chart"}</button>
                    <button onclick={scroll_to("details")}>{"Its figures"}</button>
                </nav>
            }
        </aside>
    }
}

#[derive(PartialEq, Properties)]
struct DetailsProps {
    subject: String,
    children: Html,
}

/// Scrolls back to its top when something else is selected.
#[component]
fn Details(DetailsProps { subject, children }: &DetailsProps) -> Html {
    let (node, is_scrolled) = (use_node_ref(), use_mut_ref(|| false));
    let (scroller, was_scrolled) = (node.clone(), is_scrolled.clone());
    // Only if need be, since setting it makes the browser lay out the page.
    use_effect_with(subject.clone(), move |_| {
        scroller
            .cast::<web_sys::Element>()
            .filter(|_| was_scrolled.take())
            .into_iter()
            .for_each(|scroller| scroller.set_scroll_top(0))
    });
    html! { <div id="details" ref={node} onscroll={move |_| *is_scrolled.borrow_mut() = true}>{children.clone()}</div> }
}

/// The saved setup whose row in today's list was chosen.
fn sighted_setup(state: &State, store: &Store) -> Option<Html> {
    let (name, _) = state.place().sighting.as_ref().filter(|_| state.view.tab == Tab::Symbols)?;
    let saved = state.saved_setups().iter().find(|saved| *saved.setup.name == **name)?;
    let note =
        remark("Its trade enters at the next open. Until that has come, the chart shows it from the last close.");
    Some(
        html! { <section class="block"><ul class="setups">{tabs::setup_lists::item(saved.setup, None, store)}</ul>{note}</section> },
    )
}

fn nothing_selected(store: &Store) -> Html {
    html! {
        <section class="block primer">
            {remark("Select a row or click a candle to see a pattern's matches and arithmetic. Shift-drag over candles to make your own.")}
            <p><button class="link" onclick={store.on(Event::ShowLesson(true))}>{"Take the short lesson"}</button></p>
        </section>
    }
}

/// On a narrow screen the chart, the table and this panel are never in view together.
fn scroll_to(id: &'static str) -> Callback<MouseEvent> {
    Callback::from(move |_| {
        drop(gloo::utils::document().get_element_by_id(id).inspect(web_sys::Element::scroll_into_view))
    })
}

fn protocol(state: &State, store: &Store) -> Html {
    let (label, settings) = if state.settings.is_papers_protocol() {
        ("Back to the usual training share", Settings::default())
    } else {
        ("Use the paper's 96% and one fold", state.settings.with_papers_protocol())
    };
    let values = [Setting::Train, Setting::Folds].map(|setting| (setting.into(), settings.get(setting)));
    html! { <button class="link" onclick={store.on(Event::SetSeveral(values.into()))}>{label}</button> }
}

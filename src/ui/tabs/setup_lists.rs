//! Setups to start from: a column that looks like a signal, the saved ones, earlier tries and the examples.

use itertools::Itertools;
use yew::prelude::*;

use crate::app::workspace::{PreferenceChange, Try};
use crate::app::{Event, State};
use crate::settings::{Setup, Side, Spelled};
use crate::setups::chips::examples;
use crate::ui::parts::section;
use crate::ui::store::Store;

const TRIES_SHOWN: usize = 20;

pub fn column_offer(state: &State, store: &Store) -> Html {
    let Some((name, setup)) = state.offered_column() else { return Html::default() };
    html! {
        <div class="banner hint" id="column-offer">
            <p>{format!("This file has a column “{name}”. Does trading on it beat chance?")}</p>
            <button onclick={store.on(Event::TestSetup(setup.into()))}>{"Test it"}</button>
            <button class="quiet" aria-label="Do not offer this" onclick={store.on(Event::DeclineColumn)}>{"×"}</button>
        </div>
    }
}

/// Such as `long, hold 5, stop 2`. A level of 0 is none.
pub fn rules_text(side: Side, [hold, stop, target]: [String; 3]) -> String {
    let levels = [("stop", stop), ("target", target)].into_iter().filter(|(_, atrs)| atrs != "0");
    format!("{}, hold {hold}{}", side.spell(), levels.map(|(name, atrs)| format!(", {name} {atrs}")).join(""))
}

pub fn item(setup: Setup, forget: Option<Event>, store: &Store) -> Html {
    let label = if setup.name.is_empty() { &*setup.text } else { &*setup.name };
    html! {
        <li>
            <span>
                <strong>{setup.name.spell()}</strong>{" "}<code>{setup.text.spell()}</code>{" "}
                <span class="muted">{rules_text(setup.side, [setup.hold, setup.stop, setup.target].map(|values| values.spell()))}</span>
            </span>
            { for forget.map(|forget| html! { <button class="link" aria-label={format!("Forget {label}")} onclick={store.once(forget)}>{"Forget"}</button> }) }
            <button class="link" aria-label={format!("Edit {label}")} onclick={store.on(Event::LoadSetup(setup.into()))}>{"Edit"}</button>
            <button aria-label={format!("Test {label}")} onclick={store.once(Event::TestSetup(setup.into()))}>{"Test"}</button>
        </li>
    }
}

pub fn view(state: &State, store: &Store) -> Html {
    let list = |title: &str, items: Vec<Html>| {
        (!items.is_empty()).then(|| section(title, html! { <ul class="setups">{ for items }</ul> }))
    };
    let saved = state.saved_setups().iter().map(|saved| {
        item(saved.setup, Some(Event::ChangePreference(PreferenceChange::Setup(saved.setup.name.spell(), None))), store)
    });
    // The same setup on other bars is another try, but nothing new to start from.
    let all = &state.workspace.contents.tries;
    let is_latest = |&(place, tried): &(usize, &Try)| !all[place + 1..].iter().any(|later| later.setup == tried.setup);
    let tries = all.iter().enumerate().rev().filter(is_latest).map(|(_, tried)| tried.setup).take(TRIES_SHOWN);
    let lists = [
        list("Your setups", saved.collect()),
        list("Your latest tries here", tries.map(|setup| item(setup, None, store)).collect()),
        list("Well-known setups", examples().map(|setup| item(setup, None, store)).collect()),
    ];
    html! { <div class="result" id="setup-lists">{ for lists.into_iter().flatten() }</div> }
}

//! The side panel: the weighting, the other settings, and the selected pattern.

use yew::prelude::*;

use super::parts::control::{control, slider};
use super::selected;
use super::store::Store;
use crate::app::{Event, State};
use crate::settings::{Setting, Settings};

pub fn view(state: &State, store: &Store) -> Html {
    let is_default = state.settings == Settings::default();
    html! {
        <aside class="side" aria-label="Settings and selection">
            <section class="block weighting">
                <h2>
                    {"Weighting"}
                    <button class="link" hidden={is_default} onclick={store.on(Event::ResetSettings)}>{"Reset all settings"}</button>
                </h2>
                { for [Setting::Gap, Setting::Tail, Setting::Prior, Setting::Min].map(|setting| slider(setting, state, store)) }
                <details>
                    <summary>{"More settings"}</summary>
                    { for [Setting::Train, Setting::Window, Setting::Folds].map(|setting| slider(setting, state, store)) }
                    { for [Setting::Horizon, Setting::From, Setting::To, Setting::Adjust].map(|setting| control(setting, state, store)) }
                    {protocol(state, store)}
                </details>
            </section>
            {selected::view(state, store)}
        </aside>
    }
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

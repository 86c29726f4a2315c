//! The side panel: the weighting, the other settings, and the selected pattern.

use yew::prelude::*;

use super::parts::control::{control, slider};
use super::selected;
use super::state::{State, Store};
use crate::settings::Settings;

pub fn view(state: &State, store: &Store) -> Html {
    let is_default = state.settings == Settings::default();
    html! {
        <aside class="side" aria-label="Settings and selection">
            <section class="block weighting">
                <h2>
                    {"Weighting"}
                    <button class="link" hidden={is_default} onclick={store.on(|state| state.settings = Settings::default())}>{"Reset all settings"}</button>
                </h2>
                { for ["gap", "tail", "prior", "min"].map(|name| slider(name, state, store)) }
                <details>
                    <summary>{"More settings"}</summary>
                    { for ["train", "window", "folds"].map(|name| slider(name, state, store)) }
                    { for ["from", "to", "adjust"].map(|name| control(name, state, store)) }
                </details>
            </section>
            {selected::view(state, store)}
        </aside>
    }
}

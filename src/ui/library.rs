//! Listing, removing and extending the stored files.

use yew::prelude::*;

use super::stored::database;
use super::stored::desk::Desk;
use crate::import::Succession;
use crate::series::time;
use crate::ui::parts::dialog::Dialog;
use crate::ui::parts::{remark, table};
use crate::ui::state::{State, Store};
use crate::ui::stored::local;
use crate::words::{counted, listed, price, shortened};

fn title(desk: &Desk) -> String {
    let names: Vec<String> = desk.manifest.files.iter().take(3).map(|file| shortened(&file.name, 40)).collect();
    let others = desk.manifest.files.len() - names.len();
    listed(&[names, (others > 0).then(|| counted(others, "more file")).into_iter().collect()].concat())
}

fn size(bytes: u64) -> String {
    if bytes < 1_000_000 {
        format!("{} KB", bytes.div_ceil(1000))
    } else {
        format!("{} MB", price(bytes as f64 / 1e6, 1))
    }
}

/// The stored desks, the latest first.
pub fn list(most: usize, state: &State, store: &Store) -> Html {
    let row = |(key, desk): &(String, Desk)| {
        let (opened, removed, remover) = (key.clone(), key.clone(), store.clone());
        let remove = move |_| {
            let key = removed.clone();
            remover.change_stored(async move { database::remove(&key).await.inspect(|()| local::announce_change()) });
        };
        let bytes: u64 = desk.manifest.files.iter().filter_map(|file| file.size).sum();
        vec![
            html! { <button class="link" onclick={store.on(move |state| state.open_stored(&opened))}>{title(desk)}</button> },
            counted(desk.manifest.symbols.len(), "symbol").into(),
            size(bytes).into(),
            html! { <button aria-label={format!("Remove {}", title(desk))} onclick={remove}>{"Remove"}</button> },
        ]
    };
    html! { <div id="stored">{table("Stored files", &["Stored files", "Holds", "Size", "Remove"], state.library.desks.iter().take(most).map(row))}</div> }
}

pub fn dialog(state: &State, store: &Store) -> Html {
    let (preferences, answers, forgetter) = (state.evidence.own_preferences(), local::answers().len(), store.clone());
    let item = |is_stored: bool, label: String, forget: fn(&mut State)| {
        html! { if is_stored { <p>{&label}{" "}<button class="link" aria-label={format!("Forget: {label}")} onclick={store.on(forget)}>{"Forget"}</button></p> } }
    };
    let forget_all = move |_| {
        forgetter.update(State::forget_everything);
        forgetter.change_stored(database::clear());
    };
    html! {
        <Dialog title="Stored on this device" on_close={store.on(|state| state.panel = None)}>
            if state.library.desks.is_empty() { {remark("No files are stored.")} } else { {list(usize::MAX, state, store)} }
            <div>
                {item(answers > 0, format!("{} to import questions.", counted(answers, "answer")), |_| local::forget_answers())}
                {item(preferences.terms.is_some(), "Your term list.".into(), |state| state.change_preferences(|own| own.terms = None))}
                {item(!preferences.source_weights.is_empty(), "Your sources' weights.".into(), |state| state.change_preferences(|own| own.source_weights.clear()))}
                {item(preferences.grades != Default::default(), "The meanings of grade words.".into(), |state| state.change_preferences(|own| own.grades = Default::default()))}
                {item(preferences.saved_weights.is_some(), "Experts' starting weights.".into(), |state| state.change_preferences(|own| own.saved_weights = None))}
            </div>
            <footer>
                <button onclick={forget_all}>{"Forget everything"}</button>
                <button class="primary" onclick={store.on(|state| state.panel = None)}>{"Done"}</button>
            </footer>
        </Dialog>
    }
}

/// Offers to join a newer file to the stored symbol of its name.
pub fn offer(state: &State, store: &Store) -> Html {
    let Some((key, old)) = state.library.predecessor.clone() else { return Html::default() };
    let choose = |label: &str, succession: Succession| {
        let key = key.clone();
        html! { <button onclick={store.on(move |state| state.succeed(&key, succession))}>{label}</button> }
    };
    html! {
        <div class="banner" id="offer">
            <p>{format!("{} is stored already, with bars from {} to {}.", old.name, time::date_text(old.span.0), time::date_text(old.span.1))}</p>
            {choose("Extend it", Succession::Extends)}
            {choose("Replace it", Succession::Replaces)}
            <button onclick={store.on(|state| state.library.predecessor = None)}>{"Keep both"}</button>
        </div>
    }
}

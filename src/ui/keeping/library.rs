//! The stored files: saving what is open, bringing it back, listing and removing.

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::database;
use super::desk::Desk;
use crate::import::Succession;
use crate::series::time;
use crate::ui::parts::dialog::Dialog;
use crate::ui::parts::{remark, table};
use crate::ui::state::{State, Store};
use crate::ui::storage;
use crate::words::{compact, counted, listed, shortened};

fn complain(state: &mut State, doing: &str, reason: &str) {
    state.notice = Some(format!(
        "The browser's storage could not {doing}: {reason}. What is open is unharmed; Share can save it as a workspace file."
    ));
}

/// Reads the list again, after a change here or in another tab.
pub fn refresh(store: &Store) {
    let store = store.clone();
    spawn_local(async move {
        let desks = database::list().await.unwrap_or_default();
        store.update(|state| state.library.desks = desks);
    });
}

/// Reopens what this tab had open or, in a new tab, what any had last.
pub fn restore(store: &Store) {
    let Some(key) = storage::open_desk() else { return refresh(store) };
    let (store, number) = (store.clone(), store.update(State::begin_gathering));
    spawn_local(async move {
        let desks = database::list().await;
        store.update(|state| {
            state.library.desks = desks.clone().unwrap_or_default();
            if state.gathering.take_if(|latest| *latest == number).is_some() {
                desks.map_or_else(|reason| complain(state, "be read", &reason), |_| ());
                state.open_stored(&key);
            }
        });
    });
}

/// Stores what is open, if that has changed.
pub fn save(store: &Store, state: &mut State) {
    let Some((key, desk, superseded)) = state.desk_to_save() else { return };
    if state.library.desks.iter().any(|stored| (&stored.0, &stored.1) == (&key, &desk)) {
        return storage::save_open_desk(Some(&key));
    }
    let store = store.clone();
    spawn_local(async move {
        // In a task of its own, apart from the redraw that this follows.
        gloo::timers::future::TimeoutFuture::new(0).await;
        match database::save(&key, &desk, &superseded).await {
            Ok(()) => storage::save_open_desk(Some(&key).filter(|_| !store.state().symbols.is_empty())),
            Err(reason) => store.update(|state| complain(state, "keep these files for your next visit", &reason)),
        }
        storage::announce_change();
        refresh(&store);
    });
}

fn change(store: &Store, work: impl Future<Output = Result<(), database::Failure>> + 'static) {
    let store = store.clone();
    spawn_local(async move {
        if let Err(reason) = work.await {
            store.update(|state| complain(state, "be changed", &reason));
        }
        refresh(&store);
    });
}

fn title(desk: &Desk) -> String {
    let names: Vec<String> = desk.manifest.files.iter().take(3).map(|file| shortened(&file.name, 40)).collect();
    let others = desk.manifest.files.len() - names.len();
    listed(&[names, (others > 0).then(|| counted(others, "more file")).into_iter().collect()].concat())
}

/// The stored desks, the latest first.
pub fn list(most: usize, state: &State, store: &Store) -> Html {
    let row = |(key, desk): &(String, Desk)| {
        let (opened, removed, remover) = (key.clone(), key.clone(), store.clone());
        let remove = move |_| {
            let key = removed.clone();
            change(&remover, async move { database::remove(&key).await.inspect(|()| storage::announce_change()) });
        };
        let bytes: u64 = desk.manifest.files.iter().filter_map(|file| file.size).sum();
        vec![
            html! { <button class="link" onclick={store.on(move |state| state.open_stored(&opened))}>{title(desk)}</button> },
            counted(desk.manifest.symbols.len(), "symbol").into(),
            format!("{} bytes", compact(bytes as f64)).into(),
            html! { <button aria-label={format!("Remove {}", title(desk))} onclick={remove}>{"Remove"}</button> },
        ]
    };
    html! { <div id="stored">{table("Stored files", &["Stored on this device", "Holds", "Size", "Remove"], state.library.desks.iter().take(most).map(row))}</div> }
}

pub fn dialog(state: &State, store: &Store) -> Html {
    let (preferences, answers, forgetter) = (&state.evidence.preferences, storage::answers().len(), store.clone());
    let item = |is_stored: bool, label: String, forget: fn(&mut State)| {
        html! { if is_stored { <p>{&label}{" "}<button class="link" aria-label={format!("Forget: {label}")} onclick={store.on(forget)}>{"Forget"}</button></p> } }
    };
    let forget_all = move |_| {
        forgetter.update(State::forget_everything);
        change(&forgetter, database::clear());
    };
    html! {
        <Dialog title="Stored on this device" on_close={store.on(|state| state.panel = None)}>
            if state.library.desks.is_empty() { {remark("No files are stored.")} } else { {list(usize::MAX, state, store)} }
            <div>
                {item(answers > 0, format!("{} to import questions.", counted(answers, "answer")), |_| storage::forget_answers())}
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

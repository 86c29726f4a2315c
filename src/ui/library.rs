//! What is stored on this device: listing it, removing it and saving all of it.

use yew::prelude::*;

use super::parts::dialog::Dialog;
use super::parts::{remark, table, undo};
use super::store::Store;
use crate::app::library::{Record, StorageStatus};
use crate::app::profile::Defaults;
use crate::app::workspace::PreferenceChange;
use crate::app::{self, Event, State};
use crate::series::time;
use crate::words::{counted, listed, price, shortened};

const NAMES_SHOWN: usize = 3;

pub fn size(bytes: u64) -> String {
    if bytes < 1_000_000 {
        format!("{} KB", bytes.div_ceil(1000))
    } else {
        format!("{} MB", price(bytes as f64 / 1e6, 1))
    }
}

fn holds(record: &Record) -> String {
    let contents = &record.workspace.contents;
    let symbols = match contents.symbols.len() {
        0 if contents.is_unread => "Not read yet".into(),
        0 => "No prices yet".into(),
        1..=NAMES_SHOWN => {
            listed(&contents.symbols.iter().map(|symbol| shortened(&symbol.name, 30)).collect::<Vec<_>>())
        }
        count => counted(count, "symbol"),
    };
    record.last_bar().map_or(symbols.clone(), |last| format!("{symbols}, to {}", time::date_text(last)))
}

/// The stored workspaces, the latest first.
pub fn list(most: usize, state: &State, store: &Store) -> Html {
    let row = |record: &Record| {
        let (contents, key) = (&record.workspace.contents, record.key.clone());
        let badges = [
            (state.library.is_open(record), "open"),
            (contents.is_received, "from a workspace file"),
            (record.has_failed(), "not stored"),
        ];
        let badges =
            badges.into_iter().filter(|badge| badge.0).map(|(_, text)| html! { <span class="badge">{text}</span> });
        let open = store.on(Event::OpenStored(key.clone()));
        vec![
            html! { <><button class="link" onclick={open}>{contents.title()}</button>{ for badges }</> },
            holds(record).into(),
            time::label(state.local_time(record.saved_at), time::MINUTE).into(),
            size(contents.files.iter().map(|file| file.size).sum()).into(),
            html! { <button aria-label={format!("Remove {}", contents.title())} onclick={store.once(Event::RemoveStored(key))}>{"Remove"}</button> },
        ]
    };
    html! { <div id="stored">{table("Stored files", &["Stored files", "Holds", "Last used", "Size", "Remove"], state.library.stored().take(most).map(row))}</div> }
}

/// Why stored work may not be there next time, if it may not.
pub fn risk(state: &State) -> Option<(&'static str, String)> {
    match (state.library.status(), state.library.is_persistent) {
        (StorageStatus::Failed(error), _) => Some(("Not stored", format!("The browser's storage has failed: {error}."))),
        (_, Some(false)) if state.library.stored().next().is_some() => Some((
            "Storage may be cleared",
            "This browser has not promised to keep what is stored. It may clear it when space is short, and Safari does \
            after a week without a visit."
                .into(),
        )),
        _ => None,
    }
}

/// The risk, if there is one, and the way to be safe from it.
pub fn safety(state: &State, store: &Store) -> Html {
    let text = match risk(state) {
        Some((_, text)) => text,
        None if state.library.is_persistent == Some(true) => "This browser has promised to keep what is stored.".into(),
        None => String::new(),
    };
    html! {
        <p id="safety" class="muted">
            {text}{" "}
            <button id="export-everything" class="link" onclick={store.on(Event::SaveEverything)}>{"Save everything as one file"}</button>
            {", and drop that on the page to get it all back."}
        </p>
    }
}

pub fn dialog(state: &State, store: &Store) -> Html {
    let Defaults { preferences, answers, .. } = state.profile.defaults();
    let item = |is_stored: bool, label: String, forget: Event| {
        html! { if is_stored { <p>{&label}{" "}<button class="link" aria-label={format!("Forget: {label}")} onclick={store.once(forget)}>{"Forget"}</button></p> } }
    };
    let forget = Event::ForgetPreference;
    let unreadable = state.profile.unreadable().len() + state.library.unreadable.len();
    html! {
        <Dialog title="Stored on this device" on_close={store.on(Event::ShowDialog(None))}>
            if state.library.stored().next().is_none() { {remark("No files are stored.")} } else { {list(usize::MAX, state, store)} }
            <div>
                {item(!answers.is_empty(), format!("{} to import questions.", counted(answers.len(), "answer")), Event::ForgetAnswers)}
                {item(preferences.terms.is_some(), "Your term list.".into(), forget(PreferenceChange::Terms(None)))}
                {item(!preferences.source_weights.is_empty(), "Your sources' weights.".into(), forget(PreferenceChange::AllSourceWeights(Default::default())))}
                {item(preferences.grades != Default::default(), "The meanings of grade words.".into(), forget(PreferenceChange::AllGrades(Default::default())))}
                {item(preferences.saved_weights.is_some(), "Experts' starting weights.".into(), forget(PreferenceChange::SavedWeights(None, None)))}
                { for preferences.symbol_weights.iter().map(|(symbol, _)| item(true, format!("Experts' starting weights for {symbol}."), forget(PreferenceChange::SavedWeights(Some(symbol.clone()), None)))) }
                { for preferences.setups.iter().map(|saved| item(true, format!("Your setup “{}”.", &*saved.setup.name), forget(PreferenceChange::Setup(saved.setup.name.to_string(), None)))) }
                if unreadable > 0 { <p>{format!("{} that cannot be read, kept unchanged.", counted(unreadable, "item"))}</p> }
            </div>
            {safety(state, store)}
            {undo(state, store)}
            <footer>
                <button onclick={store.on(Event::ShowDialog(Some(app::Dialog::ForgetEverything)))}>{"Forget everything"}</button>
                <button class="primary" onclick={store.on(Event::ShowDialog(None))}>{"Done"}</button>
            </footer>
        </Dialog>
    }
}

pub fn confirmation(state: &State, store: &Store) -> Html {
    let back = Event::ShowDialog(Some(app::Dialog::Stored));
    html! {
        <Dialog title="Forget everything?" on_close={store.on(back.clone())}>
            <p>{format!(
                "This deletes {} from this browser, with your settings, answers, setups, term list and weights. It cannot be undone. \
                Your own files on disk are not touched.",
                counted(state.library.stored().count(), "stored workspace"),
            )}</p>
            <footer>
                <button onclick={store.on(Event::SaveEverything)}>{"Save everything as one file"}</button>
                <button class="primary" autofocus=true onclick={store.once(back)}>{"Keep it"}</button>
                <button onclick={store.once(Event::ForgetEverything)}>{"Yes, forget everything"}</button>
            </footer>
        </Dialog>
    }
}

//! The banners under the top bar: progress, errors and notices.

use yew::prelude::*;

use super::parts::undo;
use super::store::Store;
use super::{offers, splits};
use crate::app::jobs::{Export, Import, Restore};
use crate::app::workspace::FileId;
use crate::app::{Dialog, Event, Notice, State};
use crate::import::Failure;
use crate::settings::Setting;
use crate::words::counted;

const FAILURES_SHOWN: usize = 5;

pub fn view(state: &State, store: &Store) -> Html {
    let jobs = &state.jobs;
    let is_asking = state.opening.as_ref().is_some_and(|opening| opening.question.is_some());
    // These dialogs show their own, since nothing behind a dialog can be clicked.
    let is_covered = matches!(state.screen.dialog, Some(Dialog::Stored | Dialog::Files | Dialog::Clock));
    html! {
        <div class="banners">
            if state.is_loading() && !is_asking {
                {working("Reading…", jobs.status::<Import>().progress().or(jobs.status::<Restore>().progress()), store.on(Event::CancelOpening))}
            } else if let Some(share) = jobs.status::<Export>().progress() {
                {working("Preparing the export…", Some(share), store.on(Event::CancelExports))}
            }
            if state.messages.has_error() { {errors(state, store)} } else { {fault(state, store)} }
            {damage(state, store)}
            if state.screen.dialog != Some(Dialog::Files) {
                {notice(state, store)}
                {offers::view(state, store)}
            }
            if !is_covered && state.open.doubts.is_empty() { {undo(state, store)} }
            {splits::banner(state, store)}
        </div>
    }
}

fn working(text: &str, share: Option<f64>, cancel: Callback<MouseEvent>) -> Html {
    html! {
        <div class="banner working" role="status">
            <span>{text}</span>
            <progress aria-label="Progress" value={share.unwrap_or(0.0).to_string()} />
            <button onclick={cancel}>{"Cancel"}</button>
        </div>
    }
}

fn failures(failures: &[(FileId, Failure)], store: &Store) -> Html {
    html! {
        <>
            { for failures.iter().take(FAILURES_SHOWN).map(|(file, entry)| html! { <p>{failure((*file, entry), store)}</p> }) }
            if failures.len() > FAILURES_SHOWN {
                <p>{format!("And {}.", counted(failures.len() - FAILURES_SHOWN, "more file"))}</p>
            }
        </>
    }
}

pub fn failure((file, failure): (FileId, &Failure), store: &Store) -> Html {
    let review = Event::Review { file, path: failure.file.clone() };
    html! {
        <>
            {&failure.message}
            if failure.correctable { {" "}<button class="link" onclick={store.on(review)}>{"Choose the columns"}</button> }
        </>
    }
}

fn errors(state: &State, store: &Store) -> Html {
    let rejected = state.messages.rejected.as_ref();
    html! {
        <div class="banner error">
            <div role="alert">
                { for state.messages.error.iter().map(|error| html! { <p>{error.to_string()}</p> }) }
                { for rejected.map(|rejected| failures(&rejected.failures, store)) }
            </div>
            if rejected.is_some_and(|rejected| rejected.is_pasted()) && !state.screen.pasted.is_empty() {
                <button onclick={store.on(Event::ShowDialog(Some(Dialog::Paste)))}>{"Edit the text"}</button>
            }
            <button onclick={store.on(Event::DismissErrors)}>{"Dismiss"}</button>
        </div>
    }
}

fn fault(state: &State, store: &Store) -> Html {
    let Some(error) = state.fault() else { return Html::default() };
    html! {
        <div class="banner error">
            <p role="alert">{error.to_string()}</p>
            if state.settings.from.is_some() || state.settings.to.is_some() {
                <button onclick={store.on(all_dates())}>{"Use all dates"}</button>
            }
            <button onclick={store.on(Event::TryAgain)}>{"Try again"}</button>
        </div>
    }
}

pub fn all_dates() -> Event {
    Event::SetSeveral([Setting::From, Setting::To].map(|setting| (setting.into(), String::new())).into())
}

/// It stays until the files are back or the user has removed them, since the results lack their bars.
fn damage(state: &State, store: &Store) -> Html {
    let part = if state.open.symbols.is_empty() { "This workspace" } else { "Part of this workspace" };
    html! {
        if !state.open.damage.is_empty() {
            <div class="banner error" id="damage">
                <div role="alert">
                    <p>{part}{" could not be restored. Nothing stored has been changed."}</p>
                    {failures(&state.open.damage, store)}
                </div>
                <button onclick={store.on(Event::TryAgain)}>{"Read it again"}</button>
                <button onclick={store.on(Event::ShowDialog(Some(Dialog::Files)))}>{"See its files"}</button>
            </div>
        }
    }
}

pub fn notice(state: &State, store: &Store) -> Html {
    let Some(notice) = state.shown_notice() else { return Html::default() };
    html! {
        <div class="banner">
            <p role="status">{notice.to_string()}</p>
            if matches!(notice, Notice::NotStored(_)) { <button onclick={store.on(Event::TryAgain)}>{"Try to store it again"}</button> }
            <button onclick={store.on(Event::DismissNotice)}>{"Dismiss"}</button>
        </div>
    }
}

//! The banners under the top bar: progress, errors, notices and jumps that look like splits.

use yew::prelude::*;

use super::state::{Batch, State, Store};
use crate::import::{Failure, Split};
use crate::words::counted;
use crate::worker::protocol::Lane;

const FAILURES_SHOWN: usize = 5;
const SPLITS_SHOWN: usize = 6;

pub fn view(state: &State, store: &Store) -> Html {
    let dismiss = |change: fn(&mut State)| html! { <button onclick={store.on(change)}>{"Dismiss"}</button> };
    html! {
        <div class="banners">
            if state.is_loading() && state.question.is_none() {
                {working("Reading…", state.progress(Lane::Import), store.on(State::cancel_import))}
            } else if state.is_busy(Lane::Export) {
                {working("Preparing the export…", state.progress(Lane::Export), store.on(|state| state.exports.clear()))}
            }
            if !state.rejected.is_empty() || state.error.is_some() {
                <div class="banner error">
                    <div role="alert">
                        { for state.error.iter().map(|error| html! { <p>{error}</p> }) }
                        { for state.rejected.iter().take(FAILURES_SHOWN).map(|entry| html! { <p>{failure(entry, store)}</p> }) }
                        if state.rejected.len() > FAILURES_SHOWN {
                            <p>{format!("And {}.", counted(state.rejected.len() - FAILURES_SHOWN, "more file"))}</p>
                        }
                    </div>
                    {dismiss(State::dismiss_errors)}
                </div>
            } else if let Some(reason) = state.fault() {
                <div class="banner error">
                    <p role="alert">{reason}</p>
                    if state.settings.from.is_some() || state.settings.to.is_some() {
                        <button onclick={store.on(|state| (state.settings.from, state.settings.to) = (None, None))}>{"Use all dates"}</button>
                    }
                    <button onclick={store.on(State::retry)}>{"Try again"}</button>
                </div>
            }
            if let Some(notice) = &state.notice {
                <div class="banner"><p role="status">{notice}</p>{dismiss(|state| state.notice = None)}</div>
            }
            {super::library::offer(state, store)}
            {splits(state, store)}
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

pub fn failure((failure, batch): &(Failure, Batch), store: &Store) -> Html {
    let (batch, path) = (batch.clone(), failure.file.clone());
    html! {
        <>
            {&failure.message}
            if failure.correctable {
                {" "}<button class="link" onclick={store.on(move |state| state.correct(batch.clone(), path.clone(), None))}>{"Choose the columns"}</button>
            }
        </>
    }
}

/// Only the user can tell a split from a crash when the file has no adjusted prices.
fn splits(state: &State, store: &Store) -> Html {
    let Some(symbol) = state.symbol().filter(|symbol| symbol.factors.length() == 0 && !symbol.splits_are_settled)
    else {
        return Html::default();
    };
    let splits = &symbol.head.about.splits;
    let toggle = |split: &Split| {
        let (time, is_accepted) = (split.time, symbol.accepted_splits.contains(&split.time));
        let onclick = store.on(move |state| {
            state.library.is_changed = true;
            let accepted = &mut state.symbols[state.current].accepted_splits;
            if is_accepted { accepted.retain(|other| *other != time) } else { accepted.push(time) }
        });
        html! { <button aria-pressed={is_accepted.to_string()} {onclick}>{format!("Adjust for {}", split.describe())}</button> }
    };
    let all: Vec<f64> = splits.iter().map(|split| split.time).collect();
    html! {
        if !splits.is_empty() {
            <div class="banner" id="splits">
                <p>{"The price jumps as it would in a stock split, and the file has no adjusted prices."}</p>
                { for splits.iter().take(SPLITS_SHOWN).map(toggle) }
                if splits.len() > 1 {
                    <button onclick={store.on(move |state| (state.symbols[state.current].accepted_splits, state.library.is_changed) = (all.clone(), true))}>{format!("Adjust for all {}", splits.len())}</button>
                }
                <button onclick={store.on(|state| state.symbols[state.current].splits_are_settled = true)}>{"Dismiss"}</button>
            </div>
        }
    }
}

//! Jumps that look like splits. Only the user can tell one from a crash when the file has no adjusted prices.

use yew::prelude::*;

use super::store::Store;
use crate::app::workspace::SplitDecision;
use crate::app::{Event, State};
use crate::import::Split;

const SPLITS_IN_BANNER: usize = 6;

pub fn banner(state: &State, store: &Store) -> Html {
    let jumps = state.jumps();
    if jumps.iter().all(|(_, decision)| decision.is_dismissed) {
        return Html::default();
    }
    let toggle = |(jump, SplitDecision { is_accepted, .. }): &(Split, SplitDecision)| {
        let onclick = store.on(Event::AcceptSplits(vec![jump.time], !is_accepted));
        html! { <button aria-pressed={is_accepted.to_string()} {onclick}>{format!("Adjust for {}", jump.describe())}</button> }
    };
    let all = Event::AcceptSplits(jumps.iter().map(|(jump, _)| jump.time).collect(), true);
    html! {
        <div class="banner" id="splits">
            <p>{"The price jumps as it would in a stock split, and the file has no adjusted prices."}</p>
            { for jumps.iter().take(SPLITS_IN_BANNER).map(toggle) }
            if jumps.len() > 1 { <button onclick={store.on(all)}>{format!("Adjust for all {}", jumps.len())}</button> }
            <button onclick={store.on(Event::DismissSplits)}>{"Dismiss"}</button>
        </div>
    }
}

/// The button for a note that is about one of these jumps.
pub fn beside_note(note: &str, jumps: &[(Split, SplitDecision)], store: &Store) -> Html {
    let Some((jump, decision)) = jumps.iter().find(|(jump, _)| note.contains(&format!(" {}", jump.describe()))) else {
        return Html::default();
    };
    let label = if decision.is_accepted { "Undo" } else { "Adjust" };
    let onclick = store.on(Event::AcceptSplits(vec![jump.time], !decision.is_accepted));
    html! { <>{" "}<button class="link" aria-label={format!("{label}: {}", jump.describe())} {onclick}>{label}</button></> }
}

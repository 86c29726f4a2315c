//! Jumps that look like splits. Only the user can tell one from a crash when the file has no adjusted prices.

use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::store::Store;
use crate::analysis::jumps::JumpAnswer;
use crate::app::workspace::SplitDecision;
use crate::app::{Event, State};
use crate::import::Split;

const SPLITS_IN_BANNER: usize = 6;

pub fn banner(state: &State, store: &Store) -> Html {
    let jumps = state.jumps();
    if jumps.iter().all(|(_, decision)| decision.is_dismissed || decision.is_real) {
        return Html::default();
    }
    let toggle = |(jump, SplitDecision { is_accepted, .. }): &(Split, SplitDecision)| {
        let answer = if *is_accepted { JumpAnswer::Unanswered } else { JumpAnswer::Split };
        let onclick = store.on(Event::AnswerJumps(vec![jump.time], answer));
        html! { <button aria-pressed={is_accepted.to_string()} {onclick}>{format!("Adjust for {}", jump.describe())}</button> }
    };
    let open = jumps.iter().filter(|(_, decision)| decision.answer() == JumpAnswer::Unanswered);
    let open: Vec<f64> = open.map(|(jump, _)| jump.time).collect();
    let answer = |answer: JumpAnswer| store.on(Event::AnswerJumps(open.clone(), answer));
    html! {
        <div class="banner" id="splits">
            <p>{"The price jumps as it would in a stock split. Until you say whether it is one, no trade or return spans it."}</p>
            { for jumps.iter().take(SPLITS_IN_BANNER).map(toggle) }
            if open.len() > 1 { <button onclick={answer(JumpAnswer::Split)}>{format!("Adjust for all {}", open.len())}</button> }
            if !open.is_empty() {
                <button onclick={answer(JumpAnswer::RealMove)}>{if open.len() > 1 { "They were real moves" } else { "It was a real move" }}</button>
            }
            <button onclick={store.on(Event::DismissSplits)}>{"Dismiss"}</button>
        </div>
    }
}

pub fn beside_note((jump, decision): &(Split, SplitDecision), store: &Store) -> Html {
    let answers: &[_] = match decision.answer() {
        JumpAnswer::Unanswered => &[("Adjust", JumpAnswer::Split), ("A real move", JumpAnswer::RealMove)],
        JumpAnswer::Split | JumpAnswer::RealMove => &[("Undo", JumpAnswer::Unanswered)],
    };
    let button = |&(label, answer): &(&str, JumpAnswer)| {
        let onclick = store.once(Event::AnswerJumps(vec![jump.time], answer));
        html! { <button class="link" aria-label={format!("{label}: {}", jump.describe())} {onclick}>{label}</button> }
    };
    answers.iter().map(button).collect()
}

/// For a split that the prices do not show clearly.
pub fn form(store: &Store) -> Html {
    let onsubmit = store.with(|event: SubmitEvent| {
        event.prevent_default();
        let form = event.target_unchecked_into::<web_sys::Element>();
        let typed = |input: &str| Some(form.query_selector(input).ok()??.unchecked_into::<HtmlInputElement>().value());
        Some(Event::EnterSplit { date: typed("[type=date]")?, ratio: typed("[type=text]")? })
    });
    html! {
        <form class="controls" {onsubmit}>
            <label class="field"><span>{"A split on"}</span><input type="date" required=true /></label>
            <label class="field"><span>{"of new to old shares"}</span><input type="text" size="5" placeholder="2:1" required=true /></label>
            <button>{"Enter the split"}</button>
        </form>
    }
}

//! Building a setup, from chips or by typing, with the rules for its trades.

mod conditions;
mod picker;

use web_sys::{HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

pub use picker::condition_of;

use super::parts::control::control;
use super::parts::typed::typed;
use super::parts::{option, term};
use super::store::Store;
use crate::app::{Event, State};
use crate::settings::{LONGEST_NAME, LONGEST_SETUP, Setting, Setup, Side, Spelled};
use crate::setups::language::SetupError;

const PLACEHOLDER: &str = "hammer and rsi(close, 14) < 30";

fn test(state: &State) -> Event {
    Event::TestSetup(state.draft().into())
}

/// Puts new text in place of a part of the draft's.
fn replace(state: &State, at: std::ops::Range<usize>, new: &str) -> Option<Event> {
    let text = state.draft().text;
    Some(Event::EditSetup(Setting::Setup, [text.get(..at.start)?, new, text.get(at.end..)?].concat()))
}

pub fn view(state: &State, store: &Store) -> Html {
    let draft = state.draft();
    let checked = (!draft.is_blank()).then(|| state.checked(&draft));
    let oninput = store.with(|event: InputEvent| {
        Event::EditSetup(Setting::Setup, event.target_unchecked_into::<HtmlTextAreaElement>().value())
    });
    let onkeydown = store.reading(|event: KeyboardEvent, state| {
        (event.key() == "Enter" && !event.is_composing()).then(|| event.prevent_default())?;
        Some(test(state))
    });
    let onsubmit = store.reading(|event: SubmitEvent, state| {
        event.prevent_default();
        test(state)
    });
    let (is_valid, variants) =
        (matches!(checked, Some(Ok(_))), checked.as_ref().and_then(|checked| checked.as_ref().ok()));
    let count = variants.map_or(1, |variants| variants.count());
    html! {
        <form class="block builder" id="builder" aria-label="Your setup" {onsubmit}>
            <div class="block scrolling">
                <textarea id="setup-text" aria-label="Your setup, as text" rows="2" maxlength={LONGEST_SETUP.to_string()} spellcheck="false" autocapitalize="off"
                    placeholder={PLACEHOLDER} aria-invalid={matches!(checked, Some(Err(_))).to_string()} value={draft.text.spell()} {oninput} {onkeydown} />
                {match &checked {
                    Some(Ok(variants)) => conditions::view(&draft.text, variants, state, store),
                    Some(Err(error)) => problem(&draft.text, error, store),
                    None => Html::default(),
                }}
                {picker::view(state, store)}
                {rules(&draft, store)}
                {saving(&draft, is_valid, state, store)}
                {control(Setting::Cost, state, store)}
                {control(Setting::Train, state, store)}
                {control(Setting::TrendFilter, state, store)}
            </div>
            <footer>
                <button class="primary" id="test-setup" type="submit" disabled={!is_valid}>{if count > 1 { format!("Test {count} variants") } else { "Test".into() }}</button>
                <span class="muted">{if draft.unnamed() == state.settings.to_setup().unnamed() || !is_valid { "Each test counts as a try." } else { "Not tested yet. It will count as a try." }}</span>
            </footer>
        </form>
    }
}

fn problem(text: &str, error: &SetupError, store: &Store) -> Html {
    let at = error.at.clone();
    let marked = text.get(at.clone()).filter(|_| at != (0..0)).map(|wrong| {
        html! { <code>{&text[..at.start]}<mark>{if wrong.is_empty() { " " } else { wrong }}</mark>{&text[at.end..]}</code> }
    });
    let mend = error.suggestion.clone().map(|word| {
        let label = format!("Write {word}");
        html! { <button type="button" class="link" onclick={store.reading(move |_, state| replace(state, at.clone(), &word))}>{label}</button> }
    });
    html! { <div class="problem" id="setup-problem" role="status">{ for marked }<p>{error.to_string()}{" "}{ for mend }</p></div> }
}

fn rules(draft: &Setup, store: &Store) -> Html {
    let side = |&side: &Side| {
        option(side.label(), side == draft.side, store.on(Event::EditSetup(Setting::Side, side.spell())))
    };
    let edit = |_: &State, (setting, _): (usize, usize), text: &str| {
        Some(Event::EditSetup(Setting::ALL[setting], text.into()))
    };
    let field = |setting: Setting| {
        let declared = setting.declaration();
        html! {
            <div>
                {term(declared.label, declared.meaning)}
                {typed(declared.label.into(), draft.to_settings().get(setting), (edit, (setting as usize, 0)), store)}
            </div>
        }
    };
    html! {
        <>
            <div class="rules">{ for [Setting::Hold, Setting::Stop, Setting::Target].map(field) }</div>
            <div class="controls">
                <span class="joined" role="group" aria-label="Side">{ for Side::ALL.iter().map(side) }</span>
                <span class="muted">{"Any number can be a list: "}<code>{"{1, 2, 3}"}</code></span>
            </div>
        </>
    }
}

fn saving(draft: &Setup, is_valid: bool, state: &State, store: &Store) -> Html {
    let is_saved = state.is_draft_saved();
    let label = match state.setup_to_rename() {
        _ if is_saved => "Saved",
        Some(_) => "Rename",
        None => "Save",
    };
    let oninput = store.with(|event: InputEvent| {
        Event::EditSetup(Setting::SetupName, event.target_unchecked_into::<HtmlInputElement>().value())
    });
    // Enter would otherwise test the setup.
    let onkeydown = store.with(|event: KeyboardEvent| {
        (event.key() == "Enter").then(|| event.prevent_default()).map(|()| Event::SaveSetup)
    });
    html! {
        <div class="pair">
            <input aria-label="Name of the setup" placeholder="Name it to keep it" maxlength={LONGEST_NAME.to_string()} value={draft.name.spell()} {oninput} {onkeydown} />
            <button type="button" disabled={!is_valid || is_saved || draft.name.trim().is_empty()} onclick={store.on(Event::SaveSetup)}>{label}</button>
            <button type="button" disabled={*draft == Setup::default()} onclick={store.on(Event::LoadSetup(Setup::default().into()))}>{"New"}</button>
        </div>
    }
}

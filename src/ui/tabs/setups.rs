//! The Setups tab: testing a sequence of candles of the user's own.

use yew::prelude::*;

use crate::analysis::detail::Selection;
use crate::app::{Event, State, jobs};
use crate::series::Direction;
use crate::settings::Setting;
use crate::ui::parts::{glyph, live, outcome};
use crate::ui::store::Store;

pub const TAB: super::TabView =
    super::TabView { view, is_printed: |_| false, settings: &[Setting::Horizon, Setting::Tolerance] };

fn own_pattern(state: &State) -> Option<(&str, Direction)> {
    match &state.place().selection {
        Some(Selection::Letters { pattern, trend, unbroken: true }) => Some((pattern, *trend)),
        _ => None,
    }
}

fn view(state: &State, store: &Store) -> Html {
    let own = own_pattern(state);
    // With no letter, it takes back the last.
    let edit = |letter: Option<char>| {
        store.reading(move |_, state| {
            let mut letters = own_pattern(state).map_or("", |(pattern, _)| pattern).to_owned();
            letters.extend(letter);
            if letter.is_none() {
                letters.pop();
            }
            if letters.is_empty() { Event::Select(None) } else { Event::SelectOwn(letters.into(), None) }
        })
    };
    let verdict = own.map(|(pattern, trend)| {
        let content = state.jobs.output::<jobs::Detail>().map(|detail| live::verdict(&detail, trend, state));
        html! { <div class="verdict" id="own-verdict"><h2>{glyph::record(pattern, trend)}</h2>{outcome::<jobs::Detail>(state, "Testing…", content)}</div> }
    });
    html! {
        <div class="outcome"><div class="result">
            <p class="lead"><strong>{"Does a pattern of your own beat chance?"}</strong>{" Press its candles in order, or Shift-drag over some on the chart."}</p>
            <div class="controls">
                {glyph::alphabet(|letter, drawn| html! { <button class="chip" onclick={edit(Some(letter))}>{drawn}</button> })}
                <button disabled={own.is_none()} onclick={edit(None)}>{"Take back the last"}</button>
            </div>
            { for verdict }
        </div></div>
    }
}

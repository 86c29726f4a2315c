//! The chips that add a condition.

use itertools::Itertools;
use yew::prelude::*;

use crate::analysis::classic::ClassicRow;
use crate::analysis::detail::Selection;
use crate::app::{Event, Shared, State, jobs};
use crate::settings::Setting;
use crate::setups::chips::{CHIPS, classic_condition, column_condition, letters_condition, with_condition};
use crate::setups::language::Expr;
use crate::sorting::sort_by;
use crate::ui::parts::{glyph, remark, select};
use crate::ui::store::Store;

const PATTERN: &str = "Pattern";
const COLUMN: &str = "Your column";

/// Each signal's name and condition.
pub fn classic_choices(rows: &[ClassicRow]) -> impl Iterator<Item = (String, String)> {
    rows.iter().flat_map(|row| {
        row.sides.iter().map(|side| {
            let name =
                if row.sides.len() > 1 { format!("{}, {}", row.name, side.signal.name()) } else { row.name.clone() };
            (name, classic_condition(row.id, side.signal, row.sides.len()))
        })
    })
}

/// The condition that the selected pattern has just formed.
pub fn condition_of(selection: &Selection, state: &State) -> Option<String> {
    match selection {
        Selection::Letters { pattern, .. } => Some(letters_condition(pattern)),
        &Selection::Classic { id, signal } => Some(classic_condition(
            id,
            signal,
            state.jobs.output::<jobs::Classic>()?.iter().find(|row| row.id == id)?.sides.len(),
        )),
    }
}

pub fn view(state: &State, store: &Store) -> Html {
    let selected = state.place().selection.as_ref().and_then(|selection| condition_of(selection, state));
    html! { <Picker classic={state.jobs.output::<jobs::Classic>()} {selected} store={store.clone()} /> }
}

fn add(state: &State, condition: &str) -> Event {
    let draft = state.draft();
    Event::EditSetup(Setting::Setup, with_condition(&draft.text, state.parsed(&draft).ok().as_deref(), condition))
}

/// Lengthens the last condition if that is a pattern of letters, and else begins one.
fn add_letter(state: &State, letter: char) -> Option<Event> {
    let parsed = state.parsed(&state.draft()).ok();
    match parsed.as_ref().and_then(|variants| variants.written.last()).map(|last| (&last.expr, last.at.clone())) {
        Some((Expr::Letters(letters), at)) => {
            super::replace(state, at, &letters_condition(&format!("{letters}{letter}")))
        }
        _ => Some(add(state, &letters_condition(&letter.to_string()))),
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    classic: Option<Shared<Vec<ClassicRow>>>,
    selected: Option<String>,
    store: Store,
}

#[component]
fn Picker(Props { classic, selected, store }: &Props) -> Html {
    let open = use_state_eq(|| None::<&'static str>);
    let group = |group: &'static str| {
        let (is_open, open) = (*open == Some(group), open.clone());
        html! { <button type="button" class="chip" aria-expanded={is_open.to_string()} onclick={move |_| open.set((!is_open).then_some(group))}>{format!("+ {group}")}</button> }
    };
    let choice = |(label, condition): (String, String)| {
        let open = open.clone();
        let onclick = store.reading(move |_, state| add(state, &condition)).reform(move |_: MouseEvent| open.set(None));
        html! { <button type="button" {onclick}>{label}</button> }
    };
    let choices = open.map(|group| match group {
        PATTERN => {
            let mut choices: Vec<_> = classic.iter().flat_map(|rows| classic_choices(rows)).collect();
            sort_by(&mut choices, Ord::cmp);
            let (names, conditions): (Vec<_>, Vec<_>) = choices.into_iter().unzip();
            let (names, open) = (std::iter::once("A classic pattern…".into()).chain(names).collect(), open.clone());
            let onchange = store.reading(move |place: usize, state| Some(add(state, conditions.get(place.checked_sub(1)?)?)));
            let letter = |letter, drawn| html! { <button type="button" class="chip" onclick={store.reading(move |_, state| add_letter(state, letter))}>{drawn}</button> };
            html! {
                <>
                    { for selected.clone().map(|condition| choice((format!("The selected one: {condition}"), condition))) }
                    {select("Classic pattern", names, 0, onchange.reform(move |place| { open.set(None); place }))}
                    {remark("Or press candles in order:")}
                    {glyph::alphabet(letter)}
                </>
            }
        }
        COLUMN => {
            let state = store.state();
            let names = state.column_names(&state.open.symbols);
            let none = names.is_empty().then(|| remark("The open files have no other columns of numbers. Add one with dates and numbers."));
            names.iter().map(|name| choice((format!("“{name}” is above 0"), column_condition(name)))).chain(none).collect()
        }
        _ => CHIPS.iter().filter(|chip| chip.group == group).map(|chip| choice((chip.label(), chip.condition()))).collect(),
    });
    let groups = [PATTERN].into_iter().chain(CHIPS.iter().map(|chip| chip.group).dedup()).chain([COLUMN]);
    html! {
        <>
            <div class="chips" role="group" aria-label="Add a condition">{ for groups.map(group) }</div>
            { for choices.map(|choices| html! { <div class="offered" id="offered">{choices}</div> }) }
        </>
    }
}

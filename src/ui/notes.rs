//! The notes on the shown symbol, each with the way to take back what it reports.

use yew::prelude::*;

use super::store::Store;
use super::{messages, parts, splits};
use crate::app::workspace::FileId;
use crate::app::{Event, OpenSymbol, State};
use crate::note::{Note, Topic};
use crate::words::counted;

const NOTES_ON_FAILURES: usize = 50;
const FILES_TO_REVIEW: usize = 12;

pub fn menu(symbol: &OpenSymbol, state: &State, store: &Store) -> Html {
    let notes = state.shown().map_or(&symbol.parts[0].about.notes, |shown| &shown.notes);
    let (failures, jumps) = (state.failures().count(), state.jumps());
    let own = symbol.parts.iter().zip(&symbol.files).rev().map(|(part, &file)| (file, &part.about.origin.path));
    let numbers = state.open.numbers.iter().map(|(item, table)| (item.file, &table.path));
    let review = own.take(FILES_TO_REVIEW).chain(numbers.take(FILES_TO_REVIEW));
    let note = |note: &Note| {
        let buttons = match note.topic {
            Some(Topic::Jump(time)) => jumps
                .iter()
                .filter(|(jump, _)| jump.time == time)
                .map(|jump| splits::beside_note(jump, store))
                .collect(),
            Some(Topic::Repair { repair, is_undone, part }) => {
                let onclick = store.once(Event::UndoRepair { part, repair, is_undone: !is_undone });
                html! { <button class="link" disabled={state.is_loading()} {onclick}>{if is_undone { "Repair again" } else { "Undo" }}</button> }
            }
            Some(Topic::NoOpens) | None => Html::default(),
        };
        html! { <li>{&note.text}{buttons}</li> }
    };
    let label = match (notes.len(), failures) {
        (0, 0) => "No notes".into(),
        (notes, 0) => counted(notes, "note"),
        (_, failures) => format!("{} not opened", counted(failures, "file")),
    };
    let content = html! {
        <div class="notes">
            <ul>
                { for notes.iter().map(note) }
                if notes.is_empty() { <li>{"Every row became a bar, unchanged."}</li> }
                { for state.failures().take(NOTES_ON_FAILURES).map(|failure| html! { <li>{messages::failure(failure, store)}</li> }) }
            </ul>
            <p class="commands">{ for review.map(|(file, path)| review_button(file, path, store)) }</p>
        </div>
    };
    html! { <span id="notes" class={classes!((notes.len() + failures > 0).then_some("has-notes"))}>{parts::menu(&label, content)}</span> }
}

pub fn review_button(file: FileId, path: &str, store: &Store) -> Html {
    html! { <button onclick={store.on(Event::Review { file, path: path.into() })}>{format!("Change how {path} is read…")}</button> }
}

/// Goes beside any table of patterns.
pub fn missing_opens(state: &State) -> Html {
    let notes =
        state.shown().into_iter().flat_map(|shown| &shown.notes).filter(|note| note.topic == Some(Topic::NoOpens));
    notes.map(|note| html! { <p class="caution">{&note.text}</p> }).collect()
}

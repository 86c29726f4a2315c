//! What the News and Experts views say of the files that they draw on.

use yew::prelude::*;

use crate::analysis::made_up::MadeUp;
use crate::app::{Event, ReadRows, RowsKind, State};
use crate::ui::notes::review_button;
use crate::ui::opening::pick;
use crate::ui::parts::{remark, select};
use crate::ui::store::Store;
use crate::words::listed;

const FILES_NAMED: usize = 5;

pub fn invitation(kind: MadeUp, store: &Store) -> Html {
    let sample = format!("Try {}", kind.name().to_ascii_lowercase());
    html! { <div class="controls"><button onclick={pick("add-files")}>{"Choose a file"}</button><button onclick={store.once(Event::MakeUp(kind))}>{sample}</button></div> }
}

/// The files with their notes.
pub fn view<T>(files: &[ReadRows<T>], kind: RowsKind, summary: String, store: &Store) -> Html {
    let names: Vec<String> = files.iter().take(FILES_NAMED).map(|file| file.path.clone()).collect();
    let notes = files.iter().flat_map(|file| &file.notes).take(10).map(|note| remark(note.text.clone()));
    let tables = files.iter().filter(|file| file.is_table).take(FILES_NAMED);
    let reviews = tables.map(|file| review_button(file.item.file, &file.path, store));
    listing(&names, summary, (notes.collect(), reviews.collect()), store.once(Event::RemoveRows(kind)))
}

fn listing(names: &[String], summary: String, (notes, reviews): (Html, Html), remove: Callback<MouseEvent>) -> Html {
    html! {
        <div id="files">
            <p>{format!("From {}: {summary} ", listed(names))}<button class="link" onclick={remove}>{"Remove"}</button></p>
            {notes}
            <p class="controls hint">{reviews}</p>
        </div>
    }
}

/// Says that a made-up sample has seen the future, before any verdict on it is read.
pub fn disclosure<T>(files: &[ReadRows<T>], kind: MadeUp) -> Html {
    html! {
        if files.iter().any(|file| file.path == kind.name()) {
            <p class="caution">{kind.disclosure()}</p>
        }
    }
}

/// For rows that name only other symbols than the shown one.
pub fn symbol_choice(others: &[String], state: &State, store: &Store) -> Html {
    let Some(symbol) = state.symbol().filter(|_| !others.is_empty()) else { return Html::default() };
    let (id, names) = (symbol.id, others.to_vec());
    let rename = store.with(move |place: usize| Some(Event::Rename(id, names[place.checked_sub(1)?].clone())));
    let options = std::iter::once("Choose…".into()).chain(others.iter().cloned()).collect();
    let more = if others.len() > FILES_NAMED { " and others" } else { "" };
    let text = format!(
        "None of them names {}. They are about {}{more}. If these prices are one of those, give them its name: ",
        symbol.subject.name,
        others[..others.len().min(FILES_NAMED)].join(", ")
    );
    html! { <p id="other-symbols" class="verdict">{text}{select("The symbol of these prices", options, 0, rename)}</p> }
}

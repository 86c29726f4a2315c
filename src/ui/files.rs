//! The dialog in which the open symbols are renamed, joined, parted and removed.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::parts::dialog::Dialog;
use super::parts::{first_row, pager, remark, section, select, symbol_chooser, table, turn_page, undo};
use super::store::Store;
use super::{library, messages, offers, splits};
use crate::app::workspace::{Contents, FileEntry, Item, JoinKind, Symbol, SymbolId};
use crate::app::{Event, State};
use crate::join::Closes;
use crate::series::time::date_text;
use crate::words::{counted, shortened};

const FILES: &str = "files";
const FILES_AT_ONCE: usize = 8;
const REMOVED_SHOWN: usize = 40;

pub fn dialog(state: &State, store: &Store) -> Html {
    let contents = &state.workspace.contents;
    let removed = |item: &Item| {
        let name = shortened(state.open.name_of(item)?, 60);
        Some(
            html! { <button onclick={store.once(Event::BringBack(item.clone()))}>{format!("Bring back {name}")}</button> },
        )
    };
    let removed: Vec<Html> = contents.removed.iter().rev().filter_map(removed).take(REMOVED_SHOWN).collect();
    html! {
        <Dialog title="Symbols and files" on_close={store.on(Event::ShowDialog(None))}>
            if state.open.symbols.len() > 1 { <div class="field"><span>{"Symbol"}</span>{symbol_chooser("Symbol to change", state, store)}</div> }
            { for state.symbol().and_then(|open| contents.symbol(open.id)).map(|symbol| self::symbol(symbol, state, store)) }
            {section("Files", files(state, store))}
            if !removed.is_empty() { {section("Removed from these files", html! { <div class="controls">{ for removed }</div> })} }
            {messages::notice(state, store)}
            {offers::doubts(state, store)}
            if state.open.doubts.is_empty() { {undo(state, store)} }
            <footer><button class="primary" onclick={store.on(Event::ShowDialog(None))}>{"Done"}</button></footer>
        </Dialog>
    }
}

fn symbol(symbol: &Symbol, state: &State, store: &Store) -> Html {
    let others = state.open.symbols.iter().filter(|other| other.id != symbol.id);
    let others: Vec<(SymbolId, String)> = others.map(|other| (other.id, other.subject.name.clone())).collect();
    let (start, end) = symbol.span().unwrap_or_default();
    html! {
        <div class="block" id="symbol-editor">
            <Name key={symbol.id.0} id={symbol.id} name={symbol.name.clone()} store={store.clone()} />
            {remark(format!("Bars from {} to {}, from {}.", date_text(start), date_text(end), counted(symbol.parts.len(), "file")))}
            <div class="controls">
                if !others.is_empty() { <Join from={symbol.id} {others} store={store.clone()} /> }
                if symbol.parts.len() > 1 { <button onclick={store.once(Event::Part(symbol.id))}>{"Part it into its files"}</button> }
                <button onclick={store.once(Event::RemoveSymbol(symbol.id))}>{"Remove this symbol"}</button>
            </div>
            {splits::form(store)}
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct NameProps {
    id: SymbolId,
    name: String,
    store: Store,
}

/// A component, so that redrawing the page does not overwrite what is being typed.
#[component]
fn Name(NameProps { id, name, store }: &NameProps) -> Html {
    let (id, input) = (*id, use_node_ref());
    let typed = input.clone();
    let onchange =
        store.with(move |_: web_sys::Event| Some(Event::Rename(id, typed.cast::<HtmlInputElement>()?.value())));
    html! { <label class="field slider"><span>{"Name"}</span><input ref={input} type="text" maxlength="80" value={name.clone()} {onchange} /></label> }
}

#[derive(PartialEq, Properties)]
struct JoinProps {
    from: SymbolId,
    others: Vec<(SymbolId, String)>,
    store: Store,
}

#[component]
fn Join(JoinProps { from, others, store }: &JoinProps) -> Html {
    let chosen = use_state(|| 0_usize);
    let place = (*chosen).min(others.len() - 1);
    let names = others.iter().map(|other| shortened(&other.1, 60)).collect();
    html! {
        <span class="field">
            <button onclick={store.once(Event::Join { into: others[place].0, from: *from, kind: JoinKind::Join })}>{"Join it to"}</button>
            {select("Symbol to join it to", names, place, Callback::from(move |place| chosen.set(place)))}
        </span>
    }
}

/// Which bars come from it, since the files of a joined symbol often have one name.
fn holds(file: &FileEntry, contents: &Contents) -> String {
    let parts = contents.symbols.iter().flat_map(|symbol| &symbol.parts);
    match parts.filter(|part| part.item.file == file.id).collect::<Vec<_>>()[..] {
        [] => String::new(),
        [part] => format!("{} to {}", date_text(part.outline.time(0)), date_text(part.outline.end())),
        ref parts => counted(parts.len(), "symbol"),
    }
}

fn files(state: &State, store: &Store) -> Html {
    let files = &state.workspace.contents.files;
    let first = first_row(FILES, files.len(), state);
    let row = |file: &FileEntry| {
        let remove = store.once(Event::RemoveFile(file.id));
        vec![
            html! { <>{shortened(&file.name, 80)} if !file.failures.is_empty() { <span class="badge stale">{"not opened whole"}</span> }</> },
            holds(file, &state.workspace.contents).into(),
            library::size(file.size).into(),
            html! { <button aria-label={format!("Remove {}", file.name)} onclick={remove}>{"Remove"}</button> },
        ]
    };
    html! {
        <div id="open-file-list">
            {table("Open files", &["File", "Bars", "Size", "Remove"], files.iter().skip(first).take(FILES_AT_ONCE).map(row))}
            {pager(first, FILES_AT_ONCE, files.len(), turn_page(FILES, store))}
        </div>
    }
}

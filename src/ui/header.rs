//! The top bar: what is open, its notes, and the Open and Export menus.

use yew::prelude::*;

use super::opening::{open_sample, pick};
use super::parts::{menu, select};
use super::state::{Export, Panel, SAMPLES, Shown, State, Store};
use super::theme;
use crate::export::Sheet;
use crate::series::time;
use crate::settings::Tab;
use crate::words::{counted, grouped};

const NOTES_ON_FAILURES: usize = 50;

pub fn view(state: &State, store: &Store) -> Html {
    html! {
        <header class="top">
            <h1><img src="icon.svg" alt="" width="20" height="20" />{"Wickwise"}</h1>
            <div class="subject">
                if let Some(symbol) = state.symbol() {
                    if state.symbols.len() > 1 {
                        {symbol_chooser(state, store)}
                    } else {
                        <strong class="symbol">{&symbol.head.about.name}</strong>
                    }
                    <span class="muted" id="summary">{state.results.shown.as_deref().map(summary)}</span>
                    {notes(state, store)}
                    <button class="link" hidden={state.symbols.len() < 2 || state.view.tab == Tab::Symbols}
                        onclick={store.on(|state| state.view.tab = Tab::Symbols)}>{format!("See all {}", grouped(state.symbols.len()))}</button>
                    {state.analysis_progress().map(|share| analysing(share, state, store)).unwrap_or_default()}
                }
            </div>
            <nav aria-label="Files">
                {open_menu(state, store)}
                <button hidden={state.symbols.is_empty()} onclick={store.on(|state| state.panel = Some(Panel::Share))}>{"Share"}</button>
                <span hidden={state.symbols.is_empty()}>{export_menu(store)}</span>
                <button class="quiet" aria-label="Switch between light and dark" title="Light or dark" onclick={store.on(|state| state.palette = theme::switch())}>{"◐"}</button>
            </nav>
        </header>
    }
}

fn analysing(share: f64, state: &State, store: &Store) -> Html {
    html! {
        <span class="analysing">
            <progress aria-label="Analysing" value={share.to_string()} />
            <button class="link" aria-label="Stop the analysis" disabled={state.stoppable().is_empty()} onclick={store.on(State::stop)}>{"Stop"}</button>
        </span>
    }
}

fn symbol_chooser(state: &State, store: &Store) -> Html {
    let names: Vec<String> = state.symbols.iter().map(|symbol| symbol.head.about.name.clone()).collect();
    select("Symbol", names, state.current, store.with(|state, index| state.current = index))
}

pub fn summary(Shown { bars, .. }: &Shown) -> String {
    let [first, last] = [0, bars.count() - 1].map(|bar| time::date_text(bars.time(bar)));
    match bars.count() {
        1 => format!("1 bar, {first}"),
        count => format!("{} {} bars, {first} to {last}", grouped(count), time::spacing_name(bars.facts.spacing)),
    }
}

fn notes(state: &State, store: &Store) -> Html {
    let Some(symbol) = state.symbol() else { return Html::default() };
    let notes = state.results.shown.as_ref().map_or(&symbol.head.about.notes, |shown| &shown.notes);
    let (batch, origin) = (symbol.batch.clone(), symbol.head.about.origin.clone());
    let path = origin.path.clone();
    let correct =
        store.on(move |state| state.correct(batch.clone(), origin.path.clone(), Some(origin.parse_options.clone())));
    let label = match (notes.len(), state.failures.len()) {
        (0, 0) => "No notes".into(),
        (notes, 0) => counted(notes, "note"),
        (_, failures) => format!("{} not opened", counted(failures, "file")),
    };
    let content = html! {
        <div class="notes">
            <ul>
                { for notes.iter().map(|note| html! { <li>{&note.text}</li> }) }
                if notes.is_empty() { <li>{"Every row became a bar, unchanged."}</li> }
                { for state.failures.iter().take(NOTES_ON_FAILURES).map(|failure| html! { <li>{super::messages::failure(failure, store)}</li> }) }
            </ul>
            <p class="commands"><button onclick={correct}>{format!("Change how {path} is read…")}</button></p>
        </div>
    };
    html! { <span id="notes" class={classes!((notes.len() + state.failures.len() > 0).then_some("has-notes"))}>{menu(&label, content)}</span> }
}

fn open_menu(state: &State, store: &Store) -> Html {
    let commands = html! {
        <div class="commands">
            <button onclick={pick("open-files")}>{"Files…"}</button>
            <button onclick={pick("open-folder")}>{"A folder…"}</button>
            <button onclick={store.on(|state| state.panel = Some(Panel::Paste))}>{"Pasted text…"}</button>
            <button onclick={store.on(|state| state.panel = Some(Panel::Stored))}>{"Stored on this device…"}</button>
            <hr />
            { for SAMPLES.iter().map(|sample| html! { <button onclick={open_sample(store, sample)}>{sample.name}</button> }) }
            if !state.symbols.is_empty() {
                <hr />
                <button onclick={pick("add-files")}>{"Add files to the open ones…"}</button>
                <button onclick={store.on(State::close_all)}>{"Close all"}</button>
            }
        </div>
    };
    menu("Open", commands)
}

fn export_menu(store: &Store) -> Html {
    let export = |export: Export| store.on(move |state| state.exports.push_back(export));
    let sheet = |sheet: Sheet| {
        let (word, label) = sheet.names();
        html! { <button id={format!("export-{word}")} onclick={export(Export::Sheet(sheet))}>{format!("{label} (CSV)")}</button> }
    };
    let commands = html! {
        <div class="commands">
            <button id="export-json" onclick={export(Export::Report)}>{"Full report (JSON)"}</button>
            <button id="export-html" onclick={store.on(|state| state.wants_printed = !state.symbols.is_empty())}>{"Report to read or print (HTML)"}</button>
            { for Sheet::ALL.map(sheet) }
        </div>
    };
    menu("Export", commands)
}

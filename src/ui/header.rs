//! The top bar: what is open, its notes, and the Open and Export menus.

use yew::prelude::*;

use super::opening::{open_sample, pick};
use super::parts::{menu, option, symbol_chooser};
use super::store::Store;
use super::{library, messages, notes, theme};
use crate::analysis::made_up::MadeUp;
use crate::app::jobs::export::ExportRequest;
use crate::app::{Dialog, Event, SAMPLES, Shown, State};
use crate::export::Sheet;
use crate::series::time;
use crate::settings::{Setting, Spelled, Timeframe, ViewSetting};
use crate::words::grouped;

fn show(dialog: Dialog) -> Event {
    Event::ShowDialog(Some(dialog))
}

pub fn view(state: &State, store: &Store) -> Html {
    let count = state.open.symbols.len();
    let [bars, dates] = state.shown().map(summary).unwrap_or_default();
    html! {
        <header class="top">
            <h1><img src="icon.svg" alt="" width="20" height="20" />{"Wickwise"}</h1>
            <div class="subject">
                if let Some(symbol) = state.symbol() {
                    if count > 1 {
                        {symbol_chooser("Symbol", state, store)}
                    } else {
                        <strong class="symbol" title={symbol.subject.name.clone()}>{&symbol.subject.name}</strong>
                    }
                    <button class="link" aria-label="Edit, join or remove" title="Edit, join or remove" onclick={store.on(show(Dialog::Files))}>{"Edit"}</button>
                    <span class="muted" id="summary" title={format!("{bars}{dates}")}>{&bars}<span class="dates">{&dates}</span></span>
                    <button class="link" onclick={store.on(show(Dialog::Clock))}>{"Market and clock"}</button>
                    {choice_of_bars(state, store)}
                    {notes::menu(symbol, state, store)}
                    {scope(state, store)}
                    if let Some((label, reason)) = library::risk(state) {
                        <button id="storage-risk" class="link muted" title={reason} onclick={store.on(show(Dialog::Stored))}>{label}</button>
                    }
                    {state.analysis_progress().map(|share| analysing(share, state, store)).unwrap_or_default()}
                }
            </div>
            <nav aria-label="Files">
                {open_menu(state, store)}
                <button hidden={count == 0} onclick={store.on(show(Dialog::Share))}>{"Share"}</button>
                <span hidden={count == 0}>{export_menu(state, store)}</span>
                <button class="quiet" aria-label="A short lesson on patterns and their scores" title="A short lesson" onclick={store.on(Event::ShowLesson(true))}>{"?"}</button>
                <button class="quiet" aria-label="Switch between light and dark" title="Light or dark" onclick={store.with(|_| Event::Recolour(theme::switch()))}>{"◐"}</button>
            </nav>
        </header>
    }
}

/// The switch between this symbol and all.
fn scope(state: &State, store: &Store) -> Html {
    let symbols = state.open.symbols.len();
    let choice = |label: String, is_all: bool| {
        option(label, state.view.all_symbols == is_all, store.on(Event::set(ViewSetting::AllSymbols, is_all.spell())))
    };
    html! {
        <span class="joined" id="scope" role="group" aria-label="What Patterns, Compare and Setups are about" hidden={symbols < 2}>
            {choice("This symbol".into(), false)}{choice(format!("All {}", grouped(symbols)), true)}
        </span>
    }
}

fn analysing(share: f64, state: &State, store: &Store) -> Html {
    html! {
        <span class="analysing">
            <progress aria-label="Analysing" value={share.to_string()} />
            <button class="link" aria-label="Stop the analysis" disabled={!state.can_stop()} onclick={store.on(Event::Stop)}>{"Stop"}</button>
        </span>
    }
}

/// How many bars there are, and their dates.
pub fn summary(Shown { bars, .. }: &Shown) -> [String; 2] {
    let [first, last] = [0, bars.count() - 1].map(|bar| time::date_text(bars.time(bar)));
    match bars.count() {
        1 => ["1 bar".into(), format!(", {first}")],
        count => [
            format!("{} {} bars", grouped(count), time::spacing_name(bars.facts.spacing)),
            format!(", {first} to {last}"),
        ],
    }
}

/// A sign that the bars, their letters or their news are not simply the user's own, which takes that back when clicked.
fn choice_of_bars(state: &State, store: &Store) -> Html {
    let settings = &state.settings;
    let sign = |text: String, title: &'static str, undo: Event| {
        html! { <button class="sign" {title} onclick={store.on(undo)}>{text}<span aria-hidden="true">{" ×"}</span></button> }
    };
    let made_up = state.workspace.contents.files.iter().filter(|file| MadeUp::of_file(&file.name).is_some());
    // A timeframe that is shorter than the file's bars leaves them as they are.
    let is_unchanged = state.is_chart_current() && state.shown().is_some_and(|shown| !shown.is_resampled);
    html! {
        <>
            if settings.timeframe != Timeframe::File && !is_unchanged {
                {sign(format!("Resampled to {}", settings.timeframe.label()), "Use the file's own bars", Event::set(Setting::Timeframe, Timeframe::File.spell()))}
            }
            // They have seen the future, so every view must say that they are open.
            { for made_up.map(|file| sign(file.name.clone(), "Remove this sample", Event::RemoveFile(file.id))) }
            if settings.tolerance > 0.0 {
                {sign(format!("Tolerance {}", settings.tolerance), "Count every wick and body again, as the paper does", Event::set(Setting::Tolerance, "0"))}
            }
            if settings.from.is_some() || settings.to.is_some() {
                {sign("Limited to some dates".into(), "Use all of the file's dates", messages::all_dates())}
            }
        </>
    }
}

fn open_menu(state: &State, store: &Store) -> Html {
    let commands = html! {
        <div class="commands">
            <button onclick={pick("open-files")}>{"Files…"}</button>
            <button onclick={pick("open-folder")}>{"A folder…"}</button>
            <button onclick={store.on(show(Dialog::Paste))}>{"Pasted text…"}</button>
            <button onclick={store.on(show(Dialog::Stored))}>{"Stored on this device…"}</button>
            { for super::opening::open_portfolio(store).map(|onclick| html! { <button {onclick}>{"Today's portfolio"}</button> }) }
            <hr />
            { for SAMPLES.iter().map(|sample| html! { <button onclick={open_sample(store, sample)}>{sample.name}</button> }) }
            if !state.workspace.contents.files.is_empty() {
                <hr />
                <button onclick={pick("add-files")}>{"Add files to the open ones…"}</button>
                <button onclick={store.on(show(Dialog::Files))}>{"Symbols and files…"}</button>
                <button onclick={store.on(Event::CloseAll)}>{"Close all"}</button>
            }
        </div>
    };
    menu("Open", commands)
}

fn export_menu(state: &State, store: &Store) -> Html {
    let export = |sheet: Option<Sheet>| store.on(Event::Export(ExportRequest { sheet, runs_svms: false }));
    let sheet = |sheet: Sheet| {
        let (word, label) = sheet.names();
        let is_empty = match sheet {
            Sheet::Trades => state.settings.to_setup().is_blank(),
            Sheet::Pooled | Sheet::Together | Sheet::Study => state.open.symbols.len() < 2,
            _ => false,
        };
        html! { <button id={format!("export-{word}")} hidden={is_empty} onclick={export(Some(sheet))}>{format!("{label} (CSV)")}</button> }
    };
    let commands = html! {
        <div class="commands">
            <button id="export-json" onclick={export(None)}>{"Full report (JSON)"}</button>
            <button id="export-html" onclick={store.on(Event::Print(true))}>{"Report to read or print (HTML)"}</button>
            { for Sheet::ALL.map(sheet) }
        </div>
    };
    menu("Export", commands)
}

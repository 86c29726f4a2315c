//! Doing once, unseen and while the page is idle, what a browser is slow at the first time.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use gloo::utils::document;
use yew::prelude::*;

use super::store::Store;
use crate::app::workspace::SymbolId;
use crate::app::{Phase, Screen, Shared, Shown};
use crate::chart::bars::{Bars, Column, Facts};
use crate::patterns::letters;
use crate::series::{synthetic, time};

const BARS: usize = 100;
const WAIT_MS: u32 = 50;
const LENGTH_MS: u32 = 200;

/// Browsers compile each wasm function when it is first called, which is most of the time that a small file takes to
/// reach the chart. So the chart is drawn once with made-up bars, outside the document and on a store of its own.
pub fn chart(store: &Store) {
    let store = store.clone();
    let warm_up = move || {
        let is_idle = store.state().phase() == Phase::Empty;
        let Some(root) = document().create_element("div").ok().filter(|_| is_idle) else { return };
        let series = synthetic::generate(BARS, 1, |_| 0.5);
        let bars = Bars {
            levels: vec![series.map(|column| Rc::new(js_sys::Float64Array::from(&column[..])) as Rc<dyn Column>)],
            letters: letters::letters(&series),
            moves: letters::moves(&series.close, 1),
            facts: Facts { spacing: time::HOUR, decimals: 2, has_volume: true, is_positive: true },
        };
        let (name, notes, jumps, opens_after_jumps) = Default::default();
        let mut screen = Screen::new(store.state().screen.palette, false);
        screen.shown = Some(Shared::new(Shown { symbol: SymbolId(0), name, bars, notes, jumps, opens_after_jumps }));
        let running = yew::Renderer::<Stage>::with_root_and_props(root, Props { store: store.inert(screen) }).render();
        Timeout::new(LENGTH_MS, move || running.destroy()).forget();
    };
    Timeout::new(WAIT_MS, warm_up).forget();
}

#[derive(PartialEq, Properties)]
struct Props {
    store: Store,
}

#[component]
fn Stage(Props { store }: &Props) -> Html {
    super::chart::view(&store.state(), store)
}

/// A browser takes tens of milliseconds over each font, symbol and kind of control when it first meets it. It meets
/// them here, unseen, and not between choosing a file and seeing its chart.
pub fn fonts_and_controls() -> Html {
    let line = |(size, weight): (u32, u32)| html! { <span style={format!("font-size: {size}px; font-weight: {weight}")}>{"a−–↑↓▲▼▾“"}<code>{"a"}</code></span> };
    html! {
        <div class="unseen" aria-hidden="true">
            { for [(11, 400), (11, 600), (12, 400), (12, 500), (13, 400), (13, 600), (13, 700), (14, 600)].map(line) }
            { for ["date", "range", "number", "search"].map(|kind| html! { <input type={kind} /> }) }
            <select><option>{"a"}</option></select>
            <details><summary>{"a"}</summary></details>
        </div>
    }
}

//! The chart's own buttons: ranges, going to a date, selecting candles, saving.

use web_sys::HtmlInputElement;
use yew::html::Scope;
use yew::prelude::*;

use super::surface::{Message, Surface};
use crate::chart::bars::Bars;
use crate::series::time::{self, DAY, HOUR, MONTH, WEEK, YEAR};

use crate::settings::{Day, Spelled};
use crate::ui::parts::menu;

const RANGES: [(&str, &str, f64); 8] = [
    ("1H", "hour", HOUR),
    ("1D", "day", DAY),
    ("1W", "week", WEEK),
    ("1M", "month", MONTH),
    ("3M", "three months", 3.0 * MONTH),
    ("1Y", "year", YEAR),
    ("5Y", "five years", 5.0 * YEAR),
    ("20Y", "twenty years", 20.0 * YEAR),
];
const RANGES_SHOWN: usize = 4;

pub fn view(bars: &Bars, is_selecting: bool, link: &Scope<Surface>) -> Html {
    let (first, last) = (bars.time(0), bars.time(bars.count() - 1));
    let useful =
        RANGES.iter().filter(|range| range.2 >= 12.0 * bars.facts.spacing && range.2 < last - first).take(RANGES_SHOWN);
    let range = |&(label, name, length): &(&str, &str, f64)| {
        html! { <button title={format!("Show the last {name}")} onclick={link.callback(move |_| Message::Latest(length))}>{label}</button> }
    };
    let go_to = link.batch_callback(|event: Event| {
        let Day(day) = Day::read(&event.target_unchecked_into::<HtmlInputElement>().value())?;
        (day.year() >= 1000).then(|| Message::GoTo(time::midnight(day)))
    });
    html! {
        <>
            <span class="joined ranges">
                { for useful.map(range) }
                <button title="Show all bars, as a double click does" onclick={link.callback(|_| Message::Fit)}>{"All"}</button>
            </span>
            <input type="date" aria-label="Go to date" title="Go to date" min={time::date_text(first)} max={time::date_text(last)} onchange={go_to} />
            <button aria-pressed={is_selecting.to_string()} title="Drag over candles to make a pattern of them. Shift-drag does the same."
                onclick={link.callback(|_| Message::ToggleSelecting)}>{"Select candles"}</button>
            {menu("Save", html! {
                <div class="commands">
                    <button id="export-png" onclick={link.callback(|_| Message::SavePng)}>{"Chart as PNG"}</button>
                    <button id="export-svg" onclick={link.callback(|_| Message::SaveSvg)}>{"Chart as SVG"}</button>
                </div>
            })}
        </>
    }
}

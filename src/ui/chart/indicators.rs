//! The menu of indicators. Each is a series of the setup language, and is changed as text.

use yew::prelude::*;

use crate::app::{Event, State, jobs};
use crate::settings::View;
use crate::ui::parts::typed::typed;
use crate::ui::parts::{field, remark};
use crate::ui::store::Store;

const USUAL: [(&str, &str); 10] = [
    ("EMA", "ema(close, 9)"),
    ("SMA", "sma(close, 50)"),
    ("Bollinger bands", "bollinger(20)"),
    ("RSI", "rsi(close, 14)"),
    ("MACD", "macd(12, 26, 9)"),
    ("Stochastic", "stoch(14, 3, 3)"),
    ("Rate of change", "roc(close, 10)"),
    ("ATR", "atr(14)"),
    ("ADX", "adx(14)"),
    ("OBV", "obv"),
];

/// Past the last it adds one, and with no text it removes one.
fn edit(state: &State, (number, _): (usize, usize), text: &str) -> Option<Event> {
    let mut texts = state.view.plotted();
    texts.splice(
        number.min(texts.len())..texts.len().min(number.saturating_add(1)),
        (!text.is_empty()).then(|| text.into()),
    );
    Some(Event::SetSeveral(View::plotting(&texts)))
}

pub fn view(state: &State, store: &Store) -> Html {
    let lines = state.jobs.output::<jobs::Lines>();
    let button = |label: String, shown: String, number: usize, text: &'static str| {
        html! { <button class="chip" aria-label={label} onclick={store.reading(move |_, state| edit(state, (number, 0), text))}>{shown}</button> }
    };
    let row = |(number, text): (usize, String)| {
        let problem = lines.as_ref().and_then(|lines| lines.get(number)?.as_ref().err().map(remark));
        let remove = button(format!("Remove {text}"), "×".into(), number, "");
        html! { <><div class="pair">{typed(format!("Indicator {}", number + 1), text, (edit, (number, 0)), store)}{remove}</div>{ for problem }</> }
    };
    html! {
        <div class="options block" id="indicators">
            <div class="chips">{ for USUAL.map(|(name, text)| button(format!("Add {name}"), format!("+ {name}"), usize::MAX, text)) }</div>
            <div>{ for state.view.plotted().into_iter().enumerate().map(row) }</div>
            <div class="pair">{"Or any series"}{typed("Add any series".into(), String::new(), (edit, (usize::MAX, 0)), store)}</div>
            {remark("Write it as in a setup, such as highest(high, 20) - 3 * atr(14).")}
            {own_column(state, store)}
        </div>
    }
}

fn own_column(state: &State, store: &Store) -> Html {
    let names = state.column_names(state.shown_symbols());
    if names.is_empty() {
        return Html::default();
    }
    let chosen = names.iter().position(|name| Some(name) == state.place().column.as_ref()).map_or(0, |place| place + 1);
    let labels = std::iter::once("None".into()).chain(names.iter().cloned()).collect();
    field(
        "Column of your own",
        labels,
        chosen,
        store.with(move |place: usize| Event::PlotColumn(place.checked_sub(1).map(|place| names[place].clone()))),
    )
}

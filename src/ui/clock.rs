//! The dialog in which a symbol's market and clock are given.

use yew::prelude::*;

use super::parts::dialog::Dialog;
use super::parts::{field, remark, undo};
use super::store::Store;
use crate::app::{Event, State};
use crate::clock::{Clock, Market, NewsClock, Stamps, Zone};
use crate::words::grouped;

/// Says why headlines or ratings count late, and offers to make it exact.
pub fn caveat(timing: Option<&String>, store: &Store) -> Html {
    let onclick = store.on(Event::ShowDialog(Some(crate::app::Dialog::Clock)));
    html! {
        if let Some(timing) = timing {
            <div class="banner" id="timing"><p>{timing}</p><button {onclick}>{"Set the market and clock"}</button></div>
        }
    }
}

pub fn dialog(state: &State, store: &Store) -> Html {
    let Some(symbol) = state.symbol() else { return Html::default() };
    let (clock, count) = (symbol.subject.preprocessing.clock, state.open.symbols.len());
    // Each choice is the whole clock that it leads to.
    let choice = |label: &str, choices: Vec<(&str, Clock)>, is_chosen: &dyn Fn(&Clock) -> bool| {
        let chosen = choices.iter().position(|(_, clock)| is_chosen(clock)).unwrap_or(0);
        let (labels, clocks): (Vec<String>, Vec<Clock>) =
            choices.into_iter().map(|(label, clock)| (label.into(), clock)).unzip();
        field(
            label,
            labels,
            chosen,
            store.with(move |place: usize| Event::SetClock { clock: clocks[place], is_for_all: false }),
        )
    };
    let is_current = |other: &Clock| *other == clock;

    let mut markets = vec![("Not known", Clock::default())];
    markets.extend(
        Market::ALL.iter().map(|&market| (market.label(), Clock { stamps: clock.stamps, ..Clock::of(market) })),
    );
    let mut prices = vec![("As the file says, or not known", Clock { prices: None, ..clock })];
    let mut news = vec![
        ("As the file says, or not known", Clock { news: None, ..clock }),
        ("The same clock as the prices", Clock { news: Some(NewsClock::Same), ..clock }),
    ];
    for zone in Zone::all() {
        prices.push((zone.label(), Clock { prices: Some(zone), ..clock }));
        news.push((zone.label(), Clock { news: Some(NewsClock::Zone(zone)), ..clock }));
    }
    let mut stamps = vec![("As the bars show, or not known", Clock { stamps: None, ..clock })];
    stamps.extend(Stamps::ALL.iter().map(|&end| (end.label(), Clock { stamps: Some(end), ..clock })));

    let close = Event::ShowDialog(None);
    html! {
        <Dialog title={format!("Market and clock of {}", symbol.subject.name)} on_close={store.on(close.clone())}>
            {remark("These decide which bars make a day, and from which close a headline counts. Choosing a market also puts \
                both files on its local time, so change the next two if they are on another. A stamp with its own offset keeps it.")}
            <div class="clock">
                {choice("Market", markets, &|other| other.market == clock.market)}
                {choice("Prices are stamped in", prices, &is_current)}
                {choice("Headlines and ratings are stamped in", news, &is_current)}
                {choice("An intraday stamp is", stamps, &is_current)}
            </div>
            {undo(state, store)}
            <footer>
                if count > 1 {
                    <button onclick={store.once(Event::SetClock { clock, is_for_all: true })}>{format!("Use for all {} symbols", grouped(count))}</button>
                }
                <button class="primary" onclick={store.on(close)}>{"Done"}</button>
            </footer>
        </Dialog>
    }
}

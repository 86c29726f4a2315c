//! How to read the page, shown until something is selected.

use yew::prelude::*;

use super::parts::{figures, glyph, remark, term};
use super::store::Store;
use crate::app::Event;
use crate::patterns::letters::Shape;
use crate::settings::Tab;

pub fn view(store: &Store) -> Html {
    let letter = |letter: u8| html! { <span title={Shape::of(letter).describe()}>{glyph::pattern(&char::from(letter).to_string())}</span> };
    html! {
        <section class="block primer">
            <h2>{"How to read this"}</h2>
            <p>{"Each candle gets a letter, by its colour and its wicks:"}</p>
            <div class="alphabet">{ for (b'a'..=b'l').map(letter) }</div>
            <p>{"The close turns at "}<em>{"change points"}</em>{". The candles from one to the next are a "}<em>{"segment"}</em>
                {", and its letters are a pattern. A pattern with the trend that followed it is a "}<em>{"record"}</em>{"."}</p>
            <p>{term("PACC", figures::PACC)}{" and "}{term("weighted PACC", figures::WEIGHTED_PACC)}{" score records with hindsight. Only the "}
                {term("live rate", figures::LIVE_RATE)}{" says what you could have traded."}</p>
            {remark("Select a row in the table or click a candle to see a pattern's matches and arithmetic. Shift-drag over candles to make your own.")}
            <p><button class="link" onclick={store.on(Event::ShowTab(Tab::Compare))}>{"See what weighting changes, and why"}</button></p>
        </section>
    }
}

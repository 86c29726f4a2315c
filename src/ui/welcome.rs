//! The page before a file is open.

use yew::prelude::*;

use super::opening::{open_sample, pick};
use super::parts::glyph;
use super::store::Store;
use crate::app::{SAMPLES, Sample, State};

const RECENT: usize = 4;

pub fn view(state: &State, store: &Store) -> Html {
    let sample = |sample: &'static Sample| {
        html! { <button class="sample" onclick={open_sample(store, sample)}><strong>{sample.name}</strong><span class="muted">{sample.about}</span></button> }
    };
    html! {
        <main class="welcome">
            <h2>{"Find the candlestick patterns in your prices, and learn whether any of them beats chance."}</h2>
            if !state.open.articles.is_empty() || !state.open.ratings.is_empty() {
                <p class="verdict" role="status">{"Your headlines or ratings are in. Now open the prices that they are about."}</p>
            }
            <div class="target">
                {glyph::candles("eaaebiehe")}
                <p><strong>{"Drop a price file anywhere on this page"}</strong>{", or paste a table."}</p>
                <button class="primary" onclick={pick("open-files")}>{"Choose files"}</button>
                <p class="muted">{"CSV, Excel, JSON, zip or gz, with bars or trades, just as your broker saved it. \
                    Your files stay on this device."}</p>
            </div>
            if state.library.stored().next().is_some() && !state.is_loading() {
                {super::library::list(RECENT, state, store)}
                {super::library::safety(state, store)}
            }
            <h3>{"Or try a sample"}</h3>
            <div class="samples">{ for SAMPLES.iter().map(sample) }</div>
            <h3>{"Where to get a file"}</h3>
            <p>
                {"Download a symbol's history from "}
                <a href="https://stooq.com" target="_blank" rel="noreferrer">{"Stooq"}</a>{" or "}
                <a href="https://www.nasdaq.com/market-activity/quotes/historical" target="_blank" rel="noreferrer">{"Nasdaq"}</a>
                {", or in Python:"}
            </p>
            <code>{r#"import yfinance; yfinance.download("AAPL", period="max").to_csv("AAPL.csv")"#}</code>
            {super::warm_up::fonts_and_controls()}
        </main>
    }
}

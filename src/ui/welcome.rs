//! The page before a file is open.

use yew::prelude::*;

use super::lesson::EFFICIENT_MARKETS;
use super::opening::{open_portfolio, open_sample, pick};
use super::parts::figures::{facts, score};
use super::parts::glyph;
use super::parts::large_candles::{LargeCandles, Outline};
use super::store::Store;
use crate::app::jobs::WarmUp;
use crate::app::jobs::warm_up::Example;
use crate::app::{Event, SAMPLES, Sample, State};
use crate::patterns::matches::Match;
use crate::words::percent;

const RECENT: usize = 4;

pub fn view(state: &State, store: &Store) -> Html {
    let sample = |sample: &'static Sample| {
        html! { <button class="sample" onclick={open_sample(store, sample)}><strong>{sample.name}</strong><span class="muted">{sample.about}</span></button> }
    };
    let warmed = state.jobs.output::<WarmUp>();
    html! {
        <main class="welcome">
            <h2>{"Find the candlestick patterns in your prices, and learn whether any of them beats chance."}</h2>
            <p>{"Wickwise scores each pattern by "}<strong>{"PACC"}</strong>{", short for pattern accuracy, and by a "}<strong>{"weighted PACC"}</strong>
                {" that trusts rare and loose matches less. Then it checks both against what a trader could really have done. "}
                <button class="link" onclick={store.on(Event::ShowLesson(true))}>{"Take the short lesson"}</button></p>
            if !state.open.articles.is_empty() || !state.open.ratings.is_empty() {
                <p class="verdict" role="status">{"Your headlines or ratings are in. Now open the prices that they are about."}</p>
            }
            if !state.settings.setup.is_empty() && state.follows_link() {
                <p class="verdict" role="status">{format!("The link brings the setup “{}”. Open prices, and it is tested on them.", &*state.settings.setup)}</p>
            }
            if state.library.has_failed_to_list() {
                <p class="caution" role="status">{"The browser's storage cannot be read, so nothing is kept through a reload. Share saves your work as a file."}</p>
            }
            { for open_portfolio(store).map(|onclick| html! {
                <p class="verdict"><button class="primary" {onclick}>{"Open today's portfolio"}</button>{" This site collects its prices and headlines for you."}</p>
            }) }
            <div class="split">
            <div class="target">
                {glyph::candles("eaaebiehe")}
                <p><strong>{"Drop a price file anywhere on this page"}</strong>{", or paste a table."}</p>
                <button class="primary" onclick={pick("open-files")}>{"Choose files"}</button>
                <p class="muted">{"CSV, Excel, JSON, zip or gz, with bars or trades, just as your broker saved it. \
                    Your files stay on this device."}</p>
            </div>
            <section class="block example" id="example-result">
                <h3>{"What a result looks like, on the synthetic sample"}</h3>
                { for warmed.as_deref().and_then(Option::as_ref).map(|sample| example(&sample.example)) }
            </section>
            </div>
            if state.library.stored().next().is_some() && !state.is_loading() {
                {super::library::list(RECENT, state, store)}
                {super::library::safety(state, store)}
            }
            <h3>{"Or try a sample"}</h3>
            <div class="samples">{ for SAMPLES.iter().map(sample) }</div>
            <p class="muted">{EFFICIENT_MARKETS}</p>
            <h3>{"Where to get a file"}</h3>
            <p>
                {"Download a symbol's history from "}
                <a href="https://stooq.com" target="_blank" rel="noreferrer">{"Stooq"}</a>{" or "}
                <a href="https://www.nasdaq.com/market-activity/quotes/historical" target="_blank" rel="noreferrer">{"Nasdaq"}</a>
                {", or in Python:"}
            </p>
            <code>{r#"import yfinance; yfinance.download("AAPL", period="max").to_csv("AAPL.csv")"#}</code>
        </main>
    }
}

fn example(Example { best, finding, base, candles, letters, matches }: &Example) -> Html {
    let outline = |found: &Match| Outline {
        bars: found.first as usize..=found.last as usize,
        label: best.pattern.to_string(),
        is_marked: true,
    };
    let drawing = LargeCandles {
        candles,
        letters: letters.as_bytes(),
        outlines: matches.iter().map(outline).collect(),
        ..LargeCandles::default()
    };
    html! {
        <>
            {drawing.view("Candles with the best pattern outlined")}
            {facts(vec![
                (html! { <>{glyph::record(&best.pattern, best.trend)}{" has PACC"}</> }, score(best.pacc, "plain-score")),
                ("Weighted PACC".into(), score(best.weighted_pacc, "weighted-score")),
                ("Came true once it had formed".into(), percent(best.live().share(), 0).into()),
            ])}
            <p>{glyph::record(&finding.pattern, finding.direction)}{format!(
                " is a finding: it came true {} of the time, against {} after any bar. Wickwise then tests whether that survives the next open and costs.",
                percent(finding.live.train.share(), 0), percent(base.towards(finding.direction).share(), 0),
            )}</p>
        </>
    }
}

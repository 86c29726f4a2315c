//! The lesson: the method in five steps on a few of the user's own candles, and then why a high score is hindsight.

mod hindsight;
mod steps;

use yew::prelude::*;

use super::opening::open_sample;
use super::parts::dialog::Dialog;
use super::parts::large_candles::LargeCandles;
use super::parts::{option, remark};
use super::store::Store;
use crate::analysis::table::PatternTable;
use crate::app::{Event, SAMPLES, Shared, Shown, State, jobs};
use crate::patterns::EncodedBars;
use crate::patterns::excerpt::Excerpt;
use crate::patterns::score::Weighting;

pub const EFFICIENT_MARKETS: &str = "In an efficient market, all that is known is already in the price, so the next move is close to \
    the toss of a coin. The random walk is just such a market, and its patterns score as high as real ones.";
const STEPS: [&str; 6] = ["Letters", "Turns", "Segments", "Matches", "Scores", "Hindsight"];

/// What every step is told.
struct Material<'a> {
    shown: &'a Shown,
    excerpt: &'a Excerpt,
    candles: Vec<[f64; 4]>,
    weighting: Weighting,
    horizon: u32,
    table: Option<&'a PatternTable>,
}

impl Material<'_> {
    /// Of the excerpt alone.
    fn encoded(&self) -> EncodedBars<'_> {
        self.shown.bars.encoded().slice(self.excerpt.bars.clone())
    }

    fn drawing(&self) -> LargeCandles<'_> {
        LargeCandles { candles: &self.candles, letters: self.encoded().letters, ..LargeCandles::default() }
    }
}

pub fn view(state: &State, store: &Store) -> Html {
    let Some(shown) = state.screen.shown.clone() else { return Html::default() };
    let weighting = Weighting::new(state.settings.gap, state.settings.tail, state.settings.prior);
    html! {
        <Dialog title="How patterns are found and scored" on_close={store.on(Event::ShowLesson(false))}>
            <Lesson {shown} {weighting} horizon={state.settings.horizon} table={state.jobs.output::<jobs::Table>()} store={store.clone()} />
        </Dialog>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    shown: Shared<Shown>,
    weighting: Weighting,
    horizon: u32,
    table: Option<Shared<PatternTable>>,
    store: Store,
}

#[component]
fn Lesson(Props { shown, weighting, horizon, table, store }: &Props) -> Html {
    let excerpt = use_memo(shown.clone(), |shown| Excerpt::choose(shown.bars.encoded()));
    // The step, and how many candles the last step has revealed.
    let place = use_state(|| (0, 0));
    let (step, revealed) = *place;
    let go = |to: (usize, usize)| {
        let place = place.clone();
        Callback::from(move |_| place.set(to))
    };
    let close = html! { <button onclick={store.on(Event::ShowLesson(false))}>{"Close"}</button> };
    let Some(excerpt) = &*excerpt else {
        return html! {
            <>
                {remark(format!("The lesson needs a few turns of the price, and the latest bars of {} have none.", shown.name))}
                <footer>{close}<button class="primary" onclick={open_sample(store, &SAMPLES[0])}>{"Take it on a sample"}</button></footer>
            </>
        };
    };
    let candles =
        excerpt.bars.clone().map(|bar| shown.bars.bar(bar)).map(|bar| [bar.open, bar.high, bar.low, bar.close]);
    let material = Material {
        shown,
        excerpt,
        candles: candles.collect(),
        weighting: *weighting,
        horizon: *horizon,
        table: table.as_deref(),
    };
    let (drawing, text) = match steps::STEPS.get(step) {
        Some(step) => step(&material),
        None => hindsight::step(&material, revealed, |revealed| go((step, revealed)), store),
    };
    let is_last = step + 1 == STEPS.len();
    html! {
        <>
            <div class="chips">{ for STEPS.iter().enumerate().map(|(number, name)| option(format!("{} {name}", number + 1), number == step, go((number, 0)))) }</div>
            {drawing.view(&format!("{} candles of {}", material.candles.len(), shown.name))}
            <div class="block lesson-text" id="lesson-text" aria-live="polite">{text}</div>
            <footer>
                if !is_last { {close} }
                <button disabled={step == 0} onclick={go((step.saturating_sub(1), 0))}>{"Back"}</button>
                <button class="primary" onclick={if is_last { store.once(Event::ShowLesson(false)) } else { go((step + 1, 0)) }}>{if is_last { "Done" } else { "Next" }}</button>
            </footer>
        </>
    }
}

//! The stretches that look most like the chosen one, as small charts.

use std::fmt::Write;

use yew::prelude::*;

use crate::analysis::lookalikes::{LookAlikes, Stretch};
use crate::app::jobs::look_alikes::{Found, LATEST_BARS};
use crate::app::{Event, State, jobs};
use crate::chart::scale::{Scale, extent};
use crate::outlook::AHEAD;
use crate::stats::SIGNIFICANCE;
use crate::ui::parts::{hint, outcome, remark};
use crate::ui::store::Store;
use crate::words::{counted, fixed, probability, signed};

const HEIGHT: i32 = 56;
/// The width of a candle with its gap, before the drawing is stretched to fit.
const PITCH: usize = 6;

pub const TAB: super::TabView = super::TabView { view, is_printed: |_| false, settings: &[] };

fn view(state: &State, store: &Store) -> Html {
    let content = state.jobs.output::<jobs::LookAlikes>().as_deref().map(|found| {
        let Some(Found { query, ids, look_alikes }) = found else {
            return remark("These bars are too few or too flat to have a shape. Select 3 to 250 others.");
        };
        let card = |stretch: &Stretch| {
            let onclick = store.on(Event::ShowLookAlike(query.clone(), ids[stretch.symbol], stretch.bars.clone()));
            let name = format!("{} {}", stretch.time, stretch.name);
            let figures = stretch.continuation.last().map_or("Your stretch".into(), |atrs| format!("{} ATRs · distance {}", signed(*atrs, 1), fixed(stretch.distance, 1)));
            html! { <button {onclick}><span class="name" title={name.clone()}>{name}</span>{drawing(stretch)}<span class="muted">{figures}</span></button> }
        };
        let (headline, body) = verdict(look_alikes);
        html! {
            <>
                {super::answer("look-alike-verdict", headline, body)}
                <div id="look-alikes">{ for std::iter::once(&look_alikes.query).chain(&look_alikes.found).map(card) }</div>
            </>
        }
    });
    html! {
        <div class="block">
            {outcome::<jobs::LookAlikes>(state, "Searching…", content)}
            <div class="controls">
                <button id="use-latest" onclick={store.on(Event::LookForLatest)}>{format!("Use the latest {LATEST_BARS} bars")}</button>
                {hint("Or Shift-drag over 3 to 250 candles. “Look-alikes” in the Forecast tab judges the idea itself.")}
            </div>
        </div>
    }
}

fn verdict(look_alikes: &LookAlikes) -> (String, String) {
    let LookAlikes { query, found, .. } = look_alikes;
    let subject = format!(
        "{} of the {} of {} to {}",
        counted(found.len(), "look-alike"),
        counted(query.bars.len(), "bar"),
        query.name,
        query.time
    );
    let Some(spread) = look_alikes.spread else {
        return (
            "Too few earlier bars to tell what follows.".into(),
            format!("The search found {subject}, but there is no likely range to compare with."),
        );
    };
    let headline = match spread.p_value <= SIGNIFICANCE {
        true => {
            "What followed differs from the likely range by more than chance, as it does by luck in one search of 20."
        }
        false => "What followed differs from the likely range by no more than chance.",
    };
    let body = format!(
        "Of {subject}, {} lay above the range's middle {AHEAD} bars later, and {} outside it. Chance gives a half and a fifth (p-value {}).",
        spread.above_middle.hits,
        spread.outside.hits,
        probability(spread.p_value)
    );
    (headline.into(), body)
}

/// What followed lies on a shaded ground.
fn drawing(Stretch { candles, bars, .. }: &Stretch) -> Html {
    let scale = Scale::new(extent(candles.iter().flatten().copied()), (HEIGHT - 2, 2), false);
    let mut paths =
        [format!("M{} 0h{}v{HEIGHT}h-{1}z", bars.len() * PITCH, AHEAD * PITCH), String::new(), String::new()];
    for (bar, &[open, high, low, close]) in candles.iter().enumerate() {
        let [high, top, bottom, low] = [high, open.max(close), open.min(close), low].map(|price| scale.pixel(price));
        let x = bar * PITCH + PITCH / 2;
        write!(
            paths[1 + usize::from(close < open)],
            "M{x} {high}V{top}M{x} {bottom}V{low}M{} {top}h4V{bottom}h-4z",
            x - 2
        )
        .ok();
    }
    let paths = paths.into_iter().zip(["future", "rising", "falling"]).map(|(d, class)| html! { <path {d} {class} /> });
    html! { <svg class="glyph" viewBox={format!("0 0 {} {HEIGHT}", (bars.len() + AHEAD) * PITCH)} preserveAspectRatio="none" aria-hidden="true">{ for paths }</svg> }
}

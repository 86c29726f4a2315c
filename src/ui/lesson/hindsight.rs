//! Why a high score is hindsight: the future is hidden, and shown again one candle at a time.

use yew::prelude::*;

use super::steps::known_turns;
use super::{EFFICIENT_MARKETS, Material};
use crate::app::SAMPLES;
use crate::patterns::excerpt::Excerpt;
use crate::stats::Rate;
use crate::ui::opening::open_sample;
use crate::ui::parts::figures::count;
use crate::ui::parts::large_candles::{LargeCandles, Outline};
use crate::ui::store::Store;
use crate::words::{counted, fixed, percent};

/// `revealed` counts from the candle at which the pattern first forms.
pub fn step<'a>(
    material: &'a Material<'_>,
    revealed: usize,
    reveal: impl Fn(usize) -> Callback<MouseEvent>,
    store: &Store,
) -> (LargeCandles<'a>, Html) {
    let (Excerpt { pattern, trend, .. }, encoded) = (material.excerpt, material.encoded());
    let sightings = material.excerpt.sightings(material.shown.bars.encoded());
    let last = (sightings.first().unwrap_or(&0) + revealed).min(material.candles.len() - 1);
    let (has_formed, word) = (sightings.contains(&last), trend.word());

    let mut live = Rate::default();
    let judged = sightings.iter().filter(|&&bar| bar < last).map(|&bar| encoded.moves[bar]);
    judged.filter(|step| !step.is_flat()).for_each(|step| live.count(step == *trend));
    let outcome = last.checked_sub(1).filter(|before| sightings.contains(before)).map(|before| match encoded.moves[before].agreement(*trend) {
        1 => format!("The price went {word}, as the record says. "),
        -1 => "The price went the other way, and a trader lost. PACC does not ask about this close: it scores only where the run ends. ".into(),
        _ => "The price did not move. ".into(),
    });
    let now = match has_formed {
        true => format!(
            "“{pattern}” has just formed, and its record says {word}. But is this candle a turn? Only the next close will tell."
        ),
        false => format!("“{pattern}” is not the latest pattern, so there is nothing to trade."),
    };
    let tally = (live.seen > 0).then(|| format!(" So far a trader was right {} of {}.", live.hits, live.seen));
    let row = material
        .table
        .and_then(|table| table.rows.iter().find(|row| (&*row.pattern, row.trend) == (&**pattern, *trend)));
    let overall = row.filter(|row| row.live_seen > 0).map(|row| {
        format!(
            " In the whole training part its PACC is {}, yet of the {} times that it had just formed, the price was {word} {} later in {}. That is its live rate.",
            fixed(row.pacc, 2), count(row.live_seen), counted(material.horizon as usize, "bar"), percent(row.live().share(), 0),
        )
    });
    let is_over = last + 1 == material.candles.len();
    let text = html! {
        <>
            <div class="stepping">
                <button onclick={reveal(if is_over { 0 } else { revealed + 1 })}>{if is_over { "Start again" } else { "Show the next candle" }}</button>
                <p>{outcome}{now}{tally}</p>
            </div>
            <p><strong>{"A high score is hindsight."}</strong>{" A segment ends where the price turns, so a run one way is always followed by the other."}{overall}</p>
            <p class="muted">{EFFICIENT_MARKETS}{" "}<button class="link" onclick={open_sample(store, &SAMPLES[2])}>{"Open the random walk"}</button></p>
        </>
    };
    let outline =
        has_formed.then(|| Outline { bars: last + 1 - pattern.len()..=last, label: "turn?".into(), is_marked: true });
    let drawing = LargeCandles {
        letters: &encoded.letters[..=last],
        turns: known_turns(material, last + 1),
        outlines: outline.into_iter().collect(),
        ..material.drawing()
    };
    (drawing, text)
}

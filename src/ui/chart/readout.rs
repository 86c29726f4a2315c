//! The chart's figures as text.

use std::ops::Range;

use yew::prelude::*;

use crate::app::Shown;
use crate::chart::bars::Bars;
use crate::chart::crosshair::line_colour;
use crate::chart::scene::{Lines, Scene};
use crate::patterns::letters::Shape;
use crate::series::time;
use crate::stats::ratio;
use crate::ui::parts::figures::gain;
use crate::words::{compact, price, reading, signed};

pub fn description(Shown { name, bars, .. }: &Shown, visible: Range<usize>) -> String {
    let [first, last] =
        [visible.start, visible.end.max(1) - 1].map(|bar| time::label(bars.time(bar), bars.facts.spacing));
    format!(
        "Candles of {name} from {first} to {last}. Left and right arrows read each bar, Enter selects its pattern, W says why the ribbons call as they do, plus and minus zoom."
    )
}

/// A bar's time and prices, for a saved picture.
pub fn line(bars: &Bars, index: usize) -> String {
    let bar = bars.bar(index);
    let [open, high, low, close] =
        [bar.open, bar.high, bar.low, bar.close].map(|value| price(value, bars.facts.decimals));
    format!("{}  O {open}  H {high}  L {low}  C {close}", time::label(bar.time, bars.facts.spacing))
}

pub fn view(scene: &Scene<'_>, index: usize, is_announced: bool) -> Html {
    let (bars, decimals) = (scene.bars, scene.bars.facts.decimals);
    let (bar, letter) = (bars.bar(index), bars.letters[index]);
    let figure =
        |label: &str, text: String| html! { <span><span class="muted">{label}</span>{format!(" {text} ")}</span> };
    let change = index.checked_sub(1).map(|before| {
        let (previous, direction) = (bars.bar(before).close, bars.moves[before]);
        let text = format!(
            "{} ({}) ",
            signed(bar.close - previous, decimals),
            gain(ratio(bar.close - previous, previous.abs()), 2)
        );
        html! { <span class={classes!((!direction.is_flat()).then(|| direction.word()))}>{text}</span> }
    });
    let indicator = |(number, lines): (usize, &Lines)| {
        let colour = line_colour(scene, number);
        let values: Vec<String> =
            lines.columns.iter().map(|column| reading(column.at(index), decimals.max(2))).collect();
        html! { <span><i style={format!("background: rgb({}, {}, {})", colour.0, colour.1, colour.2)} />{figure(&lines.label, values.join(" "))}</span> }
    };
    html! {
        <p class="readout" id="readout" aria-live={if is_announced { "polite" } else { "off" }}>
            <span class="muted">{time::label(bar.time, bars.facts.spacing)}{" "}</span>
            { for [("O", bar.open), ("H", bar.high), ("L", bar.low), ("C", bar.close)].map(|(label, value)| figure(label, price(value, decimals))) }
            {change}
            if bars.facts.has_volume { {figure("Vol", compact(bar.volume))} }
            <span><code>{char::from(letter).to_string()}</code><span class="muted shape">{format!(" {} ", Shape::of(letter).describe())}</span></span>
            if !scene.lines.is_empty() { <span class="lines">{ for scene.lines.iter().enumerate().map(indicator) }</span> }
        </p>
    }
}

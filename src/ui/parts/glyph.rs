//! Patterns as small candles.

use std::fmt::Write;

use yew::prelude::*;

use crate::patterns::letters::Shape;
use crate::series::Direction;
use crate::words::shortened;

const PITCH: usize = 8;
const HEIGHT: i32 = 22;
pub const MOST_CANDLES: usize = 10;

/// Open, high, low and close, from 0 to 9.
type Candle = [u8; 4];

fn of_letter(letter: u8) -> Candle {
    let shape = Shape::of(letter);
    let (bottom, top) = if shape.body.is_flat() { (5, 5) } else { (2, 7) };
    let (open, close) = if shape.body.is_down() { (top, bottom) } else { (bottom, top) };
    [open, if shape.upper_wick { 9 } else { top }, if shape.lower_wick { 0 } else { bottom }, close]
}

/// Rising candles are hollow and falling ones filled, as on the chart. Those not in `marked` are faint.
pub fn drawing(candles: &[Candle], marked: Option<&[usize]>) -> Html {
    let y = |price: u8| f64::from(HEIGHT) - 2.5 - f64::from(price) * 2.0;
    let candle = |(index, &[open, high, low, close]): (usize, &Candle)| {
        let (x, top, bottom) = ((index * PITCH) as f64 + 3.5, y(open.max(close)), y(open.min(close)));
        let mut path = format!("M{x} {}V{top}M{x} {bottom}V{}", y(high), y(low));
        write!(path, "M{} {top}h4V{bottom}h-4z", x - 2.0).ok();
        let body = ["falling", "level", "rising"][(close.cmp(&open) as i8 + 1) as usize];
        html! { <path d={path} class={classes!(body, marked.is_some_and(|marked| !marked.contains(&index)).then_some("faint"))} /> }
    };
    let width = candles.len() * PITCH;
    html! {
        <svg class="glyph" width={width.to_string()} height={HEIGHT.to_string()} viewBox={format!("0 0 {width} {HEIGHT}")} aria-hidden="true">
            { for candles.iter().enumerate().map(candle) }
        </svg>
    }
}

pub fn candles(letters: &str) -> Html {
    drawing(&letters.bytes().take(MOST_CANDLES).map(of_letter).collect::<Vec<_>>(), None)
}

/// A window of letters, with the candles that a pattern matched standing out.
pub fn window(letters: &str, matched: Option<&[usize]>) -> Html {
    html! {
        <span class="pattern window">
            {drawing(&letters.bytes().map(of_letter).collect::<Vec<_>>(), matched)}
            {marked_letters(letters, matched)}
        </span>
    }
}

pub fn marked_letters(letters: &str, matched: Option<&[usize]>) -> Html {
    let letter = |(index, letter): (usize, char)| html! { <span class={classes!(matched.is_some_and(|matched| matched.contains(&index)).then_some("matched"))}>{letter.to_string()}</span> };
    html! { <code class="marked">{ for letters.chars().enumerate().map(letter) }</code> }
}

/// Every letter with its candle, each made into whatever `wrap` makes of it.
pub fn alphabet(wrap: impl Fn(char, Html) -> Html) -> Html {
    let letter = |letter: u8| {
        let drawn =
            html! { <span title={Shape::of(letter).describe()}>{pattern(&char::from(letter).to_string())}</span> };
        wrap(letter.into(), drawn)
    };
    html! { <div class="alphabet">{ for (b'a'..=b'l').map(letter) }</div> }
}

pub fn pattern(letters: &str) -> Html {
    let length = (letters.len() > MOST_CANDLES).then(|| format!(" ({})", letters.len()));
    html! { <span class="pattern">{candles(letters)}<code>{shortened(letters, MOST_CANDLES)}{length}</code></span> }
}

pub fn trend(direction: Direction) -> Html {
    if direction.is_flat() {
        return html! { <span class="muted">{"no call"}</span> };
    }
    let word = direction.word();
    html! { <span class={classes!("trend", word)}><span aria-hidden="true">{if direction.is_down() { "↓ " } else { "↑ " }}</span><span class="word">{word}</span></span> }
}

pub fn record(letters: &str, direction: Direction) -> Html {
    html! { <span class="record">{pattern(letters)}{trend(direction)}</span> }
}

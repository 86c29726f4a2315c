//! A few candles drawn large, with their letters and whatever is being pointed out in them.

use std::ops::RangeInclusive;

use yew::prelude::*;

use crate::chart::scale::{Scale, extent};
use crate::series::direction;

const PITCH: usize = 36;
const HEIGHT: i32 = 250;
/// Where the prices lie, which leaves a row for labels above them and one for letters below.
const PRICE_ROWS: (i32, i32) = (HEIGHT - 42, 34);

/// An outline around some candles.
pub struct Outline {
    pub bars: RangeInclusive<usize>,
    pub label: String,
    pub is_marked: bool,
}

#[derive(Default)]
pub struct LargeCandles<'a> {
    /// Open, high, low and close.
    pub candles: &'a [[f64; 4]],
    /// The candles after these are hidden.
    pub letters: &'a [u8],
    /// With any, a line joins the closes.
    pub turns: Vec<usize>,
    pub outlines: Vec<Outline>,
}

impl LargeCandles<'_> {
    pub fn view(&self, description: &str) -> Html {
        let scale = Scale::new(extent(self.candles.iter().flatten().copied()), PRICE_ROWS, false);
        let (x, shown) = (|bar: usize| bar * PITCH + PITCH / 2, &self.candles[..self.letters.len()]);
        let text = |x: usize, y: i32, class: &'static str, text: String| html! { <text x={x.to_string()} y={y.to_string()} {class}>{text}</text> };
        let path = |class: &'static str, d: String| html! { <path {class} {d} /> };
        let mut marks = Vec::new();
        for Outline { bars, label, is_marked } in &self.outlines {
            let (low, high) = extent(shown[bars.clone()].iter().flatten().copied());
            let (left, right, top) = (bars.start() * PITCH + 2, (bars.end() + 1) * PITCH - 2, scale.pixel(high) - 6);
            let class = if *is_marked { "outline marked" } else { "outline" };
            marks.push(path(class, format!("M{left} {top}H{right}V{}H{left}z", scale.pixel(low) + 6)));
            marks.push(text((left + right) / 2, top - 7, class, label.clone()));
        }
        for (bar, (&[open, high, low, close], &letter)) in shown.iter().zip(self.letters).enumerate() {
            let [high, top, bottom, low] =
                [high, open.max(close), open.min(close), low].map(|price| scale.pixel(price));
            let (x, class) = (x(bar), direction(open, close).pick(["falling", "level", "rising"]));
            marks.push(path(class, format!("M{x} {high}V{top}M{x} {bottom}V{low}M{} {top}h20V{bottom}h-20z", x - 10)));
            marks.push(text(x, HEIGHT - 8, "letter", char::from(letter).into()));
        }
        if !self.turns.is_empty() {
            let point = |bar: usize| format!("{} {}", x(bar), scale.pixel(shown[bar][3]));
            marks.push(path("closes", format!("M{}", (0..shown.len()).map(point).collect::<Vec<_>>().join(" "))));
            marks.push(path("turns", self.turns.iter().map(|&bar| format!("M{}h0", point(bar))).collect()));
        }
        let width = self.candles.len() * PITCH;
        if shown.len() < self.candles.len() {
            marks.push(path("future", format!("M{} 0H{width}V{HEIGHT}H{0}z", shown.len() * PITCH)));
            marks.push(text((shown.len() * PITCH + width) / 2, HEIGHT / 2, "outline", "?".into()));
        }
        html! { <svg class="glyph large" viewBox={format!("0 0 {width} {HEIGHT}")} role="img" aria-label={description.to_owned()}>{ for marks }</svg> }
    }
}

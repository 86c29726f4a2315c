//! The crosshair and the selection of candles. They lie on a layer of their own, so moving them repaints no candle.

use super::axes::value_tag;
use super::frame::Frame;
use super::painter::{Align, Painter, Point, faded};
use super::scene::Scene;
use crate::series::time;
use crate::words;

pub use super::lines::colour as line_colour;

/// The crosshair on a bar's close, whose tag gives that price and not the one of its pixel.
pub fn on_close(painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame, bar: usize) {
    let close = scene.bars.bar(bar).close;
    level(painter, scene, frame, frame.price.scale.pixel(close), &words::price(close, scene.bars.facts.decimals));
    upright(painter, scene, frame, bar);
}

pub fn at_pointer(painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame, (x, y): Point) {
    let decimals = scene.bars.facts.decimals;
    let within = |pane: &super::frame::Pane| pane.area.contains((x, y));
    let label = match (frame.volume.filter(within), frame.panes.iter().flatten().copied().find(within)) {
        (Some(pane), _) => Some(words::compact(pane.scale.value(y))),
        (_, Some(pane)) => Some(words::reading(pane.scale.value(y), decimals.max(2))),
        _ => within(&frame.price).then(|| words::price(frame.price.scale.value(y), decimals)),
    };
    label.into_iter().for_each(|label| level(painter, scene, frame, y, &label));
    frame.bar_at((x, y)).into_iter().for_each(|bar| upright(painter, scene, frame, bar));
}

fn level(painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame, y: i32, label: &str) {
    painter.fill(frame.plot().rows(y, frame.size.hairline()), faded(scene.palette.text, 0.4));
    value_tag(painter, scene, frame, label, y, scene.palette.text);
}

fn upright(painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame, bar: usize) {
    let (size, palette, plot, facts) = (frame.size, scene.palette, frame.plot(), &scene.bars.facts);
    let (hairline, colour) = (size.hairline(), faded(palette.text, 0.4));
    let (x, label) = (frame.centre(bar) - hairline / 2, time::label(scene.bars.time(bar), facts.spacing));
    painter.fill(plot.between(x, x + hairline), colour);
    let reach = size.text_width(&label) / 2 + size.px(4.0);
    let (centre, axis) = (x.min(plot.right - reach).max(reach), frame.time_axis);
    painter
        .fill(axis.between(centre - reach, centre + reach).rows(axis.top + size.px(2.0), size.px(18.0)), palette.text);
    painter.text(&label, (centre, axis.top + size.px(11.0)), Align::Center, palette.background, size.ratio);
}

/// The candles between two bars, while they are being selected.
pub fn brush(painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame, (from, to): (usize, usize)) {
    let band = frame.band(from.min(to), from.max(to));
    painter.fill(band, faded(scene.palette.accent, 0.2));
    painter.outline(band, scene.palette.accent, frame.size.hairline());
}

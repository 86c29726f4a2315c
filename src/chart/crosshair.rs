//! The crosshair and the selection of candles. They lie on a layer of their own, so moving them repaints no candle.

use super::axes::value_tag;
use super::frame::Frame;
use super::painter::{Align, Painter, Point, faded};
use super::scene::Scene;
use crate::series::time;
use crate::words;

pub use super::lines::colour as line_colour;

pub fn crosshair(painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame, (x, y): Point) {
    let (size, palette, plot, facts) = (frame.size, scene.palette, frame.plot(), &scene.bars.facts);
    let (hairline, colour) = (size.hairline(), faded(palette.text, 0.4));
    let within = |pane: &super::frame::Pane| pane.area.contains((x, y));
    let label = match (frame.volume.filter(within), frame.oscillator.filter(within)) {
        (Some(pane), _) => words::compact(pane.scale.value(y)),
        (_, Some(pane)) => words::price(pane.scale.value(y), facts.decimals.max(2)),
        _ if plot.contains((x, y)) => words::price(frame.price.scale.value(y), facts.decimals),
        _ => return,
    };
    painter.fill(plot.rows(y, hairline), colour);
    value_tag(painter, scene, frame, &label, y, palette.text);

    let Some(bar) = frame.bar_at((x, y)) else { return };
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

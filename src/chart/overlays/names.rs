//! The names of classic patterns on their candles. Where two would touch, the rarer pattern keeps its name, so zooming
//! out thins them.

use super::{Hit, Overlay};
use crate::analysis::classic::NamedSignal;
use crate::chart::frame::{Frame, MARK_ROW_HEIGHT};
use crate::chart::painter::{Align, Area, Painter, faded};
use crate::chart::scale::extent;
use crate::chart::scene::Scene;

/// In CSS pixels: the least distance between two names, and one that no two names need.
const APART: f64 = 24.0;
const WIDEST: f64 = 260.0;

pub struct Names;

pub struct Label<'a> {
    pub bar: usize,
    pub signal: &'a NamedSignal,
    pub area: Area,
}

/// Which names are shown depends on the zoom and not on the view's edges, so they do not flicker while panning.
pub fn labels<'a>(scene: &Scene<'a>, frame: &Frame) -> Vec<Label<'a>> {
    let (size, (signals, places), visible) = (frame.size, scene.names, frame.viewport.visible(frame.bar_count));
    let reach = (f64::from(size.px(WIDEST)) / frame.pixels_per_bar()) as usize + 1;
    let near = visible.start.saturating_sub(reach)..places.len().min(visible.end + reach);
    let named: Vec<(u8, usize, i32)> = near
        .filter_map(|bar| Some((places[bar], bar, size.text_width(&signals.get(usize::from(places[bar]))?.name) / 2)))
        .collect();
    let label = |&(place, bar, half): &(u8, usize, i32)| {
        let (x, pane, row) = (frame.centre(bar), frame.price.area, size.px(13.0));
        let outranks = |&(other, at, its_half): &(u8, usize, i32)| {
            (other, at) < (place, bar) && (frame.centre(at) - x).abs() < half + its_half + size.px(APART)
        };
        if x < half || x + half > pane.right || named.iter().any(outranks) {
            return None;
        }
        // Clear of all the candles under its width, and of the rows of other marks.
        let under = frame.visible_bars.iter().filter(|visible_bar| (visible_bar.x - x).abs() <= half + size.px(3.0));
        let (low, high) = extent(under.flat_map(|visible_bar| [visible_bar.bar.low, visible_bar.bar.high]));
        let (above, below) =
            (frame.price.scale.pixel(high) - size.px(5.0) - row, frame.price.scale.pixel(low) + size.px(5.0));
        let free = pane.top + size.px(2.0 * MARK_ROW_HEIGHT)..pane.bottom - size.px(2.0 * MARK_ROW_HEIGHT) - row;
        let signal = &signals[usize::from(place)];
        let top = if signal.side.signal.direction.is_up() { [below, above] } else { [above, below] }
            .into_iter()
            .find(|top| free.contains(top))?;
        Some(Label { bar, signal, area: pane.between(x - half, x + half).rows(top, row) })
    };
    named.iter().filter_map(label).collect()
}

impl Overlay for Names {
    fn is_shown(&self, scene: &Scene<'_>) -> bool {
        !scene.names.0.is_empty()
    }

    fn paint_in_front(&self, painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame) {
        let (size, palette) = (frame.size, scene.palette);
        for Label { bar, signal, area } in labels(scene, frame) {
            let (x, candle) = (frame.centre(bar), scene.bars.bar(bar));
            let [high, low] = [candle.high, candle.low].map(|price| frame.price.scale.pixel(price));
            let (from, to) =
                if area.top > low { (low + size.px(2.0), area.top) } else { (area.bottom, high - size.px(2.0)) };
            painter.fill(area.between(x, x + size.hairline()).rows(from, to - from), faded(palette.muted, 0.5));
            painter.text(&signal.name, (x, (area.top + area.bottom) / 2), Align::Center, palette.muted, size.ratio);
        }
    }

    fn hit(&self, scene: &Scene<'_>, frame: &Frame, (bar, y): (usize, i32)) -> Option<Hit> {
        let is_pointed = |label: &&Label<'_>| {
            label.area.contains((frame.centre(bar), y)) || (label.bar == bar && y < frame.price.area.bottom)
        };
        frame
            .has_room(super::ROOM_FOR_MARKS)
            .then(|| labels(scene, frame))?
            .iter()
            .find(is_pointed)
            .map(|label| Hit::Name { bar: label.bar })
    }
}

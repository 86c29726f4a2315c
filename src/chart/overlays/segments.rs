//! A band for each segment, with a triangle for the trend that followed it.

use super::{Overlay, Strip, sampled_mean};
use crate::chart::frame::{Frame, MARK_ROW_HEIGHT};
use crate::chart::painter::{Painter, faded};
use crate::chart::scene::Scene;
use crate::patterns::segments::segments_from;

pub struct Segments;

impl Overlay for Segments {
    fn is_shown(&self, scene: &Scene<'_>) -> bool {
        scene.view.segments
    }

    fn paint_behind(&self, painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame) {
        let (size, visible) = (frame.size, frame.viewport.visible(scene.bars.count()));
        for segment in
            segments_from(&scene.bars.moves, visible.start).take_while(|segment| segment.bars.start < visible.end)
        {
            let (band, colour) =
                (frame.band(segment.bars.start, segment.bars.end - 1), scene.palette.of_direction(segment.trend));
            painter.fill(band.between(band.left + size.hairline(), band.right), faded(colour, 0.08));
            let radius = size.px(3.0).min(frame.pixels_per_bar() as i32 / 2);
            painter.triangle(
                (frame.centre(segment.bars.end - 1), size.px(2.5 * MARK_ROW_HEIGHT)),
                radius,
                segment.trend,
                colour,
                0,
            );
        }
    }

    fn density_strip<'a>(&self, scene: &'a Scene<'_>) -> Option<Strip<'a>> {
        let mean_move = |bars| sampled_mean(bars, |bar| scene.bars.moves.get(bar).map_or(0.0, |&step| step.into()));
        Some(Strip { colours: [scene.palette.down, scene.palette.up], value: Box::new(mean_move) })
    }
}

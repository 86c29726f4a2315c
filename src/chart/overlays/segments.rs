//! An outline around each segment. It has no colour, since the trend that followed was not known at the time.

use super::{Overlay, Strip, sampled_mean};
use crate::chart::frame::Frame;
use crate::chart::painter::{Painter, faded};
use crate::chart::scene::Scene;
use crate::patterns::segments::{is_change_point, segments_from};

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
            let around = frame.around(segment.bars.start, segment.bars.end - 1);
            around.into_iter().for_each(|area| painter.outline(area, faded(scene.palette.muted, 0.6), size.hairline()));
        }
    }

    fn density_strip<'a>(&self, scene: &'a Scene<'_>) -> Option<Strip<'a>> {
        let share_within = |bars| sampled_mean(bars, |bar| (!is_change_point(&scene.bars.moves, bar)).into());
        Some(Strip { colours: [scene.palette.muted; 2], value: Box::new(share_within) })
    }
}

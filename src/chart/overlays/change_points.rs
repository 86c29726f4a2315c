//! A zigzag through the closes at which the price changed direction.

use super::{Overlay, ROOM_FOR_LETTERS, Strip, sampled_mean};
use crate::chart::frame::Frame;
use crate::chart::painter::{Painter, faded};
use crate::chart::scene::Scene;
use crate::patterns::segments::is_change_point;

pub struct ChangePoints;

impl Overlay for ChangePoints {
    fn is_shown(&self, scene: &Scene<'_>) -> bool {
        scene.view.change_points
    }

    fn paint_in_front(&self, painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame) {
        let turns =
            frame.visible_bars.iter().filter(|visible_bar| is_change_point(&scene.bars.moves, visible_bar.bars.start));
        let points: Vec<_> =
            turns.map(|visible_bar| (visible_bar.x, frame.price.scale.pixel(visible_bar.bar.close))).collect();
        let radius = frame.size.px(if frame.has_room(ROOM_FOR_LETTERS) { 2.5 } else { 1.5 });
        points.iter().for_each(|&point| painter.circle(point, radius, scene.palette.text, 0));
        painter.line(points, faded(scene.palette.text, 0.5), frame.size.hairline());
    }

    fn density_strip<'a>(&self, scene: &'a Scene<'_>) -> Option<Strip<'a>> {
        let share = |bars| sampled_mean(bars, |bar| is_change_point(&scene.bars.moves, bar).into());
        Some(Strip { colours: [scene.palette.text; 2], value: Box::new(share) })
    }
}

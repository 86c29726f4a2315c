//! A triangle for each bar with analysts' ratings: up for buy, down for sell, and a dash for hold.

use super::{Hit, Overlay, Strip, mark_row_y, marks_within, net_strip};
use crate::chart::frame::{Frame, MARK_ROW_HEIGHT};
use crate::chart::painter::Painter;
use crate::chart::scene::Scene;
use crate::series::Direction;

pub struct Ratings;

fn marks<'a>(scene: &Scene<'a>) -> &'a [(u32, Direction)] {
    scene.ratings.map_or(&[], |rated| &rated.marks)
}

/// Above that of the news.
fn row(scene: &Scene<'_>, frame: &Frame) -> i32 {
    mark_row_y(frame, 2 + u8::from(!scene.news.is_empty()))
}

impl Overlay for Ratings {
    fn is_shown(&self, scene: &Scene<'_>) -> bool {
        scene.ratings.is_some()
    }

    fn paint_in_front(&self, painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame) {
        let (y, radius) = (row(scene, frame), frame.size.px(4.0).min((frame.pixels_per_bar() * 0.6) as i32));
        for &(bar, side) in marks_within(marks(scene), frame.viewport.visible(frame.bar_count)) {
            let (x, colour) = (frame.centre(bar as usize), scene.palette.of_direction(side));
            if side.is_flat() {
                painter.fill(frame.price.area.between(x - radius, x + radius).rows(y, frame.size.px(2.0)), colour);
            } else {
                painter.triangle((x, y), radius, side, colour, 0);
            }
        }
    }

    fn density_strip<'a>(&self, scene: &'a Scene<'_>) -> Option<Strip<'a>> {
        Some(net_strip(marks(scene), scene))
    }

    fn hit(&self, scene: &Scene<'_>, frame: &Frame, (bar, y): (usize, i32)) -> Option<Hit> {
        let is_in_row = (y - row(scene, frame)).abs() <= frame.size.px(MARK_ROW_HEIGHT / 2.0);
        let mark = marks(scene).binary_search_by_key(&bar, |mark| mark.0 as usize).ok()?;
        (is_in_row && frame.has_room(super::ROOM_FOR_MARKS)).then_some(Hit::Ratings { mark })
    }
}

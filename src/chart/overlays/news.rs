//! A flag for each bar with articles: above its line for a positive vote, below for a negative, on it for none.

use super::{Overlay, Strip, mark_row_y, marks_within, net_strip};
use crate::chart::frame::Frame;
use crate::chart::painter::Painter;
use crate::chart::scene::Scene;

pub struct News;

impl Overlay for News {
    fn is_shown(&self, scene: &Scene<'_>) -> bool {
        !scene.news.is_empty()
    }

    fn paint_in_front(&self, painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame) {
        let (size, line) = (frame.size, mark_row_y(frame, 2));
        let reach = size.px(2.5).min((frame.pixels_per_bar() * 0.4) as i32);
        for &(bar, sign) in marks_within(scene.news, frame.viewport.visible(frame.bar_count)) {
            let (x, top) = (frame.centre(bar as usize), line - size.px(if sign.is_up() { 6.0 } else { 1.0 }));
            let flag = frame
                .price
                .area
                .between(x - reach, x + reach + 1)
                .rows(top, size.px(if sign.is_flat() { 2.0 } else { 7.0 }));
            painter.fill(flag, scene.palette.of_direction(sign));
        }
    }

    fn density_strip<'a>(&self, scene: &'a Scene<'_>) -> Option<Strip<'a>> {
        Some(net_strip(scene.news, scene))
    }
}

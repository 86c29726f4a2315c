//! A flag for each bar with articles: above its line for a positive vote, below for a negative, on it for none.

use std::ops::Range;

use super::{Overlay, Strip, mark_row_y};
use crate::chart::frame::Frame;
use crate::chart::painter::Painter;
use crate::chart::scene::Scene;
use crate::series::Direction;

pub struct News;

impl Overlay for News {
    fn is_shown(&self, scene: &Scene<'_>) -> bool {
        !scene.news.is_empty()
    }

    fn paint_in_front(&self, painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame) {
        let (size, line) = (frame.size, mark_row_y(frame, 2));
        let reach = size.px(2.5).min((frame.pixels_per_bar() * 0.4) as i32);
        for &(bar, sign) in news_within(scene, frame.viewport.visible(frame.bar_count)) {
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
        let net_vote = |bars| news_within(scene, bars).iter().map(|mark| f64::from(mark.1)).sum();
        Some(Strip { colours: [scene.palette.down, scene.palette.up], value: Box::new(net_vote) })
    }
}

fn news_within<'a>(scene: &Scene<'a>, bars: Range<usize>) -> &'a [(u32, Direction)] {
    let before = |bar: usize| scene.news.partition_point(|mark| (mark.0 as usize) < bar);
    &scene.news[before(bars.start)..before(bars.end)]
}

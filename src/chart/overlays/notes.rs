//! A ring over each bar that was repaired, follows a skipped row or follows a jump.

use std::ops::Range;

use super::{Overlay, Strip};
use crate::chart::frame::Frame;
use crate::chart::painter::Painter;
use crate::chart::scene::Scene;

pub struct Notes;

impl Overlay for Notes {
    fn is_shown(&self, scene: &Scene<'_>) -> bool {
        !scene.noted.is_empty()
    }

    fn paint_in_front(&self, painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame) {
        for &(bar, _) in scene.noted_within(frame.viewport.visible(frame.bar_count)) {
            let top = frame.price.scale.pixel(scene.bars.bar(bar as usize).high) - frame.size.px(9.0);
            painter.circle(
                (frame.centre(bar as usize), top),
                frame.size.px(3.5),
                scene.palette.lines[0],
                frame.size.px(1.5),
            );
        }
    }

    fn density_strip<'a>(&self, scene: &'a Scene<'_>) -> Option<Strip<'a>> {
        let has_any = |bars: Range<usize>| f64::from(!scene.noted_within(bars).is_empty());
        Some(Strip { colours: [scene.palette.lines[0]; 2], value: Box::new(has_any) })
    }
}

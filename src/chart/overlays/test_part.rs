//! Shading over the bars that were not mined, and the name of each part.

use super::Overlay;
use crate::chart::frame::{Frame, MARK_ROW_HEIGHT};
use crate::chart::painter::{Align, Painter, faded};
use crate::chart::scene::Scene;

pub struct TestPart;

impl Overlay for TestPart {
    fn is_shown(&self, scene: &Scene<'_>) -> bool {
        scene.view.test_part
    }

    fn paint_behind(&self, painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame) {
        let (size, start) = (frame.size, frame.x(scene.train_bars as f64));
        let area = frame.plot().between(start.max(0), frame.x(scene.bars.count() as f64).min(frame.plot().right));
        painter.fill(area, faded(scene.palette.muted, 0.06));
        if start >= 0 && area.width() > 0 {
            painter.fill(area.between(start, start + size.hairline()), faded(scene.palette.muted, 0.6));
        }
        let hindsight = frame.plot().between(0, start.min(frame.plot().right));
        for (area, label) in [(hindsight, "Training part: hindsight"), (area, "Test part: unseen bars")] {
            if area.width() > size.text_width(label) {
                let at = (area.right - size.px(6.0), size.px(0.6 * MARK_ROW_HEIGHT));
                painter.text(label, at, Align::Right, scene.palette.muted, size.ratio);
            }
        }
    }

    fn needs_room(&self) -> bool {
        false
    }
}

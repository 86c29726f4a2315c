//! Shading over the bars that were not mined.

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
        let label = "Test part: not mined";
        if area.width() > size.text_width(label) {
            // Under the readout, which takes two lines on a narrow chart.
            let rows = if size.width < size.px(640.0) { 2.8 } else { 1.9 };
            painter.text(
                label,
                (area.right - size.px(6.0), size.px(rows * MARK_ROW_HEIGHT)),
                Align::Right,
                scene.palette.muted,
                size.ratio,
            );
        }
    }

    fn needs_room(&self) -> bool {
        false
    }
}

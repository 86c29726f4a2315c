//! Each candle's letter, in a row under the prices.

use super::{Overlay, ROOM_FOR_LETTERS, mark_row_y};
use crate::chart::frame::Frame;
use crate::chart::painter::{Align, Painter};
use crate::chart::scene::Scene;

pub struct Letters;

impl Overlay for Letters {
    fn is_shown(&self, scene: &Scene<'_>) -> bool {
        scene.view.letters
    }

    fn paint_in_front(&self, painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame) {
        if !frame.has_room(ROOM_FOR_LETTERS) {
            return;
        }
        let (y, colour) = (mark_row_y(frame, 0), scene.palette.muted);
        for visible_bar in &frame.visible_bars {
            let letter = char::from(scene.bars.letters[visible_bar.bars.start]);
            painter.text(letter.encode_utf8(&mut [0; 4]), (visible_bar.x, y), Align::Center, colour, frame.size.ratio);
        }
    }
}

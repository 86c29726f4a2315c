//! What pointers, the wheel and the toolbar do to the chart.

use web_sys::{Element, WheelEvent};

use super::{Message, Props, Surface};
use crate::app::Event;
use crate::chart::gestures::Finish;
use crate::chart::painter::Size;
use crate::chart::viewport::Viewport;
use crate::patterns::letters;
use crate::ui::canvas::point_of;
use crate::ui::chart::saving;

impl Surface {
    /// Returns the new viewport, if the input gives one.
    pub(super) fn respond(&mut self, message: Message, props: &Props) -> Option<Viewport> {
        let (stage, viewport, frame, bars) =
            (self.stage.cast::<Element>()?, self.viewport?, self.frame.as_ref()?, &props.picture.shown.bars);
        let count = bars.count();
        match message {
            Message::Down(event) if event.button() == 0 => {
                stage.set_pointer_capture(event.pointer_id()).ok();
                (self.pointer, self.cursor) = (Some(point_of(&event, &stage)), None);
                return Some(self.gestures.down(
                    event.pointer_id(),
                    self.pointer?,
                    self.is_selecting || event.shift_key(),
                    frame,
                    viewport,
                ));
            }
            Message::Moved(event) => {
                (self.pointer, self.cursor) = (Some(point_of(&event, &stage)), None);
                return Some(self.gestures.moved(event.pointer_id(), self.pointer?, frame, viewport));
            }
            Message::Up(event) => {
                let finish = self.gestures.up(event.pointer_id(), frame).filter(|_| event.type_() == "pointerup")?;
                self.finish(finish, props);
            }
            // A finger that lifts leaves the crosshair, or there would be no way to read it.
            Message::Left(event) if event.pointer_type() != "touch" => self.pointer = None,
            Message::Wheel(event) => {
                let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 30.0 };
                // A pinch on a touchpad arrives as a fine wheel with Ctrl held.
                let factor = ((event.delta_y() * unit).clamp(-300.0, 300.0)
                    * if event.ctrl_key() { 0.008 } else { 0.0016 })
                .exp();
                let sideways = event.delta_x() * unit * frame.size.ratio / f64::from(frame.plot().width());
                let anchor = frame.share(point_of(&event, &stage).0).min(1.0);
                return Some(if event.delta_x().abs() > event.delta_y().abs() {
                    viewport.panned(sideways, count)
                } else {
                    viewport.zoomed(factor, anchor, count)
                });
            }
            Message::Key(event) => return self.press(&event, viewport, props),
            Message::Fit => return Some(Viewport::all(count)),
            Message::Latest(length) => {
                return Some(Viewport::latest(
                    count,
                    (count - bars.index_at(bars.time(count - 1) - length + 1.0)) as f64,
                ));
            }
            Message::GoTo(time) => {
                let bar = bars.index_at(time);
                self.cursor = Some((bar, None));
                return Some(viewport.showing(bar..bar + 1, self.readable_bars(), count));
            }
            Message::SavePng => saving::save_png(&props.picture, viewport, frame.size),
            Message::SaveSvg => {
                let size = Size { width: stage.client_width(), height: stage.client_height(), ratio: 1.0 };
                saving::save_svg(&props.picture, viewport, size);
            }
            _ => {}
        }
        None
    }

    pub(super) fn finish(&mut self, finish: Finish, Props { picture, store, .. }: &Props) {
        self.is_selecting = false;
        store.send(match finish {
            Finish::Click(bar) => Event::ClickBar(bar),
            Finish::Select(first, last) => {
                Event::SelectOwn(letters::text(&picture.shown.bars.letters[first..=last]).into(), Some(last))
            }
        });
    }
}

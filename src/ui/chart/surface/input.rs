//! What pointers, the wheel and the toolbar do to the chart.

use web_sys::{Element, WheelEvent};

use super::{Message, Props, Surface};
use crate::app::Event;
use crate::chart::gestures::Finish;
use crate::chart::overlays::Hit;
use crate::chart::painter::Size;
use crate::chart::viewport::Viewport;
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
                self.pressed = None;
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
                match finish {
                    // Only the click event that follows says whether it is the second of two.
                    Finish::Click(bar) => self.pressed = Some(bar),
                    finish => self.finish(finish, props),
                }
            }
            Message::Clicked(event) if event.detail() < 2 => {
                self.has_clicked = self.pressed.is_some();
                self.finish(Finish::Click(self.pressed?), props);
            }
            Message::DoubleClicked => {
                if std::mem::take(&mut self.has_clicked) {
                    props.store.send(Event::TakeBackClick);
                }
                return Some(Viewport::all(count));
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
                let bar = bars.index_of_day(time);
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
            // A tap on the ribbons is for reading them.
            Finish::Click(_) if self.cursor.is_none() && matches!(self.hit(picture), Some(Hit::Ribbons { .. })) => {
                return self.has_clicked = false;
            }
            Finish::Click(bar) => Event::ClickBar(bar),
            Finish::Select(first, last) => Event::SelectBars(first..last + 1),
        });
    }
}

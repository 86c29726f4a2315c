//! Reading, moving and selecting on the chart by keyboard.

use yew::prelude::*;

use super::{Message, Props, Surface};
use crate::chart::gestures::Finish;
use crate::chart::viewport::Viewport;

const KEY_ZOOM: f64 = 1.3;
const KEY_PAN: f64 = 0.25;

pub fn own_key(event: KeyboardEvent) -> Option<Message> {
    let keys = [
        "ArrowLeft",
        "ArrowRight",
        "ArrowUp",
        "ArrowDown",
        "PageUp",
        "PageDown",
        "Home",
        "End",
        "+",
        "=",
        "-",
        "0",
        "w",
        "W",
        "Enter",
        "Escape",
    ];
    let is_own = keys.contains(&event.key().as_str()) && !(event.ctrl_key() || event.meta_key() || event.alt_key());
    is_own.then(|| {
        event.prevent_default();
        Message::Key(event)
    })
}

impl Surface {
    pub(super) fn press(&mut self, event: &KeyboardEvent, viewport: Viewport, props: &Props) -> Option<Viewport> {
        let count = props.picture.shown.bars.count();
        let anchor = self.cursor.map_or(viewport.last_visible(count), |(bar, _)| bar);
        let zoom = |factor: f64| {
            viewport.zoomed(factor, ((anchor as f64 + 0.5 - viewport.first) / viewport.span).clamp(0.0, 1.0), count)
        };
        let key = event.key();
        let bar = match key.as_str() {
            "+" | "=" | "ArrowUp" => return Some(zoom(1.0 / KEY_ZOOM)),
            "-" | "ArrowDown" => return Some(zoom(KEY_ZOOM)),
            "0" => return Some(Viewport::all(count)),
            "PageUp" | "PageDown" => {
                self.cursor = None;
                return Some(viewport.panned(if key == "PageUp" { -KEY_PAN } else { KEY_PAN }, count));
            }
            "Enter" => {
                let (bar, start) = self.cursor?;
                self.cursor = Some((bar, None));
                self.finish(
                    start.map_or(Finish::Click(bar), |start| Finish::Select(start.min(bar), start.max(bar))),
                    props,
                );
                return None;
            }
            "Escape" => {
                self.cursor = None;
                return None;
            }
            "w" | "W" => {
                self.explains_ribbons ^= true;
                anchor
            }
            "Home" => 0,
            "End" => count - 1,
            _ if self.cursor.is_none() => anchor,
            "ArrowLeft" => anchor.saturating_sub(1),
            _ => (anchor + 1).min(count - 1),
        };
        let start = self.cursor.and_then(|(_, start)| start).unwrap_or(anchor);
        self.cursor = Some((bar, event.shift_key().then_some(start)));
        let first = viewport.first.clamp(bar as f64 + 2.0 - viewport.span, bar as f64 - 1.0);
        Some(Viewport { first, ..viewport }.clamped(count))
    }
}

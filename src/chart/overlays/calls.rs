//! A triangle for each of a forecaster's calls: filled for a hit, hollow for a miss, faint where the price did not move.

use super::{Hit, Overlay, Strip, sampled_mean};
use crate::chart::frame::Frame;
use crate::chart::painter::{Painter, faded};
use crate::chart::scene::Scene;

pub struct Calls;

impl Overlay for Calls {
    fn is_shown(&self, scene: &Scene<'_>) -> bool {
        !scene.calls.is_empty()
    }

    fn paint_in_front(&self, painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame) {
        let (size, palette) = (frame.size, scene.palette);
        let radius = size.px(3.5).min((frame.pixels_per_bar() * 0.45) as i32);
        for visible_bar in &frame.visible_bars {
            let Some((call, outcome)) = scene.call_at(visible_bar.bars.start) else { continue };
            let y = frame.price.scale.pixel(if call.is_up() { visible_bar.bar.low } else { visible_bar.bar.high })
                + size.px(8.0) * i32::from(call.sign());
            match call.agreement(outcome) {
                1 => painter.triangle((visible_bar.x, y), radius, call, palette.accent, 0),
                -1 => painter.triangle((visible_bar.x, y), radius, call, palette.text, size.hairline()),
                _ => painter.triangle((visible_bar.x, y), radius, call, faded(palette.muted, 0.4), 0),
            }
        }
    }

    fn density_strip<'a>(&self, scene: &'a Scene<'_>) -> Option<Strip<'a>> {
        let score = |bar| scene.call_at(bar).map_or(0.0, |(call, outcome)| f64::from(call.agreement(outcome)));
        let hits_less_misses = move |bars| sampled_mean(bars, score);
        Some(Strip { colours: [scene.palette.muted, scene.palette.accent], value: Box::new(hits_less_misses) })
    }

    fn hit(&self, scene: &Scene<'_>, bar: usize) -> Option<Hit> {
        scene.call_at(bar).map(|_| Hit::Call { bar })
    }
}

//! A triangle beside the candle for each of a forecaster's calls.

use super::{Hit, Overlay, Strip, paint_call, sampled_mean};
use crate::chart::frame::Frame;
use crate::chart::painter::Painter;
use crate::chart::scene::Scene;

pub struct Calls;

impl Overlay for Calls {
    fn is_shown(&self, scene: &Scene<'_>) -> bool {
        !scene.calls.is_empty()
    }

    fn paint_in_front(&self, painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame) {
        for visible_bar in &frame.visible_bars {
            let Some((call, outcome)) = scene.call_at(visible_bar.bars.start) else { continue };
            let y = frame.price.scale.pixel(if call.is_up() { visible_bar.bar.low } else { visible_bar.bar.high })
                + frame.size.px(8.0) * i32::from(call.sign());
            paint_call(painter, scene, frame, (visible_bar.x, y), (call, outcome));
        }
    }

    fn density_strip<'a>(&self, scene: &'a Scene<'_>) -> Option<Strip<'a>> {
        let score = |bar| scene.call_at(bar).map_or(0.0, |(call, outcome)| f64::from(call.agreement(outcome)));
        let hits_less_misses = move |bars| sampled_mean(bars, score);
        Some(Strip { colours: [scene.palette.muted, scene.palette.accent], value: Box::new(hits_less_misses) })
    }

    fn hit(&self, scene: &Scene<'_>, frame: &Frame, (bar, y): (usize, i32)) -> Option<Hit> {
        scene.call_at(bar).filter(|_| y < frame.price.area.bottom).map(|_| Hit::Call { bar })
    }
}

//! The likely range to the right of a candle, and over it what followed the look-alikes.

use std::ops::Range;

use super::Overlay;
use crate::chart::frame::Frame;
use crate::chart::painter::{Align, Painter, Point, faded};
use crate::chart::scene::{Outlook, Scene};
use crate::chart::viewport::Viewport;

pub struct Ahead;

/// From the close of the outlook's bar through these later prices, as far as the pane reaches.
fn path(scene: &Scene<'_>, frame: &Frame, outlook: &Outlook, prices: impl Iterator<Item = f64>) -> Vec<Point> {
    let (pane, prices) = (frame.price, std::iter::once(scene.bars.bar(outlook.bar).close).chain(prices));
    let point = |(price, bar)| (frame.centre(bar), pane.scale.pixel(price).clamp(pane.area.top, pane.area.bottom - 1));
    prices.zip(outlook.bar..).map(point).filter(|point| (0..pane.area.right).contains(&point.0)).collect()
}

fn outline(painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame, bars: &Range<usize>) {
    if let Some(area) = frame.around(bars.start, bars.end - 1) {
        painter.fill(area, faded(scene.palette.accent, 0.08));
        painter.outline(area, scene.palette.accent, frame.size.hairline());
    }
}

impl Overlay for Ahead {
    fn is_shown(&self, scene: &Scene<'_>) -> bool {
        scene.outlook.is_some()
    }

    fn needs_room(&self) -> bool {
        false
    }

    fn prices_to_show(&self, scene: &Scene<'_>, viewport: Viewport) -> Vec<f64> {
        let bands = scene.outlook.iter().flat_map(|outlook| outlook.cone.iter().zip(outlook.bar + 1..));
        bands.filter(|(_, bar)| viewport.covers(*bar)).flat_map(|(band, _)| [band.low, band.high]).collect()
    }

    fn paint_behind(&self, painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame) {
        let Some(outlook) = scene.outlook else { return };
        let (size, palette) = (frame.size, scene.palette);
        outlook.outlined.iter().for_each(|bars| outline(painter, scene, frame, bars));
        let [low, high] = [false, true].map(|is_high| {
            path(scene, frame, outlook, outlook.cone.iter().map(|band| if is_high { band.high } else { band.low }))
        });
        let [start, .., end] = low[..] else { return };
        painter.polygon(low.iter().chain(high.iter().rev()).copied().collect(), faded(palette.accent, 0.14));
        if end.0 - start.0 > size.px(56.0) {
            // Below it, since the label of a match on the last candle stands above.
            let paths = outlook.paths.iter().flat_map(|prices| path(scene, frame, outlook, prices.iter().copied()));
            let top =
                paths.fold(end.1, |lowest, point| lowest.max(point.1)).min(frame.price.area.bottom - size.px(30.0));
            for (text, below) in [("Likely range", 9.0), (&*outlook.caption, 22.0)] {
                painter.text(text, (end.0, top + size.px(below)), Align::Right, palette.muted, size.ratio);
            }
        }
        [low, high].into_iter().for_each(|edge| painter.line(edge, faded(palette.accent, 0.6), size.hairline()));
    }

    fn paint_in_front(&self, painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame) {
        let Some(outlook) = scene.outlook else { return };
        for prices in &outlook.paths {
            painter.line(
                path(scene, frame, outlook, prices.iter().copied()),
                faded(scene.palette.text, 0.35),
                frame.size.hairline(),
            );
        }
    }
}

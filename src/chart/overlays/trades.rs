//! A setup's trades: an arrow at each entry, a line from there to the exit, and the stop and the target.

use super::{Overlay, Strip};
use crate::chart::frame::{Frame, MARK_ROW_HEIGHT};
use crate::chart::painter::{Align, Painter, faded};
use crate::chart::scene::{Scene, ShownTrades, within};
use crate::chart::viewport::Viewport;
use crate::series::Direction;
use crate::setups::trade::{Ending, Trade};
use crate::sorting::sort_by;
use crate::words::price;

/// In CSS pixels. Labels on the left of a trade leave the candles that led to its signal in sight.
const CLEAR_OF_SIGNAL: f64 = 110.0;

pub struct Trades;

fn signalled_within(trades: &[Trade], bars: std::ops::Range<usize>) -> &[Trade] {
    within(trades, bars, |trade| trade.signal)
}

fn in_view<'a>(shown: &ShownTrades<'a>, frame: &Frame) -> &'a [Trade] {
    let visible = frame.viewport.visible(frame.bar_count);
    signalled_within(shown.trades, visible.start.saturating_sub(shown.rules.hold as usize)..visible.end)
}

/// The height of a price, if that is within the pane.
fn height(frame: &Frame, level: f64) -> Option<i32> {
    let (y, area) = (frame.price.scale.pixel(level), frame.price.area);
    (level.is_finite() && (area.top..area.bottom).contains(&y)).then_some(y)
}

impl Overlay for Trades {
    fn is_shown(&self, scene: &Scene<'_>) -> bool {
        scene.trades.is_some()
    }

    fn prices_to_show(&self, scene: &Scene<'_>, viewport: Viewport) -> Vec<f64> {
        let current =
            scene.trades.and_then(|shown| signalled_within(shown.trades, shown.current?..shown.current? + 1).first());
        current
            .filter(|trade| viewport.covers(trade.signal as usize))
            .map_or(Vec::new(), |trade| vec![trade.stop, trade.target])
    }

    fn paint_behind(&self, painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame) {
        let Some(shown) = scene.trades else { return };
        for trade in in_view(&shown, frame) {
            let (band, is_current) = (
                frame.band(trade.signal as usize + 1, trade.last as usize),
                shown.current == Some(trade.signal as usize),
            );
            if is_current {
                painter.fill(band, faded(scene.palette.accent, 0.08));
            }
            let (width, opacity) = if is_current { (frame.size.px(2.0), 1.0) } else { (frame.size.hairline(), 0.6) };
            for (level, colour) in [(trade.stop, scene.palette.down), (trade.target, scene.palette.up)] {
                height(frame, level)
                    .into_iter()
                    .for_each(|y| painter.fill(band.rows(y, width), faded(colour, opacity)));
            }
        }
    }

    fn paint_in_front(&self, painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame) {
        let Some(shown) = scene.trades else { return };
        let (size, accent, side) = (frame.size, scene.palette.accent, Direction::of(shown.rules.side.sign()));
        let radius = size.px(3.5).min((frame.pixels_per_bar() * 0.6) as i32);
        for trade in in_view(&shown, frame) {
            let is_current = shown.current == Some(trade.signal as usize);
            let point = |bar: u32, level: f64| {
                height(frame, level)
                    .filter(|_| frame.viewport.covers(bar as usize))
                    .map(|y| (frame.centre(bar as usize), y))
            };
            let (entry, exit) = (
                point(trade.signal + 1, trade.entry),
                point(trade.last, trade.exit).filter(|_| trade.ending != Ending::Open),
            );
            if let Some((entry, exit)) = entry.zip(exit) {
                painter.line(
                    vec![entry, exit],
                    faded(accent, if is_current { 1.0 } else { 0.7 }),
                    size.px(if is_current { 2.0 } else { 1.0 }),
                );
            }
            entry.into_iter().for_each(|at| painter.triangle(at, radius + size.hairline(), side, accent, 0));
            // Filled for a win and hollow for a loss, as calls are.
            exit.into_iter()
                .for_each(|at| painter.circle(at, radius, accent, if trade.gain > 0.0 { 0 } else { size.hairline() }));
            if is_current {
                name_levels(painter, scene, frame, trade);
            }
        }
    }

    fn density_strip<'a>(&self, scene: &'a Scene<'_>) -> Option<Strip<'a>> {
        let trades = scene.trades?.trades;
        Some(Strip {
            colours: [scene.palette.accent; 2],
            value: Box::new(move |bars| signalled_within(trades, bars).len() as f64),
        })
    }
}

/// Beside the trade, and moved apart where they would overlap.
fn name_levels(painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame, trade: &Trade) {
    let (size, pane, band) = (frame.size, frame.price.area, frame.band(trade.signal as usize + 1, trade.last as usize));
    let entry = if trade.signal as usize + 1 < frame.bar_count { "Entry" } else { "Entry about" };
    let mut levels = vec![(entry, trade.entry), ("Stop", trade.stop), ("Target", trade.target)];
    levels.extend((trade.ending != Ending::Open).then_some(("Exit", trade.exit)));
    levels.retain(|(_, level)| level.is_finite());
    sort_by(&mut levels, |a, b| b.1.total_cmp(&a.1));
    let (row, mut free) = (size.px(14.0), pane.top + size.px(24.0));
    for (left, (name, level)) in (1..=levels.len() as i32).rev().zip(levels) {
        let (text, y) = (
            format!("{name} {}", price(level, scene.bars.facts.decimals)),
            frame.price.scale.pixel(level).min(pane.bottom - size.px(MARK_ROW_HEIGHT) - left * row).max(free),
        );
        let width = size.text_width(&text) + size.px(6.0);
        let x = if band.right + width + size.px(4.0) < pane.right {
            band.right + size.px(4.0)
        } else {
            band.left - width - size.px(CLEAR_OF_SIGNAL)
        };
        painter.fill(pane.between(x, x + width).rows(y - row / 2, row), faded(scene.palette.background, 0.9));
        painter.text(&text, (x + size.px(3.0), y), Align::Left, scene.palette.text, size.ratio);
        free = y + row;
    }
}

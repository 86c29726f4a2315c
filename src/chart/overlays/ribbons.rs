//! Two ribbons under the candles, with what PACC and weighted PACC call at each close. A bar on which they disagree is
//! tinted. The calls of the training part are hindsight, and so are veiled.

use super::{Hit, Overlay, ROOM_FOR_MARKS, cells, paint_call, sampled_mean};
use crate::chart::frame::Frame;
use crate::chart::painter::{Area, Painter, faded};
use crate::chart::scene::Scene;

pub struct Ribbons;

impl Overlay for Ribbons {
    fn is_shown(&self, scene: &Scene<'_>) -> bool {
        scene.ribbons_at(0).is_some()
    }

    fn needs_room(&self) -> bool {
        false
    }

    fn paint_in_front(&self, painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame) {
        let Some(area) = frame.ribbons else { return };
        if frame.has_room(ROOM_FOR_MARKS) {
            paint_calls(painter, scene, frame, area);
        } else {
            paint_shares(painter, scene, frame, area);
        }
        let hindsight = area.between(0, frame.x(scene.train_bars as f64).min(area.right));
        painter.fill(hindsight, faded(scene.palette.background, 0.45));
    }

    fn hit(&self, scene: &Scene<'_>, frame: &Frame, (bar, y): (usize, i32)) -> Option<Hit> {
        let area = frame.ribbons?;
        scene.ribbons_at(bar).filter(|_| area.contains((0, y))).map(|_| Hit::Ribbons { bar })
    }
}

fn row(area: Area, ribbon: usize) -> Area {
    area.rows(area.top + ribbon as i32 * area.height() / 2, area.height() / 2)
}

fn paint_calls(painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame, area: Area) {
    for bar in frame.viewport.visible(frame.bar_count) {
        let Some((calls, outcome)) = scene.ribbons_at(bar) else { continue };
        if calls[0].agreement(calls[1]) < 0 {
            painter.fill(frame.band(bar, bar).rows(area.top, area.height()), faded(scene.palette.lines[0], 0.26));
        }
        for (ribbon, call) in calls.into_iter().enumerate().filter(|(_, call)| !call.is_flat()) {
            let row = row(area, ribbon);
            paint_call(painter, scene, frame, (frame.centre(bar), (row.top + row.bottom) / 2), (call, outcome));
        }
    }
}

/// For bars too narrow to tell apart, each cell is filled as high as the share of its calls that came true. The line
/// between the ribbons is darker where they disagree more.
fn paint_shares(painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame, area: Area) {
    let (size, palette) = (frame.size, scene.palette);
    for bars in cells(frame) {
        let cell = frame.band(bars.start, bars.end - 1);
        for ribbon in 0..2 {
            let score = |bar| scene.ribbons_at(bar).map_or(0, |(calls, outcome)| calls[ribbon].agreement(outcome));
            let share = 0.5 + sampled_mean(bars.clone(), |bar| score(bar).into()) / 2.0;
            let row = row(area, ribbon);
            let height = (share * f64::from(row.height() - size.px(4.0))).round() as i32;
            painter.fill(cell.rows(row.bottom - size.px(2.0) - height, height), faded(palette.accent, 0.7));
        }
        let differ = |bar| scene.ribbons_at(bar).is_some_and(|(calls, _)| calls[0].agreement(calls[1]) < 0);
        let share = sampled_mean(bars, |bar| differ(bar).into());
        painter.fill(cell.rows(row(area, 1).top - size.px(1.0), size.px(3.0)), faded(palette.lines[0], share));
    }
}

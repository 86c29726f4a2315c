//! What is drawn behind and in front of the candles. To add an overlay, write its file and list it in [`OVERLAYS`].

mod calls;
mod change_points;
mod density;
mod letters;
mod matches;
pub mod names;
mod news;
mod notes;
mod outlook;
mod ratings;
mod ribbons;
mod segments;
mod test_part;
mod trades;

use density::{Strip, cells, sampled_mean};

use super::frame::{Frame, MARK_ROW_HEIGHT};
use super::painter::{Colour, Painter, Point, faded};
use super::scene::{Scene, within};
use super::viewport::Viewport;
use crate::series::Direction;

/// From the back to the front.
const OVERLAYS: &[&dyn Overlay] = &[
    &test_part::TestPart,
    &segments::Segments,
    &outlook::Ahead,
    &names::Names,
    &matches::Matches,
    &trades::Trades,
    &change_points::ChangePoints,
    &ribbons::Ribbons,
    &calls::Calls,
    &news::News,
    &ratings::Ratings,
    &notes::Notes,
    &letters::Letters,
];

/// The CSS pixels that a bar needs for a mark of its own, and for a letter.
const ROOM_FOR_MARKS: f64 = 3.0;
const ROOM_FOR_LETTERS: f64 = 7.0;

/// The other methods are called only while `is_shown` is true.
trait Overlay {
    fn is_shown(&self, scene: &Scene<'_>) -> bool;

    /// Whether it marks single bars, and so is not painted when they are too narrow to tell apart.
    fn needs_room(&self) -> bool {
        true
    }

    /// The prices that the scale must reach, besides those of the candles in view.
    fn prices_to_show(&self, _scene: &Scene<'_>, _viewport: Viewport) -> Vec<f64> {
        Vec::new()
    }

    fn paint_behind(&self, _painter: &dyn Painter, _scene: &Scene<'_>, _frame: &Frame) {}

    fn paint_in_front(&self, _painter: &dyn Painter, _scene: &Scene<'_>, _frame: &Frame) {}

    /// What to show in place of its marks when there is no room for them.
    fn density_strip<'a>(&self, _scene: &'a Scene<'_>) -> Option<Strip<'a>> {
        None
    }

    /// What it has at a bar, at this height.
    fn hit(&self, _scene: &Scene<'_>, _frame: &Frame, _at: (usize, i32)) -> Option<Hit> {
        None
    }
}

/// Something on an overlay that the page can say more about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hit {
    /// The forecaster's call at this bar's close.
    Call { bar: usize },
    /// The calls of PACC and weighted PACC at this bar's close.
    Ribbons { bar: usize },
    /// The name of the classic pattern that ends on this bar.
    Name { bar: usize },
    /// The ratings of a bar, by the place of its mark.
    Ratings { mark: usize },
}

fn shown(scene: &Scene<'_>) -> impl DoubleEndedIterator<Item = &'static dyn Overlay> {
    OVERLAYS.iter().copied().filter(|overlay| overlay.is_shown(scene))
}

fn painted(scene: &Scene<'_>, frame: &Frame) -> impl Iterator<Item = &'static dyn Overlay> {
    shown(scene).filter(|overlay| frame.has_room(ROOM_FOR_MARKS) || !overlay.needs_room())
}

pub(super) fn prices_to_show(scene: &Scene<'_>, viewport: Viewport) -> Vec<f64> {
    shown(scene).flat_map(|overlay| overlay.prices_to_show(scene, viewport)).collect()
}

pub(super) fn paint_behind(painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame) {
    painted(scene, frame).for_each(|overlay| overlay.paint_behind(painter, scene, frame));
}

pub(super) fn paint_in_front(painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame) {
    painted(scene, frame).for_each(|overlay| overlay.paint_in_front(painter, scene, frame));
    if !frame.has_room(ROOM_FOR_MARKS) {
        density::paint(painter, frame, shown(scene).filter_map(|overlay| overlay.density_strip(scene)).collect());
    }
}

/// What the frontmost overlay that has anything at this bar and height has there.
pub fn hit(scene: &Scene<'_>, frame: &Frame, at: (usize, i32)) -> Option<Hit> {
    shown(scene).rev().find_map(|overlay| overlay.hit(scene, frame, at))
}

/// The y of the middle of a row of marks. Row 0 is at the bottom of the price pane.
fn mark_row_y(frame: &Frame, row: u8) -> i32 {
    frame.price.area.bottom - frame.size.px(MARK_ROW_HEIGHT * (f64::from(row) + 0.5))
}

/// `marks` are in the order of their bars.
fn marks_within(marks: &[(u32, Direction)], bars: std::ops::Range<usize>) -> &[(u32, Direction)] {
    within(marks, bars, |mark| mark.0)
}

/// The marks that point up less those that point down.
fn net_strip<'a>(marks: &'a [(u32, Direction)], scene: &Scene<'_>) -> Strip<'a> {
    let net = |bars| marks_within(marks, bars).iter().map(|mark| f64::from(mark.1)).sum();
    Strip { colours: [scene.palette.down, scene.palette.up], value: Box::new(net) }
}

/// A call as a triangle: filled for a hit, hollow for a miss, faint where there is no move to judge it by.
fn paint_call(
    painter: &dyn Painter,
    scene: &Scene<'_>,
    frame: &Frame,
    at: Point,
    (call, outcome): (Direction, Direction),
) {
    let (size, palette) = (frame.size, scene.palette);
    let radius = size.px(3.5).min((frame.pixels_per_bar() * 0.45) as i32);
    let (colour, stroke): (Colour, i32) = match call.agreement(outcome) {
        1 => (palette.accent, 0),
        -1 => (palette.muted, size.hairline()),
        _ => (faded(palette.muted, 0.4), 0),
    };
    painter.triangle(at, radius, call, colour, stroke);
}

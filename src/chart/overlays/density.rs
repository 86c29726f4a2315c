//! Density strips, which stand in for the overlays' marks when candles are too narrow to tell apart.

use std::ops::Range;

use crate::chart::frame::Frame;
use crate::chart::painter::{Area, Colour, Painter, faded};

/// In CSS pixels.
const CELL_WIDTH: f64 = 3.0;
/// Sampling no more than this keeps a frame's cost independent of the number of bars.
const SAMPLES_PER_CELL: usize = 300;

/// A row of cells along the bottom of the price pane, each shaded by its value against the largest in view.
pub struct Strip<'a> {
    /// For values below and above zero.
    pub colours: [Colour; 2],
    /// The value of the cell that covers these bars.
    pub value: Box<dyn Fn(Range<usize>) -> f64 + 'a>,
}

/// The mean of `value` over an evenly spread sample of the range.
pub fn sampled_mean(range: Range<usize>, value: impl Fn(usize) -> f64) -> f64 {
    let sampled = range.clone().step_by(range.len() / SAMPLES_PER_CELL + 1);
    sampled.clone().map(value).sum::<f64>() / sampled.len().max(1) as f64
}

/// Stacks them upwards.
pub fn paint(painter: &dyn Painter, frame: &Frame, strips: Vec<Strip<'_>>) {
    let (size, pane) = (frame.size, frame.price.area);
    let mut top = pane.bottom - size.px(2.0);
    for strip in &strips {
        top -= size.px(7.0);
        paint_strip(painter, frame, pane.rows(top, size.px(6.0)), strip);
    }
}

/// The bars in view, cut into cells that are wide enough to see.
pub fn cells(frame: &Frame) -> impl Iterator<Item = Range<usize>> {
    let per_cell = (f64::from(frame.size.px(CELL_WIDTH)) / frame.pixels_per_bar()).ceil() as usize;
    let visible = frame.viewport.visible(frame.bar_count);
    // Cells are fixed to the bars, not to the screen, so that they do not flicker while panning.
    let starts = (visible.start / per_cell * per_cell..visible.end).step_by(per_cell);
    starts.map(move |start| start..visible.end.min(start + per_cell))
}

fn paint_strip(painter: &dyn Painter, frame: &Frame, area: Area, Strip { colours, value, .. }: &Strip<'_>) {
    let cells: Vec<(Range<usize>, f64)> = cells(frame).map(|bars| (bars.clone(), value(bars))).collect();
    let largest = cells.iter().map(|(_, value)| value.abs()).fold(0.0, f64::max);
    for (bars, value) in cells.into_iter().filter(|(_, value)| *value != 0.0) {
        let cell = frame.band(bars.start, bars.end - 1).rows(area.top, area.height());
        painter.fill(cell, faded(colours[usize::from(value > 0.0)], 0.15 + 0.75 * value.abs() / largest));
    }
}

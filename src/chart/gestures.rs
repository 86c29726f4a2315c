//! Turning pointers into pans, pinches, clicks and selections.

use super::frame::Frame;
use super::painter::Point;
use super::viewport::Viewport;

/// A press that moves less than this many CSS pixels is a click.
const CLICK_REACH: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Press,
    Pan,
    Overview,
    Brush(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finish {
    Click(usize),
    /// The first and last bar.
    Select(usize, usize),
}

#[derive(Default)]
pub struct Gestures {
    /// The pointers that are down, by id.
    pointers: Vec<(i32, Point)>,
    start: Option<(Kind, Point)>,
}

impl Gestures {
    pub fn is_active(&self) -> bool {
        !self.pointers.is_empty()
    }

    /// The bars being selected.
    pub fn brush(&self, frame: &Frame) -> Option<(usize, usize)> {
        let (Some((Kind::Brush(from), _)), [(_, (x, _)), ..]) = (self.start, &self.pointers[..]) else { return None };
        let to = frame.nearest_bar(*x);
        Some((from.min(to), from.max(to)))
    }

    pub fn down(&mut self, id: i32, at: Point, is_selecting: bool, frame: &Frame, viewport: Viewport) -> Viewport {
        self.pointers.retain(|pointer| pointer.0 != id);
        self.pointers.push((id, at));
        let kind = match () {
            () if self.pointers.len() > 1 => Kind::Pan,
            () if frame.overview.contains(at) => Kind::Overview,
            () if is_selecting => Kind::Brush(frame.nearest_bar(at.0)),
            () => Kind::Press,
        };
        self.start = Some((kind, at));
        self.moved(id, at, frame, viewport)
    }

    pub fn moved(&mut self, id: i32, to: Point, frame: &Frame, viewport: Viewport) -> Viewport {
        let (Some(index), Some((kind, start))) =
            (self.pointers.iter().position(|pointer| pointer.0 == id), &mut self.start)
        else {
            return viewport;
        };
        if *kind == Kind::Press {
            if (to.0 - start.0).abs().max((to.1 - start.1).abs()) < frame.size.px(CLICK_REACH) {
                return viewport;
            }
            *kind = Kind::Pan;
        }
        let (from, count) = (std::mem::replace(&mut self.pointers[index].1, to), frame.bar_count);
        match (*kind, self.pointers.get(usize::from(index == 0))) {
            (Kind::Overview, _) => viewport.centred(frame.share(to.0) * count as f64, count),
            (Kind::Pan, None) => viewport.panned(frame.share(from.0) - frame.share(to.0), count),
            (Kind::Pan, Some(&(_, other))) => {
                let distance = |point: Point| f64::from(point.0 - other.0).hypot(f64::from(point.1 - other.1)).max(1.0);
                let middle = |point: Point| frame.share((point.0 + other.0) / 2);
                viewport
                    .zoomed(distance(from) / distance(to), middle(from), count)
                    .panned(middle(from) - middle(to), count)
            }
            _ => viewport,
        }
    }

    pub fn up(&mut self, id: i32, frame: &Frame) -> Option<Finish> {
        let brush = self.brush(frame);
        self.pointers.retain(|pointer| pointer.0 != id);
        match self.start.take_if(|_| self.pointers.is_empty())? {
            (Kind::Press, at) => frame.bar_at(at).map(Finish::Click),
            _ => brush.map(|(first, last)| Finish::Select(first, last)),
        }
    }
}

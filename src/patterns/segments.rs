//! Segments: the bars after one change point, up to and including the next.

use std::ops::Range;

use crate::series::Direction;

#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    pub bars: Range<usize>,
    /// The first move that is not flat, from the last bar's move on.
    pub trend: Direction,
}

/// Bar 0 is a change point, and so is a bar whose moves in and out differ. The last bar never is.
#[inline]
pub fn is_change_point(moves: &[Direction], bar: usize) -> bool {
    bar < moves.len() && (bar == 0 || moves[bar - 1] != moves[bar])
}

/// The segments whose trend is known from these moves.
pub fn segments(moves: &[Direction]) -> impl Iterator<Item = Segment> {
    segments_from(moves, 0)
}

/// The segments from the one that holds `bar` onwards.
pub fn segments_from(moves: &[Direction], bar: usize) -> impl Iterator<Item = Segment> {
    let mut start = (0..bar).rfind(|&earlier| is_change_point(moves, earlier)).map_or(0, |point| point + 1);
    std::iter::from_fn(move || {
        let last = (start..moves.len()).find(|&bar| is_change_point(moves, bar))?;
        let trend = *moves[last..].iter().find(|&&step| !step.is_flat())?;
        let bars = std::mem::replace(&mut start, last + 1)..last + 1;
        Some(Segment { bars, trend })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flat_moves_defer_the_trend_and_the_unfinished_end_is_dropped() {
        let moves = [1, 1, 0, 0, -1, 1, 0].map(Direction::from_sign);
        let found: Vec<_> = segments(&moves).map(|segment| (segment.bars, segment.trend.sign())).collect();
        assert_eq!(found, [(0..1, 1), (1..3, -1), (3..5, -1), (5..6, 1)]);
        assert_eq!(segments_from(&moves, 4).next().unwrap().bars, 3..5);
        assert_eq!(segments_from(&moves, 7).next(), None);
    }
}

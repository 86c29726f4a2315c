//! Segments: the bars after one change point, up to and including the next.

use std::ops::Range;

use wide::i8x16;

use crate::series::Direction;

const AT_ONCE: usize = u64::BITS as usize;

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

/// A bit for each of the next bars that is a change point. Testing them one by one would be mispredicted half the time.
fn change_points(moves: &[Direction], first: usize) -> u64 {
    let Some(around) = first.checked_sub(1).and_then(|before| moves.get(before..first + AT_ONCE)) else {
        return (0..AT_ONCE).map(|place| u64::from(is_change_point(moves, first + place)) << place).sum();
    };
    let signs = |first: usize| i8x16::from_array(around[first..].as_chunks::<16>().0[0].map(Direction::sign));
    (0..AT_ONCE).step_by(16).map(|place| u64::from(signs(place).simd_ne(signs(place + 1)).to_bitmask()) << place).sum()
}

/// The segments whose trend is known from these moves.
pub fn segments(moves: &[Direction]) -> impl Iterator<Item = Segment> {
    segments_from(moves, 0)
}

/// The segments from the one that holds `bar` onwards.
pub fn segments_from(moves: &[Direction], bar: usize) -> impl Iterator<Item = Segment> {
    let mut start = (0..bar).rfind(|&earlier| is_change_point(moves, earlier)).map_or(0, |point| point + 1);
    let (mut first, mut marks) = (start, change_points(moves, start));
    std::iter::from_fn(move || {
        while marks == 0 {
            first = Some(first + AT_ONCE).filter(|&next| next < moves.len())?;
            marks = change_points(moves, first);
        }
        let last = first + marks.trailing_zeros() as usize;
        marks &= marks - 1;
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

    #[test]
    fn every_change_point_ends_a_segment_however_long_the_runs() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 1..400 {
            let runs =
                std::iter::repeat_with(|| vec![Direction::up_if(random.bool()); [1, 2, 150][random.usize(..20) / 9]]);
            let moves: Vec<Direction> = runs.flatten().take(count).collect();
            let expected = (0..count).filter(|&bar| is_change_point(&moves, bar));
            assert!(segments(&moves).map(|segment| segment.bars.end - 1).eq(expected), "{count}");
        }
    }
}

//! The steps from bars to segments as rows of a table, so that a student can check their own code against them.

use std::ops::Range;

use super::EncodedBars;
use super::segments::{Segment, is_change_point, segments_from};
use crate::series::Direction;

#[derive(Clone, Debug, PartialEq)]
pub struct BarRow {
    pub bar: usize,
    pub letter: char,
    /// From its close to the next. The last bar has none.
    pub next_move: Option<Direction>,
    pub is_change_point: bool,
    /// The number and trend of its segment, unless that has not ended yet.
    pub segment: Option<(usize, Direction)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SegmentRow {
    /// From 0.
    pub number: usize,
    pub segment: Segment,
    /// Whether it ends, and its trend is known, within the training part.
    pub is_mined: bool,
}

/// The segments that hold any of these bars.
pub fn segment_rows(moves: &[Direction], bars: Range<usize>, train_bars: usize) -> impl Iterator<Item = SegmentRow> {
    let first_number = (0..bars.start).filter(|&bar| is_change_point(moves, bar)).count();
    let last_trained_move = moves[..train_bars.saturating_sub(1)].iter().rposition(|step| !step.is_flat());
    let segments = segments_from(moves, bars.start).take_while(move |segment| segment.bars.start < bars.end);
    segments.zip(first_number..).map(move |(segment, number)| SegmentRow {
        number,
        is_mined: last_trained_move >= Some(segment.bars.end - 1),
        segment,
    })
}

pub fn bar_rows(encoded: EncodedBars<'_>, bars: Range<usize>) -> impl ExactSizeIterator<Item = BarRow> {
    let mut segments = segment_rows(encoded.moves, bars.clone(), 0).peekable();
    bars.map(move |bar| {
        segments.next_if(|row| row.segment.bars.end <= bar);
        BarRow {
            bar,
            letter: encoded.letters[bar].into(),
            next_move: encoded.moves.get(bar).copied(),
            is_change_point: is_change_point(encoded.moves, bar),
            segment: segments.peek().map(|row| (row.number, row.segment.trend)),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_stretch_of_the_tables_is_numbered_as_the_whole() {
        let moves = [1, 1, 0, 0, -1, 1, 0].map(Direction::from_sign);
        let encoded = EncodedBars { letters: b"eeeiiaei", moves: &moves };
        let all: Vec<BarRow> = bar_rows(encoded, 0..8).collect();
        let numbers: Vec<_> = all.iter().map(|row| row.segment.map(|(number, _)| number)).collect();
        assert_eq!(numbers, [Some(0), Some(1), Some(1), Some(2), Some(2), Some(3), None, None]);
        for first in 0..8 {
            assert!(bar_rows(encoded, first..8).eq(all[first..].iter().cloned()));
        }
    }

    #[test]
    fn the_mined_segments_are_those_of_the_training_part_alone() {
        let moves = [1, 1, 0, 0, -1, 1, 0].map(Direction::from_sign);
        for train_bars in 1..=8 {
            let mined = segment_rows(&moves, 0..8, train_bars).filter(|row| row.is_mined).map(|row| row.segment);
            assert!(mined.eq(segments_from(&moves[..train_bars - 1], 0)), "{train_bars}");
        }
    }
}

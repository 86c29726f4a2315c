//! The selected pattern's matches: a band for each, stronger for a larger weight. Under it, a dot is a matched candle,
//! a ring is a gap, and a line is the tail.

use std::ops::Range;

use super::{Overlay, Strip, mark_row_y, sampled_mean};
use crate::chart::frame::Frame;
use crate::chart::painter::{Painter, faded};
use crate::chart::scene::Scene;
use crate::patterns::matches::Match;
use crate::patterns::placement::matched_positions;

pub struct Matches;

impl Overlay for Matches {
    fn is_shown(&self, scene: &Scene<'_>) -> bool {
        scene.highlight.is_some()
    }

    fn paint_behind(&self, painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame) {
        let Some(highlight) = scene.highlight else { return };
        let (size, accent, visible) = (frame.size, scene.palette.accent, frame.viewport.visible(scene.bars.count()));
        let start = highlight.matches.partition_point(|found| (found.end as usize) < visible.start);
        let (y, radius) = (mark_row_y(frame, 1), size.px(3.0).min((frame.pixels_per_bar() * 0.4) as i32));
        let mut marked_to = 0;
        for (index, found) in highlight
            .matches
            .iter()
            .enumerate()
            .skip(start)
            .take_while(|(_, found)| (found.first as usize) < visible.end)
        {
            let (first, last, end) = (found.first as usize, found.last as usize, found.end as usize);
            if highlight.current == Some(index) {
                painter.outline(frame.band(first, end), accent, size.hairline());
            }
            // Unbroken sightings can overlap, and must not darken each other.
            let fresh = first.max(std::mem::replace(&mut marked_to, last + 1));
            painter.fill(frame.band(fresh, last), faded(accent, 0.06 + 0.16 * f64::from(found.weight)));
            if end > last {
                painter.fill(frame.band(last + 1, end).rows(y, size.hairline()), accent);
            }
            let matched: Vec<usize> = match highlight.pattern {
                [] => Vec::new(),
                pattern => matched_positions(&scene.bars.letters[first..=last], pattern).collect(),
            };
            for bar in fresh.max(visible.start)..visible.end.min(last + 1) {
                let is_matched = matched.is_empty() || matched.binary_search(&(bar - first)).is_ok();
                painter.circle((frame.centre(bar), y), radius, accent, if is_matched { 0 } else { size.hairline() });
            }
        }
    }

    fn density_strip<'a>(&self, scene: &'a Scene<'_>) -> Option<Strip<'a>> {
        let matches = scene.highlight?.matches;
        let total_weight = move |bars| {
            let found = ending_within(matches, bars);
            // The 0.25 keeps matches of little weight visible.
            found.len() as f64 * sampled_mean(0..found.len(), |index| 0.25 + f64::from(found[index].weight))
        };
        Some(Strip { colours: [scene.palette.accent; 2], value: Box::new(total_weight) })
    }
}

fn ending_within(matches: &[Match], bars: Range<usize>) -> &[Match] {
    let before = |bar: usize| matches.partition_point(|found| (found.last as usize) < bar);
    &matches[before(bars.start)..before(bars.end)]
}

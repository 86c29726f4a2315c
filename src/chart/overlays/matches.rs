//! The selected pattern's matches: an outline around each, stronger for a larger weight, and the name over one. Under
//! them, a dot is a matched candle, a ring a stray one, and a line the candles after the match.

use std::ops::Range;

use super::{Overlay, Strip, mark_row_y, sampled_mean};
use crate::chart::frame::{Frame, MARK_ROW_HEIGHT};
use crate::chart::painter::{Align, Painter, faded};
use crate::chart::scene::{Scene, within};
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
            let is_current = highlight.current == Some(index);
            if is_current {
                painter.fill(frame.band(first, end), faded(accent, 0.08));
            }
            if let Some(area) = frame.around(first, last) {
                let width = if is_current { size.px(2.0) } else { size.hairline() };
                painter.fill(area, faded(accent, 0.08));
                painter.outline(area, faded(accent, 0.45 + 0.55 * f64::from(found.weight)), width);
            }
            // Unbroken sightings can overlap, and each candle gets one mark.
            let fresh = first.max(std::mem::replace(&mut marked_to, last + 1));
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

    fn paint_in_front(&self, painter: &dyn Painter, scene: &Scene<'_>, frame: &Frame) {
        let Some(highlight) = scene.highlight else { return };
        let in_view = ending_within(highlight.matches, frame.viewport.visible(frame.bar_count));
        let current = highlight.current.map(|index| &highlight.matches[index]).filter(|found| in_view.contains(found));
        let Some(found) = current.or(in_view.last()) else { return };
        let Some(area) = frame.around(found.first as usize, found.last as usize) else { return };
        let (size, pane) = (frame.size, frame.price.area);
        let (reach, height) = (size.text_width(highlight.name) / 2 + size.px(4.0), size.px(MARK_ROW_HEIGHT));
        let x = ((area.left + area.right) / 2).min(pane.right - reach).max(reach);
        // Above all candles, so that it hides none, and under the names of the two parts.
        let (top, middle) = (height, (area.left + area.right) / 2);
        let leader = pane.between(middle, middle + size.hairline()).rows(top + height, area.top - top - height);
        painter.fill(leader, faded(scene.palette.accent, 0.5));
        painter.fill(pane.between(x - reach, x + reach).rows(top, height), scene.palette.accent);
        painter.text(highlight.name, (x, top + height / 2), Align::Center, scene.palette.background, size.ratio);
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
    within(matches, bars, |found| found.last)
}

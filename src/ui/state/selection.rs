//! The selected pattern, its current match, and what the chart is to bring into view.

use std::ops::Range;
use std::rc::Rc;

use super::State;
use crate::analysis::detail::Selection;
use crate::patterns::letters;
use crate::patterns::segments::segments_from;
use crate::series::Direction;
use crate::ui::link::{self, Look};
use crate::words::shortened;
use crate::worker::protocol::Lane;

/// A request to bring bars into view. The number tells one request from the next.
#[derive(Clone, Default, PartialEq)]
pub struct Focus {
    number: u32,
    pub bars: Range<usize>,
    /// Whether they are to fill the view.
    pub is_exact: bool,
}

impl State {
    pub fn select(&mut self, selection: Option<Selection>) {
        (self.selection, self.anchor) = (selection, None);
    }

    pub fn select_letters(&mut self, pattern: Rc<str>, trend: Direction, unbroken: bool) {
        self.select(Some(Selection::Letters { pattern, trend, unbroken }));
    }

    /// Selects a pattern of the user's own, with the trend that the table favours for it, or else up.
    pub fn select_own(&mut self, pattern: Rc<str>) {
        let mut rows = self.results.table.iter().flat_map(|table| &table.rows);
        let trend = rows.find(|row| row.pattern == pattern).map_or(Direction::Up, |row| row.trend);
        self.select_letters(pattern, trend, true);
    }

    /// Selects the pattern of the segment that holds a bar.
    pub fn select_segment(&mut self, bar: usize) {
        let Some(shown) = self.results.shown.clone() else { return };
        let segment = segments_from(&shown.bars.moves, bar).next();
        self.notice =
            segment.is_none().then(|| "That candle is in no segment yet: the price has not turned since.".into());
        if let Some(segment) = segment {
            self.select_letters(letters::text(&shown.bars.letters[segment.bars.clone()]).into(), segment.trend, false);
            self.anchor = Some(segment.bars.end - 1);
        }
    }

    pub fn selected_letters(&self) -> Option<(Rc<str>, Direction)> {
        match &self.selection {
            Some(Selection::Letters { pattern, trend, .. }) => Some((pattern.clone(), *trend)),
            _ => None,
        }
    }

    /// The place of the current match among the selected pattern's.
    pub fn step(&self) -> Option<usize> {
        let matches = &self.results.detail.as_ref()?.matches;
        matches.binary_search_by_key(&self.anchor?, |found| found.end as usize).ok()
    }

    pub fn step_to(&mut self, step: usize) {
        let Some(found) = self.results.detail.as_ref().and_then(|detail| detail.matches.get(step)) else { return };
        self.anchor = Some(found.end as usize);
        self.bring_into_view(found.first as usize..found.end as usize + 1, false);
    }

    pub fn bring_into_view(&mut self, bars: Range<usize>, is_exact: bool) {
        self.focus = Focus { number: self.focus.number + 1, bars, is_exact };
    }

    /// The fragment that restores what is shown, with the files at these addresses.
    pub fn link(&self, addresses: &[String]) -> String {
        let look = Look {
            symbol: self.symbol().filter(|_| self.symbols.len() > 1).map(|symbol| symbol.head.about.name.clone()),
            selection: self.selection.clone(),
            range: Some(self.visible.borrow().clone()).filter(|range| !range.is_empty()),
        };
        link::for_sharing(&self.settings, &self.view, &look, addresses)
    }

    /// Shows what a link or workspace asked for, if there are bars to show it on.
    pub(super) fn apply_look(&mut self) {
        let is_shown = self.results.shown.is_some()
            && !self.is_busy(Lane::Bars)
            && self.import.is_none()
            && self.gathering.is_none();
        let Some(look) = self.look.take_if(|_| is_shown) else { return };
        if let Some(name) = &look.symbol {
            match self.symbols.iter().position(|symbol| symbol.head.about.name == *name) {
                Some(index) => self.current = index,
                None => self.notice = Some(format!("The link is about “{}”, which is not open.", shortened(name, 40))),
            }
        }
        if self.results.shown.as_ref().map(|shown| shown.symbol) != self.symbol().map(|symbol| symbol.head.id) {
            self.look = Some(look);
            return;
        }
        if look.selection.is_some() {
            self.select(look.selection);
        }
        look.range.into_iter().for_each(|range| self.bring_into_view(range, true));
    }
}

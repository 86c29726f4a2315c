//! The selected pattern, and its current match.

use std::rc::Rc;

use super::jobs::{Detail, News, Table};
use super::workspace::Place;
use super::{Notice, State};
use crate::analysis::detail::Selection;
use crate::analysis::news::Start;
use crate::patterns::letters;
use crate::patterns::segments::segments_from;
use crate::series::Direction;
use crate::settings::Tab;

/// What a click on a candle changes.
pub struct BeforeClick {
    place: Place,
    is_pattern_in_front: bool,
}

impl State {
    /// The user's choice or, until they make one, the record with the best weighted PACC.
    pub fn selection(&self) -> Option<Selection> {
        self.place().selection.clone().or_else(|| {
            let is_wanted = !self.place().is_selection_cleared
                && !self.view.tab.is_of_forecasters()
                && ![Tab::Setups, Tab::LookAlikes].contains(&self.view.tab);
            let table = self.jobs.output::<Table>().filter(|_| is_wanted)?;
            let best = table.rows.first()?;
            Some(Selection::Letters { pattern: best.pattern.clone(), trend: best.trend, unbroken: false })
        })
    }

    pub fn selected_letters(&self) -> Option<(Rc<str>, Direction)> {
        self.selection()?.record().map(|(pattern, trend)| (pattern.clone(), trend))
    }

    /// Whether the side panel shows the selected pattern, and not the chosen forecaster.
    pub fn is_pattern_in_front(&self) -> bool {
        !self.view.tab.is_of_forecasters() || (self.screen.is_pattern_in_front && self.selection().is_some())
    }

    /// The place of the current match among the selected pattern's.
    pub fn step(&self) -> Option<usize> {
        let (detail, bar) = (self.jobs.output::<Detail>()?, self.place().current_match?);
        detail.matches.binary_search_by_key(&bar, |found| found.end as usize).ok()
    }

    pub(super) fn select(&mut self, selection: Option<Selection>) {
        self.screen.is_pattern_in_front = true;
        let place = self.place_mut();
        place.sighting = None;
        (place.is_selection_cleared, place.selection, place.current_match) = (selection.is_none(), selection, None);
    }

    /// With the trend that the table favours for it, or else up.
    pub(super) fn select_own(&mut self, pattern: Rc<str>, bar: Option<usize>) {
        let table = self.jobs.output::<Table>();
        let row = table.iter().flat_map(|table| &table.rows).find(|row| row.pattern == pattern);
        let trend = row.map_or(Direction::Up, |row| row.trend);
        self.select(Some(Selection::Letters { pattern, trend, unbroken: true }));
        self.place_mut().current_match = bar;
    }

    /// Goes to the bar's headlines in the News view, and otherwise selects the pattern of its segment.
    pub(super) fn click_bar(&mut self, bar: usize) {
        let is_pattern_in_front = self.screen.is_pattern_in_front;
        self.screen.before_click = Some(BeforeClick { place: self.place().clone(), is_pattern_in_front });
        if self.view.tab == Tab::News && self.jobs.output::<News>().is_some() {
            return self.place_mut().headlines = Start::AtBar(bar);
        }
        if self.view.tab == Tab::Experts {
            return self.place_mut().round = Some(bar);
        }
        let Some(shown) = self.screen.shown.clone() else { return };
        let Some(segment) = segments_from(&shown.bars.moves, bar).next() else {
            return self.messages.notice = Some(Notice::NoSegment);
        };
        self.messages.notice.take_if(|notice| *notice == Notice::NoSegment);
        let pattern = letters::text(&shown.bars.letters[segment.bars.clone()]).into();
        self.select(Some(Selection::Letters { pattern, trend: segment.trend, unbroken: false }));
        self.place_mut().current_match = Some(segment.bars.end - 1);
    }

    pub(super) fn take_back_click(&mut self) {
        let Some(BeforeClick { place: old, is_pattern_in_front }) = self.screen.before_click.take() else { return };
        self.screen.is_pattern_in_front = is_pattern_in_front;
        self.messages.notice.take_if(|notice| *notice == Notice::NoSegment);
        let place = self.place_mut();
        (place.selection, place.is_selection_cleared) = (old.selection, old.is_selection_cleared);
        (place.current_match, place.headlines, place.round) = (old.current_match, old.headlines, old.round);
    }

    pub(super) fn show_round(&mut self, bar: usize) {
        self.place_mut().round = Some(bar);
        self.screen.bring_into_view(bar..bar + 1, false);
    }

    pub(super) fn step_to(&mut self, step: usize) {
        let Some(found) = self.jobs.output::<Detail>().and_then(|detail| detail.matches.get(step).copied()) else {
            return;
        };
        // Following its matches makes the best record the user's choice, which the sliders then leave alone.
        self.place_mut().selection = self.selection();
        self.place_mut().current_match = Some(found.end as usize);
        self.screen.bring_into_view(found.first as usize..found.end as usize + 1, false);
    }
}

//! The shown symbol, the selected pattern and the chosen forecaster.

use std::rc::Rc;

use super::inputs::{ForecastInputs, Subject};
use super::jobs::{Detail, Forecasts, News, Svm, Table};
use super::link::LinkedPlace;
use super::workspace::{BarRange, Place, SymbolId, Tuning};
use super::{JobStatus, Mark, Notice, OpenSymbol, State};
use crate::analysis::detail::Selection;
use crate::analysis::news::Start;
use crate::app::job::Job;
use crate::evaluate::leaderboard::Verdict;
use crate::forecast::ForecasterId;
use crate::patterns::letters;
use crate::patterns::segments::segments_from;
use crate::series::Direction;
use crate::settings::{Setting, Tab};
use crate::words::shortened;

/// How the verdict names a change of these among the settings that were tried.
const PREFERENCES: &str = "terms or weights";

impl State {
    pub fn place(&self) -> &Place {
        &self.workspace.arrangement.place
    }

    pub(super) fn place_mut(&mut self) -> &mut Place {
        &mut self.workspace.arrangement.place
    }

    /// The one that is shown.
    pub fn symbol(&self) -> Option<&OpenSymbol> {
        let chosen = self.place().symbol.and_then(|id| self.open.symbols.iter().find(|symbol| symbol.id == id));
        chosen.or(self.open.symbols.first())
    }

    pub(super) fn subject(&self) -> Option<Rc<Subject>> {
        self.symbol().filter(|_| !self.screen.is_absent).map(|symbol| symbol.subject.clone())
    }

    pub(super) fn subject_after(&self, mark: Mark) -> Option<Rc<Subject>> {
        self.subject().filter(|_| !self.awaits(mark))
    }

    pub(super) fn inputs_of(&self, symbol: &OpenSymbol) -> ForecastInputs {
        let runs = (0..Svm::SLOTS).filter(|_| self.requests.svm.is_some());
        ForecastInputs {
            subject: symbol.subject.clone(),
            news: self.open.news.reference(),
            precomputed: runs.filter_map(|slot| (*self.jobs.output_at::<Svm>(slot)?).clone()).collect(),
        }
    }

    pub(super) fn forecast_inputs(&self) -> Option<ForecastInputs> {
        self.symbol().filter(|_| !self.screen.is_absent).map(|symbol| self.inputs_of(symbol))
    }

    /// Whether a tab's results are needed: it is open, or the HTML report is being made.
    pub fn shows(&self, tab: Tab) -> bool {
        self.view.tab == tab || self.requests.prints
    }

    pub fn shows_calls(&self) -> bool {
        self.view.calls || self.view.tab == Tab::Forecast
    }

    pub(super) fn has_calls_to_show(&self) -> bool {
        self.shows_calls() && *self.jobs.status::<Forecasts>() == JobStatus::Done
    }

    /// The forecaster whose calls and plots are shown: the user's choice, else the one with an edge.
    pub fn forecaster(&self) -> ForecasterId {
        match (self.place().forecaster, self.jobs.output::<Forecasts>().as_ref().map(|board| &board.summary.verdict)) {
            (Some(id), _) | (None, Some(&Verdict::Edge { forecaster: id })) => id,
            _ => ForecasterId::SubsequenceWeighted,
        }
    }

    pub fn selection(&self) -> Option<&Selection> {
        self.place().selection.as_ref()
    }

    pub fn selected_letters(&self) -> Option<(Rc<str>, Direction)> {
        self.selection()?.record().map(|(pattern, trend)| (pattern.clone(), trend))
    }

    /// The place of the current match among the selected pattern's.
    pub fn step(&self) -> Option<usize> {
        let (detail, bar) = (self.jobs.output::<Detail>()?, self.place().current_match?);
        detail.matches.binary_search_by_key(&bar, |found| found.end as usize).ok()
    }

    pub(super) fn show_symbol(&mut self, id: SymbolId) {
        if self.symbol().is_none_or(|shown| shown.id != id) {
            let place = self.place_mut();
            (place.range, place.current_match) = (None, None);
        }
        self.place_mut().symbol = Some(id);
    }

    pub(super) fn select(&mut self, selection: Option<Selection>) {
        let place = self.place_mut();
        (place.selection, place.current_match) = (selection, None);
    }

    /// With the trend that the table favours for it, or else up.
    pub(super) fn select_own(&mut self, pattern: Rc<str>, bar: Option<usize>) {
        let table = self.jobs.output::<Table>();
        let row = table.iter().flat_map(|table| &table.rows).find(|row| row.pattern == pattern);
        let trend = row.map_or(Direction::Up, |row| row.trend);
        self.select(Some(Selection::Letters { pattern, trend, unbroken: true }));
        self.place_mut().current_match = bar;
    }

    /// Goes to the bar's headlines in the News tab, and otherwise selects the pattern of its segment.
    pub(super) fn click_bar(&mut self, bar: usize) {
        if self.view.tab == Tab::News && self.jobs.output::<News>().is_some() {
            return self.place_mut().headlines = Start::AtBar(bar);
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

    pub(super) fn step_to(&mut self, step: usize) {
        let Some(found) = self.jobs.output::<Detail>().and_then(|detail| detail.matches.get(step).copied()) else {
            return;
        };
        self.place_mut().current_match = Some(found.end as usize);
        self.screen.bring_into_view(found.first as usize..found.end as usize + 1, false);
    }

    /// Shows what a link asked for, once there are bars to show it on.
    pub(super) fn take_linked_place(&mut self) {
        let can_show = !self.open.symbols.is_empty() && !self.is_loading() && self.opening.is_none();
        let Some(linked) = self.following.place.take_if(|_| can_show) else { return };
        let LinkedPlace { symbol, selection, current_match, bars, forecaster } = linked;
        if let Some(name) = symbol {
            match self.open.symbols.iter().find(|symbol| symbol.subject.name == name) {
                Some(symbol) => self.show_symbol(symbol.id),
                None => self.messages.notice = Some(Notice::SymbolNotOpen(shortened(&name, 40))),
            }
        }
        let place = self.place_mut();
        place.forecaster = forecaster.or(place.forecaster);
        if selection.is_some() {
            (place.selection, place.current_match) = (selection, current_match);
        }
        if let Some(bars) = bars {
            place.range = Some(BarRange { bars: bars.clone(), of: None });
            self.screen.bring_into_view(bars, true);
        }
    }

    /// What has been tried on the shown symbol since its test results were first shown.
    pub fn tried(&self) -> &[String] {
        self.symbol().and_then(|symbol| self.place().tuning.get(&symbol.id)).map_or(&[], |tuning| &tuning.changed)
    }

    pub(super) fn note_tuning(&mut self) {
        let is_seen = (self.shows_calls() || matches!(self.view.tab, Tab::News | Tab::Experts))
            && *self.jobs.status::<Forecasts>() == JobStatus::Done;
        let Some(id) = self.symbol().filter(|_| is_seen).map(|symbol| symbol.id) else { return };
        let settings = super::link::AllSettings { analysis: self.settings, ..Default::default() };
        let tuning = self.place_mut().tuning.entry(id).or_insert(Tuning { first: settings, changed: Vec::new() });
        for &setting in
            Setting::ALL.iter().filter(|setting| !matches!(setting, Setting::Horizon | Setting::TrendFilter))
        {
            if tuning.first.analysis.get(setting) != settings.analysis.get(setting) {
                tuning.note(setting.declaration().name);
            }
        }
    }

    pub(super) fn note_tuning_of_preferences(&mut self) {
        let has_rows = !self.open.articles.is_empty() || !self.open.ratings.is_empty();
        if has_rows && self.open.unknown_grades.is_empty() {
            self.place_mut().tuning.values_mut().for_each(|tuning| tuning.note(PREFERENCES));
        }
    }
}

impl Tuning {
    fn note(&mut self, name: &str) {
        if !self.changed.iter().any(|changed| changed == name) {
            self.changed.push(name.into());
        }
    }
}

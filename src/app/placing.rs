//! The shown symbol, the open view and the chosen forecaster.

use std::rc::Rc;

use super::inputs::{ForecastInputs, Subject};
use super::jobs::{Forecasts, Svm};
use super::link::LinkedPlace;
use super::workspace::{BarRange, Place, SymbolId, TableState};
use super::{JobStatus, Mark, Notice, OpenSymbol, State};
use crate::evaluate::leaderboard::Verdict;
use crate::forecast::{Family, ForecasterId};
use crate::settings::Tab;
use crate::words::shortened;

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

    /// That one as a list.
    pub fn shown_symbols(&self) -> &[OpenSymbol] {
        self.symbol().map_or(&[], std::slice::from_ref)
    }

    pub(super) fn subject(&self) -> Option<Rc<Subject>> {
        self.symbol().filter(|_| !self.screen.is_absent).map(|symbol| symbol.subject.clone())
    }

    pub(super) fn subject_after(&self, mark: Mark) -> Option<Rc<Subject>> {
        self.subject().filter(|_| !self.awaits(mark))
    }

    pub(super) fn inputs_of(&self, symbol: &OpenSymbol) -> ForecastInputs {
        ForecastInputs {
            subject: symbol.subject.clone(),
            news: self.open.news.reference(),
            slow_runs: Svm::finished_runs(self),
        }
    }

    pub(super) fn forecast_inputs(&self) -> Option<ForecastInputs> {
        self.symbol().filter(|_| !self.screen.is_absent).map(|symbol| self.inputs_of(symbol))
    }

    /// Whether a tab's results are needed: it is open, or the HTML report is being made.
    pub fn shows(&self, tab: Tab) -> bool {
        self.view.tab == tab || self.requests.prints
    }

    pub fn is_over_all_symbols(&self) -> bool {
        self.view.all_symbols && self.open.symbols.len() > 1
    }

    /// The HTML report has them, whatever the switch says.
    pub fn shows_tables_of_all(&self) -> bool {
        (self.view.all_symbols || self.requests.prints) && self.open.symbols.len() > 1
    }

    pub fn shows_calls(&self) -> bool {
        self.view.calls || self.view.tab == Tab::Forecast
    }

    pub(super) fn has_calls_to_show(&self) -> bool {
        self.shows_calls() && *self.jobs.status::<Forecasts>() == JobStatus::Done
    }

    /// The forecaster whose calls and plots are shown: the user's choice, else the one with an edge. The views of news
    /// and of experts keep to their own.
    pub fn forecaster(&self) -> ForecasterId {
        let (family, usual) = match self.view.tab {
            Tab::News => (Some(Family::News), ForecasterId::NewsLearned),
            Tab::Experts => (Some(Family::Experts), ForecasterId::Experts),
            _ => (None, ForecasterId::PlacementWeighted),
        };
        let with_edge = self.jobs.output::<Forecasts>().and_then(|board| match board.summary.verdict {
            Verdict::Edge { forecaster } => Some(forecaster),
            _ => None,
        });
        let mut wanted = self.place().forecaster.into_iter().chain(with_edge);
        wanted.find(|id| family.is_none_or(|family| id.family() == family)).unwrap_or(usual)
    }

    pub(super) fn choose_forecaster(&mut self, id: ForecasterId) {
        (self.place_mut().forecaster, self.screen.is_pattern_in_front) = (Some(id), false);
    }

    pub(super) fn show_tab(&mut self, tab: Tab) {
        self.screen.is_pattern_in_front = false;
        self.change_settings(|settings| settings.view.tab = tab);
    }

    /// How a table is sorted, filtered and paged. The HTML report has every table from its first row.
    pub fn table(&self, name: &str) -> TableState {
        let table = self.place().table(name);
        TableState { first_row: if self.requests.prints { 0 } else { table.first_row }, ..table }
    }

    pub(super) fn show_symbol(&mut self, id: SymbolId) {
        if self.symbol().is_none_or(|shown| shown.id != id) {
            let place = self.place_mut();
            (place.range, place.current_match, place.trade, place.sighting) = (None, None, None, None);
            place.round = None;
        }
        self.place_mut().symbol = Some(id);
    }

    /// Shows what a link asked for, once there are bars to show it on.
    pub(super) fn take_linked_place(&mut self) {
        let can_show = self.is_settled();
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
}

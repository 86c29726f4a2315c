//! Testing a setup, and counting the tries. A verdict allows for every try that the workspace has seen.

use std::ops::Range;

use super::market::{MarketInputs, SetupInputs};
use super::workspace::{SymbolId, Try, Workspace};
use super::{OpenSymbol, State};
use crate::analysis::setup::SetupRequest;
use crate::export::Sheet;
use crate::settings::{Settings, Setup, Tab};

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// This symbol or all, as the switch says.
    Chosen,
    All,
}

impl State {
    fn is_of_all(&self, scope: Scope) -> bool {
        scope == Scope::All || self.view.all_symbols || self.open.symbols.len() < 2 || self.screen.is_absent
    }

    pub fn symbols_in(&self, scope: Scope) -> &[OpenSymbol] {
        if self.is_of_all(scope) { &self.open.symbols } else { self.shown_symbols() }
    }

    /// Says what a try is made on: which bars, and which news if it reads any. It stays the same when newer bars arrive.
    fn bars_in(&self, setup: &Setup, scope: Scope) -> String {
        let Settings { train, tolerance, adjust, timeframe, from, to, trend_filter, .. } = self.settings;
        let mut settings =
            Settings { train, tolerance, adjust, timeframe, from, to, trend_filter, ..Settings::default() };
        let (contents, mut others) = (&self.workspace.contents, Vec::new());
        match self.symbol().filter(|_| !self.is_of_all(scope)) {
            Some(symbol) => others.push(format!("symbol={}", symbol.subject.name)),
            None => others.extend(contents.dropped_digest().map(|digest| format!("without={digest:x}"))),
        }
        if self.reads_news(setup) {
            settings.news_lookback = self.settings.news_lookback;
            if !self.open.ratings.is_empty() {
                settings.rating_horizon = self.settings.rating_horizon;
                others.extend(contents.preferences.grades_digest().map(|digest| format!("grades={digest:x}")));
            }
            others.extend(contents.preferences.votes_digest().map(|digest| format!("votes={digest:x}")));
        }
        settings.changes().into_iter().chain(others).collect::<Vec<_>>().join("&")
    }

    /// The setup of the settings, if it can be tested now.
    pub fn tested_setup(&self) -> Option<Setup> {
        Some(self.settings.to_setup())
            .filter(|setup| self.is_settled() && !setup.is_blank() && self.checked(setup).is_ok())
    }

    pub(super) fn test_setup(&mut self, setup: Setup) {
        self.show_tab(Tab::Setups);
        self.set_draft_aside(&setup);
        if setup.is_blank() || self.checked(&setup).is_err() {
            return self.set_draft(setup);
        }
        self.change_settings(|settings| settings.analysis = settings.analysis.with_setup(setup));
        self.undo.forget_settings();
        self.jobs.retry();
        let place = self.place_mut();
        (place.draft, place.variant, place.trade) = (None, None, None);
        place.tables.remove(super::jobs::trade_list::TABLE);
    }

    /// Notes a try unless it is known. One that is uncovered stays so.
    pub(super) fn count_try(&mut self, setup: Setup, scope: Scope, is_uncovered: bool) {
        let Ok(variants) = self.parsed(&setup) else { return };
        let new =
            Try { setup: setup.unnamed(), bars: self.bars_in(&setup, scope), variants: variants.count(), is_uncovered };
        if !self.workspace.contents.has_try(&new) {
            let mut tries = self.tries_like(&self.workspace);
            tries.push(new);
            self.workspace.contents.make_mut().add_tries(&tries);
        }
    }

    /// What the user has tried on a workspace's market in any stored one, such as a second tab's copy of it.
    pub(super) fn tries_like(&self, Workspace { contents: own, arrangement }: &Workspace) -> Vec<Try> {
        let counts = |other: &&Workspace| {
            let are_users = !own.is_received && !other.contents.is_received;
            other.arrangement.lineage == arrangement.lineage || (are_users && own.has_market_of(&other.contents))
        };
        let others =
            self.library.stored().map(|record| &record.workspace).filter(|other| !other.contents.tries.is_empty());
        others.filter(counts).flat_map(|other| other.contents.tries.clone()).collect()
    }

    pub(super) fn uncover(&mut self) {
        self.tested_setup().into_iter().for_each(|setup| self.count_try(setup, Scope::Chosen, true));
    }

    /// Whatever shows a setup's results is a try: pressing Test, a link, another symbol or other settings. An export
    /// shows the tested setup's test part too.
    pub(super) fn count_shown_tries(&mut self) {
        let exports_today = self
            .requests
            .exports
            .front()
            .is_some_and(|(_, request)| matches!(request.sheet, None | Some(Sheet::Today)));
        if self.is_settled() && (exports_today || (self.shows(Tab::Symbols) && !self.screen.is_absent)) {
            self.followed_setups().into_iter().for_each(|saved| self.count_try(saved.setup, Scope::All, false));
        }
        let Some(setup) = self.tested_setup() else { return };
        if self.shows(Tab::Setups) && !self.screen.is_absent {
            self.count_try(setup, Scope::Chosen, self.requests.prints);
        }
        if let Some(scope) = self.exported_scope() {
            self.count_try(setup, scope, true);
        }
    }

    /// That of the export that is being made, if it holds the setup's results.
    pub(super) fn exported_scope(&self) -> Option<Scope> {
        match self.requests.exports.front()?.1.sheet {
            None => Some(Scope::All),
            Some(Sheet::Trades) => Some(Scope::Chosen),
            Some(_) => None,
        }
    }

    pub(super) fn setup_inputs(&self, scope: Scope) -> SetupInputs {
        let (symbols, own) = (self.symbols_in(scope), [self.draft(), self.settings.to_setup()]);
        let tried = self.workspace.contents.tries.iter().map(|tried| &tried.setup);
        let texts: Vec<&str> = own.iter().chain(tried).map(|setup| &*setup.text).collect();
        SetupInputs {
            market: MarketInputs::new(symbols, self),
            news: self.open.news.reference(),
            columns: self.columns_named_in(&texts, symbols),
            params: (&self.settings).into(),
        }
    }

    pub(super) fn setup_request(&self, setup: Setup, scope: Scope) -> SetupRequest {
        let mut request = SetupRequest {
            setup: setup.unnamed(),
            others: Vec::new(),
            elsewhere: 0,
            uses_test_part: false,
            cost: self.settings.cost,
        };
        let bars = self.bars_in(&setup, scope);
        for tried in &self.workspace.contents.tries {
            match (tried.bars == bars, tried.setup == request.setup) {
                (true, true) => request.uses_test_part = tried.is_uncovered,
                (true, false) => request.others.push((tried.setup, tried.variants)),
                (false, _) => request.elsewhere += tried.variants,
            }
        }
        request
    }

    pub(super) fn choose_variant(&mut self, number: usize) {
        let place = self.place_mut();
        (place.variant, place.trade) = (Some(number), None);
        place.tables.remove(super::jobs::trade_list::TABLE);
    }

    /// `bars` run from the trade's signal to its exit.
    pub(super) fn show_trade(&mut self, symbol: SymbolId, bars: Range<usize>) {
        self.go_to(symbol, bars.clone());
        self.place_mut().trade = Some(bars.start);
    }
}

//! What must hold whenever storage works and all tabs are at rest.

use std::collections::BTreeSet;

use wickwise::app::library::StorageStatus;
use wickwise::app::memory::Tab;
use wickwise::app::workspace::Workspace;
use wickwise::app::{Event, Phase, jobs};

use super::super::user::{MOST_STEPS, User, assert_closes, load, new_tab, rows};
use super::ledger::{Ledger, Version};
use super::work::{Symbol, Work};
use super::world::World;

impl World {
    fn take_all_steps(&mut self) {
        assert!((0..MOST_STEPS).any(|_| !self.step(None)), "the tabs never come to rest");
    }

    pub fn come_to_rest(&mut self) {
        self.log.push("all come to rest".into());
        self.take_all_steps();
        self.device.failure.set(None);
        // The user looks at each tab, answers its questions, and tries again where something has failed.
        for tab in 0..self.tabs.len() {
            [true, false].into_iter().for_each(|is_hidden| self.send(tab, Event::Hide(is_hidden)));
            self.send(tab, Event::TryAgain);
            self.take_all_steps();
            while let Some(text) = self.answer(tab) {
                self.log.push(format!("tab {tab}: {text}"));
                self.take_all_steps();
            }
        }
        let Ledger { left, removed, is_exact, .. } = &mut self.ledger;
        removed.retain(|_| !*is_exact);
        left.retain(|version| !removed.contains(version));
        self.models.iter_mut().for_each(|model| model.is_removed |= removed.contains(&Version::of(&model.work)));
        (0..self.tabs.len()).for_each(|tab| self.check_tab(tab));
        self.check_stored();
        self.check_database_is_tidy();
        self.ledger.given_up.clear();
        self.ledger.removed.clear();
    }

    fn check_tab(&mut self, place: usize) {
        let (tab, model) = (&self.tabs[place], &mut self.models[place]);
        assert_ne!(tab.state.phase(), Phase::Working, "tab {place} waits for nothing");
        assert_eq!(tab.state.library.status(), StorageStatus::Saved, "tab {place}");
        // A tab does not store again what it could not read.
        model.is_removed |= model.is_overtaken && !tab.state.open.damage.is_empty();
        model.is_overtaken = false;
        self.check_screen(&self.tabs[place], &format!("tab {place}"));
    }

    /// The files are there, and the chart has each of their bars once.
    fn check_screen(&self, tab: &Tab, what: &str) {
        let (state, work) = (&tab.state, Work::seen(&tab.state.workspace, &self.shelf));
        for (_, failure) in &state.open.damage {
            let is_removed = self
                .models
                .iter()
                .any(|model| model.is_removed && model.work.decisions.files().contains(&failure.file));
            assert!(self.ledger.may_be_gone.contains(&failure.file) || is_removed, "{what}: {failure}");
        }
        if !state.open.damage.is_empty() {
            return;
        }
        assert_eq!(
            (state.open.symbols.len(), state.open.articles.len()),
            (work.decisions.symbols.len(), work.decisions.headlines.len())
        );
        if let Some(shown) = state.symbol().filter(|_| state.settings.timeframe == wickwise::settings::Timeframe::File)
        {
            let symbol = Symbol::seen(state.workspace.contents.symbol(shown.id).unwrap(), &state.workspace);
            let closes = self.shelf.closes(&symbol.documents, symbol.is_split == Some(true));
            closes.into_iter().for_each(|closes| assert_closes(&tab.closes(), &closes));
        }
    }

    /// A brand-new tab lists all that the user has not removed, and can open each.
    fn check_stored(&mut self) {
        let open = self.models.iter().filter(|model| !model.is_removed && !model.work.decisions.is_empty());
        let required: BTreeSet<Version> =
            open.map(|model| Version::of(&model.work)).chain(self.ledger.left.clone()).collect();
        let mut tab = new_tab(&self.device.copy());
        let mut missing = required.clone();
        let records = tab.state.library.stored().filter(|record| !record.workspace.contents.is_unread);
        let records: Vec<_> =
            records.map(|record| (record.key.clone(), Work::seen(&record.workspace, &self.shelf))).collect();
        for (key, work) in records {
            let version = Version::of(&work);
            if missing.remove(&version) {
                tab.act(Event::OpenStored(key));
                self.check_screen(&tab, "a new tab");
            }
            // Two copies of one workspace file can pass through the same version, which the ledger cannot tell apart.
            let may_be_stored = required.contains(&version) || !self.ledger.is_exact || work.is_received;
            assert!(may_be_stored, "this should be gone: {work:?}");
            if self.ledger.is_exact && !work.is_received && version == Version::of(&self.models[0].work) {
                let is_damaged = !self.tabs[0].state.open.damage.is_empty();
                assert!(is_damaged || work == self.models[0].work, "the settings or terms are not stored: {work:?}");
            }
        }
        assert!(missing.is_empty(), "these are lost: {missing:?}");
    }

    fn check_database_is_tidy(&self) {
        let rows = rows(&self.device);
        let listed: BTreeSet<&String> = rows.iter().flat_map(|row| &row.files).collect();
        let storage = self.device.storage.borrow();
        assert_eq!(storage.files.keys().find(|key| !listed.contains(key)), None, "no row lists this file");
        let workspaces: Vec<_> =
            rows.iter().map(|row| Workspace::parse(&row.contents, &row.arrangement).unwrap()).collect();
        for (place, workspace) in workspaces.iter().enumerate() {
            let is_twin = |other: &Workspace| {
                other.arrangement.lineage == workspace.arrangement.lineage && *other.contents == *workspace.contents
            };
            assert!(!workspaces[..place].iter().any(is_twin), "{} is stored twice", workspace.contents.title());
        }
    }

    pub fn assert_warm_equals_cold(&mut self) {
        let results = |tab: &mut Tab| {
            let (table, forecasts) =
                (tab.state.jobs.output::<jobs::Table>(), tab.state.jobs.output::<jobs::Forecasts>());
            let shown = serde_json::to_value((table, forecasts, tab.closes())).unwrap();
            (tab.report(), shown)
        };
        for (warm, model) in self.tabs.iter_mut().zip(&self.models) {
            let mut cold = load(&self.device.copy(), warm.session());
            cold.wait();
            if !model.is_removed && !warm.names().is_empty() && warm.state.open.damage.is_empty() {
                assert!(results(warm) == results(&mut cold), "a warm result differs from a cold one");
            }
        }
    }
}

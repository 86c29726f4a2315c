//! The device, its tabs and their models, kept in step.

use std::collections::BTreeSet;
use std::rc::Rc;

use fastrand::Rng;
use wickwise::app::Event;
use wickwise::app::library::StorageStatus;
use wickwise::app::memory::{Device, Session, Tab};
use wickwise::app::transport::Blob;

use super::super::user::{device, load, positive_terms, skip_analysis};
use super::expected::{Defaults, Drop, Expected, Pending};
use super::ledger::{Ledger, Version};
use super::shelf::Shelf;
use super::work::{Choices, Decisions, Symbol, Work};

pub struct World {
    pub random: Rng,
    pub device: Rc<Device>,
    pub tabs: Vec<Tab>,
    pub models: Vec<Expected>,
    pub defaults: Defaults,
    pub ledger: Ledger,
    pub shelf: Shelf,
    /// Each workspace file that has been saved, with what it must hold.
    pub saved: Vec<(Blob, Work)>,
    pub most_tabs: usize,
    pub has_failures: bool,
    pub log: Vec<String>,
}

impl World {
    pub fn new(seed: u64, analyses: bool) -> Self {
        let (mut random, device) = (Rng::with_seed(seed), device());
        if !analyses {
            skip_analysis(&device);
        }
        let (most_tabs, has_failures) = (random.usize(1..=3), random.bool());
        let mut world = Self {
            random,
            device,
            tabs: Vec::new(),
            models: Vec::new(),
            defaults: Defaults { prior: Choices::usual().prior, terms: None },
            ledger: Ledger { is_exact: true, ..Ledger::default() },
            shelf: Shelf::new(),
            saved: Vec::new(),
            most_tabs,
            has_failures,
            log: Vec::new(),
        };
        world.open_tab();
        world
    }

    pub fn seen(&self, tab: usize) -> Work {
        Work::seen(&self.tabs[tab].state.workspace, &self.shelf)
    }

    pub fn open_tab(&mut self) {
        self.tabs.push(load(&self.device, Session::default()));
        let Work { lineage, .. } = self.seen(self.tabs.len() - 1);
        let (terms, choices) = (self.defaults.terms.clone(), Choices { prior: self.defaults.prior, is_weekly: false });
        let work =
            Work { lineage, decisions: Decisions::default(), is_received: false, is_linked: false, terms, choices };
        self.models.push(Expected::new(work));
        self.ledger.is_exact &= self.tabs.len() == 1;
    }

    pub fn send(&mut self, tab: usize, event: Event) {
        self.tabs[tab].send(event);
    }

    /// Returns whether any was waiting.
    pub fn step(&mut self, only: Option<usize>) -> bool {
        let tabs = self.tabs.iter().enumerate().filter(|(place, _)| only.is_none_or(|only| only == *place));
        let steps: Vec<_> =
            tabs.flat_map(|(place, tab)| tab.steps().into_iter().map(move |step| (place, step))).collect();
        let Some((tab, step)) = self.random.choice(steps) else { return false };
        self.tabs[tab].take(step);
        self.compare(tab);
        true
    }

    /// The tab shows what its model says, or else something that it was asked for has just taken effect.
    pub fn compare(&mut self, tab: usize) {
        let seen = self.seen(tab);
        if self.models[tab].is_new && seen.lineage != self.models[tab].work.lineage && seen.decisions.is_empty() {
            // An empty tab leaves no trace, so each load gives it another lineage.
            self.models[tab].work.lineage.clone_from(&seen.lineage);
        }
        self.notice_unread_files(tab);
        let state = &self.tabs[tab].state;
        let is_over = state.opening.is_none() && (!state.is_loading() || state.messages.error.is_some());
        if seen != self.models[tab].work {
            self.take_effect(tab, seen);
        } else if is_over {
            self.end_without_effect(tab);
        }
        let (state, model) = (&self.tabs[tab].state, &mut self.models[tab]);
        let was_at_hand = matches!(&model.pending, Some(Pending::WorkspaceFile(work)) if work.decisions == model.work.decisions)
            || matches!(&model.pending, Some(Pending::Drop(drop)) if drop.is_repeated);
        if was_at_hand && Choices::of(&state.settings) != model.in_force() {
            // Opening just what is open changes nothing but the link.
            match &model.pending {
                Some(Pending::Drop(_)) => model.carry_link_over(false),
                _ => model.link = None,
            }
        }
        assert_eq!(Choices::of(&state.settings), model.in_force(), "the settings in force in tab {tab}");
        if state.library.status() == StorageStatus::Saved && state.opening.is_none() && model.pending.is_none() {
            (model.unsaved, model.unsaved_files) = Default::default();
        }
    }

    pub fn compare_all(&mut self) {
        (0..self.tabs.len()).for_each(|tab| self.compare(tab));
        let defaults = self.tabs[0].state.profile.defaults();
        assert_eq!(Choices::of(&defaults.settings.analysis), Choices { prior: self.defaults.prior, is_weekly: false });
        assert_eq!(positive_terms(&defaults.preferences), self.defaults.terms, "the user's own term list");
    }

    /// Files that some tab chose and did not get to read are opened by a new tab, or from the stored list.
    pub fn notice_unread_files(&mut self, tab: usize) {
        let (state, model) = (&self.tabs[tab].state, &mut self.models[tab]);
        if state.opening.is_some() && model.pending.is_none() {
            let names: Vec<String> =
                state.opening.iter().flat_map(|opening| opening.file_names()).map(String::from).collect();
            model.pending = Some(Pending::Drop(Drop { names: names.clone(), ..Drop::default() }));
            model.is_interrupted = true;
            self.note_repeated(&names);
        }
    }

    /// Another tab may finish opening these files first.
    pub fn note_repeated(&mut self, names: &[String]) {
        for pending in self.models.iter_mut().filter_map(|model| model.pending.as_mut()) {
            if let Pending::Drop(drop) = pending {
                drop.is_repeated |= drop.names.iter().any(|name| names.contains(name));
            }
        }
    }

    /// What was asked for was there already, or was interrupted.
    fn end_without_effect(&mut self, tab: usize) {
        let (model, is_refused) = (&mut self.models[tab], self.tabs[tab].state.messages.error.is_some());
        let Some(pending) = model.pending.take() else { return };
        model.undo.clear();
        match pending {
            Pending::Drop(drop) => {
                assert!(drop.is_repeated || model.is_interrupted, "tab {tab} ignored {drop:?}");
                if !is_refused && model.starts_anew(&drop, &self.shelf) {
                    model.carry_link_over(drop.is_linked);
                }
            }
            Pending::WorkspaceFile(work) => {
                assert_eq!(work.decisions, model.work.decisions, "tab {tab} ignored a workspace file");
                model.link = None;
            }
            Pending::Reread(file, answer) => {
                assert!(model.is_interrupted || answer == Some(model.work.decisions.answers[&file]));
            }
        }
    }

    fn take_effect(&mut self, tab: usize, seen: Work) {
        if self.is_last_visit(tab, &seen) {
            return self.resume(tab, seen);
        }
        let model = &mut self.models[tab];
        model.undo.clear();
        match model.pending.take() {
            Some(Pending::Drop(drop)) => self.take_drop(tab, &drop, seen),
            Some(Pending::Reread(file, Some(is_day_first))) => {
                self.change(tab, |work| _ = work.decisions.answers.insert(file, is_day_first));
                assert_eq!(seen, self.models[tab].work);
            }
            Some(Pending::WorkspaceFile(work)) => {
                assert_eq!(seen, Work { lineage: seen.lineage.clone(), ..work });
                model.link = None;
                self.switch(tab, seen);
            }
            _ => panic!("tab {tab} changed unasked\nfrom {:?}\n  to {seen:?}", model.work),
        }
    }

    /// Whether a new tab has just taken up stored work, as opposed to what its user has asked for meanwhile.
    fn is_last_visit(&self, tab: usize, seen: &Work) -> bool {
        let model = &self.models[tab];
        let was_asked_for = match &model.pending {
            Some(Pending::Drop(drop)) => {
                self.tabs[tab].state.opening.is_none()
                    && drop.names.iter().any(|name| seen.decisions.files().contains(name))
            }
            Some(Pending::WorkspaceFile(work)) => *seen == Work { lineage: seen.lineage.clone(), ..work.clone() },
            _ => false,
        };
        let is_stored = seen.lineage != model.work.lineage && self.ledger.history.contains(&Version::of(seen));
        model.is_new && is_stored && !was_asked_for
    }

    fn take_drop(&mut self, tab: usize, drop: &Drop, seen: Work) {
        let model = &self.models[tab];
        let (starts_anew, earlier) = (model.starts_anew(drop, &self.shelf), model.work.clone());
        let expected = model.after_drop(drop, &seen.lineage, &self.defaults, &self.shelf);
        let is_known = |version: &Version| version.lineage == seen.lineage;
        let is_carried_on = drop.is_repeated && starts_anew && self.ledger.history.iter().any(is_known);
        if !drop.is_repeated {
            // The same jump may be known from another file.
            let undecided = |symbol: &Symbol| match earlier.decisions.symbols.contains(symbol) {
                true => symbol.clone(),
                false => Symbol { is_split: None, ..symbol.clone() },
            };
            let symbols = seen.decisions.symbols.iter().map(undecided).collect();
            assert_eq!(Work { decisions: Decisions { symbols, ..seen.decisions.clone() }, ..seen.clone() }, expected);
        } else if !is_carried_on {
            assert!(seen.decisions.documents().is_superset(&expected.decisions.documents()), "{seen:?}\n{expected:?}");
            assert!(starts_anew || seen.decisions.symbols.is_superset(&earlier.decisions.symbols), "{seen:?}");
            assert_eq!(Work { decisions: expected.decisions.clone(), ..seen.clone() }, expected);
        }
        self.ledger.rely_on(&seen.decisions.files().into_iter().filter(|file| !drop.names.contains(file)).collect());
        if starts_anew {
            self.models[tab].carry_link_over(drop.is_linked);
            if is_carried_on { self.carry_on(tab, seen) } else { self.switch(tab, seen) }
        } else {
            self.change(tab, |work| *work = seen);
        }
    }

    /// A drop opens the stored workspace of the same files. A question about them may have been answered otherwise.
    fn carry_on(&mut self, tab: usize, seen: Work) {
        let with_answers_of = |version: &Version| {
            let mut work = seen.clone();
            work.decisions.answers.clone_from(&version.decisions.answers);
            Some(work).filter(|work| Version::of(work) == *version)
        };
        let mut candidates: Vec<Work> = self.ledger.history.iter().filter_map(with_answers_of).collect();
        candidates.sort_by_key(|work| *work == seen);
        let stored = candidates.pop().expect("somebody made it");
        // Of several that differ only in their answers, the model cannot tell which it was.
        self.ledger.is_exact &= candidates.is_empty();
        candidates.iter().for_each(|other| self.give_up(tab, &Version::of(other), &seen.decisions.files()));
        self.resume(tab, stored);
        self.change(tab, |work| *work = seen);
    }

    /// The tab's workspace changes, and the new version takes the place of the old.
    pub fn change(&mut self, tab: usize, change: impl FnOnce(&mut Work)) {
        let earlier = self.models[tab].work.clone();
        let work = &mut self.models[tab].work;
        change(work);
        work.decisions.forget_unused_answers();
        let work = work.clone();
        if Version::of(&work) != Version::of(&earlier) {
            self.give_up(tab, &Version::of(&earlier), &work.decisions.files());
            self.take_up(tab, &earlier.decisions.files());
        }
    }

    /// A version leaves the database, and those of its files that are not `kept` may go with it.
    pub fn give_up(&mut self, tab: usize, version: &Version, kept: &BTreeSet<String>) {
        self.ledger.left.remove(version);
        let files: BTreeSet<String> = version.decisions.files().difference(kept).cloned().collect();
        for other in (0..self.tabs.len()).filter(|other| *other != tab) {
            let model = &mut self.models[other];
            model.is_overtaken |= Version::of(&model.work) == *version;
            if self.tabs[other].state.is_loading() || !self.tabs[other].steps().is_empty() {
                self.ledger.may_be_gone.extend(files.intersection(&model.work.decisions.files()).cloned());
            }
        }
        self.ledger.given_up.extend(files.into_iter().filter(|_| self.most_tabs > 1));
    }

    /// The tab now has a version that it must store, with those of its files that were not `stored` before.
    fn take_up(&mut self, tab: usize, stored: &BTreeSet<String>) {
        let model = &mut self.models[tab];
        let stored = if model.is_removed { &BTreeSet::new() } else { stored };
        (model.is_removed, model.is_overtaken, model.is_new) = (false, false, false);
        model.unsaved.insert(Version::of(&model.work));
        model.unsaved_files.extend(model.work.decisions.files().difference(stored).cloned());
        self.ledger.history.insert(Version::of(&model.work));
    }

    /// What the tab had open stays stored, unless another tab has changed or removed it.
    pub fn leave_work(&mut self, tab: usize) {
        let model = &self.models[tab];
        if !model.work.decisions.is_empty() && !model.is_removed && !model.is_overtaken {
            self.ledger.left.insert(Version::of(&model.work));
        }
    }

    pub fn switch(&mut self, tab: usize, work: Work) {
        self.leave_work(tab);
        self.models[tab].work = work;
        self.models[tab].undo.clear();
        self.take_up(tab, &BTreeSet::new());
    }

    /// The tab opens a stored workspace. It may have been replaced or removed without the tab knowing yet.
    pub fn resume(&mut self, tab: usize, work: Work) {
        let version = Version::of(&work);
        let is_open =
            |model: &Expected| Version::of(&model.work) == version && !model.is_removed && !model.is_overtaken;
        let is_current = (self.ledger.left.contains(&version) || self.models.iter().any(is_open))
            && !self.ledger.removed.contains(&version);
        self.ledger.rely_on(&work.decisions.files());
        self.leave_work(tab);
        let model = &mut self.models[tab];
        model.undo.clear();
        (model.work, model.is_new, model.is_overtaken, model.is_removed) = (work, false, false, !is_current);
    }
}

//! The model of one tab.

use std::collections::{BTreeMap, BTreeSet};

use super::ledger::Version;
use super::shelf::{Holds, Shelf};
use super::work::{Choices, Decisions, Symbol, Work};

#[derive(Clone, Debug, PartialEq)]
pub struct Defaults {
    pub prior: f64,
    pub terms: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub current: Choices,
    pub gave_weekly: bool,
    pub has_files: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Drop {
    pub names: Vec<String>,
    pub is_added: bool,
    pub is_linked: bool,
    /// Whether the app may know some of the files, and recall decisions that the model does not follow.
    pub is_repeated: bool,
    pub answers: BTreeMap<String, bool>,
}

/// What the user has asked for, which takes effect at some later step.
#[derive(Clone, Debug)]
pub enum Pending {
    Drop(Drop),
    /// With the answer, once it is given.
    Reread(String, Option<bool>),
    WorkspaceFile(Work),
}

pub enum Undo {
    Decisions { earlier: Work, taken_in: Vec<Version> },
    Removal { work: Work, was_open: bool },
    Terms { workspace: Option<String>, default: Option<String> },
}

pub struct Expected {
    pub work: Work,
    pub link: Option<Link>,
    pub pending: Option<Pending>,
    /// Whether a reload or a dying worker may have ended what is pending.
    pub is_interrupted: bool,
    /// Whether it has yet to take up what was last open on the device.
    pub is_new: bool,
    /// Only the steps that cannot have lapsed.
    pub undo: Vec<Undo>,
    /// Whether the user has removed its work in another tab.
    pub is_removed: bool,
    /// Whether another tab has replaced its record, which it may not have noticed yet.
    pub is_overtaken: bool,
    /// What it has had since it last said that all was saved.
    pub unsaved: BTreeSet<Version>,
    pub unsaved_files: BTreeSet<String>,
}

impl Expected {
    pub fn new(work: Work) -> Self {
        Self {
            work,
            link: None,
            pending: None,
            is_interrupted: false,
            is_new: true,
            undo: Vec::new(),
            is_removed: false,
            is_overtaken: false,
            unsaved: BTreeSet::new(),
            unsaved_files: BTreeSet::new(),
        }
    }

    pub fn in_force(&self) -> Choices {
        self.link.map_or(self.work.choices, |link| link.current)
    }

    /// The empty workspace that follows this one. Its lineage is the app's to choose.
    pub fn next_work(&self, lineage: &str, defaults: &Defaults) -> Work {
        let prior = if self.work.is_received || self.work.is_linked { defaults.prior } else { self.work.choices.prior };
        Work {
            lineage: lineage.into(),
            decisions: Decisions::default(),
            is_received: false,
            is_linked: false,
            terms: defaults.terms.clone(),
            choices: Choices { prior, is_weekly: false },
        }
    }

    /// What becomes of a followed link when other files take the place of the open ones.
    pub fn carry_link_over(&mut self, is_linked: bool) {
        self.link.take_if(|link| link.has_files && !is_linked);
        self.link.iter_mut().for_each(|link| link.current.is_weekly = link.gave_weekly);
    }

    pub fn starts_anew(&self, drop: &Drop, shelf: &Shelf) -> bool {
        let has_prices = shelf.documents_in(&drop.names).any(|(_, holds)| !matches!(holds, Holds::Headlines));
        let decisions = &self.work.decisions;
        has_prices && (decisions.is_empty() || (!drop.is_added && !decisions.symbols.is_empty()))
    }

    /// For files that the app has never seen.
    pub fn after_drop(&self, drop: &Drop, lineage: &str, defaults: &Defaults, shelf: &Shelf) -> Work {
        let mut work = self.work.clone();
        if self.starts_anew(drop, shelf) {
            work = self.next_work(lineage, defaults);
            let is_own = !self.work.is_received && !self.work.is_linked;
            work.choices.is_weekly = self.work.decisions.is_empty() && is_own && self.work.choices.is_weekly;
            if let Some(link) = self.link.filter(|link| !link.has_files || drop.is_linked) {
                (work.choices, work.is_linked) = (Choices { is_weekly: link.gave_weekly, ..link.current }, true);
            }
        }
        for (document, holds) in shelf.documents_in(&drop.names) {
            match holds {
                Holds::Headlines => work.decisions.headlines.insert(document.clone()),
                _ => work.decisions.symbols.insert(Symbol::of(document)),
            };
        }
        work.decisions.answers.extend(drop.answers.clone());
        work
    }
}

//! Changes to the news, the ratings and what the user has set about them.

use std::rc::Rc;

use super::{Placement, State};
use crate::analysis::evidence::Preferences;
use crate::analysis::news::Start;
use crate::import::dated::Sayings;
use crate::news::lexicon::TermList;
use crate::settings::Tab;
use crate::ui::storage;
use crate::words::counted;

/// How the verdict names a change of these among the settings that were tried.
const PREFERENCES: &str = "terms or weights";

impl State {
    /// The stored ones are changed apart, since those in use may be a workspace's.
    pub fn change_preferences(&mut self, change: impl Fn(&mut Preferences)) {
        let mut stored = storage::preferences();
        [&mut self.evidence.preferences, &mut stored].into_iter().for_each(change);
        let tested = self
            .symbols
            .iter_mut()
            .filter_map(|symbol| symbol.first_tested.as_mut())
            .filter(|_| !self.evidence.sayings.is_empty() && self.unknown_grades.is_empty());
        tested
            .filter(|(_, changed)| !changed.contains(&PREFERENCES))
            .for_each(|(_, changed)| changed.push(PREFERENCES));
        self.evidence.revision += 1;
        if !storage::save_preferences(&stored) {
            self.notice = Some("The browser would not store that, so it lasts only until you leave the page.".into());
        }
        self.find_unknown_grades();
    }

    pub fn change_sayings(&mut self, change: impl FnOnce(&mut Sayings)) {
        change(Rc::make_mut(&mut self.evidence.sayings));
        self.evidence.revision += 1;
        self.library.is_changed = true;
        self.news_start = Start::AfterNewest(0);
        self.find_unknown_grades();
    }

    /// Takes over what another tab has stored, so that neither writes over the other.
    pub fn reload_preferences(&mut self) {
        let stored = storage::preferences();
        if stored != self.evidence.preferences {
            (self.evidence.preferences, self.evidence.revision) = (stored, self.evidence.revision + 1);
            self.notice =
                Some("Another tab changed the term list, weights or grades. This one now uses them too.".into());
            self.find_unknown_grades();
        }
    }

    /// Uses a workspace's preferences without storing them over the user's own.
    pub fn borrow_preferences(&mut self, preferences: Preferences) {
        (self.evidence.preferences, self.evidence.revision) = (preferences, self.evidence.revision + 1);
    }

    fn find_unknown_grades(&mut self) {
        let grades = self.evidence.sayings.ratings.rows.iter().map(|rating| &*rating.grade);
        self.unknown_grades = self.evidence.preferences.grades.unknown(grades);
    }

    /// News and ratings that were about the symbols being replaced go with them.
    pub(super) fn take_evidence(
        &mut self,
        new: Sayings,
        terms: &[(String, i8)],
        is_new_subject: bool,
        placement: Placement,
    ) {
        let (has_articles, has_ratings) = (!new.articles.files.is_empty(), !new.ratings.files.is_empty());
        let closes_old = is_new_subject && !self.evidence.sayings.is_empty();
        if closes_old && new.is_empty() {
            self.notice =
                Some("The headlines and ratings were closed with the prices that they were opened for.".into());
        }
        if !new.is_empty() || closes_old {
            let replaces = |has_new: bool| is_new_subject || (has_new && placement == Placement::Replace);
            self.change_sayings(|sayings| {
                let was_open =
                    |path: &String| new.articles.files.iter().chain(&new.ratings.files).any(|file| file.0 == *path);
                if replaces(has_articles) || sayings.articles.files.iter().any(|file| was_open(&file.0)) {
                    sayings.articles = Default::default();
                }
                if replaces(has_ratings) || sayings.ratings.files.iter().any(|file| was_open(&file.0)) {
                    sayings.ratings = Default::default();
                }
                sayings.merge(new);
            });
        }
        if let Some(list) = TermList::from_terms(terms) {
            self.notice = Some(format!("The term list is now the file's, with {}.", counted(terms.len(), "term")));
            self.change_preferences(|preferences| preferences.terms = Some(list.clone()));
        }
        if (has_articles || has_ratings) && !is_new_subject && !self.symbols.is_empty() {
            self.view.tab = if has_articles { Tab::News } else { Tab::Experts };
        }
    }
}

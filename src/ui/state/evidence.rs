//! Changes to the news, the ratings and what the user has set about them.

use wasm_bindgen::JsValue;

use super::{Placement, State};
use crate::analysis::news::Start;
use crate::analysis::preferences::Preferences;
use crate::series::Direction;
use crate::worker::protocol::Digest;

use crate::news::lexicon::TermList;
use crate::settings::Tab;
use crate::ui::stored::local;
use crate::words::counted;

/// How the verdict names a change of these among the settings that were tried.
const PREFERENCES: &str = "terms or weights";

/// The open headlines or ratings. Only a worker unpacks their rows.
#[derive(Default)]
pub struct Packed {
    pub digest: Digest,
    pub(super) rows: Vec<JsValue>,
}

impl Packed {
    pub fn is_empty(&self) -> bool {
        self.digest.files.is_empty()
    }

    fn take(&mut self, (new, rows): (Digest, JsValue), is_new_subject: bool, placement: Placement) {
        let is_open = |path: &String| self.digest.files.iter().any(|file| file.0 == *path);
        if is_new_subject || new.files.iter().any(|file| placement == Placement::Replace || is_open(&file.0)) {
            *self = Self::default();
        }
        self.rows.extend((!new.files.is_empty()).then_some(rows));
        self.digest.files.extend(new.files);
        self.digest.grades.retain(|known| new.grades.iter().all(|grade| grade.0 != known.0));
        self.digest.grades.extend(new.grades);
    }
}

#[derive(Default)]
pub struct Evidence {
    /// Differs whenever the rest does.
    pub revision: u32,
    pub articles: Packed,
    pub ratings: Packed,
    pub preferences: Preferences,
    /// The user's own, while a workspace's are in use.
    pub set_aside: Option<Preferences>,
}

impl Evidence {
    pub fn has_sayings(&self) -> bool {
        !self.articles.is_empty() || !self.ratings.is_empty()
    }

    pub fn own_preferences(&self) -> &Preferences {
        self.set_aside.as_ref().unwrap_or(&self.preferences)
    }
}

impl State {
    /// The stored ones are changed apart, since those in use may be a workspace's, or behind another tab's.
    pub fn change_preferences(&mut self, change: impl Fn(&mut Preferences)) {
        let mut stored = local::preferences();
        self.evidence.set_aside.iter_mut().chain([&mut self.evidence.preferences, &mut stored]).for_each(change);
        self.library.is_changed |= self.evidence.set_aside.is_some();
        let tested = self
            .symbols
            .iter_mut()
            .filter_map(|symbol| symbol.first_tested.as_mut())
            .filter(|_| self.evidence.has_sayings() && self.unknown_grades.is_empty());
        tested
            .filter(|(_, changed)| !changed.contains(&PREFERENCES))
            .for_each(|(_, changed)| changed.push(PREFERENCES));
        self.evidence.revision += 1;
        if !local::save_preferences(&stored) {
            self.notice = Some("The browser would not store that, so it lasts only until you leave the page.".into());
        }
        self.find_unknown_grades();
    }

    pub fn change_sayings(&mut self, change: impl FnOnce(&mut Evidence)) {
        change(&mut self.evidence);
        self.evidence.revision += 1;
        self.library.is_changed = true;
        self.news_start = Start::AfterNewest(0);
        self.find_unknown_grades();
    }

    /// Takes over what another tab has stored, so that neither writes over the other.
    pub fn reload_preferences(&mut self) {
        let stored = local::preferences();
        if let Some(own) = &mut self.evidence.set_aside {
            *own = stored;
        } else if stored != self.evidence.preferences {
            (self.evidence.preferences, self.evidence.revision) = (stored, self.evidence.revision + 1);
            self.notice =
                Some("Another tab changed the term list, weights or grades. This one now uses them too.".into());
            self.find_unknown_grades();
        }
    }

    /// Uses a workspace's preferences without storing them over the user's own. With none, goes back to those.
    pub(super) fn borrow_preferences(&mut self, lent: Option<Preferences>) {
        let Evidence { preferences, set_aside, revision, .. } = &mut self.evidence;
        if let Some(own) = set_aside.take() {
            (*preferences, *revision) = (own, *revision + 1);
        }
        if let Some(lent) = lent {
            (*set_aside, *revision) = (Some(std::mem::replace(preferences, lent)), *revision + 1);
        }
    }

    fn find_unknown_grades(&mut self) {
        let grades = self.evidence.ratings.digest.grades.iter();
        self.unknown_grades =
            grades.filter(|(key, _)| !self.evidence.preferences.grades.is_answered(key)).cloned().collect();
    }

    /// News and ratings that were about the symbols being replaced go with them.
    pub(super) fn take_evidence(
        &mut self,
        [articles, ratings]: [(Digest, JsValue); 2],
        terms: &[(String, Direction)],
        is_new_subject: bool,
        placement: Placement,
    ) {
        let (has_articles, has_ratings) = (!articles.0.files.is_empty(), !ratings.0.files.is_empty());
        let closes_old = is_new_subject && self.evidence.has_sayings();
        if closes_old && !has_articles && !has_ratings {
            self.notice =
                Some("The headlines and ratings were closed with the prices that they were opened for.".into());
        }
        if has_articles || has_ratings || closes_old {
            self.change_sayings(|evidence| {
                evidence.articles.take(articles, is_new_subject, placement);
                evidence.ratings.take(ratings, is_new_subject, placement);
            });
        }
        if let Some(list) = TermList::from_terms(terms) {
            self.notice = Some(format!("The term list is now the file's, with {}.", counted(terms.len(), "term")));
            self.change_preferences(|preferences| preferences.terms = Some(list.clone()));
        }
        let is_added = !is_new_subject && !self.symbols.is_empty();
        if (has_articles || has_ratings) && (is_added || self.view.tab == Tab::News) {
            self.view.tab = if has_articles { Tab::News } else { Tab::Experts };
        }
    }
}

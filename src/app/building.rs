//! The setup that is being built, and saving it. Building is free: only testing counts as a try.

use std::rc::Rc;

use super::undo::Reversal;
use super::workspace::PreferenceChange;
use super::{Notice, State};
use crate::analysis::Memo;
use crate::analysis::preferences::{Preferences, SavedSetup};
use crate::settings::{Setting, Setup, Spelled, Text};
use crate::setups::chips::{column_condition, looks_like_signal};
use crate::setups::language::{Input, SetupError};
use crate::setups::variants::Variants;

/// The draft, the tested setup and the saved ones, parsed. Every redraw asks for them.
pub struct ParsedSetups(Memo<Setup, Result<Rc<Variants>, SetupError>>);

impl Default for ParsedSetups {
    fn default() -> Self {
        Self(Memo::new(64))
    }
}

impl State {
    /// The tested setup, with whatever has been changed in it since.
    pub fn draft(&self) -> Setup {
        self.place().draft.unwrap_or(self.settings.to_setup())
    }

    /// A setup's variants, whatever is open.
    pub fn parsed(&self, setup: &Setup) -> Result<Rc<Variants>, SetupError> {
        self.parsed_setups.0.get(&setup.unnamed()).unwrap_or_else(|| {
            let parsed = Variants::of(setup).map(Rc::new);
            self.parsed_setups.0.put(setup.unnamed(), parsed.clone());
            parsed
        })
    }

    pub fn reads_news(&self, setup: &Setup) -> bool {
        self.parsed(setup).is_ok_and(|variants| variants.inputs().contains(&Input::News))
    }

    /// As [`Self::parsed`], if all that it reads is open.
    pub fn checked(&self, setup: &Setup) -> Result<Rc<Variants>, SetupError> {
        let variants = self.parsed(setup)?;
        let reads_column = variants.inputs().iter().any(|input| matches!(input, Input::Column(_)));
        let columns = if reads_column { self.column_names(&self.open.symbols) } else { Vec::new() };
        variants.check_inputs(&setup.text, &columns, !self.open.articles.is_empty())?;
        Ok(variants)
    }

    pub(super) fn set_draft(&mut self, draft: Setup) {
        self.messages.notice.take_if(|notice| matches!(notice, Notice::Setting(_)));
        self.place_mut().draft = Some(draft).filter(|draft| *draft != self.settings.to_setup());
    }

    /// Call before another setup takes the draft's place.
    pub(super) fn set_draft_aside(&mut self, next: &Setup) {
        let is_kept = |draft: &Setup| self.saved_setups().iter().any(|saved| saved.setup == *draft);
        if let Some(draft) = self.place().draft.filter(|draft| draft != next && !draft.is_blank() && !is_kept(draft)) {
            self.undo.forget_draft();
            self.undo.push("The setup that you were building was replaced.", Reversal::Draft(draft.into()));
        }
    }

    pub(super) fn load_setup(&mut self, setup: Setup) {
        self.set_draft_aside(&setup);
        self.set_draft(setup);
    }

    pub(super) fn edit_draft(&mut self, setting: Setting, text: &str) {
        self.undo.forget_draft();
        let mut settings = self.draft().to_settings();
        match settings.set(setting, text) {
            Ok(()) => self.set_draft(settings.to_setup()),
            Err(error) => self.messages.notice = Some(Notice::Setting(error)),
        }
    }

    pub fn saved_setups(&self) -> &[SavedSetup] {
        &self.workspace.contents.preferences.setups
    }

    /// Those of them that can be tested on the open files.
    pub(super) fn followed_setups(&self) -> Vec<SavedSetup> {
        self.saved_setups().iter().filter(|saved| self.checked(&saved.setup).is_ok()).copied().collect()
    }

    fn named_draft(&self) -> Setup {
        Setup { name: Text::read(self.draft().name.trim()).unwrap_or_default(), ..self.draft() }
    }

    /// The variant that is shown, if the draft is the setup that has been tested.
    fn shown_variant(&self) -> Option<usize> {
        let outcome = self.jobs.output::<super::jobs::SetupTest>()?;
        (outcome.result.setup == self.draft().unnamed()).then_some(outcome.shown)
    }

    /// The saved setups with the draft's rules and its shown variant, under any name.
    fn saved_like_draft(&self) -> impl Iterator<Item = &SavedSetup> {
        let (rules, variant) = (self.draft().unnamed(), self.shown_variant());
        let is_like = move |saved: &&SavedSetup| {
            saved.setup.unnamed() == rules && variant.is_none_or(|shown| shown == saved.variant)
        };
        self.saved_setups().iter().filter(is_like)
    }

    pub fn is_draft_saved(&self) -> bool {
        let draft = self.named_draft();
        self.saved_like_draft().any(|saved| saved.setup == draft)
    }

    /// The saved setup that saving would only give a new name, so that it keeps its record.
    pub fn setup_to_rename(&self) -> Option<SavedSetup> {
        let draft = self.named_draft();
        let earlier = *self.saved_like_draft().next().filter(|saved| saved.setup != draft)?;
        // Another tab may have saved something else under either name.
        let is_in_way =
            |other: &SavedSetup| [earlier.setup.name, draft.name].contains(&other.setup.name) && *other != earlier;
        let defaults: Preferences = self.profile.get();
        (!draft.name.is_empty() && !self.saved_setups().iter().chain(&defaults.setups).any(is_in_way))
            .then_some(earlier)
    }

    /// Saves the draft under its name, in place of any other of that name.
    pub(super) fn save_setup(&mut self) {
        let setup = self.named_draft();
        if self.is_draft_saved() || setup.name.is_empty() || self.parsed(&setup).is_err() {
            return;
        }
        // The idea may have been tuned on any stored bars, and not only on the open ones.
        let stored = self.library.stored().filter_map(|record| Some(record.last_bar()?.min(self.platform.now().local)));
        let last_bar = self.open.symbols.iter().flat_map(super::OpenSymbol::ends).chain(stored).fold(0.0, f64::max);
        let new = SavedSetup { setup, variant: self.shown_variant().unwrap_or(0), last_bar };
        // Another tab may have saved just this, and its record goes on.
        let is_same = |saved: &SavedSetup| (saved.setup, saved.variant) == (new.setup, new.variant);
        let in_other_tab = || self.profile.get::<Preferences>().setups.into_iter().find(is_same);
        let earlier = self.setup_to_rename().or_else(in_other_tab).unwrap_or(new);
        let saved = Box::new(SavedSetup { setup, ..earlier });
        self.change_preference(PreferenceChange::Setup(earlier.setup.name.spell(), Some(saved)));
        if setup.unnamed() == self.settings.to_setup().unnamed() {
            self.change_settings(|settings| settings.analysis = settings.analysis.with_setup(setup));
            self.place_mut().draft = None;
        }
    }

    /// A column of the shown symbol that looks like somebody's signal and has not been tried, with the setup that tries it.
    pub fn offered_column(&self) -> Option<(String, Setup)> {
        let is_tried = |name: &str| self.workspace.contents.tries.iter().any(|tried| tried.setup.text.contains(name));
        let mut names = self.column_names(self.shown_symbols()).into_iter();
        let name =
            names.find(|name| looks_like_signal(name) && !is_tried(name) && !self.place().has_declined_column)?;
        let side = if name.to_lowercase().contains("sell") {
            crate::settings::Side::Short
        } else {
            crate::settings::Side::Long
        };
        Some((name.clone(), Setup { text: Text::read(&column_condition(&name))?, side, ..Setup::default() }))
    }
}

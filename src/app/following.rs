//! The settings in force, and how links and the user change them.
//!
//! A link's settings stand in for the workspace's in this tab only. They never replace a stored workspace's or the
//! user's defaults; a setting that the user then changes does. A workspace that is begun under them keeps them.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::link::{AllSettings, Link, LinkedPlace};
use super::undo::Reversal;
use super::{Notice, State};
use crate::analysis::made_up::MadeUp;
use crate::settings::Control;

/// Browsers ignore a page that rewrites its address as fast as a slider moves.
const ADDRESS_PAUSE_MS: u32 = 150;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinkedSettings {
    given: AllSettings,
    /// With the user's changes since.
    pub current: AllSettings,
    /// Whether the link named files. Its settings then end with their workspace.
    came_with_files: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Following {
    pub settings: Option<LinkedSettings>,
    /// What the link says to show, until there are bars to show it on.
    pub place: Option<LinkedPlace>,
    /// The fragment in the address bar, once this tab has followed or written it. Meeting it again is a reload, and not a link.
    fragment: Option<String>,
    /// The one that it was written over. A reload that had begun by then comes back with that.
    #[serde(default)]
    overwritten: Option<String>,
    /// What the address bar shows now.
    #[serde(skip)]
    shown: String,
    #[serde(skip)]
    writing: Writing,
}

/// How far the address is from being written again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Writing {
    #[default]
    Free,
    /// It has just been written.
    Resting,
    /// A quick analysis goes first, since writing the address keeps the browser about as busy.
    Yielding,
    /// The analysis was not quick.
    Overdue,
}

impl Following {
    pub fn is_blank(&self) -> bool {
        self.settings.is_none() && self.place.is_none()
    }

    /// Another drop replaces the workspace. A link that named no files goes on applying to whatever is opened.
    pub fn change_workspace(&mut self, is_linked: bool) {
        self.settings.take_if(|linked| linked.came_with_files && !is_linked);
        if let Some(linked) = &mut self.settings {
            linked.current = linked.current.with_bars_of(&linked.given);
        }
    }
}

impl State {
    pub(super) fn settings_in_force(&self) -> AllSettings {
        self.following.settings.map_or(self.workspace.arrangement.settings, |linked| linked.current)
    }

    pub fn follows_link(&self) -> bool {
        self.following.settings.is_some()
    }

    pub(super) fn follow_unless_own(&mut self, fragment: &str) {
        let fragment = fragment.trim_start_matches('#');
        self.following.shown = fragment.into();
        let is = |own: &Option<String>| own.as_deref() == Some(fragment);
        if !(is(&self.following.fragment) || (is(&self.following.overwritten) && self.platform.was_reloaded())) {
            self.follow(fragment);
        }
    }

    pub(super) fn follow(&mut self, fragment: &str) {
        let Link { settings, addresses, place, errors } = Link::parse(fragment);
        let came_with_files = !addresses.is_empty();
        let setup = settings.map(|given| given.analysis.to_setup());
        if let Some(setup) = setup.filter(|setup| !setup.is_blank() && !came_with_files) {
            self.set_draft_aside(&setup);
            (self.place_mut().draft, self.place_mut().variant) = (None, None);
        }
        self.following = Following {
            settings: settings.map(|given| LinkedSettings { given, current: given, came_with_files }),
            place,
            fragment: None,
            overwritten: None,
            shown: fragment.trim_start_matches('#').into(),
            writing: self.following.writing,
        };
        self.undo.forget_settings();
        self.messages.dismiss_errors();
        self.messages.notice = (!errors.is_empty()).then_some(Notice::Link(errors));
        if came_with_files {
            self.open_hosted(addresses, true);
        }
    }

    /// Keeps the settings in the address bar. A link stays there until its files have come, so that a reload repeats it.
    pub(super) fn show_fragment(&mut self) {
        if self.requests.fetching.is_some() || self.awaits_last_visit() {
            return;
        }
        let fragment = self.settings_in_force().fragment();
        let pause = |state: &mut Self, during: Writing, after: Writing| {
            state.following.writing = during;
            state.after(state.platform.sleep(ADDRESS_PAUSE_MS), move |state, ()| {
                if state.following.writing == during {
                    state.following.writing = after;
                }
            });
        };
        match (self.following.writing, self.can_stop()) {
            (Writing::Overdue, _) if fragment == self.following.shown => self.following.writing = Writing::Free,
            _ if fragment == self.following.shown => {}
            (Writing::Resting, _) | (Writing::Yielding, true) => {}
            (Writing::Free, true) => pause(self, Writing::Yielding, Writing::Overdue),
            (Writing::Free | Writing::Yielding, false) | (Writing::Overdue, _) => {
                self.platform.set_fragment(&fragment);
                self.following.overwritten = Some(std::mem::replace(&mut self.following.shown, fragment));
                pause(self, Writing::Resting, Writing::Free);
            }
        }
        self.following.fragment = Some(self.following.shown.clone());
    }

    /// The user's own change goes wherever settings are kept.
    pub(super) fn change_settings(&mut self, change: impl Fn(&mut AllSettings)) {
        self.following.settings.iter_mut().for_each(|linked| change(&mut linked.current));
        change(&mut self.workspace.arrangement.settings);
        if !self.workspace.contents.is_received {
            let as_default = |settings: &mut AllSettings| {
                change(settings);
                *settings = settings.with_bars_of(&AllSettings::default());
            };
            // The address bar has them too, and storage that is switched off is reported with the files.
            self.profile.change(as_default).ok();
        }
    }

    pub(super) fn set(&mut self, values: &[(Control, String)]) {
        let set_all =
            |settings: &mut AllSettings| values.iter().try_for_each(|(control, text)| settings.set(*control, text));
        self.messages.dismiss_errors();
        self.messages.notice.take_if(|notice| matches!(notice, Notice::Setting(_) | Notice::Link(_)));
        match set_all(&mut self.settings_in_force()) {
            Ok(()) => self.change_settings(|settings| set_all(settings).unwrap_or_default()),
            Err(error) => return self.messages.notice = Some(Notice::Setting(error)),
        }
        if values.iter().any(|(control, _)| matches!(control, Control::Analysis(_))) {
            self.undo.forget_settings();
        }
    }

    pub(super) fn reset_settings(&mut self) {
        let reversal = Reversal::Settings {
            linked: self.following.settings.map(|linked| linked.current.analysis.into()),
            workspace: self.workspace.arrangement.settings.analysis.into(),
            own: (!self.workspace.contents.is_received).then(|| self.profile.get::<AllSettings>().analysis.into()),
        };
        if self.has_changed_settings() {
            self.undo.push("The settings were reset.", reversal);
            self.change_settings(|settings| settings.analysis = settings.analysis.to_setup().to_settings());
        }
    }

    /// The setup is the user's work, and no reset touches it.
    pub fn has_changed_settings(&self) -> bool {
        self.settings != self.settings.to_setup().to_settings()
    }

    /// The fragment that shows what this tab shows, with its files if they all lie beside the app.
    pub fn link(&self) -> Link {
        // Whoever follows the link can make the made-up files again, and today's hosted file has yesterday's address.
        let files = self.workspace.contents.files.iter().filter(|file| MadeUp::of_file(&file.name).is_none());
        let mut addresses = files.map(|file| file.address.clone()).collect::<Option<Vec<_>>>().unwrap_or_default();
        let mut seen = FxHashSet::default();
        addresses.retain(|address| seen.insert(address.clone()));
        let (place, symbol) = (self.place(), self.symbol().filter(|_| self.open.symbols.len() > 1));
        Link {
            settings: Some(self.settings_in_force()),
            addresses,
            place: Some(LinkedPlace {
                symbol: symbol.map(|symbol| symbol.subject.name.clone()),
                selection: place.selection.clone(),
                current_match: place.current_match,
                bars: Some(self.screen.visible.clone()).filter(|bars| !bars.is_empty()),
                forecaster: place.forecaster,
            }),
            errors: Vec::new(),
        }
    }
}

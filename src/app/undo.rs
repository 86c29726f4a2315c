//! Taking back what removes, replaces, forgets or resets something.
//!
//! A step lapses when the user changes the same thing in another way, since taking it back would then undo that too.

use super::link::AllSettings;
use super::workspace::{Arrangement, Contents, FileEntry, PreferenceChange, Workspace};
use super::{Shared, State};
use crate::analysis::preferences::Preferences;
use crate::import::Answer;
use crate::settings::{Settings, Setup};

const MOST_STEPS: usize = 20;

pub enum Reversal {
    /// With the stored workspaces that the step took in.
    Contents {
        contents: Shared<Contents>,
        arrangement: Box<Arrangement>,
        absorbed: Vec<Workspace>,
    },
    Preference {
        workspace: Option<PreferenceChange>,
        own: Option<PreferenceChange>,
    },
    /// Those that a stored workspace had when it was last open.
    EarlierPreferences(Preferences),
    Settings {
        linked: Option<Box<Settings>>,
        workspace: Box<Settings>,
        own: Option<Box<Settings>>,
    },
    Stored {
        workspace: Box<Workspace>,
        was_open: bool,
    },
    Answers(Vec<Answer>),
    /// A setup that was being built, and was neither tested nor saved.
    Draft(Box<Setup>),
}

#[derive(Default)]
pub struct UndoStack(Vec<(String, Reversal)>);

impl UndoStack {
    /// What the last step did.
    pub fn last(&self) -> Option<&str> {
        self.0.last().map(|step| &*step.0)
    }

    pub(super) fn push(&mut self, text: impl Into<String>, reversal: Reversal) {
        self.0.push((text.into(), reversal));
        self.0.drain(..self.0.len().saturating_sub(MOST_STEPS));
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn forget_contents(&mut self) {
        self.0.retain(|step| !matches!(step.1, Reversal::Contents { .. }));
    }

    pub(super) fn forget_settings(&mut self) {
        self.0.retain(|step| !matches!(step.1, Reversal::Settings { .. }));
    }

    pub(super) fn forget_draft(&mut self) {
        self.0.retain(|step| !matches!(step.1, Reversal::Draft(_)));
    }

    /// Those that would undo this change too.
    pub(super) fn forget_preferences(&mut self, change: &PreferenceChange) {
        self.0.retain(|step| match &step.1 {
            Reversal::Preference { workspace, own } => workspace.iter().chain(own).all(|other| !other.overlaps(change)),
            Reversal::EarlierPreferences(_) => false,
            _ => true,
        });
    }

    /// Keeps only what is not about the workspace that is being left.
    pub(super) fn leave_workspace(&mut self) {
        self.0.retain_mut(|step| match &mut step.1 {
            Reversal::Preference { workspace, own } => {
                *workspace = None;
                own.is_some()
            }
            Reversal::Stored { .. } | Reversal::Answers(_) => true,
            Reversal::Contents { .. }
            | Reversal::EarlierPreferences(_)
            | Reversal::Settings { .. }
            | Reversal::Draft(_) => false,
        });
    }

    /// The files that a step would bring back.
    pub(super) fn files(&self) -> impl Iterator<Item = &FileEntry> {
        let contents = self.0.iter().flat_map(|step| match &step.1 {
            Reversal::Contents { contents, absorbed, .. } => {
                absorbed.iter().map(|workspace| &workspace.contents).chain([contents]).collect()
            }
            Reversal::Stored { workspace, .. } => vec![&workspace.contents],
            _ => Vec::new(),
        });
        contents.flat_map(|contents| &contents.files)
    }
}

impl State {
    pub(super) fn undo_last(&mut self) {
        let Some((_, reversal)) = self.undo.0.pop() else { return };
        match reversal {
            Reversal::Contents { mut contents, arrangement, absorbed } => {
                if self.workspace.contents.symbols.is_empty() {
                    let settings = &mut self.workspace.arrangement.settings;
                    *settings = settings.with_bars_of(&arrangement.settings);
                }
                if contents.is_received == self.workspace.contents.is_received {
                    contents.make_mut().preferences = self.workspace.contents.preferences.clone();
                }
                contents.make_mut().add_tries(&self.workspace.contents.tries);
                // What has been typed or tried since is no part of the step.
                let (mut place, now) = (arrangement.place, self.place());
                place.draft = now.draft;
                place.tuning.extend(now.tuning.clone());
                (self.workspace.contents, self.workspace.arrangement.place) = (contents, place);
                absorbed.into_iter().for_each(|workspace| drop(self.store(workspace, Vec::new())));
            }
            Reversal::Preference { workspace, own } => {
                // A workspace that was opened since has started from the changed defaults.
                let inherited = own.clone().filter(|_| !self.workspace.contents.is_received);
                self.apply_preference(workspace.or(inherited), own);
            }
            Reversal::EarlierPreferences(preferences) => self.workspace.contents.make_mut().preferences = preferences,
            Reversal::Settings { linked, workspace, own } => {
                if let Some((settings, linked)) = self.following.settings.as_mut().zip(linked) {
                    settings.current.analysis = *linked;
                }
                self.workspace.arrangement.settings.analysis = *workspace;
                if let Some(own) = own {
                    self.change_default(|settings: &mut AllSettings| settings.analysis = *own);
                }
            }
            Reversal::Stored { workspace, was_open } => {
                let key = self.store(*workspace, Vec::new());
                if was_open && self.workspace.contents.files.is_empty() {
                    self.resume_record(&key);
                }
            }
            Reversal::Draft(draft) => self.set_draft(*draft),
            Reversal::Answers(earlier) => self.add_earlier_answers(earlier),
        }
    }
}

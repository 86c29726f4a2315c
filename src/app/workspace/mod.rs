//! What one tab has open: the user's files and decisions, its settings and its place. It holds no bars or rows,
//! so every later release opens it with its own importer.

mod adding;
mod contents;
mod edits;
pub mod file;
pub mod format_1;
mod place;
mod symbols;
mod tries;

use serde::{Deserialize, Serialize};

pub use contents::{Contents, FileEntry, FileId, Item, Reads, content_hash};
pub use edits::PreferenceChange;
pub use place::{BarRange, ChosenStretch, Place, Sandbox, TableState, Tuning};
pub use symbols::{JoinKind, JoinRequest, Part, SplitDecision, Symbol, SymbolId, plain_name};
pub use tries::Try;

use super::Shared;
use super::link::AllSettings;

#[derive(Clone, Default, PartialEq)]
pub struct Workspace {
    pub contents: Shared<Contents>,
    pub arrangement: Arrangement,
}

/// The small part of a workspace, which changes with almost every click.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Arrangement {
    /// Shared by every version of a workspace, in any tab.
    pub lineage: String,
    pub settings: AllSettings,
    /// Whether it was begun under a link's settings. They are then its own, but are not taken along to other files.
    pub has_linked_settings: bool,
    pub place: Place,
}

impl Workspace {
    pub fn parse(contents: &str, arrangement: &str) -> Option<Self> {
        Some(Self {
            contents: Shared::new(serde_json::from_str::<Contents>(contents).ok().filter(Contents::is_whole)?),
            arrangement: serde_json::from_str(arrangement).ok()?,
        })
    }
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("what is stored has only text and numbers as keys")
}

//! What must be stored, and what may have been lost for a reason that the design accepts.

use std::collections::BTreeSet;

use super::work::{Decisions, Work};

/// A workspace, as far as the stored one must agree with it. Settings are left out, because tabs that differ only in
/// those share a record, and so is the user's own term list, which is replaced by the latest.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub lineage: String,
    pub decisions: Decisions,
    pub received_terms: Option<Option<String>>,
}

impl Version {
    pub fn of(work: &Work) -> Self {
        let received_terms = work.is_received.then(|| work.terms.clone());
        Self { lineage: work.lineage.clone(), decisions: work.decisions.clone(), received_terms }
    }
}

#[derive(Default)]
pub struct Ledger {
    /// What tabs have left, and none has changed or removed since.
    pub left: BTreeSet<Version>,
    /// All that any tab has ever had.
    pub history: BTreeSet<Version>,
    /// The files that one tab has given up since all were last at rest, which the others may not have heard yet.
    pub given_up: BTreeSet<String>,
    /// What the user has removed since then. The removal also holds for a tab that comes to have just the same before
    /// hearing of it.
    pub removed: BTreeSet<Version>,
    /// The files that a tab was left without having stored, or went to read after another had given them up.
    pub may_be_gone: BTreeSet<String>,
    /// Whether the database must hold nothing else. Races and failures may leave an older version, on the safe side.
    pub is_exact: bool,
}

impl Ledger {
    /// A tab goes to the database for these files.
    pub fn rely_on(&mut self, files: &BTreeSet<String>) {
        self.may_be_gone.extend(self.given_up.intersection(files).cloned());
    }
}

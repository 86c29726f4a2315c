//! Records of one workspace that differ only in settings and place. Two tabs that show the same work make them, and one
//! is enough, since each tab keeps its own settings and place itself.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Library, Record, Status};
use crate::app::workspace::Workspace;

impl Record {
    pub(super) fn is_twin_of(&self, other: &Workspace) -> bool {
        let Workspace { contents, arrangement } = &self.workspace;
        arrangement.lineage == other.arrangement.lineage
            && (*contents == other.contents || **contents == *other.contents)
    }

    /// The same for twins, so that a tab knows its work in a record whose key it never learnt.
    pub(super) fn version(&self) -> &String {
        self.version.get_or_init(|| {
            let lineage = xxh3_64(self.workspace.arrangement.lineage.as_bytes());
            format!("version-{:016x}", xxh3_64_with_seed(self.contents_text().as_bytes(), lineage))
        })
    }
}

impl Library {
    pub(in crate::app) fn open_version(&self) -> Option<&String> {
        Some(self.open_record()?.version())
    }

    /// Keeps the latest stored one of each set of twins. All tabs choose the same, so none deletes what another keeps.
    pub(super) fn merge_twins(&mut self) {
        let mut kept: FxHashMap<&str, Vec<&Record>> = FxHashMap::default();
        let mut merged = Vec::new();
        let stored = self.records.iter().filter(|record| record.status == Status::Stored);
        for record in stored.chain(self.records.iter().filter(|record| !record.is_listed())) {
            let kept = kept.entry(&record.workspace.arrangement.lineage).or_default();
            match kept.iter().find(|other| other.is_twin_of(&record.workspace)) {
                Some(twin) => merged.push((record.key.clone(), twin.key.clone())),
                None => kept.extend((record.status == Status::Stored).then_some(record)),
            }
        }
        for (key, twin_key) in merged {
            let Some(record) = self.take(&key) else { continue };
            self.deletions.extend((record.status == Status::Stored).then(|| key.clone()));
            let own = [&mut self.open, &mut self.opening].into_iter().flatten().find(|own| **own == key);
            if let Some((own, twin)) = own.zip(self.records.iter_mut().find(|twin| twin.key == twin_key)) {
                *own = twin_key;
                (twin.workspace, twin.is_watched, twin.is_behind) =
                    (record.workspace, record.is_watched, record.is_behind);
                twin.has_failed_to_copy = record.has_failed_to_copy;
            }
        }
    }
}

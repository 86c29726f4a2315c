//! What is open, as it is stored. It is the user's own files and answers, not our reading of them, so the format has
//! little that could change and every later release opens it with its own importer.

use rustc_hash::FxHashMap;

use serde::{Deserialize, Serialize};
use web_sys::Blob;

use crate::analysis::preferences::Preferences;
use crate::import::{Answer, Succession};
use crate::ui::browser::breathe;

pub const FORMAT: u32 = 1;

pub struct Dropped {
    pub name: String,
    /// None for the synthetic sample, which the worker makes.
    pub content: Option<Blob>,
    pub succession: Succession,
    /// Where it is hosted beside the app, so that a link can name it.
    pub address: Option<String>,
}

impl Dropped {
    pub fn new(name: &str, content: impl Into<Blob>) -> Self {
        Self { name: name.into(), content: Some(content.into()), succession: Succession::Apart, address: None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileEntry {
    pub name: String,
    /// None for the synthetic sample.
    pub size: Option<u64>,
    pub succession: Succession,
    /// Where it is hosted beside the app.
    pub address: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SymbolEntry {
    pub name: String,
    /// The times of its first and last bar.
    pub span: (f64, f64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub files: Vec<FileEntry>,
    pub symbols: Vec<SymbolEntry>,
    pub answers: Vec<Answer>,
    /// By symbol, the times of the jumps that the user says are splits.
    pub splits: FxHashMap<String, Vec<f64>>,
    /// Those of the workspace that it came from, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preferences: Option<Preferences>,
}

#[derive(Clone, PartialEq)]
pub struct Desk {
    pub manifest: Manifest,
    /// One for each file.
    pub contents: Vec<Option<Blob>>,
}

impl Desk {
    /// The same files give the same key, so opening them again stores nothing twice, and other files never overwrite them.
    pub fn key(&self) -> String {
        let identity = serde_json::to_vec(&(&self.manifest.files, &self.manifest.symbols)).unwrap_or_default();
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&identity))
    }

    pub fn files(&self) -> Vec<Dropped> {
        let file = |(entry, content): (&FileEntry, &Option<Blob>)| Dropped {
            name: entry.name.clone(),
            content: content.clone(),
            succession: entry.succession,
            address: entry.address.clone(),
        };
        self.manifest.files.iter().zip(&self.contents).map(file).collect()
    }
}

/// The files of these sizes that lie end to end in a blob, from `start` on.
pub async fn cut(joined: &Blob, mut start: f64, sizes: impl Iterator<Item = Option<f64>>) -> Vec<Option<Blob>> {
    let mut files = Vec::new();
    for size in sizes {
        files.push(size.and_then(|size| joined.slice_with_f64_and_f64(start, start + size).ok()));
        start += size.unwrap_or(0.0);
        // Each slice is a round trip to the browser's main process.
        if files.len().is_multiple_of(25) {
            breathe().await;
        }
    }
    files
}

//! The folder that is collected into. A file there is only ever added to or replaced whole, so that the collector can be
//! killed at any moment.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Error;
use super::client::Validators;

// The page passes over hidden files.
const LOCK: &str = ".lock";
const MEMORY: &str = ".memory.json";
const DRAFT: &str = ".draft";

/// What was seen in a feed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Visit {
    pub validators: Validators,
    /// The hashes of its items that are about no symbol, so that they are not followed again.
    pub unrelated: FxHashSet<u64>,
}

/// It only saves requests. Which stories are stored is known from the CSV files alone.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    pub visits: BTreeMap<String, Visit>,
    pub price_validators: BTreeMap<String, Validators>,
    pub holds: BTreeMap<String, i64>,
}

pub struct Folder {
    pub path: PathBuf,
    /// The system unlocks it when the process ends, in whatever way.
    _lock: File,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let failed = |error| Error::File(path.into(), error);
        let lock = fs::create_dir_all(path).and_then(|()| File::create(path.join(LOCK))).map_err(failed)?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path: path.into(), _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(Error::InUse(path.into())),
            Err(TryLockError::Error(error)) => Err(failed(error)),
        }
    }

    fn with_file<T>(&self, name: &str, work: impl FnOnce(&Path) -> io::Result<T>) -> Result<T, Error> {
        let path = self.path.join(name);
        work(&path).map_err(|error| Error::File(path, error))
    }

    pub fn names(&self) -> Result<Vec<String>, Error> {
        self.with_file("", |path| {
            path.read_dir()?.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect()
        })
    }

    /// None if there is no such file.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        self.with_file(name, |path| path.try_exists()?.then(|| fs::read(path)).transpose())
    }

    pub fn replace(&self, name: &str, content: &[u8]) -> Result<(), Error> {
        self.with_file(name, |path| {
            let draft = self.path.join(DRAFT);
            File::create(&draft).and_then(|mut file| file.write_all(content).and_then(|()| file.sync_all()))?;
            fs::rename(draft, path)
        })
    }

    pub fn append(&self, name: &str, content: &[u8]) -> Result<(), Error> {
        self.with_file(name, |path| {
            let mut file = File::options().append(true).open(path)?;
            file.write_all(content).and_then(|()| file.sync_data())
        })
    }

    pub fn recall(&self) -> Memory {
        self.read(MEMORY).ok().flatten().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
    }

    pub fn remember(&self, memory: &Memory) -> Result<(), Error> {
        self.replace(MEMORY, &serde_json::to_vec(memory).expect("its keys are all text"))
    }
}

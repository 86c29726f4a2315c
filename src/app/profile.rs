//! The user's defaults, which every new workspace starts from: settings, term list, weights, grades and import answers.
//! They are small and needed at once, so they lie in local storage, where they have been since format 1.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::link::{AllSettings, Link};
use super::platform::{Area, Platform, StorageError};
use super::workspace::to_json;
use crate::analysis::preferences::Preferences;
use crate::import::Answer;

/// Other sites on the same host share the storage.
pub const PREFIX: &str = "wickwise.";
pub const THEME: &str = "wickwise.1.theme";
const UNREADABLE: &str = ".unreadable.";
const MOST_ANSWERS: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Defaults {
    pub settings: AllSettings,
    pub preferences: Preferences,
    /// The oldest first.
    pub answers: Vec<Answer>,
}

/// One of the defaults, as it is stored.
pub trait Entry: Default + PartialEq + Sized {
    const KEY: &str;
    /// How the user is told of it.
    const NAME: &str;

    fn parse(text: &str) -> Option<Self>;
    fn text(&self) -> String;
}

fn from_json<T: DeserializeOwned>(text: &str) -> Option<T> {
    serde_json::from_str(text).ok()
}

impl Entry for AllSettings {
    const KEY: &str = "wickwise.1.settings";
    const NAME: &str = "your settings";

    fn parse(text: &str) -> Option<Self> {
        let link = Link::parse(text);
        link.errors.is_empty().then(|| link.settings.unwrap_or_default())
    }

    fn text(&self) -> String {
        self.fragment()
    }
}

impl Entry for Preferences {
    const KEY: &str = "wickwise.1.preferences";
    const NAME: &str = "your term list, weights and setups";

    fn parse(text: &str) -> Option<Self> {
        from_json(text)
    }

    fn text(&self) -> String {
        to_json(self)
    }
}

impl Entry for Vec<Answer> {
    const KEY: &str = "wickwise.1.answers";
    const NAME: &str = "your answers to import questions";

    fn parse(text: &str) -> Option<Self> {
        from_json(text)
    }

    fn text(&self) -> String {
        to_json(&&self[self.len().saturating_sub(MOST_ANSWERS)..])
    }
}

pub struct Profile {
    platform: Rc<dyn Platform>,
    /// What the browser would not store. It lasts until the page is left.
    unstored: FxHashMap<&'static str, String>,
}

impl Profile {
    pub(super) fn new(platform: Rc<dyn Platform>) -> Self {
        Self { platform, unstored: FxHashMap::default() }
    }

    /// Read each time, since another tab may have changed it.
    pub fn get<T: Entry>(&self) -> T {
        let text = self.unstored.get(T::KEY).cloned().or_else(|| self.platform.read_item(Area::Device, T::KEY));
        text.and_then(|text| T::parse(&text)).unwrap_or_default()
    }

    pub fn defaults(&self) -> Defaults {
        Defaults { settings: self.get(), preferences: self.get(), answers: self.get() }
    }

    pub(super) fn change<T: Entry>(&mut self, change: impl FnOnce(&mut T)) -> Result<(), StorageError> {
        let mut value = self.get::<T>();
        change(&mut value);
        if value == self.get::<T>() {
            return Ok(());
        }
        let text = value.text();
        let written = self
            .set_aside::<T>()
            .and_then(|()| self.platform.write_item(Area::Device, T::KEY, (value != T::default()).then_some(&*text)));
        self.unstored.remove(T::KEY);
        self.unstored.extend(written.is_err().then_some((T::KEY, text)));
        written
    }

    fn unparsed<T: Entry>(&self) -> Option<String> {
        self.platform.read_item(Area::Device, T::KEY).filter(|text| T::parse(text).is_none())
    }

    /// What does not parse is never overwritten, since a later release or its owner may still make sense of it.
    fn set_aside<T: Entry>(&self) -> Result<(), StorageError> {
        let Some(text) = self.unparsed::<T>() else { return Ok(()) };
        let key = format!("{}{UNREADABLE}{:016x}", T::KEY, xxh3_64(text.as_bytes()));
        self.platform.write_item(Area::Device, &key, Some(&text))
    }

    /// The name, key and text of each default that is stored and does not parse.
    pub fn unparsed_entries(&self) -> Vec<(&'static str, &'static str, String)> {
        fn entry<T: Entry>(profile: &Profile) -> Option<(&'static str, &'static str, String)> {
            Some((T::NAME, T::KEY, profile.unparsed::<T>()?))
        }
        [entry::<AllSettings>, entry::<Preferences>, entry::<Vec<Answer>>]
            .iter()
            .filter_map(|entry| entry(self))
            .collect()
    }

    /// Those, and those that have been set aside, by key.
    pub fn unreadable(&self) -> Vec<(String, String)> {
        let keys = self.platform.item_keys(Area::Device).into_iter();
        let set_aside = keys.filter(|key| key.starts_with(PREFIX) && key.contains(UNREADABLE));
        let set_aside = set_aside.filter_map(|key| Some((key.clone(), self.platform.read_item(Area::Device, &key)?)));
        self.unparsed_entries().into_iter().map(|(_, key, text)| (key.into(), text)).chain(set_aside).collect()
    }

    pub(super) fn remember(&mut self, new: &[Answer]) -> Result<(), StorageError> {
        self.change(|answers: &mut Vec<Answer>| {
            answers.retain(|known| new.iter().all(|answer| answer.file != known.file));
            answers.extend_from_slice(new);
        })
    }

    pub(super) fn forget_everything(&mut self) {
        self.unstored.clear();
        for area in [Area::Device, Area::Tab] {
            for key in self.platform.item_keys(area).into_iter().filter(|key| key.starts_with(PREFIX)) {
                // Removing fails only where nothing could be stored.
                self.platform.write_item(area, &key, None).ok();
            }
        }
    }
}

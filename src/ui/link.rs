//! The settings in the URL fragment.

use gloo::utils::{history, window};
use wasm_bindgen::JsValue;

use super::storage;
use crate::settings::{Declared, SettingError, Settings, View, pairs};

pub struct Linked {
    pub settings: Settings,
    pub view: View,
    /// A setting with a bad value keeps its default.
    pub errors: Vec<SettingError>,
}

pub fn current() -> String {
    window().location().hash().unwrap_or_default()
}

/// A fragment with any setting replaces all stored ones.
pub fn read(fragment: &str) -> Linked {
    let is_setting = |(name, _)| Settings::declaration(name).is_some() || View::declaration(name).is_some();
    let stored = if pairs(fragment).any(is_setting) { String::new() } else { storage::settings() };
    let mut linked = Linked { settings: Settings::default(), view: View::default(), errors: Vec::new() };
    for (name, text) in pairs(&stored).chain(pairs(fragment)) {
        let set = if View::declaration(name).is_some() {
            linked.view.set(name, text)
        } else {
            linked.settings.set(name, text)
        };
        linked.errors.extend(set.err());
    }
    linked
}

pub fn fragment(settings: &Settings, view: &View) -> String {
    [settings.changes(), view.changes()].concat().join("&")
}

pub fn write(fragment: &str) {
    storage::save_settings(fragment);
    let location = window().location();
    let page = [location.pathname(), location.search()].map(Result::unwrap_or_default).concat();
    let address = if fragment.is_empty() { page } else { format!("{page}#{fragment}") };
    history().replace_state_with_url(&JsValue::NULL, "", Some(&address)).ok();
}

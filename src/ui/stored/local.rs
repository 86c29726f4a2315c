//! The small things that the browser keeps between visits; files are in the database. Storage may be denied or full; the page then works without it.

use gloo::utils::window;
use web_sys::Storage;

use crate::analysis::preferences::Preferences;
use crate::import::Answer;

const SETTINGS: &str = "wickwise.1.settings";
const THEME: &str = "wickwise.1.theme";
const ANSWERS: &str = "wickwise.1.answers";
pub const PREFERENCES: &str = "wickwise.1.preferences";
const OPEN_DESK: &str = "wickwise.1.open";
const CHANGE: &str = "wickwise.1.change";
const MOST_ANSWERS: usize = 2000;

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

fn read(key: &str) -> Option<String> {
    storage()?.get_item(key).ok()?
}

fn write(key: &str, text: &str) -> Option<()> {
    storage()?.set_item(key, text).ok()
}

/// As a URL fragment.
pub fn settings() -> String {
    read(SETTINGS).unwrap_or_default()
}

pub fn save_settings(fragment: &str) {
    if fragment.is_empty() {
        storage().map(|storage| storage.remove_item(SETTINGS));
    } else {
        write(SETTINGS, fragment);
    }
}

pub fn theme() -> Option<String> {
    read(THEME)
}

pub fn save_theme(theme: &str) {
    write(THEME, theme);
}

pub fn answers() -> Vec<Answer> {
    read(ANSWERS).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
}

/// Returns whether it was stored.
pub fn remember(new: &[Answer]) -> bool {
    let mut answers = answers();
    answers.retain(|known| new.iter().all(|answer| answer.file != known.file));
    answers.extend_from_slice(new);
    let latest = &answers[answers.len().saturating_sub(MOST_ANSWERS)..];
    serde_json::to_string(latest).is_ok_and(|json| write(ANSWERS, &json).is_some())
}

pub fn preferences() -> Preferences {
    read(PREFERENCES).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
}

/// Returns whether they were stored.
pub fn save_preferences(preferences: &Preferences) -> bool {
    serde_json::to_string(preferences).is_ok_and(|json| write(PREFERENCES, &json).is_some())
}

fn tab_storage() -> Option<Storage> {
    window().session_storage().ok()?
}

/// The key of the desk that this tab had open or, in a new tab, that any had last.
pub fn open_desk() -> Option<String> {
    tab_storage()
        .and_then(|own| own.get_item(OPEN_DESK).ok()?)
        .or_else(|| read(OPEN_DESK))
        .filter(|key| !key.is_empty())
}

pub fn save_open_desk(key: Option<&String>) {
    for storage in [tab_storage(), storage()].into_iter().flatten() {
        storage.set_item(OPEN_DESK, key.map_or("", String::as_str)).ok();
    }
}

/// Other tabs hear of a change here, but not of one in the database.
pub fn announce_change() {
    write(CHANGE, &js_sys::Date::now().to_string());
}

pub fn forget_answers() {
    storage().map(|storage| storage.remove_item(ANSWERS));
}

/// Key by key, since other sites on the same host share this storage.
pub fn forget_all() {
    for storage in [tab_storage(), storage()].into_iter().flatten() {
        [SETTINGS, THEME, ANSWERS, PREFERENCES, OPEN_DESK, CHANGE].iter().for_each(|key| _ = storage.remove_item(key));
    }
}

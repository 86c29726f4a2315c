//! What the browser keeps between visits. Storage may be denied or full; the page then works without it.

use gloo::utils::window;
use web_sys::Storage;

use crate::analysis::evidence::Preferences;
use crate::import::Answer;

const SETTINGS: &str = "wickwise.1.settings";
const THEME: &str = "wickwise.1.theme";
const ANSWERS: &str = "wickwise.1.answers";
const PREFERENCES: &str = "wickwise.1.preferences";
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
    write(SETTINGS, fragment);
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

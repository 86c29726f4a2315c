//! Light or dark: by the system, unless the user has chosen the other.

use gloo::utils::{document_element, window};
use web_sys::MediaQueryList;

use super::platform::storage;
use crate::app::platform::Area;
use crate::app::profile::THEME;
use crate::chart::painter::Palette;

pub fn system() -> Option<MediaQueryList> {
    window().match_media("(prefers-color-scheme: dark)").ok()?
}

fn system_theme() -> &'static str {
    if system().is_some_and(|query| query.matches()) { "dark" } else { "light" }
}

/// Sets the theme on the page, and returns its colours for the charts.
fn set(theme: &str) -> Palette {
    document_element().set_attribute("data-theme", theme).ok();
    let style = window().get_computed_style(&document_element()).ok().flatten();
    Palette::read(|name| style.as_ref().and_then(|style| style.get_property_value(name).ok()).unwrap_or_default())
}

/// The colours for paper, whatever the page is in.
pub fn light() -> Palette {
    let shown = document_element().get_attribute("data-theme").unwrap_or_default();
    let palette = set("light");
    set(&shown);
    palette
}

pub fn apply() -> Palette {
    let chosen = storage(Area::Device).and_then(|storage| storage.get_item(THEME).ok()?);
    set(&chosen.filter(|theme| !theme.is_empty()).unwrap_or_else(|| system_theme().into()))
}

/// Switching back to the system's theme follows the system again.
pub fn switch() -> Palette {
    let theme =
        if document_element().get_attribute("data-theme").as_deref() == Some("dark") { "light" } else { "dark" };
    storage(Area::Device).map(|storage| storage.set_item(THEME, if theme == system_theme() { "" } else { theme }));
    set(theme)
}

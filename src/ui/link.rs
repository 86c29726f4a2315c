//! The settings in the URL fragment.

use gloo::utils::{history, window};
use wasm_bindgen::JsValue;

use super::stored::local;
use crate::analysis::detail::Selection;
use crate::patterns::classic::{ClassicId, Signal};
use crate::patterns::letters::is_letter;
use crate::series::Direction;
use crate::settings::{Control, SettingError, Settings, View, pairs};
use crate::words::shortened;

const MOST_FILES: usize = 50;

/// What to show, besides the settings.
#[derive(Default, PartialEq)]
pub struct Look {
    pub symbol: Option<String>,
    pub selection: Option<Selection>,
    pub range: Option<std::ops::Range<usize>>,
}

#[derive(Default)]
pub struct Linked {
    pub settings: Settings,
    pub view: View,
    /// The files to open, relative to the app.
    pub addresses: Vec<String>,
    pub look: Option<Look>,
    /// A part with a bad value is left out.
    pub errors: Vec<String>,
}

pub fn current() -> String {
    window().location().hash().unwrap_or_default()
}

/// A fragment with any setting or file replaces all stored settings.
pub fn read(fragment: &str) -> Linked {
    let is_setting = |(name, _)| name == "file" || Control::named(name).is_some();
    let stored = if pairs(fragment).any(is_setting) { String::new() } else { local::settings() };
    parse(&format!("{stored}&{}", fragment.trim_start_matches('#')))
}

pub fn parse(fragment: &str) -> Linked {
    let (mut linked, mut look) = (Linked::default(), Look::default());
    for (name, text) in pairs(fragment) {
        let decoded = js_sys::decode_uri_component(text).map_or_else(|_| text.into(), String::from);
        let is_read = match name {
            "file" => (is_beside_app(&decoded) && linked.addresses.len() < MOST_FILES)
                .then(|| linked.addresses.push(decoded.clone())),
            "symbol" => (!decoded.is_empty()).then(|| look.symbol = Some(decoded.clone())),
            "select" => selection(&decoded).map(|selection| look.selection = Some(selection)),
            "bars" => range(&decoded).map(|range| look.range = Some(range)),
            _ => {
                let set = Control::named(name)
                    .ok_or_else(|| SettingError::unknown(name))
                    .and_then(|control| control.set(&mut linked.settings, &mut linked.view, &decoded));
                linked.errors.extend(set.err().map(|error| error.to_string()));
                continue;
            }
        };
        linked
            .errors
            .extend(is_read.is_none().then(|| format!("“{}” is not a valid {name}.", shortened(&decoded, 40))));
    }
    Linked { look: (look != Look::default()).then_some(look), ..linked }
}

/// A link must not make the page fetch anything from outside its own folder.
fn is_beside_app(address: &str) -> bool {
    let is_plain = |part: &str| {
        !part.is_empty()
            && !part.starts_with('.')
            && !part.contains([':', '\\', '?', '#', '%'])
            && !part.contains(char::is_control)
    };
    address.trim() == address && address.split('/').all(is_plain)
}

fn range(text: &str) -> Option<std::ops::Range<usize>> {
    let (first, end) = text.split_once('-')?;
    Some(first.parse().ok()?..end.parse().ok()?).filter(|range| !range.is_empty())
}

/// `ee.down`, `aea.up.unbroken`, or for a classic pattern its place in the list: `21.up.confirmed`.
fn selection(text: &str) -> Option<Selection> {
    let mut parts = text.split('.');
    let (subject, direction) = (parts.next()?, parts.next()?);
    let (direction, has_flag) = (
        Direction::from_sign(DIRECTIONS.iter().position(|word| *word == direction)? as i8 - 1),
        parts.next().is_some(),
    );
    match subject.parse() {
        Ok(index) => ClassicId::at(index)
            .map(|id| Selection::Classic { id, signal: Signal { direction, is_confirmed: has_flag } }),
        Err(_) => (!subject.is_empty() && subject.bytes().all(is_letter) && !direction.is_flat())
            .then(|| Selection::Letters { pattern: subject.into(), trend: direction, unbroken: has_flag }),
    }
}

const DIRECTIONS: [&str; 3] = ["down", "neutral", "up"];

pub fn for_sharing(settings: &Settings, view: &View, look: &Look, addresses: &[String]) -> String {
    let encoded = |name: &str, text: &str| {
        format!("{name}={}", String::from(js_sys::encode_uri_component(text)).replace("%2F", "/"))
    };
    let spell = |subject: &str, direction: Direction, flag: Option<&str>| {
        format!("select={subject}.{}{}", direction.pick(DIRECTIONS), flag.unwrap_or_default())
    };
    let mut parts: Vec<String> = addresses.iter().map(|address| encoded("file", address)).collect();
    // Named even at its default, so that the link replaces the reader's stored settings.
    parts
        .extend(Some(fragment(settings, view)).filter(|settings| !settings.is_empty()).or(Some("tab=patterns".into())));
    parts.extend(look.symbol.iter().map(|name| encoded("symbol", name)));
    parts.extend(look.selection.as_ref().map(|selection| match selection {
        Selection::Letters { pattern, trend, unbroken } => spell(pattern, *trend, unbroken.then_some(".unbroken")),
        Selection::Classic { id, signal } => {
            spell(&id.index().to_string(), signal.direction, signal.is_confirmed.then_some(".confirmed"))
        }
    }));
    parts.extend(look.range.iter().map(|range| format!("bars={}-{}", range.start, range.end)));
    parts.join("&")
}

pub fn address(fragment: &str) -> String {
    let location = window().location();
    let page = [location.origin(), location.pathname(), location.search()].map(Result::unwrap_or_default).concat();
    if fragment.is_empty() { page } else { format!("{page}#{fragment}") }
}

pub fn fragment(settings: &Settings, view: &View) -> String {
    [settings.changes(), view.changes()].concat().join("&")
}

pub fn write(fragment: &str) {
    local::save_settings(fragment);
    history().replace_state_with_url(&JsValue::NULL, "", Some(&address(fragment))).ok();
}

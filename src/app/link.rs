//! Settings and places as a URL fragment spells them. They are stored in the same words, which no release may break.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::analysis::detail::Selection;
use crate::forecast::ForecasterId;
use crate::patterns::classic::{ClassicId, Signal};
use crate::patterns::letters::is_letter;
use crate::series::Direction;
use crate::settings::{Control, SettingError, Settings, Spelled, View, escaped, pairs};
use crate::words::shortened;

const MOST_FILES: usize = 50;
const DIRECTIONS: [(Direction, &str); 3] =
    [(Direction::Down, "down"), (Direction::Flat, "neutral"), (Direction::Up, "up")];

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct AllSettings {
    pub analysis: Settings,
    pub view: View,
}

impl AllSettings {
    pub fn set(&mut self, control: Control, text: &str) -> Result<(), SettingError> {
        control.set(&mut self.analysis, &mut self.view, text)
    }

    /// With another's timeframe, dates and setup. Those are about one file's bars, and do not carry over to the next.
    pub fn with_bars_of(mut self, other: &Self) -> Self {
        let Settings { timeframe, from, to, .. } = other.analysis;
        self.analysis = Settings { timeframe, from, to, ..self.analysis }.with_setup(other.analysis.to_setup());
        self
    }

    /// Those that are not at their defaults.
    pub fn fragment(&self) -> String {
        [self.analysis.changes(), self.view.changes()].concat().join("&")
    }
}

impl From<String> for AllSettings {
    fn from(fragment: String) -> Self {
        Link::parse(&fragment).settings.unwrap_or_default()
    }
}

impl From<AllSettings> for String {
    fn from(settings: AllSettings) -> Self {
        settings.fragment()
    }
}

/// What a link says to show.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LinkedPlace {
    pub symbol: Option<String>,
    #[serde(with = "as_text")]
    pub selection: Option<Selection>,
    pub current_match: Option<usize>,
    pub bars: Option<Range<usize>>,
    #[serde(with = "as_text")]
    pub forecaster: Option<ForecasterId>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LinkError {
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error("“{value}” is not a valid {name}.")]
    Invalid { name: String, value: String },
}

#[derive(Default)]
pub struct Link {
    /// None if it names no setting and no file. Otherwise those that it omits are at their defaults.
    pub settings: Option<AllSettings>,
    /// The files to open, relative to the app.
    pub addresses: Vec<String>,
    pub place: Option<LinkedPlace>,
    /// A part with a bad value is left out.
    pub errors: Vec<LinkError>,
}

impl Link {
    pub fn parse(fragment: &str) -> Self {
        let (mut link, mut place) = (Self::default(), LinkedPlace::default());
        for (name, text) in pairs(fragment) {
            link.read(name, &text, &mut place).unwrap_or_else(|error| link.errors.push(error));
        }
        Self { place: (place != LinkedPlace::default()).then_some(place), ..link }
    }

    fn read(&mut self, name: &str, text: &str, place: &mut LinkedPlace) -> Result<(), LinkError> {
        let invalid = || LinkError::Invalid { name: name.into(), value: shortened(text, 40) };
        match name {
            "file" => {
                self.settings.get_or_insert_default();
                let has_room = self.addresses.len() < MOST_FILES;
                self.addresses.push((has_room && is_beside_app(text)).then(|| text.into()).ok_or_else(invalid)?);
            }
            "symbol" => place.symbol = Some((!text.is_empty()).then(|| text.into()).ok_or_else(invalid)?),
            "select" => place.selection = Some(Selection::read(text).ok_or_else(invalid)?),
            "match" => place.current_match = Some(text.parse().map_err(|_| invalid())?),
            "bars" => place.bars = Some(range(text).ok_or_else(invalid)?),
            "forecaster" => place.forecaster = Some(ForecasterId::read(text).ok_or_else(invalid)?),
            _ => {
                let control = Control::named(name).ok_or_else(|| SettingError::unknown(name))?;
                self.settings.get_or_insert_default().set(control, text)?;
            }
        }
        Ok(())
    }

    pub fn fragment(&self) -> String {
        let mut parts: Vec<String> = self.addresses.iter().map(|address| escaped("file", address)).collect();
        // One is named even at its default, so that the link stands in for the reader's own settings.
        let settings = self.settings.map(|settings| settings.fragment());
        parts.extend(settings.map(|fragment| if fragment.is_empty() { "tab=patterns".into() } else { fragment }));
        if let Some(place) = &self.place {
            parts.extend(place.symbol.iter().map(|name| escaped("symbol", name)));
            parts.extend(place.selection.iter().map(|selection| escaped("select", &selection.spell())));
            parts.extend(place.current_match.map(|bar| format!("match={bar}")));
            parts.extend(place.bars.iter().map(|bars| format!("bars={}-{}", bars.start, bars.end)));
            parts.extend(place.forecaster.map(|id| format!("forecaster={id}")));
        }
        parts.join("&")
    }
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

fn range(text: &str) -> Option<Range<usize>> {
    let (first, end) = text.split_once('-')?;
    Some(first.parse().ok()?..end.parse().ok()?).filter(|range| !range.is_empty())
}

impl Spelled for ForecasterId {
    fn read(text: &str) -> Option<Self> {
        text.parse().ok()
    }

    fn spell(&self) -> String {
        self.to_string()
    }
}

/// `ee.down`, `aea.up.unbroken` or `CDLHIKKAKE.up.confirmed`. A classic pattern may also be given by its place in the
/// catalogue.
impl Spelled for Selection {
    fn read(text: &str) -> Option<Self> {
        let mut parts = text.split('.');
        let (pattern, word) = (parts.next()?, parts.next()?);
        let (direction, has_flag) = (DIRECTIONS.iter().find(|entry| entry.1 == word)?.0, parts.next().is_some());
        if let Some(id) = pattern.parse().ok().or_else(|| ClassicId::at(pattern.parse().ok()?)) {
            return Some(Self::Classic { id, signal: Signal { direction, is_confirmed: has_flag } });
        }
        (!pattern.is_empty() && pattern.bytes().all(is_letter) && direction != Direction::Flat).then(|| Self::Letters {
            pattern: pattern.into(),
            trend: direction,
            unbroken: has_flag,
        })
    }

    fn spell(&self) -> String {
        let (pattern, direction, flag) = match self {
            Self::Letters { pattern, trend, unbroken } => {
                (pattern.to_string(), *trend, unbroken.then_some(".unbroken"))
            }
            Self::Classic { id, signal } => {
                (id.to_string(), signal.direction, signal.is_confirmed.then_some(".confirmed"))
            }
        };
        let word = DIRECTIONS.iter().find(|entry| entry.0 == direction).map_or("", |entry| entry.1);
        format!("{pattern}.{word}{}", flag.unwrap_or_default())
    }
}

/// Stores a value in a link's words. One that this release does not know is read as none.
pub mod as_text {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Spelled;

    pub fn serialize<T: Spelled, S: Serializer>(value: &Option<T>, serializer: S) -> Result<S::Ok, S::Error> {
        value.as_ref().map(T::spell).serialize(serializer)
    }

    pub fn deserialize<'de, T: Spelled, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
        Ok(Option::<String>::deserialize(deserializer)?.and_then(|text| T::read(&text)))
    }
}

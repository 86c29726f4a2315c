//! What a declared setting is, and how a group of them is read from a link and written to one.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{Day, MOST_VALUES, numbers};
use crate::words::shortened;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// The values that a setting takes, which also decides its control.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Domain {
    Number {
        min: f64,
        max: f64,
        step: f64,
    },
    Whole {
        min: u32,
        max: u32,
    },
    /// Each choice's name in a link, and its label.
    Choice(&'static [(&'static str, &'static str)]),
    Switch,
    Date,
    /// A number, or a list of them in braces.
    Variants {
        min: f64,
        max: f64,
        is_whole: bool,
    },
    /// Of at most this many bytes.
    Text {
        most: usize,
    },
}

impl Domain {
    fn admits(&self, text: &str) -> bool {
        match *self {
            Self::Number { min, max, .. } => f64::read(text).is_some_and(|value| (min..=max).contains(&value)),
            Self::Whole { min, max } => text.parse().is_ok_and(|value: u32| (min..=max).contains(&value)),
            Self::Variants { min, max, is_whole } => numbers(text).is_some_and(|values| {
                values.iter().all(|value| (min..=max).contains(value) && (!is_whole || value.fract() == 0.0))
            }),
            Self::Choice(_) | Self::Switch | Self::Date | Self::Text { .. } => true,
        }
    }

    fn describe(&self) -> String {
        match *self {
            Self::Number { min, max, .. } => format!("a number from {min} to {max}"),
            Self::Whole { min, max: u32::MAX } => format!("a whole number from {min} up"),
            Self::Whole { min, max } => format!("a whole number from {min} to {max}"),
            Self::Choice(choices) => {
                format!("one of {}", choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(", "))
            }
            Self::Switch => "on or off".into(),
            Self::Date => "a date such as 2024-12-31".into(),
            Self::Variants { min, max, is_whole } => {
                let number = if is_whole { "whole number" } else { "number" };
                format!("a {number} from {min} to {max}, or up to {MOST_VALUES} of them in braces such as {{1, 2, 3}}")
            }
            Self::Text { most } => format!("at most {most} characters long (fewer with accents or other alphabets)"),
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Declaration {
    pub name: &'static str,
    pub label: &'static str,
    pub meaning: &'static str,
    pub domain: Domain,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SettingError {
    #[error("“{0}” is not a setting.")]
    Unknown(String),
    #[error("The setting {name} must be {expected}, not “{value}”.")]
    Invalid { name: &'static str, expected: String, value: String },
}

/// Converts a setting's value to and from its text in a link.
pub trait Spelled: Sized {
    fn read(text: &str) -> Option<Self>;
    fn spell(&self) -> String;
}

impl Spelled for u32 {
    fn read(text: &str) -> Option<Self> {
        text.parse().ok()
    }

    fn spell(&self) -> String {
        self.to_string()
    }
}

impl Spelled for f64 {
    /// Full stops and spaces at the end are ignored, since a link that ends a sentence picks them up.
    fn read(text: &str) -> Option<Self> {
        let value: f64 = text.trim_end().trim_end_matches('.').parse().ok()?;
        // Adding zero turns −0 into 0.
        value.is_finite().then_some(value + 0.0)
    }

    fn spell(&self) -> String {
        self.to_string()
    }
}

/// Empty for no date.
impl Spelled for Option<Day> {
    fn read(text: &str) -> Option<Self> {
        if text.is_empty() { Some(None) } else { Day::read(text).map(Some) }
    }

    fn spell(&self) -> String {
        self.map(|day| day.spell()).unwrap_or_default()
    }
}

impl Spelled for bool {
    fn read(text: &str) -> Option<Self> {
        [true, false].into_iter().find(|value| value.spell() == text)
    }
    fn spell(&self) -> String {
        if *self { "on" } else { "off" }.into()
    }
}

impl SettingError {
    pub fn unknown(name: &str) -> Self {
        Self::Unknown(shortened(name, 40))
    }
}

impl Declaration {
    /// Reads a value of this setting, and checks that it lies in the domain.
    pub(super) fn parse<T: Spelled>(&self, text: &str) -> Result<T, SettingError> {
        T::read(text).filter(|_| self.domain.admits(text)).ok_or_else(|| SettingError::Invalid {
            name: self.name,
            expected: self.domain.describe(),
            value: shortened(text, 40),
        })
    }
}

/// The names and values in a URL fragment.
pub fn pairs(fragment: &str) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
    let pairs = fragment.trim_start_matches('#').split('&').filter(|pair| !pair.is_empty());
    let pairs = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    pairs.map(|(name, text)| (name, percent_decode_str(text).decode_utf8().unwrap_or(Cow::Borrowed(text))))
}

/// One pair of a URL fragment.
pub fn escaped(name: &str, text: &str) -> String {
    format!("{name}={}", utf8_percent_encode(text, ESCAPED))
}

/// Declares a struct of settings and an enum that names its fields. Each line is
/// `Variant, field: type = default, domain, label, meaning;`, and the field's name is the setting's name in links.
macro_rules! declare {
    ($(#[$doc:meta])* $group:ident, $key:ident {
        $($variant:ident, $name:ident: $kind:ty = $default:expr, $domain:expr, $label:literal, $meaning:literal;)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub struct $group {
            $(#[doc = $meaning] pub $name: $kind,)*
        }

        impl Default for $group {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        #[doc = concat!("One field of [`", stringify!($group), "`]. It is serialised as the field's name.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $key {
            $(#[doc = $meaning] $variant,)*
        }

        impl $key {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// By its name in a link.
            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|setting| setting.name() == name)
            }

            pub fn name(self) -> &'static str {
                self.declaration().name
            }

            pub fn declaration(self) -> &'static $crate::settings::Declaration {
                match self {
                    $(Self::$variant => &$crate::settings::Declaration {
                        name: stringify!($name),
                        label: $label,
                        meaning: $meaning,
                        domain: $domain,
                    },)*
                }
            }
        }

        impl $group {
            /// The value as a link spells it.
            pub fn get(&self, setting: $key) -> String {
                match setting {
                    $($key::$variant => $crate::settings::Spelled::spell(&self.$name),)*
                }
            }

            /// A value that is refused changes nothing.
            pub fn set(&mut self, setting: $key, text: &str) -> Result<(), $crate::settings::SettingError> {
                match setting {
                    $($key::$variant => self.$name = setting.declaration().parse(text)?,)*
                }
                Ok(())
            }

            /// Reads `train=0.96&folds=1`; the settings that it omits take their defaults.
            pub fn from_fragment(fragment: &str) -> Result<Self, $crate::settings::SettingError> {
                let mut settings = Self::default();
                for (name, text) in $crate::settings::pairs(fragment) {
                    let setting = $key::named(name).ok_or_else(|| $crate::settings::SettingError::unknown(name))?;
                    settings.set(setting, &text)?;
                }
                Ok(settings)
            }

            /// `name=value` for each setting that is not at its default.
            pub fn changes(&self) -> Vec<String> {
                let defaults = Self::default();
                let changed = $key::ALL.iter().filter(|&&setting| self.get(setting) != defaults.get(setting));
                changed.map(|&setting| $crate::settings::escaped(setting.name(), &self.get(setting))).collect()
            }
        }
    };
}

/// Makes a type go into storage, messages and the report as the text that a link has for it.
macro_rules! stored_as_spelled {
    ($kind:ty) => {
        impl serde::Serialize for $kind {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $crate::settings::Spelled::spell(self).serialize(serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $kind {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = String::deserialize(deserializer)?;
                $crate::settings::Spelled::read(&text).ok_or_else(|| serde::de::Error::custom("an unknown value"))
            }
        }
    };
}

/// Declares an enum that a setting chooses from: `Variant = "name in a link", "Label";`.
macro_rules! choices {
    ($(#[$doc:meta])* $choice:ident { $($variant:ident = $name:literal, $label:literal;)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $choice {
            $($variant,)*
        }

        impl $choice {
            pub const ALL: &'static [Self] = &[$(Self::$variant,)*];
            pub const DOMAIN: $crate::settings::Domain = $crate::settings::Domain::Choice(Self::NAMES);
            const NAMES: &'static [(&'static str, &'static str)] = &[$(($name, $label),)*];

            pub fn label(self) -> &'static str {
                Self::NAMES[self as usize].1
            }
        }

        impl $crate::settings::Spelled for $choice {
            fn read(text: &str) -> Option<Self> {
                Self::NAMES.iter().position(|(name, _)| *name == text).map(|place| Self::ALL[place])
            }

            fn spell(&self) -> String {
                Self::NAMES[*self as usize].0.into()
            }
        }

        $crate::settings::stored_as_spelled!($choice);
    };
}

pub(crate) use {choices, declare, stored_as_spelled};

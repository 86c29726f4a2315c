//! Settings that hold text. It is stored inline, so that the settings can be copied.

use arrayvec::ArrayString;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Spelled;

pub const MOST_VALUES: usize = 20;

/// Text of at most `N` bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Text<const N: usize>(ArrayString<N>);

impl<const N: usize> Spelled for Text<N> {
    fn read(text: &str) -> Option<Self> {
        ArrayString::from(text).ok().map(Self)
    }

    fn spell(&self) -> String {
        self.0.to_string()
    }
}

impl<const N: usize> std::ops::Deref for Text<N> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// A number, or several to try in turn: `5` or `{5, 10, 20}`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Values(Text<120>);

impl Values {
    pub fn one(value: u32) -> Self {
        Self(Text::read(&value.to_string()).unwrap_or_default())
    }

    pub fn each(&self) -> Vec<f64> {
        numbers(&self.0).unwrap_or_default()
    }
}

/// The different numbers of a list, with or without its braces.
pub fn numbers(text: &str) -> Option<Vec<f64>> {
    let text = text.trim();
    let list = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    // Outside braces a comma could be a decimal mark.
    let Some(list) = list else { return Some(vec![f64::read(text)?]) };
    let mut values = Vec::new();
    for value in list.split(',').map(|number| f64::read(number.trim())) {
        values.extend(Some(value?).filter(|value| !values.contains(value)));
    }
    (values.len() <= MOST_VALUES).then_some(values)
}

impl Spelled for Values {
    fn read(text: &str) -> Option<Self> {
        let spelled: Vec<String> = numbers(text)?.iter().map(f64::spell).collect();
        let text = if let [only] = &spelled[..] { only.clone() } else { format!("{{{}}}", spelled.join(", ")) };
        Text::read(&text).map(Self)
    }

    fn spell(&self) -> String {
        self.0.spell()
    }
}

/// In the report a single value is a number, as other settings are.
impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.each()[..] {
            [only] if serializer.is_human_readable() && only.fract() == 0.0 => serializer.serialize_u32(only as u32),
            [only] if serializer.is_human_readable() => serializer.serialize_f64(only),
            _ => self.0.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Values {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Text::deserialize(deserializer).map(Self)
    }
}

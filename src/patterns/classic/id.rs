//! Naming one of the classic patterns.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::catalogue::{CATALOGUE, Classic, IDS, PATTERNS};

/// A pattern of the catalogue. It is written and serialised as TA-Lib's name for it.
///
/// ```
/// # use wickwise::patterns::classic::ClassicId;
/// let hammer: ClassicId = "CDLHAMMER".parse().unwrap();
/// assert_eq!(ClassicId::at(hammer.index()), Some(hammer));
/// assert_eq!(serde_json::to_string(&hammer).unwrap(), r#""CDLHAMMER""#);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "&'static str", try_from = "String")]
pub struct ClassicId(u8);

impl ClassicId {
    /// In the order of the catalogue.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..PATTERNS as u8).map(Self)
    }

    /// The pattern at a place in the catalogue, which is how released links name it.
    pub fn at(index: usize) -> Option<Self> {
        (index < PATTERNS).then_some(Self(index as u8))
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn as_str(self) -> &'static str {
        IDS[self.index()]
    }

    /// Not for the page: calling this links all of TA-Lib's pattern functions.
    pub fn definition(self) -> &'static Classic {
        &CATALOGUE[self.index()]
    }
}

impl fmt::Display for ClassicId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.as_str())
    }
}

impl fmt::Debug for ClassicId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.as_str())
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("“{0}” is not a classic pattern.")]
pub struct UnknownClassic(pub String);

impl FromStr for ClassicId {
    type Err = UnknownClassic;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::all().find(|id| id.as_str() == text).ok_or_else(|| UnknownClassic(text.into()))
    }
}

impl TryFrom<String> for ClassicId {
    type Error = UnknownClassic;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<ClassicId> for &'static str {
    fn from(id: ClassicId) -> Self {
        id.as_str()
    }
}

//! A calendar day as a setting.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::Spelled;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Day(pub Date);

impl From<Day> for String {
    fn from(Day(date): Day) -> Self {
        format!("{:04}-{:02}-{:02}", date.year(), date.month(), date.day())
    }
}

impl TryFrom<String> for Day {
    type Error = &'static str;

    // Split here because jiff's general parser would add more to the page's download than this whole module.
    fn try_from(text: String) -> Result<Self, Self::Error> {
        let read = || {
            let mut parts = text.splitn(3, '-');
            let year = parts.next().filter(|year| year.len() == 4)?.parse().ok()?;
            Date::new(year, parts.next()?.parse().ok()?, parts.next()?.parse().ok()?).ok()
        };
        read().map(Day).ok_or("not a date")
    }
}

impl Spelled for Option<Day> {
    fn read(text: &str) -> Option<Self> {
        if text.is_empty() { Some(None) } else { Day::try_from(text.to_owned()).ok().map(Some) }
    }
    fn spell(&self) -> String {
        self.map(String::from).unwrap_or_default()
    }
}

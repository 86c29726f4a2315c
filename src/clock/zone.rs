//! Time zones by name. Only these are built in, since all of them would be a tenth of the download.

use jiff::Timestamp;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

use crate::series::time::{self, HOUR, SECOND};
use crate::settings::{Spelled, stored_as_spelled};

/// Most forex brokers run their servers this far ahead of New York, so that its 17:00 is their midnight.
const BROKER_LEAD: f64 = 7.0 * HOUR;

macro_rules! zones {
    ($($name:tt)*) => {
        const NAMES: &[&str] = &["broker", $($name,)*];
        static RULES: &[TimeZone] = &[jiff::tz::get!("America/New_York"), $(jiff::tz::get!($name),)*];
    };
}

zones! {
    "UTC" "Africa/Cairo" "Africa/Johannesburg" "Africa/Lagos" "Africa/Nairobi" "America/Anchorage"
    "America/Argentina/Buenos_Aires" "America/Bogota" "America/Chicago" "America/Denver" "America/Halifax"
    "America/Los_Angeles" "America/Mexico_City" "America/New_York" "America/Phoenix" "America/Santiago"
    "America/Sao_Paulo" "Asia/Bangkok" "Asia/Dubai" "Asia/Hong_Kong" "Asia/Jerusalem" "Asia/Karachi" "Asia/Kolkata"
    "Asia/Riyadh" "Asia/Seoul" "Asia/Shanghai" "Asia/Singapore" "Asia/Taipei" "Asia/Tokyo" "Australia/Brisbane"
    "Australia/Perth" "Australia/Sydney" "Europe/Athens" "Europe/Berlin" "Europe/Istanbul" "Europe/London"
    "Europe/Moscow" "Europe/Paris" "Pacific/Auckland" "Pacific/Honolulu"
}

/// Other names of those zones, and zones that have kept the same time for decades.
const ALIASES: [(&str, &str); 9] = [
    ("America/New_York", "US/Eastern America/Toronto ET"),
    ("America/Chicago", "US/Central"),
    ("America/Denver", "US/Mountain"),
    ("America/Los_Angeles", "US/Pacific America/Vancouver"),
    ("Asia/Kolkata", "Asia/Calcutta"),
    ("Australia/Sydney", "Australia/Melbourne"),
    ("Europe/Athens", "Europe/Helsinki"),
    ("Europe/Berlin", "Europe/Amsterdam Europe/Madrid Europe/Rome Europe/Stockholm Europe/Warsaw Europe/Zurich"),
    ("UTC", "Etc/UTC GMT"),
];

/// Each with its hours east of UTC and its zone. One that several zones use has no zone, and the offset of the
/// westernmost, which makes a headline late and never early.
const ABBREVIATIONS: [(&str, i16, &str); 23] = [
    ("EST", -5, "America/New_York"),
    ("EDT", -4, "America/New_York"),
    ("CST", -6, ""),
    ("CDT", -5, "America/Chicago"),
    ("MST", -7, ""),
    ("MDT", -6, "America/Denver"),
    ("PST", -8, ""),
    ("PDT", -7, "America/Los_Angeles"),
    ("BST", 1, "Europe/London"),
    ("IST", 1, ""),
    ("CET", 1, "Europe/Berlin"),
    ("CEST", 2, "Europe/Berlin"),
    ("MEZ", 1, "Europe/Berlin"),
    ("MESZ", 2, "Europe/Berlin"),
    ("EET", 2, "Europe/Athens"),
    ("EEST", 3, "Europe/Athens"),
    ("MSK", 3, "Europe/Moscow"),
    ("HKT", 8, "Asia/Hong_Kong"),
    ("SGT", 8, "Asia/Singapore"),
    ("JST", 9, "Asia/Tokyo"),
    ("KST", 9, "Asia/Seoul"),
    ("AEST", 10, "Australia/Sydney"),
    ("AEDT", 11, "Australia/Sydney"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zone(u8);

impl Zone {
    pub const BROKER: Self = Self(0);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..NAMES.len() as u8).map(Self)
    }

    /// # Panics
    /// If the zone is not built in.
    pub fn named(name: &str) -> Self {
        Self::read(name).expect("the zone is in the list")
    }

    pub fn label(self) -> &'static str {
        if self == Self::BROKER { "Broker time (New York + 7 hours)" } else { NAMES[usize::from(self.0)] }
    }

    fn lead(self) -> f64 {
        if self == Self::BROKER { BROKER_LEAD } else { 0.0 }
    }

    /// What its clocks showed at an instant.
    pub fn local(self, instant: f64) -> f64 {
        let timestamp = Timestamp::from_millisecond(instant as i64).unwrap_or_default();
        instant + milliseconds(RULES[usize::from(self.0)].to_offset(timestamp)) + self.lead()
    }

    /// The first and the last instant that a local time can mean. They differ only where the clocks change.
    pub fn instants(self, local: f64) -> (f64, f64) {
        let local = local - self.lead();
        let (before, after) = match RULES[usize::from(self.0)].to_ambiguous_timestamp(time::civil(local)).offset() {
            AmbiguousOffset::Unambiguous { offset } => (offset, offset),
            AmbiguousOffset::Gap { before, after } | AmbiguousOffset::Fold { before, after } => (before, after),
        };
        (local - milliseconds(before.max(after)), local - milliseconds(before.min(after)))
    }
}

fn milliseconds(offset: Offset) -> f64 {
    f64::from(offset.seconds()) * SECOND
}

impl Spelled for Zone {
    fn read(text: &str) -> Option<Self> {
        NAMES.iter().position(|name| name.eq_ignore_ascii_case(text)).map(|place| Self(place as u8))
    }

    fn spell(&self) -> String {
        NAMES[usize::from(self.0)].into()
    }
}

stored_as_spelled!(Zone);

/// What a word in a stamp says about its zone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ZoneName {
    pub zone: Option<Zone>,
    /// Minutes east of UTC, which only an abbreviation gives.
    pub offset: Option<i16>,
}

impl ZoneName {
    /// `EDT`, `US/Eastern` or `Asia/Tokyo`.
    pub fn of(word: &str) -> Option<Self> {
        if let Some(&(_, hours, zone)) = ABBREVIATIONS.iter().find(|entry| entry.0 == word) {
            return Some(Self { zone: Zone::read(zone), offset: Some(hours * 60) });
        }
        let alias = ALIASES.iter().find(|(_, others)| others.split(' ').any(|other| other == word));
        let zone = Zone::read(alias.map_or(word, |(name, _)| name)).filter(|zone| *zone != Zone::BROKER)?;
        Some(Self { zone: Some(zone), offset: None })
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn summer_time_follows_the_zones_rules() {
        let (autumn, new_york) = (time::midnight(date(2024, 11, 3)), Zone::named("America/New_York"));
        assert_eq!(new_york.instants(autumn + 1.5 * HOUR), (autumn + 5.5 * HOUR, autumn + 6.5 * HOUR));
        assert_eq!(new_york.local(autumn + 21.0 * HOUR), autumn + 16.0 * HOUR);
        assert_eq!(Zone::BROKER.local(autumn + 22.0 * HOUR), autumn + 24.0 * HOUR);
    }

    #[test]
    fn every_alias_and_abbreviation_names_a_zone_that_is_built_in() {
        let names = ALIASES.iter().map(|alias| alias.0).chain(ABBREVIATIONS.iter().map(|entry| entry.2));
        assert!(names.filter(|name| !name.is_empty()).all(|name| Zone::read(name).is_some()));
    }
}

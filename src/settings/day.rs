//! A date as a setting holds it.

use itertools::Itertools;
use jiff::civil::Date;

use super::{Spelled, stored_as_spelled};

/// It is not read by jiff's parsers, whose error messages would be a tenth of the page's download.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Day(pub Date);

/// The month and day need no leading zero.
impl Spelled for Day {
    fn read(text: &str) -> Option<Self> {
        let (year, month, day) = text.split('-').collect_tuple().filter(|(year, ..): &(&str, _, _)| year.len() == 4)?;
        Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?).ok().map(Self)
    }

    fn spell(&self) -> String {
        self.0.to_string()
    }
}

stored_as_spelled!(Day);

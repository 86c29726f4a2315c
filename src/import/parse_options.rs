//! How a table is parsed. The importer guesses it, or the user gives it in an answer.

use serde::{Deserialize, Serialize};

use crate::settings::choices;

choices! {
    DateStyle {
        Plain = "plain", "Four-digit year first, or month by name";
        DayFirst = "day_first", "Day first";
        MonthFirst = "month_first", "Month first";
        YearFirst = "year_first", "Two-digit year first";
        YearMonth = "year_month", "Year and month (202412)";
        Epoch = "epoch", "Unix time";
        Serial = "serial", "Excel day numbers";
    }
}

choices! {
    Decimal {
        Point = "point", "Decimal point (1,234.5)";
        Comma = "comma", "Decimal comma (1.234,5)";
    }
}

impl Decimal {
    pub fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }
}

pub const SEPARATORS: [(char, &str); 6] =
    [(',', "Comma"), (';', "Semicolon"), ('\t', "Tab"), ('|', "Bar"), ('~', "Tilde"), (' ', "Spaces")];

pub const PRICE_NAMES: [&str; 4] = ["open", "high", "low", "close"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dialect {
    pub separator: char,
    /// Each line is one quoted cell, as when a spreadsheet has saved a table that it did not split.
    pub wrapped: bool,
    /// Lines end in a carriage return alone.
    pub carriage_returns: bool,
}

/// The columns that hold a row's time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TimeColumns {
    /// Read as one text, in this order.
    pub columns: Vec<usize>,
    /// The digits of a time of day written as a whole number, which loses its leading zeros: 930 is 09:30 with 4.
    pub clock_digits: usize,
}

/// The columns of one set of bars. A wide file has a set for each symbol.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub time: TimeColumns,
    /// Open, high, low and close.
    pub prices: [usize; 4],
    pub volume: Option<usize>,
    pub adjusted_close: Option<usize>,
    /// The symbol that the header gives this set.
    pub name: Option<String>,
}

impl Layout {
    pub fn uses(&self, column: usize) -> bool {
        let mut used = self.time.columns.iter().chain(&self.prices).chain(&self.volume).chain(&self.adjusted_close);
        used.any(|&used| used == column)
    }

    pub fn swap_open_and_close(&mut self) {
        self.prices.swap(0, 3);
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ParseOptions {
    pub dialect: Dialect,
    pub layouts: Vec<Layout>,
    /// The column that names each row's symbol.
    pub symbol: Option<usize>,
    pub dates: DateStyle,
    pub decimal: Decimal,
    /// The user has accepted these options even though they give many duplicate or impossible bars.
    pub confirmed: bool,
}

impl ParseOptions {
    /// False for a table of headlines or ratings, whose options leave all four price columns at 0.
    pub fn has_prices(&self) -> bool {
        self.layouts[0].prices != [0; 4]
    }

    /// Whether it has at least one layout, each with a time column. A damaged stored answer may not.
    pub fn is_complete(&self) -> bool {
        !self.layouts.is_empty() && self.layouts.iter().all(|layout| !layout.time.columns.is_empty())
    }
}

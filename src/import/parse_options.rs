//! How a table is parsed. The importer guesses it, or the user gives it in an answer.

use serde::{Deserialize, Serialize};

use crate::note::Repair;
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
        ThirtySeconds = "thirty_seconds", "Thirty-seconds (124'25)";
    }
}

choices! {
    /// What a table's rows are.
    Holds {
        Bars = "bars", "Price bars";
        Ticks = "ticks", "Trades or quotes";
        Headlines = "headlines", "Headlines";
        Ratings = "ratings", "Ratings";
        Numbers = "numbers", "Other numbers";
    }
}

impl Holds {
    fn bars() -> Self {
        Self::Bars
    }

    pub fn is_prices(self) -> bool {
        matches!(self, Self::Bars | Self::Ticks)
    }

    /// What each of [`ParseOptions::texts`] is.
    pub fn texts(self) -> &'static [&'static str] {
        match self {
            Self::Headlines => &["Headline", "Body", "Source"],
            Self::Ratings => &["Firm", "Grade"],
            Self::Bars | Self::Ticks | Self::Numbers => &[],
        }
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
    /// Open, high, low and close. Trades and quotes have one column for all four.
    pub prices: [usize; 4],
    pub volume: Option<usize>,
    pub adjusted_close: Option<usize>,
    /// The symbol that the header gives this set.
    pub name: Option<String>,
}

impl Layout {
    pub fn uses(&self, column: usize) -> bool {
        self.time.columns.contains(&column) || self.price_columns().any(|used| used == column)
    }

    /// With the volume and the adjusted close.
    pub fn price_columns(&self) -> impl Iterator<Item = usize> + use<> {
        self.prices.into_iter().chain(self.volume).chain(self.adjusted_close)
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
    #[serde(default = "Holds::bars")]
    pub holds: Holds,
    /// The columns that [`Holds::texts`] names.
    #[serde(default)]
    pub texts: [Option<usize>; 3],
    /// The repairs that the user does not want, each with the name that the file gives its symbol.
    #[serde(default)]
    pub undone: Vec<(String, Repair)>,
}

impl ParseOptions {
    pub fn new(dialect: Dialect, holds: Holds, layouts: Vec<Layout>) -> Self {
        let (dates, decimal) = (DateStyle::Plain, Decimal::Point);
        Self {
            dialect,
            layouts,
            symbol: None,
            dates,
            decimal,
            confirmed: false,
            holds,
            texts: [None; 3],
            undone: Vec::new(),
        }
    }

    /// In storage format 1, an answer about headlines or ratings gave only their date style, with all price columns at 0.
    pub fn gives_only_dates(&self) -> bool {
        self.holds == Holds::Bars && self.layouts[0].prices == [0; 4]
    }

    /// Whether it has at least one layout, each with a time column. A damaged stored answer may not.
    pub fn is_complete(&self) -> bool {
        !self.layouts.is_empty() && self.layouts.iter().all(|layout| !layout.time.columns.is_empty())
    }
}

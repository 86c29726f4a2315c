//! Why a file cannot be opened, in words that say what would work.

use serde::{Deserialize, Serialize};

use super::limits;
use crate::words::{grouped, shortened};

const WHAT_WORKS: &str = "Wickwise needs a table with a date and an open, high, low and close price in each row.";

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Cause {
    #[error("the file is empty. {WHAT_WORKS}")]
    Empty,
    #[error("this is {0}, not a table. Unpack it, or export the prices as CSV, JSON or a workbook.")]
    OtherFormat(&'static str),
    #[error("this is a workspace. Open it alone, under a name that ends in .wickwise.")]
    Workspace,
    #[error("it holds no table, and says: “{0}”. The download may have failed.")]
    Message(String),
    #[error("it could not be read ({0}). It may be damaged, cut short, or changed since it was chosen.")]
    Unreadable(String),
    #[error("it is locked with a password. Save or unpack it without one first.")]
    Encrypted,
    #[error("there is a header, but no rows under it.")]
    HeaderOnly,
    #[error(
        "no prices were found; it holds only words, like a list of names or tickers. {WHAT_WORKS} Download each symbol's price history. \
         Headlines and ratings need a date in each row too, and a term list needs the columns term and sign."
    )]
    NoPrices,
    #[error("no column holds dates; the first row begins “{0}”. {WHAT_WORKS} Dates such as 2024-12-31 work.")]
    NoDates(String),
    #[error("it has closing prices only, and a candle also needs the open, high and low. Export all four.")]
    ClosesOnly,
    #[error(
        "it looks like a list of trades or quotes, but candles can be made only of those that have a price and a time of day, many to a day."
    )]
    Trades,
    #[error("there is no column for the {0}. {WHAT_WORKS}")]
    MissingColumns(String),
    #[error("no four columns behave like an open, high, low and close. {WHAT_WORKS}")]
    NoCandles,
    #[error("its dates run across the columns. Transpose the table, so that each row is one bar.")]
    Sideways,
    #[error("“{0}” is not a date, and too many other rows cannot be read either. Dates such as 2024-12-31 work.")]
    BadDates(String),
    #[error("the {0} “{1}” is not a number, and too many other rows cannot be read either.")]
    BadNumbers(&'static str, String),
    #[error(
        "the row has {found} cells where {expected} are expected, and many more rows are amiss. A number with a comma in it needs quotes."
    )]
    Ragged { found: usize, expected: usize },
    #[error("no row has all four prices. {WHAT_WORKS}")]
    NoBars,
    #[error(
        "the date “{0}” does not fit the order of day, month and year in the other rows. Write all dates alike, such as 2024-12-31."
    )]
    MixedDates(String),
    #[error(
        "the number “{0}” does not fit the decimal mark of the other rows. Use either a point or a comma throughout."
    )]
    MixedDecimals(String),
    #[error("a second header has its columns in another order. Open the two tables as separate files.")]
    HeaderChanged,
    #[error("a quote (\") opens here and does not close, so the rows after it cannot be told apart.")]
    OpenQuote,
    #[error(
        "the row is longer than the limit of {} bytes, or a quote (\") is not closed.",
        grouped(limits::LINE_BYTES)
    )]
    LongLine,
    #[error("the row has more than the limit of {} columns.", grouped(limits::COLUMNS))]
    ManyColumns,
    #[error("it holds more than the limit of {} MB. Split it, or export a shorter period.", grouped((.0 / 1_000_000) as usize))]
    TooLarge(u64),
    #[error("there are more than the limit of {} bars. Export a shorter period or longer bars.", grouped(limits::BARS))]
    ManyBars,
    #[error("there are more than the limit of {} symbols or files. Open fewer at once.", grouped(limits::SYMBOLS))]
    ManySymbols,
    #[error("it holds archives more than {} deep. Unpack it first.", limits::NESTING)]
    Nested,
    #[error(
        "it looks like headlines or ratings, but no row has both a usable date and a headline, or a firm and a grade."
    )]
    NoDatedRows,
    #[error("no row has both a usable date and no more cells than the header.")]
    NoDatedNumbers,
    #[error(
        "it has more than the limit of {} headlines or ratings. Export a shorter period or fewer symbols.",
        grouped(limits::DATED_ROWS)
    )]
    ManyDatedRows,
    #[error("“{0}” is not a term's sign. Write positive, negative, neutral or a number.")]
    BadSign(String),
    #[error("it has more than the limit of {} terms.", grouped(limits::TERMS))]
    ManyTerms,
}

impl Cause {
    /// For a file that holds a server's words in place of prices.
    pub fn quoting(text: &str) -> Self {
        Self::Message(shortened(&text.split_whitespace().take(100).collect::<Vec<_>>().join(" "), 200))
    }

    pub fn at(self, line: u32) -> Fault {
        Fault { line: Some(line), cause: self }
    }
}

/// Why a document cannot be read, and at which line if one is to blame. It becomes a [`Failure`] once the file's name
/// is added.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub line: Option<u32>,
    pub cause: Cause,
}

impl Fault {
    pub fn unreadable(error: impl std::fmt::Display) -> Self {
        Cause::Unreadable(error.to_string()).into()
    }

    pub fn in_file(self, file: &str) -> Failure {
        use Cause::{BadDates, BadNumbers, MissingColumns, NoBars, NoCandles, NoDatedRows, NoDates, NoPrices, Trades};
        let place = self.line.map_or(String::new(), |line| format!(", line {line}"));
        Failure {
            file: file.into(),
            line: self.line,
            message: format!("{file}{place}: {}", self.cause),
            correctable: matches!(
                self.cause,
                NoDates(_)
                    | MissingColumns(_)
                    | NoCandles
                    | BadDates(_)
                    | BadNumbers(..)
                    | NoBars
                    | NoPrices
                    | Trades
                    | NoDatedRows
            ),
        }
    }
}

impl From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        Self { line: None, cause }
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        Self::unreadable(error)
    }
}

/// A file that was not opened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub file: String,
    pub line: Option<u32>,
    pub message: String,
    /// Whether choosing the columns by hand could help.
    pub correctable: bool,
}

//! The language of setups: a condition on a bar that is known at its close. Nothing in it can name a later bar.

mod error;
mod grammar;
mod words;

use std::ops::Range;

pub use error::{Problem, SetupError};
pub use grammar::braces;
pub use words::classic_word;

use crate::patterns::classic::ClassicId;
use crate::series::Direction;

pub const DEEPEST_NESTING: usize = 20;
/// For an indicator's period, and for looking back.
pub const MOST_BARS: u32 = 5000;

/// A number for each bar, or none where it is not defined. Any but 0 is true.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(f64),
    Field(Field),
    Input(Input),
    Letters(String),
    Classic(ClassicId),
    Indicator(Indicator, Box<Expr>, u32),
    /// With its periods, and which of its lines is meant.
    Study(Study, Vec<u32>, usize),
    Crosses(Direction, Box<[Expr; 2]>),
    Back(Box<Expr>, u32),
    Binary(Operator, Box<[Expr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Open,
    High,
    Low,
    Close,
    Volume,
}

/// A series that does not follow from the bars' prices.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Weekday,
    News,
    Column(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Indicator {
    Sma,
    Ema,
    Rsi,
    Roc,
    Stdev,
    Highest,
    Lowest,
}

/// An indicator that reads the bars themselves, and not a series of the user's choice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Study {
    Atr,
    Adx,
    Obv,
    Stochastic,
    Macd,
    Bollinger,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// True for the directions from the left side to the right that are set: down, flat, up.
    Compare([bool; 3]),
    And,
    Or,
}

/// One of the parts of a setup that `and` joins.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// In bytes of the text.
    pub at: Range<usize>,
    pub expr: Expr,
    /// Whether it needs brackets before another condition is joined to it.
    pub is_alternative: bool,
}

/// The conditions of a setup that has no variants.
///
/// ```
/// let text = "hammer and (rsi(close, 14) < 30 or close < low[1])";
/// let conditions = wickwise::setups::language::parse(text).unwrap();
/// assert_eq!(&text[conditions[0].at.clone()], "hammer");
/// assert_eq!(conditions.len(), 2);
/// ```
pub fn parse(text: &str) -> Result<Vec<Condition>, SetupError> {
    let condition = |node: &grammar::Node<'_>| {
        let is_alternative = matches!(node.form, grammar::Form::Binary(Operator::Or, _));
        Ok(Condition { at: node.at.clone(), expr: words::resolve(node)?, is_alternative })
    };
    grammar::conditions(text)?.iter().map(condition).collect()
}

/// The whole text as one series.
pub fn parse_series(text: &str) -> Result<Expr, SetupError> {
    words::resolve(&grammar::tree(text)?)
}

impl Expr {
    /// Adds those that it reads and the list lacks.
    pub fn list_inputs(&self, inputs: &mut Vec<Input>) {
        match self {
            Self::Input(input) if !inputs.contains(input) => inputs.push(input.clone()),
            Self::Indicator(_, series, _) | Self::Back(series, _) => series.list_inputs(inputs),
            Self::Crosses(_, sides) | Self::Binary(_, sides) => sides.iter().for_each(|side| side.list_inputs(inputs)),
            _ => {}
        }
    }
}

//! Common conditions in plain words. A chip is only another view of a condition's text, so the two cannot disagree.

use std::ops::Range;

use super::language::classic_word;
use super::variants::Variants;
use crate::patterns::classic::{ClassicId, Signal};
use crate::settings::{Setup, Spelled, numbers};

pub struct Chip {
    pub group: &'static str,
    /// Both have `#` for each number, in the same order.
    pub words: &'static str,
    code: &'static str,
    usual: &'static [&'static str],
}

const fn chip(group: &'static str, words: &'static str, code: &'static str, usual: &'static [&'static str]) -> Chip {
    Chip { group, words, code, usual }
}

pub const CHIPS: [Chip; 21] = [
    chip("Trend", "Close above its average of # bars", "close > sma(close, #)", &["200"]),
    chip("Trend", "Close below its average of # bars", "close < sma(close, #)", &["200"]),
    chip(
        "Trend",
        "The average of # bars crosses above that of #",
        "crosses_above(sma(close, #), sma(close, #))",
        &["50", "200"],
    ),
    chip(
        "Trend",
        "The average of # bars crosses below that of #",
        "crosses_below(sma(close, #), sma(close, #))",
        &["50", "200"],
    ),
    chip("High or low", "A new high of # bars", "high >= highest(high, #)", &["20"]),
    chip("High or low", "A new low of # bars", "low <= lowest(low, #)", &["20"]),
    chip("High or low", "The highest close of # bars", "close >= highest(close, #)", &["20"]),
    chip("High or low", "The lowest close of # bars", "close <= lowest(close, #)", &["20"]),
    chip("RSI", "RSI of # bars under #", "rsi(close, #) < #", &["14", "30"]),
    chip("RSI", "RSI of # bars over #", "rsi(close, #) > #", &["14", "70"]),
    chip("Volume", "Volume over # × its average of # bars", "volume > # * sma(volume, #)", &["1.5", "20"]),
    chip("Volume", "Volume under # × its average of # bars", "volume < # * sma(volume, #)", &["0.5", "20"]),
    chip("Gap", "Opens above the last high", "open > high[1]", &[]),
    chip("Gap", "Opens below the last low", "open < low[1]", &[]),
    chip("Weekday", "On a Monday", "weekday == 1", &[]),
    chip("Weekday", "On a Tuesday", "weekday == 2", &[]),
    chip("Weekday", "On a Wednesday", "weekday == 3", &[]),
    chip("Weekday", "On a Thursday", "weekday == 4", &[]),
    chip("Weekday", "On a Friday", "weekday == 5", &[]),
    chip("News", "Good news", "news > 0", &[]),
    chip("News", "Bad news", "news < 0", &[]),
];

/// Each with its name, as a link spells it.
const EXAMPLES: [&str; 5] = [
    "setup_name=Hammer at a low&setup=hammer and low <= lowest(low, 20) and rsi(close, 14) < 30",
    "setup_name=Oversold, with exits to compare&setup=rsi(close, 14) < {25, 30, 35}&hold=10&stop={1, 2, 3}&target=3",
    "setup_name=Dip in an uptrend&setup=close > sma(close, 200) and rsi(close, 2) < 10",
    "setup_name=Breakout on volume&setup=close >= highest(close, 55) and volume > 1.5 * sma(volume, 20)&hold=20&stop=2",
    "setup_name=Golden cross&setup=crosses_above(sma(close, 50), sma(close, 200))&hold=20",
];

/// Words in the names of columns that hold somebody's signal.
const SIGNAL_WORDS: [&str; 9] =
    ["signal", "buy", "sell", "entry", "position", "predict", "forecast", "alert", "trigger"];

pub fn examples() -> impl Iterator<Item = Setup> {
    EXAMPLES.into_iter().filter_map(Setup::read)
}

impl Chip {
    fn filled(&self, template: &str) -> String {
        let numbers = self.usual.iter().copied().chain([""]);
        template.split('#').zip(numbers).flat_map(|(text, number)| [text, number]).collect()
    }

    pub fn condition(&self) -> String {
        self.filled(self.code)
    }

    pub fn label(&self) -> String {
        self.filled(self.words)
    }

    /// Where its numbers are in this text, if the text is its condition. Spaces may differ.
    fn numbers_in(&self, text: &str) -> Option<Vec<Range<usize>>> {
        let (mut rest, mut places) = (text, Vec::new());
        for wanted in self.code.chars().filter(|letter| *letter != ' ') {
            rest = rest.trim_start();
            if wanted != '#' {
                rest = rest.strip_prefix(wanted)?;
                continue;
            }
            let length = match rest.starts_with('{') {
                true => rest.find('}')? + 1,
                false => rest.find(|letter: char| !letter.is_ascii_digit() && letter != '.').unwrap_or(rest.len()),
            };
            numbers(&rest[..length])?;
            places.push(text.len() - rest.len()..text.len() - rest.len() + length);
            rest = &rest[length..];
        }
        rest.is_empty().then_some(places)
    }

    /// The chip of a condition, with the places of its numbers.
    pub fn of(text: &str) -> Option<(&'static Self, Vec<Range<usize>>)> {
        CHIPS.iter().find_map(|chip| Some((chip, chip.numbers_in(text)?)))
    }
}

pub fn letters_condition(letters: &str) -> String {
    format!("letters(\"{letters}\")")
}

/// `signals` is how many the pattern can give.
pub fn classic_condition(id: ClassicId, signal: Signal, signals: usize) -> String {
    let word = classic_word(id);
    match signals {
        1 => word,
        2 => format!("{word} {} 0", if signal.direction.is_up() { '>' } else { '<' }),
        _ => format!("{word} == {}", i32::from(signal.direction.sign()) * if signal.is_confirmed { 200 } else { 100 }),
    }
}

pub fn column_condition(name: &str) -> String {
    if name.contains('"') { format!("“{name}” > 0") } else { format!("\"{name}\" > 0") }
}

pub fn looks_like_signal(column: &str) -> bool {
    // Exchanges report how much was bought and sold.
    let name = column.to_lowercase();
    SIGNAL_WORDS.iter().any(|word| name.contains(word))
        && !["vol", "taker", "macd"].iter().any(|word| name.contains(word))
}

/// The text with one more condition.
pub fn with_condition(text: &str, variants: Option<&Variants>, condition: &str) -> String {
    match variants.map(|variants| &variants.written[..]) {
        _ if text.trim().is_empty() => condition.into(),
        Some([only]) if only.is_alternative => format!("({}) and {condition}", text.trim()),
        _ => format!("{} and {condition}", text.trim()),
    }
}

/// The text without the condition that has this number.
pub fn without_condition(text: &str, variants: &Variants, number: usize) -> String {
    let kept = variants.written.iter().enumerate().filter(|(place, _)| *place != number);
    kept.map(|(_, condition)| &text[condition.at.clone()]).collect::<Vec<_>>().join(" and ")
}

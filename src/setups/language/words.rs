//! What the words mean.

use super::grammar::{Form, Node};
use super::{Expr, Field, Indicator, Input, MOST_BARS, Operator, Problem, SetupError, Study};
use crate::patterns::classic::ClassicId;
use crate::patterns::letters::is_letter;
use crate::series::Direction;

#[derive(Clone)]
enum Meaning {
    Series(Expr),
    Indicator(Indicator),
    /// With the line that is meant.
    Study(Study, usize),
    Letters,
    Crosses(Direction),
}

const WORDS: [(&str, Meaning); 25] = [
    ("open", Meaning::Series(Expr::Field(Field::Open))),
    ("high", Meaning::Series(Expr::Field(Field::High))),
    ("low", Meaning::Series(Expr::Field(Field::Low))),
    ("close", Meaning::Series(Expr::Field(Field::Close))),
    ("volume", Meaning::Series(Expr::Field(Field::Volume))),
    ("news", Meaning::Series(Expr::Input(Input::News))),
    ("weekday", Meaning::Series(Expr::Input(Input::Weekday))),
    ("sma", Meaning::Indicator(Indicator::Sma)),
    ("ema", Meaning::Indicator(Indicator::Ema)),
    ("rsi", Meaning::Indicator(Indicator::Rsi)),
    ("roc", Meaning::Indicator(Indicator::Roc)),
    ("stdev", Meaning::Indicator(Indicator::Stdev)),
    ("highest", Meaning::Indicator(Indicator::Highest)),
    ("lowest", Meaning::Indicator(Indicator::Lowest)),
    ("atr", Meaning::Study(Study::Atr, 0)),
    ("adx", Meaning::Study(Study::Adx, 0)),
    ("obv", Meaning::Study(Study::Obv, 0)),
    ("stoch", Meaning::Study(Study::Stochastic, 0)),
    ("stoch_signal", Meaning::Study(Study::Stochastic, 1)),
    ("macd", Meaning::Study(Study::Macd, 0)),
    ("macd_signal", Meaning::Study(Study::Macd, 1)),
    ("bollinger", Meaning::Study(Study::Bollinger, 1)),
    ("letters", Meaning::Letters),
    ("crosses_above", Meaning::Crosses(Direction::Up)),
    ("crosses_below", Meaning::Crosses(Direction::Down)),
];

/// Other tools' words for ours, where they are too unlike to be guessed.
const ELSEWHERE: [(&str, &str); 6] = [
    ("crossover", "crosses_above"),
    ("crossunder", "crosses_below"),
    ("dayofweek", "weekday"),
    ("max", "highest"),
    ("min", "lowest"),
    ("ma", "sma"),
];

/// `hammer` for `CDLHAMMER`. A word cannot start with a digit, so `CDL3INSIDE` is `cdl3inside`.
pub fn classic_word(id: ClassicId) -> String {
    let name = id.as_str().strip_prefix("CDL").filter(|rest| !rest.starts_with(|first: char| first.is_ascii_digit()));
    name.unwrap_or(id.as_str()).to_lowercase()
}

fn meaning(word: &str, node: &Node<'_>) -> Result<Meaning, SetupError> {
    let lower = word.to_lowercase();
    let classic =
        || ClassicId::all().find(|&id| classic_word(id) == lower).map(|id| Meaning::Series(Expr::Classic(id)));
    WORDS.into_iter().find(|entry| entry.0 == lower).map(|entry| entry.1).or_else(classic).ok_or_else(|| {
        // Pine Script puts `ta.` before its functions.
        let plain = lower.rsplit('.').next().unwrap_or_default();
        let meant = ELSEWHERE.iter().find(|entry| entry.0 == plain).map_or(plain, |entry| entry.1);
        let words = WORDS.into_iter().map(|entry| entry.0.to_owned()).chain(ClassicId::all().map(classic_word));
        Problem::UnknownWord(word.into()).at(node.at.start..node.at.start + word.len()).suggesting_nearest(meant, words)
    })
}

fn bars(node: &Node<'_>, least: u32) -> Result<u32, SetupError> {
    match node.form {
        Form::Number(bars) if bars.fract() == 0.0 && (least.into()..=MOST_BARS.into()).contains(&bars) => {
            Ok(bars as u32)
        }
        _ => Err(Problem::Bars(least).at(node.at.clone())),
    }
}

fn both([left, right]: &[Node<'_>; 2]) -> Result<Box<[Expr; 2]>, SetupError> {
    Ok(Box::new([resolve(left)?, resolve(right)?]))
}

fn call(word: &str, arguments: Option<&[Node<'_>]>, node: &Node<'_>) -> Result<Expr, SetupError> {
    let usage = |arguments: &str| Err(Problem::Usage(word.to_lowercase() + arguments).at(node.at.clone()));
    match (meaning(word, node)?, arguments) {
        (Meaning::Series(series), None) => Ok(series),
        (Meaning::Series(_), Some(_)) => usage(", with no round brackets"),
        (Meaning::Indicator(indicator), Some([series, period])) => {
            let least = if matches!(indicator, Indicator::Rsi | Indicator::Stdev) { 2 } else { 1 };
            Ok(match (resolve(series)?, bars(period, least)?) {
                // An average or an extreme of one bar is that bar.
                (series, 1) if indicator != Indicator::Roc => series,
                (series, period) => Expr::Indicator(indicator, Box::new(series), period),
            })
        }
        (Meaning::Indicator(_), _) => usage("(close, 14), with a series and a number of bars"),
        (Meaning::Study(study, line), arguments) => {
            let (least, example): (&[u32], _) = match study {
                Study::Atr => (&[1], "(14), with a number of bars"),
                Study::Adx | Study::Bollinger => (&[2], "(20), with a number of bars"),
                Study::Obv => (&[], ", with no round brackets"),
                Study::Stochastic => (&[1, 1, 1], "(14, 3, 3), with the bars of its range and of its two smoothings"),
                Study::Macd => (&[2, 2, 1], "(12, 26, 9), with the bars of its fast, slow and signal averages"),
            };
            let Some(periods) = Some(arguments.unwrap_or_default()).filter(|periods| periods.len() == least.len())
            else {
                return usage(example);
            };
            Ok(Expr::Study(
                study,
                periods.iter().zip(least).map(|(period, &least)| bars(period, least)).collect::<Result<_, _>>()?,
                line,
            ))
        }
        (Meaning::Letters, Some([Node { form: Form::Quoted(letters), at }])) => {
            let letters = letters.to_lowercase();
            let is_pattern = !letters.is_empty() && letters.bytes().all(is_letter);
            is_pattern.then_some(Expr::Letters(letters)).ok_or(Problem::Letters.at(at.clone()))
        }
        (Meaning::Letters, _) => usage("(\"aea\"), with the letters in quotation marks"),
        (Meaning::Crosses(direction), Some([first, second])) => {
            Ok(Expr::Crosses(direction, Box::new([resolve(first)?, resolve(second)?])))
        }
        (Meaning::Crosses(_), _) => usage("(close, sma(close, 50)), with two series"),
    }
}

pub fn resolve(node: &Node<'_>) -> Result<Expr, SetupError> {
    let from_zero = |operator, inner| Ok(Expr::Binary(operator, Box::new([Expr::Number(0.0), resolve(inner)?])));
    match &node.form {
        Form::Number(number) => Ok(Expr::Number(*number)),
        Form::Quoted(name) => Ok(Expr::Input(Input::Column((*name).into()))),
        Form::Word(word, arguments) => call(word, arguments.as_deref(), node),
        Form::Brackets(inner) => resolve(inner),
        Form::Back(parts) => Ok(Expr::Back(Box::new(resolve(&parts[0])?), bars(&parts[1], 0)?)),
        Form::Not(inner) => from_zero(Operator::Compare([false, true, false]), inner),
        Form::Negated(inner) => from_zero(Operator::Subtract, inner),
        Form::Binary(operator, sides) => Ok(Expr::Binary(*operator, both(sides)?)),
    }
}

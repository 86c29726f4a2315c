//! A setup's variants: one for each way of choosing a number from every list in braces.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::language::{Condition, Input, Problem, SetupError, braces, parse};
use super::trade::Rules;
use crate::settings::{Setup, numbers};

pub const MOST_VARIANTS: usize = 400;

/// One list of values to try.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    /// Its condition with “…” in its place, or the setting's name.
    pub label: String,
    pub values: Vec<f64>,
}

/// The setup's text with a number in place of each list.
pub struct Wording {
    pub text: String,
    pub conditions: Vec<Condition>,
}

/// The marks that can open a column's name.
pub const QUOTES: [char; 3] = ['"', '\'', '“'];

/// Every wording under all rules. They are numbered as the axes count, the last one fastest.
pub struct Variants {
    pub wordings: Vec<Wording>,
    pub rules: Vec<Rules>,
    /// Those with more than one value.
    pub axes: Vec<Axis>,
    /// The conditions as they are written, braces included.
    pub written: Vec<Condition>,
}

/// The values that the choice with this number takes from each list.
pub fn choice(lists: &[&[f64]], mut number: usize) -> Vec<f64> {
    let take = |list: &&[f64]| {
        let value = list[number % list.len()];
        number /= list.len();
        value
    };
    let mut values: Vec<f64> = lists.iter().rev().map(take).collect();
    values.reverse();
    values
}

fn choices(lists: &[Vec<f64>]) -> impl Iterator<Item = Vec<f64>> {
    let lists: Vec<&[f64]> = lists.iter().map(|list| &list[..]).collect();
    (0..lists.iter().map(|list| list.len()).product()).map(move |number| choice(&lists, number))
}

fn filled(text: &str, places: &[Range<usize>], fill: impl Fn(usize) -> String) -> String {
    let mut text = text.to_owned();
    places.iter().enumerate().rev().for_each(|(list, place)| text.replace_range(place.clone(), &fill(list)));
    text
}

impl Variants {
    pub fn of(setup: &Setup) -> Result<Self, SetupError> {
        let (text, places) = (&*setup.text, braces(&setup.text)?);
        let list = |place: &Range<usize>| numbers(&text[place.clone()]).ok_or(Problem::Braces.at(place.clone()));
        let lists = places.iter().map(list).collect::<Result<Vec<_>, _>>()?;
        let exits = [setup.hold, setup.stop, setup.target].map(|values| values.each());
        if lists.iter().chain(&exits).map(Vec::len).fold(1, usize::saturating_mul) > MOST_VARIANTS {
            return Err(Problem::TooManyVariants(MOST_VARIANTS).at(0..0));
        }

        // Each number is padded to the width of its list, so that places mean the same as in the user's text.
        let in_place = |values: &[f64]| {
            let padded = |list: usize| {
                let (Range { start, end }, value) = (&places[list], values[list]);
                let (width, spellings) = (end - start - 1, [value.to_string(), format!("{value:e}")]);
                // Only a list of one number, such as `{15e9}`, can be shorter than both.
                let fitting = spellings.iter().find(|spelling| spelling.len() <= width);
                format!(" {:width$}", fitting.map_or(&text[start + 1..end - 1], String::as_str))
            };
            parse(&filled(text, &places, padded))
        };
        let (mut wordings, mut written) = (Vec::new(), Vec::new());
        for values in choices(&lists) {
            written = in_place(&values)?;
            let text = filled(text, &places, |list| values[list].to_string());
            wordings.push(Wording { conditions: parse(&text).map_err(|error| error.problem.at(0..0))?, text });
        }
        for condition in &mut written {
            let holding = |place: usize| places.iter().find(|list| list.contains(&place));
            let Range { start, end } = condition.at;
            condition.at =
                holding(start).map_or(start, |list| list.start)..holding(end - 1).map_or(end, |list| list.end);
        }

        let label = |place: &Range<usize>| {
            let around = written
                .iter()
                .find(|condition| condition.at.contains(&place.start))
                .map_or(place, |condition| &condition.at);
            format!("{}…{}", &text[around.start..place.start], &text[place.end..around.end])
        };
        let labels = places.iter().map(label).chain(["hold", "stop", "target"].map(String::from));
        let axes = labels.zip(lists.iter().chain(&exits)).filter(|(_, values)| values.len() > 1);
        let axes = axes.map(|(label, values)| Axis { label, values: values.clone() }).collect();
        let rules =
            |values: Vec<f64>| Rules { side: setup.side, hold: values[0] as u32, stop: values[1], target: values[2] };
        Ok(Self { wordings, rules: choices(&exits).map(rules).collect(), axes, written })
    }

    pub fn count(&self) -> usize {
        self.wordings.len() * self.rules.len()
    }

    pub fn get(&self, number: usize) -> (&Wording, Rules) {
        (&self.wordings[number / self.rules.len()], self.rules[number % self.rules.len()])
    }

    pub fn inputs(&self) -> Vec<Input> {
        let mut inputs = Vec::new();
        self.written.iter().for_each(|condition| condition.expr.list_inputs(&mut inputs));
        inputs
    }

    /// Refuses a setup that reads what is not open.
    pub fn check_inputs(&self, text: &str, columns: &[String], has_news: bool) -> Result<(), SetupError> {
        let place = |word: &str| text.find(word).map_or(0..0, |start| start..start + word.len());
        self.inputs().into_iter().try_for_each(|input| match input {
            Input::News if !has_news => Err(Problem::NoNews.at(place("news"))),
            Input::Column(name) if !columns.contains(&name) => {
                let quoted =
                    QUOTES.into_iter().find_map(|mark| Some(text.find(&format!("{mark}{name}"))? + mark.len_utf8()));
                let at = quoted.map_or(0..0, |start| start..start + name.len());
                Err(Problem::UnknownColumn(name.clone()).at(at).suggesting_nearest(&name, columns.iter().cloned()))
            }
            _ => Ok(()),
        })
    }
}

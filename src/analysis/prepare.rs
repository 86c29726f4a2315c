//! From a symbol as imported to the bars that are analysed: adjusted, cut to the date range, resampled.

use std::rc::Rc;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::import::{Note, Source, Split};
use crate::series::time::{self, DAY, midnight};
use crate::series::{InvalidSeries, Series, nominal_length, resample};
use crate::settings::{Adjust, Settings, Timeframe};
use crate::words::{counted, listed};

/// All that decides which bars are analysed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preprocessing {
    adjust: Adjust,
    timeframe: Timeframe,
    from: Option<Date>,
    to: Option<Date>,
    /// The [`Split::time`] of each jump that the user says is a split. Unlike a bar number, a time survives joining
    /// earlier history to the symbol.
    accepted_splits: Vec<f64>,
}

impl Preprocessing {
    pub fn new(&Settings { adjust, timeframe, from, to, .. }: &Settings, accepted_splits: &[f64]) -> Self {
        Self { adjust, timeframe, from, to, accepted_splits: accepted_splits.into() }
    }
}

/// Why a symbol cannot be analysed under these settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum PrepareError {
    /// With the times of the symbol's first and last bar.
    #[error(
        "{symbol} has no bars in the chosen date range. Its bars run from {} to {}.",
        time::date_text(*first),
        time::date_text(*last)
    )]
    NoBarsInRange { symbol: String, first: f64, last: f64 },
    /// Adjusting the prices made a bar impossible.
    #[error(transparent)]
    Invalid(#[from] InvalidSeries),
}

pub struct Prepared {
    pub series: Rc<Series>,
    /// What was done, or left undone, about splits and the timeframe.
    pub notes: Vec<Note>,
}

pub fn prepare(source: &Source, preprocessing: &Preprocessing) -> Result<Prepared, PrepareError> {
    let (plain, splits) = (&source.series, &source.about.splits);

    let start = preprocessing.from.map_or(0, |day| plain.time.partition_point(|&time| time < midnight(day)));
    let end =
        preprocessing.to.map_or(plain.len(), |day| plain.time.partition_point(|&time| time < midnight(day) + DAY));
    if start >= end {
        let (first, last) = (plain.time[0], plain.time[plain.len() - 1]);
        return Err(PrepareError::NoBarsInRange { symbol: source.about.name.clone(), first, last });
    }

    let has_adjusted = !source.factors.is_empty();
    let uses_adjusted = has_adjusted
        && (preprocessing.adjust == Adjust::On || (preprocessing.adjust == Adjust::Auto && !splits.is_empty()));
    let is_accepted =
        |split| preprocessing.accepted_splits.iter().any(|&time| Split::nearest(splits, time) == Some(split));
    let accepted: Vec<&Split> = splits.iter().filter(|&split| !has_adjusted && is_accepted(split)).collect();
    let later_splits =
        |bar: usize| accepted.iter().filter(|split| bar < split.bar as usize).map(|split| split.ratio).product::<f64>();
    let mut series = if uses_adjusted || !accepted.is_empty() || end - start < plain.len() {
        let factor = |bar: usize| if uses_adjusted { source.factors[bar] } else { 1.0 / later_splits(bar) };
        Rc::new(plain.scaled(start..end, factor)?)
    } else {
        plain.clone()
    };

    let mut notes = if has_adjusted {
        adjusted_note(splits, uses_adjusted).into_iter().collect()
    } else {
        splits.iter().map(|split| jump_note(split, accepted.contains(&split))).collect::<Vec<_>>()
    };
    if end - start < plain.len() {
        notes.push(Note::general(format!(
            "The chosen date range leaves out {}.",
            counted(plain.len() - (end - start), "bar")
        )));
    }
    if preprocessing.timeframe != Timeframe::File {
        if nominal_length(preprocessing.timeframe) < 0.9 * plain.spacing() {
            notes.push(Note::general(format!(
                "The file's bars are longer than {}, so they were not resampled.",
                preprocessing.timeframe.label()
            )));
        } else {
            series = Rc::new(resample(&series, preprocessing.timeframe));
        }
    }
    Ok(Prepared { series, notes })
}

fn note_on(splits: &[Split], text: String) -> Note {
    Note {
        line: splits.first().and_then(|split| split.line),
        text,
        lines: splits.iter().filter_map(|split| split.line).collect(),
    }
}

fn adjusted_note(splits: &[Split], is_used: bool) -> Option<Note> {
    let named = listed(&splits.iter().take(6).map(Split::describe).collect::<Vec<_>>());
    let held = format!("The plain prices hold {} ({named})", if splits.len() == 1 { "a split" } else { "splits" });
    let text = match (splits.is_empty(), is_used) {
        (true, false) => return None,
        (true, true) => "The file's adjusted close is used, with open, high and low scaled to match.".into(),
        (false, true) => {
            format!("{held}, so the file's adjusted close is used, with open, high and low scaled to match.")
        }
        (false, false) => format!("{held}. They are used as they are, because adjusting is off."),
    };
    Some(note_on(splits, text))
}

fn jump_note(split: &Split, is_accepted: bool) -> Note {
    let line = split.line.map_or(String::new(), |line| format!(" (line {line})"));
    let text = if is_accepted {
        format!("Earlier prices are adjusted for a split of {}{line}.", split.describe())
    } else {
        format!("The price jumps as in a split of {}{line}. It has not been adjusted.", split.describe())
    };
    note_on(std::slice::from_ref(split), text)
}

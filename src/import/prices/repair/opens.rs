//! Stretches in which a vendor had no opens, and wrote each close in their place.

use itertools::Itertools;

use crate::note::{Note, Topic};
use crate::series::Columns;
use crate::series::time::date_text;
use crate::words::counted;

/// No market gives this many candles in a row that have a range, have moved, and close just where they opened.
const LEAST_BARS: usize = 20;
/// A stretch goes on past this many bars whose open differs.
const MOST_EXCEPTIONS: usize = 1;

/// A note on the longest such stretch.
pub fn missing_opens(columns: &Columns) -> Option<Note> {
    let Columns { time, open, high, low, close, .. } = columns;
    let copies: Vec<usize> = open.iter().zip(close).positions(|(open, close)| open == close).collect();
    let is_telling = |bar: &&usize| high[**bar] > low[**bar] && **bar > 0 && close[**bar] != close[**bar - 1];
    let is_beyond_chance = |run: &&[usize]| {
        let span = run[run.len() - 1] + 1 - run[0];
        run.len() >= LEAST_BARS && run.iter().filter(is_telling).count() * 5 >= span * 4
    };
    let runs = copies.chunk_by(|a, b| b - a <= MOST_EXCEPTIONS + 1);
    let run = runs.filter(is_beyond_chance).max_by_key(|run| run.len())?;
    let (first, last) = (run[0], run[run.len() - 1]);
    let until = if last + 1 == columns.len() { "on".into() } else { format!("to {}", date_text(time[last])) };
    let text = format!(
        "From {} {until}, the file's open only copies its close. Those {} have no real open, so their bodies and the patterns in them mean nothing.",
        date_text(time[first]),
        counted(run.len(), "candle")
    );
    Some(Note { times: vec![time[first]], topic: Some(Topic::NoOpens), ..Note::general(text) })
}

//! Choosing between date styles, such as day first and month first, by trying each on every row.

use crate::import::error::{Cause, Fault};
use crate::import::parse_options::DateStyle;

/// Tries the groups of styles in turn, and returns the results of the first group in which any style fits every row.
/// `times` gives a result's times in the file's order, one slice for each symbol.
pub async fn surviving_styles<T>(
    groups: Vec<Vec<DateStyle>>,
    mut read: impl AsyncFnMut(DateStyle) -> Result<T, Fault>,
    times: fn(&T) -> Vec<&[f64]>,
) -> Result<Vec<T>, Fault> {
    let mut contradiction: Option<Fault> = None;
    for styles in groups {
        let mut survivors: Vec<T> = Vec::new();
        for style in styles {
            match read(style).await {
                Ok(new) if survivors.iter().any(|known| times(known) == times(&new)) => {}
                Ok(new) => survivors.push(new),
                Err(fault @ Fault { cause: Cause::MixedDates(_), .. }) => {
                    contradiction =
                        Some(contradiction.into_iter().fold(fault, |later, earlier| furthest(earlier, later)));
                }
                Err(fault) => return Err(fault),
            }
        }
        // Rows run forwards or backwards, so a style that makes them jump about is wrong if another does not.
        if survivors.len() > 1 {
            let fewest = survivors.iter().map(|survivor| reversals(&times(survivor))).min().unwrap_or(0);
            survivors.retain(|survivor| reversals(&times(survivor)) <= 2 * fewest);
        }
        if !survivors.is_empty() {
            return Ok(survivors);
        }
    }
    Err(contradiction.unwrap_or(Cause::NoBars.into()))
}

/// Of two failed attempts, the one that got further is likelier to be right, so its fault names the odd row.
pub fn furthest(first: Fault, second: Fault) -> Fault {
    if second.line.is_none() || second.line > first.line { second } else { first }
}

pub fn steps(runs: &[&[f64]]) -> impl Iterator<Item = f64> {
    runs.iter().flat_map(|times| times.windows(2)).map(|pair| pair[1] - pair[0])
}

/// The steps that go against the file's direction.
fn reversals(runs: &[&[f64]]) -> usize {
    steps(runs).filter(|step| *step < 0.0).count().min(steps(runs).filter(|step| *step > 0.0).count())
}

//! Choosing between date styles, such as day first and month first, by trying each on every row.

use crate::import::error::{Cause, Fault};
use crate::import::parse_options::DateStyle;

/// The rows that contradict a date style or a decimal mark. A few are mistyped, and more mean that the guess is wrong.
#[derive(Default)]
pub struct Misfits {
    pub count: usize,
    first: Option<Fault>,
}

impl Misfits {
    /// Fails with the first of them once they are too many beside the rows that fit.
    pub fn add(&mut self, fault: Fault, fitting: usize) -> Result<(), Fault> {
        self.count += 1;
        let first = self.first.get_or_insert(fault);
        if self.count > (fitting / 1000).max(3) { Err(first.clone()) } else { Ok(()) }
    }

    /// Once all rows have been read.
    pub fn check(&self, fitting: usize) -> Result<(), Fault> {
        self.first.clone().filter(|_| self.count * 20 > fitting).map_or(Ok(()), Err)
    }
}

/// Tries the groups of styles in turn, and returns the results of the first group in which any style fits every row or,
/// failing that, of the styles that fit most rows. `read` also gives the number of misfits, and `times` a result's
/// times in the file's order, one slice for each symbol.
pub async fn surviving_styles<T>(
    groups: Vec<Vec<DateStyle>>,
    mut read: impl AsyncFnMut(DateStyle) -> Result<(T, usize), Fault>,
    times: fn(&T) -> Vec<&[f64]>,
) -> Result<Vec<T>, Fault> {
    let (mut survivors, mut fewest, mut contradiction) = (Vec::<T>::new(), usize::MAX, None::<Fault>);
    for styles in groups {
        for style in styles {
            match read(style).await {
                Ok((new, misfits)) if misfits < fewest => (survivors, fewest) = (vec![new], misfits),
                Ok((new, misfits)) if misfits > fewest || survivors.iter().any(|known| times(known) == times(&new)) => {
                }
                Ok((new, _)) => survivors.push(new),
                Err(fault @ Fault { cause: Cause::MixedDates(_), .. }) => {
                    contradiction =
                        Some(contradiction.into_iter().fold(fault, |later, earlier| furthest(earlier, later)));
                }
                Err(fault) => return Err(fault),
            }
        }
        if fewest == 0 {
            break;
        }
    }
    // Rows run forwards or backwards, so a style that makes them jump about is wrong if another does not.
    if survivors.len() > 1 {
        let fewest = survivors.iter().map(|survivor| reversals(&times(survivor))).min().unwrap_or(0);
        survivors.retain(|survivor| reversals(&times(survivor)) <= 2 * fewest);
    }
    if survivors.is_empty() { Err(contradiction.unwrap_or(Cause::NoBars.into())) } else { Ok(survivors) }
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

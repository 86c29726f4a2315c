//! Work that one fit leaves for the next. Each fold is fitted on the bars of the fold before and a few more, so sums
//! over the bars need only take in the new ones.

use std::any::Any;
use std::cell::Cell;
use std::ops::Range;

/// It is empty unless the same forecaster has been fitted on fewer of the same bars, so it holds nothing of later ones.
/// The model must not depend on whether it is.
#[derive(Default)]
pub struct Carried(Cell<Option<(Box<dyn Any>, usize)>>);

impl Carried {
    /// The sums so far, which are new ones if there are none, and those of `bars` that they lack.
    pub fn take<T: Any>(&self, bars: Range<usize>, new: impl FnOnce() -> T) -> (T, Range<usize>) {
        match self.0.take().and_then(|(sums, end)| Some((sums.downcast().ok()?, end))) {
            Some((sums, end)) => (*sums, end..bars.end),
            None => (new(), bars),
        }
    }

    /// Sums over the bars before `end`.
    pub fn leave(&self, sums: impl Any, end: usize) {
        self.0.set(Some((Box::new(sums), end)));
    }
}

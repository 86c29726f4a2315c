//! Joining the bars of several files into one symbol: whether two files belong together, and the joined bars.

mod align;
mod compare;
mod merge;
mod outline;
mod search;

pub use compare::{Conflict, Fit, compare};
pub use merge::merge;
pub use outline::Outline;
pub use search::{Candidate, Link, common_name, find_links};

use crate::series::Series;

/// What comparing needs of a file's bars. It reads only a few, so they may lie outside wasm memory.
pub trait Closes {
    fn count(&self) -> usize;
    fn time(&self, bar: usize) -> f64;
    /// Minutes east of UTC.
    fn offset(&self, bar: usize) -> Option<i16>;
    fn close(&self, bar: usize) -> f64;
    /// The usual time from one bar to the next.
    fn spacing(&self) -> f64;

    fn end(&self) -> f64 {
        self.time(self.count() - 1)
    }
}

impl Closes for Series {
    fn count(&self) -> usize {
        self.len()
    }

    fn time(&self, bar: usize) -> f64 {
        self.time[bar]
    }

    fn offset(&self, bar: usize) -> Option<i16> {
        self.offsets().at(bar)
    }

    fn close(&self, bar: usize) -> f64 {
        self.close[bar]
    }

    fn spacing(&self) -> f64 {
        Series::spacing(self)
    }
}

/// A file's bars with their prices multiplied, as they are in a symbol that they have been joined to.
pub struct Scaled<'a>(pub &'a dyn Closes, pub f64);

impl Closes for Scaled<'_> {
    fn count(&self) -> usize {
        self.0.count()
    }

    fn time(&self, bar: usize) -> f64 {
        self.0.time(bar)
    }

    fn offset(&self, bar: usize) -> Option<i16> {
        self.0.offset(bar)
    }

    fn close(&self, bar: usize) -> f64 {
        self.0.close(bar) * self.1
    }

    fn spacing(&self) -> f64 {
        self.0.spacing()
    }
}

//! A series' columns as arrays. Each array takes time of its own to send, so a short series travels as one.

use std::ops::{Deref, Range};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::buffers::{Floats, SeriesColumn};
use crate::chart::bars::Column;
use crate::series::{Columns, Series};

const MOST_BARS_IN_ONE_ARRAY: usize = 10_000;
const PLACES: Columns<usize> = Columns { time: 0, open: 1, high: 2, low: 3, close: 4, volume: 5 };

#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Sent", into = "Sent")]
pub struct SeriesFloats {
    columns: Columns<Floats>,
    sent: Sent,
}

#[derive(Clone, Serialize, Deserialize)]
enum Sent {
    Apart(Columns<Floats>),
    EndToEnd(Floats),
}

impl SeriesFloats {
    /// It copies nothing.
    pub fn of(series: &Rc<Series>) -> Self {
        Self::from(if series.len() > MOST_BARS_IN_ONE_ARRAY {
            Sent::Apart(PLACES.map(|&place| Floats(Rc::new(SeriesColumn { series: series.clone(), place }))))
        } else {
            Sent::EndToEnd(Floats(Rc::new(EndToEnd(series.clone()))))
        })
    }

    pub fn into_vecs(self) -> Columns {
        drop(self.sent);
        self.columns.into_map(Floats::into_vec)
    }
}

impl Deref for SeriesFloats {
    type Target = Columns<Floats>;

    fn deref(&self) -> &Columns<Floats> {
        &self.columns
    }
}

impl From<Sent> for SeriesFloats {
    fn from(sent: Sent) -> Self {
        let columns = match &sent {
            Sent::Apart(columns) => columns.clone(),
            Sent::EndToEnd(all) => {
                let count = all.0.count() / 6;
                PLACES.map(|place| Floats(Rc::new(Part { all: all.clone(), start: place * count, count })))
            }
        };
        Self { columns, sent }
    }
}

impl From<SeriesFloats> for Sent {
    fn from(floats: SeriesFloats) -> Self {
        floats.sent
    }
}

/// All columns of a series, one after another.
struct EndToEnd(Rc<Series>);

impl Column for EndToEnd {
    fn count(&self) -> usize {
        6 * self.0.len()
    }

    fn at(&self, index: usize) -> f64 {
        self.0.each()[index / self.0.len()][index % self.0.len()]
    }

    fn read(&self, range: Range<usize>) -> Vec<f64> {
        let (length, mut values) = (self.0.len(), Vec::with_capacity(range.len()));
        for (start, column) in (0..).step_by(length).zip(self.0.each()) {
            let within = |place: usize| place.saturating_sub(start).min(length);
            values.extend_from_slice(&column[within(range.start)..within(range.end)]);
        }
        values
    }
}

/// One column of those that came end to end.
struct Part {
    all: Floats,
    start: usize,
    count: usize,
}

impl Column for Part {
    fn count(&self) -> usize {
        self.count
    }

    fn at(&self, index: usize) -> f64 {
        self.all.0.at(self.start + index)
    }

    fn read(&self, range: Range<usize>) -> Vec<f64> {
        self.all.0.read(self.start + range.start..self.start + range.end)
    }
}

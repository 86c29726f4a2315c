//! One symbol's rows on their way to being bars.

use super::ticks::Spans;
use crate::import::notes::NoteCollector;
use crate::note::Repair;
use crate::series::time::{Offsets, to_utc};
use crate::series::{Bar, Columns};

#[derive(Default)]
pub struct SymbolRows {
    pub name: Option<String>,
    pub columns: Columns,
    pub offsets: Offsets,
    /// Empty if the file has no such column.
    pub adjusted_closes: Vec<f64>,
    pub lines: Vec<u32>,
    /// Only while the rows are candles that are being made of trades.
    pub spans: Spans,
    pub notes: NoteCollector,
    /// The repairs that the user does not want.
    pub undone: Vec<Repair>,
    /// The lines that those repairs would have changed, which the user believes as they are.
    pub believed: rustc_hash::FxHashSet<u32>,
    pub was_shuffled: bool,
    /// The bars that suggest that the columns are not what they were taken for.
    pub contradictions: usize,
}

impl SymbolRows {
    #[inline]
    pub fn push(&mut self, bar: Bar, offset: Option<i16>, line: u32) {
        self.offsets.push(self.lines.len(), offset);
        self.lines.push(line);
        self.columns.push(bar);
    }

    /// A row's time in UTC, or as it is written if it has no offset.
    pub fn instant(&self, row: usize) -> f64 {
        to_utc(self.columns.time[row], self.offsets.at(row).unwrap_or(0))
    }

    /// Keeps only these rows, in this order.
    pub fn reorder(&mut self, order: &[u32]) {
        if order.len() == self.lines.len() && order.is_sorted() {
            return;
        }
        fn pick<T: Copy>(values: &mut Vec<T>, order: &[u32]) {
            if !values.is_empty() {
                *values = order.iter().map(|&row| values[row as usize]).collect();
            }
        }
        self.offsets = order.iter().map(|&row| self.offsets.at(row as usize)).collect();
        self.columns.each_mut().into_iter().for_each(|column| pick(column, order));
        pick(&mut self.adjusted_closes, order);
        pick(&mut self.lines, order);
    }

    /// `rows` must be in order.
    pub fn remove(&mut self, rows: &[usize]) {
        if !rows.is_empty() {
            let mut removed = rows.iter().peekable();
            let kept = (0..self.lines.len()).filter(|row| removed.next_if_eq(&row).is_none());
            self.reorder(&kept.map(|row| row as u32).collect::<Vec<_>>());
        }
    }
}

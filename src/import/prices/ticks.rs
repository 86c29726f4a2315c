//! Making candles of trades or quotes as they are read, so that memory grows with the candles alone.
//!
//! They are made as short as is of any use, and the timeframe setting merges them like any other bars.

use super::symbol_rows::SymbolRows;
use crate::dated::Stamp;
use crate::series::Bar;
use crate::series::time::{MINUTE, SECOND};

/// Trades over a shorter time than this give candles of a second, and all others candles of a minute.
const LEAST_SPAN_OF_MINUTES: f64 = 30.0 * MINUTE;

#[derive(Default)]
pub struct Spans {
    /// The times of the first and last trade in each candle.
    times: Vec<(f64, f64)>,
    is_in_minutes: bool,
}

impl Spans {
    #[inline]
    fn period(&self, time: f64) -> f64 {
        let length = if self.is_in_minutes { MINUTE } else { SECOND };
        (time / length).floor() * length
    }
}

/// Takes a later or earlier part of the same period into a candle. Of equal times, `is_later` says which came last.
#[inline]
fn combine(rows: &mut SymbolRows, row: usize, part: Bar, (first, last): (f64, f64), is_later: bool) {
    let (mut candle, span) = (rows.columns.bar(row), &mut rows.spans.times[row]);
    let (opens, closes) = if is_later { (first < span.0, last >= span.1) } else { (first <= span.0, last > span.1) };
    let (open, close) = (if opens { part.open } else { candle.open }, if closes { part.close } else { candle.close });
    *span = (span.0.min(first), span.1.max(last));
    candle.absorb(&part);
    let columns = &mut rows.columns;
    (columns.open[row], columns.high[row], columns.low[row]) = (open, candle.high, candle.low);
    (columns.close[row], columns.volume[row]) = (close, candle.volume);
}

/// `tick` has one price. Returns whether it began a candle.
#[inline]
pub fn add(rows: &mut SymbolRows, tick: Bar, stamp: Stamp, line: u32, is_oldest_first: bool) -> bool {
    let spans = &mut rows.spans;
    spans.is_in_minutes |=
        spans.times.first().is_some_and(|first| (tick.time - first.0).abs() >= LEAST_SPAN_OF_MINUTES);
    let time = spans.period(tick.time);
    if rows.columns.time.last() == Some(&time) {
        combine(rows, rows.lines.len() - 1, tick, (tick.time, tick.time), is_oldest_first);
        return false;
    }
    spans.times.push((tick.time, tick.time));
    rows.push(Bar { time, ..tick }, stamp.offset, line);
    true
}

/// A period has several candles if its trades were out of order, or came before minutes were chosen.
pub fn merge_candles(rows: &mut SymbolRows) {
    if rows.spans.times.is_empty() {
        return;
    }
    rows.columns.time.iter_mut().for_each(|time| *time = rows.spans.period(*time));
    let instants: Vec<i64> = (0..rows.lines.len()).map(|row| rows.instant(row) as i64).collect();
    let mut order: Vec<u32> = (0..instants.len() as u32).collect();
    radsort::sort_by_key(&mut order, |&row| instants[row as usize]);
    order.dedup_by(|&mut next, &mut kept| {
        let (next, kept) = (next as usize, kept as usize);
        let is_same = instants[next] == instants[kept];
        if is_same {
            combine(rows, kept, rows.columns.bar(next), rows.spans.times[next], true);
        }
        is_same
    });
    rows.reorder(&order);
    rows.spans = Spans::default();
}

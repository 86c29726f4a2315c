//! From which bar a headline or a rating counts: the first whose close is surely after it, whatever is not known about
//! the two files' clocks.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use super::{GOOGLES_ZONE, Stamp};
use crate::clock::{Clock, NewsClock, Timeline, WEST_OF_UTC, Zone};
use crate::series::time::{DAY, HOUR, MINUTE, date_of, to_utc};
use crate::series::{Series, first_where};
use crate::words::counted;

/// A row that is older than the first bar by more than this many bars is not about these prices.
const MOST_BARS_EARLY: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Bar(usize),
    /// No close is surely after it yet.
    Waiting,
    /// Before the first bar, or beyond the chosen dates.
    Outside,
}

/// It goes by the file's own bars, since a resampled bar's stamp says little about its close.
pub struct Placer {
    series: Rc<Series>,
    pub clock: Clock,
    /// Made when it is first needed, which for most symbols is never.
    timeline: OnceCell<Timeline>,
    /// The file's bars that are analysed.
    pub bars: Range<usize>,
    /// The first of those in each resampled bar, and that bar's stamp. Empty if they are not resampled.
    pub periods: Vec<(usize, f64)>,
    los_angeles: Zone,
}

/// The latest instant that a row can be from.
struct Latest {
    instant: f64,
    /// How much later than the truth that may be.
    doubt: f64,
    /// Only if the row gives no time of day.
    date: Option<f64>,
}

impl Placer {
    pub fn new(series: Rc<Series>, clock: Clock) -> Self {
        let (bars, los_angeles) = (0..series.len(), Zone::named(GOOGLES_ZONE));
        Self { series, clock, timeline: OnceCell::new(), bars, periods: Vec::new(), los_angeles }
    }

    pub fn timeline(&self) -> &Timeline {
        self.timeline.get_or_init(|| Timeline::new(self.series.clone(), self.clock))
    }

    pub fn bar_count(&self) -> usize {
        if self.periods.is_empty() { self.bars.len() } else { self.periods.len() }
    }

    /// The first of the file's bars in an analysed one.
    pub fn first_of(&self, bar: usize) -> usize {
        self.periods.get(bar).map_or(self.bars.start + bar, |period| period.0)
    }

    /// The analysed bar that holds one of the file's.
    pub fn bar_of(&self, own: usize) -> Option<usize> {
        self.bars.contains(&own).then(|| match self.periods.partition_point(|period| period.0 <= own) {
            0 => own - self.bars.start,
            begun => begun - 1,
        })
    }

    /// Whether both files' times are compared as they are written.
    fn is_one_unknown_clock(&self) -> bool {
        self.clock.news == Some(NewsClock::Same) && self.timeline().doubt() > 0.0
    }

    /// The latest instant of a time on a row's clock, if that clock is known.
    fn instant(&self, Stamp { time, offset }: Stamp) -> Option<f64> {
        let timeline = self.timeline();
        let near = || self.series.time.partition_point(|&stamped| stamped < time).min(self.series.len() - 1);
        match (offset, self.clock.news) {
            _ if self.is_one_unknown_clock() => Some(timeline.earliest(time, 0)),
            (Some(offset), _) => Some(to_utc(time, offset)),
            (None, Some(NewsClock::Zone(zone))) => Some(zone.instants(time).1),
            (None, Some(NewsClock::Same)) if timeline.has_instants() => {
                // The clocks may have changed between the two bars around it.
                let [before, after] = [near().saturating_sub(1), near()].map(|bar| timeline.earliest(time, bar));
                Some(before.max(after))
            }
            (None, _) => None,
        }
    }

    fn latest(&self, stamp: Stamp) -> Latest {
        let instant = self.instant(stamp);
        let stated = stamp.offset.map(|offset| to_utc(stamp.time, offset));
        let true_instant = stated.or(instant.filter(|_| !self.is_one_unknown_clock()));
        let pacific = true_instant.map(|instant| self.los_angeles.local(instant)).filter(|local| local % DAY == 0.0);
        let (date, end) = match pacific {
            _ if stamp.is_date_only() => (Some(stamp.time), stamp.time + DAY - 1.0),
            Some(date) => {
                // That day may have had 23 or 25 hours.
                let [start, end] = [date, date + DAY].map(|midnight| self.los_angeles.instants(midnight).1);
                (Some(date), stamp.time + end - start - 1.0)
            }
            None => (None, stamp.time),
        };
        let known = if date.is_some() { self.instant(Stamp { time: end, ..stamp }) } else { instant };
        Latest { instant: known.unwrap_or(end + WEST_OF_UTC), doubt: known.map_or(WEST_OF_UTC, |_| 0.0), date }
    }

    /// One of the file's own bars, or their number if none is late enough.
    fn first_close_after(&self, stamp: Stamp) -> usize {
        let (timeline, Latest { instant, date, .. }) = (self.timeline(), self.latest(stamp));
        // A row with only a date may describe all of that day.
        let dated_later = date.map_or(0, |date| timeline.first_from(date + DAY));
        let closed_later = || first_where(dated_later..self.series.len(), &|bar| timeline.close(bar) > instant);
        match date {
            Some(_) if timeline.are_dates => dated_later,
            // On a far clock a daily bar may bear the next date. The bar before the first that is surely still open is
            // then the last that the row can describe.
            Some(_) if !timeline.is_intraday() => dated_later.max(closed_later().saturating_sub(1)),
            _ => closed_later(),
        }
    }

    pub fn place(&self, stamp: Stamp) -> Place {
        if stamp.time < self.series.time[0] - MOST_BARS_EARLY * self.timeline().length {
            return Place::Outside;
        }
        match self.first_close_after(stamp) {
            own if own == self.series.len() && self.bars.end == own => Place::Waiting,
            own => self.bar_of(own).map_or(Place::Outside, Place::Bar),
        }
    }

    /// For a figure that is given for each bar: the bar with its stamp or its date, or else as [`Self::place`]. One that
    /// `is_daily` is no figure of the intraday bar at midnight.
    pub fn place_figure(&self, stamp: Stamp, is_daily: bool) -> Place {
        let (timeline, times) = (self.timeline(), &self.series.time);
        let same_stamp = times.partition_point(|&time| time < stamp.time);
        let is_same_stamp = times.get(same_stamp) == Some(&stamp.time)
            && !(is_daily && timeline.is_intraday())
            && stamp.offset.zip(self.series.offsets().at(same_stamp)).is_none_or(|(own, bars)| own == bars);
        let same_date = Some(timeline.first_from(date_of(stamp.time)))
            .filter(|&bar| !timeline.is_intraday() && bar < times.len() && timeline.date(bar) == stamp.time);
        match is_same_stamp.then_some(same_stamp).or(same_date) {
            Some(own) => self.bar_of(own).map_or(Place::Outside, Place::Bar),
            None => self.place(stamp),
        }
    }

    /// Why these rows count from a later close than they may deserve. `noun` is what one of them is called.
    pub fn caveat(&self, stamps: &mut dyn Iterator<Item = Stamp>, noun: &str) -> Option<String> {
        let timeline = self.timeline();
        let rows = stamps.map(|stamp| self.latest(stamp)).filter(|row| row.date.is_none() || timeline.is_intraday());
        let of_rows = rows.map(|row| row.doubt).reduce(f64::max)?;
        let of_prices = if self.is_one_unknown_clock() { 0.0 } else { timeline.doubt() };
        let whose = match (of_prices > 0.0, of_rows > 0.0) {
            (true, true) => Some(format!("the prices and of the {noun}s")),
            (true, false) => Some("the prices".into()),
            (false, true) => Some(format!("the {noun}s")),
            (false, false) => None,
        };
        let zones = whose.map(|whose| {
            format!(
                "The time zone of {whose} is not known, so each {noun} is delayed by {}, as much as the two clocks could differ.",
                counted(((of_prices + of_rows) / HOUR) as usize, "hour")
            )
        });
        let (close, lateness) = match (timeline.is_intraday(), timeline.clock) {
            (false, _) if !timeline.closes_by_date() => {
                (Some("The time of the daily close is not known, so a bar is taken to close at its stamp."), DAY)
            }
            (true, Clock { stamps: None, .. }) => {
                (Some("A bar's stamp may be its start or its end, and is taken for the end."), timeline.length)
            }
            _ => (None, 0.0),
        };
        let untested = match of_prices + of_rows + lateness {
            0.0 => return None,
            delay if delay < HOUR => counted((delay / MINUTE).ceil() as usize, "minute"),
            delay => counted((delay / HOUR).ceil() as usize, "hour"),
        };
        let untested = format!("Moves within about {untested} of a {noun} are therefore not tested.");
        Some(zones.as_deref().into_iter().chain(close).chain([&*untested]).collect::<Vec<_>>().join(" "))
    }
}

//! One symbol's bars with all that is known of their times.

use std::rc::Rc;

use super::days::{Day, trading_days};
use super::market::Hours;
use super::{Clock, Market, Stamps, Zone, stamps};
use crate::series::Series;
use crate::series::time::{HOUR, LEAST_DAY, MINUTE, date_of, to_utc};

/// No clock on Earth is further ahead of UTC, or further behind it.
const EAST_OF_UTC: f64 = 14.0 * HOUR;
pub const WEST_OF_UTC: f64 = 12.0 * HOUR;
/// Sessions end on a quarter of an hour, so a bar no longer than this is never cut short by the close.
const LONGEST_WHOLE_BAR: f64 = 15.0 * MINUTE;

pub struct Timeline {
    pub series: Rc<Series>,
    /// With `stamps` filled in if the bars show it.
    pub clock: Clock,
    /// How long a bar lasts.
    pub length: f64,
    /// Whether the stamps are plain dates, which mean the same on any clock.
    pub are_dates: bool,
    pub(super) hours: Option<Hours>,
    pub(super) days: Vec<Day>,
}

impl Timeline {
    pub fn new(series: Rc<Series>, clock: Clock) -> Self {
        let (length, hours) = (series.bar_length(), clock.market.map(Market::hours));
        // Only a few midnights are instants that happen to fall there.
        let midnights = || series.time.iter().filter(|&&time| time == date_of(time)).count();
        let are_dates = length >= LEAST_DAY && midnights() * 10 >= series.len() * 9;
        let mut timeline = Self { series, clock, length, are_dates, hours, days: Vec::new() };
        if timeline.is_intraday() {
            timeline.clock.stamps = clock.stamps.or_else(|| stamps::infer(&timeline));
        }
        timeline.days = trading_days(&timeline);
        timeline
    }

    pub fn is_intraday(&self) -> bool {
        self.length < LEAST_DAY
    }

    /// Whether the stamps are instants, by their offsets or their zone.
    pub fn has_instants(&self) -> bool {
        self.clock.prices.is_some() || self.series.offsets().at(0).is_some()
    }

    /// The earliest instant that a time on the file's clock, near this bar, can mean.
    pub fn earliest(&self, time: f64, bar: usize) -> f64 {
        match (self.series.offsets().at(bar), self.clock.prices) {
            // MetaTrader gives its server's time as if that were Unix time.
            (Some(0), Some(Zone::BROKER)) => Zone::BROKER.instants(time).0,
            (Some(offset), _) => to_utc(time, offset),
            (None, Some(zone)) => zone.instants(time).0,
            (None, None) => time - EAST_OF_UTC,
        }
    }

    /// How much earlier than the truth [`Self::close`] may be, for want of the zone.
    pub fn doubt(&self) -> f64 {
        if self.has_instants() || self.closes_by_date() { 0.0 } else { EAST_OF_UTC }
    }

    /// Whether the closes follow from the dates and the market's hours.
    pub fn closes_by_date(&self) -> bool {
        self.hours.is_some() && !self.is_intraday() && (self.are_dates || self.has_instants())
    }

    /// When a bar began, on the file's clock. A stamp is taken for the start unless it is known to be the end.
    pub(super) fn start(&self, bar: usize) -> f64 {
        self.series.time[bar] - if self.clock.stamps == Some(Stamps::End) { self.length } else { 0.0 }
    }

    /// The trading day that a bar belongs to, as its midnight.
    pub fn date(&self, bar: usize) -> f64 {
        self.days[self.days.partition_point(|day| day.first <= bar) - 1].date
    }

    /// The first bar of this trading day or a later one, or else the number of bars.
    pub fn first_from(&self, date: f64) -> usize {
        self.days.get(self.days.partition_point(|day| day.date < date)).map_or(self.series.len(), |day| day.first)
    }

    /// The earliest instant at which a bar can have closed.
    pub fn close(&self, bar: usize) -> f64 {
        let close_of_day = |hours: Hours| hours.zone.instants(self.date(bar) + hours.close).0;
        if let Some(hours) = self.hours.filter(|_| self.closes_by_date()) {
            return close_of_day(hours);
        }
        let stamp = self.earliest(self.series.time[bar], bar);
        if !self.is_intraday() || self.clock.stamps != Some(Stamps::Start) {
            return stamp;
        }
        let end = stamp + self.length;
        let next = self.series.time.get(bar + 1).map(|&time| self.earliest(time, bar + 1)).filter(|next| *next <= end);
        // The last bar before a pause may be a short one, as from 15:30 to 16:00.
        let bell = || self.hours.map(close_of_day).filter(|close| self.has_instants() && (stamp..=end).contains(close));
        next.or_else(bell).unwrap_or(if self.length <= LONGEST_WHOLE_BAR { end } else { stamp })
    }
}

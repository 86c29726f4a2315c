//! The periods of a timeframe, made of whole trading days or counted from each day's opening.

use std::ops::Range;

use super::Timeline;
use super::days::{commonest, from_nearest_midnight};
use crate::series::nominal_length;
use crate::series::time::{self, DAY, FIRST_MONDAY, HOUR, MINUTE, MONTH, WEEK, weekday_number};
use crate::settings::Timeframe;

/// Every market opens on one, whenever its first trade comes.
const QUARTER_HOUR: f64 = 15.0 * MINUTE;

impl Timeline {
    /// The first bar and the start of each period that has any of these bars.
    pub fn periods(&self, bars: Range<usize>, timeframe: Timeframe) -> Vec<(usize, f64)> {
        let length = nominal_length(timeframe);
        let ends = self.days.iter().skip(1).map(|day| day.first).chain([self.series.len()]);
        let days = self.days.iter().zip(ends).filter(|(day, _)| bars.contains(&day.first));
        if length < DAY {
            let usual = self.usual_opening();
            return days.flat_map(|(day, end)| self.within_day(day.first..end, usual, length)).collect();
        }
        let (first_weekday, months) = (FIRST_MONDAY + self.first_weekday() * DAY, (length / MONTH).round() as i32);
        let start = |date: f64| match timeframe {
            Timeframe::Day => date,
            Timeframe::Week => date - (date - first_weekday).rem_euclid(WEEK),
            _ => time::month_start(time::month_number(date).div_euclid(months) * months),
        };
        let mut periods: Vec<(usize, f64)> = days.map(|(day, _)| (day.first, start(day.date))).collect();
        periods.dedup_by_key(|period| period.1);
        periods
    }

    fn opening(&self, first: usize) -> f64 {
        (self.start(first) / QUARTER_HOUR).floor() * QUARTER_HOUR
    }

    /// As a time of day on the file's clock.
    fn usual_opening(&self) -> f64 {
        // A file may begin at any time of its first day.
        let whole_days = self.days.iter().skip(usize::from(self.days.len() > 1));
        commonest(&mut whole_days.map(|day| self.opening(day.first).rem_euclid(DAY))).unwrap_or(0.0)
    }

    fn within_day(&self, bars: Range<usize>, usual_opening: f64, length: f64) -> Vec<(usize, f64)> {
        // Summer time moves the opening by an hour on a clock that is not the market's. Any other difference is a late
        // first trade.
        let own = self.opening(bars.start);
        let lateness = from_nearest_midnight(own - usual_opening);
        let opening = if lateness.abs() == HOUR { own } else { own - lateness };
        let (mut periods, mut end, times) = (Vec::new(), f64::NEG_INFINITY, &self.series.time);
        for bar in bars {
            let start = self.start(bar);
            // The hour that repeats in autumn is two hours.
            if start >= end || (length <= HOUR && times[bar] <= times[bar - 1]) {
                let period = start - (start - opening).rem_euclid(length);
                periods.push((bar, period));
                end = period + length;
            }
        }
        periods
    }

    /// The day after the weekly pause, in days from Monday.
    fn first_weekday(&self) -> f64 {
        let mut counts = [0_usize; 7];
        self.days.iter().for_each(|day| counts[weekday_number(day.date)] += 1);
        let busiest = counts.into_iter().max().unwrap_or(0);
        let is_pause = |day: usize| counts[day % 7] * 10 < busiest;
        // Until each weekday has come round twice, a missing one may just not have come.
        let resumes = |day: &usize| busiest > 1 && !is_pause(6) && is_pause(day + 6) && !is_pause(*day);
        (0..7).rev().find(resumes).unwrap_or(0) as f64
    }
}

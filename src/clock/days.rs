//! Which trading day each bar belongs to: by the market's hours if they are known, and else by where the bars pause.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Market, Stamps, Timeline};
use crate::series::time::{DAY, HOUR, MINUTE, WEEK, Weekday, date_of, weekday, weekday_number};

const MINUTES: usize = 1440;
/// A shorter stretch of the clock with no bar is a broker's rollover, or chance.
const LEAST_PAUSE: f64 = 30.0 * MINUTE;
/// A stretch is no chance if it is as long as a night, or if this many bars would have fallen in it at random.
const NIGHT: f64 = 6.0 * HOUR;
const LEAST_MISSING_BARS: f64 = 10.0;
const LEAST_WEEKEND: f64 = 30.0 * HOUR;

#[derive(Clone, Copy)]
pub struct Day {
    pub first: usize,
    /// Its midnight.
    pub date: f64,
}

pub fn trading_days(timeline: &Timeline) -> Vec<Day> {
    let all = 0..timeline.series.len();
    if !timeline.is_intraday() {
        let dates = daily_dates(timeline);
        return by_date(all, &|bar| dates[bar]);
    }
    if let Some(hours) = timeline.hours.filter(|_| timeline.has_instants()) {
        let date = |bar: usize| hours.date_at(timeline.earliest(timeline.start(bar), bar));
        let days = by_date(all, &date);
        return if hours.is_overnight() { without_weekends(days) } else { days };
    }
    between_pauses(timeline)
        .or_else(|| between_weekends(timeline))
        .unwrap_or_else(|| by_date(all, &|bar| date_of(timeline.start(bar))))
}

/// Skips to each next day by bisection, since a date can take a zone's rules to work out.
fn by_date(bars: Range<usize>, date: &dyn Fn(usize) -> f64) -> Vec<Day> {
    let (mut days, mut first) = (Vec::new(), bars.start);
    while first < bars.end {
        let today = date(first);
        days.push(Day { first, date: today });
        first = crate::series::first_where(first + 1..bars.end, &|bar| date(bar) > today);
    }
    days
}

/// A day if these dates are a day early for a week from Monday to Friday, minus a day if they are late, or else 0.
fn weekday_shift(dates: &mut dyn Iterator<Item = f64>) -> f64 {
    let mut counts = [0; 7];
    dates.for_each(|date| counts[weekday_number(date)] += 1);
    // A rare special session does not count.
    let [monday, .., friday, saturday, sunday] = counts;
    if sunday > 10 * (friday + saturday) {
        DAY
    } else if saturday > 10 * (sunday + monday) {
        -DAY
    } else {
        0.0
    }
}

fn daily_dates(timeline: &Timeline) -> Vec<f64> {
    let series = &timeline.series;
    let instant = |bar: usize| {
        if timeline.has_instants() { timeline.earliest(series.time[bar], bar) } else { series.time[bar] }
    };
    // A market that never pauses has no weekend to show that its midnights end their days, so the user must say.
    let ends_at_midnight = timeline.clock.market == Some(Market::Crypto) && timeline.clock.stamps == Some(Stamps::End);
    let date = |bar: usize| {
        let hours = timeline.hours.filter(|_| timeline.has_instants() && !timeline.are_dates);
        date_of(hours.map_or(series.time[bar], |hours| hours.zone.local(instant(bar))) - f64::from(ends_at_midnight))
    };
    let mut dates: Vec<f64> = (0..series.len()).map(date).collect();
    if timeline.length < 2.0 * DAY && series.len() >= 5 {
        let is_evening = |bar: &usize| !timeline.are_dates && instant(*bar).rem_euclid(DAY) >= 12.0 * HOUR;
        let evenings: Vec<usize> = (0..series.len()).filter(is_evening).collect();
        if weekday_shift(&mut evenings.iter().map(|&bar| dates[bar])) > 0.0 {
            evenings.into_iter().for_each(|bar| dates[bar] += DAY);
        } else if weekday_shift(&mut dates.iter().copied()) < 0.0 {
            dates.iter_mut().for_each(|date| *date -= DAY);
        }
    }
    dates
}

/// Days part in the middle of the longest stretch of the clock in which no bar ever falls.
fn between_pauses(timeline: &Timeline) -> Option<Vec<Day>> {
    let times = &timeline.series.time;
    let mut is_busy = [false; MINUTES];
    times.iter().for_each(|time| is_busy[((time / MINUTE).floor() as i64).rem_euclid(MINUTES as i64) as usize] = true);
    let busy: Vec<usize> = (0..MINUTES).filter(|&minute| is_busy[minute]).collect();
    let following = busy.iter().skip(1).copied().chain([busy[0] + MINUTES]);
    let (last, next) = busy.iter().copied().zip(following).max_by_key(|(last, next)| next - last)?;
    let pause = (next - last) as f64 * MINUTE - timeline.length.max(MINUTE);
    if pause < LEAST_PAUSE || (pause < NIGHT && times.len() as f64 * pause / DAY < LEAST_MISSING_BARS) {
        return None;
    }
    let mut days = parted_at(0..times.len(), (last + next) as f64 / 2.0 * MINUTE, &|bar| times[bar]);
    // A session that crosses midnight on the file's clock could have either date.
    if next < MINUTES {
        let shift = weekday_shift(&mut days.iter().map(|day| day.date));
        days.iter_mut().for_each(|day| day.date += shift);
    }
    Some(days)
}

/// Days that part at this time of day, each dated by its middle.
fn parted_at(bars: Range<usize>, parting: f64, time: &dyn Fn(usize) -> f64) -> Vec<Day> {
    let from_midnight = from_nearest_midnight(parting);
    by_date(bars, &|bar| date_of(time(bar) - from_midnight))
}

/// From −12 to 12 hours.
pub(super) fn from_nearest_midnight(time: f64) -> f64 {
    (time + DAY / 2.0).rem_euclid(DAY) - DAY / 2.0
}

/// A market that runs all week ends each day at the hour at which that week ends.
fn between_weekends(timeline: &Timeline) -> Option<Vec<Day>> {
    let count = timeline.series.len();
    let half_hour = 30.0 * MINUTE;
    let end_before = |bar: usize| ((timeline.start(bar - 1) + timeline.length) / half_hour).ceil() * half_hour;
    let start_of = |bar: usize| (timeline.start(bar) / half_hour).floor() * half_hour;
    let is_near = |a: f64, b: f64| from_nearest_midnight(a - b).abs() <= HOUR;

    let times = &timeline.series.time;
    let resumptions: Vec<usize> = (1..count).filter(|&bar| times[bar] - times[bar - 1] >= LEAST_WEEKEND).collect();
    let follows_weekend = |bar: &&usize| matches!(weekday(times[**bar]), Weekday::Sunday | Weekday::Monday);
    let weekends: Vec<usize> = resumptions.iter().filter(follows_weekend).copied().collect();
    let span = end_before(count) - start_of(0);
    let is_one_week = weekday(times[0]) == Weekday::Sunday && (span - 5.0 * DAY).abs() <= HOUR;
    let ends = weekends.iter().copied().chain(is_one_week.then_some(count));
    let usual = commonest(&mut ends.map(|bar| end_before(bar).rem_euclid(DAY)))
        .filter(|_| weekends.len() as f64 >= (span / WEEK).floor() / 2.0)?;
    // A broker whose days part at midnight may close a little early on Fridays.
    let opens_at_midnight = weekends.iter().filter(|&&bar| start_of(bar) % DAY == 0.0).count() * 2 > weekends.len();

    let (mut days, mut parting) = (Vec::new(), usual);
    for (first, end) in [0].iter().chain(&resumptions).zip(resumptions.iter().chain([&count])) {
        // A holiday ends a week early, and the last week is unfinished.
        let own = (*end < count).then(|| end_before(*end)).into_iter().chain((*first > 0).then(|| start_of(*first)));
        parting = own.into_iter().find(|&time| is_near(time, usual)).unwrap_or(parting);
        days.extend(parted_at(*first..*end, if opens_at_midnight { 0.0 } else { parting }, &|bar| timeline.start(bar)));
    }
    Some(without_weekends(days))
}

/// Sunday's bars are part of Monday, and Saturday's of Friday.
fn without_weekends(mut days: Vec<Day>) -> Vec<Day> {
    for day in &mut days {
        day.date += match weekday(day.date) {
            Weekday::Saturday => -DAY,
            Weekday::Sunday => DAY,
            _ => 0.0,
        };
    }
    days.dedup_by(|later, earlier| later.date <= earlier.date);
    days
}

/// Of equally common times, the earliest.
pub(super) fn commonest(times: &mut dyn Iterator<Item = f64>) -> Option<f64> {
    let mut counts = FxHashMap::<i64, usize>::default();
    times.for_each(|time| *counts.entry(time as i64).or_default() += 1);
    counts.into_iter().max_by_key(|&(time, count)| (count, -time)).map(|(time, _)| time as f64)
}

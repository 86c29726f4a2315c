//! Whether a file stamps a bar with its start or its end, as far as the edges of its sessions show.

use super::days::from_nearest_midnight;
use super::{Stamps, Timeline};
use crate::series::time::{HOUR, MINUTE};

/// A longer gap than this lies between two sessions. Lunch breaks are shorter.
const LEAST_NIGHT: f64 = 3.0 * HOUR;

pub fn infer(timeline: &Timeline) -> Option<Stamps> {
    let (times, length) = (&timeline.series.time, timeline.length);
    let breaks: Vec<usize> =
        (1..times.len()).filter(|&bar| times[bar] - times[bar - 1] > length + LEAST_NIGHT).collect();
    if breaks.is_empty() {
        return None;
    }
    let firsts: Vec<usize> = breaks.iter().copied().chain([0]).collect();
    let lasts: Vec<usize> = breaks.iter().chain([&times.len()]).map(|bar| bar - 1).collect();
    let mostly = |bars: &[usize], test: &dyn Fn(usize) -> bool| {
        bars.iter().filter(|&&bar| test(bar)).count() * 3 >= bars.len() * 2
    };
    let fits =
        |first: &dyn Fn(usize) -> bool, last: &dyn Fn(usize) -> bool| mostly(&firsts, first) && mostly(&lasts, last);

    if let Some(hours) = timeline.hours.filter(|_| timeline.has_instants()) {
        let after =
            |bell: f64, bar: usize| from_nearest_midnight(hours.zone.local(timeline.earliest(times[bar], bar)) - bell);
        let just_before = |time: f64| (-length..0.0).contains(&time);
        if fits(&|bar| just_before(after(hours.open, bar) - 1.0), &|bar| just_before(after(hours.close, bar))) {
            return Some(Stamps::Start);
        }
        if fits(&|bar| just_before(-after(hours.open, bar)), &|bar| after(hours.close, bar) == 0.0) {
            return Some(Stamps::End);
        }
    }

    // Sessions open and close on round times: 09:30 to 15:59 are starts, and 09:31 to 16:00 are ends.
    let unit = if length < 15.0 * MINUTE { 15.0 * MINUTE } else { 30.0 * MINUTE };
    let is_round = |bar: usize, shift: f64| (times[bar] + shift).rem_euclid(unit) == 0.0;
    if length >= unit {
        None
    } else if fits(&|bar| is_round(bar, 0.0), &|bar| is_round(bar, length)) {
        Some(Stamps::Start)
    } else {
        fits(&|bar| is_round(bar, -length), &|bar| is_round(bar, 0.0)).then_some(Stamps::End)
    }
}

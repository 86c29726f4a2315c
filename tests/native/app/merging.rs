//! `merge` against the plain rule: every bar once, from the file that ends last among those that have it.

use std::collections::BTreeMap;
use std::rc::Rc;

use wickwise::join::merge;
use wickwise::series::time::{self, DAY, HOUR, WEEK};

use super::files::{Market, START, weekday};
use crate::support::source;

/// How one vendor stamps a bar.
fn stamp(kind: usize, vendor: usize, bar: usize) -> String {
    let in_zone = |instant: f64, hours: i16| time::iso(instant + f64::from(hours) * HOUR, Some(60 * hours));
    let hour = START + bar as f64 * HOUR;
    match (kind, vendor) {
        (0, 0) => time::date_text(weekday(bar)),
        (0, 1) => time::iso(weekday(bar) + 16.0 * HOUR, None),
        (0, _) => in_zone(weekday(bar) + 5.0 * HOUR, if vendor == 2 { -5 } else { 0 }),
        (1, 3) => in_zone(hour, i16::from(bar >= 50)),
        (1, _) => in_zone(hour, [0, -5, 9][vendor]),
        (2, _) => time::date_text(START + bar as f64 * WEEK + [0.0, -1.0, 4.0, 0.0][vendor] * DAY),
        _ => time::date_text(time::month_start(2010 * 12 + bar as i32) + [0.0, 27.0][vendor % 2] * DAY),
    }
}

#[test]
fn no_bar_is_lost_or_doubled_and_the_newest_file_wins() {
    for seed in 0..3000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (market, kind) = (Market::new(seed, 100.0, 120), random.usize(..4));
        let mut ends: Vec<usize> = (20..120).collect();
        random.shuffle(&mut ends);
        let (mut parts, mut expected) = (Vec::new(), BTreeMap::new());
        for &end in &ends[..random.usize(1..6)] {
            let (first, hole, vendor) = (random.usize(..end - 15), random.usize(..120), random.usize(..4));
            let bars: Vec<usize> = (first..=end).filter(|bar| *bar == end || !(hole..hole + 3).contains(bar)).collect();
            // The last bar is unfinished, and the file may be on another scale. Rounding tells it from the others.
            let scale = [1.0, 1.0, 0.5][random.usize(..3)];
            let own = market.scaled(end..end + 1, 1.003).scaled(0..120, 1.0 / scale);
            let own = Market(own.0.iter().map(|close| close * (1.0 + end as f64 * 1e-7)).collect());
            for &bar in &bars {
                let known = expected.entry(bar).or_insert((0, 0.0));
                *known = if end > known.0 { (end, own.0[bar] * scale) } else { *known };
            }
            parts.push((Rc::new(source(own.stamped(bars, |bar| stamp(kind, vendor, bar)))), scale));
        }
        let merged = merge(parts).unwrap_or_else(|conflict| panic!("seed {seed}: {conflict}")).series;
        let closes: Vec<f64> = expected.values().map(|known| known.1).collect();
        assert_eq!(merged.len(), closes.len(), "seed {seed}, kind {kind}");
        let is_same = |(merged, expected): (&f64, &f64)| (merged / expected - 1.0).abs() < 1e-12;
        assert!(merged.close.iter().zip(&closes).all(is_same), "seed {seed}, kind {kind}");
        assert!(merged.time.is_sorted_by(|earlier, later| earlier < later), "seed {seed}, kind {kind}");
    }
}

#[test]
fn adjusted_closes_are_brought_to_the_newest_files_basis() {
    let market = Market::new(1, 100.0, 60);
    // A dividend of 2% goes ex at bar 45, which the older file does not know of.
    let adjusted = |bars: std::ops::Range<usize>, knows: bool| {
        let factor = |bar| if bar < 10 { 0.97 } else { 1.0 } * if knows && bar < 45 { 0.98 } else { 1.0 };
        let row = |bar| format!("{},{},{}\n", stamp(0, 0, bar), market.prices(bar), market.0[bar] * factor(bar));
        Rc::new(source("Date,Open,High,Low,Close,Adj Close\n".to_owned() + &bars.map(row).collect::<String>()))
    };
    let merged = merge(vec![(adjusted(30..60, true), 1.0), (adjusted(0..40, false), 1.0)]).unwrap();
    super::user::assert_closes(&merged.factors, &adjusted(0..60, true).factors);
}

#[test]
fn bars_of_different_lengths_are_refused() {
    let market = Market::new(1, 100.0, 60);
    let part = |kind| (Rc::new(source(market.stamped(0..60, |bar| stamp(kind, 0, bar)))), 1.0);
    assert_eq!(merge(vec![part(0), part(1)]).unwrap_err().to_string(), "one has hourly bars and the other daily");
}

//! Resampling on trading days.

use wickwise::clock::{Clock, Market, Zone};
use wickwise::series::time::{DAY, HOUR, MINUTE, iso};

use crate::support::{analyse_on_clock, at, settings, source};

/// Each resampled bar's stamp, to the minute, and how many of the file's bars it holds.
fn on_clock(stamps: impl IntoIterator<Item = String>, fragment: &str, clock: Clock) -> Vec<(String, usize)> {
    let rows: String = stamps
        .into_iter()
        .zip(10..)
        .map(|(stamp, price)| format!("{stamp},{price},{0},{price},{0},1\n", price + 1))
        .collect();
    let analysis =
        analyse_on_clock(source(format!("Date,Open,High,Low,Close,Volume\n{rows}")), &settings(fragment), clock);
    analysis.series.bars().map(|bar| (iso(bar.time, None)[..16].into(), bar.volume as usize)).collect()
}

fn resampled(stamps: impl IntoIterator<Item = String>, timeframe: &str) -> Vec<(String, usize)> {
    on_clock(stamps, &format!("timeframe={timeframe}"), Clock::default())
}

/// `count` bars in each of `days` weekdays, the first of them at `first`.
fn sessions(first: &str, days: usize, count: usize, step: f64) -> Vec<f64> {
    let day =
        |day: usize| (0..count).map(move |bar| at(first) + (day / 5 * 7 + day % 5) as f64 * DAY + bar as f64 * step);
    (0..days).flat_map(day).collect()
}

fn bare(times: &[f64]) -> Vec<String> {
    times.iter().map(|&time| iso(time, None)).collect()
}

/// New York's times on another zone's clock.
fn seen_from(zone: &str, times: &[f64]) -> Vec<String> {
    times
        .iter()
        .map(|&time| iso(Zone::named(zone).local(Zone::named("America/New_York").instants(time).0), None))
        .collect()
}

#[track_caller]
fn assert_even(bars: &[(String, usize)], count: usize, first: &str, each: usize) {
    assert!(bars.len() == count && bars[0].0 == first && bars.iter().all(|bar| bar.1 == each), "{bars:?}");
}

#[test]
fn a_day_is_one_candle_on_any_clock_and_through_summer_time() {
    let stock = sessions("2024-03-04T09:30", 30, 7, HOUR);
    for zone in ["America/New_York", "Asia/Singapore", "Asia/Kolkata", "UTC", "Europe/London", "Pacific/Honolulu"] {
        assert_even(&resampled(seen_from(zone, &stock), "1d"), 30, "2024-03-04T00:00", 7);
        assert_even(&resampled(seen_from(zone, &stock), "1w"), 6, "2024-03-04T00:00", 35);
    }
    // In Sydney the whole session falls on the next date, which only the market can put right.
    let clock = Clock { prices: Some(Zone::named("Australia/Sydney")), ..Clock::of(Market::NewYork) };
    assert_even(&on_clock(seen_from("Australia/Sydney", &stock), "timeframe=1d", clock), 30, "2024-03-04T00:00", 7);
}

#[test]
fn forex_and_futures_have_five_days_a_week() {
    for (open, count) in [("2024-02-25T17:00", 24), ("2024-02-25T18:00", 23)] {
        for zone in ["America/New_York", "UTC", "broker", "Asia/Tokyo", "America/Los_Angeles"] {
            let stamps = seen_from(zone, &sessions(open, 25, count, HOUR));
            assert_even(&resampled(stamps.clone(), "1d"), 25, "2024-02-26T00:00", count);
            assert_even(&resampled(stamps, "1w"), 5, "2024-02-26T00:00", 5 * count);
        }
    }
    assert_even(&resampled(bare(&sessions("2024-01-07T22:00", 5, 24, HOUR)), "1d"), 5, "2024-01-08T00:00", 24);
}

#[test]
fn a_holiday_that_ends_a_forex_week_early_does_not_move_its_days() {
    let mut times = sessions("2024-01-07T22:00", 20, 24, HOUR);
    times.drain(9 * 24 + 15..10 * 24);
    let counts: Vec<usize> = resampled(bare(&times), "1d").iter().map(|bar| bar.1).collect();
    assert_eq!(counts, [&[24; 9][..], &[15], &[24; 10]].concat());
}

#[test]
fn a_market_that_never_pauses_has_days_from_midnight_and_weeks_from_monday() {
    let hours: Vec<f64> = (0..24 * 21).map(|hour| at("2024-01-01") + f64::from(hour) * HOUR).collect();
    assert_even(&resampled(bare(&hours), "1d"), 21, "2024-01-01T00:00", 24);
    assert_even(&resampled(bare(&hours), "1w"), 3, "2024-01-01T00:00", 168);
    assert_eq!(
        resampled(bare(&hours[3..]), "4h")[..2],
        [("2024-01-01T00:00".into(), 1), ("2024-01-01T04:00".into(), 4)]
    );
}

#[test]
fn a_daily_bar_stamped_the_evening_before_belongs_to_the_next_date() {
    let evenings = sessions("2023-01-01T21:00", 40, 1, DAY).into_iter().map(|time| iso(time, Some(0)));
    assert_even(&resampled(evenings.clone(), "1w"), 8, "2023-01-02T00:00", 5);
    assert_eq!(resampled(evenings, "1mo"), [("2023-01-01T00:00".into(), 22), ("2023-02-01T00:00".into(), 18)]);
}

#[test]
fn a_week_starts_after_the_weekly_pause() {
    assert_even(&resampled(bare(&sessions("2024-01-07", 20, 1, DAY)), "1w"), 4, "2024-01-07T00:00", 5);
}

#[test]
fn periods_count_from_the_opening_despite_lunch_a_late_trade_or_stamps_at_the_end() {
    let stock = sessions("2024-03-04T09:30", 10, 7, HOUR);
    assert_eq!(resampled(bare(&stock), "4h")[..2], [("2024-03-04T09:30".into(), 4), ("2024-03-04T13:30".into(), 3)]);
    let in_utc = resampled(seen_from("UTC", &stock), "4h");
    assert_eq!([&in_utc[0].0, &in_utc[10].0], ["2024-03-04T14:30", "2024-03-11T13:30"]);
    assert_even(&resampled(bare(&sessions("2024-01-08T09:31", 2, 390, MINUTE)), "30m"), 26, "2024-01-08T09:30", 30);

    let mut minutes = sessions("2024-01-08T09:30", 4, 390, MINUTE);
    minutes.drain(390..390 + 40);
    minutes.retain(|time| !(12.0 * HOUR..13.0 * HOUR).contains(&(time % DAY)));
    assert_eq!(resampled(bare(&minutes), "1h")[7], ("2024-01-09T09:30".into(), 20));
    assert_eq!(resampled(bare(&minutes), "1d").len(), 4);
}

#[test]
fn the_repeated_hour_stays_two_hourly_bars_within_one_day() {
    let halves = [0.0, 0.5, 1.0, 1.5, 1.0, 1.5, 2.0].map(|hours| at("2024-11-03") + hours * HOUR);
    let hours: Vec<String> = resampled(bare(&halves), "1h").into_iter().map(|bar| bar.0[11..].into()).collect();
    assert_eq!(hours, ["00:00", "01:00", "01:00", "02:00"]);
    assert_eq!(resampled(bare(&halves), "1d").len(), 1);
}

#[test]
fn a_date_range_cuts_no_trading_day_in_two() {
    let stamps = seen_from("Asia/Singapore", &sessions("2024-01-08T09:30", 10, 7, HOUR));
    assert_even(
        &on_clock(stamps, "timeframe=1d&from=2024-01-09&to=2024-01-10", Clock::default()),
        2,
        "2024-01-09T00:00",
        7,
    );
}

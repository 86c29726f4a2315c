//! Many symbols: the scanner, the study and mining together.

use std::rc::Rc;

use wickwise::analysis::Analysis;
use wickwise::analysis::open_market::OpenMarket;
use wickwise::analysis::pools::Pools;
use wickwise::analysis::scan::{Now, Scan, q_values_across_symbols};
use wickwise::analysis::study::{Study, study};
use wickwise::analysis::together::Together;
use wickwise::clock::{Clock, Market};
use wickwise::forecast::{Family, ForecasterId};
use wickwise::series::synthetic::generate;
use wickwise::series::time::{DAY, HOUR};
use wickwise::settings::Settings;
use wickwise::task::{Progress, block_on};

use crate::support::{
    analyse, analyse_on_clock, analyse_source, clean_rows, coarse_walk, daily, params, settings, source, table,
};

fn study_of(seeds: impl Iterator<Item = u64>, settings: &Settings) -> Study {
    let mut pools = Pools::default();
    seeds.for_each(|seed| {
        block_on(analyse(daily(coarse_walk(seed, 600))).pool(&mut pools, &params(settings), &Progress::default()))
    });
    block_on(study(&pools, &params(settings)))
}

#[test]
fn copies_of_one_stock_narrow_no_interval_but_independent_stocks_do() {
    let width = |study: Study| {
        study
            .forecasters
            .iter()
            .find(|pooled| pooled.id == ForecasterId::AlwaysUp)
            .unwrap()
            .interval
            .map(|[low, high]| high - low)
            .unwrap()
    };
    let [one, copies, others] =
        [vec![1], vec![1; 9], (1..10).collect()].map(|seeds| width(study_of(seeds.into_iter(), &Settings::default())));
    assert!((copies - one).abs() < 1e-12 && others < one / 2.0, "{one} {copies} {others}");
}

#[test]
fn the_better_of_two_is_given_only_under_the_papers_protocol() {
    assert_eq!(study_of(1..3, &Settings::default()).better_of_two, None);
    let mut pools = Pools::default();
    let settings = settings("train=0.96&folds=1");
    block_on(analyse(generate(524, 1, |_| 0.5)).pool(&mut pools, &params(&settings), &Progress::default()));
    // Two coins over 20 moves: ½ × (1 + C(40, 20) / 4²⁰).
    assert!((block_on(study(&pools, &params(&settings))).better_of_two.unwrap().coins - 0.562_685).abs() < 1e-6);
}

fn scan(analysis: &Analysis, after_last: f64) -> Scan {
    let now = analysis.series.time[analysis.series.len() - 1] + after_last;
    block_on(analysis.scan(Now { utc: now, local: now }, &params(&Settings::default()), &Progress::default()))
}

#[test]
fn a_daily_bar_is_finished_when_its_market_has_closed() {
    let prices = || source(table(&clean_rows(1, 100)));
    let in_new_york = analyse_on_clock(prices(), &Settings::default(), Clock::of(Market::NewYork));
    let anywhere = analyse_source(prices(), &Settings::default());
    let is_finished =
        |analysis: &Analysis, hours: f64| scan(analysis, hours * HOUR).time == scan(analysis, 2.0 * DAY).time;
    assert_eq!([19.0, 22.0].map(|hours| is_finished(&in_new_york, hours)), [false, true]);
    assert_eq!([22.0, 25.0].map(|hours| is_finished(&anywhere, hours)), [false, true]);
}

#[test]
fn the_scanner_skips_an_unfinished_bar_flags_stale_data_and_ranks_a_real_edge_first() {
    let planted = analyse(generate(6000, 1, |letters| if letters.ends_with(b"a") { 0.65 } else { 0.35 }));
    let (forming, finished, old) = (scan(&planted, 0.5 * HOUR), scan(&planted, HOUR), scan(&planted, 9.0 * DAY));
    assert_eq!((finished.time - forming.time, &forming.latest[1..]), (HOUR, &finished.latest[..7]));
    assert!(
        forming.formed.len() >= 5
            && forming
                .formed
                .iter()
                .all(|formed| formed.pattern.len() > 8 || forming.latest.ends_with(&*formed.pattern))
    );
    assert_eq!([finished.is_stale, old.is_stale], [false, true]);

    let noise: Vec<Scan> = (2..40).map(|seed| scan(&analyse(generate(1500, seed, |_| 0.5)), DAY)).collect();
    let is_finding = |q_values: &[Option<f64>; 2]| q_values.iter().flatten().any(|&q| q <= 0.05);
    let q_values = q_values_across_symbols(&std::iter::once(&finished).chain(&noise).collect::<Vec<_>>());
    assert!(is_finding(&q_values[0]) && q_values[1..].iter().filter(|q_values| is_finding(q_values)).count() <= 1);
}

#[test]
fn the_scanners_favourite_is_as_on_the_leaderboard_and_leaves_that_unchanged() {
    let (mut favourites, settings, progress) = (std::collections::BTreeSet::new(), settings(""), Progress::default());
    for seed in 0..60 {
        let series = match seed {
            0 => generate(200, seed, |_| 0.5),
            // The models refuse such a last bar, and only the fit on all bars sees it.
            1..6 => daily(coarse_walk(seed, 800).into_iter().chain([[1.0, 2.0, -1.0, 1.0]])),
            _ => generate(800, seed, |_| 0.5),
        };
        let [scanned, alone] = [series.clone(), series].map(analyse);
        let favourite = scan(&scanned, 2.0 * DAY).favourite.unwrap();
        let board = block_on(alone.forecasts(&params(&settings), &progress));
        let standing = board.standings.iter().find(|standing| standing.name == favourite.name).unwrap();
        assert_eq!(
            (favourite.call, favourite.accuracy, favourite.p_value, favourite.survival),
            (standing.next.call.direction, standing.accuracy(), standing.p_value, standing.survival),
            "{seed}"
        );
        assert!(board.standings.iter().all(|other| other.p_value.is_none() || other.p_value >= standing.p_value));
        assert!(block_on(scanned.forecasts(&params(&settings), &progress)) == board, "{seed}");
        favourites.insert(standing.id);
    }
    assert!(favourites.len() > 5 && favourites.iter().any(|id| id.family() == Family::Experts), "{favourites:?}");
}

#[test]
fn mining_together_cuts_every_symbol_at_one_date() {
    let mined = |late_seed: u64| {
        let long = [&coarse_walk(1, 1000)[..700], &coarse_walk(late_seed, 1000)[700..]].concat();
        let analyses = [long, coarse_walk(2, 400)].map(|prices| Rc::new(analyse(daily(prices))));
        let together =
            block_on(Together::mine(&block_on(OpenMarket::new(analyses.into(), 0.75)), &params(&Settings::default())))
                .unwrap();
        let rows = together.table(&params(&Settings::default())).rows;
        (
            together.cut.unwrap() / DAY - 18_262.0,
            rows.into_iter().map(|row| (row.pattern.clone(), row.onum, row.live(), row.live_q)).collect::<Vec<_>>(),
        )
    };
    assert_eq!(mined(1).0, 650.0);
    assert_eq!(mined(1), mined(9));
}

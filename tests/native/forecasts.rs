use wickwise::evaluate::leaderboard::Verdict;
use wickwise::evaluate::walk::folds;
use wickwise::forecast::{FORECASTERS, ForecasterId};
use wickwise::series::Direction;
use wickwise::series::synthetic::{generate, sample_csv};
use wickwise::series::time::{DAY, date_text};
use wickwise::settings::Settings;
use wickwise::task::{Progress, block_on};

use crate::mining::random_settings;
use crate::naive;
use crate::support::{
    analyse, analyse_source, assert_close, coarse_walk, daily, params, settings, source, with_news, with_svms,
};

/// 5% of 200, plus two standard errors.
const MOST_FALSE_ALARMS: usize = 16;

#[test]
fn pruned_and_cached_matching_equals_trying_every_record() {
    let windows = (0..25).map(|seed| random_settings(seed).window).chain([9, 12, 13, 17, 20]);
    for (seed, window) in (0..).zip(windows) {
        let (analysis, settings) =
            (analyse(daily(coarse_walk(seed, 400))), Settings { folds: 2, window, ..random_settings(seed) });
        let (forecaster_runs, encoded) =
            (block_on(analysis.forecaster_runs(&params(&settings), &Progress::default())), analysis.encoded());
        for fold in folds(400, 320, 2) {
            let fitted = encoded.slice(0..fold.start);
            let records = naive::records(fitted.letters, fitted.moves, &settings);
            for (forecaster_run, bar) in forecaster_runs[..5]
                .iter()
                .flat_map(|forecaster_run| fold.clone().map(move |bar| (forecaster_run, bar)))
            {
                let (id, window) =
                    (forecaster_run.description.id, &encoded.letters[bar + 1 - settings.window as usize..=bar]);
                let called = forecaster_run.outcome.as_ref().unwrap().run.directions[bar - 320];
                assert_eq!(
                    called,
                    naive::call(id, &records, fitted.moves, window, &settings),
                    "{id}, seed {seed}, bar {bar}"
                );
            }
        }
    }
}

/// Headlines and ratings on every one of these days of the series, different for each seed.
pub fn headlines_and_ratings(seed: u64, days: std::ops::Range<u32>) -> [String; 2] {
    let mut random = fastrand::Rng::with_seed(seed);
    let rows = days.map(|day| {
        let (date, firm) = (date_text(f64::from(18_262 + day) * DAY), random.char('A'..='E'));
        let [word, other, grade] = [["gains", "falls", "flat"], ["alpha", "beta", "gamma"], ["Buy", "Sell", "Hold"]]
            .map(|words| words[random.usize(..3)]);
        // Late seeds bring firms of their own.
        (
            format!("{date},Firm {firm},Story {day}: it {word} on {other}\n"),
            format!("{date},Firm {firm}{},{grade}\n", ["", "2"][random.usize(..=seed as usize / 100)]),
        )
    });
    <(String, String)>::from_iter(rows).into()
}

#[test]
fn later_bars_news_and_ratings_change_no_earlier_forecast() {
    for seed in 0..8 {
        let (prices, other) = (coarse_walk(seed, 401), coarse_walk(seed + 100, 601));
        let kept = 301 + 12 * seed as usize;
        // Every series has its folds start at the same bars: 300, 350 and, in the longer one, more.
        let forecaster_runs = |prices: Vec<[f64; 4]>, known_days: u32, train: f64, folds: u32| {
            let (early, late) = (
                headlines_and_ratings(seed, 0..known_days),
                headlines_and_ratings(seed + 100, known_days..prices.len() as u32),
            );
            let headlines = format!("Date,Source,Headline\n{}{}", early[0], late[0]);
            let ratings = format!("Date,Firm,Grade\n{}{}", early[1], late[1]);
            let analysis =
                with_news(analyse(daily(prices)), &[&headlines, &ratings][..1 + seed as usize % 2], Default::default());
            let settings =
                Settings { train, folds, model_rows: 120, rating_horizon: 7, news_horizon: 3, ..random_settings(seed) };
            with_svms(&analysis, &settings)
        };
        let original = forecaster_runs(prices.clone(), 401, 0.749, 2);
        // A date alone counts from the next bar, so the last kept day's news may change too.
        let changed = forecaster_runs([&prices[..kept], &other[kept..401]].concat(), kept as u32 - 1, 0.749, 2);
        let appended = forecaster_runs([&prices[..], &other[401..]].concat(), 401, 0.5, 6);
        if seed % 2 == 1 {
            assert!(original.iter().map(|run| &run.description.id).eq(ForecasterId::ALL), "every id has a forecaster");
        }
        assert_eq!(original.len(), FORECASTERS.len() + 3 + seed as usize % 2);
        for ((original, changed), appended) in original.iter().zip(&changed).zip(&appended) {
            let id = original.description.id;
            let [before, changed, appended] = [original, changed, appended]
                .map(|forecaster_run| &forecaster_run.outcome.as_ref().unwrap().run.directions);
            assert_eq!(before[..kept - 300], changed[..kept - 300], "{id}");
            assert_eq!(before[..], appended[..100], "{id}");
        }
    }
}

#[test]
fn every_forecaster_gives_the_call_that_it_made_with_its_reasons() {
    let [headlines, ratings] = headlines_and_ratings(1, 0..600);
    let files = [format!("Date,Source,Headline\n{headlines}"), format!("Date,Firm,Grade\n{ratings}")];
    let analysis = with_news(analyse(daily(coarse_walk(5, 600))), &files, Default::default());
    let settings = settings("model_rows=150");
    let runs = with_svms(&analysis, &settings);
    assert_eq!(runs.len(), FORECASTERS.len() + 4);
    for (id, tested) in runs.iter().map(|run| (run.description.id, run.outcome.as_ref().unwrap())) {
        let explain = |bar| block_on(analysis.explain_call(id, bar, &params(&settings))).unwrap();
        for (bar, explained) in [598, 580, 575, 480].map(|bar| (bar, explain(bar))) {
            assert_eq!(explained.call.direction, tested.run.directions[bar - 480], "{id} at {bar}");
            assert!(explained.candidates.first().is_none_or(|winner| winner.trend == explained.call.direction));
            assert!(explained.reason.ends_with('.') && !explained.reason.contains("NaN"), "{id}: {}", explained.reason);
        }
        // An explanation is fitted anew, while the run has carried its sums through the folds.
        let (anew, carried) = (explain(599), tested.next.as_ref().unwrap());
        assert_eq!((&anew.reason, anew.call.probability), (&carried.reason, carried.call.probability));
        assert_close(anew.call.estimate.unwrap_or(0.0), carried.call.estimate.unwrap_or(0.0), 1e-13, "estimate");
        println!("{id}: {}", carried.reason);
    }
}

fn false_alarms(chance_of_rise: f64) -> (usize, usize) {
    let alarms = (0..200).map(|seed| {
        let (analysis, settings) = (analyse(generate(2500, seed, |_| chance_of_rise)), Settings::default());
        let verdict = block_on(analysis.forecasts(&params(&settings), &Progress::default())).summary.verdict;
        (verdict != Verdict::NoEdge, !block_on(analysis.table(&params(&settings))).unwrap().findings.is_empty())
    });
    let counts = alarms.fold((0, 0), |(edges, findings), (edge, finding)| {
        (edges + usize::from(edge), findings + usize::from(finding))
    });
    println!("chance of a rise {chance_of_rise}: {} edges and {} with findings in 200", counts.0, counts.1);
    counts
}

#[test]
fn independent_bars_seldom_give_a_verdict_or_a_finding() {
    let (edges, findings) = false_alarms(0.5);
    assert!(edges <= MOST_FALSE_ALARMS && findings <= MOST_FALSE_ALARMS);
}

#[test]
fn drift_is_not_an_edge() {
    let (edges, findings) = false_alarms(0.55);
    assert!(edges <= MOST_FALSE_ALARMS && findings <= MOST_FALSE_ALARMS);
}

#[test]
fn a_planted_edge_is_found() {
    let is_found = |&seed: &u64| {
        let series = generate(2500, seed, |letters| if letters.ends_with(b"aea") { 0.7 } else { 0.5 });
        let findings = block_on(analyse(series).table(&params(&Settings::default()))).unwrap().findings;
        findings.iter().any(|finding| (&*finding.pattern, finding.direction) == ("aea", Direction::Up))
    };
    let found = (0..200).filter(is_found).count();
    println!("aea is a finding in {found} of 200");
    assert!(found >= 190);
}

#[test]
fn the_synthetic_sample_shows_its_two_edges_first() {
    let settings = Settings::default();
    let analysis = analyse_source(source(sample_csv()), &settings);
    let findings = block_on(analysis.table(&params(&settings))).unwrap().findings;
    let mut first: Vec<_> = findings[..2].iter().map(|finding| (&*finding.pattern, finding.direction)).collect();
    first.sort();
    assert_eq!(first, [("aea", Direction::Up), ("eae", Direction::Down)]);
    assert!(
        block_on(analysis.forecasts(&params(&settings), &Progress::default()))
            .standing(ForecasterId::Live)
            .unwrap()
            .beats_baseline
    );
}

#[test]
fn too_few_bars_says_how_many_would_do() {
    let verdict = |bars| {
        block_on(analyse(generate(bars, 1, |_| 0.5)).forecasts(&params(&settings("folds=1")), &Progress::default()))
            .summary
            .verdict
    };
    assert_eq!(verdict(300), Verdict::TooFewBars { bars_needed: Some(505) });
    assert_eq!(verdict(505), Verdict::NoEdge);
}

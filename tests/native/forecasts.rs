use wickwise::evaluate::leaderboard::Verdict;
use wickwise::evaluate::walk::folds;
use wickwise::job::{Progress, block_on};
use wickwise::series::synthetic::{generate, sample_csv};
use wickwise::settings::Settings;

use crate::mining::random_settings;
use crate::naive;
use crate::support::{analyse, analyse_source, coarse_walk, daily, settings, source};

/// 5% of 200, plus two standard errors.
const MOST_FALSE_ALARMS: usize = 16;

#[test]
fn pruned_and_cached_matching_equals_trying_every_record() {
    for seed in 0..25 {
        let (analysis, settings) =
            (analyse(daily(coarse_walk(seed, 400))), Settings { folds: 2, ..random_settings(seed) });
        let (entrants, tape) = (block_on(analysis.runs(&settings, &Progress::default())), analysis.tape());
        for fold in folds(400, 320, 2) {
            let fitted = tape.slice(0..fold.start);
            let records = naive::records(fitted.letters, fitted.moves, &settings);
            for (entrant, bar) in entrants[..4].iter().flat_map(|entrant| fold.clone().map(move |bar| (entrant, bar))) {
                let (id, window) = (entrant.description.id, &tape.letters[bar + 1 - settings.window as usize..=bar]);
                let called = entrant.outcome.as_ref().unwrap().0.directions[bar - 320];
                assert_eq!(called, naive::call(id, &records, fitted.moves, window), "{id}, seed {seed}, bar {bar}");
            }
        }
    }
}

#[test]
fn later_bars_change_no_earlier_forecast() {
    for seed in 0..12 {
        let (prices, other) = (coarse_walk(seed, 401), coarse_walk(seed + 100, 601));
        let kept = 301 + 8 * seed as usize;
        // Each pair of series has its folds start at the same bars: 300, 350 and, in the longer one, more.
        let runs = |prices: Vec<[f64; 4]>, train: f64, folds: u32| {
            block_on(
                analyse(daily(prices)).runs(&Settings { train, folds, ..random_settings(seed) }, &Progress::default()),
            )
        };
        let original = runs(prices.clone(), 0.749, 2);
        let changed = runs([&prices[..kept], &other[kept..401]].concat(), 0.749, 2);
        let appended = runs([&prices[..], &other[401..]].concat(), 0.5, 6);
        for ((original, changed), appended) in original.iter().zip(&changed).zip(&appended) {
            let [before, changed, appended] =
                [original, changed, appended].map(|entrant| &entrant.outcome.as_ref().unwrap().0.directions);
            assert_eq!(before[..kept - 300], changed[..kept - 300], "{}", original.description.id);
            assert_eq!(before[..], appended[..100], "{}", original.description.id);
        }
    }
}

#[test]
fn an_explanation_gives_the_call_that_was_made() {
    let (analysis, settings) = (analyse(daily(coarse_walk(5, 600))), Settings::default());
    for entrant in block_on(analysis.runs(&settings, &Progress::default())) {
        for bar in [598, 580, 575, 480] {
            let explained = block_on(analysis.explain_call(entrant.description.id, bar, &settings)).unwrap();
            assert_eq!(explained.call.direction, entrant.outcome.as_ref().unwrap().0.directions[bar - 480]);
            assert!(explained.candidates.first().is_none_or(|winner| winner.trend == explained.call.direction));
        }
    }
}

fn false_alarms(chance_of_rise: f64) -> (usize, usize) {
    let alarms = (0..200).map(|seed| {
        let (analysis, settings) = (analyse(generate(2500, seed, |_| chance_of_rise)), Settings::default());
        let verdict = block_on(analysis.forecasts(&settings, &Progress::default())).summary.verdict;
        (verdict != Verdict::NoEdge, !block_on(analysis.table(&settings)).unwrap().findings.is_empty())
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
        let findings = block_on(analyse(series).table(&Settings::default())).unwrap().findings;
        findings.iter().any(|finding| (&*finding.pattern, finding.direction) == ("aea", 1))
    };
    let found = (0..200).filter(is_found).count();
    println!("aea is a finding in {found} of 200");
    assert!(found >= 190);
}

#[test]
fn the_synthetic_sample_shows_its_two_edges_first() {
    let settings = Settings::default();
    let analysis = analyse_source(source(sample_csv()), &settings);
    let findings = block_on(analysis.table(&settings)).unwrap().findings;
    let mut first: Vec<_> = findings[..2].iter().map(|finding| (&*finding.pattern, finding.direction)).collect();
    first.sort();
    assert_eq!(first, [("aea", 1), ("eae", -1)]);
    assert!(block_on(analysis.forecasts(&settings, &Progress::default())).standing("live").unwrap().beats_baseline);
}

#[test]
fn too_few_bars_says_how_many_would_do() {
    let verdict = |bars| {
        block_on(analyse(generate(bars, 1, |_| 0.5)).forecasts(&settings("folds=1"), &Progress::default()))
            .summary
            .verdict
    };
    assert_eq!(verdict(300), Verdict::TooFewBars { bars_needed: Some(505) });
    assert_eq!(verdict(505), Verdict::NoEdge);
}

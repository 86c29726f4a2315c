//! Work that is shared among workers gives what one worker gives.

use wickwise::analysis::helping::Share;
use wickwise::app::memory::Tab;
use wickwise::app::{Event, OpenMode, Phase, jobs};
use wickwise::forecast::{CallParams, ForecasterId};
use wickwise::import::DateStyle;
use wickwise::series::time::{self, MINUTE};
use wickwise::task::{Progress, block_on};

use super::files::{Market, START, file};
use super::user::{User, bytes_of, device, new_tab, reload, set, skip_analysis};
use crate::support::{analyse, analyse_source, coarse_walk, daily, params, settings, source, with_svms};

fn minutes(bars: usize) -> String {
    let market = Market(Market::new(1, 1e9, bars).0.iter().map(|close| 100.0 + close.ln()).collect());
    market.stamped(0..bars, |bar| time::iso(START + bar as f64 * MINUTE, None))
}

#[track_caller]
fn assert_as_alone(tab: &Tab, text: &str) {
    let (settings, progress) = (tab.state.settings, Progress::default());
    let alone = analyse_source(source(text), &settings);
    assert!(
        *tab.state.jobs.output::<jobs::Forecasts>().unwrap()
            == block_on(alone.forecasts(&params(&settings), &progress))
    );
    let ribbons = tab.state.jobs.output::<jobs::Ribbons>().unwrap();
    let [pacc, weighted] = block_on(alone.ribbons(&params(&settings), &progress));
    assert!((0..).map_while(|bar| ribbons.at(bar)).eq(pacc.into_iter().zip(weighted).map(<[_; 2]>::from)));
}

fn step_until_helped(tab: &mut Tab) {
    while tab.workers().len() < 2 {
        assert!(!tab.take_steps(1), "no helpers were started");
    }
}

#[test]
fn a_long_series_has_the_same_forecasts_through_changes_a_stop_and_a_crash() {
    let (text, device) = (minutes(50_000), device());
    device.cores.set(3);
    let mut tab = new_tab(&device);
    tab.send(Event::Choose(vec![file("A.csv", text.clone())], OpenMode::Replace));
    step_until_helped(&mut tab);
    tab.wait();
    assert_as_alone(&tab, &text);

    tab.send(set("window", "3"));
    step_until_helped(&mut tab);
    assert!(tab.state.jobs.output::<jobs::Forecasts>().is_some(), "the old leaderboard stays meanwhile");
    tab.act(Event::Stop);
    assert_eq!((tab.state.phase(), tab.workers().len()), (Phase::Error, 1));
    tab.send(Event::TryAgain);
    step_until_helped(&mut tab);
    tab.kill(tab.workers()[1]);
    tab.wait();
    assert_as_alone(&tab, &text);
    tab.act(Event::TryAgain);
    assert_eq!(tab.state.phase(), Phase::Ready);
}

#[test]
fn a_long_series_leaves_no_core_idle_and_crowds_none() {
    let text = minutes(50_000);
    for (cores, workers) in [(1, 1), (2, 2), (8, 3)] {
        let device = device();
        device.cores.set(cores);
        let (mut tab, mut most) = (new_tab(&device), 0);
        tab.send(Event::Choose(vec![file("A.csv", text.clone())], OpenMode::Replace));
        while !tab.take_steps(1) {
            most = most.max(tab.workers().len());
        }
        assert_eq!(most, workers, "{cores} cores");
        assert_as_alone(&tab, &text);
    }
}

#[test]
fn a_symbol_that_has_been_scanned_is_shown_without_helpers() {
    let (texts, mut tab) = ([minutes(400), minutes(50_000).replace("2023-", "2021-")], new_tab(&device()));
    tab.choose([file("A.csv", texts[0].clone()), file("B.csv", texts[1].clone())]);
    tab.send(Event::ShowSymbol(tab.id("B")));
    while !tab.take_steps(1) {
        assert_eq!(tab.workers().len(), 1);
    }
    assert_as_alone(&tab, &texts[1]);
    tab.act(Event::ShowSymbol(tab.id("A")));
    assert_as_alone(&tab, &texts[0]);
    tab.act(set("tolerance", "0.3"));
    assert_as_alone(&tab, &texts[0]);
}

#[test]
fn the_symbol_that_is_shown_first_is_scanned_by_the_main_worker_alone() {
    let mut tab = new_tab(&device());
    tab.choose([1, 2].map(|seed| Market::new(seed, 80.0, 700).file(&format!("{seed}.csv"), 0..700)));
    let ids = [tab.id("1"), tab.id("2")];
    let scanned =
        |tab: &Tab| -> Vec<Vec<_>> { jobs::Scans::so_far(&tab.state).map(|own| own.unwrap().scans.clone()).collect() };
    let at_first = scanned(&tab);
    assert!(at_first.iter().map(|own| own.iter().map(|scan| scan.0).collect::<Vec<_>>()).eq(ids.map(|id| [id])));

    tab.act(Event::ShowSymbol(ids[1]));
    tab.act(set("window", "3"));
    assert!(scanned(&tab) != at_first);
    tab.act(set("window", "5"));
    assert!(scanned(&tab) == at_first, "whichever symbol is shown");
}

#[test]
fn files_that_were_handed_over_early_wait_for_a_question_about_a_later_one() {
    let (device, market) = (device(), Market::new(1, 80.0, 40));
    skip_analysis(&device);
    let (mut tab, ambiguous) = (new_tab(&device), file("Z.csv", "01/02/2024,1,2,1,2\n01/03/2024,2,3,2,3\n"));
    let clear =
        (0..120).map(|number| market.scaled(0..40, 1.0 + f64::from(number)).file(&format!("S{number}.csv"), 0..40));
    tab.choose(clear.chain([ambiguous]).collect::<Vec<_>>());
    assert_eq!((tab.state.phase(), tab.names().len()), (Phase::Question, 0));
    tab.act(Event::Answer(tab.options(DateStyle::DayFirst)));
    assert_eq!(tab.names().len(), 121);
    tab.act(Event::ShowSymbol(tab.id("S7")));
    assert_eq!(tab.state.bar_count(), 40);
}

#[test]
fn files_that_are_restored_in_parts_each_get_their_own_bars() {
    let (device, market) = (device(), Market::new(1, 80.0, 140));
    skip_analysis(&device);
    let mut tab = new_tab(&device);
    let own = |bars: usize| market.scaled(0..bars, bars as f64).file(&format!("S{bars}.csv"), 0..bars);
    tab.choose((20..140).map(own).collect::<Vec<_>>());
    let (names, mut tab) = (tab.names(), reload(&device, tab));
    assert_eq!((&tab.names(), names.len()), (&names, 120));
    for bars in [20, 69, 70, 139] {
        tab.act(Event::ShowSymbol(tab.id(&format!("S{bars}"))));
        assert_eq!(tab.state.bar_count(), bars);
    }
}

#[test]
fn runs_that_are_handed_on_are_not_made_again() {
    let (calls, progress): (CallParams, _) = (params(&settings("")), Progress::default());
    let [own, other] = [1, 2].map(|seed| analyse(daily(coarse_walk(seed, 600))));
    let expected = block_on(other.forecaster_runs(&calls, &progress));
    own.take_in(other.made_runs(&calls));
    let taken = block_on(own.forecaster_runs(&calls, &progress));
    let differing = taken.iter().zip(&expected).filter(|(taken, expected)| taken.outcome != expected.outcome);
    // The votes weigh the others by these bars' own moves.
    assert!(
        differing.clone().count() > 0
            && differing.clone().all(|(run, _)| run.description.id.as_str().starts_with("experts"))
    );
}

/// The helpers are given other bars, so that a run which is made again shows.
#[test]
fn the_helpers_runs_are_used_whatever_the_settings() {
    let settings = settings("train=0.7&folds=3&window=4&min=2&gap=0.3&tail=0.8&prior=9&model_rows=150&ema_period=5");
    let (calls, progress): (CallParams, _) = (params(&settings), Progress::default());
    let [own, other] = [1, 2].map(|seed| analyse(daily(coarse_walk(seed, 600))));
    for share in Share::ALL {
        let extract = other.extract(share, Some(&share.params(&settings)));
        own.take_in(block_on(extract.run(share, share.params(&settings), &progress)));
    }
    let [taken, expected] = [&own, &other].map(|analysis| block_on(analysis.forecaster_runs(&calls, &progress)));
    let same = taken.iter().zip(&expected).filter(|(taken, expected)| taken.outcome == expected.outcome);
    let same: Vec<&str> = same.map(|(run, _)| run.description.id.as_str()).collect();
    let shared =
        ForecasterId::ALL.iter().map(|id| id.as_str()).filter(|id| id.ends_with("_pacc") || id.ends_with("_weighted"));
    assert_eq!(
        same,
        shared.chain(["live", "majority", "always_up", "repeat", "reverse", "lookalike"]).collect::<Vec<_>>()
    );
    assert_eq!(block_on(own.ribbons(&calls, &progress)), block_on(other.ribbons(&calls, &progress)));
}

#[test]
fn the_svms_are_the_same_however_their_folds_are_shared() {
    for fragment in ["model_rows=100", "model_rows=100&folds=1"] {
        let (settings, progress) = (settings(fragment), Progress::default());
        let analysis = analyse(daily(coarse_walk(1, 300)));
        let svms = |runs: Vec<wickwise::evaluate::leaderboard::ForecasterRun>| {
            let svms = runs.into_iter().filter(|run| ForecasterId::is_svm(run.description.id));
            svms.map(|run| run.outcome.unwrap()).collect::<Vec<_>>()
        };
        let alone = svms(with_svms(&analysis, &settings));
        assert_eq!(alone.len(), 2);
        for shares in [2, 3] {
            let share = |share| block_on(analysis.run_slow(share, shares, &params(&settings), &progress));
            analysis.set_slow_runs((0..shares).map(share).collect());
            assert_eq!(svms(block_on(analysis.forecaster_runs(&params(&settings), &progress))), alone);
        }
    }
}

#[test]
fn the_report_waits_for_the_scanners_runs_and_is_the_same_without_them() {
    let files = || [1, 2, 3].map(|seed| Market::new(seed, 80.0, 700).file(&format!("{seed}.csv"), 0..700));
    let alone = device();
    alone.skip::<jobs::Scans>();
    let (mut tab, mut unscanned) = (new_tab(&device()), new_tab(&alone));
    unscanned.choose(files());
    tab.choose(files());
    assert!(tab.report() == unscanned.report());

    unscanned.act(set("window", "4"));
    tab.send(set("window", "4"));
    assert!(tab.report() == unscanned.report());

    unscanned.act(set("timeframe", "1w"));
    tab.send(Event::Export(Default::default()));
    tab.act(set("timeframe", "1w"));
    let report: serde_json::Value = serde_json::from_slice(&bytes_of(&tab.downloads()[0].1)).unwrap();
    assert!(report == unscanned.report(), "the runs on the bars before are not used");

    unscanned.act(set("window", "3"));
    tab.send(set("window", "3"));
    tab.act(Event::Stop);
    assert!(tab.report() == unscanned.report(), "a stopped scan does not hold up the report");
}

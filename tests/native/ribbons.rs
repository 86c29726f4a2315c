//! The calls in the ribbons under the chart.

use wickwise::forecast::ForecasterId;
use wickwise::settings::Settings;
use wickwise::task::{Progress, block_on};

use crate::mining::random_settings;
use crate::naive;
use crate::support::{analyse, coarse_walk, daily, params, settings};

#[test]
fn they_are_hindsight_in_the_training_part_and_the_judged_calls_after_it() {
    for seed in 0..10 {
        let (analysis, settings) = (analyse(daily(coarse_walk(seed, 300))), random_settings(seed));
        let ribbons = block_on(analysis.ribbons(&params(&settings), &Progress::default()));
        let runs = block_on(analysis.forecaster_runs(&params(&settings), &Progress::default()));
        let trained = analysis.encoded().slice(0..settings.train_bars(300));
        let records = naive::records(trained.letters, trained.moves, &settings);
        for (id, ribbon) in ForecasterId::RIVALS.into_iter().zip(ribbons) {
            let with_hindsight = (0..trained.letters.len()).map(|bar| {
                let window = &trained.letters[(bar + 1).saturating_sub(settings.window as usize)..=bar];
                naive::call(id, &records, trained.moves, window, &settings)
            });
            let tested = runs.iter().find(|run| run.description.id == id).unwrap().outcome.clone().unwrap();
            let judged = tested.calls();
            assert_eq!(ribbon, with_hindsight.chain(judged).collect::<Vec<_>>(), "{id}, seed {seed}");
        }
    }
}

#[test]
fn every_call_in_them_is_the_one_that_is_explained() {
    for (bars, fragment) in [(120, ""), (120, "train=1"), (120, "train=0.1&folds=1"), (5, "train=0.1"), (1, "")] {
        let (analysis, settings) = (analyse(daily(coarse_walk(4, bars))), settings(fragment));
        let ribbons = block_on(analysis.ribbons(&params(&settings), &Progress::default()));
        for (id, ribbon) in ForecasterId::RIVALS.into_iter().zip(ribbons) {
            let explained = (0..bars).map(|bar| block_on(analysis.explain_call(id, bar, &params(&settings))).unwrap());
            assert!(explained.map(|explained| explained.call.direction).eq(ribbon), "{id} at {fragment}");
        }
    }
}

#[test]
fn with_no_weights_the_two_agree_and_the_sliders_part_them() {
    let analysis = analyse(daily(coarse_walk(1, 1000)));
    let ribbons = |settings: Settings| block_on(analysis.ribbons(&params(&settings), &Progress::default()));
    let ([pacc, unweighted], [same_pacc, weighted]) =
        (ribbons(settings("gap=1&tail=1&prior=0")), ribbons(Settings::default()));
    assert!(pacc == unweighted && pacc == same_pacc && pacc != weighted);
}

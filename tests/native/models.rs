use wickwise::evaluate::leaderboard::Leaderboard;
use wickwise::forecast::{CallParams, Fitting, ForecasterId, Needs};
use wickwise::learn::kernel::Kernel;
use wickwise::learn::stump::{Presorted, boost};
use wickwise::learn::svm;
use wickwise::learn::to_f32;
use wickwise::series::Series;
use wickwise::series::synthetic::generate;
use wickwise::task::{Progress, block_on};

use crate::support::{
    analyse, analyse_source, assert_close, bytes, coarse_walk, daily, json, params, settings, source, with_svms,
};

const MODELS: [ForecasterId; 6] = [
    ForecasterId::Ema,
    ForecasterId::Stump,
    ForecasterId::Linear,
    ForecasterId::Svm,
    ForecasterId::BoostedSvm,
    ForecasterId::BoostedStumps,
];

fn agreement(ours: impl Iterator<Item = bool>, theirs: &serde_json::Value) -> f64 {
    let theirs = theirs.as_str().unwrap();
    ours.zip(theirs.chars()).filter(|(is_up, call)| *is_up == (*call == '+')).count() as f64 / theirs.len() as f64
}

#[test]
fn the_models_agree_with_scikit_learn() {
    let (recorded, settings) = (json("tests/fixtures/sklearn.json"), settings("folds=1"));
    let analysis = analyse_source(source(bytes("static/samples/sp500.csv")), &settings);
    let (forecaster_runs, source, tested) = (
        with_svms(&analysis, &settings),
        block_on(analysis.history_source(Needs::Features((&params::<CallParams>(&settings)).into()), settings.train)),
        analysis.tested_bars(&params(&settings)),
    );
    let run = |id: ForecasterId| {
        &forecaster_runs
            .iter()
            .find(|forecaster_run| forecaster_run.description.id == id)
            .unwrap()
            .outcome
            .as_ref()
            .unwrap()
            .run
    };
    let all = source.history();
    for (index, bar) in tested.clone().enumerate().take(200) {
        let change = (run(ForecasterId::Stump).estimates[index] - all.unchanged_ema(bar)) / all.bars.close[bar];
        assert_close(change, recorded["stump"][index].as_f64().unwrap(), 1e-6, "stump");
        assert_close(
            run(ForecasterId::Linear).estimates[index],
            recorded["linear"][index].as_f64().unwrap(),
            1e-9,
            "linear",
        );
    }

    let examples = Fitting {
        history: all.until(tested.start),
        mined: None,
        first_svm: &Default::default(),
        carried: &Default::default(),
    }
    .examples(settings.model_rows)
    .unwrap();
    let mut sorted = Presorted::default();
    sorted.extend(examples.rows.iter().zip(&examples.labels).map(|(&row, &label)| (to_f32(row), label > 0.0)));
    let (stumps, rounds) = boost(&sorted, 50);
    assert_eq!(rounds.len(), 50);
    for ((stump, round), theirs) in stumps.iter().zip(rounds).zip(recorded["rounds"].as_array().unwrap()) {
        // Where two features split the rows alike, scikit-learn picks one at random; the error is the same.
        if theirs[0] == stump.feature {
            assert_close(stump.threshold, theirs[1].as_f64().unwrap(), 1e-9, "threshold");
        } else {
            let split = |feature: usize, threshold: f64| {
                examples.rows.iter().map(move |row| f64::from(row[feature] as f32) > threshold)
            };
            assert!(
                split(stump.feature, stump.threshold)
                    .eq(split(theirs[0].as_u64().unwrap() as usize, theirs[1].as_f64().unwrap()))
            );
        }
        assert_close(round.error, theirs[2].as_f64().unwrap(), 1e-9, "error");
    }
    let calls = |id: ForecasterId| run(id).directions.iter().map(|&call| call.is_up());
    assert!(agreement(calls(ForecasterId::BoostedStumps), &recorded["boosted_stumps"]) >= 0.99);

    let kernel = Kernel::new(&examples.rows);
    for case in recorded["svm"].as_array().unwrap() {
        let machine = block_on(svm::fit(&kernel, &examples.labels, |_| case[0].as_f64().unwrap()));
        let share = agreement(
            tested.clone().map(|bar| machine.decide(&kernel.against(&all.features(bar).unwrap())) > 0.0),
            &case[1],
        );
        println!("C = {}: {share}", case[0]);
        assert!(share >= 0.99 && machine.is_converged);
        assert!(case[0] != recorded["chosen_c"] || agreement(calls(ForecasterId::Svm), &case[1]) >= 0.99);
    }
}

fn board(series: Series, fragment: &str) -> Leaderboard {
    let (analysis, settings) = (analyse(series), settings(fragment));
    with_svms(&analysis, &settings);
    block_on(analysis.forecasts(&params(&settings), &Progress::default()))
}

#[test]
fn a_planted_non_linear_rule_is_learned_where_regression_fails() {
    // The price rises after a middling move in either direction, and falls after a small or a large one.
    let (mut random, mut close, mut step) = (fastrand::Rng::with_seed(1), 1000.0, 0.002_f64);
    let mut bar = || {
        let rises = (0.006..0.014).contains(&step.abs());
        let (open, size) = (close, [0.002, 0.01, 0.01, 0.02][random.usize(..4)] + 0.002 * random.f64());
        step = if rises { size } else { -size };
        close *= 1.0 + step;
        [open, open.max(close) * 1.001, open.min(close) * 0.999, close]
    };
    let board = board(daily((0..2000).map(|_| bar())), "folds=1&model_rows=1000");
    let accuracy = |id| board.standing(id).unwrap().accuracy().share().unwrap();
    let learned = [ForecasterId::Svm, ForecasterId::BoostedSvm, ForecasterId::BoostedStumps].map(accuracy);
    println!("{learned:?}, against {} for linear", accuracy(ForecasterId::Linear));
    assert!(learned.iter().all(|&accuracy| accuracy >= 0.9) && accuracy(ForecasterId::Linear) < 0.65);
}

#[test]
fn the_models_stay_at_chance_on_independent_bars() {
    let boards: Vec<Leaderboard> =
        (0..8).map(|seed| board(generate(2000, seed, |_| 0.5), "train=0.5&folds=1&model_rows=400")).collect();
    for id in MODELS {
        let pooled =
            boards.iter().map(|board| board.standing(id).unwrap().accuracy()).reduce(std::ops::Add::add).unwrap();
        // Three standard errors of 8,000 calls.
        assert!((pooled.share().unwrap() - 0.5).abs() < 0.017, "{id}: {pooled:?}");
    }
}

#[test]
fn the_models_refuse_prices_that_are_not_positive() {
    let board = board(daily(coarse_walk(1, 600).into_iter().map(|bar| bar.map(|price| price - 1000.0))), "");
    assert!(MODELS.iter().all(|&id| board.standing(id).is_none()));
    assert!(
        board.summary.refused.len() == 6
            && board.summary.refused.iter().all(|(_, reason)| reason == "It needs positive prices.")
    );
}

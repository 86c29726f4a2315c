//! Results cross to the page as postcard, and are reported and stored as JSON.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wickwise::analysis::detail::Selection;
use wickwise::analysis::pools::Pools;
use wickwise::analysis::preferences::Preferences;
use wickwise::analysis::{PrepareError, Preprocessing};
use wickwise::evaluate::leaderboard::Verdict;
use wickwise::forecast::ForecasterId;
use wickwise::patterns::classic::Signal;
use wickwise::series::Direction;
use wickwise::task::{Progress, block_on};

use crate::support::{analyse, coarse_walk, daily, params, settings};

#[track_caller]
fn assert_crosses<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
    assert_eq!(postcard::from_bytes::<T>(&postcard::to_vec(&value).unwrap()).unwrap(), value);
}

#[track_caller]
fn assert_stored_as<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T, expected: Value) {
    assert_eq!(json!(value), expected);
    assert_eq!(serde_json::from_value::<T>(expected).unwrap(), value);
    assert_crosses(value);
}

#[test]
fn ids_directions_and_dates_keep_their_released_spelling() {
    assert_stored_as(
        Verdict::Edge { forecaster: ForecasterId::BoostedSvm },
        json!({"edge": {"forecaster": "boosted_svm"}}),
    );
    let signal = Signal { direction: Direction::Down, is_confirmed: false };
    assert_stored_as(
        Selection::Classic { id: "CDLHARAMI".parse().unwrap(), signal },
        json!({"Classic": {"id": "CDLHARAMI", "signal": {"direction": -1, "is_confirmed": false}}}),
    );
    assert_stored_as(settings("from=2020-2-9").from, json!("2020-02-09"));
    let mut preferences = Preferences::default();
    preferences.grades.answer("moonshot", Direction::Up);
    assert_stored_as(
        preferences,
        json!({"terms": null, "source_weights": {}, "grades": {"moonshot": 1}, "saved_weights": null, "symbol_weights": [], "setups": []}),
    );
}

#[test]
fn results_and_errors_cross_to_the_page() {
    let (settings, progress) = (settings("folds=1&model_rows=100&to=2030-01-01"), Progress::default());
    // Prices around zero make the models refuse.
    for shift in [0.0, -1000.0] {
        let analysis = analyse(daily(coarse_walk(1, 300).into_iter().map(|bar| bar.map(|price| price + shift))));
        let mut pools = Pools::default();
        block_on(analysis.pool(&mut pools, &params(&settings), &progress));
        assert_crosses(pools);
        assert_crosses(block_on(analysis.run_slow(0, 1, &params(&settings), &progress)));
        assert_crosses(block_on(analysis.forecasts(&params(&settings), &progress)));
        assert_crosses(block_on(analysis.classic(&params(&settings))));
    }
    let mut preprocessing = Preprocessing::new(&settings);
    preprocessing.clock = wickwise::clock::Clock::of(wickwise::clock::Market::Tokyo);
    assert_crosses(preprocessing);
    assert_crosses(PrepareError::NoBarsInRange { symbol: "A".into(), first: 0.0, last: 1.0 });
}

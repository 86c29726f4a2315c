//! Real files, and the reference figures that come with them.

use serde_json::Value;
use wickwise::evaluate::leaderboard::Leaderboard;
use wickwise::forecast::ForecasterId;
use wickwise::import::{Input, Source};
use wickwise::note::{Repair, Topic};
use wickwise::settings::Settings;
use wickwise::task::{Progress, block_on};

use crate::support::{
    analyse_source, assert_close, bytes, corpus, json, options, params, read_with, report, settings, source, sources,
};

fn forecasts(source: Source, settings: &Settings) -> Leaderboard {
    block_on(analyse_source(source, settings).forecasts(&params(settings), &Progress::default()))
}

fn find(list: &Value, is_wanted: impl Fn(&Value) -> bool) -> &Value {
    list.as_array().unwrap().iter().find(|entry| is_wanted(entry)).unwrap()
}

#[test]
#[ignore = "needs WICKWISE_CORPUS"]
fn the_reference_series_gives_every_letter_record_and_forecast_count() {
    let expected = json(corpus("amzn/expected.json"));
    for file in ["amzn/yahoo-download-6dp.csv", "amzn/yfinance-full-precision.csv"] {
        let report =
            |fragment| report(analyse_source(source(bytes(corpus(file))), &settings(fragment)), &settings(fragment));
        let mined = report("train=0.96");
        ["bars", "train_bars", "segments", "letters"]
            .iter()
            .for_each(|field| assert_eq!(mined[field], expected[field]));
        assert_eq!(mined["patterns"].as_array().unwrap().len(), 58);
        for record in expected["patterns"].as_array().unwrap() {
            let ours = find(&mined["patterns"], |ours| {
                (&ours["pattern"], &ours["trend"]) == (&record["pattern"], &record["trend"])
            });
            for (field, value) in record.as_object().unwrap().iter().filter(|(_, value)| value.is_number()) {
                assert_close(ours[field].as_f64().unwrap(), value.as_f64().unwrap(), 1e-12, field);
            }
        }
        for (fragment, forecasters) in expected["forecasts"].as_object().unwrap() {
            let report = report(fragment);
            for (id, counts) in forecasters.as_object().unwrap() {
                let ours = find(&report["forecasters"], |ours| ours["id"] == **id);
                ["hits", "misses", "flat"]
                    .iter()
                    .for_each(|field| assert_eq!(ours[field], counts[field], "{id} at {fragment}"));
            }
        }
    }
}

#[test]
#[ignore = "needs WICKWISE_CORPUS"]
fn the_reference_series_gives_the_figures_of_placement_and_tolerance() {
    let amazon = || source(bytes(corpus("amzn/yahoo-download-6dp.csv")));
    let board = forecasts(amazon(), &Settings::default());
    let placed = board.standing(ForecasterId::PlacementWeighted).unwrap();
    assert_eq!((placed.hits, placed.misses), (54, 50));

    let tolerant = settings("tolerance=0.1&train=0.96");
    let report = report(analyse_source(amazon(), &tolerant), &tolerant);
    assert!(report["letters"].as_str().unwrap().starts_with("hdeeaeeiifieabbfibch"));
    assert_eq!(report["patterns"].as_array().unwrap().len(), 121);
}

#[test]
#[ignore = "needs WICKWISE_CORPUS"]
fn every_export_has_its_outcome_and_figures() {
    let settings = settings("adjust=off");
    for expected in json(corpus("exports/expected.json")).as_array().unwrap() {
        let name = expected["file"].as_str().unwrap();
        let (inputs, mut options) = ([Input::new(name, bytes(corpus("exports").join(name)))], options());
        if expected["outcome"] == "asks" {
            let question = read_with(&inputs, &options).unwrap_err();
            options.answers.push(question.answer(question.choices[question.preselected].parse_options.clone()));
        }
        let imported = read_with(&inputs, &options).unwrap_or_else(|question| panic!("{question}"));
        let symbols = expected["symbols"]
            .as_object()
            .map_or(usize::from(expected["outcome"] != "refused"), |symbols| symbols.len());
        assert_eq!(imported.sources.len(), symbols, "{name}");
        for source in imported.sources {
            let figures = expected["symbols"].get(&source.about.name).unwrap_or(expected);
            let ours = report(analyse_source(source.clone(), &settings), &settings);
            ["first", "last"].iter().for_each(|field| assert_eq!(ours[field], figures[field], "{name}"));
            let figures = figures.get("without_filler").unwrap_or(figures);
            assert_eq!(ours["bars"], figures["bars"], "{name}");
            assert_close(ours["close_sum"].as_f64().unwrap(), figures["close_sum"].as_f64().unwrap(), 1e-9, name);
            for skipped in expected["skipped"].as_array().unwrap() {
                assert!(
                    source.about.notes.iter().flat_map(|note| &note.lines).any(|&line| skipped["line"] == line),
                    "{name}: {skipped}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs WICKWISE_CORPUS"]
fn live_is_calibrated_on_daily_series_and_beats_the_baseline_on_hourly_bitcoin() {
    let (mut excess, mut moves) = (0.0, 0.0);
    for file in corpus("daily").read_dir().unwrap() {
        let board = forecasts(source(bytes(file.unwrap().path())), &Settings::default());
        let (seen, brier) = (f64::from(board.summary.test_rises.seen), |id| board.standing(id).unwrap().brier.unwrap());
        (excess, moves) = (excess + (brier(ForecasterId::Live) - brier(ForecasterId::Majority)) * seen, moves + seen);
    }
    assert!(excess / moves <= 0.002, "{}", excess / moves);
    let hourly = forecasts(source(bytes(corpus("intraday/BTCUSDT-1h.csv"))), &Settings::default());
    assert!(hourly.standing(ForecasterId::Live).unwrap().beats_baseline);
}

#[test]
#[ignore = "needs WICKWISE_CORPUS"]
fn the_papers_protocol_gives_the_reference_hits_on_200_stocks() {
    let settings = settings("train=0.96&folds=1");
    let boards: Vec<_> =
        sources(bytes(corpus("csi-200.zip"))).into_iter().map(|source| forecasts(source, &settings)).collect();
    let hits = |id| boards.iter().map(|board| board.standing(id).unwrap().hits).sum::<u32>();
    let ids = [
        ForecasterId::SubsequencePacc,
        ForecasterId::SubsequenceWeighted,
        ForecasterId::SimilarityPacc,
        ForecasterId::SimilarityWeighted,
        ForecasterId::PlacementWeighted,
        ForecasterId::Majority,
    ];
    assert_eq!(ids.map(hits), [1897, 1935, 1984, 1969, 1940, 2042]);
}

#[test]
#[ignore = "needs WICKWISE_CORPUS"]
fn real_series_need_a_small_part_of_the_work_that_mining_allows() {
    for file in ["daily", "intraday"].into_iter().flat_map(|folder| corpus(folder).read_dir().unwrap()) {
        let analysis = analyse_source(source(bytes(file.unwrap().path())), &Settings::default());
        let steps = block_on(wickwise::patterns::mine::mine(&[analysis.encoded()])).unwrap().steps;
        assert!(steps < 4_000_000, "{steps} steps for {} bars", analysis.series.len());
    }
}

#[test]
#[ignore = "needs WICKWISE_CORPUS"]
fn no_real_row_is_taken_for_a_slip() {
    let folders =
        ["amzn", "daily", "intraday", "exports", "news", "experts"].map(|folder| corpus(folder).read_dir().unwrap());
    let files = folders.into_iter().flatten().map(|file| file.unwrap().path()).chain([corpus("csi-200.zip")]);
    let mut bars = 0;
    for file in files {
        let Ok(imported) = read_with(&[Input::new("file", bytes(&file))], &options()) else { continue };
        bars += imported.sources.iter().map(|source| source.series.len()).sum::<usize>();
        for note in imported.sources.iter().flat_map(|source| &source.about.notes) {
            let Some(Topic::Repair { repair, .. }) = note.topic else { continue };
            let is_expected = match repair {
                Repair::Filler => file.ends_with("dukascopy.csv"),
                Repair::Wild | Repair::Unit | Repair::StrayDate => false,
                Repair::Zeros | Repair::Duplicate | Repair::Widened => true,
            };
            assert!(is_expected, "{}: {}", file.display(), note.text);
        }
    }
    assert!(bars > 300_000, "{bars}");
}

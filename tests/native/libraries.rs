//! Agreement with SciPy, statsmodels and TA-Lib's Python wheel, from answers recorded by the scripts in `fixtures`.

use serde_json::Value;
use wickwise::patterns::classic::CATALOGUE;
use wickwise::series::{Series, indicators};
use wickwise::stats::{Rate, benjamini_hochberg, binomial_test, holm, mcnemar};

use crate::support::{assert_close, bytes, corpus, json, source};

#[test]
fn intervals_and_p_values_agree_with_scipy_and_statsmodels() {
    let recorded = json("tests/fixtures/statistics.json");
    let cases = |name: &str| serde_json::from_value::<Vec<Vec<f64>>>(recorded[name].clone()).unwrap();
    let rate = |case: &[f64]| Rate { hits: case[0] as u32, seen: case[1] as u32 };
    for case in cases("wilson") {
        let (low, high) = rate(&case).interval().unwrap();
        assert!((low - case[2]).abs() < 1e-12 && (high - case[3]).abs() < 1e-12, "{case:?}");
    }
    cases("binomial")
        .iter()
        .for_each(|case| assert_close(binomial_test(rate(case), case[2]), case[3], 1e-6, &format!("{case:?}")));
    cases("mcnemar")
        .iter()
        .for_each(|case| assert_close(mcnemar(case[0] as u32, case[1] as u32), case[2], 1e-9, "McNemar"));
    let corrections = cases("corrections");
    for (ours, theirs) in
        [benjamini_hochberg(&corrections[0]), holm(&corrections[0])].concat().iter().zip(corrections[1..].concat())
    {
        assert_close(*ours, theirs, 1e-12, "correction");
    }
}

fn assert_equals_talib(series: &Series, recorded: &Value) {
    assert_eq!(recorded["patterns"].as_object().unwrap().len(), CATALOGUE.len());
    for classic in &CATALOGUE {
        let (first, results) = classic.results(series);
        let checksum: i64 =
            results.iter().zip(first as i64 + 1..).map(|(&result, place)| i64::from(result) * place * place).sum();
        let hits = classic.hits(series).unwrap();
        assert_eq!(recorded["patterns"][classic.id], serde_json::json!([hits.len(), checksum]), "{}", classic.id);
        assert!(
            hits.iter().all(|hit| classic.signals().contains(&hit.signal())),
            "{} has a signal with no row",
            classic.id
        );
    }
    let closes = &series.close;
    let mut lines = vec![indicators::ema(closes, 9), indicators::sma(closes, 50)];
    lines.extend(indicators::bollinger(closes, 20));
    lines.extend([indicators::rsi(closes, 14), indicators::rate_of_change(closes, 10)]);
    lines.extend(indicators::macd(closes, 12, 26, 9));
    lines.extend([indicators::atr(series, 14), indicators::adx(series, 14)]);
    lines.extend(indicators::stochastic(series, [14, 3, 5]));
    lines.push(indicators::obv(series));
    for (index, line) in lines.iter().enumerate() {
        assert_eq!(recorded["lines"][index][0], line.iter().take_while(|value| value.is_nan()).count());
        let sum: f64 = line
            .iter()
            .zip(1..)
            .filter(|(value, _)| !value.is_nan())
            .map(|(value, place)| value.abs() * f64::from(place))
            .sum();
        assert_close(sum, recorded["lines"][index][1].as_f64().unwrap(), 1e-11, "indicator");
    }
}

#[test]
fn classic_patterns_and_indicators_equal_talib_on_the_sample() {
    assert_equals_talib(
        &source(bytes("static/samples/sp500.csv")).series,
        &json("tests/fixtures/talib.json")["sample"],
    );
}

#[test]
#[ignore = "needs WICKWISE_CORPUS"]
fn classic_patterns_and_indicators_equal_talib_on_three_series() {
    for name in ["daily/YHOO.csv", "daily/BVSP.csv", "intraday/SPY-1h.csv"] {
        assert_equals_talib(&source(bytes(corpus(name))).series, &json("tests/fixtures/talib.json")[name]);
    }
}

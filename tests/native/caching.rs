//! What an analysis has cached must never show in its results.

use std::rc::Rc;

use wickwise::analysis::params::SvmParams;
use wickwise::analysis::{Analysis, Preprocessing};
use wickwise::settings::{Setting, Settings, pairs};
use wickwise::task::{Progress, block_on};

use crate::forecasts::headlines_and_ratings;
use crate::support::{analyse, coarse_walk, daily, params, report, settings, with_news, with_svms};

const BASE: &str = "train=0.6&folds=2&model_rows=100&rating_horizon=7";

/// Another value for every setting.
const CHANGES: &str = "train=0.7&gap=0.9&tail=0.1&prior=30&min=4&tolerance=0.1&window=3&folds=3&horizon=4&cost=40&trading=long_short&\
    adjust=off&timeframe=1w&from=2020-02-01&to=2020-10-01&trend_filter=off&ema_period=20&model_rows=130&svm_c=shah&\
    news_lookback=3&news_horizon=4&news_threshold=0.3&rating_horizon=2&setup=doji&setup_name=Mine&side=short&hold=2&\
    stop=1&target={1,2}";

fn cold() -> Rc<Analysis> {
    let [headlines, ratings] = headlines_and_ratings(1, 0..400);
    let files = [format!("Date,Source,Headline\n{headlines}"), format!("Date,Firm,Grade\n{ratings}")];
    Rc::new(with_news(analyse(daily(coarse_walk(1, 400))), &files, Default::default()))
}

/// The reasons for one call of each forecaster, which come from models that are cached apart from the runs.
fn explanations(analysis: &Analysis, settings: &Settings) -> Vec<String> {
    let runs = block_on(analysis.forecaster_runs(&params(settings), &Progress::default()));
    runs.iter()
        .map(|run| format!("{:?}", block_on(analysis.explain_call(run.description.id, 390, &params(settings)))))
        .collect()
}

#[test]
fn a_warm_report_equals_a_cold_one_after_a_change_of_any_setting() {
    let names = Setting::ALL.iter().map(|setting| setting.name());
    assert!(names.eq(pairs(CHANGES).map(|(name, _)| name)), "every setting needs a value in CHANGES");
    let (base, warm) = (settings(BASE), cold());
    with_svms(&warm, &base);
    let first = report(warm.clone(), &base);

    for (name, value) in pairs(CHANGES) {
        let changed = settings(&format!("{BASE}&{name}={value}"));
        // These settings choose other bars, which takes a new analysis.
        if Preprocessing::new(&changed) != Preprocessing::new(&base) {
            continue;
        }
        let (cold, svms_still_apply) = (cold(), SvmParams::from(&changed) == SvmParams::from(&base));
        if svms_still_apply {
            with_svms(&cold, &changed);
        }
        let after = report(warm.clone(), &changed);
        assert!(after == report(cold.clone(), &changed), "{name} left a stale result");
        assert_eq!(explanations(&warm, &changed), explanations(&cold, &changed), "{name}");
        let has_svm = after["forecasters"].as_array().unwrap().iter().any(|standing| standing["id"] == "svm");
        assert_eq!(has_svm, svms_still_apply, "{name}");
        assert!(report(warm.clone(), &base) == first, "changing {name} back left a stale result");
    }
}

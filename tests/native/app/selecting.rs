//! What is selected and in view, and what the side panel shows.

use wickwise::analysis::detail::Selection;
use wickwise::app::memory::Tab;
use wickwise::app::{ChosenFile, Event, jobs};
use wickwise::forecast::ForecasterId;
use wickwise::series::Direction;
use wickwise::series::time::DAY;
use wickwise::settings::Tab as View;

use super::user::{User, device, new_tab, reload, set};
use crate::support::{clean_rows, table};

fn prices(name: &str, seed: u64, bars: usize) -> ChosenFile {
    ChosenFile::new(name, table(&clean_rows(seed, bars)).into_bytes())
}

fn best(tab: &Tab) -> Option<Selection> {
    let row = tab.state.jobs.output::<jobs::Table>().unwrap().rows[0].clone();
    Some(Selection::Letters { pattern: row.pattern, trend: row.trend, unbroken: false })
}

#[test]
fn the_best_record_is_selected_until_the_user_chooses_or_clears() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.choose([prices("A.csv", 1, 600)]);
    let first = tab.state.selection();
    assert!(first == best(&tab) && !tab.state.jobs.output::<jobs::Detail>().unwrap().matches.is_empty());
    assert!(!tab.state.link().fragment().contains("select"));

    tab.act(set("min", "100"));
    assert!(tab.state.selection() == best(&tab) && tab.state.selection() != first);
    tab.act(Event::StepTo(0));
    let followed = tab.state.selection();
    tab.act(set("min", "1"));
    assert_eq!(tab.state.selection(), followed);

    tab.act(Event::Select(None));
    let mut tab = reload(&device, tab);
    assert_eq!(tab.state.selection(), None);
    tab.choose([prices("B.csv", 2, 500)]);
    assert_eq!(tab.state.selection(), best(&tab));
}

#[test]
fn the_side_panel_shows_what_was_selected_last_and_a_double_click_selects_nothing() {
    let mut tab = new_tab(&device());
    tab.choose([prices("A.csv", 1, 600)]);
    tab.act(Event::select_letters("ae".into(), Direction::Up, true));
    let chosen = tab.state.selection();
    tab.act(Event::ShowTab(View::Forecast));
    assert!(!tab.state.is_pattern_in_front() && tab.state.forecaster() == ForecasterId::PlacementWeighted);

    tab.act(Event::ClickBar(300));
    assert!(tab.state.is_pattern_in_front() && tab.state.selection() != chosen);
    tab.act(Event::TakeBackClick);
    assert!(!tab.state.is_pattern_in_front() && tab.state.selection() == chosen);

    tab.act(Event::ClickBar(300));
    tab.act(Event::ChooseForecaster(ForecasterId::Live));
    assert!(!tab.state.is_pattern_in_front());
}

#[test]
fn another_timeframe_keeps_the_dates_in_view() {
    let mut tab = new_tab(&device());
    tab.choose([prices("A.csv", 1, 3000)]);
    let middle = |tab: &Tab| {
        let bars = tab.state.place().range.clone()?.bars;
        Some(tab.state.shown().unwrap().bars.time((bars.start + bars.end) / 2))
    };
    tab.act(Event::Viewed { bars: 500..620, has_moved: true });
    let before = middle(&tab).unwrap();
    for timeframe in ["1w", "1mo", "file"] {
        tab.act(set("timeframe", timeframe));
        assert!((middle(&tab).unwrap() - before).abs() < 45.0 * DAY, "{timeframe}");
    }
    tab.act(Event::Viewed { bars: 2900..3000, has_moved: true });
    tab.act(set("timeframe", "1w"));
    assert_eq!(middle(&tab), None, "the latest bars stay the latest");
}

#[test]
fn a_selected_svm_is_run_again_when_its_settings_change() {
    let mut tab = new_tab(&device());
    tab.choose([prices("A.csv", 1, 250)]);
    let has_svm = |tab: &Tab| tab.state.jobs.output::<jobs::Forecasts>().unwrap().standing(ForecasterId::Svm).is_some();
    tab.act(Event::RunSvms(true));
    tab.act(set("model_rows", "150"));
    assert!(!has_svm(&tab));
    tab.act(Event::RunSvms(true));
    tab.act(Event::ChooseForecaster(ForecasterId::Svm));
    tab.act(set("model_rows", "100"));
    assert!(has_svm(&tab));
}

#[test]
fn steadiness_over_all_symbols_is_the_sum_of_their_own() {
    let mut tab = new_tab(&device());
    tab.choose([prices("A.csv", 1, 600), prices("B.csv", 2, 700)]);
    tab.act(set("tab", "compare"));
    tab.act(set("all_symbols", "on"));
    let (pooled, report) = (tab.state.jobs.output::<jobs::Steadiness>().unwrap(), tab.report());
    let own = |symbol: usize, ranking: usize| {
        report["symbols"][symbol]["comparison"]["survivors"][ranking].as_u64().unwrap() as u32
    };
    assert_eq!(pooled.sum.survivors, [0, 1, 2, 3, 4].map(|ranking| own(0, ranking) + own(1, ranking)));
    assert_eq!((pooled.sum.contenders, pooled.symbols.iter().sum::<u32>()), (20, 2));
}

#[test]
fn the_folded_leaderboard_has_the_lead_rule_one_of_each_family_and_the_baseline() {
    let mut tab = new_tab(&device());
    tab.act(Event::OpenHosted(vec!["synthetic".into()]));
    let board = tab.state.jobs.output::<jobs::Forecasts>().unwrap();
    let ids: Vec<ForecasterId> = board.leaders().iter().map(|standing| standing.id).collect();
    assert_eq!((ids.len(), ids[0], ids[5]), (6, ForecasterId::PlacementWeighted, ForecasterId::Majority));
    assert!(ids.contains(&tab.state.forecaster()) && board.standing(tab.state.forecaster()).unwrap().beats_baseline);
}

//! Building, testing and keeping setups, and counting the tries.

use std::rc::Rc;

use wickwise::app::jobs::export::ExportRequest;
use wickwise::app::memory::Tab;
use wickwise::app::offers::OfferAnswer;
use wickwise::app::workspace::PreferenceChange;
use wickwise::app::{ChosenFile, Event, jobs};
use wickwise::export::Sheet;
use wickwise::series::Direction;
use wickwise::settings::{Setting, Setup, Spelled};
use wickwise::setups::verdict::Verdict;

use super::files::{Market, date, file};
use super::user::{User, bytes_of, device, new_tab, other_device, reload, set, set_terms, wait_for};
use crate::support::{clean_rows, table};

fn prices(name: &str, seed: u64) -> ChosenFile {
    file(name, table(&clean_rows(seed, 600)))
}

fn setup(fragment: &str) -> Rc<Setup> {
    Setup::read(fragment).unwrap().into()
}

fn test(fragment: &str) -> Event {
    Event::TestSetup(setup(fragment))
}

/// The variants in the family, and how many tries have been uncovered.
fn counts(tab: &Tab) -> (usize, usize) {
    let uncovered = tab.state.workspace.contents.tries.iter().filter(|tried| tried.is_uncovered).count();
    (tab.state.jobs.output::<jobs::SetupTest>().unwrap().result.family, uncovered)
}

#[test]
fn building_is_free_and_every_test_counts_for_good() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.choose([prices("A.csv", 1), prices("B.csv", 2)]);
    tab.act(set("tab", "setups"));
    tab.act(Event::EditSetup(Setting::Setup, "close > open and weekday == 1".into()));
    let rises = |step| {
        clean_rows(1, 480)
            .iter()
            .step_by(step)
            .filter(|row| row[4].parse::<f64>().unwrap() > row[1].parse().unwrap())
            .count()
    };
    assert_eq!(*tab.state.jobs.output::<jobs::Funnel>().unwrap(), [rises(1), rises(5)]);
    tab.act(test("setup=hamer"));
    let mut tab = reload(&device, tab);
    assert!(&*tab.state.draft().text == "hamer" && tab.state.workspace.contents.tries.is_empty());

    for fragment in ["setup=close > open", "setup=close < open&hold={1,2}", "setup=close > open&setup_name=Again"] {
        tab.act(test(fragment));
    }
    assert_eq!(counts(&tab), (3, 0));
    tab.act(Event::RemoveSymbol(tab.id("B")));
    tab.act(test("setup=doji"));
    tab.act(Event::Undo);
    tab.act(Event::ResetSettings);
    let mut tab = reload(&device, tab);
    assert_eq!(counts(&tab), (6, 0), "two setups were shown on A alone, and one of them on A of two");
    tab.act(Event::ShowSymbol(tab.id("B")));
    tab.act(set("train", "0.7"));
    assert_eq!(counts(&tab), (8, 0));

    tab.choose([prices("C.csv", 3)]);
    assert!(tab.state.draft().is_blank() && tab.state.workspace.contents.tries.is_empty());
    tab.choose([prices("A.csv", 1), prices("B.csv", 2)]);
    assert_eq!(counts(&tab), (8, 0));
}

#[test]
fn the_test_part_stays_covered_until_it_is_asked_for_or_exported() {
    let mut tab = new_tab(&device());
    tab.choose([prices("A.csv", 1)]);
    let last_bar = |tab: &Tab| {
        let trades = tab.state.jobs.output::<jobs::ChartTrades>().unwrap();
        let listed = tab.state.jobs.output::<jobs::TradeList>().unwrap().trades[0].trade;
        assert_eq!(trades.as_ref().unwrap().trades.last(), Some(&listed));
        listed.last
    };
    tab.act(test("setup=close > 0"));
    assert_eq!((last_bar(&tab), counts(&tab)), (479, (1, 0)));
    tab.act(Event::Uncover);
    assert_eq!((last_bar(&tab), counts(&tab)), (599, (1, 1)));
    tab.act(test("setup=close > 1"));
    assert_eq!((last_bar(&tab), counts(&tab)), (479, (2, 1)));

    let csv = bytes_of(&tab.download(Event::Export(ExportRequest { sheet: Some(Sheet::Trades), runs_svms: false })));
    assert_eq!((String::from_utf8(csv).unwrap().lines().count(), counts(&tab)), (1 + 475 + 115, (2, 2)));
    tab.act(test("setup=close > 2"));
    assert_eq!((tab.report()["setup"]["variants"][0]["test"]["trades"].as_u64(), counts(&tab)), (Some(115), (3, 3)));
}

#[test]
fn tries_and_the_setup_outlast_newer_bars_and_travel_in_a_workspace_and_a_link() {
    let (market, device) = (Market::new(1, 80.0, 500), device());
    let mut tab = new_tab(&device);
    tab.choose([market.file("ACME.csv", 0..400)]);
    tab.act(test("setup=doji"));
    tab.act(test("setup=close %2B 1 > open and \"a%26b\" == 1 or 1&setup_name=#1 = 100%25"));
    assert!(
        tab.state.jobs.output::<jobs::SetupTest>().unwrap().result.setup == *setup("setup=doji"),
        "there is no such column"
    );
    let own = "setup=close %2B 1 >= open&setup_name=a %26 b #1 = 100%25&stop={1,2}&side=short";
    tab.act(test(own));
    tab.choose([market.file("ACME.csv", 350..500)]);
    tab.act(Event::AnswerOffer(OfferAnswer::Join));
    assert_eq!((tab.state.bar_count(), counts(&tab).0, tab.state.draft()), (500, 3, *setup(own)));

    let (report, saved) = (tab.report(), tab.download(Event::SaveWorkspace));
    let mut other = new_tab(&other_device());
    other.act(Event::OpenWorkspaceFile(saved));
    assert!(other.report()["setup"] == report["setup"] && report["setup"]["name"] == "a & b #1 = 100%");

    let mut linked = new_tab(&other_device());
    linked.act(Event::FollowLink(tab.state.link().fragment()));
    linked.choose([market.file("ACME.csv", 0..500)]);
    assert_eq!((counts(&linked).0, linked.state.draft()), (2, *setup(own)));
}

#[test]
fn a_saved_setup_is_there_for_other_files_and_tabs_and_forgetting_it_can_be_undone() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.choose([prices("A.csv", 1)]);
    for fragment in ["setup=doji&setup_name=Mine", "setup=hammer&setup_name=Mine ", "setup=hamer&setup_name=Broken"] {
        tab.act(Event::LoadSetup(setup(fragment)));
        tab.act(Event::SaveSetup);
    }
    let texts = |tab: &Tab| tab.state.saved_setups().iter().map(|saved| saved.setup.text.spell()).collect::<Vec<_>>();
    let mut other = new_tab(&device);
    other.choose([prices("B.csv", 2)]);
    assert!(texts(&tab) == ["hammer"] && texts(&other) == ["hammer"]);
    tab.act(Event::ChangePreference(PreferenceChange::Setup("Mine".into(), None)));
    assert!(texts(&tab).is_empty());
    tab.act(Event::Undo);
    assert_eq!(texts(&reload(&device, tab)), ["hammer"]);
}

#[test]
fn a_signal_column_is_offered_and_one_that_knows_the_future_is_called_so() {
    for (lag, is_too_good) in [(1, true), (0, false)] {
        let mut text = String::from("Symbol,Date,Open,High,Low,Close,signal\n");
        for (name, market) in [("A", Market::new(1, 80.0, 701)), ("B", Market::new(2, 50.0, 701))] {
            for bar in 1..700 {
                let signal = u8::from(market.0[bar + lag] > market.0[bar + lag - 1]);
                text += &format!("{name},{},{},{signal}\n", date(bar), market.prices(bar));
            }
        }
        let mut tab = new_tab(&device());
        tab.choose([file("both.csv", text)]);
        tab.act(set("all_symbols", "on"));
        tab.act(Event::TestSetup(tab.state.offered_column().unwrap().1.into()));
        let outcome = tab.state.jobs.output::<jobs::SetupTest>().unwrap();
        let verdict = if is_too_good { Verdict::Passed } else { Verdict::Chance };
        assert_eq!((outcome.result.may_know_future, outcome.variant().judgement.verdict), (is_too_good, verdict));
        assert!(outcome.summary.symbols.len() == 2 && tab.state.offered_column().is_none());
    }
}

#[test]
fn news_counts_from_the_close_after_it() {
    let mut tab = new_tab(&device());
    let headlines = format!("Date,Headline\n{} 23:00:00Z,Profit surges to a record\n", date(100));
    tab.choose([prices("A.csv", 1)]);
    tab.act(test("setup=news > 0"));
    assert!(tab.state.checked(&tab.state.draft()).is_err());
    tab.add([file("news.csv", headlines)]);
    tab.act(test("setup=news > 0"));
    let trades = tab.state.jobs.output::<jobs::ChartTrades>().unwrap();
    let marked = tab.state.jobs.output::<jobs::News>().unwrap().marks[0].0;
    assert!(marked > 100 && trades.as_ref().unwrap().trades.iter().map(|trade| trade.signal).eq([marked]));
}

#[test]
fn the_caution_counts_the_tries_that_change_a_call_and_lasts() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.choose([prices("A.csv", 1)]);
    for (name, value) in [("tab", "forecast"), ("cost", "9"), ("trading", "long_short"), ("hold", "3")] {
        tab.act(set(name, value));
    }
    assert_eq!(tab.state.tuned(), None);
    for rows in ["200", "300", "200", "2000"] {
        tab.act(set("model_rows", rows));
    }
    assert_eq!(reload(&device, tab).state.tuned(), Some((2, vec!["“Row cap”".into()])));
}

#[test]
fn an_untested_draft_that_is_replaced_can_be_had_back() {
    let mut tab = new_tab(&device());
    tab.choose([prices("A.csv", 1)]);
    for replace in [Event::LoadSetup(Setup::default().into()), test("setup=hammer")] {
        tab.act(Event::EditSetup(Setting::Setup, "doji".into()));
        tab.act(replace);
        tab.act(Event::Undo);
        assert_eq!(&*tab.state.draft().text, "doji");
    }
    tab.act(Event::TestSetup(tab.state.draft().into()));
    assert_eq!(tab.state.undo.last(), None);
}

#[test]
fn a_pass_that_does_worse_is_no_support_for_trading() {
    let mut tab = new_tab(&device());
    let zigzag = Market((0..900).map(|bar| 100.0 + f64::from(bar % 2) * 3.0 + f64::from(bar % 7) / 10.0).collect());
    tab.choose([zigzag.file("A.csv", 0..900)]);
    for (side, words, is_support) in
        [("long", "wrong way, not yet confirmed", false), ("short", "passed, not yet confirmed", true)]
    {
        tab.act(test(&format!("setup=close > close[1]&hold=1&side={side}")));
        let judgement = tab.state.jobs.output::<jobs::SetupTest>().unwrap().variant().judgement;
        assert_eq!((judgement.words(), judgement.support() > 0), (words, is_support));
    }
}

#[test]
fn dropping_a_symbol_and_changing_what_the_news_says_are_tries() {
    let mut tab = new_tab(&device());
    tab.choose([prices("A.csv", 1), prices("B.csv", 2), prices("C.csv", 3)]);
    tab.act(set("all_symbols", &true.spell()));
    tab.act(test("setup=doji"));
    for (name, tries) in [("B", 2), ("C", 3), ("B", 3)] {
        tab.act(Event::RemoveSymbol(tab.id(name)));
        assert_eq!(counts(&tab).0, tries, "without {name}");
        tab.act(Event::Undo);
    }
    tab.act(Event::Uncover);
    tab.act(Event::RemoveSymbol(tab.id("B")));
    tab.add([prices("B.csv", 2)]);
    assert_eq!(counts(&tab), (3, 1), "with B back, it is the first try again");
    assert!(tab.state.jobs.output::<jobs::SetupTest>().unwrap().result.uses_test_part);
    tab.add([file("news.csv", format!("Date,Headline\n{} 23:00:00Z,Profit surges\n", date(100)))]);
    tab.act(set("tab", "setups"));
    tab.act(set("news_lookback", "7"));
    assert_eq!(counts(&tab).0, 3, "this setup reads no news");
    tab.act(test("setup=news > 0"));
    tab.act(Event::Uncover);
    tab.act(set("news_lookback", "9"));
    tab.act(set_terms("profit"));
    assert_eq!(counts(&tab), (6, 2));
    assert!(!tab.state.jobs.output::<jobs::SetupTest>().unwrap().result.uses_test_part);
    tab.add([file("ratings.csv", format!("Date,Firm,Grade\n{},Acme,Gem\n", date(100)))]);
    for meaning in [Direction::Up, Direction::Down] {
        tab.act(Event::ChangePreference(PreferenceChange::GradeMeanings(vec![("gem".into(), meaning)])));
        tab.act(set("tab", "setups"));
    }
    assert_eq!(counts(&tab).0, 8, "each meaning of the grade is a try");
}

#[test]
fn a_second_tabs_tries_count_also_in_a_workspace_that_was_sent() {
    let (mut sender, device) = (new_tab(&other_device()), device());
    sender.choose([prices("A.csv", 1)]);
    let mut tab = new_tab(&device);
    tab.act(Event::OpenWorkspaceFile(sender.download(Event::SaveWorkspace)));
    let mut other = new_tab(&device);
    tab.act(test("setup=doji"));
    wait_for([&mut tab, &mut other]);
    other.act(test("setup=hammer"));
    assert_eq!(counts(&other).0, 2);
}

#[test]
fn a_look_at_one_symbols_test_part_does_not_uncover_that_of_a_larger_market() {
    let mut tab = new_tab(&device());
    tab.choose([prices("A.csv", 1)]);
    tab.act(test("setup=doji"));
    tab.act(Event::Uncover);
    tab.choose([prices("A.csv", 1), prices("B.csv", 2)]);
    tab.act(set("all_symbols", &true.spell()));
    tab.act(test("setup=doji"));
    assert!(!tab.state.jobs.output::<jobs::SetupTest>().unwrap().result.uses_test_part);
}

#[test]
fn neither_an_undo_of_something_else_nor_a_link_loses_the_draft() {
    let mut tab = new_tab(&device());
    tab.choose([prices("A.csv", 1)]);
    tab.act(Event::Rename(tab.id("A"), "B".into()));
    tab.act(Event::EditSetup(Setting::Setup, "hammer".into()));
    tab.act(Event::Undo);
    assert_eq!((tab.names(), &*tab.state.draft().text), (vec!["A".into()], "hammer"));
    tab.act(Event::FollowLink("setup=doji".into()));
    assert_eq!(&*tab.state.draft().text, "doji");
    tab.act(Event::Undo);
    assert_eq!(&*tab.state.draft().text, "hammer");
}

#[test]
fn another_variant_of_a_saved_setup_can_be_saved() {
    let mut tab = new_tab(&device());
    tab.choose([prices("A.csv", 1)]);
    tab.act(test("setup=rsi(close, 14) < {40, 45}&setup_name=Dip"));
    for variant in [0, 1] {
        tab.act(Event::ChooseVariant(variant));
        assert!(!tab.state.is_draft_saved());
        tab.act(Event::SaveSetup);
        assert_eq!(tab.state.saved_setups().iter().map(|saved| saved.variant).collect::<Vec<_>>(), [variant]);
    }
}

#[test]
fn the_lead_that_would_be_found_is_that_of_the_comparison_shown() {
    let mut tab = new_tab(&device());
    tab.choose((0..10).map(|seed| prices(&format!("S{seed}.csv"), seed)).collect::<Vec<_>>());
    tab.act(set("all_symbols", &true.spell()));
    // All symbols fire on the same days, so against each other they differ by nothing.
    tab.act(test("setup=weekday == 1"));
    let judgement = tab.state.jobs.output::<jobs::SetupTest>().unwrap().variant().judgement;
    assert_eq!(judgement.verdict, Verdict::Chance);
    assert!(judgement.detectable_lead.unwrap() > judgement.lead().unwrap().value().abs());
}

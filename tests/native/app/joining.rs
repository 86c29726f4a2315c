//! Offers to join files, and the bars that come of them.

use wickwise::app::memory::Tab;
use wickwise::app::offers::OfferAnswer;
use wickwise::app::{ChosenFile, Event, JoinDoubt};
use wickwise::series::time::{self, DAY, HOUR};

use super::files::{Market, START, date, file, headlines, prices, weekday};
use super::user::{User, assert_closes, device, new_tab, other_device, reload, wait_for};
use crate::support::{bytes, corpus, gzip};

const JOIN: Event = Event::AnswerOffer(OfferAnswer::Join);

fn market() -> Market {
    Market::new(1, 80.0, 120)
}

fn news(name: &str, count: usize) -> ChosenFile {
    file(name, headlines(&vec![name; count]))
}

/// Joins the two after opening each, after adding the second, and from one drop. Each way must give these closes.
#[track_caller]
fn assert_joins(first: ChosenFile, second: ChosenFile, closes: &[f64]) -> Tab {
    let ways = ["one drop", "add", "open"].map(|way| {
        let device = device();
        let mut tab = new_tab(&device);
        if way == "one drop" {
            tab.choose([first.clone(), second.clone()]);
        } else {
            tab.choose([first.clone()]);
            tab = reload(&device, tab);
            if way == "add" { tab.add([second.clone()]) } else { tab.choose([second.clone()]) }
        }
        assert_eq!(tab.offered().len(), 1, "by {way}");
        tab.act(JOIN);
        assert_eq!((tab.names().len(), tab.stored().len(), tab.offered().len()), (1, 1, 0), "by {way}");
        assert_closes(&tab.closes(), closes);
        assert_closes(&new_tab(&device).closes(), closes);
        tab
    });
    ways.into_iter().next_back().unwrap()
}

#[test]
fn stored_bars_fill_the_holes_of_a_newer_file() {
    let market = market();
    let old = market.file("ACME.csv", 0..80);
    assert_joins(old.clone(), market.file("ACME.csv", (40..50).chain(70..120)), &market.0);
    let nulls = market.daily(40..120).replace(&market.prices(60), "null,null,null,null");
    assert_joins(old, file("ACME.csv", nulls), &market.0);
}

#[test]
fn daily_bars_are_matched_by_their_day_whatever_their_clock() {
    let market = market();
    let stamped = |bars, clock: &str| file("ACME.csv", market.stamped(bars, |bar| date(bar) + clock));
    assert_joins(stamped(0..80, ""), stamped(60..120, " 16:00:00"), &market.0);
    assert_joins(stamped(0..80, " 00:00:00-05:00"), stamped(60..120, "T05:00:00Z"), &market.0);
    let in_utc = market.stamped(60..120, |bar| time::iso(weekday(bar) - 9.0 * HOUR, Some(0)));
    assert_joins(stamped(0..80, " 00:00:00+09:00"), file("ACME.csv", in_utc), &market.0);
}

#[test]
fn hourly_bars_are_matched_by_their_instant() {
    let market = market();
    let stamped = |bars, hours: i16| {
        let stamp =
            |bar| time::iso(weekday(bar / 6) + (15.0 + (bar % 6) as f64 + f64::from(hours)) * HOUR, Some(60 * hours));
        file("SPY.csv", market.stamped(bars, stamp))
    };
    assert_joins(stamped(0..80, -5), stamped(60..120, 0), &market.0);
}

#[test]
fn an_unfinished_last_bar_is_replaced() {
    let market = market();
    assert_joins(market.scaled(79..80, 0.97).file("ACME.csv", 0..80), market.file("ACME.csv", 79..120), &market.0);
}

#[test]
fn prices_that_are_lower_throughout_are_offered_with_the_reason_and_scaled() {
    let (market, lower) = (market(), market().scaled(0..120, 0.99));
    let (old, new) = (market.file("ACME.csv", 0..80), lower.file("ACME.csv", 60..100));
    let mut tab = new_tab(&device());
    tab.choose([old.clone()]);
    tab.choose([new.clone()]);
    assert!(matches!(tab.state.offers.groups[0].doubt, Some(JoinDoubt::Ratio(ratio)) if (ratio - 0.99).abs() < 1e-6));

    let mut tab = assert_joins(old, new, &lower.0[..100]);
    assert!(tab.state.shown().unwrap().notes.iter().any(|note| note.text.contains("multiplied by 0.99")));
    // A third file that agrees with the second, to the cent, and overlaps the first too.
    let rounded = Market(lower.0.iter().map(|close| (close * 100.0).round() / 100.0).collect());
    tab.add([rounded.file("ACME.csv", 50..120)]);
    assert_eq!(tab.state.offers.groups[0].doubt, None);
    tab.act(JOIN);
    assert_eq!((tab.closes().len(), tab.state.open.doubts.len()), (120, 0));
}

#[test]
fn earlier_history_is_joined_too() {
    let market = market();
    assert_joins(market.file("ACME.csv", 40..120), market.file("ACME.csv", 0..60), &market.0);
    assert_joins(market.file("new.csv", 60..120), market.file("history.csv", 0..60), &market.0);
}

#[test]
fn files_with_different_names_are_joined_under_what_the_names_share() {
    let market = market();
    let tab =
        assert_joins(market.file("EURUSD_2023_01.csv", 0..80), market.file("EURUSD_2023_04.csv", 60..120), &market.0);
    assert_eq!(tab.names(), ["EURUSD"]);
    assert_joins(market.file("download.csv", 0..60), market.file("export.csv", 60..120), &market.0);
}

#[test]
fn twelve_monthly_files_without_headers_are_offered_as_one_symbol() {
    let market = Market::new(3, 40_000.0, 365 * 6);
    let time = |bar: usize| START - DAY + bar as f64 * 4.0 * HOUR;
    let month = |month: i32| {
        let bars = (0..market.0.len()).filter(|&bar| time::month_number(time(bar)) % 12 == month);
        let row = |bar| {
            format!("{},{},12.5,{},9000.5,17,6.25,4500.25,0\n", time(bar), market.prices(bar), time(bar + 1) - 1.0)
        };
        file(&format!("BTCUSDT-4h-2023-{:02}.csv.gz", month + 1), gzip(bars.map(row).collect::<String>().as_bytes()))
    };
    let mut tab = new_tab(&device());
    tab.choose([7, 0, 3, 11, 1, 2, 10, 4, 9, 5, 8, 6].map(month));
    assert_eq!(tab.offered().iter().map(Vec::len).collect::<Vec<_>>(), [12]);
    tab.act(JOIN);
    assert_eq!((tab.names(), tab.closes()), (vec!["BTCUSDT-4h".into()], market.0));
    tab.act(Event::Part(tab.id("BTCUSDT-4h")));
    assert_eq!(tab.names().len(), 12);
}

#[test]
fn replacing_names_all_that_it_replaces_and_undo_brings_all_back() {
    let device = device();
    let later = |name, seed| Market::new(seed, 30.0, 60).file(name, 30..60);
    let mut tab = new_tab(&device);
    tab.choose([prices("A.csv"), prices("B.csv"), prices("C.csv"), file("news.csv", headlines(&["One"]))]);
    let (stored, closes) = (tab.stored(), tab.closes());
    tab.choose([later("A.csv", 1), later("B.csv", 2)]);
    assert_eq!(tab.offered(), [["A", "A"], ["B", "B"]]);
    tab.act(Event::AnswerOffer(OfferAnswer::Replace));
    assert_eq!(tab.state.undo.last(), Some("Replaced A and B."));
    assert_eq!((tab.names().len(), tab.closes().len(), tab.headline_count(), tab.stored().len()), (3, 30, 1, 1));

    tab.act(Event::Undo);
    tab.act(Event::AnswerOffer(OfferAnswer::KeepApart));
    let mut tab = reload(&device, tab);
    assert_eq!((tab.offered().len(), tab.stored().len()), (0, 2));
    tab.act(Event::OpenStored(tab.key(&stored[0])));
    assert_eq!(tab.closes(), closes);
}

#[test]
fn an_offer_outlasts_a_reload_and_a_join_comes_back_with_either_file() {
    let (device, market) = (device(), market());
    let (old, new) = (market.file("A.csv", 0..80), market.file("A.csv", 60..120));
    let mut tab = new_tab(&device);
    tab.choose([old.clone()]);
    tab.choose([new.clone()]);
    let mut tab = reload(&device, tab);
    tab.act(JOIN);
    for (file, other) in [(old, "B.csv"), (new, "C.csv")] {
        tab.choose([file, prices(other)]);
        assert_eq!((tab.closes(), tab.offered().len()), (market.0.clone(), 0));
    }
}

#[test]
fn a_file_that_was_opened_alone_before_is_still_offered_when_it_is_added_to_its_other_half() {
    let market = market();
    let mut tab = new_tab(&device());
    tab.choose([market.file("new.csv", 60..120)]);
    tab.choose([market.file("old.csv", 0..80)]);
    tab.act(Event::AnswerOffer(OfferAnswer::KeepApart));
    tab.add([market.file("new.csv", 60..120)]);
    assert_eq!(tab.offered(), [["old", "new"]]);
}

#[test]
fn unrelated_symbols_are_not_offered() {
    let unrelated = |seed: u64| {
        let mut random = fastrand::Rng::with_seed(seed);
        Market::new(seed, 100.0, 120).file(&format!("S{seed}.csv"), random.usize(0..40)..random.usize(50..120))
    };
    let mut tab = new_tab(&device());
    for seeds in [0..60, 60..120] {
        tab.choose(seeds.map(unrelated).collect::<Vec<_>>());
        assert_eq!(tab.offered(), [[""; 0]; 0]);
    }
}

#[test]
fn share_classes_that_have_parted_are_not_offered() {
    let (first, mut second) = (market(), market());
    second.0[95..].iter_mut().zip([1.001, 1.002].iter().cycle()).for_each(|(close, premium)| *close *= premium);
    let mut tab = new_tab(&device());
    tab.choose([first.file("CLASS-A.csv", 0..110), second.file("CLASS-C.csv", 0..120)]);
    assert_eq!(tab.offered(), [[""; 0]; 0]);
}

#[test]
fn a_stored_workspace_that_decided_otherwise_about_the_same_file_stays_stored() {
    let market = market();
    let mut tab = new_tab(&device());
    tab.choose([market.file("A.csv", 0..80), prices("B.csv")]);
    tab.act(Event::Rename(tab.id("B"), "First".into()));
    tab.choose([prices("B.csv")]);
    tab.act(Event::Rename(tab.id("First"), "Second".into()));
    tab.choose([market.file("A.csv", 60..120), prices("B.csv")]);
    tab.act(JOIN);
    tab.act(Event::OpenStored(tab.key("A.csv and B.csv")));
    assert_eq!(tab.names(), ["A", "First"]);
}

#[test]
#[ignore = "needs WICKWISE_CORPUS"]
fn no_symbols_of_the_corpus_are_offered_for_joining() {
    let chosen = |path: std::path::PathBuf| file(path.file_name().unwrap().to_str().unwrap(), bytes(&path));
    let mut daily: Vec<_> = corpus("daily").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    daily.sort();
    let device = device();
    super::user::skip_analysis(&device);
    let mut tab = new_tab(&device);
    for files in [vec![corpus("csi-200.zip")], daily] {
        tab.choose(files.into_iter().map(chosen).collect::<Vec<_>>());
        assert!(tab.names().len() > 5);
        assert_eq!(tab.offered(), [[""; 0]; 0]);
    }
}

#[test]
fn drops_whose_offers_were_never_answered_do_not_hide_the_history() {
    let (market, device) = (market(), device());
    let mut tab = new_tab(&device);
    tab.choose([market.file("ACME.csv", 0..80), news("news.csv", 5)]);
    for bars in [75..90, 85..100] {
        tab.choose([market.file("ACME.csv", bars)]);
        tab = reload(&device, tab);
    }
    tab.choose([market.file("ACME.csv", 95..110)]);
    assert_eq!(tab.state.offers.continued.as_deref(), Some("ACME.csv and news.csv"));
    tab.act(JOIN);
    assert_eq!(tab.stored().len(), 1);
    tab.act(Event::Undo);
    assert_eq!(tab.stored().len(), 4);
    tab.act(JOIN);
    assert_closes(&tab.closes(), &market.0[..110]);
    assert_eq!((tab.headline_count(), &tab.state.messages.notice), (5, &None));

    tab.choose([market.file("ACME.csv", 105..120)]);
    assert_eq!(tab.offered(), [["ACME", "ACME"]]);
    tab.act(JOIN);
    assert_closes(&tab.closes(), &market.0);
}

#[test]
fn an_unanswered_drop_brings_its_headlines_along_and_stays_stored_if_it_has_other_symbols() {
    let (market, mut tab) = (market(), new_tab(&device()));
    tab.choose([market.file("ACME.csv", 0..80)]);
    tab.choose([market.file("ACME.csv", 75..90), news("news.csv", 5)]);
    tab.choose([market.file("ACME.csv", 85..100), prices("OTHER.csv")]);
    tab.choose([market.file("ACME.csv", 95..120)]);
    tab.act(JOIN);
    assert_closes(&tab.closes(), &market.0);
    assert_eq!((tab.headline_count(), &tab.stored()[1..]), (5, &["ACME.csv and OTHER.csv".to_owned()][..]));
}

#[test]
fn newer_bars_extend_this_tabs_copy_of_a_workspace_unless_another_has_gone_further() {
    for other_goes_further in [false, true] {
        let (market, device) = (market(), device());
        let mut own = new_tab(&device);
        own.choose([market.file("ACME.csv", 0..80)]);
        let mut other = new_tab(&device);
        own.add([news("own.csv", 5)]);
        wait_for([&mut own, &mut other]);
        other.add([news("other.csv", 3)]);
        if other_goes_further {
            other.add([market.file("ACME.csv", 70..100)]);
            other.act(JOIN);
        }
        wait_for([&mut own, &mut other]);
        own.choose([market.file("ACME.csv", if other_goes_further { 95..120 } else { 70..120 })]);
        let mut own = reload(&device, own);
        own.act(JOIN);
        assert_closes(&own.closes(), &market.0);
        assert_eq!(own.headline_count(), if other_goes_further { 3 } else { 5 });
    }
}

#[test]
fn newer_bars_extend_the_users_workspace_and_not_a_friends() {
    let (market, mut friend, mut tab) = (market(), new_tab(&other_device()), new_tab(&device()));
    friend.choose([market.file("ACME.csv", 10..80), news("theirs.csv", 3)]);
    tab.choose([market.file("ACME.csv", 0..80), news("own.csv", 5)]);
    tab.choose([ChosenFile::new("friend.wickwise", friend.download(Event::SaveWorkspace))]);
    tab.choose([market.file("ACME.csv", 70..120)]);
    tab.act(JOIN);
    assert_eq!((tab.headline_count(), tab.state.workspace.contents.is_received), (5, false));
}

#[test]
fn a_file_that_contradicts_one_part_of_a_symbol_is_not_offered_for_joining() {
    let (market, mut tab) = (market(), new_tab(&device()));
    tab.choose([market.file("ACME.csv", 0..50), market.file("ACME.csv", 45..100)]);
    tab.act(JOIN);
    tab.choose([Market::new(2, 300.0, 120).file("ACME.csv", 60..120)]);
    assert!(matches!(tab.state.offers.groups[0].doubt, Some(JoinDoubt::Conflict(_))));
}

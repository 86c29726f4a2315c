//! Renaming, joining, parting, removing and reading again, each with its way back.

use wickwise::app::workspace::JoinKind;
use wickwise::app::{Event, JoinDoubt, Notice, Phase, RowsKind};
use wickwise::import::{DateStyle, ParseOptions};

use super::files::{AMBIGUOUS, Market, bundle, date, file, headlines, prices};
use super::user::{User, device, new_tab, reload};

#[test]
fn every_decision_can_be_undone_in_turn_even_after_its_files_have_left_the_database() {
    let (device, market) = (device(), Market::new(1, 50.0, 80));
    let mut tab = new_tab(&device);
    tab.choose([market.file("X.csv", 0..30), market.file("Y.csv", 50..80), prices("Z.csv")]);
    let (x, y, z) = (tab.id("X"), tab.id("Y"), tab.id("Z"));
    let decisions = [
        (Event::Rename(x, "  My   name ".into()), vec!["My name", "Y", "Z"], 30),
        (Event::Join { into: x, from: y, kind: JoinKind::Join }, vec!["My name", "Z"], 60),
        (Event::Part(x), vec!["My name", "Z", "Y"], 30),
        (Event::Join { into: x, from: z, kind: JoinKind::Replace }, vec!["My name", "Y"], 40),
        (Event::RemoveSymbol(x), vec!["Y"], 30),
        (Event::RemoveFile(tab.file_id("Y.csv")), vec![], 0),
    ];
    let mut history = Vec::new();
    for (event, names, bars) in decisions {
        history.push((tab.names(), tab.closes()));
        tab.act(event);
        assert_eq!(tab.names(), names);
        assert_eq!((tab.closes().len(), new_tab(&device.copy()).names()), (bars, tab.names()));
    }
    assert_eq!(device.storage.borrow().files.len(), 0);
    while let Some(earlier) = history.pop() {
        tab.act(Event::Undo);
        let fresh = new_tab(&device.copy());
        assert_eq!([(tab.names(), tab.closes()), (fresh.names(), fresh.closes())], [earlier.clone(), earlier]);
    }
    assert_eq!(tab.stored().len(), 1);
}

#[test]
fn a_name_is_given_once_and_comes_back_with_the_same_bytes() {
    let mut tab = new_tab(&device());
    tab.choose([prices("A.csv"), prices("B.csv")]);
    tab.act(Event::Rename(tab.id("A"), "B".into()));
    assert_eq!(tab.state.messages.notice, Some(Notice::NameTaken("B".into())));
    tab.act(Event::Rename(tab.id("A"), "Acme".into()));
    tab.choose([prices("C.csv"), prices("A.csv")]);
    assert_eq!(tab.names(), ["C", "Acme"]);
}

#[test]
fn symbols_of_one_name_are_numbered() {
    let mut tab = new_tab(&device());
    tab.choose([1, 2].map(|seed| Market::new(seed, 50.0, 40).file("A.csv", 0..40)));
    assert_eq!(tab.names(), ["A", "A (2)"]);
}

#[test]
fn the_chart_follows_a_symbol_that_takes_over_anothers_name_and_bars() {
    let mut tab = new_tab(&device());
    tab.choose([prices("A.csv"), prices("B.csv")]);
    let (into, from) = (tab.id("A"), tab.id("B"));
    tab.act(Event::Rename(from, "Mine".into()));
    tab.act(Event::ShowSymbol(from));
    tab.act(Event::Join { into, from, kind: JoinKind::Replace });
    assert_eq!(tab.state.shown().unwrap().symbol, into);
}

#[test]
fn symbols_that_disagree_are_not_joined_and_the_reason_is_given() {
    let mut tab = new_tab(&device());
    tab.choose([prices("A.csv"), prices("B.csv")]);
    tab.act(Event::Join { into: tab.id("A"), from: tab.id("B"), kind: JoinKind::ScaleAndJoin });
    assert!(matches!(tab.state.open.doubts[..], [(_, JoinDoubt::Conflict(_))]));
    tab.act(Event::KeepApart);
    assert_eq!((tab.names().len(), tab.state.open.doubts.len()), (2, 0));
}

#[test]
fn what_is_removed_from_an_archive_stays_removed_until_it_is_brought_back() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.choose([bundle()]);
    tab.act(Event::RemoveRows(RowsKind::Headlines));
    let mut tab = reload(&device, tab);
    assert_eq!(tab.headline_count(), 0);
    tab.act(Event::BringBack(tab.state.workspace.contents.removed[0].clone()));
    assert_eq!(tab.headline_count(), 2);
}

#[test]
fn headlines_add_up_however_they_are_opened() {
    let device = device();
    let [first, second] =
        [("1.csv", ["A", "B"]), ("2.csv", ["C", "D"])].map(|(name, texts)| file(name, headlines(&texts)));
    let mut tab = new_tab(&device);
    tab.choose([prices("A.csv"), first.clone()]);
    tab.choose([second]);
    tab.add([first]);
    assert_eq!(tab.state.messages.notice, Some(Notice::AlreadyOpen("1.csv".into())));
    let tab = reload(&device, tab);
    assert_eq!((tab.headline_count(), tab.names().len(), tab.stored().len()), (4, 1, 1));
}

#[test]
fn declining_unknown_grades_leaves_out_only_their_file() {
    let ratings = |name, grade| file(name, format!("Date,Firm,Grade\n{},One,Buy\n{},Two,{grade}\n", date(3), date(4)));
    let device = device();
    let mut tab = new_tab(&device);
    tab.choose([prices("A.csv"), ratings("usual.csv", "Sell")]);
    tab.add([ratings("odd.csv", "Zorp")]);
    assert_eq!(tab.state.phase(), Phase::Question);
    tab.act(Event::DeclineGrades);
    let tab = reload(&device, tab);
    assert_eq!((tab.state.phase(), tab.stored()), (Phase::Ready, vec!["A.csv and usual.csv".into()]));
}

#[test]
fn choosing_the_columns_of_a_file_that_was_refused_when_added_adds_its_symbol() {
    let mut tab = new_tab(&device());
    tab.choose([prices("A.csv")]);
    tab.add([file("B.csv", "Date,Close\n2024-01-02,10\n2024-01-03,11\n2024-01-04,12\n")]);
    let (id, failure) = tab.state.messages.rejected.as_ref().unwrap().failures[0].clone();
    tab.act(Event::Review { file: id, path: failure.file });
    let usual = tab.state.open.symbols[0].parts[0].about.origin.parse_options.clone();
    let mut options = ParseOptions { confirmed: true, ..usual };
    (options.layouts[0].prices, options.layouts[0].volume) = ([1; 4], None);
    tab.act(Event::Answer(options));
    assert_eq!(tab.names(), ["A", "B"]);
}

#[test]
fn reading_a_file_again_keeps_its_name_and_can_be_undone() {
    let device = device();
    let last_day = |tab: &mut wickwise::app::memory::Tab| tab.report()["symbols"][0]["last"]["time"].take();
    let archive = crate::support::zip(&[("Q.csv", AMBIGUOUS.as_bytes()), ("notes.csv", b"no,table")]);
    let mut tab = new_tab(&device);
    tab.choose([file("Q.zip", archive)]);
    tab.answer(DateStyle::DayFirst);
    tab.act(Event::Rename(tab.id("Q"), "Mine".into()));
    let path = tab.state.open.symbols[0].parts[0].about.origin.path.clone();
    let review = Event::Review { file: tab.file_id("Q.zip"), path };
    (0..2).for_each(|_| tab.act(review.clone()));
    tab.answer(DateStyle::MonthFirst);
    assert_eq!(last_day(&mut new_tab(&device.copy())), "2024-01-04T00:00:00");
    assert_eq!(tab.names(), ["Mine"]);
    tab.act(Event::Undo);
    assert_eq!(last_day(&mut tab), "2024-04-01T00:00:00");
}

#[test]
fn a_way_of_reading_that_fails_is_refused_and_changes_nothing() {
    let mut tab = new_tab(&device());
    tab.choose([prices("A.csv")]);
    tab.review("A.csv");
    let mut options = tab.options(DateStyle::DayFirst);
    options.layouts[0].time.columns = vec![2];
    tab.act(Event::Answer(options));
    assert_eq!((tab.state.phase(), tab.closes().len()), (Phase::Error, 40));
    tab.choose([prices("A.csv")]);
    assert_eq!(tab.state.phase(), Phase::Ready, "the answer is not remembered");
}

#[test]
fn a_second_file_of_headlines_is_said_to_count_with_the_first() {
    let mut tab = new_tab(&device());
    tab.choose([prices("A.csv")]);
    tab.choose([file("first.csv", headlines(&["An otter swims"]))]);
    assert_eq!(tab.state.messages.notice, None);
    tab.choose([file("second.csv", headlines(&["A heron flies"]))]);
    assert_eq!(tab.state.messages.notice, Some(Notice::RowsAdded("headlines")));
    tab.act(Event::RemoveFile(tab.file_id("second.csv")));
    assert_eq!((&tab.state.messages.notice, tab.headline_count()), (&None, 1));
}

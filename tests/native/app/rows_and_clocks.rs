//! Clocks, undone repairs, entered splits and other columns are kept like any decision.

use wickwise::analysis::jumps::JumpAnswer;
use wickwise::app::memory::Tab;
use wickwise::app::offers::OfferAnswer;
use wickwise::app::{ChosenFile, Event, Notice, jobs};
use wickwise::clock::{Clock, Market};
use wickwise::note::{Repair, Topic};

use super::user::{User, device, new_tab, other_device, reload, set};
use crate::support::{clean_rows, table};

fn file(name: &str, text: String) -> ChosenFile {
    ChosenFile::new(name, text.into_bytes())
}

fn markets(tab: &mut Tab) -> Vec<Option<String>> {
    let report = tab.report();
    report["symbols"]
        .as_array()
        .unwrap()
        .iter()
        .map(|symbol| symbol["clock"]["market"].as_str().map(String::from))
        .collect()
}

#[test]
fn a_clock_is_kept_and_travels_in_a_workspace_file() {
    let (device, tokyo) = (device(), Some("tokyo".to_owned()));
    let mut tab = new_tab(&device);
    tab.choose([file("A.csv", table(&clean_rows(1, 40))), file("B.csv", table(&clean_rows(2, 40)))]);
    tab.act(Event::SetClock { clock: Clock::of(Market::Tokyo), is_for_all: false });
    let mut tab = reload(&device, tab);
    assert_eq!(markets(&mut tab), [tokyo.clone(), None]);
    tab.act(Event::SetClock { clock: Clock::of(Market::Tokyo), is_for_all: true });
    let (saved, mut other) = (tab.download(Event::SaveWorkspace), new_tab(&other_device()));
    other.act(Event::OpenWorkspaceFile(saved));
    assert_eq!(markets(&mut other), [tokyo.clone(), tokyo.clone()]);
    tab.act(Event::Undo);
    assert_eq!(markets(&mut tab), [tokyo.clone(), None]);
    tab.choose([file("A again.csv", table(&clean_rows(1, 40)))]);
    assert_eq!(markets(&mut tab), [tokyo]);
}

#[test]
fn a_repair_in_the_older_of_two_joined_files_is_marked_and_can_be_undone_and_redone() {
    let (device, mut rows) = (device(), clean_rows(3, 80));
    rows[10][3] = "0".into();
    let mut tab = new_tab(&device);
    tab.choose([file("S.csv", table(&rows[..50]))]);
    tab.choose([file("S.csv", table(&rows[40..]))]);
    tab.act(Event::AnswerOffer(OfferAnswer::Join));
    let shown = tab.state.shown().unwrap();
    let [(10, note)] = shown.noted[..] else { panic!("{:?}", shown.noted) };
    let Some(Topic::Repair { repair: Repair::Wild, part, .. }) = shown.notes[note as usize].topic else { panic!() };
    assert_eq!(tab.closes().len(), 79);

    tab.act(Event::UndoRepair { part, repair: Repair::Wild, is_undone: true });
    let mut tab = reload(&device, tab);
    assert_eq!((tab.names().len(), tab.closes().len()), (1, 80));
    let topic = tab.state.shown().unwrap().notes.iter().find_map(|note| note.topic);
    let Some(Topic::Repair { is_undone: true, part, .. }) = topic else { panic!("{topic:?}") };
    tab.act(Event::UndoRepair { part, repair: Repair::Wild, is_undone: false });
    assert_eq!(tab.closes().len(), 79);
}

#[test]
fn an_entered_split_is_kept_and_can_be_taken_back() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.choose([file("S.csv", table(&clean_rows(4, 40)))]);
    let (plain, enter) =
        (tab.closes(), |date: &str, ratio: &str| Event::EnterSplit { date: date.into(), ratio: ratio.into() });
    for (date, ratio) in [("2023-01-14", "1:1"), ("2023-01-14", "2:0"), ("2030-01-01", "2:1"), ("", "2:1")] {
        tab.act(enter(date, ratio));
        assert_eq!((tab.state.messages.notice.clone(), tab.closes()), (Some(Notice::BadSplit), plain.clone()));
    }
    // A Saturday, so that Monday is the first day at the new price.
    tab.act(enter("2023-01-14", "2 for 1"));
    let mut tab = reload(&device, tab);
    assert_eq!(tab.closes()[9..11], [plain[9] / 2.0, plain[10]]);
    tab.act(Event::AnswerJumps(vec![tab.state.jumps()[0].0.time], JumpAnswer::Unanswered));
    assert_eq!((tab.closes(), tab.state.jumps()), (plain, Vec::new()));
}

#[test]
fn an_entered_split_that_the_file_knows_is_taken_out_once() {
    let row = |day: usize| {
        let price = if day < 10 { 100 } else { 50 };
        format!("2023-01-{day:02},{price},{},{},{price},50\n", price + 1, price - 1)
    };
    let text = format!("Date,Open,High,Low,Close,Adj Close\n{}", (1..=20).map(row).collect::<String>());
    for adjust in ["auto", "off"] {
        let mut tab = new_tab(&device());
        tab.choose([file("S.csv", text.clone())]);
        tab.act(set("adjust", adjust));
        tab.act(Event::EnterSplit { date: "2023-01-10".into(), ratio: "2:1".into() });
        assert_eq!(tab.closes(), [50.0; 20], "{adjust}");
    }
}

fn plotted(tab: &Tab) -> Vec<Option<f64>> {
    let values = tab.state.jobs.output::<jobs::Column>().unwrap();
    values.0.read(0..values.0.count()).into_iter().map(|value| Some(value).filter(|value| !value.is_nan())).collect()
}

#[test]
fn other_columns_are_known_by_name_and_read_when_one_is_used() {
    let (device, rows) = (device(), clean_rows(5, 10));
    let signals = || file("signals.csv", "Date,signal\n2023-01-03,1\n2023-01-07,-1\n2023-01-10,True\n".into());
    let mut tab = new_tab(&device);
    tab.choose([signals()]);
    let (_, failure) = &tab.state.messages.rejected.as_ref().unwrap().failures[0];
    assert!(failure.correctable && failure.message.contains("Open prices first"));

    let own: String =
        rows.iter().enumerate().rev().map(|(bar, row)| format!("{},{bar},text\n", row.join(","))).collect();
    tab.choose([file("S.csv", format!("Date,Open,High,Low,Close,Volume,RSI,Remark\n{own}"))]);
    assert!(
        tab.state.column_names(tab.state.shown_symbols()) == ["RSI"]
            && tab.state.jobs.output::<jobs::Column>().is_none()
    );
    tab.choose([signals()]);
    let mut tab = reload(&device, tab);
    assert_eq!(tab.state.column_names(tab.state.shown_symbols()), ["RSI", "signal"]);
    assert_eq!(plotted(&tab)[..7], [None, Some(1.0), None, None, None, Some(-1.0), Some(1.0)]);
    tab.act(Event::PlotColumn(Some("RSI".into())));
    tab.act(set("timeframe", "1w"));
    assert_eq!(plotted(&tab), [Some(4.0), Some(9.0)]);
}

//! What the first release stored and saved opens whole, however its migration is interrupted.

use serde_json::{Value, json};
use wickwise::app::memory::{Session, Tab};
use wickwise::app::offers::OfferAnswer;
use wickwise::app::platform::StorageError;
use wickwise::app::{Event, Notice};

use super::files::{file, prices};
use super::fixtures::{assert_shows, fixture_file, fixture_json, recorded_device};
use super::user::{User, bytes_of, device, load, new_tab, other_device, reload, rows, skip_analysis, wait_for};

/// Each one's database, workspace file and expected report. The last is large.
fn scenarios() -> Vec<(String, String, Value)> {
    let own = json!({ "symbol": "Own", "bars": 3, "first": { "time": "2024-02-01T00:00:00", "close": 51 }, "news": { "voting": 1 } });
    let first = json!({ "symbols": [own], "settings": { "gap": 0.3 } });
    let named = ["joined", "splits", "terms", "synthetic"].map(|name| {
        let path = |ending| format!("format-1/{name}.{ending}");
        (path("json"), path("wickwise"), fixture_json(&path("expected.json")))
    });
    [("format-1-database.json".into(), "format-1.wickwise".into(), first)].into_iter().chain(named).collect()
}

#[test]
fn each_database_opens_whole_and_is_replaced() {
    for (name, _, expected) in scenarios() {
        let (device, session) = recorded_device(&name);
        let count = device.storage.borrow().format_1_rows.len();
        let mut tab = load(&device, session);
        tab.wait();
        assert_shows(&mut tab, &expected, &name);
        assert_eq!((rows(&device).len(), device.storage.borrow().format_1_rows.len()), (1, count - 1), "{name}");
        assert_shows(&mut new_tab(&device), &expected, &name);
    }
}

#[test]
fn each_workspace_file_opens_whole_and_is_stored_once() {
    for (_, name, expected) in scenarios() {
        let device = device();
        let mut tab = new_tab(&device);
        for _ in 0..2 {
            tab.act(Event::OpenWorkspaceFile(fixture_file(&name)));
            tab = reload(&device, tab);
        }
        assert_shows(&mut tab, &expected, &name);
        assert_eq!((rows(&device).len(), tab.state.profile.defaults()), (1, Default::default()), "{name}");
    }
}

#[test]
fn a_symbol_that_was_named_after_its_sheet_keeps_its_name_and_bars() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.act(Event::OpenWorkspaceFile(fixture_file("format-1/sheet.wickwise")));
    let tab = reload(&device, tab);
    assert_eq!((tab.names(), tab.closes().len(), &tab.state.open.damage[..]), (vec!["Data".into()], 40, &[][..]));
}

#[test]
fn the_users_own_list_and_files_lie_beside_a_received_workspace() {
    let (device, _) = recorded_device("format-1/terms.json");
    let mut tab = new_tab(&device);
    tab.act(Event::OpenStored(tab.key("MINE.csv, my-news.csv and my-ratings.csv")));
    let expected = json!({ "symbols": fixture_json("format-1/terms.expected.json")["own"]["symbols"] });
    assert_shows(&mut reload(&device, tab), &expected, "own");
}

#[test]
fn the_migration_survives_an_interruption_after_every_step() {
    let interruptions = ["reload", "close", "second tab", "full", "denied"];
    for (name, _, expected) in &scenarios()[..4] {
        let mut whole = new_tab(&recorded_device(name).0);
        assert_shows(&mut whole, expected, name);
        let shown = |tab: &Tab| {
            ((*tab.state.workspace.contents).clone(), tab.state.settings, tab.closes(), tab.state.open.damage.clone())
        };
        for (interruption, is_database_first) in interruptions.iter().flat_map(|kind| [(*kind, false), (*kind, true)]) {
            for steps in 0.. {
                let what = format!("{name}, {interruption} after {steps} steps");
                let (device, session) = recorded_device(name);
                let count = device.storage.borrow().format_1_rows.len();
                skip_analysis(&device);
                let mut tab = load(&device, session);
                if is_database_first {
                    tab.take_steps_storage_first(steps)
                } else {
                    _ = tab.take_steps(steps)
                }
                let is_done = tab.steps().is_empty();
                let mut other = None;
                match interruption {
                    "close" => tab = load(&device, Session::default()),
                    "second tab" => other = Some(new_tab(&device)),
                    "full" | "denied" => {
                        let error = if interruption == "full" { StorageError::Full } else { StorageError::Denied };
                        device.failure.set(Some(error));
                        tab.wait();
                        device.failure.set(None);
                    }
                    _ => {}
                }
                let mut tab = reload(&device, tab);
                other.iter_mut().for_each(|other| wait_for([&mut tab, other]));
                [tab, new_tab(&device)].iter().for_each(|tab| assert_eq!(shown(tab), shown(&whole), "{what}"));
                assert_eq!(
                    (rows(&device).len(), device.storage.borrow().format_1_rows.len()),
                    (1, count - 1),
                    "{what}"
                );
                if is_done {
                    break;
                }
            }
        }
    }
}

#[test]
fn a_row_that_does_not_restore_whole_is_left_as_it_is() {
    for content in [None, Some(b"garbled".to_vec().into())] {
        let (device, _) = recorded_device("format-1/joined.json");
        device.storage.borrow_mut().format_1_rows.values_mut().for_each(|row| row.files[3] = content.clone());
        let mut tab = reload(&device, new_tab(&device));
        assert_eq!((tab.names().len(), tab.state.open.damage.len()), (2, 1));
        assert_eq!((rows(&device).len(), device.storage.borrow().format_1_rows.len()), (0, 1));

        tab.act(Event::RemoveFile(tab.file_id("A (2).csv")));
        let tab = new_tab(&device);
        assert_eq!((tab.names().len(), tab.state.open.damage.len(), rows(&device).len()), (2, 0, 1));
    }
}

#[test]
fn a_row_that_was_never_opened_can_be_saved_removed_and_brought_back() {
    let (device, _) = recorded_device("format-1/splits.json");
    device.storage.borrow_mut().items.remove("wickwise.1.open");
    let mut tab = new_tab(&device);
    tab.choose([prices("A.csv")]);
    let saved = tab.download(Event::SaveEverything);
    tab.act(Event::OpenWorkspaceFile(saved.clone()));
    assert_eq!(tab.state.messages.notice, Some(Notice::EverythingOpened(0)));
    tab.act(Event::RemoveStored(tab.key("S.csv and S (1).csv")));
    tab.act(Event::Undo);

    let mut elsewhere = new_tab(&other_device());
    elsewhere.act(Event::OpenWorkspaceFile(saved));
    for mut tab in [new_tab(&device), elsewhere] {
        tab.act(Event::OpenStored(tab.key("S.csv and S (1).csv")));
        assert_shows(&mut tab, &fixture_json("format-1/splits.expected.json"), "splits");
    }
}

#[test]
fn a_row_that_was_never_opened_is_extended_by_a_newer_file() {
    let (device, _) = recorded_device("format-1/splits.json");
    device.storage.borrow_mut().items.remove("wickwise.1.open");
    let last = device.storage.borrow().format_1_rows.values().next().unwrap().files[1].clone().unwrap();
    let mut tab = new_tab(&device);
    tab.choose([file("S.csv", [&bytes_of(&last)[..], b"2024-02-19,32,32.5,31.8,32.2,1000\n"].concat())]);
    tab.act(Event::AnswerOffer(OfferAnswer::Join));
    let tab = new_tab(&device);
    assert_eq!((tab.names().len(), tab.closes().len(), tab.closes()[0], tab.stored().len()), (1, 36, 88.935, 1));
}

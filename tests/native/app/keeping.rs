//! Files and the place are kept through reloads, failures and removals.

use wickwise::app::jobs::Detail;
use wickwise::app::memory::{Session, Tab};
use wickwise::app::platform::{Row, StorageError};
use wickwise::app::workspace::TableState;
use wickwise::app::{AppError, Event, Notice, OpenMode, Phase, library::StorageStatus};
use wickwise::forecast::ForecasterId;
use wickwise::import::{DateStyle, limits};
use wickwise::series::Direction;

use super::files::{AMBIGUOUS, Market, file, headlines, prices};
use super::user::{User, device, load, new_tab, reload, rows, set, set_terms};

#[test]
fn files_that_together_pass_the_limit_of_one_drop_both_come_back() {
    let many = |prefix: &str| {
        let rows = (0..=limits::SYMBOLS / 2).map(|number| format!("2024-01-02,{prefix}{number},10,12,9,11\n"));
        file(&format!("{prefix}.csv"), "Date,Symbol,Open,High,Low,Close\n".to_owned() + &rows.collect::<String>())
    };
    let device = device();
    let open = |session| Tab::open(&device, session, wickwise::app::Screen::absent());
    let mut tab = open(Session::default());
    tab.choose([many("A")]);
    tab.add([many("B")]);
    let mut tab = open(tab.leave());
    tab.wait();
    assert_eq!((tab.state.open.symbols.len(), tab.state.open.damage.len()), (limits::SYMBOLS + 2, 0));
}

#[test]
fn a_reload_at_any_moment_after_choosing_gives_the_files_or_says_why_not() {
    let mut refusals = 0;
    for steps in 0.. {
        let device = device();
        let mut tab = new_tab(&device);
        tab.choose([prices("OLD.csv")]);
        tab.send(Event::Choose(vec![prices("A.csv"), prices("B.csv")], OpenMode::Replace));
        // The database first, as in a browser, where storing a reference is quicker than reading the file.
        tab.take_steps_storage_first(steps);
        let is_done = tab.steps().is_empty();
        let tab = reload(&device, tab);
        if let Some(error) = &tab.state.messages.error {
            assert_eq!((error, tab.names()), (&AppError::NotStoredInTime("A.csv".into()), vec!["OLD".into()]));
            refusals += 1;
        } else {
            assert_eq!(tab.names(), ["A", "B"], "after {steps} steps");
            assert_eq!(new_tab(&device).stored(), ["A.csv and B.csv", "OLD.csv"], "after {steps} steps");
        }
        if is_done {
            break;
        }
    }
    assert_eq!(refusals, 1, "only a reload before the very first step loses the files");
}

#[test]
fn a_file_is_copied_after_the_best_record_is_explained_and_a_large_one_after_a_pause_too() {
    let steps_to_copy = |padding: usize| {
        let (device, bars) = (device(), Market::new(1, 100.0, 500).daily(0..500));
        let text: String = bars.lines().map(|line| format!("{line},{}\n", "x".repeat(padding))).collect();
        let mut tab = new_tab(&device);
        tab.send(Event::Choose(vec![file("A.csv", text)], OpenMode::Replace));
        let is_copied = |tab: &Tab| {
            let hash = tab.state.workspace.contents.files.first().and_then(|file| file.hash.as_ref());
            hash.is_some_and(|hash| device.storage.borrow().files.contains_key(hash))
        };
        while tab.state.jobs.output::<Detail>().is_none() {
            assert!(!is_copied(&tab));
            tab.take_steps_storage_first(1);
        }
        let ends_copying = |_: &usize| {
            tab.take_steps_storage_first(1);
            is_copied(&tab)
        };
        (1..1000).find(ends_copying).expect("it is copied in the end")
    };
    assert!(steps_to_copy(25_000) > steps_to_copy(1));
}

#[test]
fn a_large_workspace_is_stored_after_the_reply_that_made_it_and_a_reload_between_loses_nothing() {
    let rows = (0..100).map(|number| format!("2024-01-02,S{number},10,12,9,{}\n", 11.0 + f64::from(number) / 1e3));
    let text = "Date,Symbol,Open,High,Low,Close\n".to_owned() + &rows.collect::<String>();
    let mut moments_between = 0;
    for steps in 1.. {
        let device = device();
        let mut tab = new_tab(&device);
        tab.send(Event::Choose(vec![file("M.csv", &text)], OpenMode::Replace));
        tab.take_steps_storage_first(steps);
        let is_kept = |tab: &Tab| tab.session().items.values().any(|item| item.contains("S99"));
        let (is_read, was_kept) = (tab.names().len() == 100, is_kept(&tab));
        if is_read && !was_kept {
            moments_between += 1;
            tab.send(Event::Viewed { bars: 0..1, has_moved: false });
            assert!(!is_kept(&tab), "a paint's task stored it, after {steps} steps");
        }
        let tab = reload(&device, tab);
        assert_eq!((tab.names().len(), is_kept(&tab)), (100, true), "after {steps} steps");
        assert_eq!(new_tab(&device).stored(), ["M.csv"], "after {steps} steps");
        if was_kept {
            break;
        }
    }
    assert!(moments_between > 0);
}

#[test]
fn a_question_is_asked_again_after_a_reload_and_its_answer_is_kept() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.choose([file("Q.csv", AMBIGUOUS)]);
    let mut tab = reload(&device, tab);
    tab.answer(DateStyle::DayFirst);
    tab.act(Event::ForgetAnswers);
    let mut tab = reload(&device, tab);
    assert_eq!(tab.report()["symbols"][0]["last"]["time"], "2024-04-01T00:00:00");
    assert_eq!(tab.stored(), ["Q.csv"]);
}

#[test]
fn a_stored_answer_that_the_importer_no_longer_needs_does_not_hold_up_the_file() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.choose([file("Q.csv", AMBIGUOUS)]);
    tab.answer(DateStyle::DayFirst);
    let answers = serde_json::to_string(&tab.state.workspace.contents.files[0].answers).unwrap();
    tab.choose([prices("A.csv")]);
    for row in device.storage.borrow_mut().rows.values_mut() {
        row.contents = row.contents.replace("\"answers\":[]", &format!("\"answers\":{answers}"));
    }
    assert_eq!(new_tab(&device).names(), ["A"]);
}

#[test]
fn files_of_one_name_are_stored_apart_and_the_same_bytes_once() {
    let device = device();
    let mut tab = new_tab(&device);
    let [one, two] = [1, 2].map(|seed| Market::new(seed, 50.0, 40));
    for market in [&one, &two, &one] {
        tab.choose([market.file("data.csv", 0..40)]);
        assert_eq!(tab.closes(), market.0);
    }
    tab.choose([one.file("copy.csv", 0..40)]);
    assert_eq!(tab.stored(), ["copy.csv", "data.csv", "data.csv"]);
    assert_eq!(device.storage.borrow().files.len(), 2);
}

#[test]
fn a_double_click_removes_one_workspace_and_undo_brings_it_back_with_its_files() {
    for removed in ["A.csv", "B.csv"] {
        let device = device();
        let mut tab = new_tab(&device);
        tab.choose([prices("A.csv")]);
        tab.choose([prices("B.csv")]);
        let mut tab = reload(&device, tab);
        let key = tab.key(removed);
        (0..2).for_each(|_| tab.act(Event::RemoveStored(key.clone())));
        assert_eq!((rows(&device).len(), device.storage.borrow().files.len()), (1, 1));
        tab.act(Event::Undo);
        assert_eq!(tab.names(), ["B"]);
        let mut other = new_tab(&device);
        other.act(Event::OpenStored(other.key(removed)));
        assert_eq!((other.closes().len(), other.stored().len()), (40, 2));
    }
}

#[test]
fn forgetting_everything_leaves_nothing_behind() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.choose([prices("A.csv")]);
    tab.act(set_terms("zebra"));
    tab.send(set("prior", "12"));
    tab.act(Event::ForgetEverything);
    let tab = reload(&device, tab);
    let storage = device.storage.borrow();
    assert_eq!((storage.items.len(), storage.rows.len(), storage.files.len()), (0, 0, 0));
    assert_eq!((tab.state.phase(), tab.session().items.len(), tab.state.settings.prior), (Phase::Empty, 0, 4.0));
}

#[test]
fn what_does_not_parse_is_kept_with_a_message() {
    let device = device();
    let row =
        Row { key: "k".into(), saved_at: 1.0, files: vec!["f".into()], contents: "{".into(), arrangement: "".into() };
    {
        let mut storage = device.storage.borrow_mut();
        storage.items.insert("wickwise.1.preferences".into(), "{\"terms\": oops".into());
        storage.rows.insert("k".into(), row.clone());
        storage.files.insert("f".into(), b"bytes".to_vec().into());
    }
    let mut tab = new_tab(&device);
    assert!(matches!(&tab.state.messages.notice, Some(Notice::Unreadable(names)) if names.len() == 2));
    tab.choose([prices("A.csv")]);
    tab.act(set_terms("zebra"));
    tab.act(Event::RemoveStored(tab.key("A.csv")));
    let storage = device.storage.borrow();
    assert!(storage.items.values().any(|text| text == "{\"terms\": oops"));
    assert_eq!((rows(&device), storage.files.len()), (vec![row], 1));
}

#[test]
fn the_place_comes_back_after_a_reload_and_in_a_new_tab() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.choose([prices("A.csv"), prices("B.csv")]);
    tab.act(Event::ShowSymbol(tab.id("B")));
    tab.act(Event::select_letters("a".into(), Direction::Up, false));
    tab.act(Event::StepTo(0));
    tab.act(Event::ChooseForecaster(ForecasterId::SubsequenceWeighted));
    tab.act(Event::Arrange("scanner", TableState { order: Some(2), is_reversed: true, ..TableState::default() }));
    tab.act(Event::Viewed { bars: 5..25, has_moved: true });
    let place = tab.state.place().clone();
    assert!(place.range.is_some() && place.selection.is_some());
    for tab in [reload(&device, tab), new_tab(&device)] {
        assert_eq!((tab.state.place(), &*tab.state.shown().unwrap().name), (&place, "B"));
        assert_eq!(tab.state.screen.focus.bars, 5..25);
    }
}

#[test]
fn a_setting_changed_while_the_files_are_being_restored_is_stored() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.choose([prices("A.csv")]);
    let mut tab = load(&device, tab.leave());
    tab.send(set("timeframe", "1w"));
    reload(&device, tab);
    assert_eq!(new_tab(&device).closes().len(), 8);
}

#[test]
fn refused_text_is_still_there_after_a_reload() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.act(Event::OpenPasted("not, a, table".into()));
    assert!(tab.state.messages.rejected.as_ref().unwrap().is_pasted());
    let mut tab = reload(&device, tab);
    assert_eq!((&*tab.state.screen.pasted, tab.stored().len()), ("not, a, table", 0));
    tab.act(Event::OpenPasted(Market::new(1, 50.0, 40).daily(0..40)));
    assert_eq!((&*tab.state.screen.pasted, tab.closes().len()), ("", 40));
}

#[test]
fn a_restore_that_partly_fails_says_so_and_changes_nothing_stored() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.choose([prices("A.csv"), prices("B.csv"), file("news.csv", headlines(&["One"]))]);
    let hash = tab.state.workspace.contents.files[1].hash.clone().unwrap();
    let before = rows(&device);
    let blob = device.storage.borrow_mut().files.remove(&hash).unwrap();
    let mut tab = reload(&device, tab);
    tab.act(Event::Viewed { bars: 5..25, has_moved: true });
    assert_eq!((tab.names(), tab.state.open.damage.len()), (vec!["A".into()], 1));
    assert_eq!(rows(&device), before);
    tab.act(Event::SaveWorkspace);
    assert!(tab.downloads().is_empty() && tab.state.messages.error.is_some());

    let (copy, session) = (device.copy(), tab.session());
    device.storage.borrow_mut().files.insert(hash, blob);
    tab.act(Event::TryAgain);
    assert_eq!(tab.names(), ["A", "B"]);

    let mut tab = load(&copy, session);
    tab.wait();
    tab.add([prices("B.csv")]);
    assert_eq!(reload(&copy, tab).names(), ["A", "B"]);
}

#[test]
fn full_storage_is_reported_and_tried_again() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.choose([prices("A.csv")]);
    device.failure.set(Some(StorageError::Full));
    tab.add([prices("B.csv")]);
    assert_eq!(tab.state.messages.notice, Some(Notice::NotStored(StorageError::Full)));
    assert_eq!((tab.names().len(), new_tab(&device.copy()).names().len()), (2, 1));
    device.failure.set(None);
    tab.act(Event::TryAgain);
    assert_eq!((tab.state.library.status(), &tab.state.messages.notice), (StorageStatus::Saved, &None));
    assert_eq!(new_tab(&device).names(), ["A", "B"]);
}

#[test]
fn with_all_storage_switched_off_the_page_works_and_can_save() {
    let device = device();
    device.failure.set(Some(StorageError::Denied));
    [&device.local_room, &device.session_room].iter().for_each(|room| room.set(0));
    let mut tab = new_tab(&device);
    tab.act(set_terms("zebra"));
    assert_eq!(tab.state.messages.notice, Some(Notice::DefaultNotStored));
    tab.choose([prices("A.csv")]);
    tab.choose([prices("B.csv")]);
    tab.act(Event::OpenStored(tab.key("A.csv")));
    assert_eq!((tab.names(), tab.terms()), (vec!["A".into()], Some("zebra".into())));
    let mut other = new_tab(&super::user::other_device());
    other.act(Event::OpenWorkspaceFile(tab.download(Event::SaveEverything)));
    assert_eq!((other.stored().len(), other.closes()), (2, tab.closes()));
}

#[test]
fn the_last_workspace_comes_when_unreadable_storage_is_tried_again() {
    let device = device();
    new_tab(&device).choose([prices("A.csv")]);
    device.failure.set(Some(StorageError::Denied));
    let mut tab = new_tab(&device);
    assert_eq!(tab.state.messages.notice, Some(Notice::NotRead(StorageError::Denied)));
    device.failure.set(None);
    tab.act(Event::TryAgain);
    assert_eq!(tab.names(), ["A"]);
}

#[test]
fn a_worker_that_dies_takes_nothing_with_it() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.choose([prices("A.csv"), prices("B.csv")]);
    let report = tab.report();
    let mut tab = load(&device, tab.leave());
    for steps in [0, 5, 1, 3, 8] {
        tab.take_steps(steps);
        tab.workers().into_iter().for_each(|worker| tab.kill(worker));
        tab.send(Event::TryAgain);
    }
    assert_eq!(tab.report(), report);
    assert_eq!(tab.state.phase(), Phase::Ready);
}

#[test]
fn the_browser_is_asked_to_persist_only_once_there_is_something_to_keep() {
    let mut tab = new_tab(&device());
    assert_eq!(tab.state.library.is_persistent, None);
    tab.choose([prices("A.csv")]);
    assert_eq!(tab.state.library.is_persistent, Some(false));
}

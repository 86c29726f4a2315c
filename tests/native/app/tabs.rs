//! Two tabs on one device.

use std::rc::Rc;

use wickwise::app::memory::{Device, Tab};
use wickwise::app::{Event, Notice, OpenMode};

use super::files::{file, headlines, prices};
use super::user::{User, device, new_tab, reload, rows, set, wait_for};

/// Both have `A.csv` and `B.csv` open.
fn two_tabs() -> (Rc<Device>, Tab, Tab) {
    let device = device();
    let mut first = new_tab(&device);
    first.choose([prices("A.csv"), prices("B.csv")]);
    let second = new_tab(&device);
    assert_eq!(second.names(), ["A", "B"]);
    (device, first, second)
}

#[test]
fn what_one_tab_adds_removes_or_sets_does_not_reach_the_other() {
    let (device, mut first, mut second) = two_tabs();
    second.add([file("news.csv", headlines(&["One"]))]);
    second.act(Event::RemoveSymbol(second.id("A")));
    second.act(set("timeframe", "1w"));
    wait_for([&mut first, &mut second]);
    let (first, second) = (reload(&device, first), reload(&device, second));
    assert_eq!((first.names().len(), first.closes().len(), first.headline_count()), (2, 40, 0));
    assert_eq!((second.names().len(), second.closes().len(), second.headline_count()), (1, 8, 1));
    assert_eq!(rows(&device).len(), 2);
}

#[test]
fn tabs_that_differ_only_in_settings_share_one_stored_workspace() {
    let (device, mut first, mut second) = two_tabs();
    first.send(set("prior", "7"));
    second.send(set("prior", "9"));
    wait_for([&mut first, &mut second]);
    assert_eq!(rows(&device).len(), 1);
    let tabs = [reload(&device, first), reload(&device, second)];
    assert_eq!(tabs.each_ref().map(|tab| tab.state.settings.prior), [7.0, 9.0]);
    for library in tabs.iter().map(|tab| &tab.state.library) {
        assert!(library.stored().all(|record| library.is_open(record)));
    }
}

#[test]
fn a_replaced_workspace_is_stored_again_even_if_another_has_the_same_contents() {
    // Two tabs that read one drop at the same time make a workspace each.
    let device = device();
    let mut first = new_tab(&device);
    first.send(Event::Choose(vec![prices("A.csv")], OpenMode::Replace));
    first.take_steps_storage_first(1);
    let mut second = new_tab(&device);
    wait_for([&mut first, &mut second]);
    assert_eq!(rows(&device).len(), 2);
    assert_eq!(*first.state.workspace.contents, *second.state.workspace.contents);

    let mut third = new_tab(&device);
    third.add([prices("B.csv")]);
    wait_for([&mut first, &mut second, &mut third]);
    assert_eq!(rows(&device).len(), 3);
}

#[test]
fn a_removal_holds_for_a_tab_that_has_the_workspace_open() {
    for is_asleep in [false, true] {
        let (device, mut first, mut second) = two_tabs();
        second.act(set("prior", "9"));
        if !is_asleep {
            first.wait();
        }
        second.act(Event::RemoveStored(second.key("A.csv and B.csv")));
        wait_for([&mut first, &mut second]);
        first.act(set("prior", "7"));
        assert_eq!((first.names().len(), &first.state.messages.notice), (2, &Some(Notice::RemovedElsewhere)));
        assert_eq!((rows(&device).len(), device.storage.borrow().files.len()), (0, 0));

        second.act(Event::Undo);
        wait_for([&mut first, &mut second]);
        assert_eq!((rows(&device).len(), &first.state.messages.notice), (1, &None));
    }
}

#[test]
fn forgetting_everything_holds_for_other_tabs() {
    let (device, mut first, mut second) = two_tabs();
    second.act(Event::ForgetEverything);
    wait_for([&mut first, &mut second]);
    assert_eq!((first.names().len(), rows(&device).len(), device.storage.borrow().files.len()), (2, 0, 0));
}

#[test]
fn a_tab_that_is_reloaded_before_it_hears_of_a_removed_file_says_that_it_is_gone() {
    let (device, first, mut second) = two_tabs();
    second.act(Event::RemoveSymbol(second.id("A")));
    let first = reload(&device, first);
    assert!(first.state.open.damage[0].1.message.starts_with("A.csv: it is not in this browser's storage"));
}

#[test]
fn a_tab_notices_a_change_whose_tab_was_closed_before_it_could_tell() {
    let (device, mut first, mut second) = two_tabs();
    first.act(Event::Hide(true));
    second.send(Event::RemoveSymbol(second.id("A")));
    while device.storage.borrow().files.len() == 2 {
        second.take_steps(1);
    }
    second.leave();
    first.act(Event::Hide(false));
    assert_eq!(reload(&device, first).names(), ["A", "B"]);
}

#[test]
fn a_workspace_too_large_for_the_tabs_own_storage_comes_back_as_this_tab_had_it() {
    let (device, mut first, mut second) = two_tabs();
    device.session_room.set(800);
    first.act(Event::Rename(first.id("A"), "Mine".into()));
    first.act(set("prior", "7"));
    second.act(Event::Rename(second.id("A"), "Theirs".into()));
    wait_for([&mut first, &mut second]);
    let first = reload(&device, first);
    assert_eq!((first.names(), first.state.settings.prior), (vec!["Mine".into(), "B".into()], 7.0));
}

//! Work that was stored and saved in format 2 opens whole.

use wickwise::app::Event;
use wickwise::app::memory::Tab;
use wickwise::forecast::ForecasterId;

use super::fixtures::{assert_shows, fixture_file, fixture_json, recorded_device};
use super::user::{User, device, load, new_tab, reload, rows};

#[track_caller]
fn assert_is_recorded_work(tab: &mut Tab) {
    assert_shows(tab, &fixture_json("format-2/expected.json"), "the open workspace");
    let (place, contents) = (tab.state.place(), &tab.state.workspace.contents);
    assert_eq!((&*tab.state.shown().unwrap().name, &tab.state.screen.focus.bars), ("Acme", &(5..25)));
    assert_eq!((place.forecaster, place.table("scanner").order), (Some(ForecasterId::SubsequenceWeighted), Some(2)));
    assert_eq!((tab.state.selected_letters().unwrap().0, tab.state.step()), ("a".into(), Some(0)));
    assert_eq!(tab.state.open.name_of(&contents.removed[0]), Some("THEIRS"));
    assert_eq!(contents.preferences.source_weights["Harbour Post"], 2.0);
    let jumps: Vec<_> = tab.state.jumps().iter().map(|(_, said)| (said.is_accepted, said.is_dismissed)).collect();
    assert_eq!(jumps, [(true, true), (false, true)]);
}

#[track_caller]
fn assert_has_the_rest(mut tab: Tab) {
    assert_eq!((tab.default_terms().unwrap(), tab.state.profile.defaults().answers.len()), ("otter, heron".into(), 1));
    tab.act(Event::OpenStored(tab.key("OTHER.csv")));
    assert_shows(&mut tab, &fixture_json("format-2/expected.json")["other"], "the other workspace");
}

#[test]
fn the_database_opens_in_its_own_tab_and_in_a_new_one_without_being_written() {
    for is_new in [false, true] {
        let (device, session) = recorded_device("format-2/database.json");
        let before = rows(&device);
        let mut tab = load(&device, if is_new { Default::default() } else { session });
        assert_eq!(tab.state.workspace.contents.files.is_empty(), is_new, "a tab's own storage answers at once");
        tab.wait();
        assert_is_recorded_work(&mut tab);
        assert_eq!(rows(&device), before);
        assert_has_the_rest(tab);
    }
}

#[test]
fn the_workspace_file_opens() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.act(Event::OpenWorkspaceFile(fixture_file("format-2/workspace.wickwise")));
    assert_is_recorded_work(&mut reload(&device, tab));
}

#[test]
fn the_file_of_everything_opens() {
    let device = device();
    new_tab(&device).act(Event::OpenWorkspaceFile(fixture_file("format-2/everything.wickwise")));
    let mut tab = new_tab(&device);
    assert_is_recorded_work(&mut tab);
    assert_has_the_rest(tab);
}

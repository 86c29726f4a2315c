//! Workspace files, and the file of everything stored.

use wickwise::app::memory::{Session, Tab};
use wickwise::app::transport::Blob;
use wickwise::app::workspace::file::WorkspaceFileError;
use wickwise::app::{AppError, Event, Notice};
use wickwise::forecast::ForecasterId;
use wickwise::import::DateStyle;
use wickwise::series::Direction;

use super::files::{AMBIGUOUS, bundle, file, prices};
use super::user::{User, bytes_of, device, load, new_tab, other_device, reload, rows, set, set_terms};

fn sender() -> (Tab, Blob) {
    let mut tab = new_tab(&other_device());
    tab.choose([prices("A.csv"), bundle()]);
    tab.act(set_terms("otter, heron"));
    tab.act(set("gap", "0.3"));
    tab.act(Event::ShowSymbol(tab.id("THEIRS")));
    tab.act(Event::select_letters("a".into(), Direction::Up, false));
    tab.act(Event::StepTo(0));
    tab.act(Event::ChooseForecaster(ForecasterId::SubsequenceWeighted));
    let saved = tab.download(Event::SaveWorkspace);
    (tab, saved)
}

#[test]
fn a_workspace_file_shows_what_its_sender_saw_and_leaves_the_readers_defaults_alone() {
    let (device, (mut sender, saved)) = (device(), sender());
    let mut tab = new_tab(&device);
    tab.act(set_terms("zebra"));
    tab.act(set("prior", "12"));
    let defaults = tab.state.profile.defaults();
    (0..2).for_each(|_| tab.act(Event::OpenWorkspaceFile(saved.clone())));
    let mut tab = reload(&device, tab);
    assert_eq!((tab.report(), tab.state.place(), tab.stored().len()), (sender.report(), sender.state.place(), 1));

    tab.act(set_terms("otter"));
    tab.act(set("tail", "0.1"));
    tab.choose([prices("MINE.csv")]);
    assert_eq!(tab.state.profile.defaults(), defaults);
    assert_eq!((tab.terms().unwrap(), tab.state.settings), ("zebra".into(), defaults.settings.analysis));
    tab.act(Event::OpenStored(tab.key("A.csv and bundle.zip")));
    assert_eq!((tab.terms().unwrap(), tab.state.settings.tail), ("otter".into(), 0.1));
}

#[test]
fn a_damaged_workspace_file_is_refused_and_changes_nothing() {
    let (device, saved) = (device(), bytes_of(&sender().1));
    let mut tab = new_tab(&device);
    tab.choose([prices("MINE.csv")]);
    let before = rows(&device);
    let places = (0..saved.len()).filter(|place| *place < 50 || place % 37 == 0);
    let changed = |place: usize| [&saved[..place], &[saved[place] ^ 0x80], &saved[place + 1..]].concat();
    let damaged = places.flat_map(|place| [saved[..place].to_vec(), changed(place)]);
    for bytes in damaged.chain([[&saved[..], b"more"].concat(), b"WICKWISE WORKSPACE 2 99999999999 0\n".to_vec()]) {
        tab.act(Event::OpenWorkspaceFile(bytes.into()));
        assert_eq!(tab.state.messages.error, Some(AppError::WorkspaceFile(WorkspaceFileError::Damaged)));
    }
    tab.act(Event::OpenWorkspaceFile(b"WICKWISE WORKSPACE 3 whatever\n".to_vec().into()));
    assert_eq!(tab.state.messages.error, Some(AppError::WorkspaceFile(WorkspaceFileError::Newer)));
    assert_eq!((tab.names(), rows(&device)), (vec!["MINE".into()], before));
}

#[test]
fn a_workspace_file_mends_a_file_that_storage_has_lost() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.choose([prices("A.csv")]);
    let saved = tab.download(Event::SaveWorkspace);
    device.storage.borrow_mut().files.clear();
    let mut tab = reload(&device, tab);
    tab.act(Event::OpenWorkspaceFile(saved));
    assert_eq!((tab.closes().len(), tab.state.open.damage.len()), (40, 0));
}

#[test]
fn saving_before_storage_has_answered_waits_for_it() {
    for event in [Event::SaveWorkspace, Event::SaveEverything] {
        let device = device();
        let mut tab = new_tab(&device);
        tab.choose([prices("A.csv")]);
        let mut other = new_tab(&other_device());
        other.act(Event::OpenWorkspaceFile(load(&device, tab.leave()).download(event)));
        assert_eq!(other.closes().len(), 40);
    }
}

/// Three workspaces, with a default of each kind.
fn everything() -> (std::rc::Rc<wickwise::app::memory::Device>, Tab, Blob) {
    let device = other_device();
    let mut tab = new_tab(&device);
    tab.act(set("gap", "0.3"));
    tab.choose([file("Q.csv", AMBIGUOUS)]);
    tab.answer(DateStyle::DayFirst);
    tab.choose([bundle()]);
    tab.choose([prices("A.csv"), prices("B.csv")]);
    tab.act(Event::Rename(tab.id("A"), "Acme".into()));
    let mut tab = reload(&device, tab);
    let saved = tab.download(Event::SaveEverything);
    (device, tab, saved)
}

#[test]
fn everything_moves_to_an_empty_device() {
    let (device, (_, mut old, saved)) = (device(), everything());
    new_tab(&device).act(Event::OpenWorkspaceFile(saved));
    let mut new = new_tab(&device);
    assert_eq!((new.stored(), new.state.profile.defaults()), (old.stored(), old.state.profile.defaults()));
    for title in old.stored() {
        [&mut old, &mut new].into_iter().for_each(|tab| tab.act(Event::OpenStored(tab.key(&title))));
        assert_eq!(new.report(), old.report());
    }
}

#[test]
fn everything_is_added_to_a_used_device_once_and_overwrites_nothing() {
    let (device, (own_device, _, saved)) = (device(), everything());
    let mut tab = new_tab(&device);
    tab.act(set_terms("zebra"));
    tab.act(set("prior", "12"));
    tab.choose([prices("MINE.csv")]);
    for count in [3, 0] {
        tab.act(Event::OpenWorkspaceFile(saved.clone()));
        assert_eq!(tab.state.messages.notice, Some(Notice::EverythingOpened(count)));
    }
    let defaults = tab.state.profile.defaults();
    assert_eq!((tab.names(), tab.default_terms().unwrap()), (vec!["MINE".into()], "zebra".into()));
    assert_eq!((defaults.settings.fragment(), defaults.answers.len(), rows(&device).len()), ("prior=12".into(), 1, 4));

    // On the device that it came from, even before storage has answered.
    let mut tab = load(&own_device, Session::default());
    tab.send(Event::OpenWorkspaceFile(saved));
    tab.take_steps_storage_first(30);
    tab.wait();
    assert_eq!(rows(&own_device).len(), 3);
}

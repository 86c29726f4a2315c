//! Settings and term lists: whose they are, and what links and other files may do to them.

use wickwise::app::link::AllSettings;
use wickwise::app::memory::Session;
use wickwise::app::workspace::PreferenceChange;
use wickwise::app::{Event, Phase};

use super::files::{Market, bundle, prices};
use super::user::{User, device, load, new_tab, reload, set, set_terms};

#[test]
fn a_links_settings_stay_in_its_tab_and_the_users_own_changes_are_kept() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.act(set("prior", "12"));
    tab.choose([prices("A.csv")]);
    tab.act(Event::FollowLink("#from=2023-01-09&to=2023-01-13&gap=0.1".into()));
    tab.act(set("tail", "0.2"));
    let mut tab = reload(&device, tab);
    assert_eq!((tab.closes().len(), tab.state.settings.prior, tab.state.settings.gap), (5, 4.0, 0.1));
    tab.choose([prices("B.csv")]);
    assert_eq!(tab.closes().len(), 5, "a link without files applies to what is opened in its tab");

    let mut returned = load(&device, Session { fragment: String::new(), ..tab.session() });
    returned.wait();
    assert_eq!((returned.closes().len(), returned.state.settings.gap), (5, 0.1), "B comes back as it was left");
    for name in ["B.csv", "A.csv", "C.csv"] {
        returned.choose([prices(name)]);
        assert_eq!(
            (returned.closes().len(), returned.state.settings.changes()),
            (40, vec!["tail=0.2".into(), "prior=12".into()]),
            "{name}"
        );
    }
}

#[test]
fn the_settings_of_a_link_with_files_end_with_its_workspace() {
    let device = device();
    device.hosted.borrow_mut().insert("data/H.csv".into(), prices("H.csv").blob);
    new_tab(&device).act(set("prior", "12"));
    let fragment = "file=data/H.csv&from=2023-01-09&select=a.up&forecaster=subsequence_weighted".into();
    let mut tab = load(&device, Session { fragment, ..Session::default() });
    tab.wait();
    let mut tab = reload(&device, tab);
    assert_eq!((tab.closes().len(), tab.state.settings.prior), (35, 4.0));
    assert!(tab.state.link().fragment().starts_with("file=data/H.csv&from=2023-01-09&select=a.up"));
    tab.choose([prices("A.csv")]);
    assert_eq!((tab.closes().len(), tab.state.settings.prior), (40, 12.0));
}

#[test]
fn the_pages_own_address_is_not_taken_for_a_link() {
    let device = device();
    new_tab(&device).act(set("prior", "12"));
    let mut tab = reload(&device, new_tab(&device));
    let mut other = new_tab(&device);
    other.choose([prices("A.csv")]);
    other.act(set("timeframe", "1w"));
    tab.wait();
    tab.choose([prices("A.csv")]);
    assert_eq!(tab.closes().len(), 8);
}

#[test]
fn an_address_that_is_rewritten_after_a_reload_has_begun_does_not_bring_old_settings_back() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.choose([prices("A.csv")]);
    tab.act(set("prior", "12"));
    let fragment = tab.session().fragment;
    tab.act(set("prior", "20"));
    let session = Session { fragment, ..tab.leave() };
    for (is_reloading, prior) in [(true, 20.0), (false, 12.0)] {
        let mut tab = load(&device, Session { is_reloading, ..session.clone() });
        tab.wait();
        assert_eq!((tab.state.settings.prior, tab.state.follows_link()), (prior, !is_reloading));
        assert_eq!(tab.session().fragment, format!("prior={prior}"));
    }
}

#[test]
fn a_timeframe_stays_with_its_own_files() {
    let mut tab = new_tab(&device());
    tab.choose([prices("A.csv")]);
    tab.act(set("timeframe", "1w"));
    tab.act(set("prior", "12"));
    tab.choose([prices("B.csv")]);
    assert_eq!((tab.closes().len(), tab.state.settings.prior), (40, 12.0));
    tab.choose([prices("A.csv")]);
    assert_eq!(tab.closes().len(), 8);

    tab.act(Event::RemoveSymbol(tab.id("A")));
    tab.act(Event::Undo);
    assert_eq!(tab.closes().len(), 8);
    tab.act(Event::RemoveSymbol(tab.id("A")));
    tab.choose([prices("C.csv")]);
    assert_eq!(tab.closes().len(), 40);
}

#[test]
fn resetting_the_settings_and_the_term_list_can_be_undone() {
    let mut tab = new_tab(&device());
    tab.choose([prices("A.csv")]);
    tab.act(set("prior", "12"));
    tab.act(set_terms("zebra"));
    tab.act(Event::ResetSettings);
    tab.act(Event::ChangePreference(PreferenceChange::Terms(None)));
    assert_eq!((tab.state.settings.prior, tab.terms(), tab.default_terms()), (4.0, None, None));
    (0..2).for_each(|_| tab.act(Event::Undo));
    assert_eq!((tab.state.settings.prior, tab.state.profile.get::<AllSettings>().analysis.prior), (12.0, 12.0));
    assert_eq!([tab.terms(), tab.default_terms()], [Some("zebra".into()), Some("zebra".into())]);
}

#[test]
fn an_edit_to_an_archives_term_list_outlasts_a_reload_and_another_drop_of_it() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.act(set_terms("zebra"));
    tab.choose([bundle()]);
    assert_eq!(tab.terms().unwrap(), "otter");
    assert!(tab.state.undo.last().is_some(), "the user's own list can be had back");
    tab.act(set_terms("otter, heron"));
    let mut tab = reload(&device, tab);
    tab.choose([bundle()]);
    tab.add([bundle()]);
    assert_eq!(tab.report()["symbols"][0]["news"]["voting"], 2);
}

#[test]
fn a_report_after_changing_a_setting_equals_one_made_afresh() {
    let open = |tab: &mut wickwise::app::memory::Tab| tab.choose([Market::new(1, 50.0, 400).file("A.csv", 0..400)]);
    let (mut warm, mut cold) = (new_tab(&device()), new_tab(&device()));
    open(&mut warm);
    warm.report();
    [&mut warm, &mut cold].into_iter().for_each(|tab| tab.act(set("window", "3")));
    open(&mut cold);
    assert_eq!(warm.report(), cold.report());
    assert_eq!(warm.state.phase(), Phase::Ready);
}

#[test]
fn a_link_names_each_hosted_file_once_and_no_made_up_one() {
    let (market, device) = (super::files::Market::new(1, 80.0, 300), device());
    let mut tab = new_tab(&device);
    for bars in [0..200, 0..300] {
        device.hosted.borrow_mut().insert("data/H.csv".into(), market.file("H.csv", bars).blob);
        tab.act(Event::OpenHosted(vec!["data/H.csv".into()]));
    }
    tab.act(Event::AnswerOffer(wickwise::app::offers::OfferAnswer::Join));
    tab.act(Event::MakeUp(wickwise::analysis::made_up::MadeUp::Ratings));
    assert_eq!((tab.state.workspace.contents.files.len(), tab.state.link().addresses), (3, vec!["data/H.csv".into()]));
}

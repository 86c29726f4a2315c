//! Random sequences of testing, saving, renaming and forgetting setups, in two tabs, while newer bars arrive.

use std::rc::Rc;

use fastrand::Rng;
use wickwise::analysis::preferences::SavedSetup;
use wickwise::app::Event;
use wickwise::app::memory::Tab;
use wickwise::app::offers::OfferAnswer;
use wickwise::app::workspace::PreferenceChange;
use wickwise::settings::{Setup, Spelled};

use super::super::files::Market;
use super::super::user::{User, device, new_tab, reload, skip_analysis, wait_for};

const RULES: [&str; 3] = ["close > open", "close < close[1]", "doji"];
const NAMES: [&str; 3] = ["One", "Two", "Three"];
const FIRST_BARS: usize = 60;
const ACTIONS: usize = 30;

/// The user's own, by name.
fn kept(tab: &Tab) -> Vec<SavedSetup> {
    let mut setups = tab.state.profile.defaults().preferences.setups;
    setups.sort_by_key(|saved| saved.setup.name.to_string());
    assert!(setups.array_windows().all(|[a, b]| a.setup.name != b.setup.name), "two have one name: {setups:?}");
    setups
}

fn any_setup(random: &mut Rng) -> Rc<Setup> {
    let (rule, name) = (RULES[random.usize(..RULES.len())], NAMES[random.usize(..NAMES.len())]);
    Setup::read(&format!("setup={rule}&setup_name={name}")).unwrap().into()
}

/// Whatever the event takes from the saved setups, *Undo* must bring back.
fn change_saved(tab: &mut Tab, event: Event) {
    let before = kept(tab);
    tab.act(event.clone());
    let after = kept(tab);
    if before.iter().any(|saved| !after.contains(saved)) {
        tab.act(Event::Undo);
        assert_eq!(kept(tab), before, "after an Undo");
        tab.act(event);
    }
}

fn run(seed: u64) {
    let (mut random, market, device) = (Rng::with_seed(seed), Market::new(1, 80.0, FIRST_BARS + ACTIONS), device());
    skip_analysis(&device);
    let (mut tab, mut bars) = (new_tab(&device), FIRST_BARS);
    tab.choose([market.file("ACME.csv", 0..bars)]);
    let mut other = new_tab(&device);
    // What each tab has put among the saved setups.
    let (mut own, mut others) = (Vec::new(), Vec::new());
    for _ in 0..ACTIONS {
        let (tries, saved, setup) = (tab.state.workspace.contents.tries.clone(), kept(&tab), any_setup(&mut random));
        let action = random.choice(["test", "uncover", "save", "save", "forget", "undo", "reload", "extend"]).unwrap();
        println!("seed {seed}: {action} {} as {}", &*setup.text, &*setup.name);
        match action {
            "test" => tab.act(Event::TestSetup(setup.clone())),
            "uncover" => tab.act(Event::Uncover),
            "save" => {
                tab.act(Event::TestSetup(setup.clone()));
                change_saved(&mut tab, Event::SaveSetup);
                assert!(tab.state.saved_setups().iter().any(|saved| saved.setup == *setup));
            }
            "forget" if tab.state.saved_setups().iter().any(|saved| saved.setup.name == setup.name) => {
                change_saved(&mut tab, Event::ChangePreference(PreferenceChange::Setup(setup.name.to_string(), None)));
            }
            "undo" if tab.state.undo.last().is_some_and(|step| step.contains("setup")) => tab.act(Event::Undo),
            "reload" => tab = reload(&device, tab),
            "extend" => {
                bars += 1;
                tab.choose([market.file("ACME.csv", FIRST_BARS - 10..bars)]);
                tab.act(Event::AnswerOffer(OfferAnswer::Join));
                assert_eq!(tab.closes().len(), bars);
            }
            _ => {}
        }
        wait_for([&mut tab, &mut other]);
        let now = kept(&tab);
        assert!(now == saved || ["save", "forget", "undo"].contains(&action), "{saved:?} became {now:?}");
        own.extend(now.iter().filter(|new| !saved.contains(new) || (action == "save" && new.setup == *setup)).copied());
        let is_taken_from_other = |old: &SavedSetup| !now.contains(old) && !own.contains(old);
        assert!(action != "undo" || !saved.iter().any(is_taken_from_other), "{saved:?} became {now:?}");
        // A record counts from the bar at which its rules were saved, so the same rules must not start it anew.
        let has_restarted = |old: &SavedSetup| now.iter().any(|new| new.setup == old.setup && new != old);
        assert!(action == "undo" || !saved.iter().any(has_restarted), "{saved:?} became {now:?}");
        assert_eq!(tries.iter().find(|tried| !tab.state.workspace.contents.has_try(tried)), None, "a try was lost");
        if random.usize(..4) == 0 {
            println!("the other tab");
            (tab, other, own, others) = (other, tab, others, own);
        }
    }
}

#[test]
fn no_saved_setup_or_try_is_lost_in_any_sequence_of_actions() {
    (0..150).for_each(run);
}

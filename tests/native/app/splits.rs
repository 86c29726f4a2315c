//! An accepted split stays with its symbol.

use wickwise::analysis::jumps::JumpAnswer;
use wickwise::app::Event;
use wickwise::app::memory::Tab;
use wickwise::app::offers::OfferAnswer;

use super::files::{Market, prices, weekday};
use super::user::{User, assert_closes, device, new_tab, reload};

/// As adjusted, and as traded with a 2:1 split at bar 30.
fn markets() -> (Market, Market) {
    let adjusted = Market::new(5, 50.0, 100);
    (adjusted.clone(), adjusted.scaled(0..30, 2.0))
}

fn accept(tab: &mut Tab, bar: usize, is_accepted: bool) {
    tab.act(Event::AnswerJumps(
        vec![weekday(bar)],
        if is_accepted { JumpAnswer::Split } else { JumpAnswer::Unanswered },
    ));
}

#[test]
fn it_outlasts_a_reload_another_drop_and_another_reading() {
    let (device, (adjusted, raw)) = (device(), markets());
    let mut tab = new_tab(&device);
    tab.choose([raw.file("S.csv", 0..60)]);
    accept(&mut tab, 30, true);
    let mut tab = reload(&device, tab);
    assert_closes(&tab.closes(), &adjusted.0[..60]);
    for files in [vec![raw.file("S.csv", 0..60)], vec![raw.file("S.csv", 0..60), prices("B.csv")]] {
        tab.choose(files);
        assert_closes(&tab.closes(), &adjusted.0[..60]);
    }
    tab.review("S.csv");
    let mut options = tab.state.open.symbols[0].parts[0].about.origin.parse_options.clone();
    options.layouts[0].volume = None;
    tab.act(Event::Answer(options));
    assert_eq!(tab.state.undo.last(), Some("S.csv was read again."));
    assert_closes(&tab.closes(), &adjusted.0[..60]);
}

#[test]
fn it_outlasts_extending_and_parting_and_is_known_in_a_later_download() {
    let (adjusted, raw) = markets();
    let mut tab = new_tab(&device());
    tab.choose([raw.file("S.csv", 10..60)]);
    accept(&mut tab, 30, true);
    for (bars, all) in [(50..100, 10..100), (0..20, 0..100)] {
        tab.choose([raw.file("S.csv", bars)]);
        tab.act(Event::AnswerOffer(OfferAnswer::Join));
        assert_closes(&tab.closes(), &adjusted.0[all]);
    }
    tab.act(Event::Part(tab.id("S")));
    assert_closes(&tab.closes(), &adjusted.0[10..60]);
    tab.choose([raw.file("later.csv", 20..90)]);
    assert_closes(&tab.closes(), &adjusted.0[20..90]);
}

#[test]
fn each_can_be_taken_back_after_the_banner_is_dismissed() {
    let (device, (adjusted, raw)) = (device(), markets());
    let mut tab = new_tab(&device);
    tab.choose([raw.scaled(0..70, 3.0).file("S.csv", 0..100)]);
    tab.act(Event::AnswerJumps(vec![weekday(30), weekday(70)], JumpAnswer::Split));
    tab.act(Event::DismissSplits);
    let mut tab = reload(&device, tab);
    assert_closes(&tab.closes(), &adjusted.0);
    accept(&mut tab, 30, false);
    assert_closes(&tab.closes(), &raw.0);
    assert!(tab.state.jumps().iter().all(|(_, decision)| decision.is_dismissed));
}

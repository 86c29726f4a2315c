//! The daily visit: today's list, saved setups, look-alikes and indicators.

use std::rc::Rc;

use wickwise::analysis::detail::Selection;
use wickwise::analysis::lines::Style;
use wickwise::app::jobs::export::ExportRequest;
use wickwise::app::memory::Tab;
use wickwise::app::offers::OfferAnswer;
use wickwise::app::workspace::PreferenceChange;
use wickwise::app::{Event, jobs};
use wickwise::export::Sheet;
use wickwise::series::time::date_text;
use wickwise::settings::{Setup, Spelled};

use super::files::{HEADER, Market, date, file};
use super::user::{User, bytes_of, device, load, new_tab, other_device, reload, set};
use crate::support::{assert_close, bytes, corpus};

fn save(tab: &mut Tab, fragment: &str) {
    tab.act(Event::LoadSetup(Rc::new(Setup::read(fragment).unwrap())));
    tab.act(Event::SaveSetup);
}

/// The symbol, the name, the bar and the newness of each row.
fn rows(tab: &Tab) -> Vec<(String, String, usize, bool)> {
    let today = &tab.state.jobs.output::<jobs::Today>().unwrap().today;
    let row = |row: &wickwise::analysis::today::Sighting| {
        (today.symbols[row.symbol].name.clone(), today.ideas[row.idea].name.clone(), row.bar, row.is_new)
    };
    today.sightings.iter().map(row).collect()
}

#[test]
fn newer_bars_show_what_is_new_and_how_a_saved_setup_has_done_since() {
    let (market, device) = (Market::new(1, 80.0, 500), device());
    let mut tab = new_tab(&device);
    tab.choose([market.file("ACME.csv", 0..400)]);
    save(&mut tab, "setup=close > close[1]&setup_name=Rise&hold=3");
    tab.act(set("tab", "symbols"));
    let followed = |tab: &Tab| tab.state.jobs.output::<jobs::Today>().unwrap().today.followed[0].clone();
    assert!(rows(&tab).iter().all(|row| row.2 == 399 && !row.3) && followed(&tab).any_bar.wins.seen == 0);

    tab.choose([market.file("ACME.csv", 390..440)]);
    tab.act(Event::AnswerOffer(OfferAnswer::Join));
    let mut tab = reload(&device, tab);
    let rises: Vec<usize> = (400..440).rev().filter(|&bar| market.0[bar] > market.0[bar - 1]).collect();
    let listed = rows(&tab).into_iter().filter(|row| row.1 == "Rise" && row.3).map(|row| row.2);
    assert_eq!(listed.collect::<Vec<_>>(), rises);

    let (open, closed): (Vec<usize>, Vec<usize>) = rises.iter().partition(|&&bar| bar + 3 >= 440);
    let (record, costs) = (followed(&tab), wickwise::settings::round_trip(tab.state.settings.cost));
    assert_eq!((record.record.wins.seen as usize, record.open as usize), (closed.len(), open.len()));
    let entries = |&bar: &usize| market.prices(bar + 1).split(',').next().unwrap().parse::<f64>().unwrap();
    let from_opens: f64 = closed.iter().map(|bar| market.0[bar + 3] / entries(bar) - 1.0).sum();
    assert_close(record.record.mean().unwrap(), from_opens / closed.len() as f64 - costs, 1e-6, "the mean");

    let report = tab.report();
    assert_eq!(report["saved_setups"][0]["trades"], closed.len());
    assert_eq!(report["today"][0]["list"].as_array().unwrap().len(), rows(&tab).len());
    let csv = bytes_of(&tab.download(Event::Export(ExportRequest { sheet: Some(Sheet::Today), runs_svms: false })));
    assert_eq!(String::from_utf8(csv).unwrap().lines().count(), 1 + rows(&tab).len());

    let mut other = new_tab(&other_device());
    other.act(Event::OpenWorkspaceFile(tab.download(Event::SaveWorkspace)));
    assert_eq!(followed(&other), record);
}

#[test]
fn a_row_shows_its_symbol_with_the_trade_of_its_setup() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.choose([Market::new(1, 80.0, 300).file("A.csv", 0..300), Market::new(2, 50.0, 280).file("B.csv", 0..280)]);
    save(&mut tab, "setup=close > 0&setup_name=Always&stop=1&target=2");
    save(&mut tab, "setup=close < 0&setup_name=Never");
    tab.act(set("tab", "symbols"));
    let own: Vec<_> = rows(&tab).into_iter().filter(|row| ["Always", "Never"].contains(&&*row.1)).collect();
    assert_eq!(own, [("A".into(), "Always".into(), 299, false), ("B".into(), "Always".into(), 279, false)]);

    tab.act(Event::ShowSighting { symbol: tab.id("B"), bar: 279, name: "Always".into(), pattern: None });
    let tab = reload(&device, tab);
    assert_eq!((tab.state.bar_count(), &tab.state.place().sighting), (280, &Some(("Always".into(), 279))));
    let list = tab.state.jobs.output::<jobs::Today>().unwrap();
    let trade = list.today.sightings.iter().filter(|row| row.bar == 279).find_map(|row| row.trade.clone()).unwrap().0;
    assert_close(trade.entry, *tab.closes().last().unwrap(), 1e-9, "the entry, until the next open has come");
    assert_close(trade.target - trade.entry, 2.0 * (trade.entry - trade.stop), 1e-9, "the target");
}

#[test]
#[ignore = "needs WICKWISE_CORPUS"]
fn the_hammer_on_exxons_last_bar_is_listed_by_name_and_a_click_selects_it() {
    let mut tab = new_tab(&device());
    tab.choose([file("all.csv", bytes(corpus("experts/prices-all-2024-2026.csv")))]);
    tab.act(set("tab", "symbols"));
    let place = rows(&tab).iter().position(|row| row.0 == "XOM" && row.1 == "Hammer").unwrap();
    let list = tab.state.jobs.output::<jobs::Today>().unwrap();
    let (row, symbol) = (&list.today.sightings[place], tab.id("XOM"));
    let pattern = list.today.ideas[row.idea].pattern.clone();
    assert!(matches!(pattern, Some(Selection::Classic { .. })));
    tab.act(Event::ShowSighting { symbol, bar: row.bar, name: "Hammer".into(), pattern: pattern.clone() });
    assert_eq!((tab.state.selection(), tab.state.place().current_match), (pattern, Some(tab.state.bar_count() - 1)));
}

#[test]
fn look_alikes_stay_those_of_the_chosen_stretch_until_its_bars_change() {
    let (market, device) = (Market::new(1, 80.0, 700), device());
    let mut tab = new_tab(&device);
    let copy = market.stamped(500..600, |bar| date(bar - 450));
    tab.choose([market.file("A.csv", 0..600), file("B.csv", copy)]);
    tab.act(Event::SelectBars(540..560));
    let found = |tab: &Tab| tab.state.jobs.output::<jobs::LookAlikes>().unwrap();
    let (first, ends) = (found(&tab), |tab: &Tab| found(tab).as_ref().unwrap().query.bars.clone());
    let first = first.as_ref().unwrap();
    let nearest = &first.look_alikes.found[0];
    assert_eq!((&*nearest.name, &nearest.bars), ("B", &(40..60)));

    tab.act(Event::ShowLookAlike(first.query.clone(), tab.id("B"), nearest.bars.clone()));
    let mut tab = reload(&device, tab);
    assert_eq!((tab.state.bar_count(), ends(&tab)), (100, 540..560));
    tab.act(Event::LookForLatest);
    assert_eq!(ends(&tab), 80..100);

    tab.act(Event::ShowSymbol(tab.id("A")));
    tab.act(Event::SelectBars(540..560));
    tab.act(set("timeframe", "1w"));
    assert_eq!(ends(&tab), 100..120);
}

#[test]
fn any_series_is_plotted_on_the_prices_or_in_a_pane_and_a_wrong_one_spoils_no_other() {
    let market = Market::new(1, 80.0, 300);
    let mut tab = new_tab(&device());
    tab.choose([market.file("A.csv", 0..300)]);
    tab.act(Event::FollowLink(
        "ema=on&plots=(high %2B low) / 2;close - close[2];stoch(14, 3, 3);obv;atr(;adx(9)".into(),
    ));
    let lines = tab.state.jobs.output::<jobs::Lines>().unwrap();
    let shown = lines.iter().map(|line| line.as_ref().ok().map(|line| (&*line.label, line.style, line.columns.len())));
    let expected = [
        Some(("EMA 9", Style::OnPrices, 1)),
        Some(("(high + low) / 2", Style::OnPrices, 1)),
        Some(("close - close[2]", Style::Plain, 1)),
        Some(("Stochastic 14 3 3", Style::Levels([20.0, 80.0]), 2)),
        Some(("OBV", Style::Plain, 1)),
        None,
        Some(("ADX 9", Style::Plain, 1)),
    ];
    assert_eq!(shown.collect::<Vec<_>>(), expected);
}

#[test]
fn a_setups_record_starts_after_every_bar_that_was_on_the_device() {
    let (market, mut tab) = (Market::new(1, 80.0, 500), new_tab(&device()));
    tab.choose([market.file("ACME.csv", 0..400)]);
    tab.choose([Market::new(2, 30.0, 100).file("OLD.csv", 0..100)]);
    save(&mut tab, "setup=close > close[1]&setup_name=Rise&hold=3");
    tab.act(Event::OpenStored(tab.key("ACME.csv")));
    tab.act(set("tab", "symbols"));
    assert_eq!(tab.state.jobs.output::<jobs::Today>().unwrap().today.followed[0].any_bar.wins.seen, 0);
}

#[test]
fn a_reload_shows_the_last_list_at_once_unless_it_was_made_from_something_else() {
    let device = device();
    let mut tab = new_tab(&device);
    tab.choose([1, 2].map(|seed| Market::new(seed, 80.0, 400).file(&format!("{seed}.csv"), 0..400)));
    save(&mut tab, "setup=close > 0&setup_name=Any");
    tab.act(set("tab", "symbols"));
    let listed = rows(&tab);
    assert!(!listed.is_empty());
    let reloaded_until_asked = |tab: Tab| {
        let mut tab = load(&device, tab.leave());
        while !tab.state.jobs.is_running::<jobs::Today>() {
            assert!(!tab.take_steps(1), "the list is never asked for");
        }
        tab
    };
    let mut tab = reloaded_until_asked(tab);
    assert_eq!(rows(&tab), listed);

    for change in [set("horizon", "3"), Event::ForgetPreference(PreferenceChange::Setup("Any".into(), None))] {
        tab.wait();
        tab.send(change);
        tab = reloaded_until_asked(tab);
        assert!(tab.state.jobs.output::<jobs::Today>().is_none());
    }
    tab.wait();
    tab.act(Event::ForgetEverything);
    assert!(tab.session().items.is_empty());
}

#[test]
fn a_list_that_is_too_long_to_keep_takes_the_last_one_out_of_storage() {
    let (device, market) = (device(), Market::new(1, 80.0, 40));
    device.skip::<jobs::Scans>();
    let mut tab = new_tab(&device);
    let has_list = |tab: &Tab| tab.session().items.contains_key("wickwise.2.today");
    tab.choose([market.file("A.csv", 0..40)]);
    tab.act(set("tab", "symbols"));
    assert!(has_list(&tab));
    let symbol = |number: usize| market.stamped(0..3, |bar| format!("{number:060},{}", date(bar))).replace(HEADER, "");
    tab.choose([file("many.csv", format!("Symbol,{HEADER}{}", (0..5000).map(symbol).collect::<String>()))]);
    assert_eq!((tab.state.jobs.output::<jobs::Today>().unwrap().today.symbols.len(), has_list(&tab)), (5000, false));
}

#[test]
fn bars_are_new_only_in_the_symbols_that_were_extended_on_the_latest_day() {
    let (markets, device) = ([1, 2].map(|seed| Market::new(seed, 80.0, 200)), device());
    let mut tab = new_tab(&device);
    tab.act(set("tab", "symbols"));
    let first_new = |tab: &Tab| {
        let list = tab.state.jobs.output::<jobs::Today>().unwrap();
        let of = |name: &str| list.today.symbols.iter().find(|symbol| symbol.name == name).unwrap().first_new;
        [of("A"), of("B")]
    };
    // B's market is always some days behind A's.
    for end in [150, 151] {
        tab.choose([markets[0].file("A.csv", 0..end), markets[1].file("B.csv", 0..end - 3)]);
        tab.act(Event::AnswerOffer(OfferAnswer::Join));
    }
    assert_eq!(first_new(&tab), [Some(150), Some(147)]);
    device.wait_a_day();
    for (market, name, expected) in [(1, "B.csv", [None, Some(148)]), (0, "A.csv", [Some(151), Some(148)])] {
        tab.choose([markets[market].file(name, 140..160)]);
        tab.act(Event::AnswerOffer(OfferAnswer::Join));
        tab = reload(&device, tab);
        assert_eq!(first_new(&tab), expected);
    }
}

#[test]
fn a_renamed_setup_keeps_its_record_and_never_takes_anothers_place() {
    let (market, device) = (Market::new(1, 80.0, 500), device());
    let mut tab = new_tab(&device);
    tab.choose([market.file("ACME.csv", 0..400)]);
    save(&mut tab, "setup=close > close[1]&setup_name=Rise");
    tab.choose([market.file("ACME.csv", 390..440)]);
    tab.act(Event::AnswerOffer(OfferAnswer::Join));
    let saved = |tab: &Tab| {
        assert_eq!(tab.state.saved_setups(), tab.state.profile.defaults().preferences.setups);
        let setups = tab.state.saved_setups().iter();
        setups.map(|saved| format!("{} {}", &*saved.setup.name, date_text(saved.last_bar))).collect::<Vec<_>>()
    };
    let since = |name: &str, bar: usize| format!("{name} {}", date(bar));
    save(&mut tab, "setup=close > close[1]&setup_name=Up");
    assert_eq!((saved(&tab), tab.state.undo.last()), (vec![since("Up", 399)], Some("The setup was renamed.")));
    tab.act(Event::Undo);
    assert_eq!(saved(&tab), [since("Rise", 399)]);

    // Once the old name is in use again, going back to it would give two of one name.
    save(&mut tab, "setup=close > close[1]&setup_name=Up");
    save(&mut tab, "setup=close > open&setup_name=Rise");
    assert_ne!(tab.state.undo.last(), Some("The setup was renamed."));
    assert_eq!(saved(&reload(&device, tab)), [since("Rise", 439), since("Up", 399)]);
}

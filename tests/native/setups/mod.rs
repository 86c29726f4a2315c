//! Setups: their language, their trades, and the test against chance.

mod chance;
mod language;
mod trades;

use std::rc::Rc;

use wickwise::analysis::Analysis;
use wickwise::analysis::open_market::OpenMarket;
use wickwise::analysis::setup::{SetupRequest, SetupResult};
use wickwise::analysis::tester::Tester;
use wickwise::series::made_up_market::MadeUpMarket;
use wickwise::series::time::{HOUR, Offsets};
use wickwise::series::{Columns, Series};
use wickwise::settings::Settings;
use wickwise::task::{Progress, block_on};

use crate::support::{analyse, params, settings};

pub fn analysed(bars: Columns) -> Analysis {
    analyse(Series::new(bars, Offsets::default()).unwrap())
}

pub fn coin_tosses(seed: u64, bars: usize) -> MadeUpMarket {
    MadeUpMarket { bars, seed, rises_after_aea: 0.5, drift: |_| 0.0 }
}

pub fn market_of(analyses: impl IntoIterator<Item = Analysis>) -> Rc<OpenMarket> {
    Rc::new(block_on(OpenMarket::new(analyses.into_iter().map(Rc::new).collect(), Settings::default().train)))
}

pub fn made_up(market: &MadeUpMarket, symbols: usize) -> Rc<OpenMarket> {
    market_of((0..symbols).map(|number| analysed(market.symbol(number))))
}

fn tester(market: &Rc<OpenMarket>) -> Tester {
    Tester::new(market.clone(), params(&settings("trend_filter=off")), Vec::new())
}

/// As the only try, with the test part uncovered.
fn request(fragment: &str) -> SetupRequest {
    let settings = settings(fragment);
    SetupRequest {
        setup: settings.to_setup(),
        others: Vec::new(),
        elsewhere: 0,
        uses_test_part: true,
        cost: settings.cost,
    }
}

fn test(tester: &Tester, fragment: &str) -> Rc<SetupResult> {
    block_on(tester.test(&request(fragment), &Progress::default())).unwrap()
}

#[test]
fn nights_do_not_pass_for_the_usual_step_of_a_symbol_with_few_bars_a_day() {
    let hourly = |hours: Vec<usize>| {
        let time = hours.iter().map(|&hour| hour as f64 * HOUR).collect();
        analysed(Columns { time, ..coin_tosses(1, hours.len()).symbol(0) })
    };
    // Every fourth step is a night, from the first on.
    for days in 20..150 {
        let short_days = (3..24 * days).filter(|hour| hour % 24 < 4).collect();
        assert_eq!(market_of([hourly(short_days), hourly((0..24 * days).collect())]).market.stride, 1, "{days}");
    }
}

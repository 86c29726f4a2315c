//! The likely range and the look-alikes, against plain loops.

use std::ops::Range;

use wickwise::analysis::lookalikes::{LookAlikes, look_alikes};
use wickwise::analysis::open_market::OpenMarket;
use wickwise::forecast::ForecasterId;
use wickwise::outlook::range::ScaledMoves;
use wickwise::series::indicators::atr;
use wickwise::series::{Breaks, Columns, Direction};
use wickwise::settings::Settings;
use wickwise::stats::{Rate, SIGNIFICANCE};
use wickwise::task::{Progress, block_on};

use crate::setups::{analysed, coin_tosses, made_up, market_of};
use crate::support::{analyse, analyse_source, assert_close, bytes, corpus, daily, params, settings, source};

/// The 10% and 90% points of the close `ahead` bars after this one.
fn plain_band(bars: &Columns, atr: &[f64], bar: usize, ahead: usize) -> Option<[f64; 2]> {
    let starts = (0..=bar).rev().filter(|&start| start + ahead <= bar && atr[start] > 0.0).take(500);
    let mut moves: Vec<f64> =
        starts.map(|start| (bars.close[start + ahead] - bars.close[start]) / atr[start]).collect();
    moves.sort_by(f64::total_cmp);
    let point = |share: f64| {
        let place = share * (moves.len() - 1) as f64;
        let (below, above) = (moves[place as usize], moves[place.ceil() as usize]);
        bars.close[bar] + atr[bar] * (below + place.fract() * (above - below))
    };
    (moves.len() >= 100).then(|| [0.1, 0.9].map(point))
}

#[test]
fn the_range_and_its_coverage_equal_a_plain_loop() {
    for (seed, length, ahead) in [(1, 900, 1), (2, 900, 7), (3, 160, 20), (4, 110, 1)] {
        let bars = coin_tosses(seed, length).symbol(0);
        let (atr, mut inside) = (atr(&bars, 14), Rate::default());
        for bar in length * 4 / 5..length - ahead {
            if let Some([low, high]) = plain_band(&bars, &atr, bar, ahead) {
                inside.count((low..=high).contains(&bars.close[bar + ahead]));
            }
        }
        let expected = plain_band(&bars, &atr, length - 1, ahead);
        let range = block_on(analysed(bars).likely_range(&params(&settings(&format!("horizon={ahead}")))));
        assert_eq!((range.coverage, range.band.is_some()), (inside, length > 110), "seed {seed}");
        if let (Some(band), Some([low, high])) = (range.band, expected) {
            assert_close(band.low, low, 1e-12, "the low end");
            assert_close(band.high, high, 1e-12, "the high end");
        }
    }
}

#[test]
fn a_split_neither_widens_the_range_nor_counts_as_a_move() {
    let bars = coin_tosses(5, 600).symbol(0);
    let mut split = bars.clone();
    for prices in [&mut split.open, &mut split.high, &mut split.low, &mut split.close] {
        prices[..570].iter_mut().for_each(|price| *price *= 4.0);
    }
    let width = |bars: &Columns, breaks: Breaks| {
        ScaledMoves::new(bars, &breaks).band(599, 5).map(|band| band.high - band.low).unwrap()
    };
    let plain = width(&bars, Breaks::default());
    assert_close(width(&split, Breaks(vec![570])), plain, 0.2, "with the break");
    assert!(width(&split, Breaks::default()) > 1.5 * plain);
}

#[test]
#[ignore = "needs WICKWISE_CORPUS"]
fn the_range_holds_four_times_in_five_on_real_prices() {
    for file in ["daily/YHOO.csv", "daily/BVSP.csv", "intraday/SPY-1h.csv", "intraday/BTCUSDT-1h.csv"] {
        let analysis = analyse_source(source(bytes(corpus(file))), &Settings::default());
        for fragment in ["horizon=1", "horizon=5"] {
            let held = block_on(analysis.likely_range(&params(&settings(fragment)))).coverage.share().unwrap();
            assert!((0.76..0.84).contains(&held), "{file}, {fragment}: {held}");
        }
    }
}

fn shape(bars: &Columns, stretch: Range<usize>) -> Vec<f64> {
    let prices = [&bars.open, &bars.high, &bars.low, &bars.close].map(|prices| &prices[stretch.clone()]).concat();
    let mean = prices.iter().sum::<f64>() / prices.len() as f64;
    let deviation = (prices.iter().map(|price| (price - mean).powi(2)).sum::<f64>() / prices.len() as f64).sqrt();
    prices.iter().map(|price| (price - mean) / deviation).collect()
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}

/// The distance, symbol and first bar of each look-alike.
fn plain_look_alikes(open: &OpenMarket, own: usize, query: Range<usize>) -> Vec<(f64, usize, usize)> {
    let (symbols, length) = (&open.market.symbols, query.len());
    let span = |symbol: usize, first: usize| [first, first + length - 1].map(|bar| symbols[symbol].series.time[bar]);
    let (wanted, mut taken) = (shape(&symbols[own].series, query.clone()), vec![span(own, query.start)]);
    let mut all = Vec::new();
    for (symbol, bars) in symbols.iter().map(|symbol| &symbol.series).enumerate() {
        for end in length.max(15)..=bars.len() - 10 {
            if bars.time[end + 9] <= taken[0][1] {
                all.push((distance(&shape(bars, end - length..end), &wanted), symbol, end - length));
            }
        }
    }
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all.retain(|&(_, symbol, first)| {
        let [from, to] = span(symbol, first);
        let is_free = taken.len() <= 20 && taken.iter().all(|other| to < other[0] || other[1] < from);
        taken.extend(is_free.then_some([from, to]));
        is_free
    });
    all
}

fn search(open: &OpenMarket, own: usize, query: Range<usize>) -> Option<LookAlikes> {
    block_on(look_alikes(&open.market, own, query, &Progress::default()))
}

#[test]
fn look_alikes_equal_a_plain_loop_over_uneven_histories_and_prices() {
    let market = coin_tosses(6, 5000);
    let open = market_of([(0..5000, 1.0), (700..4200, 1e-6), (2000..5000, 1e5)].into_iter().zip(0..).map(
        |((kept, factor), number)| {
            let mut bars = market.symbol(number).slice(kept).map(|column| column.to_vec());
            for prices in [&mut bars.open, &mut bars.high, &mut bars.low, &mut bars.close] {
                prices.iter_mut().for_each(|price| *price *= factor);
            }
            analysed(bars)
        },
    ));
    for (own, query) in [(0, 4980..5000), (1, 3000..3003), (2, 2750..3000), (1, 100..133), (0, 20..25)] {
        let (ours, plain) = (search(&open, own, query.clone()).unwrap(), plain_look_alikes(&open, own, query.clone()));
        let places: Vec<_> = ours.found.iter().map(|found| (found.symbol, found.bars.start)).collect();
        assert_eq!(places, plain.iter().map(|found| (found.1, found.2)).collect::<Vec<_>>(), "{query:?}");
        for (found, plain) in ours.found.iter().zip(plain) {
            let (bars, last) = (&open.market.symbols[found.symbol].series, found.bars.end - 1);
            assert_close(found.distance, plain.0, 1e-3, "the distance");
            let followed = (bars.close[last + 10] - bars.close[last]) / atr(bars, 14)[last];
            assert_close(found.continuation[9], followed, 1e-9, "what followed");
        }
    }
}

#[test]
fn flat_bars_have_no_look_alikes_and_are_nobodys() {
    let mut bars = coin_tosses(7, 400).symbol(0);
    let level = bars.close[99];
    for prices in [&mut bars.open, &mut bars.high, &mut bars.low, &mut bars.close] {
        prices[100..200].fill(level);
    }
    let open = market_of([analysed(bars)]);
    assert_eq!(search(&open, 0, 150..160), None);
    let found = search(&open, 0, 390..400).unwrap().found;
    assert!(found.len() > 10 && found.iter().all(|found| found.bars.start < 100 || found.bars.end > 200));
}

#[test]
fn on_noise_the_continuations_seldom_differ_from_the_range() {
    let differs = |seed: &u64| {
        let spread = search(&made_up(&coin_tosses(*seed, 1500), 4), 0, 1480..1500).unwrap().spread.unwrap();
        spread.p_value <= SIGNIFICANCE
    };
    let alarms = (0..200).filter(differs).count();
    assert!(alarms <= 16, "{alarms} of 200");
}

#[test]
fn the_forecaster_calls_what_most_of_the_plain_loops_nearest_did() {
    let bars = coin_tosses(8, 700).symbol(0);
    let settings = settings("folds=1&model_rows=400&window=6");
    let runs = block_on(analysed(bars.clone()).forecaster_runs(&params(&settings), &Progress::default()));
    let own = runs.iter().find(|run| run.description.id == ForecasterId::LookAlike).unwrap();
    let mut majorities = 0;
    for (bar, called) in (560..699).zip(&own.outcome.as_ref().unwrap().run.directions) {
        let wanted = shape(&bars, bar - 5..bar + 1);
        let mut lasts: Vec<_> =
            (165..559.min(bar - 5)).map(|last| (distance(&shape(&bars, last - 5..last + 1), &wanted), last)).collect();
        lasts.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut taken: Vec<usize> = Vec::new();
        for (_, last) in lasts {
            if taken.len() < 20 && taken.iter().all(|other| other.abs_diff(last) >= 6) {
                taken.push(last);
            }
        }
        let lead: i32 = taken.iter().map(|&last| bars.close[last + 1].total_cmp(&bars.close[last]) as i32).sum();
        if lead != 0 {
            assert_eq!(*called, if lead > 0 { Direction::Up } else { Direction::Down }, "bar {bar}");
            majorities += 1;
        }
    }
    assert!(majorities > 100);
}

#[test]
fn the_forecaster_learns_a_shape_that_recurs() {
    let mut random = fastrand::Rng::with_seed(9);
    let close = |bar: usize| 100.0 + [0.0, 3.0, 1.0, 2.0, 6.0, 4.0, 5.0][bar % 7] + 0.5 * random.f64();
    let prices = (0..1000).map(close).map(|close| [close - 0.1, close + 0.2, close - 0.3, close]);
    let analysis = analyse(daily(prices));
    let runs = block_on(analysis.forecaster_runs(&params(&Settings::default()), &Progress::default()));
    let own = runs.iter().find(|run| run.description.id == ForecasterId::LookAlike).unwrap();
    assert_eq!(own.outcome.as_ref().unwrap().run.directions[..199], analysis.encoded().moves[800..]);
}

//! Seeded markets with no edge, and with a known one. `--show-output` prints the rates.

use wickwise::analysis::Analysis;
use wickwise::analysis::pools::Pools;
use wickwise::analysis::setup::SetupRequest;
use wickwise::analysis::study::study;
use wickwise::evaluate::survival::Survival;
use wickwise::evaluate::verdict::against_baselines;
use wickwise::forecast::ForecasterId;
use wickwise::series::made_up_market::MadeUpMarket;
use wickwise::series::{Bar, Direction};
use wickwise::settings::{Settings, Side};
use wickwise::setups::returns::Comparison;
use wickwise::setups::verdict::Verdict;
use wickwise::stats::detectable_edge;
use wickwise::task::{Progress, block_on};

use super::{analysed, coin_tosses, made_up, market_of, request, test, tester};
use crate::support::params;

/// About +13% a year for two years, and then as much down. A far stronger drift that lasts is a real edge for following
/// the trend.
fn changing_drift(day: usize) -> f64 {
    if day < 500 { 0.0005 } else { -0.0005 }
}

#[test]
fn markets_with_no_edge_give_about_five_percent_false_verdicts_at_most() {
    const RUNS: u64 = 200;
    for (symbols, fragment) in [
        (1, "setup=close < close[{1, 2, 5}]&hold={1, 5}"),
        (1, "setup=close > sma(close, 50)&hold=10"),
        (12, "setup=rsi(close, 14) < {30, 40, 50}&hold={1, 20}"),
        (12, "setup=close > sma(close, 100)&side=short"),
        (12, "setup=high - low > 1.3 * atr(14)&stop={0, 0.25}&target={0, 0.25}"),
        (1, "setup=weekday == 2&stop={0, 0.25}&target={0, 0.25}&hold=10"),
        (40, "setup=volume > 1.3 * sma(volume, 20)&stop=1&target=2"),
    ] {
        let verdict = |seed: u64| {
            let market = made_up(&MadeUpMarket { drift: changing_drift, ..coin_tosses(seed, 1000) }, symbols);
            let result = test(&tester(&market), fragment);
            result.variants[result.best].judgement.verdict
        };
        let verdicts: Vec<Verdict> = (0..RUNS).map(verdict).collect();
        let [tested, passed, confirmed] = [Verdict::Chance, Verdict::Unconfirmed, Verdict::WrongWay]
            .map(|least| verdicts.iter().filter(|&&verdict| verdict >= least).count() as u64);
        println!("{symbols} symbols, {fragment}: of {RUNS}, {passed} pass and {confirmed} are confirmed");
        assert!(
            tested >= RUNS - 5 && passed * 100 <= 8 * RUNS && confirmed * 100 <= 2 * RUNS,
            "{fragment}: {tested} {passed} {confirmed}"
        );
    }
}

#[test]
fn all_patterns_of_a_market_with_no_edge_are_one_family() {
    let best = |seed: u64| {
        let market = made_up(&MadeUpMarket { drift: changing_drift, ..coin_tosses(seed, 700) }, 12);
        block_on(market.patterns(&params(&Settings::default()), &Progress::default()))[0].judgement.verdict
    };
    let verdicts: Vec<Verdict> = (0..100).map(best).collect();
    let [passed, confirmed] = [Verdict::Unconfirmed, Verdict::WrongWay]
        .map(|least| verdicts.iter().filter(|&&verdict| verdict >= least).count());
    println!("All patterns of 12 symbols: of 100, {passed} pass and {confirmed} are confirmed");
    assert!(passed <= 7 && confirmed <= 2 && !verdicts.contains(&Verdict::TooFew));
}

#[test]
fn a_54_percent_edge_in_200_symbols_is_found_among_all_patterns() {
    let (mut passed, mut confirmed) = (0, 0);
    for seed in 0..20 {
        let market = made_up(&MadeUpMarket { rises_after_aea: 0.54, ..coin_tosses(seed, 1250) }, 200);
        let patterns = block_on(market.patterns(&params(&Settings::default()), &Progress::default()));
        let aea = patterns
            .iter()
            .find(|traded| traded.pattern.record().is_some_and(|(letters, _)| &**letters == "aea"))
            .unwrap();
        assert!(aea.side == Side::Long && patterns.len() > 200);
        passed += usize::from(aea.judgement.verdict >= Verdict::Unconfirmed);
        confirmed += usize::from(aea.judgement.verdict >= Verdict::Real);
    }
    println!("54% after aea: of 20, {passed} pass and {confirmed} are confirmed");
    assert!(passed >= 19 && confirmed >= 17);
}

#[test]
fn the_verdict_follows_the_side_the_costs_and_the_cover() {
    let tester = tester(&made_up(&MadeUpMarket { rises_after_aea: 0.6, ..coin_tosses(1, 1000) }, 40));
    let verdict =
        |more: &str| test(&tester, &format!("setup=letters(\"aea\")&hold=1&{more}")).variants[0].judgement.verdict;
    let verdicts = ["cost=1", "cost=1&stop=3", "cost=50", "side=short", "setup=letters(\"aeaeaeaeaeae\")"].map(verdict);
    assert_eq!(verdicts, [Verdict::Pays, Verdict::Pays, Verdict::Real, Verdict::WrongWay, Verdict::TooFew]);

    let covered = SetupRequest { uses_test_part: false, ..request("setup=letters(\"aea\")&hold=1") };
    let judgement = block_on(tester.test(&covered, &Progress::default())).unwrap().variants[0].judgement;
    assert_eq!((judgement.verdict, judgement.comparison, judgement.test), (Verdict::Passed, Comparison::SameDay, None));
    let (funnel, summary) = block_on(tester.describe(&covered, 0)).unwrap();
    assert_eq!([funnel[0].trades, summary.record.wins.seen], [judgement.train.trades; 2]);
    assert!(summary.curve.last().unwrap().time < tester.market().cut_time().unwrap());
}

#[test]
fn earlier_tries_count_as_variants_do() {
    let tester = tester(&made_up(&coin_tosses(3, 1000), 12));
    let together = test(&tester, "setup=weekday == {1, 2, 3, 4, 5}");
    let (day, best) = (together.best + 1, together.variants[together.best].judgement);
    let alone = request(&format!("setup=weekday == {day}"));
    let others = (1..=5)
        .filter(|&other| other != day)
        .map(|other| (request(&format!("setup=weekday == {other}")).setup, 1))
        .collect();
    let p_value = |request: SetupRequest| {
        block_on(tester.test(&request, &Progress::default())).unwrap().variants[0].judgement.p_value().unwrap()
    };
    assert_eq!(p_value(SetupRequest { others, ..alone.clone() }), best.p_value().unwrap());
    let (single, with_others) = (p_value(alone.clone()), p_value(SetupRequest { elsewhere: 4, ..alone }));
    assert!(single < best.p_value().unwrap() && single < with_others);
}

/// A random walk whose trades are at the bid or at the ask, a bar's volatility apart.
fn bouncing(seed: u64, number: usize, has_stale_opens: bool) -> Analysis {
    let (mut random, mut before) = (fastrand::Rng::with_seed(seed * 100 + number as u64), None);
    let bounce = |bar: Bar| {
        let [open, close] = [bar.open, bar.close].map(|price| price * if random.bool() { 1.01 } else { 0.99 });
        let open = before.replace(close).filter(|_| has_stale_opens).unwrap_or(open);
        Bar { open, close, ..bar }.widened()
    };
    analysed(coin_tosses(seed, 2500).symbol(number).bars().map(bounce).collect())
}

#[test]
fn a_bounce_between_bid_and_ask_is_found_and_never_pays() {
    for has_stale_opens in [false, true] {
        let (settings, mut findings, mut beating, mut surviving) = (Settings::default(), 0, 0, 0);
        for seed in 0..40 {
            let analysis = bouncing(seed, 0, has_stale_opens);
            let traded = block_on(analysis.traded_findings(&params(&settings)));
            assert!(traded.iter().all(|traded| traded.judgement.verdict != Verdict::Pays), "{seed}");
            findings += usize::from(!traded.is_empty());
            let board = block_on(analysis.forecasts(&params(&settings), &Progress::default()));
            let survival = board.standing(ForecasterId::Reverse).unwrap().survival;
            (beating, surviving) =
                (beating + survival.iter().count(), surviving + usize::from(survival == Some(Survival::Survives)));
        }
        println!(
            "Bounce, stale opens {has_stale_opens}: of 40, {findings} have findings; reverse beats the baseline in {beating} and survives in {surviving}"
        );
        assert!(findings >= 30 && beating >= 5 && surviving * 10 <= beating);

        for seed in 0..5 {
            let market = market_of((0..30).map(|number| bouncing(seed, number, has_stale_opens)));
            let best = block_on(market.patterns(&params(&settings), &Progress::default()))[0].judgement.verdict;
            let own = test(&tester(&market), "setup=close < close[1]&hold={1, 5}&stop={0, 0.25}");
            assert!(best < Verdict::Pays && own.variants[own.best].judgement.verdict < Verdict::Pays);
            assert_eq!(best == Verdict::Real, has_stale_opens);
        }
    }
}

/// A random walk whose prices are held within 5% of the close before, so that the rest of a move comes the next day.
fn limited(market: &MadeUpMarket, number: usize) -> Analysis {
    let bars = market.symbol(number);
    let (mut calm, mut free, mut shown) = (bars.open[0], 100.0, 100.0);
    let limit = |bar: Bar| {
        // Moves three times as large reach the limit on about one day in four.
        let wild = |price: f64| free * (1.0 + 3.0 * (price / calm - 1.0)).max(0.1);
        let held = |price: f64| wild(price).clamp(0.95 * shown, 1.05 * shown);
        let [open, high, low, close] = [bar.open, bar.high, bar.low, bar.close].map(held);
        (calm, free, shown) = (bar.close, wild(bar.close), close);
        Bar { open, high, low, close, ..bar }
    };
    analysed(bars.bars().map(limit).collect())
}

#[test]
fn what_price_limits_carry_over_to_the_next_day_is_found_and_never_pays() {
    for seed in 0..3 {
        let symbols = || (0..40).map(|number| limited(&coin_tosses(seed, 2500), number));
        let market = market_of(symbols());
        let best = block_on(market.patterns(&params(&Settings::default()), &Progress::default()))[0].judgement;
        assert_eq!(best.verdict, Verdict::Real, "{seed}");
        let own = test(&tester(&market), "setup=close < {0.951, 0.96} * close[1]&hold=1&stop={0, 1}&cost=0");
        assert_eq!(own.variants[own.best].judgement.verdict, Verdict::Real, "{seed}");
        let winners = winners(symbols().take(20), 0.0);
        assert!(
            !winners.is_empty() && winners.iter().all(|winner| winner.1 != Some(Survival::Survives)),
            "{winners:?}"
        );
    }
}

fn winners(symbols: impl Iterator<Item = Analysis>, cost: f64) -> Vec<(ForecasterId, Option<Survival>)> {
    let (mut pools, settings) = (Pools::default(), Settings { folds: 1, model_rows: 100, cost, ..Settings::default() });
    symbols.for_each(|analysis| block_on(analysis.pool(&mut pools, &params(&settings), &Progress::default())));
    let study = block_on(study(&pools, &params(&settings)));
    study.forecasters.iter().filter(|pooled| pooled.beats_baseline).map(|pooled| (pooled.id, pooled.survival)).collect()
}

#[test]
fn the_study_names_no_winner_in_a_market_that_rises_and_then_falls() {
    let turning = |seed| MadeUpMarket { drift: |day| if day < 480 { 0.003 } else { -0.003 }, ..coin_tosses(seed, 600) };
    let named = (0..40)
        .filter(|&seed| !winners((0..40).map(|number| analysed(turning(seed).symbol(number))), 5.0).is_empty())
        .count();
    println!("The study names a winner in {named} of 40");
    assert!(named <= 2);
}

#[test]
fn the_study_says_whether_its_winner_can_be_traded() {
    let reversing =
        MadeUpMarket { drift: |day| if day.is_multiple_of(2) { 0.008 } else { -0.008 }, ..coin_tosses(1, 1500) };
    let real = |cost| winners((0..10).map(|number| analysed(reversing.symbol(number))), cost);
    let bounce = |has_stale_opens| winners((0..10).map(|number| bouncing(1, number, has_stale_opens)), 5.0);
    for (winners, survival) in [
        (real(1.0), Survival::Survives),
        (real(100.0), Survival::LostToCosts),
        (bounce(false), Survival::GoneByOpen),
        (bounce(true), Survival::GoneBarLater),
    ] {
        assert!(winners.contains(&(ForecasterId::Live, Some(survival))), "{survival:?}: {winners:?}");
    }
}

#[test]
fn an_edge_of_the_detectable_size_is_found_four_times_in_five() {
    let (moves, tests, mut random) = (1000, 17, fastrand::Rng::with_seed(1));
    let accuracy = 0.5 + detectable_edge(moves, tests).unwrap();
    let mut is_found = || {
        let outcomes: Vec<Direction> = (0..moves).map(|_| Direction::up_if(random.bool())).collect();
        let calls: Vec<Direction> =
            outcomes.iter().map(|&outcome| if random.f64() < accuracy { outcome } else { -outcome }).collect();
        against_baselines(&calls, &vec![Direction::Up; outcomes.len()], &outcomes) * tests as f64 <= 0.05
    };
    let found = (0..2000).filter(|_| is_found()).count();
    println!("An edge of the detectable size is found in {found} of 2,000");
    assert!((1540..=1680).contains(&found));
}

use std::collections::BTreeMap;

use wickwise::analysis::Analysis;
use wickwise::series::time::{DAY, HOUR};
use wickwise::series::{Bar, Breaks, Columns, indicators};
use wickwise::settings::{Settings, Side};
use wickwise::setups::market::Part;
use wickwise::setups::sequences::Sequences;
use wickwise::setups::trade::Rules;
use wickwise::task::block_on;

use super::{analysed, coin_tosses, made_up, market_of, request, test, tester};
use crate::support::{analyse, analyse_source, assert_close, bytes, coarse_walk, corpus, daily, source};

/// The last bar and the return of the trade after a signal, by the definition.
fn plain_trade(bars: &Columns, atr: f64, rules: Rules, signal: usize, leaves_at_close: bool) -> (usize, f64) {
    let (entry, is_long) = (bars.open[signal + 1], rules.side == Side::Long);
    let sign = if is_long { 1.0 } else { -1.0 };
    let (stop, target) = (entry - sign * rules.stop * atr, entry + sign * rules.target * atr);
    let stopped = |price: f64| rules.stop > 0.0 && if is_long { price <= stop } else { price >= stop };
    let reached = |price: f64| rules.target > 0.0 && if is_long { price >= target } else { price <= target };
    let end = signal + rules.hold as usize;
    for last in signal + 1..=end {
        let Bar { open, high, low, close, .. } = bars.bar(last);
        let exit = if stopped(open) || reached(open) {
            open
        } else if stopped(low) || stopped(high) {
            if leaves_at_close { close } else { stop }
        } else if reached(low) || reached(high) {
            if leaves_at_close { close } else { target }
        } else {
            continue;
        };
        return (last, sign * (exit / entry - 1.0));
    }
    (end, sign * (bars.close[end] / entry - 1.0))
}

fn random_rules(random: &mut fastrand::Rng) -> Rules {
    let [stop, target] = [(); 2].map(|()| random.choice([0.0, 0.25, 1.0, 2.5]).unwrap());
    Rules { side: random.choice([Side::Long, Side::Short]).unwrap(), hold: random.u32(1..12), stop, target }
}

#[test]
fn trades_equal_a_plain_loop_and_keep_to_their_part_and_clear_of_breaks() {
    let mut random = fastrand::Rng::with_seed(1);
    for seed in 0..200 {
        let mut analysis = if seed % 2 == 0 {
            analyse(daily(coarse_walk(seed, 200)))
        } else {
            analysed(coin_tosses(seed, 200).symbol(0))
        };
        analysis.breaks = Breaks(vec![70]);
        let (bars, rules) = (analysis.series.clone(), random_rules(&mut random));
        let (atr, hold, market) = (indicators::atr(&bars, 14), rules.hold as usize, market_of([analysis]));
        let expected = (if rules.has_levels() { 14 } else { 0 }..200 - hold)
            .filter(|signal| !(160 - hold..160).contains(signal) && !(70 - hold..70).contains(signal))
            .map(|signal| (signal, signal >= 160, plain_trade(&bars, atr[signal], rules, signal, false)));
        let signals: Vec<u32> = (0..200).collect();
        let actual = market
            .market
            .trades(&rules, &signals)
            .map(|(_, part, trade)| (trade.signal as usize, part == Part::Test, (trade.last as usize, trade.gain)));
        assert_eq!(actual.collect::<Vec<_>>(), expected.collect::<Vec<_>>(), "{rules:?}");
    }
}

/// The t of the training part, from each trade's time, signal and return, centred within groups.
fn plain_t(trades: &[(usize, f64, f64)], hold: usize, by_day: bool) -> f64 {
    let mut groups = BTreeMap::<usize, Vec<_>>::new();
    trades.iter().for_each(|trade| groups.entry(if by_day { trade.0 } else { 0 }).or_default().push(*trade));
    let (mut sums, mut squares, mut spread, mut count) = (vec![0.0; 1000], 0.0, 0.0, 0.0);
    for group in groups.values().filter(|group| group.len() >= 10) {
        let mean = |value: fn(&(usize, f64, f64)) -> f64| group.iter().map(value).sum::<f64>() / group.len() as f64;
        let (mean_signal, mean_gain) = (mean(|trade| trade.1), mean(|trade| trade.2));
        for (time, signal, gain) in
            group.iter().map(|(time, signal, gain)| (time, signal - mean_signal, gain - mean_gain))
        {
            sums[time / (2 * hold - 1)] += signal * gain;
            (squares, spread, count) = (squares + gain * gain, spread + signal * signal, count + 1.0);
        }
    }
    let own: f64 = sums.iter().map(|sum| sum * sum).sum();
    let neighbours: f64 = sums.windows(2).map(|pair| pair[0] * pair[1]).sum();
    sums.iter().sum::<f64>() / own.max(own + 2.0 * neighbours).max(squares / count * spread).sqrt()
}

#[test]
fn both_comparisons_equal_their_definition_on_uneven_histories() {
    let mut random = fastrand::Rng::with_seed(1);
    for seed in 0..20 {
        let starts: Vec<usize> = (0..14).map(|number| number * 9).collect();
        let symbols: Vec<Columns> = starts
            .iter()
            .enumerate()
            .map(|(number, &start)| coin_tosses(seed, 400).symbol(number).bars().skip(start).collect())
            .collect();
        let (market, rules) = (market_of(symbols.iter().cloned().map(analysed)), random_rules(&mut random));
        let Rules { side, hold, stop, target } = rules;
        let side = if side == Side::Long { "long" } else { "short" };
        let result =
            test(&tester(&market), &format!("setup=close > open&side={side}&hold={hold}&stop={stop}&target={target}"));

        let mut days: Vec<usize> = starts.iter().flat_map(|&start| start..400).collect();
        days.sort();
        let (cut, mut trades) = (days[days.len() * 8 / 10], Vec::new());
        for (bars, start) in symbols.iter().zip(&starts) {
            let atr = indicators::atr(bars, 14);
            for bar in if rules.has_levels() { 14 } else { 0 }..cut - start - hold as usize {
                trades.push((
                    start + bar,
                    f64::from(bars.close[bar] > bars.open[bar]),
                    plain_trade(bars, atr[bar], rules, bar, true).1,
                ));
            }
        }
        let figures = result.variants[0].judgement.train;
        assert_close(figures.any_bar.unwrap().t(), plain_t(&trades, hold as usize, false), 1e-7, "any bar");
        assert_close(figures.same_day.unwrap().t(), plain_t(&trades, hold as usize, true), 1e-7, "same day");
        assert_close(
            figures.base_return.unwrap(),
            trades.iter().map(|trade| trade.2).sum::<f64>() / trades.len() as f64,
            1e-9,
            "base",
        );
    }
}

#[test]
fn daily_bars_meet_by_their_date_whatever_their_clock() {
    let stamped = |number: usize| -> Analysis {
        analysed(
            coin_tosses(1, 100)
                .symbol(number)
                .bars()
                .map(|bar| Bar { time: bar.time + (number % 2) as f64 * 16.0 * HOUR, ..bar })
                .collect(),
        )
    };
    let market = &market_of((0..12).map(stamped)).market;
    assert!(market.times.len() == 100 && market.cut == 80 && market.times.iter().all(|time| time % DAY == 0.0));
}

#[test]
fn the_summary_of_a_few_trades_can_be_checked_by_hand() {
    let mut prices = vec![[100.0, 101.0, 99.0, 100.0]; 20];
    prices[2..7].copy_from_slice(&[
        [99.0, 101.0, 99.0, 100.0],
        [99.0, 105.0, 95.0, 100.0],
        [100.0, 110.0, 99.0, 108.9],
        [108.9, 109.0, 90.0, 100.0],
        [100.0, 101.0, 99.0, 100.0],
    ]);
    let tester = tester(&market_of([analyse(daily(prices))]));
    let (funnel, summary) =
        block_on(tester.describe(&request("setup=close > open and open < 100&hold=2&cost=50"), 0)).unwrap();
    // In at 99 and out at 108.9, and in at 100 and out at 100. The second overlaps the first, and is not in the curve.
    assert_eq!((funnel[0].trades, funnel[1].trades, summary.record.wins.hits, summary.endings), (3, 2, 1, [0, 0, 2]));
    for (actual, expected) in [
        (funnel[1].mean_return.unwrap(), 0.05),
        (summary.record.mean_win().unwrap(), 0.09),
        (summary.record.mean_loss().unwrap(), -0.01),
        (summary.worst, (95.0 / 99.0 + 0.9) / 2.0 - 1.0),
        (summary.best, (110.0 / 99.0 + 1.1) / 2.0 - 1.0),
        (summary.path[0], (100.0 / 99.0 + 1.089) / 2.0 - 1.0),
        (summary.curve[19].trading, 1.09),
        (summary.curve[4].holding, 1.089),
    ] {
        assert_close(actual, expected, 1e-9, "a figure");
    }
}

#[test]
fn sequences_are_found_in_each_symbol_and_never_across_two() {
    let market = &made_up(&coin_tosses(1, 60), 5).market;
    let found: BTreeMap<Vec<u8>, Vec<u32>> = Sequences::new(market, [&b"aaeae"[..]].into_iter(), 3, 2).collect();
    let mut expected = BTreeMap::<Vec<u8>, Vec<u32>>::new();
    for (symbol, length) in market.symbols.iter().flat_map(|symbol| [1, 2, 3, 5].map(|length| (symbol, length))) {
        for (start, sequence) in
            symbol.letters.windows(length).enumerate().filter(|(_, sequence)| length < 5 || sequence == b"aaeae")
        {
            expected.entry(sequence.into()).or_default().push((symbol.first_cell + start + length - 1) as u32);
        }
    }
    expected.retain(|_, cells| cells.len() >= 2);
    assert!(found == expected && found.contains_key(&b"aaeae"[..]));
}

#[test]
#[ignore = "needs WICKWISE_CORPUS"]
fn the_reference_series_gives_the_reference_trades() {
    for file in ["amzn/yahoo-download-6dp.csv", "amzn/yfinance-full-precision.csv"] {
        let tester = tester(&market_of([analyse_source(source(bytes(corpus(file))), &Settings::default())]));
        for (fragment, expected) in [
            ("setup=hammer", "9 0.006272, 2 0.015699"),
            ("setup=rsi(close, 14) < 45 and close < close[1]&hold=10&stop=1&target=2", "48 -0.001566, 15 0.012060"),
            ("setup=close >= highest(close, 20)&side=short&hold=3&stop=0.5", "74 -0.002412, 10 0.031374"),
        ] {
            let judgement = test(&tester, fragment).variants[0].judgement;
            let parts = [judgement.train, judgement.test.unwrap()]
                .map(|part| format!("{} {:.6}", part.trades, part.mean_return.unwrap()));
            assert_eq!(parts.join(", "), expected, "{fragment}");
        }
    }
}

use wickwise::patterns::classic::ClassicId;
use wickwise::patterns::letters::letters;
use wickwise::series::Columns;
use wickwise::settings::{Setup, Spelled, Text};
use wickwise::setups::chips::{CHIPS, Chip, classic_condition, examples, with_condition, without_condition};
use wickwise::setups::language::{SetupError, classic_word, parse};
use wickwise::setups::signals::Evaluator;
use wickwise::setups::variants::Variants;

use super::coin_tosses;
use crate::support::{daily, settings};

fn variants(text: &str) -> Result<Variants, SetupError> {
    Variants::of(&Setup { text: Text::read(text).unwrap(), ..Setup::default() })
}

fn values(text: &str, bars: &Columns) -> Vec<f64> {
    let (conditions, letters) =
        (parse(&format!("({text})")).unwrap_or_else(|error| panic!("{text}: {error}")), letters(bars, 0.0));
    Evaluator::new(bars, &letters, Vec::new(), true).values(&conditions[0].expr).into_owned()
}

#[test]
fn expressions_mean_what_a_pine_script_user_expects() {
    let bars = daily([1.0, 3.0, 2.0, 2.0, 6.0].map(|close| [close + 0.5, close + 1.0, close - 0.5, close]));
    for (text, expected) in [
        ("1 + 2 * -close / 2 - 1", "-1 -3 -2 -2 -6"),
        ("close[1]", "NaN 1 3 2 2"),
        ("(close - close[1])[1]", "NaN NaN 2 -1 0"),
        ("not close > 2", "1 0 1 1 0"),
        ("close == 1 or close == 2 and close[1] == 3", "NaN 0 1 0 0"),
        ("close != 2 AND High ≥ 4", "0 1 0 0 1"),
        ("sma(close, 2)", "NaN 2 2.5 2 4"),
        ("sma(close[1], 2)", "NaN NaN 2 2.5 2"),
        ("highest(close, 3) - lowest(close, 1)", "NaN NaN 1 1 0"),
        ("stdev(close, 2)", "NaN 1 0.5 0 2"),
        ("roc(close, 3)", "NaN NaN NaN 100 100"),
        ("atr(1)", "NaN 3 1.5 1.5 5"),
        ("crosses_above(close, 2)", "NaN 1 0 0 1"),
        ("crosses_below(close, 3)", "NaN 0 1 0 0"),
        ("1 / (close - 2) > 0 or 1", "1 1 NaN NaN 1"),
        ("letters(“aa”)", "NaN 1 1 1 1"),
        ("0.1 + 0.2 == 0.3", "1 1 1 1 1"),
        ("\"missing\" or 1", "NaN NaN NaN NaN NaN"),
    ] {
        let actual: Vec<String> =
            values(text, &bars).iter().map(|value| ((value * 1e9).round() / 1e9).to_string()).collect();
        assert_eq!(actual.join(" "), expected, "{text}");
    }
}

#[test]
fn an_error_points_at_its_place_and_suggests_the_word() {
    for (text, marked, message) in [
        ("hamer and close > 1", "hamer", "“hamer” is not a word of the language. Did you mean hammer?"),
        ("ta.crossover(close, open)", "ta.crossover", "Did you mean crosses_above?"),
        ("3whitesoldiers", "3whitesoldiers", "Did you mean cdl3whitesoldiers?"),
        ("close > 1 && open > 1", "&&", "Did you mean and?"),
        ("close = open", "=", "Did you mean ==?"),
        ("close => open", "=>", "Did you mean >=?"),
        ("30 < rsi(close, 14) < 70", "<", "cannot be chained"),
        ("hammer doji", "doji", "Two conditions need"),
        ("hammer and and doji", "and", "“and” cannot stand here."),
        ("close >", "", "ends too soon"),
        ("hammer and", "", "ends too soon"),
        ("rsi(close, 14 < 30", "(", "never closed"),
        ("close > 1)", ")", "cannot stand here"),
        ("letters(\"ae) > 0", "\"", "never closed"),
        ("rsi(14) < 30", "rsi(14)", "written as rsi(close, 14)"),
        ("close[-1] > close", "-1", "from 0 to 5,000"),
        ("sma(close, 2.5) > 1", "2.5", "whole number"),
        ("rsi(close, {14, 1}) < 30", "1", "from 2 to"),
        ("letters(\"xyz\")", "\"xyz\"", "letters a to l"),
        ("close > {1; 2}", "{1; 2}", "numbers in braces"),
        ("close > 1,5", ",", "cannot stand here"),
        ("größe > 1", "größe", "not a word"),
        (&format!("{}1{}", "(".repeat(21), ")".repeat(21)), "(", "nested 20 deep"),
        (&"close > {1, 2, 3} and ".repeat(6), "", "more than 400 variants"),
    ] {
        let error = variants(text).err().unwrap_or_else(|| panic!("{text} was taken"));
        assert!(
            &text[error.at.clone()] == marked && error.to_string().contains(message),
            "{text}: {:?} {error}",
            error.at
        );
    }
    assert!(Text::<500>::read(&"1".repeat(501)).is_none());
    assert_eq!(variants("volume > {15e9}").unwrap().wordings[0].text, "volume > 15000000000");
}

#[test]
fn any_text_is_read_or_refused_at_a_place_within_it() {
    let pieces = [
        "close", "rsi(", "(", ")", "[", "]", "{", "}", "{1,2}", "{1e9}", "{.5,-1}", ",", " ", " and ", "not ", "<",
        "=", "-", "1", ".", "é", "“", "”", "\"", "≤",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut taken = 0;
    for _ in 0..30_000 {
        let text: String = (0..random.usize(1..7)).map(|_| random.choice(pieces).unwrap()).collect();
        match variants(&text) {
            Ok(variants) => {
                taken += variants.written.iter().map(|condition| text[condition.at.clone()].len().min(1)).sum::<usize>()
            }
            Err(error) => assert!(text.get(error.at.clone()).is_some(), "{text}: {:?}", error.at),
        }
    }
    assert!(taken > 500 && variants(&format!("{}1", "-".repeat(499))).is_ok());
}

#[test]
fn variants_count_with_the_last_list_fastest() {
    let variants =
        Variants::of(&settings("setup=\"a{1}\" > {1,2} and close[{3, 4, 3}] > 0&stop={0.5,1}").to_setup()).unwrap();
    let (wording, rules) = variants.get(5);
    assert_eq!((variants.count(), &*wording.text, rules.stop), (8, "\"a{1}\" > 2 and close[3] > 0", 1.0));
    assert!(variants.axes.iter().map(|axis| &axis.label).eq(["\"a{1}\" > …", "close[…] > 0", "stop"]));
}

#[test]
fn chips_and_text_are_two_views_of_one_setup() {
    for chip in &CHIPS {
        let text = with_condition("doji or hammer", variants("doji or hammer").ok().as_ref(), &chip.condition());
        let parsed = variants(&text).unwrap();
        assert_eq!(Chip::of(&text[parsed.written[1].at.clone()]).unwrap().0.words, chip.words);
        assert_eq!(without_condition(&text, &parsed, 1), "(doji or hammer)");
    }
    assert_eq!(Chip::of("rsi(close,2)<{5, 10}").unwrap().1, [10..11, 13..20]);
    assert!(Chip::of("rsi(close, 2) < 5 + 1").is_none());
    assert_eq!(
        examples().filter(|setup| Variants::of(setup).is_ok() && Setup::read(&setup.spell()) == Some(*setup)).count(),
        5
    );
}

#[test]
fn the_condition_of_a_classic_signal_is_true_just_where_the_table_counts_it() {
    let (bars, mut found) = (coin_tosses(1, 3000).symbol(0), 0);
    for id in ClassicId::all() {
        let (classic, signals) = (id.definition(), id.definition().signals());
        for &signal in &signals {
            let hits = classic
                .hits(&bars)
                .unwrap()
                .into_iter()
                .filter(|hit| hit.signal() == signal && classic.has_prior_trend(*hit, &bars.close));
            let values = values(&classic_condition(id, signal, signals.len()), &bars);
            assert!(
                hits.map(|hit| hit.last() as usize)
                    .inspect(|_| found += 1)
                    .eq((0..3000).filter(|&bar| values[bar].abs() > 0.0)),
                "{id}"
            );
        }
    }
    assert!(found > 1000);
    assert_eq!(classic_word("CDL3WHITESOLDIERS".parse().unwrap()), "cdl3whitesoldiers");
}

fn random_expression(random: &mut fastrand::Rng, depth: u32) -> String {
    let (bars, form) = (random.u32(2..25), random.u32(if depth == 0 { 0..5 } else { 3..14 }));
    let [field, indicator, operator] = [
        &["open", "high", "low", "close", "volume"][..],
        &["sma", "ema", "rsi", "roc", "stdev", "highest", "lowest"],
        &["+", "-", "*", "/", "<", "<=", ">", ">=", "==", "and", "or"],
    ]
    .map(|words| *random.choice(words).unwrap());
    let classic = classic_word(ClassicId::at(random.usize(..61)).unwrap());
    let mut inner = || random_expression(random, depth - 1);
    match form {
        0 | 1 => field.into(),
        2 => classic,
        3 => format!("atr({bars})"),
        4 => "letters(\"ae\")".into(),
        5..=7 => format!("{indicator}({}, {bars})", inner()),
        8 => format!("({})[{}]", inner(), bars - 2),
        9 => format!("crosses_above({}, {})", inner(), inner()),
        10 => format!("(not {})", inner()),
        _ => format!("({} {operator} {})", inner(), inner()),
    }
}

#[test]
fn later_bars_never_change_an_earlier_value() {
    let (mut random, mut defined) = (fastrand::Rng::with_seed(1), 0);
    for round in 0..1500 {
        let (text, known) = (random_expression(&mut random, 4), random.usize(1..150));
        let [own, other] = [round, round + 1].map(|seed| coin_tosses(seed, 160).symbol(0));
        let changed: Columns = own.bars().take(known).chain(other.bars().skip(known)).collect();
        let earlier = |bars: &Columns| format!("{:?}", &values(&text, bars)[..known]);
        assert!(
            earlier(&own) == earlier(&changed) && earlier(&own) == earlier(&own.bars().take(known).collect()),
            "{text}"
        );
        defined += usize::from(!values(&text, &own)[known - 1].is_nan());
    }
    assert!(defined > 750, "{defined}");
}

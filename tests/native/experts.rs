use wickwise::analysis::made_up::MadeUp;
use wickwise::analysis::preferences::{Preferences, SavedWeights};
use wickwise::experts::Grades;
use wickwise::experts::panel::{Panel, VotingRule};
use wickwise::experts::stars::Yardstick;
use wickwise::export::{Sheet, csv};
use wickwise::forecast::ForecasterId;
use wickwise::series::Direction::{self, Down, Flat, Up};
use wickwise::series::synthetic::sample_csv;
use wickwise::series::time::DAY;
use wickwise::stats::Rate;
use wickwise::task::{Progress, block_on};

use crate::setups::{analysed, coin_tosses};
use crate::support::{
    analyse, analyse_source, bytes, corpus, daily, params, read, settings, source, sources, with_news,
};

/// The majority's mistakes and the best expert's. An adversary makes the majority wrong whenever the experts differ.
fn mistakes(experts: usize, rounds: usize, seed: u64, is_adversarial: bool) -> (u32, u32) {
    let (mut random, mut panel, mut wrong) = (fastrand::Rng::with_seed(seed), Panel::new(experts), 0);
    let skills: Vec<f64> = (0..experts).map(|_| random.f64()).collect();
    for _ in 0..rounds {
        let opinions: Vec<(usize, Direction)> =
            skills.iter().map(|&skill| Direction::up_if(random.f64() < skill.sqrt())).enumerate().collect();
        let call = panel.call(VotingRule::Weighted, &opinions);
        let outcome = if is_adversarial && opinions.iter().any(|opinion| opinion.1 != call) { -call } else { Up };
        wrong += u32::from(call != outcome);
        panel.judge(opinions.iter().map(|&opinion| (opinion, outcome)));
    }
    (wrong, panel.records.iter().map(|record| record.seen - record.hits).min().unwrap())
}

#[test]
fn the_mistake_bound_holds_and_100_000_rounds_do_not_overflow() {
    let cases = (0..400)
        .map(|seed| (1 + seed as usize % 33, 1 + seed as usize % 150, seed))
        .chain([(20, 100_000, 1), (20, 100_000, 2)]);
    for (experts, rounds, seed) in cases {
        let (majority, best) = mistakes(experts, rounds, seed, seed % 2 == 0);
        assert!(
            f64::from(majority) <= (2.0 * f64::from(best) + (experts as f64).log2()) / 1.6_f64.log2(),
            "seed {seed}: {majority} against {best}"
        );
    }
}

#[test]
fn halving_drops_the_wrong_until_none_remain() {
    let (mut panel, opinions) = (Panel::new(3), [(0, Up), (1, Up), (2, Down)]);
    panel.judge(opinions.into_iter().map(|opinion| (opinion, Down)));
    assert_eq!(
        [VotingRule::Weighted, VotingRule::Halving, VotingRule::PlainVote].map(|rule| panel.call(rule, &opinions)),
        [Down, Down, Up]
    );
    panel.judge([((2, Down), Up), ((0, Flat), Up), ((1, Up), Flat)].into_iter());
    assert_eq!((panel.call(VotingRule::Halving, &opinions), &panel.exponents[..]), (Up, &[-1, -1, 0][..]));
    let even = Yardstick { rises: Rate { hits: 50, seen: 100 }, separate_calls: 20 };
    assert_eq!(
        [(0, 4), (0, 20), (8, 20), (10, 20), (12, 20), (19, 20)].map(|(hits, seen)| even.stars(Rate { hits, seen })),
        [None, Some(1), Some(2), Some(3), Some(4), Some(5)]
    );
}

#[test]
fn a_rating_stands_for_its_horizon_and_changes_a_weight_only_then() {
    let ratings = "GradeDate,Firm,ToGrade,FromGrade,Action,currentPriceTarget\n2020-01-02 00:00:00,=Bull,Overweight,Hold,up,9.0\n\
                   2020-01-03 00:00:00,Bear,Under-perform,,init,0.0\n2020-01-08 00:00:00,Bear,Sell,,main,0.0\n";
    let weighed = |saved_weights| {
        let analysis = with_news(
            analyse(daily((0..10).map(|day| [f64::from(10 + day); 4]))),
            &[ratings],
            Preferences { saved_weights, ..Preferences::default() },
        );
        let settings = settings("train=0.1&rating_horizon=3");
        (
            block_on(analysis.experts(&params(&settings), &Progress::default())),
            block_on(csv(Sheet::Experts, &analysis, &settings, &Progress::default())).unwrap(),
        )
    };
    let (plain, sheet) = weighed(None);
    assert_eq!(plain.1[0].outcome.as_ref().unwrap().run.directions, [Flat, Up, Up, Up, Down, Flat, Flat, Down]);
    assert_eq!(
        [4, 5, 6, 9].map(|bar| plain.0.timeline.iter().find(|point| point.0 == bar).unwrap().1.clone()),
        [[0, 0], [1, 0], [1, -1], [1, -1]]
    );
    assert!(String::from_utf8(sheet).unwrap().contains("\n'=Bull,1,1,"));

    let saved = |day: f64| {
        Some(SavedWeights { as_of: (18_262.0 + day) * DAY, exponents: [("bear".into(), 5)].into_iter().collect() })
    };
    assert_eq!(weighed(saved(3.5)).0.1[0].outcome.as_ref().unwrap().run.directions[..4], [Flat, Up, Up, Down]);
    assert_eq!(weighed(saved(50.0)).0.0, plain.0, "weights from later dates must not reach back");
}

#[test]
fn unknown_grades_are_listed_once_until_answered() {
    let ratings = read("Date,Firm,Grade\n2020-01-02,A,Strong Buy\n2020-01-03,A,Moonshot\n2020-01-04,A,MOONSHOT")
        .unwrap()
        .ratings
        .remove(0)
        .rows;
    let mut grades = Grades::default();
    assert_eq!(grades.unknown(ratings.iter().map(|rating| &*rating.grade)), [("moonshot".into(), "Moonshot".into())]);
    grades.answer("moonshot", Up);
    assert_eq!(grades.call("moon-shot"), Some(Up));
}

#[test]
fn ratings_or_headlines_that_lack_a_part_are_not_taken_for_tickers() {
    for text in [
        "Date,Grade\n2020-01-02,Buy\n",
        "Date,Firm\n2020-01-02,A\n",
        "Date,Headline\n2020-01-02,\n",
        "Firm,Grade\nA,Buy\n",
    ] {
        assert!(crate::support::refusal(text).contains("it looks like headlines or ratings"), "{text}");
    }
    assert!(crate::support::refusal("Date,Firm,Grade\n").contains("no rows under it"));
    assert!(
        crate::support::refusal(format!("Firm,Grade\n{}", "A,Buy\n".repeat(9)))
            .contains("ratings need a date in each row")
    );
}

#[test]
fn spaces_in_times_and_names_are_not_taken_for_the_separator() {
    for separator in [",", ";", "\t"] {
        for firm in ["Firm 12", "Morgan Stanley", "Jefferies"] {
            let text = format!("Date,Firm,Grade\n2020-01-02 09:30:00,{firm},Buy\n2020-01-03 10:00:00,{firm},Sell\n");
            let ratings = read(text.replace(',', separator)).unwrap().ratings.remove(0).rows;
            assert_eq!(ratings.iter().map(|rating| &*rating.firm).collect::<Vec<_>>(), [firm; 2], "{separator:?}");
        }
    }
}

#[test]
#[ignore = "needs WICKWISE_CORPUS"]
fn real_ratings_open_as_they_are() {
    for (prices, ratings) in [
        ("AAPL-prices.csv", "AAPL-ratings.csv"),
        ("TSLA-prices.csv", "TSLA-ratings.csv"),
        ("prices-all-2024-2026.csv", "ratings-all.csv"),
    ] {
        let (prices, ratings) =
            (sources(bytes(corpus("experts").join(prices))).remove(0), bytes(corpus("experts").join(ratings)));
        let rows = ratings.iter().filter(|&&byte| byte == b'\n').count() as u32 - 1;
        let weighed = block_on(
            with_news(analyse_source(prices, &settings("")), &[ratings], Preferences::default())
                .experts(&params(&settings("")), &Progress::default()),
        );
        let counted = weighed.0.ratings + weighed.0.ratings_outside + weighed.0.ratings_of_others + weighed.0.waiting.0;
        assert!(weighed.0.ratings > 100 && counted <= rows && counted + 20 > rows, "{counted} of {rows}");
        assert_eq!(weighed.1.last().unwrap().description.id, ForecasterId::Hybrid);
    }
}

#[test]
fn grades_that_are_only_signs_or_symbols_are_told_apart() {
    let words = ["1", "-1", "+", "-", "★", "★★★★★", "B+", "B-", "1.5", "15"];
    assert_eq!(Grades::default().unknown(words.into_iter().chain(["−1", "b +"])).len(), words.len());
    assert_eq!(Grades::default().call("Under-perform"), Some(Down));
}

#[test]
fn firms_with_no_skill_on_a_rising_share_seldom_get_five_stars() {
    let (mut starred, mut firms) = (0, 0);
    for seed in 0..20 {
        let bars =
            wickwise::series::made_up_market::MadeUpMarket { drift: |_| 0.001, ..coin_tosses(seed, 2500) }.symbol(0);
        let mut random = fastrand::Rng::with_seed(seed);
        let mut rating = |time: &f64| {
            let grade = if random.f64() < 0.9 { "Buy" } else { "Sell" };
            format!("{},Firm {},{grade}\n", wickwise::series::time::date_text(*time), random.u8(..20))
        };
        let ratings =
            "Date,Firm,Grade\n".to_owned() + &bars.time.iter().step_by(3).map(&mut rating).collect::<String>();
        assert!(bars.close[2499] > bars.close[0]);
        let analysis = with_news(analysed(bars), &[ratings], Preferences::default());
        let weighed = block_on(analysis.experts(&params(&settings("folds=1")), &Progress::default()));
        starred += weighed.0.experts.iter().filter(|firm| firm.stars == Some(5)).count();
        firms += weighed.0.experts.len();
    }
    assert!(firms == 400 && starred <= 10, "{starred} of {firms}");

    let rising = analyse(daily((0..900).map(|day| [f64::from(100 + day - 2 * u16::from(day % 5 == 0)); 4])));
    let weighed = block_on(rising.experts(&params(&settings("")), &Progress::default()));
    assert_eq!(weighed.0.experts.iter().find(|expert| expert.name == "Always up").unwrap().stars, Some(3));
}

#[test]
fn the_weights_find_the_made_up_firm_and_source_that_have_skill() {
    for prices in [bytes("static/samples/sp500.csv"), sample_csv()] {
        let (analysis, params) = (analyse_source(source(prices), &settings("")), params(&settings("")));
        let files = [analysis.made_up(MadeUp::Ratings, 63), analysis.made_up(MadeUp::Headlines, 1)];
        let analysis = with_news(analysis, &files, Preferences::default());
        let firms = &block_on(analysis.experts(&params, &Progress::default())).0.experts;
        let heaviest = firms.iter().max_by_key(|firm| firm.exponent).unwrap();
        assert_eq!((&*heaviest.name, heaviest.stars), ("Made-up firm C", Some(5)));
        assert_eq!(firms.iter().filter(|firm| firm.stars == Some(5)).count(), 1);
        for source in block_on(analysis.news(Default::default(), &params)).summary.sources {
            assert_eq!(source.learned_weight > 1.4, &*source.name == "Made-up source C", "{source:?}");
        }
    }
}

#[test]
fn a_round_says_who_said_what_with_what_weight_and_how_it_changed() {
    let ratings = "Date,Firm,Grade\n2020-01-02,Bull,Buy\n2020-01-03,Bear,Sell\n2020-01-03,Mole,Hold\n";
    let rising = analyse(daily((0..10).map(|day| [f64::from(10 + day); 4])));
    let analysis = with_news(rising, &[ratings], Preferences::default());
    let round = |bar| {
        let round = block_on(analysis.round(bar, &params(&settings("rating_horizon=3"))));
        let voices = round.voices.iter().map(|voice| (voice.name.clone(), voice.call, voice.share, voice.exponents));
        (round.call, round.neighbours, voices.collect::<Vec<_>>())
    };
    let voice = |name: &str, call, share, exponents| (name.to_owned(), call, share, exponents);
    let voices =
        vec![voice("Bull", Up, 0.5, [0, 1]), voice("Bear", Down, 0.5, [0, 0]), voice("Mole", Flat, 0.0, [0, 0])];
    assert_eq!(round(4), (Up, [Some(3), Some(5)], voices));
    let voices = vec![voice("Bear", Down, 1.0, [0, -1]), voice("Mole", Flat, 0.0, [0, 0])];
    assert_eq!(round(5), (Down, [Some(4), Some(9)], voices));
    assert_eq!(round(usize::MAX), (Flat, [Some(5), None], Vec::new()));
}

#[test]
fn saved_weights_apply_only_to_their_own_symbol() {
    let exponent = |symbol: &str| {
        let saved = SavedWeights { as_of: 0.0, exponents: [("bull".into(), 7)].into_iter().collect() };
        let preferences = Preferences { symbol_weights: vec![(symbol.into(), saved)], ..Preferences::default() };
        let analysis =
            with_news(analyse(daily([[1.0; 4]; 9])), &["Date,Firm,Grade\n2020-01-02,Bull,Buy\n"], preferences);
        block_on(analysis.experts(&params(&settings("")), &Progress::default())).0.experts[0].exponent
    };
    assert_eq!([exponent("test"), exponent("other")], [7, 0]);
}

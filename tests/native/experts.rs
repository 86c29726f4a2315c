use wickwise::analysis::preferences::{Preferences, SavedWeights};
use wickwise::experts::Grades;
use wickwise::experts::panel::{Panel, VotingRule, stars};
use wickwise::export::{Sheet, csv};
use wickwise::forecast::ForecasterId;
use wickwise::series::Direction::{self, Down, Flat, Up};
use wickwise::series::time::DAY;
use wickwise::stats::Rate;
use wickwise::task::{Progress, block_on};

use crate::support::{analyse, analyse_source, bytes, corpus, daily, params, read, settings, sources, with_news};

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
    assert_eq!(
        [(0, 4), (0, 20), (8, 20), (10, 20), (12, 20), (19, 20)].map(|(hits, seen)| stars(Rate { hits, seen })),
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

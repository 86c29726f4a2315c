//! From which close a headline counts, over random markets, zones, summer times and ways of writing a stamp.

use fastrand::Rng;
use wickwise::analysis::Analysis;
use wickwise::analysis::news::Start;
use wickwise::clock::{Clock, Market, NewsClock, Stamps, Zone};
use wickwise::dated::Place;
use wickwise::evaluate::leaderboard::Standing;
use wickwise::forecast::ForecasterId;
use wickwise::series::time::{DAY, HOUR, MINUTE, Weekday, date_text, iso, weekday};
use wickwise::task::{Progress, block_on};

use crate::support::{analyse_on_clock, at, params, read, settings, source, with_news};

const BARS: usize = 900;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    Bare,
    Offset,
    Named,
    Unix,
    Date,
    PacificMidnight,
}

#[derive(Clone, Copy, Debug)]
struct Writer(Style, Zone);

impl Writer {
    fn random(random: &mut Rng, styles: &[Style]) -> Self {
        let style = *random.choice(styles).unwrap();
        Self(
            style,
            random
                .choice(Zone::all().filter(|zone| style != Style::Named || *zone != Zone::BROKER).collect::<Vec<_>>())
                .unwrap(),
        )
    }

    fn write(self, instant: f64) -> String {
        let (local, pacific) = (self.1.local(instant), Zone::named("America/Los_Angeles"));
        match self.0 {
            Style::Bare => iso(local, None),
            Style::Offset => iso(local, Some(((local - instant) / MINUTE) as i16)),
            Style::Named => format!("{} {}", iso(local, None), self.1.label()),
            Style::Unix => (instant / 1000.0).to_string(),
            Style::Date => date_text(local),
            Style::PacificMidnight => iso(pacific.instants((pacific.local(instant) / DAY).floor() * DAY).0, Some(0)),
        }
    }
}

struct TrueBar {
    date: f64,
    start: f64,
    end: f64,
    close: f64,
}

#[derive(Debug)]
struct Case {
    market: Market,
    length: f64,
    stamps: Stamps,
    prices: Writer,
    first_day: f64,
}

impl Case {
    fn random(random: &mut Rng) -> Self {
        let length = *random.choice(&[15.0 * MINUTE, HOUR, DAY]).unwrap();
        let styles = [Style::Bare, Style::Offset, Style::Named, Style::Unix, Style::Date];
        let prices = Writer::random(random, &styles[..if length < DAY { 4 } else { 5 }]);
        Self {
            market: *random.choice(Market::ALL).unwrap(),
            length,
            stamps: if prices.0 == Style::Date || random.bool() { Stamps::Start } else { Stamps::End },
            prices,
            // Shortly before the clocks change somewhere.
            first_day: at(random.choice(["2019-03-04", "2021-03-22", "2022-10-24", "2024-10-28"]).unwrap()),
        }
    }

    fn bars(&self, random: &mut Rng) -> Vec<TrueBar> {
        let (hours, mut close, mut bars) = (self.market.hours(), 5000.0, Vec::new());
        let is_open = |date: &f64| {
            self.market == Market::Crypto || !matches!(weekday(*date), Weekday::Saturday | Weekday::Sunday)
        };
        for date in (0..).map(|day| self.first_day + f64::from(day) * DAY).filter(is_open) {
            let opening = date + hours.open - if hours.open >= hours.close { DAY } else { 0.0 };
            let (mut start, bell) = (hours.zone.instants(opening).0, hours.zone.instants(date + hours.close).0);
            while start < bell {
                close += (random.f64() + 0.01) * if random.bool() { 1.0 } else { -1.0 };
                bars.push(TrueBar { date, start, end: bell.min(start + self.length), close });
                start += self.length;
            }
            if bars.len() >= BARS {
                break;
            }
        }
        bars
    }

    fn analyse(&self, bars: &[TrueBar], headlines: &[(String, bool)], clock: Clock) -> Analysis {
        let row = |pair: &[TrueBar]| {
            let (open, TrueBar { date, start, end, close }) = (pair[0].close, &pair[1]);
            let stamp = match (self.prices.0, self.stamps) {
                (Style::Date, _) => date_text(*date),
                (_, Stamps::Start) => self.prices.write(*start),
                (_, Stamps::End) => self.prices.write(*end),
            };
            format!("{stamp},{open},{},{},{close}\n", open.max(*close), open.min(*close))
        };
        let prices: String = bars.windows(2).map(row).collect();
        let headline = |(number, (stamp, rises)): (usize, &(String, bool))| {
            format!("{stamp},Story {number}: shares {}\n", if *rises { "surge" } else { "plunge" })
        };
        let headlines: String = headlines.iter().enumerate().map(headline).collect();
        let analysis = analyse_on_clock(source(format!("Date,Open,High,Low,Close\n{prices}")), &settings(""), clock);
        with_news(analysis, &[format!("Date,Headline\n{headlines}")], Default::default())
    }

    fn clock(&self, news: Writer) -> Clock {
        let (prices, news) = ((self.prices.0 != Style::Unix).then_some(self.prices.1), Some(NewsClock::Zone(news.1)));
        Clock { market: Some(self.market), prices, stamps: Some(self.stamps), news }
    }
}

fn news_standing(analysis: &Analysis) -> Standing {
    let board = block_on(analysis.forecasts(&params(&settings("folds=1&model_rows=100")), &Progress::default()));
    board.standing(ForecasterId::News).unwrap().clone()
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("WICKWISE_CLOCK_SEEDS").map_or(150, |count| count.parse().unwrap())
}

#[test]
fn headlines_about_the_past_never_count_before_it_whatever_is_known_of_the_clocks() {
    let mut false_edges = 0;
    for seed in seeds() {
        let random = &mut Rng::with_seed(seed);
        let (case, styles) = (
            Case::random(random),
            [Style::Bare, Style::Offset, Style::Named, Style::Unix, Style::Date, Style::PacificMidnight],
        );
        let (bars, news) = (case.bars(random), Writer::random(random, &styles));
        let recap = |pair: &[TrueBar]| {
            (news.write(pair[1].end + f64::from(random.u8(1..9)) * MINUTE), pair[1].close > pair[0].close)
        };
        let headlines: Vec<_> = bars.windows(2).map(recap).collect();

        // Any of the true facts may have been given, and any left out.
        let all = case.clock(news);
        let mut clock = Clock {
            market: all.market.filter(|_| random.bool()),
            prices: all.prices.filter(|_| random.bool()),
            stamps: all.stamps.filter(|_| random.bool()),
            news: all.news.filter(|_| random.bool()),
        };
        // Daily crypto bars are taken to carry their own date, which nothing in them can contradict.
        if clock.market == Some(Market::Crypto) && case.length == DAY {
            (clock.stamps, clock.prices) = (all.stamps, all.prices);
        }
        let analysis = case.analyse(&bars, &headlines, clock);
        let has_time = !matches!(news.0, Style::Date | Style::PacificMidnight) || case.length < DAY;
        for article in &analysis.articles_and_ratings().articles.rows {
            let Place::Bar(bar) = analysis.placer.place(article.when) else { continue };
            let described = 1 + article.headline[6..].split(':').next().unwrap().parse::<usize>().unwrap();
            let counted_from = bars.iter().position(|own| own.close == analysis.series.close[bar]).unwrap();
            assert!(
                counted_from >= described + usize::from(has_time && !article.when.is_date_only()),
                "seed {seed}: {case:?} {news:?} {clock:?} {article:?}"
            );
        }
        false_edges += u64::from(news_standing(&analysis).beats_baseline);
    }
    // A test at 5%, shared among all forecasters, is wrong by chance far less often than this.
    assert!(false_edges <= seeds().end / 100, "{false_edges}");
}

#[test]
fn headlines_that_know_the_next_move_are_found_once_the_clocks_are_given() {
    for seed in seeds() {
        let random = &mut Rng::with_seed(seed);
        let case = Case::random(random);
        let (bars, news) =
            (case.bars(random), Writer::random(random, &[Style::Bare, Style::Offset, Style::Named, Style::Unix]));
        let tip = |pair: &[TrueBar]| {
            (news.write(pair[0].end - f64::from(random.u8(1..9)) * MINUTE), pair[1].close > pair[0].close)
        };
        let headlines: Vec<_> = bars[1..].windows(2).map(tip).collect();
        let analysis = case.analyse(&bars, &headlines, case.clock(news));
        let standing = news_standing(&analysis);
        assert!(
            standing.beats_baseline && standing.misses <= 4,
            "seed {seed}: {case:?} {news:?} {} {}",
            standing.hits,
            standing.misses
        );
        assert_eq!(block_on(analysis.news(Start::default(), &params(&settings("")))).summary.timing, None);
    }
}

fn hourly(clock: Clock, headlines: &str) -> Analysis {
    let bars: String =
        (0..48).map(|hour| format!("{},1,1,1,1\n", iso(at("2024-01-08") + f64::from(hour) * HOUR, None))).collect();
    let analysis = analyse_on_clock(source(format!("Date,Open,High,Low,Close\n{bars}")), &settings(""), clock);
    with_news(analysis, &[format!("Date,Headline\n{headlines}")], Default::default())
}

#[test]
fn unknown_clocks_delay_a_headline_and_the_page_says_by_how_much() {
    let page =
        |clock| block_on(hourly(clock, "2024-01-08 03:10,Profit beats").news(Start::default(), &params(&settings(""))));
    let unknown = page(Clock::default());
    assert_eq!(unknown.listed[0].bar, Some(30));
    let timing = unknown.summary.timing.unwrap();
    assert!(timing.contains("delayed by 26 hours") && timing.contains("within about 27 hours"), "{timing}");
    let same = Clock { news: Some(NewsClock::Same), ..Clock::default() };
    assert_eq!(page(same).listed[0].bar, Some(4));
    let exact = page(Clock { stamps: Some(Stamps::Start), ..same });
    assert_eq!((exact.listed[0].bar, exact.summary.timing), (Some(3), None));
}

#[test]
fn no_hour_of_an_unknown_clock_is_taken_for_midnight_in_los_angeles() {
    for hour in 1..24 {
        let same = Clock { news: Some(NewsClock::Same), ..Clock::default() };
        let analysis = hourly(same, &format!("2024-01-08 {hour:02}:00,Profit beats"));
        assert_eq!(block_on(analysis.news(Start::default(), &params(&settings("")))).listed[0].bar, Some(hour + 1));
    }
}

#[test]
fn what_is_newer_than_the_last_close_waits_with_its_vote_and_decides_no_call() {
    let same = Clock { news: Some(NewsClock::Same), ..Clock::default() };
    let analysis = hourly(same, "2024-01-08 03:10,Sales fell\n2024-01-10 09:00,Profit beats");
    let page = block_on(analysis.news(Start::default(), &params(&settings(""))));
    assert_eq!((page.summary.stories, page.summary.waiting, page.summary.outside), (1, 1, 0));
    assert_eq!((page.listed[0].bar, page.listed[0].vote), (None, 2.0));
    assert!(news_standing(&analysis).next.call.direction.is_flat());

    let analysis =
        with_news(hourly(same, "2024-01-08,Old"), &["Date,Firm,Grade\n2024-01-11,Some firm,Sell"], Default::default());
    let weighing = block_on(analysis.experts(&params(&settings("")), &Progress::default()));
    assert_eq!(weighing.0.waiting, (1, vec![("Some firm".into(), wickwise::series::Direction::Down)]));
}

#[test]
fn broker_time_overrules_the_unix_time_that_metatrader_writes() {
    let rows: String =
        (0..9).map(|hour| format!("{},1,1,1,1\n", (at("2024-01-08") + f64::from(hour) * HOUR) / 1000.0)).collect();
    let close = |clock| {
        analyse_on_clock(source(format!("time,open,high,low,close\n{rows}")), &settings(""), clock)
            .placer
            .timeline()
            .close(0)
    };
    assert_eq!([Clock::default(), Clock::of(Market::Broker)].map(close), [at("2024-01-08"), at("2024-01-07T22:00")]);
}

#[test]
fn a_zone_is_known_by_its_name_in_a_stamp_or_a_heading() {
    let zone =
        |heading: &str, stamp: &str| source(format!("{heading},Open,High,Low,Close\n{stamp},1,1,1,1")).about.zone;
    let new_york = Some(Zone::named("America/New_York"));
    assert_eq!(
        ["2024-07-01 09:30 EDT", "20240701 09:30:00 US/Eastern"].map(|stamp| zone("Date", stamp)),
        [new_york; 2]
    );
    assert_eq!(zone("Gmt time", "2024-07-01 09:30"), Some(Zone::named("UTC")));
    // China and Chicago both write CST.
    assert_eq!([zone("Date", "2024-01-02 09:30 CST"), zone("Time (GMT+3)", "2024-01-02 09:30")], [None; 2]);
    let feed = "Date,Headline\n\"Mon, 01 Jan 2024 00:10:00 EST\",One\n2024-07-01 10:00 Europe/Paris,Two";
    let offsets: Vec<_> = read(feed).unwrap().articles[0].rows.iter().map(|article| article.when.offset).collect();
    assert_eq!(offsets, [Some(-300), Some(120)]);
}

use wickwise::analysis::Analysis;
use wickwise::analysis::news::{NewsPage, Start};
use wickwise::analysis::preferences::Preferences;
use wickwise::forecast::ForecasterId;
use wickwise::import::{ImportOptions, Input};
use wickwise::news::lexicon::{Lexicon, TermList, words};
use wickwise::series::Direction;
use wickwise::series::time::{DAY, date_text, iso};
use wickwise::task::{Progress, block_on};

use crate::support::{
    analyse, analyse_source, bytes, coarse_walk, corpus, daily, options, params, read, read_with, refusal, settings,
    source, with_news,
};

fn page(analysis: &Analysis) -> NewsPage {
    block_on(analysis.news(Start::AfterNewest(0), &params(&settings("rating_horizon=2"))))
}

/// Each story's bar and vote, oldest first. The bars are daily from 2020-01-01.
fn votes(files: &[&str], preferences: Preferences) -> Vec<(u32, f64)> {
    let rising = (0..12).map(|day| [f64::from(10 + day); 4]);
    page(&with_news(analyse(daily(rising)), files, preferences))
        .listed
        .iter()
        .rev()
        .filter_map(|story| Some((story.bar?, story.vote)))
        .collect()
}

#[test]
fn an_article_counts_from_the_first_close_that_is_surely_after_it() {
    assert_eq!(
        votes(
            &["Date,Headline\n2020-01-03,Up\n2020-01-03 09:30,Down\n2020-01-12,Higher\n2015-01-01,Lower"],
            Preferences::default()
        ),
        [(3, 2.0), (4, -2.0)]
    );
    let hourly: String = (9..16).map(|hour| format!("2020-01-03 {hour}:00-05:00,1,1,1,1\n")).collect();
    let analysis = analyse_source(source(format!("Date,Open,High,Low,Close\n{hourly}")), &settings(""));
    let stories = page(&with_news(
        analysis,
        &["Time,Title\n2020-01-03T14:59:00Z,One\n2020-01-03T15:00:00Z,Two"],
        Preferences::default(),
    ))
    .listed;
    assert_eq!(stories.iter().map(|story| story.bar).collect::<Vec<_>>(), [Some(2), Some(1)]);
}

#[test]
fn a_vote_weighs_headline_body_and_source_and_copies_count_once() {
    let headlines = "Date,Headline,Body,Source,Symbol\n2020-01-02,Profit beats,but sales fell,Wire,\n2020-01-04,PROFIT BEATS! - Blog,,Blog,\n\
                     2020-01-05,Not weak,,Blog,test\n2020-01-06,Surges,,Blog,OTHER\n2020-01-08,A gain,,Some Firm,\n";
    let ratings = "Date,Firm,Grade\n2020-01-01,Some firm,Buy\n2020-01-02,Some firm,Buy\n2020-01-07,Some firm,Buy\n";
    let preferences =
        Preferences { source_weights: [("Blog".into(), 0.25)].into_iter().collect(), ..Preferences::default() };
    assert_eq!(votes(&[headlines, ratings], preferences), [(2, 1.0), (5, 0.5), (8, 8.0)]);
}

#[test]
fn feeds_are_read_without_their_markup() {
    let rss = "<?xml version=\"1.0\"?><rss><channel><title>Wire &amp; Co</title><item><title>AT&amp;T &#8211; up</title>\
               <description><![CDATA[<p>Sales&nbsp;<b>rose</b>, 1 < 2</p>]]></description><pubDate>Fri, 03 Jan 2020 10:00:00 +0100</pubDate></item>\
               <item><title>No date</title></item></channel></rss>";
    let atom = "<feed xmlns=\"x\"><title>Wire &amp; Co</title><entry><title type=\"html\">AT&amp;amp;T – up</title><link href=\"y\"/>\
                <published>2020-01-03T10:00:00+01:00</published><content type=\"xhtml\"><div>Sales <b>rose</b>, 1 &lt; 2</div></content></entry></feed>";
    for feed in [rss, atom] {
        let [article] = &read(feed).unwrap().articles[0].rows[..] else { panic!("one article") };
        let fields = [&iso(article.when.time, article.when.offset), &article.headline, &article.body, &article.source];
        assert_eq!(fields, ["2020-01-03T10:00:00+01:00", "AT&T – up", "Sales rose, 1 < 2", "Wire & Co"]);
    }
    assert!(refusal("<rss><channel><item></channel>").contains("could not be read"));
}

#[test]
fn ambiguous_dates_are_asked_about_and_a_term_list_is_told_apart() {
    let inputs = [Input::new("news.csv", b"Date,Headline\n01/02/2024,One\n01/03/2024,Two".to_vec())];
    let question = read_with(&inputs, &options()).unwrap_err();
    let answered = read_with(
        &inputs,
        &ImportOptions { answers: vec![question.answer(question.choices[1].parse_options.clone())], ..options() },
    )
    .unwrap();
    assert_eq!(
        (&*question.choices[1].label, date_text(answered.articles[0].rows[0].when.time)),
        ("Day first", "2024-02-01".into())
    );
    assert_eq!(
        read("Term;Sign\nto the moon;positive\nrug pull;-2").unwrap().terms,
        [("to the moon".into(), Direction::Up), ("rug pull".into(), Direction::Down)]
    );
}

#[test]
fn planted_words_are_learned_while_the_term_list_abstains() {
    let series = daily(coarse_walk(3, 2000));
    let story = |bar: usize| {
        let word = if series.close[bar + 2] > series.close[bar + 1] { "zebra" } else { "yak" };
        format!("{},Story {bar} of a {word}\n", date_text(series.time[0] + bar as f64 * DAY))
    };
    let headlines: String = std::iter::once("Date,Headline\n".into()).chain((0..1998).step_by(2).map(story)).collect();
    let board = block_on(
        with_news(analyse(series), &[headlines], Preferences::default())
            .forecasts(&params(&settings("")), &Progress::default()),
    );
    let (listed, learned) =
        (board.standing(ForecasterId::News).unwrap(), board.standing(ForecasterId::NewsLearned).unwrap());
    assert_eq!((listed.abstained, listed.p_value, learned.misses), (399, None, 0));
    assert!(learned.beats_baseline && learned.abstained >= 199);
}

#[test]
#[ignore = "needs WICKWISE_CORPUS"]
fn the_term_list_fires_on_most_tweets_with_the_right_sign() {
    let lexicon = Lexicon::new(&TermList::default());
    let mut tweets = csv::Reader::from_path(corpus("sentiment/twitter-financial-news-train.csv")).unwrap();
    // Only the even rows were looked at in writing the list.
    let mut counts = [[0.0; 3]; 2];
    for (index, tweet) in tweets.records().map(Result::unwrap).enumerate().filter(|(_, tweet)| &tweet[1] != "neutral") {
        let agreement = lexicon.net(&words(&tweet[0])) * if &tweet[1] == "positive" { 1 } else { -1 };
        counts[index % 2]
            .iter_mut()
            .zip([true, agreement != 0, agreement > 0])
            .for_each(|(count, holds)| *count += f64::from(holds));
    }
    for (name, [all, fired, right]) in ["seen", "kept aside"].into_iter().zip(counts) {
        println!("{name}: fires on {:.3} of {all}, right on {:.3}", fired / all, right / fired);
        assert!(fired / all >= 0.6 && right / fired >= 0.88);
    }
}

#[test]
#[ignore = "needs WICKWISE_CORPUS"]
fn real_headlines_open_as_they_are() {
    let prices = analyse_source(source(bytes(corpus("news/SPX-prices.csv"))), &settings(""));
    let analysis = with_news(prices, &[bytes(corpus("news/SPX-headlines.csv"))], Preferences::default());
    let (summary, rows) =
        (page(&analysis).summary, csv::Reader::from_path(corpus("news/SPX-headlines.csv")).unwrap().records().count());
    assert_eq!((summary.stories + summary.copies + summary.outside) as usize, rows);
    assert!(
        block_on(analysis.forecasts(&params(&settings("")), &Progress::default()))
            .standing(ForecasterId::News)
            .unwrap()
            .p_value
            .is_some()
    );
}

fn feed(items: &[(&str, &str)]) -> String {
    let item = |((title, more), day): (&(&str, &str), u8)| {
        format!("<item><title>{title}</title><pubDate>2020-01-0{day}T10:00:00Z</pubDate>{more}</item>")
    };
    format!("<rss><channel><title>Wire</title>{}</channel></rss>", items.iter().zip(2..).map(item).collect::<String>())
}

#[test]
fn a_feeds_headlines_are_as_written_however_they_were_escaped() {
    let written = [
        ("S&amp;P 500 falls; gold rises", "S&P 500 falls; gold rises"),
        ("S&amp;amp;P 500 falls; oil rises", "S&P 500 falls; oil rises"),
        ("AT&T and R&D", "AT&T and R&D"),
        ("<![CDATA[It doesn&rsquo;t beat]]>", "It doesn’t beat"),
        ("It won&rsquo;t, Nestl&amp;eacute;", "It won’t, Nestlé"),
        ("&lt;script&gt;up()&lt;/script&gt;1 &lt; 2", "1 < 2"),
    ];
    let rows = read(feed(&written.map(|(title, _)| (title, "")))).unwrap().articles.remove(0).rows;
    assert_eq!(rows.iter().map(|article| &*article.headline).collect::<Vec<_>>(), written.map(|pair| pair.1));
}

#[test]
fn only_the_story_votes_and_only_a_web_address_is_a_link() {
    let repeated = "<link>https://example.org/a?b=1&amp;c=2</link><source>Gains Daily</source>\
                    <description>&lt;a&gt;Acme soars&lt;/a&gt;&amp;nbsp;Gains Daily</description>";
    let feed = feed(&[("Acme soars - Gains Daily", repeated), ("Acme meets", "<link>javascript:alert(1)</link>")]);
    let table = "Date,Headline,URL\n2020-01-05,Acme talks,http://example.org/b\n";
    let listed = page(&with_news(analyse(daily(coarse_walk(1, 20))), &[&feed, table], Preferences::default())).listed;
    let shown = listed.iter().map(|story| (story.vote, story.headline.terms.len(), &*story.body.text, &*story.link));
    let expected =
        [(0.0, 0, "", "http://example.org/b"), (0.0, 0, "", ""), (2.0, 1, "", "https://example.org/a?b=1&c=2")];
    assert_eq!(shown.collect::<Vec<_>>(), expected);
}

#[test]
fn headlines_with_stars_or_with_no_spaces_or_about_other_symbols_are_understood() {
    let starred =
        read("Date,Source,Headline,Rating\n2020-01-02,Wire,Profit beats,1\n2020-01-03,Wire,Sales fall,2\n").unwrap();
    assert_eq!((starred.articles.len(), starred.ratings.len()), (1, 0));

    let own =
        TermList { positive: "上涨, gain, both".into(), negative: "下跌, Both".into(), neutral: String::new() };
    let preferences = Preferences { terms: Some(own), ..Preferences::default() };
    let text = "Date,标题\n2020-01-02,股价大幅上涨\n2020-01-03,ABC股价下跌\n2020-01-04,both\n";
    let shown = page(&with_news(analyse(daily(coarse_walk(1, 20))), &[text], preferences));
    assert_eq!(shown.listed.iter().map(|story| story.vote).collect::<Vec<_>>(), [0.0, -2.0, 2.0]);
    assert_eq!(
        (shown.contested, Lexicon::new(&TermList::default()).contested),
        (vec!["Both".into()], Vec::<String>::new())
    );

    let others = "Date,Ticker,Headline\n2020-01-02,MSFT AAPL,One\n2020-01-03,AAPL,Two\n";
    let summary = page(&with_news(analyse(daily(coarse_walk(1, 20))), &[others], Preferences::default())).summary;
    assert_eq!(summary.other_symbols, ["AAPL", "MSFT"]);
}

#[test]
fn a_dated_title_hides_no_header_and_a_source_has_one_row_however_it_is_spelled() {
    let text = "# Exported: 2018-11-12\nDate,Source,Headline\n2020-01-02,Wire,Profit beats all forecasts\n\
                2020-01-03,WIRE.,Sales fall for a third year\n2020-01-04,Blog,A meeting is held in the town\n";
    let sources = page(&with_news(analyse(daily(coarse_walk(1, 20))), &[text], Preferences::default())).summary.sources;
    assert_eq!(
        sources.iter().map(|source| (&*source.name, source.stories)).collect::<Vec<_>>(),
        [("Wire", 2), ("Blog", 1)]
    );
}

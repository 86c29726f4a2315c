//! What the collector stores.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use jiff::Timestamp;
use serde_json::Value;

use super::site::{Page, Site, rss};
use super::{Job, run, wickwise};
use crate::support::{clean_rows, table};

const DATED: &str = "<pubDate>Tue, 03 Jan 2023 09:30:00 -0500</pubDate>";

fn job(site: &Site, feeds: &[&str], more: &str) -> Job {
    let feeds: Vec<String> = feeds.iter().map(|path| format!("{}{path}", site.address)).collect();
    Job::new(&format!("symbols = ['ACME', 'BOLT']\nfeeds = {feeds:?}\n{more}"))
}

#[test]
fn feeds_in_the_shapes_of_google_yahoo_and_the_sec_become_a_file_that_the_page_opens() {
    let (site, start) = (Site::start(), Timestamp::now() - jiff::SignedDuration::from_secs(1));
    let google = |date: &str| {
        format!(
            "<guid isPermaLink=\"false\">CBMi</guid><pubDate>{date}</pubDate><source url=\"/\">Gains Daily</source>\
             <description>&lt;a href=\"/\"&gt;Acme soars&lt;/a&gt;&amp;nbsp;&lt;font&gt;Gains Daily&lt;/font&gt;</description>"
        )
    };
    let (timed, old) = (google("Tue, 03 Jan 2023 14:30:00 GMT"), google("Mon, 02 Jan 2023 08:00:00 GMT"));
    site.serve(
        "/google?q=ACME",
        rss(&[("Acme soars - Gains Daily", "/go/1?oc=5", &timed), ("An old tale", "/go/2", &old)]),
    );
    site.serve("/go/1?oc=5", Page::status(302).with("Location", "/story/1"));
    site.serve("/story/1", Page::article("Profit beats forecasts at the café; sales are strong."));
    let sec = "<?xml version=\"1.0\" encoding=\"ISO-8859-1\" ?><feed xmlns=\"http://www.w3.org/2005/Atom\"><title>BOLT INC</title>\
               <entry><category term=\"8-K\"/><content type=\"text/xml\"><filing-type>8-K</filing-type></content>\
               <link href=\"/self\" rel=\"self\"/><link href=\"/filing\" rel=\"alternate\" type=\"text/html\"/>\
               <summary type=\"html\">&lt;b&gt;Filed:&lt;/b&gt; 2023-01-04</summary><title>8-K - Current report</title>\
               <updated>2023-01-04T16:30:10-05:00</updated></entry></feed>";
    site.serve("/google?q=BOLT", Page::of(sec));
    let yahoo = [
        ("Bolt Motors tumbles", "/story/3?.tsrc=rss", "<pubDate>2023-01-05</pubDate>"),
        ("=Two firms merge", "/story/4", ""),
        ("Rain is due", "/story/5", DATED),
        ("Acme soars", "/story/6", DATED),
    ];
    site.serve("/yahoo", rss(&yahoo));
    site.serve("/story/4", Page::article("Bolt Motors is buying a rival (NYSE: ACME)."));
    site.serve("/story/5", Page::article("A bolt of lightning is the acme of weather."));
    site.serve("/bars/ACME", Page::of(table(&clean_rows(1, 30))));
    site.serve("/bars/BOLT", Page::of(table(&clean_rows(2, 30))));
    let more = format!("prices = '{}/bars/{{symbol}}'\n[names]\nACME = 'Acme'\nBOLT = ['Bolt Motors']", site.address);
    let job = job(&site, &["/google?q={symbol}", "/yahoo"], &more);

    let first = job.collect();
    assert_eq!(first.code, 0, "{}", first.errors);
    assert!(
        first
            .output
            .contains("BOLT    3 new    0 positive    1 negative  vote   -2  30 new bars".replace('-', "−").as_str()),
        "{}",
        first.output
    );
    assert_eq!(job.column("symbol"), ["ACME", "ACME", "BOLT", "BOLT", "ACME BOLT"]);
    let stories = job.stories();
    assert!(stories[0]["body"].starts_with("Profit beats forecasts at the café, sales are strong. The report"));
    assert_eq!([&stories[0]["time"], &stories[0]["source"]], ["2023-01-03T14:30:00Z", "Gains Daily"]);
    let filing = ["time", "stated", "body", "link"].map(|column| stories[2][column].replace(&site.address, ""));
    assert_eq!(filing, ["2023-01-04T21:30:10Z", "2023-01-04T16:30:10-05:00", "Filed: 2023-01-04", "/filing"]);
    for story in [&stories[1], &stories[3], &stories[4]] {
        assert!(story["time"] == story["first_seen"] && story["time"].parse::<Timestamp>().unwrap() >= start);
    }
    assert_eq!(stories[4]["headline"], "'=Two firms merge");

    site.calls();
    assert!(job.collect().output.contains("ACME    0 new") && job.stories() == stories);
    assert!(site.paths().iter().all(|path| !path.starts_with("/story") && !path.starts_with("/go/")));

    let report: Value =
        serde_json::from_str(&run(wickwise().args(["report", "--json"]).arg(job.path(""))).output).unwrap();
    let counts = [0, 1]
        .map(|symbol| ["stories", "waiting"].map(|name| report["symbols"][symbol]["news"][name].as_u64().unwrap()));
    assert_eq!((counts, &report["failures"]), ([[1, 2], [1, 2]], &serde_json::json!([])));
}

#[test]
fn a_story_that_turns_up_again_keeps_its_one_line_and_gains_a_symbol() {
    let site = Site::start();
    site.serve("/ACME", rss(&[("Both rise", "/a?utm_source=x", DATED), ("Report", "/r1", DATED)]));
    site.serve("/BOLT", rss(&[]));
    let job = job(&site, &["/{symbol}"], "");
    assert_eq!((job.collect().code, job.column("symbol")), (0, vec!["ACME".into(); 2]));
    let later = "<pubDate>Wed, 04 Jan 2023 09:30:00 -0500</pubDate>";
    site.serve("/BOLT", rss(&[("Both rise (updated)", "/a", DATED), ("Report", "/r2", later)]));
    assert!(job.collect().output.contains("BOLT    2 new"));
    assert_eq!(job.column("symbol"), ["ACME BOLT", "ACME", "BOLT"]);

    let copied = format!("{later}<source>Another wire</source>");
    site.serve(
        "/ACME",
        rss(&[
            ("Both rise", "/copy", &copied),
            ("Report", "/r3", &later.replace("04 Jan", "05 Jan").replace("Wed", "Thu")),
        ]),
    );
    job.collect();
    assert_eq!(job.column("headline"), ["Both rise", "Report", "Report", "Report"]);
}

#[test]
fn killing_it_at_any_request_or_within_any_line_loses_and_doubles_nothing() {
    let site = Site::start();
    site.serve("/ACME", rss(&[("One", "/1", DATED), ("Two \"é\", too", "/2", "")]).with("ETag", "a"));
    site.serve("/BOLT", rss(&[("One", "/1", DATED), ("Three", "/3", DATED)]).with("ETag", "b"));
    let expect_all = |job: &Job| {
        assert_eq!(job.collect().code, 0);
        assert_eq!(
            [job.column("headline"), job.column("symbol")],
            [["One", "Two \"é\", too", "Three"], ["ACME BOLT", "ACME", "BOLT"]]
        );
    };
    for path in ["/robots.txt", "/1", "/2", "/3"] {
        let job = job(&site, &["/{symbol}"], "");
        site.calls();
        site.serve_in_turn(path, vec![Page::hanging(), Page::status(404)]);
        let mut collector = job.collector().stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        site.wait_for(path);
        assert!(job.collect().errors.contains("Another collector is using"));
        collector.kill().unwrap();
        collector.wait().unwrap();
        expect_all(&job);
    }

    let job = job(&site, &["/{symbol}"], "");
    expect_all(&job);
    let whole = std::fs::read(job.path("news-0001.csv")).unwrap();
    for length in (whole.len() - 220..whole.len()).rev().step_by(3) {
        std::fs::write(job.path("news-0001.csv"), &whole[..length]).unwrap();
        std::fs::remove_file(job.path(".memory.json")).unwrap();
        expect_all(&job);
    }
}

#[test]
fn every_period_it_prints_the_votes_of_that_period() {
    let site = Site::start();
    let (good, bad) = (("Profit soars", "", ""), ("Shares tumble", "", ""));
    site.serve_in_turn("/ACME", vec![rss(&[good]), Page::status(500), rss(&[bad, good])]);
    let job = job(&site, &["/{symbol}"], "");
    let mut collector =
        job.collector().args(["--every", "1s"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines = BufReader::new(collector.stdout.take().unwrap()).lines().map(Result::unwrap);
    let votes: Vec<String> =
        lines.filter_map(|line| Some(line.strip_prefix("ACME")?.rsplit(' ').next()?.into())).take(3).collect();
    collector.kill().unwrap();
    collector.wait().unwrap();
    assert_eq!(votes, ["+2", "0", "−2"]);
}

#[test]
fn for_publishing_it_keeps_headlines_and_links_only() {
    let site = Site::start();
    site.serve("/all", rss(&[("A firm rises", "/1", "<description>It is $ACME.</description>")]));
    let job = job(&site, &["/all"], "");
    run(job.collector().arg("--headlines-only"));
    assert_eq!(
        ["symbol", "body", "link"].map(|name| job.column(name).concat()),
        ["ACME", "", &format!("{}/1", site.address)]
    );
    assert_eq!(site.paths(), ["/robots.txt", "/all"]);
}

#[test]
fn prices_are_joined_as_on_the_page_and_a_bad_answer_changes_nothing() {
    let (site, rows) = (Site::start(), clean_rows(1, 80));
    let job = Job::new(&format!("symbols = ['ACME']\nprices = '{}/{{symbol}}'", site.address));
    let closes = || crate::support::source(std::fs::read(job.path("ACME.csv")).unwrap()).series.close.clone();
    let fetch = |text: String| {
        site.serve("/ACME", Page::of(text));
        job.collect()
    };
    let mut unfinished = rows[..40].to_vec();
    unfinished[39][4] = unfinished[39][1].clone();
    fetch(table(&unfinished));
    assert!(fetch(table(&rows[30..60])).output.contains("20 new bars"));
    let whole = crate::support::source(table(&rows[..60])).series.close.clone();
    assert_eq!(closes(), whole);

    for (answer, cause) in
        [("Exceeded the daily limit".into(), "daily limit"), (table(&clean_rows(2, 80)), "do not move together")]
    {
        let failed = fetch(answer);
        assert!(failed.code == 1 && failed.errors.contains(cause) && closes() == whole, "{}", failed.errors);
    }

    let mut halved = rows[50..].to_vec();
    halved
        .iter_mut()
        .flat_map(|row| &mut row[1..5])
        .for_each(|cell| *cell = (cell.parse::<f64>().unwrap() / 2.0).to_string());
    assert!(fetch(table(&halved)).errors.contains("multiplied by 0.5"));
    assert_eq!((closes().len(), closes()[0]), (80, whole[0] / 2.0));
}

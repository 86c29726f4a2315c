//! How the collector treats a site, and a site that misbehaves.

use std::net::TcpListener;

use super::Job;
use super::site::{Page, Site, rss};
use crate::support::gzip;

fn job(feeds: &[String], more: &str) -> Job {
    Job::new(&format!("symbols = ['ACME']\nfeeds = {feeds:?}\n{more}"))
}

fn own_feed(site: &Site) -> String {
    format!("{}/{{symbol}}", site.address)
}

#[test]
fn it_names_itself_obeys_robots_txt_keeps_its_pace_and_asks_only_for_what_has_changed() {
    let site = Site::start();
    site.serve("/robots.txt", Page::of("User-agent: *\nDisallow: /\n\nUser-agent: Wickwise\nDisallow: /private"));
    let items =
        [("One", "/private/1", "<description>In short</description>"), ("Two", "/moved", ""), ("Three", "/3", "")];
    site.serve("/ACME", rss(&items).with("ETag", "\"1\""));
    site.serve("/moved", Page::status(301).with("Location", "/private/2"));
    site.serve("/all", rss(&[]).with("Last-Modified", "Tue, 03 Jan 2023 14:30:00 GMT"));
    let job = job(&[own_feed(&site), format!("{}/all", site.address)], "pause = 0.2\ncontact = 'me@example.org'");
    assert!(job.collect().errors.contains("/private/1: robots.txt forbids it"));
    assert_eq!(job.column("body"), ["In short", "", ""]);
    let calls = site.calls();
    assert_eq!(
        calls.iter().map(|call| &*call.path).collect::<Vec<_>>(),
        ["/robots.txt", "/ACME", "/moved", "/3", "/all"]
    );
    assert!(calls.iter().all(|call| call.agent.starts_with("wickwise/") && call.agent.contains("me@example.org")));
    assert!(calls.windows(2).all(|pair| pair[1].at.duration_since(pair[0].at).as_millis() >= 200));

    site.serve("/robots.txt", Page::of("User-agent: *\nCrawl-delay: 1"));
    assert_eq!(job.collect().code, 0);
    let calls = site.calls();
    assert_eq!(calls.iter().map(|call| call.status).collect::<Vec<_>>(), [200, 304, 304]);
    assert!(calls[2].at.duration_since(calls[1].at).as_secs() >= 1);

    site.serve("/robots.txt", Page::status(500));
    assert_eq!((job.collect().code, site.paths()), (1, vec!["/robots.txt".into()]));
}

#[test]
fn it_waits_as_long_as_a_busy_host_asks_and_remembers_a_long_wait() {
    let site = Site::start();
    site.serve_in_turn("/ACME", vec![Page::status(429).with("Retry-After", "1"), rss(&[("One", "", "")])]);
    let patient = job(&[own_feed(&site)], "");
    assert_eq!((patient.collect().code, patient.stories().len()), (0, 1));
    let calls = site.calls();
    assert!(calls[2].at.duration_since(calls[1].at).as_secs() >= 1);

    for wait in ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"] {
        let job = job(&[own_feed(&site)], "");
        site.serve("/ACME", Page::status(503).with("Retry-After", wait));
        for _ in 0..2 {
            assert!(job.collect().errors.contains("has asked not to be called before"));
        }
        assert_eq!(site.paths(), ["/robots.txt", "/ACME"]);
    }
}

#[test]
fn a_feed_that_fails_in_any_way_stops_no_other() {
    let (site, stalled) = (Site::start(), Site::start());
    let failures = [
        ("/gone", Page::status(404), "the host answered 404"),
        ("/loop", Page::status(302).with("Location", "/loop"), "redirects more than 5 times"),
        ("/file", Page::status(302).with("Location", "file:///feed.xml"), "redirects to no web address"),
        ("/large", Page::of(gzip(&vec![b' '; 11_000_000])).with("Content-Encoding", "gzip"), "larger than 10 MB"),
        ("/page", Page::article("Hello"), "neither RSS nor Atom"),
        ("/cut", Page::of("<rss><channel><item></channel>"), "could not be read"),
    ];
    site.serve("/loop", failures[1].1.clone());
    stalled.serve("/ACME", Page::hanging());
    site.serve("/ACME", rss(&[("One", "", "")]));
    // It takes the connection, and never reads from it.
    let mute = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut feeds: Vec<String> =
        failures.iter().map(|(path, ..)| format!("{}{path}?key=0123456789abcdef", site.address)).collect();
    failures.iter().for_each(|(path, page, _)| site.serve(&format!("{path}?key=0123456789abcdef"), page.clone()));
    feeds.extend([own_feed(&stalled), format!("http://{}/", mute.local_addr().unwrap()), own_feed(&site)]);
    let job = job(&feeds, "timeout = 3");
    let run = job.collect();
    assert_eq!((run.code, job.column("headline")), (3, vec!["One".into()]));
    let causes = failures.iter().map(|failure| failure.2).chain(["took too long"; 2]);
    assert!(
        run.errors.lines().count() == 8 && run.errors.lines().zip(causes).all(|(line, cause)| line.contains(cause)),
        "{}",
        run.errors
    );
    assert!(!run.errors.contains("0123456789abcdef"));
}

#[test]
fn a_link_or_a_redirect_to_a_private_address_of_another_host_is_not_followed() {
    let (site, other) = (Site::start(), Site::start());
    let elsewhere = other.address.replace("127.0.0.1", "localhost") + "/story";
    site.serve("/ACME", rss(&[("One", &elsewhere, ""), ("Two", "/moved", "")]));
    site.serve("/moved", Page::status(302).with("Location", &elsewhere));
    let job = job(&[own_feed(&site)], "");
    assert_eq!(job.collect().errors.matches("it leads to a private address").count(), 2);
    assert_eq!((job.stories().len(), other.calls().len()), (2, 0));
}

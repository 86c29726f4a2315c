//! The collector's rules that need no network.

use wickwise::collect::Portfolio;
use wickwise::collect::address::may_connect;
use wickwise::collect::mentions::Company;

use super::Job;

#[test]
fn a_private_address_is_allowed_only_on_the_host_of_the_users_own_feed() {
    let private = "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 \
                   255.255.255.255 ::1 :: fe80::1 fd00::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::";
    for address in private.split_whitespace().map(|text| text.parse().unwrap()) {
        assert!(!may_connect("news.example", address, "feed.example"), "{address}");
        assert!(may_connect("Feed.example", address, "feed.example"), "{address}");
    }
    for address in ["1.2.3.4", "172.32.0.1", "100.128.0.1", "2600::1", "::ffff:1.2.3.4", "64:ff9b::1.2.3.4"] {
        assert!(may_connect("news.example", address.parse().unwrap(), "feed.example"), "{address}");
    }
}

#[test]
fn a_ticker_or_a_name_is_found_only_where_it_is_meant() {
    let check = |ticker: &str, name: &str, about: &[&str], not_about: &[&str]| {
        let company = Company { ticker: ticker.into(), names: vec![name.into()] };
        about.iter().for_each(|text| assert!(company.is_mentioned_in(text), "{text}"));
        not_about.iter().for_each(|text| assert!(!company.is_mentioned_in(text), "{text}"));
    };
    check(
        "AAPL",
        "Apple",
        &["Apple's day", "APPLE INC", "Is AAPL cheap?", "$AAPL"],
        &["apple pie", "Applebee's", "AAPLX fund"],
    );
    check(
        "T",
        "AT&T",
        &["AT&T falls", "Buy $T", "A carrier (T) falls", "(NYSE:T)"],
        &["T-Mobile rises", "Note: T cells", "(T cells)"],
    );
    check("NOW", "ServiceNow", &["Why NOW fell"], &["Buy now", "BUY GOLD NOW"]);
}

#[test]
fn the_example_portfolio_is_valid_and_a_wrong_one_says_why() {
    Portfolio::read("portfolio.example.toml".as_ref()).unwrap();
    for (portfolio, cause) in [
        ("symbols = ['A']\nfeed = []", "unknown field `feed`"),
        ("symbols = ['../A']\nfeeds = []", "is not a ticker"),
        ("symbols = ['A', 'a']\nfeeds = []", "has A twice"),
        ("symbols = ['A']\nfeeds = []", "needs `symbols`, and `feeds` or `prices`"),
        ("symbols = ['A']\nfeeds = ['feed.xml']", "is not a web address"),
        ("symbols = ['A']\nfeeds = []\n[names]\nB = 'Bee'", "not in `symbols`"),
    ] {
        let job = Job::new(portfolio);
        let run = job.collect();
        assert!(run.code == 1 && run.errors.contains(cause) && !job.path("").exists(), "{}", run.errors);
    }
}

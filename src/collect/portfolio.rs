//! The portfolio file: which symbols to collect for, and from where.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use url::Url;

use super::Error;
use super::mentions::Company;

const PLACEHOLDER: &str = "{symbol}";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
const LONGEST_TICKER: usize = 24;
const MOST_SECONDS: f64 = 600.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    symbols: Vec<String>,
    #[serde(default)]
    feeds: Vec<String>,
    #[serde(default)]
    names: BTreeMap<String, Names>,
    prices: Option<String>,
    contact: Option<String>,
    pause: Option<f64>,
    timeout: Option<f64>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a name or a list of names")]
enum Names {
    One(String),
    Several(Vec<String>),
}

/// An address of news or of prices.
#[derive(Clone)]
pub struct Feed {
    pub address: Url,
    /// The place of the symbol that all of it is about. None for a general feed.
    pub symbol: Option<usize>,
    /// What was seen there is remembered under this. It is a hash, since an address can hold a key. A general feed is
    /// read anew when the companies change.
    pub memory_key: String,
}

pub struct Portfolio {
    pub(super) symbols: Vec<Company>,
    pub(super) feeds: Vec<Feed>,
    /// One for each symbol, or none.
    pub(super) prices: Vec<Feed>,
    pub(super) contact: Option<String>,
    pub(super) pause: Duration,
    pub(super) timeout: Duration,
}

impl Portfolio {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = std::fs::read_to_string(path).map_err(|error| Error::File(path.into(), error))?;
        Self::parse(&text).map_err(|cause| Error::Content(path.into(), cause))
    }

    fn parse(text: &str) -> Result<Self, String> {
        let Written { symbols, feeds, mut names, prices, contact, pause, timeout } =
            toml::from_str(text).map_err(|error| error.to_string())?;
        let symbols: Vec<Company> = symbols.into_iter().map(|ticker| company(ticker, &mut names)).try_collect()?;
        let is_repeat = |[a, b]: &[&Company; 2]| a.ticker.eq_ignore_ascii_case(&b.ticker);
        if let Some([twice, _]) = symbols.iter().array_combinations().find(is_repeat) {
            return Err(format!("`symbols` has {} twice.", twice.ticker));
        }
        if let Some(stray) = names.keys().next() {
            return Err(format!("`names` has {stray}, which is not in `symbols`."));
        }
        if symbols.is_empty() || (feeds.is_empty() && prices.is_none()) {
            return Err("a portfolio needs `symbols`, and `feeds` or `prices`.".into());
        }
        if prices.as_ref().is_some_and(|address| symbols.len() > 1 && !address.contains(PLACEHOLDER)) {
            return Err(format!("`prices` must hold {PLACEHOLDER}."));
        }
        if contact.as_ref().is_some_and(|contact| !contact.is_ascii() || contact.contains(char::is_control)) {
            return Err("`contact` must be one line of ASCII.".into());
        }
        let of_each =
            |address: &String| (0..symbols.len()).map(|symbol| feed(address, Some(symbol), &symbols)).collect_vec();
        let expanded = |address: &String| match address.contains(PLACEHOLDER) {
            true => of_each(address),
            false => vec![feed(address, None, &symbols)],
        };
        Ok(Self {
            feeds: feeds.iter().flat_map(expanded).try_collect()?,
            prices: prices.iter().flat_map(of_each).try_collect()?,
            pause: seconds("pause", pause.unwrap_or(1.0))?,
            timeout: seconds("timeout", timeout.unwrap_or(20.0))?,
            symbols,
            contact,
        })
    }
}

fn company(ticker: String, names: &mut BTreeMap<String, Names>) -> Result<Company, String> {
    // It names a file too.
    let is_plain = ticker.chars().all(|letter| letter.is_ascii_alphanumeric() || ".-_^=&".contains(letter));
    if !is_plain || ticker.starts_with(['.', '-', '=']) || !(1..=LONGEST_TICKER).contains(&ticker.len()) {
        return Err(format!("“{ticker}” is not a ticker, such as AAPL, BRK-B or ^GSPC."));
    }
    let mut names = match names.remove(&ticker) {
        Some(Names::One(name)) => vec![name],
        Some(Names::Several(names)) => names,
        None => Vec::new(),
    };
    names.retain(|name| !name.trim().is_empty());
    Ok(Company { ticker, names })
}

fn feed(written: &str, symbol: Option<usize>, symbols: &[Company]) -> Result<Feed, String> {
    let ticker = symbol.map_or("", |symbol| &symbols[symbol].ticker);
    let text = written.replace(PLACEHOLDER, &utf8_percent_encode(ticker, ESCAPED).to_string());
    let address = Url::parse(&text).ok().filter(|address| ["http", "https"].contains(&address.scheme()));
    let about = if symbol.is_some() { ticker.into() } else { format!("{symbols:?}") };
    Ok(Feed {
        address: address.ok_or_else(|| format!("“{written}” is not a web address."))?,
        symbol,
        memory_key: format!("{:016x}", xxhash_rust::xxh3::xxh3_64((text + &about).as_bytes())),
    })
}

fn seconds(name: &str, seconds: f64) -> Result<Duration, String> {
    let is_allowed = seconds > 0.0 && seconds <= MOST_SECONDS;
    is_allowed
        .then(|| Duration::from_secs_f64(seconds))
        .ok_or(format!("`{name}` must be over 0, and at most {MOST_SECONDS} seconds."))
}

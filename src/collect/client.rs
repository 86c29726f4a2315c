//! A polite HTTP client: it names itself, obeys robots.txt, paces each host, and limits time, size and redirects.

use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;
use std::time::Duration;

use jiff::fmt::rfc2822::DateTimeParser;
use jiff::{SignedDuration, Timestamp};
use robotxt::Robots;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use ureq::config::Config;
use ureq::http::{Response, StatusCode, Uri, header};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use ureq::{Agent, Body};
use url::Url;

use super::Portfolio;
use super::address::may_connect;

/// The name that robots.txt knows it by.
const NAME: &str = "wickwise";
/// After any decompression.
const MOST_BYTES: u64 = 10_000_000;
const MOST_REDIRECTS: usize = 5;
/// A host that asks for a longer wait is left until a later round.
const LONGEST_WAIT: SignedDuration = SignedDuration::from_secs(30);
/// For a host that says that there were too many requests, and not for how long.
const USUAL_HOLD: SignedDuration = SignedDuration::from_mins(5);
const LONGEST_HOLD: SignedDuration = SignedDuration::from_hours(7 * 24);
const ROBOTS_KEPT: SignedDuration = SignedDuration::from_hours(24);
/// A robots.txt that could not be read is not asked for again with each of a feed's links.
const FAILED_ROBOTS_KEPT: SignedDuration = SignedDuration::from_mins(1);

#[derive(Clone, Debug, thiserror::Error)]
pub enum FetchError {
    #[error("it has not changed")]
    Unchanged,
    #[error("robots.txt forbids it")]
    Forbidden,
    #[error("its robots.txt cannot be read: {0}")]
    NoRobots(Box<FetchError>),
    #[error("the host has asked not to be called before {0:.0}")]
    Held(Timestamp),
    #[error("it leads to a private address")]
    Private,
    #[error("it redirects more than {MOST_REDIRECTS} times")]
    ManyRedirects,
    #[error("it redirects to no web address")]
    BadRedirect,
    #[error("it is larger than {} MB", MOST_BYTES / 1_000_000)]
    TooLarge,
    #[error("it took too long")]
    TooSlow,
    #[error("the host answered {0}")]
    Status(StatusCode),
    #[error("{0}")]
    Network(String),
}

impl From<ureq::Error> for FetchError {
    fn from(error: ureq::Error) -> Self {
        match error {
            ureq::Error::BodyExceedsLimit(_) => Self::TooLarge,
            ureq::Error::Timeout(_) => Self::TooSlow,
            ureq::Error::Io(error) => error.downcast().unwrap_or_else(|error| Self::Network(error.to_string())),
            other => Self::Network(other.to_string()),
        }
    }
}

/// What makes the next request for an address conditional.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Validators {
    etag: Option<String>,
    last_modified: Option<String>,
}

pub struct Fetched {
    /// After any redirects.
    pub address: Url,
    pub body: Vec<u8>,
    pub media_type: Option<String>,
    pub charset: Option<String>,
    pub validators: Validators,
}

/// Judges the very addresses that are then called, so a name cannot change its answer in between.
#[derive(Debug)]
struct Guard {
    own_host: String,
}

impl Resolver for Guard {
    fn resolve(&self, uri: &Uri, config: &Config, timeout: NextTimeout) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let found = DefaultResolver::default().resolve(uri, config, timeout)?;
        let is_allowed = found.iter().all(|at| may_connect(uri.host().unwrap_or_default(), at.ip(), &self.own_host));
        if is_allowed { Ok(found) } else { Err(io::Error::other(FetchError::Private).into()) }
    }
}

pub struct Client {
    config: Config,
    pause: SignedDuration,
    /// By the host of the user's own address, which alone may be private.
    agents: FxHashMap<String, Agent>,
    /// By origin, each with the time until which it is kept.
    robots: FxHashMap<String, (Timestamp, Result<Rc<Robots>, FetchError>)>,
    /// By host, when its latest answer came.
    answered: FxHashMap<String, Timestamp>,
    /// By origin, the time in seconds since 1970 before which it has asked not to be called.
    pub holds: BTreeMap<String, i64>,
}

fn host(address: &Url) -> String {
    address.host_str().unwrap_or_default().into()
}

fn header_text(response: &Response<Body>, name: header::HeaderName) -> Option<String> {
    Some(response.headers().get(name)?.to_str().ok()?.into())
}

impl Client {
    pub fn new(portfolio: &Portfolio, holds: BTreeMap<String, i64>) -> Self {
        let contact = portfolio.contact.as_ref().map(|contact| format!("; {contact}")).unwrap_or_default();
        let config = Agent::config_builder()
            .user_agent(format!("{NAME}/{} (news collector{contact})", env!("CARGO_PKG_VERSION")))
            .timeout_global(Some(portfolio.timeout))
            .http_status_as_error(false)
            // Each redirect is followed here, under its own host's rules.
            .max_redirects(0)
            // Behind a proxy there would be no telling which address is called.
            .proxy(None)
            .build();
        let pause = portfolio.pause.try_into().unwrap_or(LONGEST_WAIT);
        let (agents, robots, answered) = Default::default();
        Self { config, pause, agents, robots, answered, holds }
    }

    /// `own` is the address in the user's portfolio that has led to this one.
    pub fn get(&mut self, address: &Url, own: &Url, validators: &Validators) -> Result<Fetched, FetchError> {
        self.follow(address, own, validators, true)
    }

    fn follow(&mut self, address: &Url, own: &Url, validators: &Validators, asks: bool) -> Result<Fetched, FetchError> {
        let mut address = address.clone();
        for _ in 0..=MOST_REDIRECTS {
            let robots = if asks { self.robots_of(&address, own)? } else { Rc::new(Robots::allow_all()) };
            if !robots.is_url_allowed(&address) {
                return Err(FetchError::Forbidden);
            }
            let delay = robots.crawl_delay().unwrap_or_default();
            let (response, body) = match self.request(&address, own, validators, delay) {
                Err(FetchError::Held(_)) => self.request(&address, own, validators, delay),
                other => other,
            }?;
            match (response.status(), header_text(&response, header::LOCATION)) {
                (StatusCode::NOT_MODIFIED, _) => return Err(FetchError::Unchanged),
                (status, Some(next)) if status.is_redirection() => {
                    let next = address.join(&next).ok().filter(|next| ["http", "https"].contains(&next.scheme()));
                    address = next.ok_or(FetchError::BadRedirect)?;
                }
                (status, _) if status.is_success() => {
                    let [etag, last_modified] =
                        [header::ETAG, header::LAST_MODIFIED].map(|name| header_text(&response, name));
                    let [media_type, charset] =
                        [Body::mime_type, Body::charset].map(|part| part(response.body()).map(String::from));
                    return Ok(Fetched {
                        address,
                        body,
                        media_type,
                        charset,
                        validators: Validators { etag, last_modified },
                    });
                }
                (status, _) => return Err(FetchError::Status(status)),
            }
        }
        Err(FetchError::ManyRedirects)
    }

    /// As RFC 9309 has it: a missing file allows everything, and one that the host fails to give allows nothing.
    fn robots_of(&mut self, address: &Url, own: &Url) -> Result<Rc<Robots>, FetchError> {
        let origin = address.origin().ascii_serialization();
        if let Some((_, robots)) = self.robots.get(&origin).filter(|(until, _)| Timestamp::now() < *until) {
            return robots.clone();
        }
        let file = address.join("/robots.txt").map_err(|_| FetchError::BadRedirect)?;
        let robots = match self.follow(&file, own, &Validators::default(), false) {
            Ok(fetched) => Ok(Robots::parse(&fetched.body, NAME)),
            Err(FetchError::Status(status)) if status.is_client_error() => Ok(Robots::allow_all()),
            Err(FetchError::ManyRedirects) => Ok(Robots::allow_all()),
            Err(error @ (FetchError::Private | FetchError::Held(_) | FetchError::Network(_))) => return Err(error),
            Err(error) => Err(FetchError::NoRobots(error.into())),
        };
        let (kept, robots) = (if robots.is_ok() { ROBOTS_KEPT } else { FAILED_ROBOTS_KEPT }, robots.map(Rc::new));
        self.robots.insert(origin, (Timestamp::now() + kept, robots.clone()));
        robots
    }

    fn wait_for_turn(&mut self, address: &Url, delay: Duration) -> Result<(), FetchError> {
        let now = Timestamp::now();
        self.holds.retain(|_, until| *until > now.as_second());
        let held = self.holds.get(&address.origin().ascii_serialization());
        let pause = self.pause.max(delay.try_into().unwrap_or(LONGEST_HOLD).min(LONGEST_HOLD));
        let paced = self.answered.get(&host(address)).map(|&answered| answered + pause);
        let turn = held.and_then(|&until| Timestamp::from_second(until).ok()).max(paced).unwrap_or(now).max(now);
        if turn.duration_since(now) > LONGEST_WAIT.max(self.pause) {
            return Err(FetchError::Held(turn));
        }
        std::thread::sleep(turn.duration_since(now).unsigned_abs());
        Ok(())
    }

    fn request(
        &mut self,
        address: &Url,
        own: &Url,
        validators: &Validators,
        delay: Duration,
    ) -> Result<(Response<Body>, Vec<u8>), FetchError> {
        self.wait_for_turn(address, delay)?;
        let agent = self.agents.entry(host(own)).or_insert_with_key(|own_host| {
            Agent::with_parts(self.config.clone(), DefaultConnector::default(), Guard { own_host: own_host.clone() })
        });
        let mut request = agent.get(&address[..url::Position::AfterQuery]);
        let conditions =
            [(header::IF_NONE_MATCH, &validators.etag), (header::IF_MODIFIED_SINCE, &validators.last_modified)];
        for (name, value) in conditions.into_iter().filter_map(|(name, value)| Some((name, value.as_ref()?))) {
            request = request.header(name, value);
        }
        let answer = request.call().and_then(|mut response| {
            let body = response.body_mut().with_config().limit(MOST_BYTES).read_to_vec()?;
            Ok((response, body))
        });
        self.answered.insert(host(address), Timestamp::now());
        let (response, body) = answer?;
        if let Some(until) = hold(&response) {
            self.holds.insert(address.origin().ascii_serialization(), until.as_second() + 1);
            return Err(FetchError::Held(until));
        }
        Ok((response, body))
    }
}

/// Until when a busy host asks to be left alone.
fn hold(response: &Response<Body>) -> Option<Timestamp> {
    let now = Timestamp::now();
    let asked = header_text(response, header::RETRY_AFTER).and_then(|text| match text.trim().parse::<u64>() {
        Ok(seconds) => Some(SignedDuration::from_secs(seconds.try_into().unwrap_or(i64::MAX))),
        Err(_) => Some(DateTimeParser::new().parse_timestamp(text.trim()).ok()?.duration_since(now)),
    });
    let wait = match response.status() {
        StatusCode::TOO_MANY_REQUESTS => asked.unwrap_or(USUAL_HOLD),
        StatusCode::SERVICE_UNAVAILABLE => asked?,
        _ => return None,
    };
    Some(now + wait.clamp(SignedDuration::ZERO, LONGEST_HOLD))
}

//! Forecasting by matching: find the best mined record for the latest candles, and call its trend.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::similarity::BySimilarity;
use super::subsequence::BySubsequence;
use super::{
    Call, CallParams, Candidate, Description, Fit, Fitting, Forecaster, History, MatchingRule, Model, Needs, Refusal,
    fitted,
};
use crate::patterns::EncodedBars;
use crate::patterns::contexts::Window;
use crate::patterns::live::{rises, sightings};
use crate::patterns::mine::{Mined, Record};
use crate::patterns::placement::Decay;
use crate::patterns::score::{TIE, Weighting, kept};
use crate::series::Direction;
use crate::settings::params;

const CANDIDATES_SHOWN: usize = 4;
/// The limit on matching work, over all folds. Calls are cached by window, but on a long series nearly all long windows
/// differ, so the cache stops helping.
const STEPS_ALLOWED: u64 = 1_500_000_000;

impl MatchingRule {
    fn explanation(self) -> &'static str {
        match self {
            Self::Subsequence => "The trend of the best-scoring record that the latest candles contain.",
            Self::Similarity => {
                "The trend of the record with the best mix of score and likeness to the latest candles."
            }
            Self::Placement => {
                "The trend of the record with the best score times the weight of its match in the latest candles. So \
                 a pattern that has just formed, unbroken, outranks an older or scattered one."
            }
        }
    }
}

params! {
    /// `folds` only decides each fold's share of the allowed work.
    PaccParams: From<CallParams, WeightedParams> { window: u32, min: u32, folds: u32 }
}

params! {
    WeightedParams: From<CallParams> { window: u32, min: u32, folds: u32, gap: f64, tail: f64, prior: f64 }
}

/// Scores the records by plain PACC.
pub struct PaccMatching(pub MatchingRule);

impl Forecaster for PaccMatching {
    type Params = PaccParams;

    fn describe(&self) -> Description {
        let name = match self.0 {
            MatchingRule::Subsequence | MatchingRule::Placement => "PACC, by subsequence",
            MatchingRule::Similarity => "PACC, by similarity",
        };
        Description { id: self.0.pacc(), name, rule: self.0.explanation() }
    }

    fn needs(&self, _: PaccParams) -> Needs {
        Needs::Patterns
    }

    fn fit<'a>(&'a self, fitting: &'a Fitting<'_>, params: PaccParams) -> Fit<'a> {
        Box::pin(async move { fitted(Matcher::new(self.0, Weighting::PACC, fitting, params)) })
    }
}

/// Scores the records by weighted PACC.
pub struct WeightedMatching(pub MatchingRule);

impl Forecaster for WeightedMatching {
    type Params = WeightedParams;

    fn describe(&self) -> Description {
        let name = match self.0 {
            MatchingRule::Subsequence => "Weighted PACC, by subsequence",
            MatchingRule::Similarity => "Weighted PACC, by similarity",
            MatchingRule::Placement => "Weighted PACC, by placement",
        };
        Description { id: self.0.weighted(), name, rule: self.0.explanation() }
    }

    fn needs(&self, _: WeightedParams) -> Needs {
        Needs::Patterns
    }

    fn fit<'a>(&'a self, fitting: &'a Fitting<'_>, params: WeightedParams) -> Fit<'a> {
        let weighting = Weighting::new(params.gap, params.tail, params.prior);
        Box::pin(async move { fitted(Matcher::new(self.0, weighting, fitting, (&params).into())) })
    }
}

/// How one matching rule finds the best records for a window of letters.
pub trait Search {
    /// Offers `leaders` every record that could be among them, and returns the steps that this took.
    fn search(&mut self, window: &[u8], leaders: &mut Leaders) -> u64;

    /// The positions in the window that the pattern matches.
    fn matched(&self, window: &[u8], pattern: &[u8]) -> Vec<usize>;
}

/// The few records with the highest merit, and all that tie with them.
pub struct Leaders {
    wanted: usize,
    /// Merit and record, the highest merit first.
    entries: Vec<(f64, usize)>,
}

impl Leaders {
    /// A record with less merit than this cannot get in.
    #[inline]
    pub fn floor(&self) -> f64 {
        self.entries.get(self.wanted - 1).map_or(0.0, |entry| entry.0 - TIE)
    }

    #[inline]
    pub fn offer(&mut self, record: usize, merit: f64) {
        if merit > 0.0 && merit >= self.floor() {
            self.entries.insert(self.entries.partition_point(|entry| entry.0 >= merit), (merit, record));
        }
    }

    /// Removes and returns the best entry. Of tied ones, the record with the lowest index wins.
    fn take(&mut self) -> Option<(f64, usize)> {
        let highest = self.entries.first()?.0;
        let tied = self.entries.iter().take_while(|entry| highest - entry.0 <= TIE).enumerate();
        let (place, _) = tied.min_by_key(|(_, entry)| entry.1)?;
        Some(self.entries.remove(place))
    }
}

struct Matcher {
    mined: Rc<Mined>,
    scores: Vec<f64>,
    search: Box<dyn Search>,
    length: usize,
    /// The call that each record makes, and then the one for no record.
    calls: Vec<Call>,
    /// For each window so far, its place among those.
    places: FxHashMap<Window, u32>,
    steps_left: u64,
}

impl Matcher {
    fn new(rule: MatchingRule, weighting: Weighting, fitting: &Fitting<'_>, params: PaccParams) -> Self {
        let mined = fitting.mined.clone().expect("a matching forecaster needs patterns, so it is given them");
        let mut scores = weighting.scores(&mined);
        scores.truncate(kept(&mined, params.min));
        let length = params.window as usize;
        let search: Box<dyn Search> = match rule {
            MatchingRule::Subsequence => Box::new(BySubsequence::new(mined.clone(), &scores, Decay::NONE, length)),
            MatchingRule::Placement => Box::new(BySubsequence::new(mined.clone(), &scores, weighting.decay, length)),
            MatchingRule::Similarity => {
                Box::new(BySimilarity::new(mined.clone(), &scores, fitting.history.encoded.moves, length))
            }
        };
        let steps_left = STEPS_ALLOWED / u64::from(params.folds);
        let call = |(&record, &score): (&Record, &f64)| Call {
            probability: Some(score),
            support: Some(mined.pattern(record).onum.total()),
            ..Call::plain(record.trend)
        };
        let calls = mined.records.iter().zip(&scores).map(call).chain([fitting.majority()]).collect();
        Self { mined, scores, search, length, calls, places: FxHashMap::default(), steps_left }
    }

    fn leaders(&mut self, window: &[u8], wanted: usize) -> Leaders {
        let mut leaders = Leaders { wanted, entries: Vec::new() };
        self.steps_left = self.steps_left.saturating_sub(self.search.search(window, &mut leaders));
        leaders
    }
}

impl Model for Matcher {
    fn call(&mut self, history: &History<'_>) -> Result<Call, Refusal> {
        let key = Window::ending(history.encoded.letters, self.length);
        if let Some(&place) = self.places.get(&key) {
            return Ok(self.calls[place as usize]);
        }
        if self.steps_left == 0 {
            return Err(Refusal::TooManyWindows);
        }
        let place = self.leaders(history.window(self.length), 1).take().map_or(self.scores.len(), |(_, record)| record);
        self.places.insert(key, place as u32);
        Ok(self.calls[place])
    }

    fn reason(&mut self, history: &History<'_>) -> String {
        match self.leaders(history.window(self.length), 1).take() {
            Some((_, index)) => {
                let letters = &self.mined.pattern(self.mined.records[index]).letters;
                format!("“{letters}” is the best record for these candles.")
            }
            None => "No record fits these candles, so it calls the commoner direction.".into(),
        }
    }

    fn candidates(&mut self, history: &History<'_>) -> Vec<Candidate> {
        let window = history.window(self.length);
        let mut leaders = self.leaders(window, CANDIDATES_SHOWN);
        let EncodedBars { letters, moves } = history.encoded;
        let candidate = |(merit, index): (f64, usize)| {
            let record = self.mined.records[index];
            let pattern = self.mined.pattern(record);
            let sighted = sightings(&letters[..moves.len()], pattern.letters.as_bytes());
            let next_moves: Vec<Direction> = sighted.into_iter().map(|bar| moves[bar as usize]).collect();
            Candidate {
                live: rises(&next_moves).towards(record.trend),
                pattern: pattern.letters.clone(),
                trend: record.trend,
                onum: pattern.onum.total(),
                score: self.scores[index],
                merit,
                matched: self.search.matched(window, pattern.letters.as_bytes()),
            }
        };
        std::iter::from_fn(|| leaders.take()).take(CANDIDATES_SHOWN).map(candidate).collect()
    }
}

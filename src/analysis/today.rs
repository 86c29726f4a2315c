//! What has just formed in each symbol, with its record over the whole market.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::detail::Selection;
use super::open_market::OpenMarket;
use super::pooled::{LONGEST_POOLED, TradedPattern};
use super::preferences::SavedSetup;
use super::scan::Now;
use super::setup::SetupRequest;
use super::tester::Tester;
use crate::patterns::classic::ClassicId;
use crate::patterns::letters;
use crate::series::time;
use crate::settings::{Spelled, round_trip};
use crate::setups::market::Market;
use crate::setups::summary::Record;
use crate::setups::trade::{Rules, Trade};
use crate::setups::verdict::{Judgement, Verdict};
use crate::task::{Progress, yield_now};

/// Of the bars that are new since last time, this many are looked at.
const MOST_NEW_BARS: usize = 60;
/// How many of the latest candles are drawn beside a setup's name.
const SETUP_CANDLES: usize = 3;

/// A pattern or a saved setup, with what the market makes of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Idea {
    pub name: String,
    /// None for a setup.
    pub pattern: Option<Selection>,
    /// That of a classic pattern.
    pub drawing: Vec<[u8; 4]>,
    pub rules: Rules,
    pub judgement: Judgement,
}

/// In the order of the list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum IdeaKind {
    Setup,
    Classic,
    Mined,
}

impl Idea {
    pub fn kind(&self) -> IdeaKind {
        match self.pattern {
            None => IdeaKind::Setup,
            Some(Selection::Classic { .. }) => IdeaKind::Classic,
            Some(Selection::Letters { .. }) => IdeaKind::Mined,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub symbol: usize,
    pub idea: usize,
    pub bar: usize,
    pub time: f64,
    /// Whether its bar came with the symbol's newest file.
    pub is_new: bool,
    /// For a setup: its trade, and the letters of the latest candles.
    pub trade: Option<(Trade, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TodaySymbol {
    pub name: String,
    pub spacing: f64,
    pub is_stale: bool,
    /// The last finished bar, and its time.
    pub bar: usize,
    pub time: String,
    /// The first bar that came with its newest file, if it has an older one.
    pub first_new: Option<usize>,
    /// Every tested pattern that ends on that bar: a classic one by its id, and a mined one by its letters.
    pub formed: Vec<String>,
}

/// A saved setup's trades on the bars that have come since it was saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Followed {
    pub idea: usize,
    /// The time of the last bar that was on the device when it was saved.
    pub since: f64,
    /// After costs, as is that of the same trade after any bar.
    pub record: Record,
    pub any_bar: Record,
    /// Those whose bars have not all come yet.
    pub open: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Today {
    pub symbols: Vec<TodaySymbol>,
    pub ideas: Vec<Idea>,
    /// The best supported first.
    pub sightings: Vec<Sighting>,
    pub followed: Vec<Followed>,
}

impl Today {
    /// `seen_until` has for each symbol the time of the last bar before its newest file came.
    pub fn new(open: &OpenMarket, seen_until: impl Iterator<Item = Option<f64>>, now: Now) -> Self {
        let symbol = |(analysis, seen_until): (&std::rc::Rc<super::Analysis>, Option<f64>)| {
            let (series, (bar, is_stale)) = (&analysis.series, analysis.last_finished(now));
            TodaySymbol {
                name: analysis.source.about.name.clone(),
                spacing: series.spacing(),
                is_stale,
                bar,
                time: series.iso_time(bar),
                first_new: seen_until
                    .map(|seen| series.time.partition_point(|&time| time <= seen))
                    .filter(|&first| first <= bar),
                formed: Vec::new(),
            }
        };
        Self { symbols: open.analyses.iter().zip(seen_until).map(symbol).collect(), ..Self::default() }
    }

    /// The bars of a symbol that are looked at: the new ones, or else the last.
    fn recent(&self, symbol: usize) -> std::ops::RangeInclusive<usize> {
        let TodaySymbol { bar, first_new, .. } = self.symbols[symbol];
        first_new.unwrap_or(bar).max((bar + 1).saturating_sub(MOST_NEW_BARS))..=bar
    }

    fn note(&mut self, market: &Market, (symbol, bar): (usize, usize), idea: usize, trade: Option<(Trade, String)>) {
        let (time, is_new) = (market.symbols[symbol].series.time[bar], self.symbols[symbol].first_new.is_some());
        self.sightings.push(Sighting { symbol, idea, bar, time, is_new, trade });
    }

    /// Lists the classic patterns that end on each symbol's last bar, and the best of the mined ones. On the earlier
    /// new bars it lists only those that are confirmed. `patterns` are the best first.
    pub async fn add_patterns(
        &mut self,
        open: &OpenMarket,
        patterns: &[TradedPattern],
        horizon: u32,
        trend_filter: bool,
    ) {
        let mined: FxHashMap<&[u8], usize> = patterns
            .iter()
            .zip(0..)
            .filter_map(|(traded, place)| Some((traded.pattern.record()?.0.as_bytes(), place)))
            .collect();
        let classics: Vec<_> =
            patterns.iter().zip(0..).filter(|(traded, _)| traded.pattern.record().is_none()).collect();
        let mut ideas = FxHashMap::default();
        for (symbol, analysis) in open.analyses.iter().enumerate() {
            let (bars, mut seen) = (self.recent(symbol), Vec::new());
            for id in ClassicId::all() {
                for hit in analysis.classic_hits_within(id, bars.clone(), trend_filter) {
                    let own = classics
                        .iter()
                        .find(|(traded, _)| traded.pattern == Selection::Classic { id, signal: hit.signal() });
                    seen.extend(own.map(|&(_, place)| (hit.last() as usize, place)));
                    self.symbols[symbol].formed.extend((hit.last() as usize == *bars.end()).then(|| id.to_string()));
                }
            }
            for bar in bars.clone() {
                let endings = (1..=LONGEST_POOLED.min(bar + 1)).map(|length| &analysis.letters[bar + 1 - length..=bar]);
                let tested: Vec<_> = endings.filter_map(|ending| mined.get_key_value(ending)).collect();
                seen.extend(tested.iter().map(|(_, place)| (bar, **place)).min());
                self.symbols[symbol]
                    .formed
                    .extend(tested.iter().filter(|_| bar == *bars.end()).map(|(ending, _)| letters::text(ending)));
            }
            for (bar, place) in seen
                .into_iter()
                .filter(|&(bar, place)| bar == *bars.end() || patterns[place].judgement.verdict >= Verdict::Real)
            {
                let idea = *ideas.entry(place).or_insert_with(|| {
                    self.ideas.push(idea_of(&patterns[place], horizon));
                    self.ideas.len() - 1
                });
                self.note(&open.market, (symbol, bar), idea, None);
            }
            yield_now().await;
        }
    }

    /// Lists where a saved setup fires, and follows its earlier signals. One that cannot be tested here is left out.
    pub async fn add_setup(
        &mut self,
        tester: &Tester,
        saved: &SavedSetup,
        request: &SetupRequest,
        progress: &Progress,
    ) {
        let (Ok(result), Ok(variants)) = (tester.test(request, progress).await, tester.variants(&request.setup)) else {
            return;
        };
        let (market, number, idea) = (tester.market(), saved.variant.min(variants.count() - 1), self.ideas.len());
        let (rules, judgement, costs) =
            (variants.get(number).1, result.variants[number].judgement, round_trip(request.cost));
        self.ideas.push(Idea { name: saved.setup.name.spell(), pattern: None, drawing: Vec::new(), rules, judgement });

        let mut followed =
            Followed { idea, since: saved.last_bar, record: Record::default(), any_bar: Record::default(), open: 0 };
        let signals = tester.signals(&variants, number).await;
        for (place, symbol) in market.symbols.iter().enumerate() {
            let is_signal = |bar: &usize| signals.binary_search(&((symbol.first_cell + bar) as u32)).is_ok();
            for trade in self.recent(place).filter(is_signal).filter_map(|bar| symbol.latest_trade(&rules, bar)) {
                let bar = trade.signal as usize;
                let candles = letters::text(&symbol.letters[(bar + 1).saturating_sub(SETUP_CANDLES)..=bar]);
                self.note(market, (place, bar), idea, Some((trade, candles)));
            }
            let last = self.symbols[place].bar;
            for bar in symbol.series.time.partition_point(|&time| time <= saved.last_bar)..=last {
                let Some(trade) = symbol.latest_trade(&rules, bar) else { continue };
                // Counting those that have left early, and not the others, would flatter a near target.
                if bar + rules.hold as usize > last {
                    followed.open += u32::from(is_signal(&bar));
                    continue;
                }
                followed.any_bar.add(trade.gain - costs);
                if is_signal(&bar) {
                    followed.record.add(trade.gain - costs);
                }
            }
            yield_now().await;
        }
        self.followed.push(followed);
    }

    pub fn sort(&mut self) {
        let ideas = &self.ideas;
        self.sightings.sort_by(|a, b| {
            let (first, second) = (&ideas[a.idea], &ideas[b.idea]);
            let by_idea = (second.judgement.support().cmp(&first.judgement.support()))
                .then(first.kind().cmp(&second.kind()))
                .then(second.judgement.by_merit(&first.judgement));
            by_idea.then(b.time.total_cmp(&a.time))
        });
    }

    /// The date of a sighting, as the page shows it.
    pub fn when(&self, sighting: &Sighting) -> String {
        time::label(sighting.time, self.symbols[sighting.symbol].spacing)
    }
}

fn idea_of(TradedPattern { pattern, side, judgement }: &TradedPattern, horizon: u32) -> Idea {
    let (name, drawing) = match pattern {
        Selection::Letters { pattern, .. } => (pattern.to_string(), Vec::new()),
        Selection::Classic { id, signal } => {
            let classic = id.definition();
            (
                classic.name_of(*signal),
                classic.bearish_candles().filter(|_| signal.direction.is_down()).unwrap_or_else(|| classic.candles()),
            )
        }
    };
    Idea { name, pattern: Some(pattern.clone()), drawing, rules: Rules::holding(*side, horizon), judgement: *judgement }
}

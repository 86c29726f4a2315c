//! Mined and classic patterns tested as trades: all of them over a market, or one symbol's findings.
//!
//! Each is a setup that enters at the next open and holds for the horizon, with no stop.

use serde::{Deserialize, Serialize};

use super::detail::Selection;
use super::open_market::{OpenMarket, market_of};
use super::params::TradedParams;
use super::{Analysis, Memo};
use crate::patterns::classic::ClassicId;
use crate::patterns::letters;
use crate::patterns::live::sightings;
use crate::patterns::segments::segments;
use crate::series::Direction;
use crate::settings::{Side, round_trip};
use crate::setups::family::{Family, Hurdle, LEAST_TRADES};
use crate::setups::market::Market;
use crate::setups::returns::Returns;
use crate::setups::sequences::Sequences;
use crate::setups::trade::{Fill, Rules};
use crate::setups::verdict::{Judgement, Verdict};
use crate::task::{Progress, yield_now};

/// A longer segment is not tested over a market. Only a run of like candles could form often enough.
pub(super) const LONGEST_POOLED: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TradedPattern {
    pub pattern: Selection,
    pub side: Side,
    pub judgement: Judgement,
}

/// Patterns that are being tested as one family.
struct Trial<'a> {
    market: &'a Market,
    analyses: &'a [&'a Analysis],
    params: &'a TradedParams,
    long: Returns,
    family: Family,
    /// Each with its side, unless it is to take the one that led in the training part.
    patterns: Vec<(Selection, Option<Side>)>,
}

impl<'a> Trial<'a> {
    async fn new(market: &'a Market, analyses: &'a [&'a Analysis], params: &'a TradedParams) -> Self {
        let long = returns(market, Side::Long, params).await;
        Self { market, analyses, params, long, family: Family::default(), patterns: Vec::new() }
    }

    async fn add(&mut self, pattern: Selection, side: Option<Side>, signals: &[u32]) {
        self.family.add(self.market, &self.long, signals);
        self.patterns.push((pattern, side));
        yield_now().await;
    }

    fn signals(&self, pattern: &Selection) -> Vec<u32> {
        let mut cells = Vec::new();
        for (analysis, symbol) in self.analyses.iter().zip(&self.market.symbols) {
            let bars = match pattern {
                Selection::Letters { pattern, .. } => sightings(&symbol.letters, pattern.as_bytes()),
                &Selection::Classic { id, signal } => {
                    analysis.classic_hits(id, signal, self.params.trend_filter).iter().map(|hit| hit.last()).collect()
                }
            };
            cells.extend(bars.into_iter().map(|bar| symbol.first_cell as u32 + bar));
        }
        cells
    }

    /// The best first.
    async fn judge(mut self) -> Vec<TradedPattern> {
        let assessments = std::mem::take(&mut self.family).finished().assess(&[], 0, true).await;
        let (short, costs, mut judged) = (Memo::new(1), round_trip(self.params.cost), Vec::new());
        for (assessment, (pattern, side)) in assessments.into_iter().zip(&self.patterns) {
            let side = side.unwrap_or(if assessment.is_behind() { Side::Short } else { Side::Long });
            let pays = async |hurdle: Hurdle| {
                let signals = self.signals(pattern);
                yield_now().await;
                if side == Side::Long {
                    return hurdle.is_cleared(self.market, &self.long, &signals);
                }
                let short =
                    short.get_or((), async { std::rc::Rc::new(returns(self.market, side, self.params).await) }).await;
                hurdle.is_cleared(self.market, &short, &signals)
            };
            let judgement =
                if side == Side::Long { assessment } else { assessment.reversed() }.judge(costs, pays).await;
            let mut pattern = pattern.clone();
            if let Selection::Letters { trend, .. } = &mut pattern {
                *trend = Direction::up_if(side == Side::Long);
            }
            judged.push(TradedPattern { pattern, side, judgement });
        }
        judged.sort_by(|a, b| b.judgement.by_merit(&a.judgement));
        judged
    }
}

async fn returns(market: &Market, side: Side, params: &TradedParams) -> Returns {
    Returns::new(market, &Rules::holding(side, params.horizon), Fill::AtClose, &Progress::default()).await
}

fn formed(sequence: &[u8]) -> Selection {
    Selection::Letters { pattern: letters::text(sequence).into(), trend: Direction::Up, unbroken: true }
}

fn side_of(direction: Direction) -> Side {
    if direction.is_down() { Side::Short } else { Side::Long }
}

impl OpenMarket {
    /// Every signal of every classic pattern, and the mined patterns and short sequences that formed often enough.
    pub async fn patterns(&self, params: &TradedParams, progress: &Progress) -> Vec<TradedPattern> {
        let (market, analyses) = (&self.market, self.analyses.iter().map(|analysis| &**analysis).collect::<Vec<_>>());
        let mut trial = Trial::new(market, &analyses, params).await;
        let classics: Vec<ClassicId> = ClassicId::all().collect();
        for (done, &id) in classics.iter().enumerate() {
            for signal in id.definition().signals() {
                let pattern = Selection::Classic { id, signal };
                let signals = trial.signals(&pattern);
                trial.add(pattern, None, &signals).await;
            }
            progress.part(0, 2).reach(done as f64 / classics.len() as f64).await;
        }

        let mined = analyses.iter().zip(&market.symbols).flat_map(|(analysis, symbol)| {
            let trained = analysis.encoded().slice(0..symbol.train_bars);
            segments(trained.moves).map(move |segment| &trained.letters[segment.bars])
        });
        let mined = mined.filter(|sequence| sequence.len() <= LONGEST_POOLED);
        for (sequence, signals) in Sequences::new(market, mined, params.window as usize, LEAST_TRADES as usize) {
            trial.add(formed(&sequence), None, &signals).await;
        }
        let mut judged = trial.judge().await;
        judged.retain(|traded| traded.judgement.verdict != Verdict::TooFew || traded.pattern.record().is_none());
        judged
    }
}

impl Analysis {
    /// Each finding, mined or classic, traded the way that it points. Closes that bounce between bid and ask give real
    /// findings that are gone by the next open, and only this tells them apart.
    pub async fn traded_findings(&self, params: &TradedParams) -> Vec<TradedPattern> {
        let mined = self.findings(params.into()).await;
        let mut patterns: Vec<_> =
            mined.iter().map(|finding| (formed(finding.pattern.as_bytes()), finding.direction)).collect();
        for row in self.classic(&params.into()).await.iter() {
            for side in row.sides.iter().filter(|side| side.is_finding()) {
                let direction = Direction::up_if(side.live.train.share() > side.base.train.share());
                patterns.push((Selection::Classic { id: row.id, signal: side.signal }, direction));
            }
        }
        self.traded(patterns, params).await
    }

    /// These patterns as one family, each traded in its direction.
    pub(super) async fn traded(
        &self,
        patterns: Vec<(Selection, Direction)>,
        params: &TradedParams,
    ) -> Vec<TradedPattern> {
        if patterns.is_empty() {
            return Vec::new();
        }
        let (market, analyses) = (market_of(&[self], params.train).await, [self]);
        let mut trial = Trial::new(&market, &analyses, params).await;
        let mut sides = rustc_hash::FxHashMap::default();
        for (pattern, direction) in &patterns {
            match pattern.record() {
                Some((letters, _)) => drop(sides.insert(letters.as_bytes(), side_of(*direction))),
                None => trial.add(pattern.clone(), Some(side_of(*direction)), &trial.signals(pattern)).await,
            }
        }
        for (sequence, signals) in Sequences::new(&market, sides.keys().copied(), 0, 1) {
            trial.add(formed(&sequence), Some(sides[&sequence[..]]), &signals).await;
        }
        trial.judge().await
    }
}

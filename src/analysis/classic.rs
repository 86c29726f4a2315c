//! The classic patterns, judged by the same live rates and correction as the mined ones.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::params::ClassicParams;
use super::{Analysis, Memo};
use crate::patterns::classic::{CATALOGUE, ClassicId, Hit, Kind, Signal};
use crate::patterns::live::Live;
use crate::stats::SIGNIFICANCE;
use crate::task::yield_now;

/// A browser optimises a wasm function only for its later calls, so before a long series each pattern is run once on
/// this many bars.
const WARM_UP_BARS: usize = 40_000;

/// The results of one signal of a classic pattern, such as its bearish form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Side {
    pub signal: Signal,
    /// Over all bars, after the prior-trend filter if that is on.
    pub count: u32,
    /// Rates of rises after the pattern, and after any bar.
    pub live: Live,
    pub base: Live,
    pub q: Option<f64>,
}

impl Side {
    pub fn is_finding(&self) -> bool {
        self.q.is_some_and(|q| q <= SIGNIFICANCE)
    }

    /// Whether the price moved against the signal's direction more often than it does after any bar.
    pub fn is_contrary(&self) -> bool {
        !self.signal.direction.is_flat()
            && (self.live.train.share() > self.base.train.share()) != self.signal.direction.is_up()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassicRow {
    pub id: ClassicId,
    pub name: String,
    /// How often TA-Lib finds it, over all bars and with no prior-trend filter.
    pub count: u32,
    pub too_few_bars: bool,
    pub kind: Kind,
    pub rule: String,
    pub drawing: Vec<[u8; 4]>,
    /// If it has two sides.
    pub bearish_drawing: Option<Vec<[u8; 4]>>,
    pub sides: Vec<Side>,
}

pub(super) struct Memos {
    hits: Memo<ClassicId, Option<Rc<Vec<Hit>>>>,
    rows: Memo<(usize, u32, bool), Rc<Vec<ClassicRow>>>,
}

impl Default for Memos {
    fn default() -> Self {
        Self { hits: Memo::new(CATALOGUE.len()), rows: Memo::new(1) }
    }
}

impl Analysis {
    async fn all_hits(&self, id: ClassicId) -> Option<Rc<Vec<Hit>>> {
        self.classic.hits.get_or(id, async { id.definition().hits(&self.series).map(Rc::new) }).await
    }

    pub(super) async fn classic_hits(&self, id: ClassicId, signal: Signal, trend_filter: bool) -> Vec<Hit> {
        let counts = |hit: &Hit| {
            hit.signal == signal && (!trend_filter || id.definition().has_prior_trend(*hit, &self.series.close))
        };
        self.all_hits(id).await.unwrap_or_default().iter().copied().filter(counts).collect()
    }

    pub async fn classic(&self, params: &ClassicParams) -> Rc<Vec<ClassicRow>> {
        let key = (self.train_bars(params.train), params.horizon, params.trend_filter);
        self.classic.rows.get_or(key, async { Rc::new(self.classic_rows(params).await) }).await
    }

    async fn classic_rows(&self, params: &ClassicParams) -> Vec<ClassicRow> {
        let outcomes = self.outcomes(params.train, params.horizon).await;
        if self.series.len() > 10 * WARM_UP_BARS && self.classic.hits.is_empty() {
            let start = self.series.bars().take(WARM_UP_BARS).collect();
            for classic in &CATALOGUE {
                classic.results(&start);
                yield_now().await;
            }
        }
        let mut rows = Vec::new();
        for id in ClassicId::all() {
            let classic = id.definition();
            let mut sides = Vec::new();
            for signal in classic.signals() {
                let hits = self.classic_hits(id, signal, params.trend_filter).await;
                let live = outcomes.after(hits.iter().map(|hit| hit.last as usize));
                sides.push(Side { signal, count: hits.len() as u32, live, base: outcomes.base, q: None });
            }
            let all = self.all_hits(id).await;
            rows.push(ClassicRow {
                id,
                name: classic.name.into(),
                too_few_bars: all.is_none(),
                count: all.map_or(0, |hits| hits.len() as u32),
                kind: classic.kind,
                rule: classic.rule.into(),
                drawing: classic.candles(),
                bearish_drawing: classic.bearish_candles(),
                sides,
            });
            yield_now().await;
        }
        let rates: Vec<Live> = rows.iter().flat_map(|row| &row.sides).map(|side| side.live).collect();
        rows.iter_mut().flat_map(|row| &mut row.sides).zip(outcomes.q_values(&rates)).for_each(|(side, q)| side.q = q);
        rows
    }
}

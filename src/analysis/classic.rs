//! The classic patterns, judged by the same live rates and correction as the mined ones.

use std::cell::OnceCell;
use std::ops::RangeInclusive;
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

/// These fit one candle in ten or so, and naming them would hide the rest.
const COMMONPLACE: [&str; 9] = [
    "CDLBELTHOLD",
    "CDLCLOSINGMARUBOZU",
    "CDLHIGHWAVE",
    "CDLHIKKAKE",
    "CDLLONGLEGGEDDOJI",
    "CDLLONGLINE",
    "CDLRICKSHAWMAN",
    "CDLSHORTLINE",
    "CDLSPINNINGTOP",
];

/// The results of one signal of a classic pattern, such as its bearish form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Side {
    pub signal: Signal,
    /// Over all bars, after the prior-trend filter if that is on.
    pub count: u32,
    /// The time of the bar on which it last ended.
    pub last_seen: Option<f64>,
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

/// A signal that is named on the chart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedSignal {
    pub name: String,
    pub side: Side,
}

pub(super) struct Memos {
    /// In the order of the catalogue.
    hits: [OnceCell<Option<Vec<Hit>>>; CATALOGUE.len()],
    rows: Memo<(usize, u32, bool), Rc<Vec<ClassicRow>>>,
}

impl Default for Memos {
    fn default() -> Self {
        Self { hits: std::array::repeat(OnceCell::new()), rows: Memo::new(1) }
    }
}

impl Analysis {
    fn all_hits(&self, id: ClassicId) -> Option<&[Hit]> {
        self.classic.hits[id.index()].get_or_init(|| id.definition().hits(&self.series)).as_deref()
    }

    /// Those that end on these bars.
    pub(super) fn classic_hits_within(
        &self,
        id: ClassicId,
        bars: RangeInclusive<usize>,
        trend_filter: bool,
    ) -> impl Iterator<Item = Hit> {
        let all = self.all_hits(id).unwrap_or_default();
        let places = all.partition_point(|hit| (hit.last() as usize) < *bars.start())
            ..all.partition_point(|hit| hit.last() as usize <= *bars.end());
        all[places]
            .iter()
            .copied()
            .filter(move |hit| !trend_filter || id.definition().has_prior_trend(*hit, &self.series.close))
    }

    pub(super) fn classic_hits(&self, id: ClassicId, signal: Signal, trend_filter: bool) -> Vec<Hit> {
        let mut hits = self.all_hits(id).unwrap_or_default().to_vec();
        Hit::retain(&mut hits, |hit| hit.has_signal(signal));
        if trend_filter {
            let classic = id.definition();
            Hit::retain(&mut hits, |hit| classic.has_prior_trend(hit, &self.series.close));
        }
        hits
    }

    /// The signals that are worth naming, the rarest first, and for each bar the place of the first that ends on it.
    pub async fn named_bars(&self, params: &ClassicParams) -> (Vec<NamedSignal>, Vec<u8>) {
        let (rows, mut places) = (self.classic(params).await, vec![u8::MAX; self.series.len()]);
        let sides = rows.iter().flat_map(|row| row.sides.iter().map(move |side| (row, side)));
        let mut named: Vec<_> =
            sides.filter(|(row, side)| side.count > 0 && !COMMONPLACE.contains(&row.id.as_str())).collect();
        radsort::sort_by_key(&mut named, |(_, side)| side.count);
        for (place, (row, side)) in named.iter().enumerate().rev() {
            self.classic_hits(row.id, side.signal, params.trend_filter)
                .iter()
                .for_each(|hit| places[hit.last() as usize] = place as u8);
            yield_now().await;
        }
        (
            named.into_iter().map(|(row, side)| NamedSignal { name: row.name.clone(), side: side.clone() }).collect(),
            places,
        )
    }

    pub async fn classic(&self, params: &ClassicParams) -> Rc<Vec<ClassicRow>> {
        let key = (self.train_bars(params.train), params.horizon, params.trend_filter);
        self.classic.rows.get_or(key, async { Rc::new(self.classic_rows(params).await) }).await
    }

    async fn classic_rows(&self, params: &ClassicParams) -> Vec<ClassicRow> {
        let outcomes = self.outcomes(params.train, params.horizon).await;
        if self.series.len() > 10 * WARM_UP_BARS && self.classic.hits.iter().all(|hits| hits.get().is_none()) {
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
                let hits = self.classic_hits(id, signal, params.trend_filter);
                let live = outcomes.after(hits.iter().map(|hit| hit.last() as usize));
                let last_seen = hits.last().map(|hit| self.series.time[hit.last() as usize]);
                sides.push(Side { signal, count: hits.len() as u32, last_seen, live, base: outcomes.base, q: None });
            }
            let all = self.all_hits(id);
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

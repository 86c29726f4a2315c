//! One symbol's line in the scanner.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Analysis;
use super::detail::Selection;
use super::params::{CallParams, ScanParams, TradedParams};
use crate::evaluate::leaderboard::ForecasterRun;
use crate::evaluate::survival::Survival;
use crate::evaluate::verdict::{Judged, judge};
use crate::evaluate::walk::Extent;
use crate::forecast::ForecasterId;
use crate::patterns::letters;
use crate::patterns::live::Live;
use crate::series::Direction;
use crate::series::time::{DAY, MINUTE};
use crate::setups::verdict::Verdict;
use crate::stats::{Rate, SIGNIFICANCE, benjamini_hochberg, binomial_test};
use crate::task::Progress;

const LATEST_CANDLES: usize = 8;

/// The user's time, as milliseconds since 1970 in UTC and on their own clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Now {
    pub utc: f64,
    pub local: f64,
}

/// A tested pattern that ends on the last finished bar.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Formed {
    pub pattern: Rc<str>,
    pub direction: Direction,
    /// The rates of moves in that direction.
    pub live: Live,
    pub p_value: f64,
}

/// The forecaster with the lowest p-value on the test part. With too few bars for any p-value, it is the live-rates
/// forecaster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Favourite {
    pub name: String,
    pub call: Direction,
    pub accuracy: Rate,
    /// Corrected for this symbol's forecasters, but not yet across symbols. None with too few bars to tell.
    pub p_value: Option<f64>,
    pub survival: Option<Survival>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scan {
    /// The last finished bar, and its time.
    pub bar: usize,
    pub time: f64,
    pub spacing: f64,
    pub is_stale: bool,
    /// The letters of the latest finished candles.
    pub latest: String,
    /// The strongest first.
    pub formed: Vec<Formed>,
    /// The verdict on trading the strongest, if it could be a finding.
    pub traded: Option<Verdict>,
    pub favourite: Option<Favourite>,
}

impl Scan {
    fn call_p_value(&self) -> Option<f64> {
        self.favourite.as_ref()?.p_value
    }
}

impl Analysis {
    /// The last bar that is not still forming, and whether the bars are stale.
    pub(super) fn last_finished(&self, now: Now) -> (usize, bool) {
        let (last, spacing) = (self.series.len() - 1, self.series.spacing());
        let local = self.series.offsets().at(last).map_or(now.local, |offset| now.utc + f64::from(offset) * MINUTE);
        let age = local - self.series.time[last];
        let is_forming =
            self.last_days_close().map_or((0.0..spacing).contains(&age), |close| now.utc < close && age > -DAY);
        // A long weekend is not staleness.
        (last - usize::from(is_forming && last > 0), age > 2.0 * spacing + 3.0 * DAY)
    }

    /// When the last bar closes, if the bars are a file's own days and their market is known.
    fn last_days_close(&self) -> Option<f64> {
        let placer = Some(&self.placer).filter(|placer| placer.clock.market.is_some() && placer.periods.is_empty())?;
        let timeline = placer.timeline();
        (timeline.closes_by_date() && timeline.length < 2.0 * DAY).then(|| timeline.close(placer.bars.end - 1))
    }

    pub async fn scan(&self, now: Now, params: &ScanParams, progress: &Progress) -> Scan {
        let TradedParams { train, horizon, cost, .. } = params.traded;
        let (spacing, (finished, is_stale)) = (self.series.spacing(), self.last_finished(now));
        let letters = &self.letters[..=finished];

        let mut formed = Vec::new();
        if let Ok(mined) = self.mined(0..self.train_bars(train)).await {
            let base = self.outcomes(train, horizon).await.base.train.share().unwrap_or(0.5);
            for (pattern, rises) in self
                .significance(&mined, (&params.traded).into())
                .await
                .tested()
                .filter(|(pattern, _)| letters.ends_with(pattern.as_bytes()))
            {
                let direction = Direction::up_if(rises.train.share() > Some(base));
                formed.push(Formed {
                    pattern: pattern.clone(),
                    direction,
                    live: rises.towards(direction),
                    p_value: binomial_test(rises.train, base),
                });
            }
        }
        formed.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
        let strongest = formed.first().filter(|formed| formed.p_value <= SIGNIFICANCE).map(
            |Formed { pattern, direction, .. }| {
                (Selection::Letters { pattern: pattern.clone(), trend: *direction, unbroken: true }, *direction)
            },
        );
        let traded = self
            .traded(strongest.into_iter().collect(), &params.traded)
            .await
            .pop()
            .map(|traded| traded.judgement.verdict);

        Scan {
            bar: finished,
            time: self.series.time[finished],
            spacing,
            is_stale,
            latest: letters::text(&letters[letters.len().saturating_sub(LATEST_CANDLES)..]),
            formed,
            traded,
            favourite: self.favourite(finished, &params.calls, cost, progress).await,
        }
    }

    /// With its call at this close. No other forecaster is fitted on all bars for it.
    async fn favourite(&self, bar: usize, params: &CallParams, cost: f64, progress: &Progress) -> Option<Favourite> {
        let (runs, tested) = (self.runs_and_votes(params, Extent::TestPart, progress).await, self.tested_bars(params));
        let ran: Vec<_> = runs.iter().filter_map(ForecasterRun::tested_if_quick).collect();
        let judged = judge(&ran, &self.moves[tested.clone()], &self.series, &self.breaks, cost).await;
        let ranks =
            judged.iter().zip(0..).filter_map(|(own, place)| Some((own.p_value?, own.accuracy.net_hits(), place)));
        let best = ranks.min_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1))).map(|(.., place)| place);
        let place = best.or_else(|| ran.iter().position(|(description, _)| description.id == ForecasterId::Live))?;
        let ((description, own), Judged { accuracy, p_value, survival }) = (ran[place], judged[place]);
        let call = match own.calls().nth(bar.saturating_sub(tested.start)) {
            Some(call) => call,
            None => self.explain_call(description.id, tested.end, params).await?.call.direction,
        };
        Some(Favourite { name: description.name.into(), call, accuracy, p_value, survival })
    }
}

/// For each scan, the q-values of its favourite forecaster and of its strongest pattern, corrected over every test of
/// every symbol.
pub fn q_values_across_symbols(scans: &[&Scan]) -> Vec<[Option<f64>; 2]> {
    let p_values = scans
        .iter()
        .flat_map(|scan| scan.call_p_value().into_iter().chain(scan.formed.iter().map(|formed| formed.p_value)));
    let mut q_values = benjamini_hochberg(&p_values.collect::<Vec<_>>()).into_iter();
    let mut least = |count: usize| q_values.by_ref().take(count).reduce(f64::min);
    scans.iter().map(|scan| [least(scan.call_p_value().iter().count()), least(scan.formed.len())]).collect()
}

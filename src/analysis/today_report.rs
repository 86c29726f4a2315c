//! Today's list as the JSON report and the CSV file have it.

use serde::Serialize;

use super::today::{Followed, IdeaKind, Sighting, Today};
use crate::series::time;
use crate::settings::Side;
use crate::setups::verdict::Verdict;

#[derive(Serialize)]
pub struct ReportedSighting {
    pub name: String,
    kind: IdeaKind,
    time: String,
    is_new: bool,
    side: Side,
    verdict: Verdict,
    /// In the training part of all symbols, before costs.
    trades: u32,
    mean_return: Option<f64>,
    lead: Option<f64>,
    entry: Option<f64>,
    stop: Option<f64>,
    target: Option<f64>,
}

impl ReportedSighting {
    pub fn new(today: &Today, sighting: &Sighting) -> Self {
        let (idea, trade) = (&today.ideas[sighting.idea], sighting.trade.as_ref().map(|(trade, _)| trade));
        let level = |level: Option<f64>| level.filter(|level| level.is_finite());
        Self {
            name: idea.name.clone(),
            kind: idea.kind(),
            time: time::iso(sighting.time, None),
            is_new: sighting.is_new,
            side: idea.rules.side,
            verdict: idea.judgement.verdict,
            trades: idea.judgement.train.trades,
            mean_return: idea.judgement.train.mean_return,
            lead: idea.judgement.lead().map(|lead| lead.value()),
            entry: trade.map(|trade| trade.entry),
            stop: level(trade.map(|trade| trade.stop)),
            target: level(trade.map(|trade| trade.target)),
        }
    }
}

#[derive(Serialize)]
pub struct ReportedDay {
    symbol: String,
    time: String,
    is_stale: bool,
    formed: Vec<String>,
    /// Its rows of the list.
    list: Vec<ReportedSighting>,
}

pub fn reported_days(today: &Today) -> Vec<ReportedDay> {
    let day = |own: &super::today::TodaySymbol| ReportedDay {
        symbol: own.name.clone(),
        time: own.time.clone(),
        is_stale: own.is_stale,
        formed: own.formed.clone(),
        list: Vec::new(),
    };
    let mut days: Vec<ReportedDay> = today.symbols.iter().map(day).collect();
    today.sightings.iter().for_each(|sighting| days[sighting.symbol].list.push(ReportedSighting::new(today, sighting)));
    days
}

/// Its returns are after costs.
#[derive(Serialize)]
pub struct ReportedSavedSetup {
    name: String,
    verdict: Verdict,
    since: String,
    trades: u32,
    wins: u32,
    mean_return: Option<f64>,
    base_return: Option<f64>,
    open: u32,
}

pub fn reported_saved_setups(today: &Today) -> Vec<ReportedSavedSetup> {
    let saved = |Followed { idea, since, record, any_bar, open }: &Followed| ReportedSavedSetup {
        name: today.ideas[*idea].name.clone(),
        verdict: today.ideas[*idea].judgement.verdict,
        since: time::iso(*since, None),
        trades: record.wins.seen,
        wins: record.wins.hits,
        mean_return: record.mean(),
        base_return: any_bar.mean(),
        open: *open,
    };
    today.followed.iter().map(saved).collect()
}

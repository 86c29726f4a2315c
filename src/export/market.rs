//! The tables over all symbols as CSV files.

use super::{ExportError, as_text, write};
use crate::analysis::pooled::TradedPattern;
use crate::analysis::study::{Pooled, Study};
use crate::analysis::today::{Sighting, Today};
use crate::analysis::today_report::ReportedSighting;
use crate::setups::verdict::Figures;
use crate::task::Progress;

pub async fn today_csv(today: &Today, progress: &Progress) -> Result<Vec<u8>, ExportError> {
    let row = |sighting: &Sighting| {
        let mut reported = ReportedSighting::new(today, sighting);
        reported.name = as_text(&reported.name);
        (as_text(&today.symbols[sighting.symbol].name), reported)
    };
    let header = "symbol,name,kind,time,is_new,side,verdict,trades,mean_return,lead,entry,stop,target";
    write(header, today.sightings.iter().map(row), progress).await
}

pub async fn pooled_csv(patterns: &[TradedPattern], progress: &Progress) -> Result<Vec<u8>, ExportError> {
    let row = |TradedPattern { pattern, side, judgement }: &TradedPattern| {
        let figures = |figures: Figures| {
            let (lead, p_value) = figures.of(judgement.comparison);
            (figures.trades, figures.mean_return, lead.map(|lead| lead.value()), p_value)
        };
        let (train, test) = (figures(judgement.train), figures(judgement.test.unwrap_or_default()));
        (pattern.names(), *side, judgement.verdict, judgement.comparison, train, test)
    };
    let header = "pattern,signal,side,verdict,comparison,trades,mean_return,lead,p_value,test_trades,test_mean_return,test_lead,test_p_value";
    write(header, patterns.iter().map(row), progress).await
}

pub async fn study_csv(study: &Study, progress: &Progress) -> Result<Vec<u8>, ExportError> {
    let row = |pooled: &Pooled| {
        let interval = pooled.interval.map(|[low, high]| (low, high)).unzip();
        let counts = (pooled.id, pooled.hits, pooled.misses, pooled.flat, pooled.accuracy().share(), interval);
        (counts, pooled.lead.value, pooled.p_value, pooled.beats_baseline, pooled.survival)
    };
    let header = "id,hits,misses,flat,accuracy,accuracy_low,accuracy_high,lead,p_value,beats_baseline,survival";
    write(header, study.forecasters.iter().map(row), progress).await
}

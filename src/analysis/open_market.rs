//! Analysed symbols as one market, for the tests that look across them.

use std::rc::Rc;

use super::Analysis;
use crate::series::time::LEAST_DAY;
use crate::setups::market::{Market, Symbol};

pub struct OpenMarket {
    pub market: Market,
    /// In the order of the market's symbols.
    pub analyses: Vec<Rc<Analysis>>,
}

impl OpenMarket {
    pub async fn new(analyses: Vec<Rc<Analysis>>, train: f64) -> Self {
        let market = market_of(&analyses.iter().map(|analysis| &**analysis).collect::<Vec<_>>(), train).await;
        Self { market, analyses }
    }
}

pub(super) async fn market_of(analyses: &[&Analysis], train: f64) -> Market {
    let symbol = |analysis: &&Analysis| {
        let name = analysis.source.about.name.clone();
        Symbol::new(name, analysis.series.clone(), analysis.letters.clone(), analysis.breaks.clone())
    };
    Market::new(analyses.iter().map(symbol).collect(), |number| analyses[number].shared_times(), train).await
}

impl Analysis {
    fn has_whole_days(&self) -> bool {
        self.series.bar_length() >= LEAST_DAY
    }

    /// The trading day of each bar, or the day on which a longer bar begins.
    pub(super) fn dates(&self) -> Vec<f64> {
        if !self.placer.periods.is_empty() && self.has_whole_days() {
            return self.series.time.clone();
        }
        (0..self.series.len()).map(|bar| self.placer.timeline().date(self.placer.first_of(bar))).collect()
    }

    /// Dates for daily and longer bars, and instants for shorter ones if their zone is known.
    fn shared_times(&self) -> Vec<f64> {
        let (timeline, times) = (self.placer.timeline(), &self.series.time);
        if self.has_whole_days() {
            self.dates()
        } else if timeline.has_instants() {
            times.iter().enumerate().map(|(bar, &time)| timeline.earliest(time, self.placer.first_of(bar))).collect()
        } else {
            times.clone()
        }
    }
}

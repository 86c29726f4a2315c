//! One pattern table mined over many symbols. All are cut at one date, so that no symbol's future trains another's past.

use std::rc::Rc;

use super::open_market::OpenMarket;
use super::params::TableParams;
use super::table::{PatternTable, Significance, tabulate};
use crate::patterns::live::{Finder, Live, Outcomes};
use crate::patterns::mine::{Mined, TooMuchWork, mine};

pub struct Together {
    /// The time of the first bar that was not mined, if any is left.
    pub cut: Option<f64>,
    mined: Mined,
    significance: Significance,
    base: Live,
}

impl Together {
    /// Mines the bars before the market's cut.
    pub async fn mine(OpenMarket { market, analyses }: &OpenMarket, params: &TableParams) -> Result<Self, TooMuchWork> {
        let symbols = || analyses.iter().zip(market.symbols.iter().map(|symbol| symbol.train_bars));
        let mined =
            mine(&symbols().map(|(analysis, bars)| analysis.encoded().slice(0..bars)).collect::<Vec<_>>()).await?;

        let sequences: Vec<Rc<str>> = mined.patterns.iter().map(|pattern| pattern.letters.clone()).collect();
        let (finder, mut rates, mut base) = (
            Finder::new(sequences.iter().map(|sequence| sequence.as_bytes())),
            vec![Live::default(); sequences.len()],
            Live::default(),
        );
        for (analysis, train_bars) in symbols() {
            let outcomes = Outcomes::new(&analysis.series.close, &analysis.breaks, train_bars, params.horizon as usize);
            base = base + outcomes.base;
            rates
                .iter_mut()
                .zip(outcomes.after_each(&analysis.letters, &finder).await)
                .for_each(|(sum, own)| *sum = *sum + own);
        }
        // Sightings on one day are not independent across stocks, so a binomial test would find patterns in noise.
        Ok(Self {
            cut: market.cut_time(),
            significance: Significance { q_values: vec![None; rates.len()], sequences, rates },
            mined,
            base,
        })
    }

    pub fn table(&self, params: &TableParams) -> PatternTable {
        tabulate(&self.mined, &self.significance, self.base, params)
    }
}

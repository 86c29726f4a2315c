//! One pattern table mined over many symbols. All are cut at one date, so that no symbol's future trains another's past.

use std::rc::Rc;

use super::Analysis;
use super::params::TableParams;
use super::table::{PatternTable, Significance, tabulate};
use crate::patterns::live::{Finder, Live, Outcomes};
use crate::patterns::mine::{Mined, TooMuchWork, mine};
use crate::settings::train_bars;

pub struct Together {
    /// The time of the first bar that was not mined, if any is left.
    pub cut: Option<f64>,
    mined: Mined,
    significance: Significance,
    base: Live,
}

impl Together {
    /// Mines the bars before one cut-off time, which is chosen so that the training share of all symbols' bars lies
    /// before it.
    pub async fn mine(analyses: &[Rc<Analysis>], params: &TableParams) -> Result<Self, TooMuchWork> {
        let mut times: Vec<f64> = analyses.iter().flat_map(|analysis| &analysis.series.time).copied().collect();
        let train_bars = train_bars(params.train, times.len());
        let cut = (train_bars < times.len()).then(|| *times.select_nth_unstable_by(train_bars, f64::total_cmp).1);
        let before_cut =
            |analysis: &Analysis| analysis.series.time.partition_point(|&time| cut.is_none_or(|cut| time < cut));
        let mined = mine(
            &analyses.iter().map(|analysis| analysis.encoded().slice(0..before_cut(analysis))).collect::<Vec<_>>(),
        )
        .await?;

        let sequences: Vec<Rc<str>> = mined.patterns.iter().map(|pattern| pattern.letters.clone()).collect();
        let (finder, mut rates, mut base) = (
            Finder::new(sequences.iter().map(|sequence| sequence.as_bytes())),
            vec![Live::default(); sequences.len()],
            Live::default(),
        );
        for analysis in analyses {
            let outcomes =
                Outcomes::new(&analysis.series.close, &analysis.breaks, before_cut(analysis), params.horizon as usize);
            base = base + outcomes.base;
            rates
                .iter_mut()
                .zip(outcomes.after_each(&analysis.letters, &finder).await)
                .for_each(|(sum, own)| *sum = *sum + own);
        }
        // Sightings on one day are not independent across stocks, so a binomial test would find patterns in noise.
        Ok(Self {
            cut,
            significance: Significance { q_values: vec![None; rates.len()], sequences, rates },
            mined,
            base,
        })
    }

    pub fn table(&self, params: &TableParams) -> PatternTable {
        tabulate(&self.mined, &self.significance, self.base, params)
    }
}

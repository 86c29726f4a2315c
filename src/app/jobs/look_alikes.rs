//! The look-alikes of the chosen stretch, or of the shown symbol's latest bars.

use super::prelude::*;
use crate::analysis::lookalikes::{self, look_alikes};
use crate::app::market::MarketInputs;
use crate::app::workspace::{ChosenStretch, SymbolId};
use crate::outlook::stretches::LENGTHS;
use crate::settings::Tab;

pub const LATEST_BARS: usize = 20;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct LookAlikes {
    market: MarketInputs,
    symbol: SymbolId,
    stretch: Option<ChosenStretch>,
}

#[derive(Serialize, Deserialize)]
pub struct Found {
    pub query: ChosenStretch,
    /// The id of each of the market's symbols.
    pub ids: Rc<[SymbolId]>,
    pub look_alikes: lookalikes::LookAlikes,
}

impl Job for LookAlikes {
    /// None where the bars are too few, or flat.
    type Output = Option<Found>;

    const ROLE: Role = Role::Report;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        state.subject_after(Mark::ChartDrawn).filter(|_| state.view.tab == Tab::LookAlikes)?;
        let stretch = state
            .place()
            .stretch
            .clone()
            .filter(|stretch| state.open.symbols.iter().any(|symbol| symbol.id == stretch.symbol));
        let symbol = stretch.as_ref().map_or(state.symbol()?.id, |stretch| stretch.symbol);
        Some(Self { market: MarketInputs::new(&state.open.symbols, state), symbol, stretch })
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        let (open, ids) = self.market.load(context).await;
        let Some(own) = ids.iter().position(|&id| id == self.symbol) else { return Ok(None) };
        let of = open.market.symbols[own].series.len();
        // The numbers of a stretch mean nothing among other bars.
        let chosen = self.stretch.filter(|stretch| stretch.of == of && stretch.bars.end <= of);
        let query =
            chosen.unwrap_or(ChosenStretch { symbol: self.symbol, bars: of.saturating_sub(LATEST_BARS)..of, of });
        if !LENGTHS.contains(&query.bars.len()) {
            return Ok(None);
        }
        let found = look_alikes(&open.market, own, query.bars.clone(), &context.progress).await;
        Ok(found.map(|look_alikes| Found { query, ids, look_alikes }))
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        self.market == older.market
    }
}

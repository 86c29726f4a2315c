//! The setup's trades in the shown symbol, for the chart.

use super::SetupTest;
use super::prelude::*;
use crate::app::workspace::SymbolId;
use crate::settings::Tab;
use crate::setups::trade::{Rules, Trade};

/// The page decodes this many in a few milliseconds.
const TRADES_AT_ONCE: usize = 10_000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ChartTrades {
    test: SetupTest,
    symbol: SymbolId,
}

#[derive(Serialize, Deserialize)]
pub struct SymbolTrades {
    pub symbol: SymbolId,
    pub rules: Rules,
    /// Where the market's cut falls in this symbol.
    pub train_bars: usize,
    /// In the order of their signals.
    pub trades: Vec<Trade>,
}

impl Job for ChartTrades {
    type Output = Option<SymbolTrades>;

    const ROLE: Role = Role::Extra;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        Some(Self { test: SetupTest::finished_in(state)?, symbol: state.symbol()?.id })
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        let tested = self.test.test(context).await?;
        let Some(number) = tested.ids.iter().position(|&id| id == self.symbol) else { return Ok(None) };
        let (market, (rules, signals)) = (tested.tester.market(), tested.signals().await?);
        let own = market.by_symbol(&signals).find(|symbol| symbol.0 == number).map_or(&[][..], |symbol| symbol.1);
        let part = |trades| {
            Some(SymbolTrades { symbol: self.symbol, rules, train_bars: market.symbols[number].train_bars, trades })
        };
        for some in own.chunks(TRADES_AT_ONCE) {
            context.send_part::<Self>(part(market.trades(&rules, some).map(|(.., trade)| trade).collect()));
        }
        Ok(part(Vec::new()))
    }

    /// While the test part is covered, the latest bars have no trades to show.
    fn finished(
        self,
        result: Result<Self::Output, JobError>,
        state: &mut State,
    ) -> Option<Result<Self::Output, JobError>> {
        if let Ok(Some(SymbolTrades { trades, .. })) = &result
            && let Some(last) = trades.last().filter(|_| state.place().trade.is_none() && state.view.tab == Tab::Setups)
            && !trades.iter().any(|trade| state.screen.visible.contains(&(trade.signal as usize)))
        {
            state.screen.bring_into_view(last.signal as usize..last.last as usize + 1, false);
        }
        Some(result)
    }

    fn append(parts: &mut Self::Output, next: Self::Output) {
        parts.iter_mut().zip(next).for_each(|(parts, next)| parts.trades.extend(next.trades));
    }
}

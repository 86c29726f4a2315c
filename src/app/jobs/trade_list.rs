//! A page of the setup's trades, the newest first.

use super::SetupTest;
use super::prelude::*;
use crate::app::workspace::SymbolId;
use crate::setups::market::Part;
use crate::setups::trade::Trade;

/// The name under which its page is kept.
pub const TABLE: &str = "trades";
pub const TRADES_AT_ONCE: usize = 10;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct TradeList {
    test: SetupTest,
    first: usize,
}

#[derive(Serialize, Deserialize)]
pub struct ListedTrade {
    pub symbol: SymbolId,
    pub name: String,
    pub entered: String,
    pub trade: Trade,
}

#[derive(Serialize, Deserialize)]
pub struct TradePage {
    pub first: usize,
    pub total: usize,
    pub trades: Vec<ListedTrade>,
}

impl Job for TradeList {
    type Output = TradePage;

    const ROLE: Role = Role::Extra;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        Some(Self { test: SetupTest::finished_in(state)?, first: state.table(TABLE).first_row })
    }

    async fn run(self, context: &Context) -> Result<TradePage, JobError> {
        let tested = self.test.test(context).await?;
        let (market, (rules, signals)) = (tested.tester.market(), tested.signals().await?);
        let mut cells = market.tradable(&rules, &signals);
        radsort::sort_by_key(&mut cells, |&cell| !market.slots[cell as usize]);
        let first = self.first.min(cells.len().saturating_sub(1)) / TRADES_AT_ONCE * TRADES_AT_ONCE;
        let listed = |(number, _, trade): (usize, Part, Trade)| {
            let symbol = &market.symbols[number];
            let entered =
                crate::series::time::label(symbol.series.time[trade.signal as usize + 1], symbol.series.spacing());
            ListedTrade { symbol: tested.ids[number], name: symbol.name.clone(), entered, trade }
        };
        let page = cells[first..].chunks(1).take(TRADES_AT_ONCE).flat_map(|cell| market.trades(&rules, cell));
        Ok(TradePage { first, total: cells.len(), trades: page.map(listed).collect() })
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        self.test.has_topic_of(&older.test)
    }
}

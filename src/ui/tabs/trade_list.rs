//! The setup's trades. Each row leads to its place on the chart.

use yew::prelude::*;

use crate::app::jobs::export::ExportRequest;
use crate::app::jobs::trade_list::{ListedTrade, TABLE, TRADES_AT_ONCE};
use crate::app::{Event, State, jobs};
use crate::export::Sheet;
use crate::settings::round_trip;
use crate::ui::parts::traded::return_text;
use crate::ui::parts::{outcome, pager, selectable_table, turn_page};
use crate::ui::store::Store;
use crate::words::price;

pub fn view(state: &State, store: &Store) -> Html {
    let row = |ListedTrade { symbol, name, entered, trade }: &ListedTrade| {
        let bars = trade.signal as usize..trade.last as usize + 1;
        let is_shown =
            state.symbol().is_some_and(|shown| shown.id == *symbol) && state.place().trade == Some(bars.start);
        let decimals = (3.0 - trade.entry.log10().floor()).clamp(2.0, 12.0) as usize;
        let figures = [
            entered.clone(),
            price(trade.entry, decimals),
            price(trade.exit, decimals),
            format!(
                "{} after {}",
                ["stop", "target", "time", "open"][trade.ending as usize],
                trade.last - trade.signal
            ),
            return_text(trade.gain - round_trip(state.settings.cost)),
        ];
        let name = html! { <span class="name" title={name.clone()}>{name}</span> };
        (
            std::iter::once(name).chain(figures.map(Html::from)).collect(),
            Some((is_shown, store.on(Event::ShowTrade(*symbol, bars)))),
        )
    };
    let content = state.jobs.output::<jobs::TradeList>().map(|page| {
        let headers = ["Symbol", "Entered", "Entry", "Exit", "Left at, bars", "After costs"].map(Html::from).into();
        html! {
            <>
                <div class="controls">
                    <h3>{"Trades, the newest first"}</h3>
                    {pager(page.first, TRADES_AT_ONCE, page.total, turn_page(TABLE, store))}
                    <button title="It has the test part too, which uncovers that." onclick={store.on(Event::Export(ExportRequest { sheet: Some(Sheet::Trades), runs_svms: false }))}>{"Export all as CSV"}</button>
                </div>
                {selectable_table("Trades", headers, page.trades.iter().map(row).collect())}
            </>
        }
    });
    html! { <section class="block" id="trades">{outcome::<jobs::TradeList>(state, "Listing the trades…", content)}</section> }
}

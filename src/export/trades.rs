//! A setup's trades as a CSV file.

use super::{ExportError, as_text, write};
use crate::setups::market::Market;
use crate::setups::trade::{Rules, Trade};
use crate::task::Progress;

/// `costs` are those of entering and leaving.
pub async fn trades_csv(
    market: &Market,
    rules: &Rules,
    signals: &[u32],
    costs: f64,
    progress: &Progress,
) -> Result<Vec<u8>, ExportError> {
    let row = |(number, part, trade): (usize, _, Trade)| {
        let symbol = &market.symbols[number];
        let times = [trade.signal, trade.signal + 1, trade.last].map(|bar| symbol.series.iso_time(bar as usize));
        let levels = [trade.stop, trade.target].map(|level| Some(level).filter(|level| level.is_finite()));
        (
            as_text(&symbol.name),
            part,
            rules.side,
            times,
            trade.entry,
            levels,
            trade.exit,
            trade.ending,
            trade.gain,
            trade.gain - costs,
        )
    };
    let header =
        "symbol,part,side,signal_time,entry_time,exit_time,entry,stop,target,exit,ending,return,return_after_costs";
    let trades: Vec<_> = market.trades(rules, signals).collect();
    write(header, trades.into_iter().map(row), progress).await
}

//! The part of the state that the chart paints. The candles are repainted only when it or the viewport changes.

use std::rc::Rc;

use crate::analysis::detail::{Detail, Selection};
use crate::analysis::lines::Indicator;
use crate::analysis::news::NewsPage;
use crate::app::jobs::calls::ChartCalls;
use crate::app::jobs::chart_trades::SymbolTrades;
use crate::app::jobs::ribbons::RivalCalls;
use crate::app::transport::Floats;
use crate::app::{Shared, Shown, State, jobs};
use crate::chart::painter::Palette;
use crate::chart::scene::{Highlight, Lines, Scene, ShownTrades};
use crate::settings::{Tab, View};
use crate::ui::parts::glyph::{MOST_CANDLES, direction_word};
use crate::words::shortened;

#[derive(Clone, PartialEq)]
pub struct Picture {
    pub shown: Shared<Shown>,
    /// The user's own choice.
    pub selection: Option<Selection>,
    selection_name: String,
    pub detail: Option<Shared<Detail>>,
    view: View,
    pub palette: Palette,
    train_bars: usize,
    pattern: Option<Rc<str>>,
    step: Option<usize>,
    calls: Option<Shared<ChartCalls>>,
    ribbons: Option<Shared<RivalCalls>>,
    trades: Option<Shared<Option<SymbolTrades>>>,
    trade: Option<usize>,
    lines: Vec<Lines>,
    news: Option<Shared<NewsPage>>,
}

pub fn selection_name(state: &State) -> String {
    match state.selection() {
        Some(Selection::Letters { pattern, trend, .. }) => {
            format!("{} → {}", shortened(&pattern, MOST_CANDLES), direction_word(trend))
        }
        Some(Selection::Classic { id, signal }) => {
            let rows = state.jobs.output::<jobs::Classic>();
            let row = rows.as_ref().and_then(|rows| rows.iter().find(|row| row.id == id));
            row.map_or(id.to_string(), |row| format!("{}, {}", row.name, signal.name()))
        }
        None => String::new(),
    }
}

impl Picture {
    pub fn of(state: &State) -> Option<Self> {
        let (lines, calls) = (state.jobs.output::<jobs::Lines>(), state.jobs.output::<jobs::Calls>());
        let all_lines =
            lines.iter().flat_map(|lines| lines.iter()).chain(calls.iter().flat_map(|calls| &calls.predicted));
        let column = state.jobs.output::<jobs::Column>().zip(state.place().column.clone());
        let column = column.map(|(values, label)| Lines {
            indicator: Indicator::Column,
            label,
            columns: vec![values.0.clone()],
        });
        let all_lines = all_lines.filter(|(indicator, _)| column.is_none() || !indicator.has_own_pane());
        let lines = |(indicator, columns): &(Indicator, Vec<Floats>)| Lines {
            indicator: *indicator,
            label: indicator.label(),
            columns: columns.iter().map(|column| column.0.clone()).collect(),
        };
        let is_of_setup = state.view.tab == Tab::Setups;
        let is_of_shown = |trades: &SymbolTrades| {
            state.shown().is_some_and(|shown| shown.symbol == trades.symbol) && state.is_chart_current()
        };
        let trades = state
            .jobs
            .output::<jobs::ChartTrades>()
            .filter(|trades| is_of_setup && trades.as_ref().is_some_and(is_of_shown));
        let cut = trades.as_deref().and_then(|trades| Some(trades.as_ref()?.train_bars));
        Some(Self {
            shown: state.screen.shown.clone()?,
            selection: state.place().selection.clone(),
            selection_name: selection_name(state),
            detail: state.jobs.output::<jobs::Detail>().filter(|_| trades.is_none()),
            // The trades need the room more than the ribbons do.
            view: View { ribbons: state.view.ribbons && !is_of_setup, ..state.view },
            palette: state.screen.palette,
            train_bars: cut.unwrap_or_else(|| state.train_bars()),
            pattern: state.selected_letters().map(|(pattern, _)| pattern),
            step: state.step(),
            lines: all_lines.map(lines).chain(column.clone()).collect(),
            calls: calls.filter(|_| cut.is_none()),
            trades,
            trade: state.place().trade,
            ribbons: state.jobs.output::<jobs::Ribbons>().filter(|calls| calls.pacc.len() == state.bar_count()),
            news: state.jobs.output::<jobs::News>().filter(|_| state.view.news),
        })
    }

    pub fn scene(&self) -> Scene<'_> {
        Scene {
            bars: &self.shown.bars,
            view: &self.view,
            palette: &self.palette,
            train_bars: self.train_bars,
            highlight: self.detail.as_ref().map(|detail| Highlight {
                matches: &detail.matches,
                pattern: self.pattern.as_deref().filter(|_| !detail.are_unbroken).unwrap_or_default().as_bytes(),
                current: self.step,
                name: &self.selection_name,
            }),
            trades: self.trades.as_deref().and_then(Option::as_ref).map(|own| ShownTrades {
                trades: &own.trades,
                rules: own.rules,
                current: self.trade,
            }),
            calls: self.calls.as_ref().map_or(&[], |calls| &calls.directions),
            ribbons: self.ribbons.as_ref().map_or([&[]; 2], |calls| [&calls.pacc, &calls.weighted]),
            lines: &self.lines,
            news: self.news.as_ref().map_or(&[], |news| &news.marks),
            noted: &self.shown.noted,
        }
    }
}

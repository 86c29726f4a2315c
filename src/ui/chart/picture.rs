//! The part of the state that the chart paints. The candles are repainted only when it or the viewport changes.

use std::rc::Rc;

use crate::analysis::detail::{Detail, Selection};
use crate::analysis::lines::{Plotted, Style};
use crate::analysis::news::NewsPage;
use crate::analysis::ratings::RatedBars;
use crate::app::jobs::calls::ChartCalls;
use crate::app::jobs::chart_trades::SymbolTrades;
use crate::app::jobs::names::NamedBars;
use crate::app::transport::Floats;
use crate::app::{Shared, Shown, State, jobs};
use crate::chart::painter::Palette;
use crate::chart::rival_calls::RivalCalls;
use crate::chart::scene::{Highlight, Lines, Outlook, Scene, ShownTrades};
use crate::settings::{Tab, View};
use crate::setups::trade::{Rules, Trade};
use crate::ui::parts::glyph::MOST_CANDLES;
use crate::words::{percent, shortened};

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
    /// The trade of the chosen row of today's list.
    sighted: Option<(Trade, Rules)>,
    outlook: Option<Outlook>,
    names: Option<Shared<NamedBars>>,
    lines: Vec<Lines>,
    news: Option<Shared<NewsPage>>,
    ratings: Option<Shared<RatedBars>>,
}

pub fn selection_name(state: &State) -> String {
    match state.selection() {
        Some(Selection::Letters { pattern, trend, .. }) => {
            format!("{} → {}", shortened(&pattern, MOST_CANDLES), trend.word())
        }
        Some(Selection::Classic { id, signal }) => {
            let rows = state.jobs.output::<jobs::Classic>();
            let row = rows.as_ref().and_then(|rows| rows.iter().find(|row| row.id == id));
            row.map_or(id.to_string(), |row| format!("{}, {}", row.name, signal.name()))
        }
        None => String::new(),
    }
}

fn sighted(state: &State) -> Option<(Trade, Rules)> {
    let ((name, bar), shown) = (state.place().sighting.as_ref()?, state.shown().filter(|_| state.is_chart_current())?);
    let list = state.jobs.output::<jobs::Today>()?;
    list.today.sightings.iter().find_map(|sighting| {
        let (idea, (trade, _)) = (&list.today.ideas[sighting.idea], sighting.trade.as_ref()?);
        (list.ids[sighting.symbol] == shown.symbol && sighting.bar == *bar && idea.name == *name)
            .then_some((*trade, idea.rules))
    })
}

/// That of the look-alikes while they are shown, and else that of the last bar.
fn outlook(state: &State) -> Option<Outlook> {
    let (shown, range) = (state.shown()?, state.jobs.output::<jobs::Range>().filter(|_| state.view.range));
    let mut outlook = Outlook { bar: shown.bars.count() - 1, ..Outlook::default() };
    if let Some(range) = range {
        outlook.cone.clone_from(&range.cone);
        outlook.caption = range.coverage.share().map(|share| format!("held {}", percent(share, 0))).unwrap_or_default();
    }
    if let Some(Some(found)) = state.jobs.output::<jobs::LookAlikes>().as_deref() {
        let all = &found.look_alikes;
        let own = all.found.iter().chain([&all.query]).filter(|stretch| found.ids[stretch.symbol] == shown.symbol);
        outlook.outlined = own.map(|stretch| stretch.bars.clone()).collect();
        if found.query.symbol == shown.symbol && found.query.of == shown.bars.count() {
            (outlook.bar, outlook.cone, outlook.paths) =
                (found.query.bars.end - 1, all.cone.clone(), all.paths.clone());
        }
    }
    Some(outlook)
}

impl Picture {
    pub fn of(state: &State) -> Option<Self> {
        let (lines, calls) = (state.jobs.output::<jobs::Lines>(), state.jobs.output::<jobs::Calls>());
        let plotted = lines
            .iter()
            .flat_map(|lines| lines.iter().flatten())
            .chain(calls.iter().flat_map(|calls| &calls.predicted));
        let column = state.jobs.output::<jobs::Column>().zip(state.place().column.clone());
        let column =
            column.map(|(values, label)| Lines { style: Style::Plain, label, columns: vec![values.0.clone()] });
        let lines = |Plotted { label, style, columns }: &Plotted<Floats>| Lines {
            style: *style,
            label: label.clone(),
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
            // Trades and look-alikes need the room more than the ribbons do.
            view: View {
                ribbons: state.view.ribbons && !is_of_setup && state.view.tab != Tab::LookAlikes,
                ..state.view
            },
            palette: state.screen.palette,
            train_bars: cut.unwrap_or_else(|| state.train_bars()),
            pattern: state.selected_letters().map(|(pattern, _)| pattern),
            step: state.step(),
            lines: plotted.map(lines).chain(column).collect(),
            calls: calls.filter(|_| cut.is_none()),
            trades,
            trade: state.place().trade,
            sighted: sighted(state),
            outlook: outlook(state).filter(|_| state.is_chart_current()),
            names: state
                .jobs
                .output::<jobs::Names>()
                .filter(|names| !is_of_setup && names.places.len() == state.bar_count()),
            ribbons: state.jobs.output::<jobs::Ribbons>().filter(|calls| calls.bar_count() == state.bar_count()),
            news: state.jobs.output::<jobs::News>().filter(|_| state.view.news),
            ratings: state.jobs.output::<jobs::Ratings>().filter(|rated| !rated.marks.is_empty()),
        })
    }

    pub fn scene(&self) -> Scene<'_> {
        let tested = self.trades.as_deref().and_then(Option::as_ref);
        let tested = tested.map(|own| ShownTrades { trades: &own.trades, rules: own.rules, current: self.trade });
        let sighted = self.sighted.as_ref().map(|(trade, rules)| ShownTrades {
            trades: std::slice::from_ref(trade),
            rules: *rules,
            current: Some(trade.signal as usize),
        });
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
            trades: sighted.or(tested),
            outlook: self.outlook.as_ref(),
            // A trade's labels would be printed over them.
            names: self
                .names
                .as_ref()
                .filter(|_| sighted.is_none())
                .map_or((&[], &[]), |names| (&names.signals, &names.places)),
            calls: self.calls.as_ref().map_or(&[], |calls| &calls.directions),
            ribbons: self.ribbons.as_deref(),
            lines: &self.lines,
            ratings: self.ratings.as_deref(),
            news: self.news.as_ref().map_or(&[], |news| &news.marks),
            noted: &self.shown.noted,
        }
    }
}

//! The part of the state that the chart paints. The candles are repainted only when it or the viewport changes.

use std::rc::Rc;

use crate::analysis::detail::{Detail, Selection};
use crate::analysis::lines::Indicator;
use crate::analysis::news::NewsPage;
use crate::app::jobs::calls::ChartCalls;
use crate::app::transport::Floats;
use crate::app::{Shared, Shown, State, jobs};
use crate::chart::painter::Palette;
use crate::chart::scene::{Highlight, Lines, Scene};
use crate::settings::View;

#[derive(Clone, PartialEq)]
pub struct Picture {
    pub shown: Shared<Shown>,
    pub selection: Option<Selection>,
    pub detail: Option<Shared<Detail>>,
    view: View,
    pub palette: Palette,
    train_bars: usize,
    pattern: Option<Rc<str>>,
    step: Option<usize>,
    calls: Option<Shared<ChartCalls>>,
    lines: Vec<Lines>,
    news: Option<Shared<NewsPage>>,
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
        Some(Self {
            shown: state.screen.shown.clone()?,
            selection: state.selection().cloned(),
            detail: state.jobs.output::<jobs::Detail>(),
            view: state.view,
            palette: state.screen.palette,
            train_bars: state.train_bars(),
            pattern: state.selected_letters().map(|(pattern, _)| pattern),
            step: state.step(),
            lines: all_lines.map(lines).chain(column.clone()).collect(),
            calls,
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
            }),
            calls: self.calls.as_ref().map_or(&[], |calls| &calls.directions),
            lines: &self.lines,
            news: self.news.as_ref().map_or(&[], |news| &news.marks),
            noted: &self.shown.noted,
        }
    }
}

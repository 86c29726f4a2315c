//! The part of the state that the chart paints. The candles are repainted only when it or the viewport changes.

use std::rc::Rc;

use crate::analysis::detail::{Detail, Selection};
use crate::analysis::news::NewsPage;
use crate::chart::painter::Palette;
use crate::chart::scene::{Highlight, Lines, Scene};
use crate::series::Direction;
use crate::settings::View;
use crate::ui::state::{Shared, Shown, State};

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
    calls: Option<Shared<Vec<Direction>>>,
    lines: Vec<Lines>,
    news: Option<Shared<NewsPage>>,
}

impl Picture {
    pub fn of(state: &State) -> Option<Self> {
        let results = &state.results;
        Some(Self {
            shown: results.shown.clone()?,
            selection: state.selection.clone(),
            detail: results.detail.clone(),
            view: state.view,
            palette: state.palette,
            train_bars: state.train_bars(),
            pattern: state.selected_letters().map(|(pattern, _)| pattern),
            step: state.step(),
            calls: results.calls.clone(),
            lines: results
                .lines
                .iter()
                .flat_map(|lines| lines.iter())
                .chain(results.predicted.as_deref())
                .cloned()
                .collect(),
            news: results.news.clone().filter(|_| state.view.news),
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
            calls: self.calls.as_ref().map_or(&[], |calls| calls),
            lines: &self.lines,
            news: self.news.as_ref().map_or(&[], |news| &news.marks),
        }
    }
}

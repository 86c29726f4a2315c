//! What is on the screen and is not worth storing.

use std::ops::Range;

use super::job::JobError;
use super::jobs::bars::ChartData;
use super::selecting::BeforeClick;
use super::transport::Floats;
use super::workspace::{BarRange, SymbolId};
use super::{Redraw, SAMPLES, Shared, State};
use crate::chart::bars::Bars;
use crate::chart::overlays::Hit;
use crate::chart::painter::Palette;
use crate::import::{Note, Split};
use crate::series::Columns;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialog {
    Paste,
    Share,
    Stored,
    Files,
    Clock,
    ForgetEverything,
}

/// The fewest bars that a view is left with when longer bars take the place of those that it showed.
const FEWEST_CARRIED_OVER: usize = 30;

/// A paint that other work waits for, so as not to take the processor from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    ChartDrawn,
    PatternsRanked,
}

impl Mark {
    /// As a performance mark.
    pub fn name(self) -> &'static str {
        match self {
            Self::ChartDrawn => "chart-drawn",
            Self::PatternsRanked => "patterns-ranked",
        }
    }
}

/// A request to bring bars into view. The number tells one request from the next.
#[derive(Clone, Default)]
pub struct Focus {
    number: u32,
    pub bars: Range<usize>,
    /// Whether they are to fill the view.
    pub is_exact: bool,
}

impl PartialEq for Focus {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

/// The bars on the chart.
pub struct Shown {
    pub symbol: SymbolId,
    pub name: String,
    pub bars: Bars,
    pub notes: Vec<Note>,
    /// The bars that a note is about, in order, each with the note's number.
    pub noted: Vec<(u32, u32)>,
    /// Whether any jump is left out of the returns.
    pub has_breaks: bool,
    pub is_resampled: bool,
    /// The jumps that only the user can tell from a crash, and the open after each.
    pub jumps: Vec<Split>,
    pub opens_after_jumps: Vec<f64>,
}

#[derive(Default)]
pub struct Screen {
    /// On the command line. Only what is asked for is then worked out.
    pub is_absent: bool,
    /// A hidden page paints nothing, so no work waits for a paint.
    pub is_hidden: bool,
    pub palette: Palette,
    pub dialog: Option<Dialog>,
    /// The text in the paste dialog, until it has opened.
    pub pasted: String,
    /// The old chart stays, dimmed, until the new one is there.
    pub shown: Option<Shared<Shown>>,
    /// The bars that the chart has in view.
    pub visible: Range<usize>,
    pub focus: Focus,
    pub pointed: Option<Hit>,
    /// Whether the lesson is wanted. It waits for bars to show.
    pub has_lesson: bool,
    /// In a view of forecasters, whether a pattern has been selected since the forecaster was.
    pub(super) is_pattern_in_front: bool,
    pub(super) before_click: Option<BeforeClick>,
    /// The marks that the newest files have yet to get.
    unmarked: Vec<Mark>,
    /// How often new bars have been expected.
    expected: u32,
}

impl Screen {
    pub fn absent() -> Self {
        Self { is_absent: true, is_hidden: true, ..Self::default() }
    }

    pub fn new(palette: Palette, is_hidden: bool) -> Self {
        Self { palette, is_hidden, ..Self::default() }
    }

    pub(super) fn expect_new_bars(&mut self) {
        self.unmarked = vec![Mark::ChartDrawn, Mark::PatternsRanked];
        self.expected += 1;
    }

    pub(super) fn bring_into_view(&mut self, bars: Range<usize>, is_exact: bool) {
        self.focus = Focus { number: self.focus.number + 1, bars, is_exact };
    }
}

impl State {
    pub fn shown(&self) -> Option<&Shown> {
        self.screen.shown.as_deref()
    }

    /// An instant, on the user's clock as that is set now.
    pub fn local_time(&self, utc: f64) -> f64 {
        let now = self.platform.now();
        utc + (now.local - now.utc)
    }

    pub fn bar_count(&self) -> usize {
        self.shown().map_or(0, |shown| shown.bars.count())
    }

    pub fn train_bars(&self) -> usize {
        self.settings.train_bars(self.bar_count())
    }

    /// Whether the chart is of the symbol as it is now.
    pub fn is_chart_current(&self) -> bool {
        *self.jobs.status::<super::jobs::Bars>() == super::JobStatus::Done
            && self.shown().map(|shown| shown.symbol) == self.symbol().map(|symbol| symbol.id)
    }

    /// A number, if a paint of the chart earns its mark now. It tells one such time from the next, since the views may
    /// not be drawn between them.
    pub fn due_chart_mark(&self) -> Option<u32> {
        self.is_due(Mark::ChartDrawn).then_some(self.screen.expected)
    }

    /// Whether a paint that is made now earns this mark.
    pub fn is_due(&self, mark: Mark) -> bool {
        self.screen.unmarked.contains(&mark) && self.is_chart_current()
    }

    /// Whether the newest files' chart or table has yet to be painted, and can be.
    pub fn awaits(&self, mark: Mark) -> bool {
        let can_be_painted = !self.screen.is_hidden && self.blocker().is_none_or(|error| *error == JobError::Stopped);
        self.screen.is_absent || (self.screen.unmarked.contains(&mark) && can_be_painted)
    }

    /// Whether the chart has yet to be drawn at all, and can be.
    pub fn awaits_first_chart(&self) -> bool {
        self.screen.visible.is_empty() && self.blocker().is_none() && !self.screen.is_hidden
    }

    pub(super) fn show_lesson(&mut self, is_wanted: bool) {
        if is_wanted && self.is_vacant() {
            self.open_hosted(vec![SAMPLES[0].address.into()], false);
        }
        self.screen.has_lesson = is_wanted;
    }

    /// Files that fail to open leave no lesson waiting for the next ones.
    pub(super) fn drop_unserved_lesson(&mut self) {
        self.screen.has_lesson &= !self.open.symbols.is_empty() || self.is_loading();
    }

    pub(super) fn painted(&mut self, mark: Mark) {
        if self.is_due(mark) {
            self.screen.unmarked.retain(|other| *other != mark);
        }
    }

    pub(super) fn viewed(&mut self, bars: Range<usize>, has_moved: bool) -> Redraw {
        let was_unseen = std::mem::replace(&mut self.screen.visible, bars.clone()).is_empty();
        if has_moved && self.is_chart_current() {
            self.place_mut().range = Some(BarRange { bars, of: Some(self.bar_count()) });
            self.screen.focus.is_exact = false;
        }
        if was_unseen { Redraw::Now } else { Redraw::No }
    }

    pub(super) fn show(&mut self, result: Result<ChartData, JobError>) -> Result<(), JobError> {
        let before = self.screen.shown.take();
        let ChartData { bars, pyramid, letters, moves, facts, notes, noted, has_breaks, is_resampled, jumps, .. } =
            result?;
        let Some(symbol) = self.symbol() else { return Ok(()) };
        let levels = std::iter::once(&**bars.as_ref().unwrap_or(&symbol.parts[0].columns)).chain(&pyramid);
        let columns = |level: &Columns<Floats>| level.map(|column| column.0.clone());
        let bars = Bars { levels: levels.map(columns).collect(), letters, moves, facts };
        let (count, (jumps, opens_after_jumps)) = (bars.count(), jumps.into_iter().unzip());
        let shown = Shown {
            symbol: symbol.id,
            name: symbol.subject.name.clone(),
            bars,
            notes,
            noted,
            has_breaks,
            is_resampled,
            jumps,
            opens_after_jumps,
        };
        if let Some(range) = self.place_mut().range.take_if(|range| range.of.is_some_and(|of| of != count)) {
            let before = before.filter(|before| before.symbol == shown.symbol && range.of == Some(before.bars.count()));
            let bars = before.and_then(|before| same_dates(range.bars, &before.bars, &shown.bars));
            let place = self.place_mut();
            (place.range, place.current_match) = (bars.map(|bars| BarRange { bars, of: Some(count) }), None);
        }
        (self.screen.shown, self.screen.pointed) = (Some(Shared::new(shown)), None);
        match self.place().range.clone() {
            Some(range) => self.screen.bring_into_view(range.bars, true),
            None => self.screen.focus.is_exact = false,
        }
        Ok(())
    }
}

/// The bars that cover the dates of an earlier view, unless that view was of the latest bars.
fn same_dates(view: Range<usize>, old: &Bars, new: &Bars) -> Option<Range<usize>> {
    if view.is_empty() || view.end >= old.count() {
        return None;
    }
    let [first, end] = [view.start, view.end].map(|bar| new.index_at(old.time(bar)));
    let margin = FEWEST_CARRIED_OVER.saturating_sub(end - first).div_ceil(2);
    Some(first.saturating_sub(margin)..new.count().min(end + margin))
}

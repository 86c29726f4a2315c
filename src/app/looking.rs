//! Going to what Today and the look-alikes list.

use std::ops::Range;

use super::State;
use super::workspace::{BarRange, ChosenStretch, SymbolId};
use crate::analysis::detail::Selection;
use crate::outlook::stretches::LENGTHS;
use crate::patterns::letters;
use crate::settings::Tab;

/// The bars that are shown before and after something on another symbol's chart.
const AROUND: [usize; 2] = [60, 30];
/// More candles than this hardly ever recur letter for letter.
const LONGEST_PATTERN: usize = 8;

impl State {
    pub(super) fn go_to(&mut self, symbol: SymbolId, bars: Range<usize>) {
        if self.symbol().is_some_and(|shown| shown.id == symbol) {
            return self.screen.bring_into_view(bars, false);
        }
        self.show_symbol(symbol);
        self.place_mut().range =
            Some(BarRange { bars: bars.start.saturating_sub(AROUND[0])..bars.end + AROUND[1], of: None });
    }

    /// With `pattern` none, the row is of a saved setup.
    pub(super) fn show_sighting(&mut self, symbol: SymbolId, bar: usize, name: String, pattern: Option<Selection>) {
        if self.symbol().is_some_and(|shown| shown.id == symbol) {
            self.screen.bring_into_view(bar..bar + 1, false);
        }
        self.show_symbol(symbol);
        self.select(pattern);
        let place = self.place_mut();
        (place.current_match, place.sighting) = (Some(bar), Some((name, bar)));
    }

    /// Candles that the user has dragged over are both a pattern of letters and a stretch to find look-alikes of.
    pub(super) fn select_bars(&mut self, bars: Range<usize>) {
        let Some(shown) = self.screen.shown.clone() else { return };
        self.select_own(letters::text(&shown.bars.letters[bars.clone()]).into(), Some(bars.end - 1));
        if bars.len() >= *LENGTHS.start() {
            let bars = bars.start.max(bars.end.saturating_sub(*LENGTHS.end()))..bars.end;
            let is_long = bars.len() > LONGEST_PATTERN;
            self.place_mut().stretch = Some(ChosenStretch { symbol: shown.symbol, bars, of: shown.bars.count() });
            if is_long {
                self.show_tab(Tab::LookAlikes);
            }
        }
    }

    /// The look-alikes stay those of the same stretch while another symbol is shown.
    pub(super) fn show_look_alike(&mut self, query: ChosenStretch, symbol: SymbolId, bars: Range<usize>) {
        self.place_mut().stretch = Some(query);
        self.go_to(symbol, bars);
    }

    pub(super) fn look_for_latest(&mut self) {
        self.place_mut().stretch = None;
        self.screen.bring_into_view(self.bar_count().saturating_sub(1)..self.bar_count(), false);
    }
}

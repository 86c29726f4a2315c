//! The latest result of each lane.

use rustc_hash::FxHashMap;
use wasm_bindgen::JsValue;

use super::Shared;
use super::wants::MOST_SCANNERS;
use crate::analysis::classic::ClassicRow;
use crate::analysis::compare::Comparison;
use crate::analysis::detail::Detail;
use crate::analysis::experts::Weighing;
use crate::series::Direction;

use crate::analysis::news::NewsPage;
use crate::analysis::scan::Scan;
use crate::analysis::study::Study;
use crate::analysis::table::PatternTable;
use crate::chart::bars::Bars;
use crate::chart::scene::Lines;
use crate::evaluate::leaderboard::Leaderboard;
use crate::evaluate::walk::Explained;
use crate::import::Note;
use crate::patterns::chance::Chance;
use crate::worker::protocol::{Lane, SymbolId};

/// The bars on the chart.
pub struct Shown {
    pub symbol: SymbolId,
    pub name: String,
    pub bars: Bars,
    pub notes: Vec<Note>,
}

#[derive(Default)]
pub struct Results {
    pub shown: Option<Shared<Shown>>,
    pub lines: Option<Shared<Vec<Lines>>>,
    pub table: Option<Shared<PatternTable>>,
    pub comparison: Option<Comparison>,
    pub forecasts: Option<Shared<Leaderboard>>,
    pub classic: Option<Shared<Vec<ClassicRow>>>,
    pub detail: Option<Shared<Detail>>,
    pub chance: Option<Chance>,
    pub calls: Option<Shared<Vec<Direction>>>,
    pub predicted: Option<Shared<Lines>>,
    pub news: Option<Shared<NewsPage>>,
    pub experts: Option<Shared<Weighing>>,
    /// The SVMs' runs, packed.
    pub slow: [Option<JsValue>; 2],
    /// Each with the number of the lane that made it.
    pub scans: FxHashMap<SymbolId, (u8, Result<Scan, String>)>,
    /// Packed, by the lane that made them.
    pub(super) pools: [Option<JsValue>; MOST_SCANNERS],
    pub study: Option<Study>,
    pub together: Option<(Option<f64>, Shared<PatternTable>)>,
    pub explanation: Option<Explained>,
}

impl Results {
    pub(super) fn clear(&mut self, lane: Lane) {
        match lane {
            Lane::Bars => self.shown = None,
            Lane::Table => self.table = None,
            Lane::Lines => self.lines = None,
            Lane::Detail => self.detail = None,
            Lane::Explanation => self.explanation = None,
            Lane::Comparison => self.comparison = None,
            Lane::Forecasts => self.forecasts = None,
            Lane::Calls => (self.calls, self.predicted) = (None, None),
            Lane::News => self.news = None,
            Lane::Experts => self.experts = None,
            Lane::Svm(number) => self.slow[usize::from(number)] = None,
            Lane::Classic => self.classic = None,
            Lane::Chance => self.chance = None,
            Lane::Study => self.study = None,
            Lane::Together => self.together = None,
            Lane::Scans(number) => {
                self.pools[usize::from(number)] = None;
                self.scans.retain(|_, (scanner, _)| *scanner != number);
            }
            Lane::Import | Lane::Export | Lane::WarmUp => {}
        }
    }
}

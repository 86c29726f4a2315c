//! Browsers compile wasm as it first runs, so an idle worker runs through a small file before a real one comes. The
//! page rehearses opening the result, and shows some of it on the first screen.

use super::bars::ChartData;
use super::prelude::*;
use crate::analysis::table::{Finding, Row};
use crate::analysis::{Analysis, Preprocessing};
use crate::app::reading::{FileToRead, Parsed, ReadFile, read_file};
use crate::app::{Phase, rehearsal};
use crate::import::{Allowance, ImportOptions};
use crate::patterns::letters;
use crate::patterns::matches::{Match, matches};
use crate::patterns::placement::Decay;
use crate::series::synthetic;
use crate::settings::Settings;
use crate::stats::Rate;

/// A browser optimises a function only after it has run for a while, and then only its later calls.
const ROUNDS: usize = 3;
/// The example has this many candles on each side of a match.
const EXAMPLE_REACH: usize = 14;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct WarmUp;

#[derive(Serialize, Deserialize)]
pub struct OpenedSample {
    pub(in crate::app) read: ReadFile,
    pub(in crate::app) chart: ChartData,
    pub example: Example,
}

/// A result on the sample, for the first screen.
#[derive(Serialize, Deserialize)]
pub struct Example {
    /// The record with the best weighted PACC.
    pub best: Row,
    pub finding: Finding,
    /// The rate of rises after any bar of the training part.
    pub base: Rate,
    /// A few candles around one of the best record's matches: open, high, low and close.
    pub candles: Vec<[f64; 4]>,
    pub letters: String,
    pub matches: Vec<Match>,
}

impl Example {
    async fn of(analysis: &Analysis, settings: &Settings) -> Option<Self> {
        let table = analysis.table(&settings.into()).await.ok()?;
        let (best, finding) = (table.rows.into_iter().next()?, table.findings.into_iter().next()?);
        let (pattern, decay) = (best.pattern.as_bytes(), Decay { gap: settings.gap, tail: settings.tail });
        let middle = matches(analysis.encoded(), pattern, decay).last()?.first as usize;
        let bars = middle.saturating_sub(EXAMPLE_REACH)..analysis.series.len().min(middle + EXAMPLE_REACH);
        let (encoded, candles) = (analysis.encoded().slice(bars.clone()), bars.map(|bar| analysis.series.bar(bar)));
        Some(Self {
            candles: candles.map(|bar| [bar.open, bar.high, bar.low, bar.close]).collect(),
            letters: letters::text(encoded.letters),
            matches: matches(encoded, pattern, decay),
            base: table.base.train,
            best,
            finding,
        })
    }
}

pub(super) async fn read_sample<'a>(file: &'a FileToRead, bytes: Rc<Vec<u8>>, context: &Context) -> Option<Parsed<'a>> {
    read_file(file, bytes, &ImportOptions::default(), &mut Allowance::default(), &context.progress).await.ok()
}

pub(super) fn analysis_of(read: &Parsed<'_>) -> Option<Analysis> {
    Analysis::new(Rc::new(read.imported.sources.first()?.clone()), &Preprocessing::new(&Settings::default())).ok()
}

impl Job for WarmUp {
    type Output = Option<OpenedSample>;

    const ROLE: Role = Role::Background;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        // While stored files are being fetched, this also gets the worker started.
        let is_idle = state.open.symbols.is_empty() && state.opening.is_none() && state.phase() != Phase::Question;
        (is_idle && !state.screen.is_absent).then_some(Self)
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        let (file, bytes) = (rehearsal::file(), Rc::new(synthetic::sample_csv()));
        for round in 1..=ROUNDS {
            let Some(read) = read_sample(&file, bytes.clone(), context).await else { break };
            let Some(analysis) = analysis_of(&read) else { break };
            let chart = ChartData::of(&analysis, true);
            if round == ROUNDS {
                let example = Example::of(&analysis, &Settings::default()).await;
                return Ok(example.map(|example| OpenedSample { read: read.hand_over(context), chart, example }));
            }
        }
        Ok(None)
    }
}

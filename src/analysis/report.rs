//! The JSON report, the same from the page and from the command line.

use std::rc::Rc;

use serde::Serialize;
use serde_json::value::RawValue;

use super::classic::ClassicRow;
use super::compare::Comparison;
use super::experts::Expert;
use super::news::{NewsSummary, Start};
use super::pooled::TradedPattern;
use super::pools::Pools;
use super::setup::SetupResult;
use super::setup_report::{ReportedPattern, ReportedSetup};
use super::study::{Study, study};
use super::table::{Finding, Row};
use super::today::Today;
use super::today_report::{ReportedDay, ReportedSavedSetup, reported_days, reported_saved_setups};
use super::{Analysis, ArticlesAndRatings};
use crate::clock::Clock;
use crate::evaluate::leaderboard::{Standing, Summary};
use crate::import::{Failure, Note, Origin};
use crate::patterns::letters;
use crate::settings::Settings;
use crate::task::Progress;

const FORMAT: u32 = 1;

#[derive(Serialize)]
pub struct Report {
    format: u32,
    settings: Settings,
    pub symbols: Vec<Box<RawValue>>,
    /// The files and symbols that could not be analysed.
    pub failures: Vec<Failure>,
    /// The files of news and ratings, each with its notes.
    other_files: Vec<(String, Vec<ReportedNote>)>,
    /// With two or more symbols.
    study: Option<Study>,
    pooled: Option<Vec<ReportedPattern>>,
    together: Option<Vec<Row>>,
    today: Vec<ReportedDay>,
    saved_setups: Vec<ReportedSavedSetup>,
    /// Over all symbols, if the settings have one.
    setup: Option<ReportedSetup>,
    #[serde(skip)]
    pools: Pools,
}

#[derive(Serialize)]
struct ReportedNote {
    line: Option<u32>,
    text: String,
    lines: Vec<u32>,
}

fn reported_notes(notes: &[Note]) -> Vec<ReportedNote> {
    notes.iter().cloned().map(|Note { line, text, lines, .. }| ReportedNote { line, text, lines }).collect()
}

#[derive(Serialize)]
struct ReportedBar {
    time: String,
    open: f64,
    high: f64,
    low: f64,
    close: f64,
}

#[derive(Serialize)]
struct ReportedRange {
    low: f64,
    high: f64,
    coverage: Option<f64>,
}

/// What one symbol adds to the report.
pub struct SymbolPart {
    json: Box<RawValue>,
    pools: Pools,
}

#[derive(Serialize)]
struct SymbolReport {
    symbol: String,
    bars: usize,
    train_bars: usize,
    segments: Option<u32>,
    first: ReportedBar,
    last: ReportedBar,
    close_sum: f64,
    notes: Vec<ReportedNote>,
    import: Rc<Origin>,
    clock: Clock,
    letters: String,
    /// Why there are no patterns, if mining refused.
    mining_refused: Option<String>,
    patterns: Vec<Row>,
    findings: Vec<Finding>,
    /// Those and the classic findings, tested as trades.
    traded: Vec<ReportedPattern>,
    comparison: Option<Comparison>,
    forecasters: Vec<Standing>,
    forecast: Summary,
    /// For `horizon` bars ahead. None with too few bars.
    range: Option<ReportedRange>,
    classic: Rc<Vec<ClassicRow>>,
    news: Option<NewsSummary>,
    experts: Vec<Expert>,
}

impl Report {
    pub fn new(settings: Settings, failures: Vec<Failure>, inputs: &ArticlesAndRatings) -> Self {
        let files = inputs.articles.files.iter().chain(&inputs.ratings.files);
        let other_files = files.map(|(path, notes)| (path.clone(), reported_notes(notes))).collect();
        Self {
            format: FORMAT,
            settings,
            symbols: Vec::new(),
            failures,
            other_files,
            study: None,
            pooled: None,
            together: None,
            today: Vec::new(),
            saved_setups: Vec::new(),
            setup: None,
            pools: Pools::default(),
        }
    }

    pub fn add(&mut self, part: SymbolPart) {
        self.symbols.push(part.json);
        self.pools.merge(&part.pools);
    }

    pub fn set_today(&mut self, today: &Today) {
        (self.today, self.saved_setups) = (reported_days(today), reported_saved_setups(today));
    }

    /// `together` is none if mining refused.
    pub fn set_pooled(&mut self, patterns: &[TradedPattern], together: Option<Vec<Row>>) {
        self.together = together;
        self.pooled = Some(patterns.iter().map(Into::into).collect());
    }

    pub fn set_setup(&mut self, result: &SetupResult) {
        self.setup = Some(ReportedSetup::new(result, &self.settings.setup_name));
    }

    /// Lists a symbol that could not be analysed.
    pub fn refuse(&mut self, path: &str, reason: &dyn std::error::Error) {
        self.failures.push(Failure { file: path.into(), line: None, message: reason.to_string(), correctable: false });
    }

    pub async fn into_json(mut self) -> Vec<u8> {
        if self.symbols.len() > 1 {
            self.study = Some(study(&self.pools, &(&self.settings).into()).await);
        }
        let mut json =
            serde_json::to_vec(&self).expect("the report has no maps, so nothing in it can fail to serialise");
        json.push(b'\n');
        json
    }
}

impl Analysis {
    pub async fn report_part(&self, settings: &Settings, progress: &Progress) -> SymbolPart {
        let (report, mut pools) = (self.report(settings, progress).await, Pools::default());
        self.pool(&mut pools, &settings.into(), progress).await;
        SymbolPart { json: serde_json::value::to_raw_value(&report).expect("a symbol's report has no maps"), pools }
    }

    async fn report(&self, settings: &Settings, progress: &Progress) -> SymbolReport {
        let reported = |index: usize| {
            let bar = self.series.bar(index);
            ReportedBar {
                time: self.series.iso_time(index),
                open: bar.open,
                high: bar.high,
                low: bar.low,
                close: bar.close,
            }
        };
        let table = self.table(&settings.into()).await;
        let mining_refused = table.as_ref().err().map(ToString::to_string);
        let (segments, patterns, findings) =
            table.map_or_else(|_| Default::default(), |table| (Some(table.segments), table.rows, table.findings));
        let mut forecasts = self.forecasts(&settings.into(), progress).await;
        // Curves are for drawing, and would be most of a small report.
        let backtests = forecasts.standings.iter_mut().map(|standing| &mut standing.backtest);
        backtests.chain([&mut forecasts.summary.buy_and_hold]).flatten().for_each(|backtest| backtest.curve.clear());
        let range = self.likely_range(&settings.into()).await;
        SymbolReport {
            symbol: self.source.about.name.clone(),
            bars: self.series.len(),
            train_bars: self.train_bars(settings.train),
            segments,
            first: reported(0),
            last: reported(self.series.len() - 1),
            close_sum: self.series.close.iter().sum(),
            notes: reported_notes(&self.notes),
            clock: self.placer.clock,
            import: self.source.about.origin.clone(),
            letters: letters::text(&self.letters),
            mining_refused,
            patterns,
            findings,
            traded: self.traded_findings(&settings.into()).await.iter().map(Into::into).collect(),
            comparison: self.compare(&settings.into()).await.ok(),
            forecasters: forecasts.standings,
            forecast: forecasts.summary,
            range: range.band.map(|band| ReportedRange {
                low: band.low,
                high: band.high,
                coverage: range.coverage.share(),
            }),
            classic: self.classic(&settings.into()).await,
            news: if self.articles_and_ratings().articles.rows.is_empty() {
                None
            } else {
                Some(self.news(Start::AfterNewest(0), &settings.into()).await.summary)
            },
            experts: self.experts(&settings.into(), progress).await.0.experts.clone(),
        }
    }
}

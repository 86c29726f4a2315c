//! The JSON report, and each table as CSV. The command line prints the same.

use rustc_hash::FxHashMap;

use super::prelude::*;
use super::{Pooled, Scans, SetupTest, Today, Together};
use crate::analysis::made_runs::MadeRuns;
use crate::analysis::pools::Pools;
use crate::analysis::report::{Report, SymbolPart};
use crate::analysis::study::{Study, study};
use crate::analysis::{Analysis, ArticlesAndRatings, PrepareError};
use crate::app::transport::{Blob, Packed};
use crate::export::{Sheet, csv, patterns_csv, pooled_csv, study_csv, today_csv, trades_csv};
use crate::import::Failure;
use crate::settings::{Settings, round_trip};

type PlacedPart = (usize, Result<SymbolPart, PrepareError>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExportRequest {
    /// None for the JSON report.
    pub sheet: Option<Sheet>,
    /// Whether to run the SVMs on every symbol first, instead of using the runs that are there.
    pub runs_svms: bool,
}

impl ExportRequest {
    fn reads_all_runs(self) -> bool {
        matches!(self.sheet, None | Some(Sheet::Study))
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Export {
    /// Tells one request from the next of the same kind.
    number: u32,
    request: ExportRequest,
    shown: ForecastInputs,
    subjects: Vec<Rc<Subject>>,
    /// What the scanners have made for each of them. Empty unless the export reads it.
    runs: Vec<Option<Packed<MadeRuns>>>,
    failures: Vec<Failure>,
    settings: Settings,
    pooled: Pooled,
    together: Together,
    today: Today,
    /// Whether the symbols are shared among threads, as on the command line.
    uses_threads: bool,
    /// If the export holds the results of one.
    setup: Option<Result<SetupTest, JobError>>,
}

#[derive(Serialize, Deserialize)]
pub struct Exported {
    pub name: String,
    pub content: Blob,
    /// The files and symbols that the report could not hold.
    pub failures: Vec<Failure>,
    pub symbols: usize,
}

impl Job for Export {
    type Output = Exported;

    const ROLE: Role = Role::Background;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let is_settled = !state.is_loading() && state.opening.is_none() && state.open.unknown_grades.is_empty();
        let &(number, request) = state.requests.exports.front().filter(|_| is_settled)?;
        let setup = state.settings.to_setup();
        let test = |scope| match state.checked(&setup) {
            Ok(_) => Ok(SetupTest::new(setup, scope, state)),
            Err(error) => Err(JobError::of_setup(&error, &setup)),
        };
        Some(Self {
            number,
            request,
            shown: state.inputs_of(state.symbol()?),
            subjects: state.open.symbols.iter().map(|symbol| symbol.subject.clone()).collect(),
            runs: (0..state.open.symbols.len())
                .filter(|_| request.reads_all_runs())
                .map(|place| Scans::runs(state, place))
                .collect(),
            failures: state.failures().map(|(_, failure)| failure.clone()).collect(),
            settings: state.settings,
            pooled: Pooled::for_state(state),
            together: Together::for_state(state),
            today: Today::for_state(state),
            uses_threads: state.screen.is_absent && state.open.symbols.len() > 1,
            setup: state.exported_scope().filter(|_| !setup.is_blank()).map(test),
        })
    }

    fn waits(&self, state: &State) -> bool {
        super::Helper::is_awaited(state) || (self.request.reads_all_runs() && state.jobs.is_running::<Scans>())
    }

    async fn run(self, context: &Context) -> Result<Exported, JobError> {
        let Some(sheet) = self.request.sheet else { return self.report(context).await };
        let (progress, mut title) = (&context.progress, self.title());
        let content = match (sheet, &self.setup) {
            (Sheet::Trades, Some(test)) => return self.trades(&test.clone()?, context).await,
            (Sheet::Today, _) => today_csv(&self.today.list(context).await?.today, progress).await,
            (Sheet::Pooled, _) => pooled_csv(&self.pooled.patterns(context).await.patterns, progress).await,
            (Sheet::Together, _) => patterns_csv(&self.together.table(context).await?.1, progress).await,
            (Sheet::Study, _) => study_csv(&self.study(context).await, progress).await,
            _ => {
                title = &self.shown.subject.name;
                csv(sheet, &*self.analysis(&self.shown.subject, context).await?, &self.settings, progress).await
            }
        };
        Ok(Exported {
            name: format!("{title}-{}.csv", sheet.names().0),
            content: content?.into(),
            failures: Vec::new(),
            symbols: 1,
        })
    }

    fn finished(self, result: Result<Exported, JobError>, state: &mut State) -> Option<Result<Exported, JobError>> {
        state.deliver(result);
        None
    }
}

impl Export {
    async fn analysis(&self, subject: &Subject, context: &Context) -> Result<Rc<Analysis>, JobError> {
        let analysis = context.analysis_of_any(subject)?;
        analysis.set_articles_and_ratings(context.articles_and_ratings(&self.shown.news)?);
        let own = self.shown.slow_runs.iter().filter(|_| *subject == *self.shown.subject);
        analysis.set_slow_runs(own.map(Packed::unpack).collect());
        if self.request.runs_svms {
            analysis.run_all_slow(&(&self.settings).into(), &context.progress).await;
        }
        Ok(analysis)
    }

    /// That of the symbol at this place, with the runs that its scanner has made.
    async fn analysis_at(&self, place: usize, context: &Context) -> Result<Rc<Analysis>, JobError> {
        let analysis = self.analysis(&self.subjects[place], context).await?;
        self.runs[place].iter().for_each(|runs| analysis.take_in(runs.unpack()));
        Ok(analysis)
    }

    fn title(&self) -> &str {
        if let [only] = &self.subjects[..] { &only.name } else { "wickwise" }
    }

    async fn study(&self, context: &Context) -> Study {
        let mut pools = Pools::default();
        for place in 0..self.subjects.len() {
            let Ok(analysis) = self.analysis_at(place, context).await else { continue };
            analysis
                .pool(&mut pools, &(&self.settings).into(), &context.progress.part(place, self.subjects.len()))
                .await;
        }
        study(&pools, &(&self.settings).into()).await
    }

    async fn trades(&self, test: &SetupTest, context: &Context) -> Result<Exported, JobError> {
        let tested = test.test(context).await?;
        let (market, (rules, signals)) = (tested.tester.market(), tested.signals().await?);
        Ok(Exported {
            name: format!("{}-trades.csv", if let [only] = &market.symbols[..] { &only.name } else { "wickwise" }),
            content: trades_csv(market, &rules, &signals, round_trip(self.settings.cost), &context.progress)
                .await?
                .into(),
            failures: Vec::new(),
            symbols: market.symbols.len(),
        })
    }

    /// The symbols' parts with their places, as other threads finish them. Those that do not come are made here.
    #[cfg(not(target_family = "wasm"))]
    fn start_threads(&self, context: &Context, news: &ArticlesAndRatings) -> impl Iterator<Item = PlacedPart> + use<> {
        let symbol = |(place, subject): (usize, &Rc<Subject>)| {
            Some((place, context.joined_source(subject).ok()?, subject.preprocessing.clone()))
        };
        let symbols = self.subjects.iter().enumerate().filter_map(symbol);
        let start = || crate::analysis::report_threads::start(symbols, news, self.settings, self.request.runs_svms);
        self.uses_threads.then(start).into_iter().flatten()
    }

    #[cfg(target_family = "wasm")]
    fn start_threads(&self, _: &Context, _: &ArticlesAndRatings) -> impl Iterator<Item = PlacedPart> + use<> {
        std::iter::empty()
    }

    async fn report(&self, context: &Context) -> Result<Exported, JobError> {
        let news = context.articles_and_ratings(&self.shown.news)?;
        let mut report = Report::new(self.settings, self.failures.clone(), &news);
        let mut done_elsewhere = self.start_threads(context, &news);
        if let Some(test) = &self.setup {
            report.set_setup(&test.clone()?.test(context).await?.result);
        }
        report.set_today(&self.today.list(context).await?.today);
        if self.subjects.len() > 1 {
            let together = self.together.table(context).await.ok().map(|(_, table)| table.rows);
            report.set_pooled(&self.pooled.patterns(context).await.patterns, together);
        }
        let mut waiting = FxHashMap::default();
        for (place, subject) in self.subjects.iter().enumerate() {
            let progress = context.progress.part(place, self.subjects.len());
            while !waiting.contains_key(&place)
                && let Some((place, part)) = done_elsewhere.next()
            {
                waiting.insert(place, part);
            }
            let own =
                async { Ok(self.analysis_at(place, context).await?.report_part(&self.settings, &progress).await) };
            let part = match waiting.remove(&place) {
                Some(part) => part.map_err(JobError::from),
                None => own.await,
            };
            match part {
                Ok(part) => report.add(part),
                Err(error) => report.refuse(&context.source(&subject.parts[0].0)?.about.origin.path, &error),
            }
            progress.reach(1.0).await;
        }
        let (failures, symbols) = (report.failures.clone(), report.symbols.len());
        Ok(Exported {
            name: format!("{}-report.json", self.title()),
            content: report.into_json().await.into(),
            failures,
            symbols,
        })
    }
}

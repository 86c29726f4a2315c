use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;
use wickwise::analysis::preferences::Preferences;
use wickwise::analysis::report::Report;
use wickwise::analysis::{Analysis, ArticlesAndRatings, Preprocessing};
use wickwise::clock::Clock;
use wickwise::dated::Dated;
use wickwise::evaluate::leaderboard::ForecasterRun;
use wickwise::import::{Allowance, ImportOptions, Imported, Input, Question, Source, import};
use wickwise::series::time::{DAY, Offsets, date_text};
use wickwise::series::{Bar, Series};
use wickwise::settings::Settings;
use wickwise::task::{Progress, block_on};
use zip::write::SimpleFileOptions;

pub fn options() -> ImportOptions {
    ImportOptions { this_year: 2027, ..ImportOptions::default() }
}

pub fn read_with(inputs: &[Input], options: &ImportOptions) -> Result<Imported, Box<Question>> {
    let (mut all, mut allowance) = (Imported::default(), Allowance::default());
    for input in inputs {
        let imported = block_on(import(input, options, &mut allowance, &Progress::default()))?;
        all.sources.extend(imported.sources);
        all.articles.extend(imported.articles);
        all.ratings.extend(imported.ratings);
        all.terms.extend(imported.terms);
        all.tables.extend(imported.tables);
        all.failures.extend(imported.failures);
        all.used.extend(imported.used);
    }
    Ok(all)
}

pub fn read(bytes: impl AsRef<[u8]>) -> Result<Imported, Box<Question>> {
    read_with(&[Input::new("test.csv", bytes.as_ref().to_vec())], &options())
}

#[track_caller]
pub fn sources(bytes: impl AsRef<[u8]>) -> Vec<Source> {
    let imported = read(bytes).unwrap_or_else(|question| panic!("{question}"));
    assert_eq!(imported.failures, []);
    imported.sources
}

#[track_caller]
pub fn source(bytes: impl AsRef<[u8]>) -> Source {
    let mut sources = sources(bytes);
    assert_eq!(sources.len(), 1);
    sources.remove(0)
}

#[track_caller]
pub fn refusal(bytes: impl AsRef<[u8]>) -> String {
    let imported = read(bytes).unwrap_or_else(|question| panic!("{question}"));
    assert!(imported.sources.is_empty(), "it opened: {:?}", imported.sources[0].about);
    imported.failures[0].message.clone()
}

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn gzip(content: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content).unwrap();
    encoder.finish().unwrap()
}

pub fn corpus(path: &str) -> PathBuf {
    Path::new(&std::env::var("WICKWISE_CORPUS").expect("WICKWISE_CORPUS names the corpus")).join(path)
}

pub fn bytes(path: impl AsRef<Path>) -> Vec<u8> {
    std::fs::read(path).unwrap()
}

pub fn json(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&bytes(path)).unwrap()
}

pub fn settings(fragment: &str) -> Settings {
    Settings::from_fragment(fragment).unwrap()
}

/// The parameters of whichever stage they are passed to.
pub fn params<P: for<'a> From<&'a Settings>>(settings: &Settings) -> P {
    settings.into()
}

pub fn analyse_source(source: Source, settings: &Settings) -> Analysis {
    analyse_on_clock(source, settings, Clock::default())
}

pub fn analyse_on_clock(source: Source, settings: &Settings, clock: Clock) -> Analysis {
    let mut preprocessing = Preprocessing::new(settings);
    preprocessing.clock = clock;
    Analysis::new(Rc::new(source), &preprocessing).unwrap()
}

pub fn at(text: &str) -> f64 {
    text.parse::<jiff::civil::DateTime>().unwrap().duration_since(jiff::civil::date(1970, 1, 1).into()).as_millis()
        as f64
}

/// Weekday bars in cents, from 2023-01-02, each as its cells: date, open, high, low, close and volume.
pub fn clean_rows(seed: u64, count: usize) -> Vec<Vec<String>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut close, swing) = (10.0 + 900.0 * random.f64(), 0.005 + 0.04 * random.f64());
    let row = |bar: usize| {
        let open = close * (1.0 + swing * (random.f64() - 0.5) / 2.0);
        close = open * (1.0 + swing * (random.f64() - 0.5) * 2.0);
        let (high, low) =
            (open.max(close) * (1.0 + swing * random.f64()), open.min(close) * (1.0 - swing * random.f64()));
        let date = date_text(at("2023-01-02") + (bar / 5 * 7 + bar % 5) as f64 * DAY);
        let prices = [open, high, low, close].map(|price| format!("{price:.2}"));
        [date].into_iter().chain(prices).chain([random.u32(20_000..90_000).to_string()]).collect()
    };
    (0..count).map(row).collect()
}

pub fn table(rows: &[Vec<String>]) -> String {
    rows.iter().fold("Date,Open,High,Low,Close,Volume\n".into(), |text, row| text + &row.join(",") + "\n")
}

pub fn analyse(series: Series) -> Analysis {
    let template = source("Date,Open,High,Low,Close\n2020-01-02,1,1,1,1");
    analyse_source(Source { series: Rc::new(series), ..template }, &Settings::default())
}

/// With the headlines and ratings in these files.
pub fn with_news(analysis: Analysis, files: &[impl AsRef<[u8]>], preferences: Preferences) -> Analysis {
    let inputs: Vec<Input> = files.iter().map(|file| Input::new("dated.csv", file.as_ref().to_vec())).collect();
    let imported = read_with(&inputs, &options()).unwrap();
    assert_eq!(imported.failures, []);
    let (articles, ratings) = (Dated::merged(imported.articles), Dated::merged(imported.ratings));
    analysis.set_articles_and_ratings(Rc::new(ArticlesAndRatings::new(1, articles, ratings, preferences)));
    analysis
}

/// Every forecaster, the slow ones too.
pub fn with_svms(analysis: &Analysis, settings: &Settings) -> Vec<ForecasterRun> {
    block_on(analysis.run_all_slow(&params(settings), &Progress::default()));
    block_on(analysis.forecaster_runs(&params(settings), &Progress::default()))
}

/// The symbol's part of the JSON report.
pub fn report(analysis: impl Into<Rc<Analysis>>, settings: &Settings) -> Value {
    let analysis = analysis.into();
    let mut report = Report::new(*settings, Vec::new(), &analysis.articles_and_ratings());
    report.add(block_on(analysis.report_part(settings, &Progress::default())));
    serde_json::from_slice::<Value>(&block_on(report.into_json())).unwrap()["symbols"][0].take()
}

pub fn daily(prices: impl IntoIterator<Item = [f64; 4]>) -> Series {
    let bar = |([open, high, low, close], day): ([f64; 4], u32)| Bar {
        time: f64::from(18_262 + day) * DAY,
        open,
        high,
        low,
        close,
        volume: f64::from(100 + day % 7),
    };
    Series::new(prices.into_iter().zip(0..).map(bar).collect(), Offsets::default()).unwrap()
}

/// A walk on a coarse grid, so that all twelve letters and flat moves occur.
pub fn coarse_walk(seed: u64, bars: usize) -> Vec<[f64; 4]> {
    let (mut random, mut close) = (fastrand::Rng::with_seed(seed), 1000.0);
    let mut step = 1;
    let mut bar = || {
        step = if random.u8(..4) == 0 { step } else { random.i8(-2..=2) };
        close += f64::from(step);
        let open: f64 = close - f64::from(if random.bool() { step } else { random.i8(-1..=1) });
        [open, open.max(close) + f64::from(random.u8(..3)), open.min(close) - f64::from(random.u8(..3)), close]
    };
    (0..bars).map(|_| bar()).collect()
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64, what: &str) {
    assert!((actual - expected).abs() <= tolerance * expected.abs().max(1e-290), "{what}: {actual} is not {expected}");
}

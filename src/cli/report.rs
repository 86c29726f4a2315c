//! `wickwise report`. It drives the same app as the page, with no screen.

use std::io;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::files::add_files;
use super::{Outcome, print, printable, progress_bar, show_progress, summary, warn};
use crate::analysis::made_up::MadeUp;
use crate::analysis::scan::Now;
use crate::app::jobs::export::ExportRequest;
use crate::app::jobs::{Export, Import};
use crate::app::memory::{Device, Session, Tab};
use crate::app::workspace::PreferenceChange;
use crate::app::{AppError, ChosenFile, Event, OpenMode, Screen};
use crate::clock::{Clock, Market, NewsClock, Stamps, Zone};
use crate::experts::{Grades, grade_key};
use crate::export::Sheet;
use crate::import::{Failure, Question};
use crate::series::Direction;
use crate::settings::{Settings, Setup, Spelled};
use crate::setups::variants::Variants;
use crate::task::block_on;

const EXAMPLES: &str = "Examples:
  wickwise report AAPL.csv AAPL-news.csv
  wickwise report --json --settings 'train=0.96&folds=1' stocks.zip
  wickwise report --settings 'setup=hammer and rsi(close, 14) < 30&stop=1&target=2' prices/
  wickwise report --csv today collected/";

/// Analyses price files, and prints a summary, the JSON report or one table.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Prices, headlines, ratings and term lists, or one workspace file
    #[arg(required = true, value_name = "FILE_OR_FOLDER")]
    files: Vec<PathBuf>,
    /// Print the full report as JSON
    #[arg(long)]
    json: bool,
    /// Print one table as CSV instead. Those up to `experts` are of the first symbol, and the rest of all
    #[arg(long, value_name = "TABLE", value_parser = sheets())]
    csv: Option<Sheet>,
    /// The settings, as in the page's link
    #[arg(long, value_parser = settings)]
    settings: Option<Settings>,
    /// A setup that was tried before, such as 'setup=hammer&hold=3'. The verdict allows for each
    #[arg(long = "try", value_name = "SETUP", value_parser = setup)]
    tries: Vec<Setup>,
    /// The number of the choice to take at an import question, once for each question
    #[arg(long = "answer", value_name = "N")]
    answers: Vec<usize>,
    /// What an analyst's unknown grade means: up, hold or down
    #[arg(long = "grade", value_name = "WORD=up", value_parser = grade, allow_hyphen_values = true)]
    grades: Vec<(String, Direction)>,
    /// The market of all symbols, such as new_york, tokyo, futures, forex, broker or crypto
    #[arg(long, value_parser = spelled::<Market>)]
    market: Option<Market>,
    /// The zone of the prices' stamps, such as UTC, Asia/Tokyo or broker
    #[arg(long, value_name = "ZONE", value_parser = spelled::<Zone>)]
    price_clock: Option<Zone>,
    /// The zone of the headlines and ratings, or `same`
    #[arg(long, value_name = "ZONE", value_parser = spelled::<NewsClock>)]
    news_clock: Option<NewsClock>,
    /// Whether an intraday stamp is its bar's start or end
    #[arg(long, value_parser = spelled::<Stamps>)]
    stamps: Option<Stamps>,
    /// Run the SVMs too
    #[arg(long)]
    svm: bool,
}

fn sheets() -> impl TypedValueParser<Value = Sheet> {
    let named = |name: String| Sheet::ALL.into_iter().find(|sheet| sheet.names().0 == name).ok_or("no such table");
    PossibleValuesParser::new(Sheet::ALL.map(|sheet| sheet.names().0)).try_map(named)
}

fn settings(fragment: &str) -> Result<Settings, String> {
    Settings::from_fragment(fragment).map_err(|error| error.to_string())
}

fn setup(fragment: &str) -> Result<Setup, String> {
    let setup = settings(fragment)?.to_setup();
    Variants::of(&setup).map(|_| setup).map_err(|error| error.placed_in(&setup.text))
}

fn grade(text: &str) -> Result<(String, Direction), &'static str> {
    let meaning = |(word, meaning)| Some((grade_key(word), Grades::default().call(meaning)?));
    text.rsplit_once('=').and_then(meaning).ok_or("write WORD=up, WORD=hold or WORD=down")
}

fn spelled<T: Spelled>(text: &str) -> Result<T, &'static str> {
    T::read(text).ok_or("docs/time.md lists the values")
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, io::Error),
    #[error("{0}\nChoose with --answer N.")]
    Question(Box<Question>),
    #[error("What do these grades mean: {}?\nSay with --grade 'WORD=up', hold or down.", .0.join(", "))]
    Grades(Vec<String>),
    #[error("These files hold no prices. Give a price file too.")]
    NoPrices,
    #[error("{}", lines(.0))]
    Refused(Vec<Failure>),
    #[error(transparent)]
    App(#[from] AppError),
    #[error(transparent)]
    Output(#[from] io::Error),
}

fn lines(failures: &[Failure]) -> String {
    failures.iter().map(|failure| &*failure.message).collect::<Vec<_>>().join("\n")
}

/// Opens the files and asks for the export. The tab is then at rest.
fn analyse(arguments: Arguments, files: Vec<ChosenFile>) -> Result<Tab, Error> {
    let (now, fragment) =
        (jiff::Timestamp::now().as_millisecond() as f64, arguments.settings.unwrap_or_default().changes().join("&"));
    let session = Session { fragment: fragment.clone(), ..Session::default() };
    let (mut tab, bar) =
        (Tab::open(&Device::new(Now { utc: now, local: now }), session, Screen::absent()), progress_bar());
    let mut send = |event: Event| {
        bar.set_message(if matches!(event, Event::Export(_)) { "Analysing" } else { "Reading" });
        tab.send(event);
        while let Some(&step) = tab.steps().first() {
            tab.take(step);
            let statuses = [tab.state.jobs.status::<Export>(), tab.state.jobs.status::<Import>()];
            statuses.iter().find_map(|status| status.progress()).inspect(|&share| show_progress(&bar, share));
        }
        tab.state.opening.as_ref().and_then(|opening| opening.question.clone())
    };

    send(Event::ChangePreference(PreferenceChange::GradeMeanings(arguments.grades)));
    let (mut asked, mut answers) = (send(Event::opening(files, OpenMode::Replace)), arguments.answers.into_iter());
    while let Some(question) = asked {
        let choice = answers.next().and_then(|number| question.choices.get(number.checked_sub(1)?));
        let choice = choice.ok_or_else(|| Error::Question(Box::new((*question).clone())))?;
        asked = send(Event::Answer(choice.parse_options.clone()));
    }
    // A workspace file brings its own settings and clocks, which stand unless others are given.
    if !fragment.is_empty() {
        send(Event::FollowLink(fragment));
    }
    let Arguments { market, price_clock: prices, news_clock: news, stamps, .. } = arguments;
    let clock = Clock { market, prices, stamps, news };
    if clock != Clock::default() {
        send(Event::SetClock { clock: clock.or(market.map(Clock::of).unwrap_or_default()), is_for_all: true });
    }
    arguments.tries.into_iter().for_each(|setup| drop(send(Event::CountTry(setup.into()))));
    send(Event::Export(ExportRequest { sheet: arguments.csv, runs_svms: arguments.svm }));
    Ok(tab)
}

pub fn run(arguments: Arguments) -> Result<Outcome, Error> {
    let (mut files, is_summary) = (Vec::new(), !arguments.json && arguments.csv.is_none());
    for path in &arguments.files {
        add_files(path, &mut files).map_err(|error| Error::File(path.clone(), error))?;
    }
    let tab = analyse(arguments, files)?;
    let state = &tab.state;
    if !state.open.unknown_grades.is_empty() {
        return Err(Error::Grades(state.open.unknown_grades.iter().map(|(_, word)| word.clone()).collect()));
    }
    if let Some(error) = &state.messages.error {
        return Err(error.clone().into());
    }
    if let Some(rejected) = &state.messages.rejected {
        return Err(Error::Refused(rejected.failures.iter().map(|(_, failure)| failure.clone()).collect()));
    }
    let ((symbols, failures), (_, content)) =
        state.requests.last_export.clone().zip(tab.downloads().pop()).ok_or(Error::NoPrices)?;
    if symbols == 0 {
        return Err(Error::Refused(failures));
    }
    let content = block_on(content.read())?;
    if is_summary {
        print(printable(&summary::of(&content).map_err(io::Error::from)?).as_bytes())?;
    } else {
        print(&content)?;
    }
    for sample in state.workspace.contents.files.iter().filter_map(|file| MadeUp::of_file(&file.name)) {
        warn(&sample.disclosure());
    }
    if failures.is_empty() {
        return Ok(Outcome::Done);
    }
    warn(&lines(&failures));
    Ok(Outcome::Partial)
}

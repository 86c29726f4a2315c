//! Prints the JSON report of some price files. It drives the same app as the page, with no screen.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use wickwise::analysis::scan::Now;
use wickwise::app::jobs::export::ExportRequest;
use wickwise::app::memory::{Device, Session, Tab};
use wickwise::app::transport::NativeBlob;
use wickwise::app::workspace::PreferenceChange;
use wickwise::app::{AppError, ChosenFile, Event, OpenMode, Screen};
use wickwise::clock::Clock;
use wickwise::experts::Grades;
use wickwise::export::Sheet;
use wickwise::import::{Bytes, Failure, Question, is_hidden};
use wickwise::series::Direction;
use wickwise::settings::{SettingError, Settings, Setup, Spelled};
use wickwise::setups::variants::Variants;
use wickwise::task::block_on;
use wickwise::words::name_key;

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(
        "Usage: report [--settings 'train=0.96&folds=1'] [--try SETUP]... [--answer N]... [--grade WORD=up]... [--market NAME] [--svm] [--csv NAME] FILE_OR_FOLDER...
  --settings  the settings, as in the page's link
  --try       a setup that was tried before, such as 'setup=hammer&hold=3'; the verdict allows for each
  --answer    the number of the choice to take at an import question; once for each question
  --grade     what an analyst's unknown grade means: up, hold or down
  --market    the market of all symbols, such as new_york, tokyo, futures, forex, broker or crypto
  --price-clock, --news-clock, --stamps
              the zone of the prices' stamps, that of the headlines' (or same), and whether stamps are the start or the end
  --svm       run the SVMs too
  --csv       print one table of the first symbol instead: patterns, bars, working, segments, scores, forecasts, classic,
              features or experts; or of all symbols: trades, today, pooled, together or study"
    )]
    Usage,
    #[error("“{1}” is not a value of {0}. docs/reference.md lists them.")]
    Value(&'static str, String),
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error("--try: {0}")]
    Try(String),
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

struct DiskFile {
    file: RefCell<File>,
    size: u64,
}

impl Bytes for DiskFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.borrow_mut();
        file.seek(SeekFrom::Start(offset))?;
        file.read(buffer)
    }
}

fn add_files(path: &Path, files: &mut Vec<ChosenFile>) -> io::Result<()> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if path.is_dir() {
        let mut children = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        children.sort();
        return children.iter().filter(|child| !is_hidden(&name(child))).try_for_each(|child| add_files(child, files));
    }
    let file = File::open(path)?;
    let bytes = DiskFile { size: file.metadata()?.len(), file: RefCell::new(file) };
    files.push(ChosenFile::new(&name(path), NativeBlob::of(bytes)));
    Ok(())
}

#[derive(Default)]
struct Arguments {
    settings: Settings,
    tries: Vec<Setup>,
    answers: Vec<usize>,
    grades: Vec<(String, Direction)>,
    clock: Clock,
    export: ExportRequest,
    files: Vec<ChosenFile>,
}

fn spelled<T: Spelled>(option: &'static str, text: String) -> Result<T, Error> {
    T::read(&text).ok_or(Error::Value(option, text))
}

fn arguments() -> Result<Arguments, Error> {
    let (mut read, mut arguments) = (Arguments::default(), std::env::args_os().skip(1));
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().and_then(|value| value.into_string().ok()).ok_or(Error::Usage);
        match argument.to_str() {
            Some("--settings") => read.settings = Settings::from_fragment(&value()?)?,
            Some("--try") => {
                let setup = Settings::from_fragment(&value()?)?.to_setup();
                Variants::of(&setup).map_err(|error| Error::Try(error.placed_in(&setup.text)))?;
                read.tries.push(setup);
            }
            Some("--answer") => read.answers.push(value()?.parse().map_err(|_| Error::Usage)?),
            Some("--csv") => {
                let name = value()?;
                read.export.sheet =
                    Some(Sheet::ALL.into_iter().find(|sheet| sheet.names().0 == name).ok_or(Error::Usage)?);
            }
            Some("--market") => read.clock.market = Some(spelled("--market", value()?)?),
            Some("--price-clock") => read.clock.prices = Some(spelled("--price-clock", value()?)?),
            Some("--news-clock") => read.clock.news = Some(spelled("--news-clock", value()?)?),
            Some("--stamps") => read.clock.stamps = Some(spelled("--stamps", value()?)?),
            Some("--svm") => read.export.runs_svms = true,
            Some("--grade") => {
                let value = value()?;
                let (word, meaning) = value.rsplit_once('=').ok_or(Error::Usage)?;
                read.grades.push((name_key(word), Grades::default().call(meaning).ok_or(Error::Usage)?));
            }
            Some(option) if option.starts_with("--") => return Err(Error::Usage),
            _ => add_files(argument.as_ref(), &mut read.files).map_err(|error| Error::File(argument.into(), error))?,
        }
    }
    if read.files.is_empty() { Err(Error::Usage) } else { Ok(read) }
}

fn run() -> Result<(), Error> {
    let Arguments { settings, tries, answers, grades, clock, export, files } = arguments()?;
    let now = jiff::Timestamp::now().as_millisecond() as f64;
    let session = Session { fragment: settings.changes().join("&"), ..Session::default() };
    let mut tab = Tab::open(&Device::new(Now { utc: now, local: now }), session, Screen::absent());
    let mut send = |event: Event| {
        tab.send(event);
        tab.run();
        tab.state.opening.as_ref().and_then(|opening| opening.question.clone())
    };

    send(Event::ChangePreference(PreferenceChange::GradeMeanings(grades)));
    let (mut asked, mut answers) = (send(Event::opening(files, OpenMode::Replace)), answers.into_iter());
    while let Some(question) = asked {
        let choice = answers.next().and_then(|number| question.choices.get(number.checked_sub(1)?));
        let choice = choice.ok_or_else(|| Error::Question(Box::new((*question).clone())))?;
        asked = send(Event::Answer(choice.parse_options.clone()));
    }
    // A workspace file brings its own settings and clocks, which stand unless others are given.
    if settings != Settings::default() {
        send(Event::FollowLink(settings.changes().join("&")));
    }
    if clock != Clock::default() {
        send(Event::SetClock { clock: clock.or(clock.market.map(Clock::of).unwrap_or_default()), is_for_all: true });
    }
    tries.into_iter().for_each(|setup| drop(send(Event::CountTry(setup.into()))));
    send(Event::Export(export));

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
    if !failures.is_empty() {
        eprintln!("{}", lines(&failures));
    }
    Ok(io::stdout().write_all(&block_on(content.read())?)?)
}

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

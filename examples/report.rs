//! Prints the JSON report of some price files, as the page would export it.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;

use wickwise::analysis::report::Report;
use wickwise::analysis::{Analysis, Recipe};
use wickwise::import::{Bytes, Imported, Input, Options, import, is_hidden};
use wickwise::job::{Progress, block_on};
use wickwise::series::time;
use wickwise::settings::{Declared, Settings};

const USAGE: &str = "Usage: report [--settings 'train=0.96&folds=1'] [--answer N]... FILE_OR_FOLDER...
  --settings  the settings, as in the page's link
  --answer    the number of the choice to take at an import question; once for each question";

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

fn add_inputs(path: &Path, inputs: &mut Vec<Input>) -> io::Result<()> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if path.is_dir() {
        let mut children = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        children.sort();
        return children
            .iter()
            .filter(|child| !is_hidden(&name(child)))
            .try_for_each(|child| add_inputs(child, inputs));
    }
    let file = File::open(path)?;
    inputs.push(Input::new(&name(path), DiskFile { size: file.metadata()?.len(), file: RefCell::new(file) }));
    Ok(())
}

async fn import_answering(inputs: &[Input], answers: &[usize]) -> Result<Imported, String> {
    let today = time::civil(jiff::Timestamp::now().as_millisecond() as f64);
    let mut options = Options { this_year: today.year(), ..Options::default() };
    loop {
        let question = match import(inputs, &options, &Progress::default()).await {
            Ok(imported) => return Ok(imported),
            Err(question) => question,
        };
        let choice = answers.get(options.answers.len()).and_then(|number| question.choices.get(number.checked_sub(1)?));
        let choice = choice.ok_or_else(|| format!("{question}\nChoose with --answer N."))?;
        options.answers.push(question.answer(choice.reading.clone()));
    }
}

async fn run() -> Result<(), String> {
    let (mut settings, mut answers, mut inputs) = (Settings::default(), Vec::new(), Vec::new());
    let mut arguments = std::env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().and_then(|value| value.into_string().ok()).ok_or(USAGE);
        match argument.to_str() {
            Some("--settings") => settings = Settings::from_fragment(&value()?).map_err(|error| error.to_string())?,
            Some("--answer") => answers.push(value()?.parse().map_err(|_| USAGE)?),
            Some(option) if option.starts_with("--") => return Err(USAGE.into()),
            _ => add_inputs(argument.as_ref(), &mut inputs)
                .map_err(|error| format!("{}: {error}", argument.display()))?,
        }
    }
    if inputs.is_empty() {
        return Err(USAGE.into());
    }

    let Imported { sources, failures, .. } = import_answering(&inputs, &answers).await?;
    let mut report = Report::new(settings, failures);
    for source in sources {
        let origin = source.about.origin.clone();
        let analysis = Analysis::new(Rc::new(source), &Recipe::new(&settings, &[])).map(Rc::new);
        report.add(&origin.path, analysis, &Progress::default()).await;
    }
    let failures = report.failures.iter().map(|failure| &*failure.message).collect::<Vec<_>>().join("\n");
    if report.symbols.is_empty() {
        return Err(failures);
    }
    if !failures.is_empty() {
        eprintln!("{failures}");
    }
    io::stdout().write_all(&report.to_json()).map_err(|error| error.to_string())
}

fn main() -> ExitCode {
    block_on(run()).map_or_else(
        |message| {
            eprintln!("{message}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

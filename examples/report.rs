//! Prints the JSON report of some price files, as the page would export it.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;

use wickwise::analysis::report::Report;
use wickwise::analysis::{Analysis, ArticlesAndRatings, Preprocessing};
use wickwise::dated::Dated;
use wickwise::export::{Sheet, csv};
use wickwise::import::{Bytes, ImportOptions, Imported, Input, import, is_hidden};
use wickwise::news::lexicon::TermList;
use wickwise::series::time;
use wickwise::settings::Settings;
use wickwise::task::{Progress, block_on};
use wickwise::words::name_key;

const USAGE: &str =
    "Usage: report [--settings 'train=0.96&folds=1'] [--answer N]... [--grade WORD=up]... [--svm] [--csv NAME] FILE_OR_FOLDER...
  --settings  the settings, as in the page's link
  --answer    the number of the choice to take at an import question; once for each question
  --grade     what an analyst's unknown grade means: up, hold or down
  --svm       run the SVMs too
  --csv       print one table of the first symbol instead: patterns, bars, scores, forecasts, classic, features or experts";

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
    let mut options = ImportOptions { this_year: today.year(), ..ImportOptions::default() };
    loop {
        let question = match import(inputs, &options, &Progress::default()).await {
            Ok(imported) => return Ok(imported),
            Err(question) => question,
        };
        let choice = answers.get(options.answers.len()).and_then(|number| question.choices.get(number.checked_sub(1)?));
        let choice = choice.ok_or_else(|| format!("{question}\nChoose with --answer N."))?;
        options.answers.push(question.answer(choice.parse_options.clone()));
    }
}

async fn run() -> Result<(), String> {
    let (mut settings, mut answers, mut inputs) = (Settings::default(), Vec::new(), Vec::new());
    let (mut evidence, mut runs_svms, mut sheet) = (ArticlesAndRatings::default(), false, None);
    let mut arguments = std::env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().and_then(|value| value.into_string().ok()).ok_or(USAGE);
        match argument.to_str() {
            Some("--settings") => settings = Settings::from_fragment(&value()?).map_err(|error| error.to_string())?,
            Some("--answer") => answers.push(value()?.parse().map_err(|_| USAGE)?),
            Some("--csv") => {
                let name = value()?;
                sheet = Some(Sheet::ALL.into_iter().find(|sheet| sheet.names().0 == name).ok_or(USAGE)?);
            }
            Some("--svm") => runs_svms = true,
            Some("--grade") => {
                let (value, grades) = (value()?, &mut evidence.preferences.grades);
                let (word, call) = value
                    .rsplit_once('=')
                    .and_then(|(word, meaning)| Some((word, grades.call(meaning)?)))
                    .ok_or(USAGE)?;
                grades.answer(&name_key(word), call);
            }
            Some(option) if option.starts_with("--") => return Err(USAGE.into()),
            _ => add_inputs(argument.as_ref(), &mut inputs)
                .map_err(|error| format!("{}: {error}", argument.display()))?,
        }
    }
    if inputs.is_empty() {
        return Err(USAGE.into());
    }

    let Imported { sources, articles, ratings, terms, failures, .. } = import_answering(&inputs, &answers).await?;
    (evidence.articles, evidence.ratings) = (Rc::new(Dated::merged(articles)), Rc::new(Dated::merged(ratings)));
    let unknown = evidence.preferences.grades.unknown(evidence.ratings.rows.iter().map(|rating| &*rating.grade));
    if !unknown.is_empty() {
        return Err(format!(
            "What do these grades mean: {}?\nSay with --grade 'WORD=up', hold or down.",
            unknown.into_iter().map(|(_, word)| word).collect::<Vec<_>>().join(", ")
        ));
    }
    if sources.is_empty() && failures.is_empty() {
        return Err("These files hold no prices. Give a price file too.".into());
    }
    let mut report = Report::new(settings, failures, &evidence);

    evidence.preferences.terms = TermList::from_terms(&terms);
    let evidence = Rc::new(evidence);
    for source in sources {
        let origin = source.about.origin.clone();
        let analysis = Analysis::new(Rc::new(source), &Preprocessing::new(&settings, &[])).map(Rc::new);
        if let Ok(analysis) = &analysis {
            analysis.set_articles_and_ratings(evidence.clone());
            let mut slow = Vec::new();
            while runs_svms
                && let Some(run) = analysis.run_slow(slow.len(), &(&settings).into(), &Progress::default()).await
            {
                slow.push(run);
            }
            analysis.set_precomputed(slow);
            if let Some(sheet) = sheet {
                return print(
                    &csv(sheet, analysis, &settings, &Progress::default()).await.map_err(|error| error.to_string())?,
                );
            }
        }
        report.add(&origin.path, analysis, &Progress::default()).await;
    }
    let failures = report.failures.iter().map(|failure| &*failure.message).collect::<Vec<_>>().join("\n");
    if report.symbols.is_empty() {
        return Err(failures);
    }
    if !failures.is_empty() {
        eprintln!("{failures}");
    }
    print(&report.into_json().await)
}

fn print(bytes: &[u8]) -> Result<(), String> {
    io::stdout().write_all(bytes).map_err(|error| error.to_string())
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

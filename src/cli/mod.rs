//! The `wickwise` command. Results go to standard output, and progress and problems to standard error.

mod collect;
mod files;
mod report;
mod summary;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const EXAMPLES: &str = "Examples:
  wickwise report AAPL.csv
  wickwise report --json prices/ > report.json
  wickwise collect portfolio.toml --out collected --every 15m

Exit codes: 0 done, 1 failed, 2 wrong usage, 3 done except for some files or feeds.";

/// Candlestick patterns, scored and tested against chance.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
enum Command {
    Report(Box<report::Arguments>),
    Collect(collect::Arguments),
}

/// How much of its work a command did.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Done = 0,
    Failed = 1,
    Partial = 3,
}

pub fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Report(arguments) => report::run(*arguments).map_err(|error| error.to_string()),
        Command::Collect(arguments) => collect::run(&arguments).map_err(|error| error.to_string()),
    };
    let failed = |message: String| {
        warn(&message);
        Outcome::Failed
    };
    ExitCode::from(outcome.unwrap_or_else(failed) as u8)
}

/// Text from a file or a feed must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', "\u{fffd}")
}

fn warn(message: &str) {
    writeln!(io::stderr(), "{}", printable(message)).ok();
}

/// A reader that has seen enough, as `head` has, is no failure.
fn print(bytes: &[u8]) -> io::Result<()> {
    let mut output = io::stdout();
    let written = output.write_all(bytes).and_then(|()| output.flush());
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

const PROGRESS_STEPS: f64 = 1000.0;

/// It is drawn only on a terminal, and goes when it is dropped.
fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {wide_msg}").expect("the template is valid");
    ProgressBar::new(PROGRESS_STEPS as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}

fn show_progress(bar: &ProgressBar, share: f64) {
    bar.set_position((share * PROGRESS_STEPS) as u64);
}

//! `wickwise collect`.

use std::path::PathBuf;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use super::{Outcome, print, printable, progress_bar, show_progress, warn};
use crate::collect::{Collector, Error, Harvest, Notice, Portfolio, Tally};
use crate::words::{counted, signed};

const EXAMPLES: &str = "Examples:
  wickwise collect portfolio.toml --out collected
  wickwise collect portfolio.toml --out collected --every 15m

The smallest portfolio:
  symbols = [\"AAPL\", \"MSFT\"]
  feeds = [\"https://example.org/rss?s={symbol}\"]";

/// Gathers a portfolio's news and prices, into CSV files that the page opens.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A TOML file of symbols, their companies' names and feeds
    portfolio: PathBuf,
    /// The folder to add to. It is made if need be
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    /// Keep going, with a round every so often, such as 15m or 2h
    #[arg(long, value_name = "PERIOD", value_parser = period)]
    every: Option<Duration>,
    /// Follow no links, and keep neither summaries nor articles, as for a folder that is published
    #[arg(long)]
    headlines_only: bool,
}

fn period(text: &str) -> Result<Duration, &'static str> {
    let period = text.parse::<SignedDuration>().ok().filter(|period| period.as_secs() >= 1);
    period.map(SignedDuration::unsigned_abs).ok_or("give a second or more, such as 90s, 15m or 2h")
}

pub fn run(arguments: &Arguments) -> Result<Outcome, Error> {
    let portfolio = Portfolio::read(&arguments.portfolio)?;
    let mut collector = Collector::new(portfolio, &arguments.out, arguments.headlines_only)?;
    loop {
        let (start, bar) = (Timestamp::now(), progress_bar());
        let harvest = collector.round(&mut |notice| match notice {
            Notice::Fetching { share, address } => {
                show_progress(&bar, share);
                bar.set_message(printable(address));
            }
            Notice::Problem(text) => bar.suspend(|| warn(&text)),
        })?;
        drop(bar);
        print(votes(start, &harvest).as_bytes()).map_err(|error| Error::File("Standard output".into(), error))?;
        let Some(period) = arguments.every else {
            return Ok(match harvest {
                Harvest { failed: 0, .. } => Outcome::Done,
                Harvest { fetched: 0, .. } => Outcome::Failed,
                _ => Outcome::Partial,
            });
        };
        std::thread::sleep(period.saturating_sub(Timestamp::now().duration_since(start).unsigned_abs()));
    }
}

/// Each symbol's votes among the stories that this round has found.
fn votes(start: Timestamp, harvest: &Harvest) -> String {
    let width = harvest.symbols.iter().map(|(symbol, _)| symbol.len()).max().unwrap_or(0);
    let line = |(symbol, Tally { stories, positive, negative, vote, new_bars }): &(String, Tally)| {
        let bars = new_bars.map(|bars| format!("  {}", counted(bars, "new bar"))).unwrap_or_default();
        let vote = signed((*vote).into(), 0);
        format!(
            "{symbol:width$}  {stories:>3} new  {positive:>3} positive  {negative:>3} negative  vote {vote:>4}{bars}\n"
        )
    };
    format!("{start:.0}\n{}", harvest.symbols.iter().map(line).collect::<String>())
}

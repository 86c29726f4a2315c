//! The JSON report's main answers, as text to read.

use serde::Deserialize;

use crate::evaluate::leaderboard::Verdict as ForecastVerdict;
use crate::evaluate::survival::Survival;
use crate::forecast::ForecasterId;
use crate::series::Direction;
use crate::setups::verdict::{Figures, Judgement, Verdict};
use crate::words::{counted, fixed, grouped, percent, signed};

const ROWS_SHOWN: usize = 10;

#[derive(Deserialize)]
struct Report {
    symbols: Vec<Symbol>,
    study: Option<Study>,
    pooled: Option<Vec<Traded>>,
    setup: Option<Setup>,
    today: Vec<Day>,
}

#[derive(Deserialize)]
struct Symbol {
    symbol: String,
    bars: usize,
    first: Bar,
    last: Bar,
    notes: Vec<Note>,
    mining_refused: Option<String>,
    patterns: Vec<Pattern>,
    traded: Vec<Traded>,
    forecasters: Vec<Forecaster>,
    forecast: Forecast,
    range: Option<Range>,
}

#[derive(Deserialize)]
struct Bar {
    time: String,
}

#[derive(Deserialize)]
struct Note {
    text: String,
}

#[derive(Deserialize)]
struct Pattern {
    pattern: String,
    trend: Direction,
    pacc: Option<f64>,
    weighted_pacc: Option<f64>,
    live_seen: u32,
    live_hits: u32,
}

#[derive(Deserialize)]
struct Traded {
    pattern: String,
    side: String,
    #[serde(flatten)]
    judgement: Judgement,
}

#[derive(Deserialize)]
struct Forecaster {
    id: ForecasterId,
    hits: u32,
    misses: u32,
    beats_baseline: bool,
    survival: Option<Survival>,
}

#[derive(Deserialize)]
struct Forecast {
    verdict: ForecastVerdict,
}

#[derive(Deserialize)]
struct Study {
    forecasters: Vec<Forecaster>,
}

#[derive(Deserialize)]
struct Range {
    low: f64,
    high: f64,
    coverage: Option<f64>,
}

#[derive(Deserialize)]
struct Setup {
    best: usize,
    family: usize,
    may_know_future: bool,
    variants: Vec<Variant>,
}

#[derive(Deserialize)]
struct Variant {
    text: String,
    #[serde(flatten)]
    judgement: Judgement,
}

#[derive(Deserialize)]
struct Day {
    symbol: String,
    list: Vec<Sighting>,
}

#[derive(Deserialize)]
struct Sighting {
    name: String,
    verdict: Verdict,
}

fn share(hits: u32, seen: u32) -> String {
    format!("{} of {}", percent((seen > 0).then(|| f64::from(hits) / f64::from(seen)), 1), grouped(seen as usize))
}

fn winners(forecasters: &[Forecaster]) -> impl Iterator<Item = String> {
    forecasters.iter().filter(|forecaster| forecaster.beats_baseline).map(|winner| {
        let traded = match winner.survival {
            Some(Survival::Survives) => "and survives the next open and costs",
            Some(Survival::Untestable) | None => "but cannot be tested as a trade",
            Some(_) => "but does not survive the next open and costs",
        };
        format!(
            "  {} beats the baseline, {traded}: right on {}.",
            winner.id,
            share(winner.hits, winner.hits + winner.misses)
        )
    })
}

fn findings(patterns: &[Traded]) -> impl Iterator<Item = String> {
    let line =
        |Traded { pattern, side, judgement }: &Traded| format!("  {pattern}, traded {side}: {}.", judgement.words());
    let more = (patterns.len() > ROWS_SHOWN).then(|| format!("  And {} more.", grouped(patterns.len() - ROWS_SHOWN)));
    patterns.iter().take(ROWS_SHOWN).map(line).chain(more)
}

impl Symbol {
    fn describe(&self, lines: &mut Vec<String>) {
        let [first, last] = [&self.first, &self.last].map(|bar| bar.time.split("T00:00:00").next().unwrap_or_default());
        lines.push(format!("{}: {}, {first} to {last}", self.symbol, counted(self.bars, "bar"),));
        lines.extend(self.notes.iter().take(ROWS_SHOWN).map(|note| format!("  Note: {}", note.text)));
        lines.extend(self.mining_refused.iter().map(|reason| format!("  {reason}")));
        lines.extend(self.patterns.first().map(|best| {
            format!(
                "  The best record is {} → {}: PACC {}, weighted PACC {}. Once it had formed, it came true {}.",
                best.pattern,
                best.trend.word(),
                fixed(best.pacc, 2),
                fixed(best.weighted_pacc, 2),
                share(best.live_hits, best.live_seen)
            )
        }));
        lines.push(match self.traded.len() {
            0 => "  No pattern is a finding.".into(),
            count => format!("  {}, each tested as a trade:", counted(count, "finding")),
        });
        lines.extend(findings(&self.traded).map(|line| format!("  {line}")));
        match self.forecast.verdict {
            ForecastVerdict::TooFewBars { .. } => lines.push("  There are too few bars to judge a forecast.".into()),
            ForecastVerdict::NoEdge => lines.push("  No forecaster beats the baseline.".into()),
            ForecastVerdict::Edge { .. } => lines.extend(winners(&self.forecasters)),
        }
        lines.extend(self.range.iter().map(|Range { low, high, coverage }| {
            let decimals = (4.0 - high.abs().log10()).clamp(2.0, 10.0) as usize;
            let held = coverage.map(|share| format!(" Such ranges held {} of the time.", percent(share, 0)));
            format!(
                "  The likely range is {} to {}.{}",
                fixed(*low, decimals),
                fixed(*high, decimals),
                held.unwrap_or_default()
            )
        }));
        lines.push(String::new());
    }
}

impl Setup {
    fn describe(&self, lines: &mut Vec<String>) {
        let (best, family) = (&self.variants[self.best], counted(self.family, "variant"));
        lines.push(format!("The setup {}: {}, allowing for {family}.", best.text, best.judgement.words()));
        for (part, figures) in [("Training", Some(best.judgement.train)), ("Test", best.judgement.test)] {
            let Some(Figures { trades, mean_return: Some(own), base_return: Some(base), .. }) = figures else {
                continue;
            };
            let [own, base] = [own, base].map(|share| signed(100.0 * share, 2));
            lines.push(format!(
                "  {part} part: {} at {own}% before costs, against {base}% after any bar.",
                counted(trades as usize, "trade")
            ));
        }
        lines.extend(
            self.may_know_future.then(|| "  This is too good to be true: its column may know the future.".into()),
        );
        lines.push(String::new());
    }
}

pub fn of(json: &[u8]) -> serde_json::Result<String> {
    let (Report { symbols, study, pooled, setup, today }, mut lines) = (serde_json::from_slice(json)?, Vec::new());
    symbols.iter().for_each(|symbol| symbol.describe(&mut lines));
    if let Some((study, mut pooled)) = study.zip(pooled) {
        lines.push(format!(
            "All {} (among so many, some look good on their own by luck)",
            counted(symbols.len(), "symbol")
        ));
        let tested = counted(pooled.len(), "pattern");
        pooled.retain(|pattern| pattern.judgement.verdict > Verdict::Chance);
        lines.push(format!("  Of {tested}, {} passed the test across the market.", grouped(pooled.len())));
        lines.extend(findings(&pooled).map(|line| format!("  {line}")));
        let winners: Vec<String> = winners(&study.forecasters).collect();
        lines.extend(
            winners.is_empty().then(|| "  No forecaster beats the baseline.".into()).into_iter().chain(winners),
        );
        lines.push(String::new());
    }
    setup.iter().for_each(|setup| setup.describe(&mut lines));

    let sightings = || today.iter().flat_map(|day| day.list.iter().map(move |sighting| (&day.symbol, sighting)));
    let confirmed = || sightings().filter(|(_, sighting)| sighting.verdict >= Verdict::Real);
    lines.push(format!(
        "Just formed: {}, {} with a confirmed edge.",
        counted(sightings().count(), "signal"),
        confirmed().count()
    ));
    lines.extend(
        confirmed().map(|(symbol, Sighting { name, verdict })| format!("  {symbol}: {name}, {}.", verdict.words())),
    );
    Ok(lines.join("\n") + "\n")
}

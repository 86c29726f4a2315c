//! The figures of one variant: against its comparisons, through its funnel, on the way, and by year and symbol.

use yew::prelude::*;

use crate::analysis::setup::{FunnelStep, VariantResult};
use crate::app::State;
use crate::app::jobs::setup_test::SetupOutcome;
use crate::chart::plot::{Axis, Mark, Plot, Tone, Unit};
use crate::series::time;
use crate::setups::returns::{Comparison, LEAST_SYMBOLS};
use crate::setups::summary::{CurvePoint, Record, Summary};
use crate::setups::verdict::Figures;
use crate::ui::parts::figures::{count, facts, gain, meter, rate_text};
use crate::ui::parts::traded::return_text;
use crate::ui::parts::{first_row, pager, remark, section, table, turn_page};
use crate::ui::store::Store;
use crate::words::{percent, probability};

use super::forecaster::figure;

const ROWS_AT_ONCE: usize = 8;

pub fn view(outcome: &SetupOutcome, state: &State, store: &Store) -> Html {
    let (summary, variant) = (&outcome.summary, outcome.variant());
    let span = if outcome.result.uses_test_part { "both parts" } else { "the training part" };
    let funnel = section(&format!("Funnel, in {span}"), funnel(&outcome.funnel));
    if summary.record.wins.seen == 0 {
        return funnel;
    }
    let years: Vec<_> = summary.years.iter().rev().map(|(year, record)| (year.to_string(), *record)).collect();
    html! {
        <>
            {section("Against chance", comparisons(variant, outcome.result.symbols))}
            <div class="split" id="setup-figures">
                {funnel}
                {section(&format!("The trades of {span}"), record(summary, variant))}
                {section("The average path", path(summary, state))}
                {section("Equity after costs", equity(&summary.curve, state))}
                {section("By year", records("Year", "setup-years", &years, state, store))}
                { for (outcome.result.symbols > 1).then(|| section("By symbol", records("Symbol", "setup-symbols", &summary.symbols, state, store))) }
            </div>
        </>
    }
}

fn comparisons(variant: &VariantResult, symbols: usize) -> Html {
    let parts = [("Training", Some(variant.judgement.train)), ("Test", variant.judgement.test)];
    let row = |((part, figures), comparison): ((&str, Option<Figures>), Comparison)| {
        let (lead, p_value) = figures?.of(comparison);
        let (lead, other) = (lead?, if comparison == Comparison::AnyBar { "any bar" } else { "the same day" });
        let [low, high] = lead.interval().map(return_text);
        let lead_text = format!("{} ({low} to {high})", return_text(lead.value()));
        let cells = [
            format!("{part}, against {other}"),
            count(lead.trades),
            return_text(lead.own),
            return_text(lead.base),
            lead_text,
            probability(p_value),
        ];
        Some(cells.map(Html::from).into())
    };
    let rows = parts.into_iter().flat_map(|part| Comparison::ALL.map(|comparison| (part, comparison))).filter_map(row);
    let fills = " Here a trade that touches its stop or target leaves at that bar's close, since fills at the level flatter calm bars.";
    let days = format!(
        " With {LEAST_SYMBOLS} symbols or more, trades are also compared with all symbols on the same day, which finds far smaller edges."
    );
    html! {
        <>
            <div id="comparisons">{table("Comparisons", &["Part", "Trades", "Yours", "Theirs", "Lead, with a 95% interval", "p-value"], rows)}</div>
            {remark(format!(
                "Mean returns before costs. An interval stands alone, but a p-value allows for all your tries.{}{}",
                if variant.rules.has_levels() { fills } else { "" },
                if symbols < LEAST_SYMBOLS { &days } else { "" },
            ))}
        </>
    }
}

fn funnel(steps: &[FunnelStep]) -> Html {
    let most = f64::from(steps.first().map_or(1, |step| step.trades.max(1)));
    let row = |(place, step): (usize, &FunnelStep)| {
        let condition = html! { <code>{if place > 0 { "and " } else { "" }}{&step.condition}</code> };
        vec![
            condition,
            meter(f64::from(step.trades) / most, count(step.trades), "weighted-score"),
            return_text(step.mean_return).into(),
        ]
    };
    html! { <div id="funnel">{table("Funnel", &["Condition", "Trades left", "Mean before costs"], steps.iter().enumerate().map(row))}</div> }
}

fn record(summary: &Summary, variant: &VariantResult) -> Html {
    let record = &summary.record;
    let endings = summary.endings.map(|trades| percent(f64::from(trades) / f64::from(record.wins.seen), 0)).join(" · ");
    let figures = [
        ("Mean return after costs", return_text(record.mean())),
        ("Win rate after costs", rate_text(record.wins, 0)),
        ("Mean win · mean loss", format!("{} · {}", return_text(record.mean_win()), return_text(record.mean_loss()))),
        ("Worst · best point on the way", format!("{} · {}", return_text(summary.worst), return_text(summary.best))),
    ];
    let endings = variant.rules.has_levels().then_some(("Left at stop · target · time", endings));
    facts(figures.into_iter().chain(endings).map(|(label, figure)| (label.into(), figure.into())).collect())
}

fn path(summary: &Summary, state: &State) -> Html {
    let points = std::iter::once(0.0)
        .chain(summary.path.iter().copied())
        .zip(0..)
        .map(|(mean, bars): (f64, u32)| (bars.into(), mean));
    let end = summary.path.len() as f64;
    let labels = [0.0, (end / 2.0).floor(), end].map(|bars| (bars, bars.to_string())).into();
    let plot = Plot {
        x: Axis { labels, ..Axis::new("Bars after the signal", Unit::Number, &[]) },
        y: Axis::new("Mean return", Unit::Percent, &[0.0]),
        marks: vec![Mark::Guide(vec![(0.0, 0.0), (end, 0.0)]), Mark::Line(points.collect(), Tone::Accent)],
    };
    figure(
        plot,
        "The mean return at each close after the entry",
        "From the entry, before costs. A trade that has left keeps its result.".into(),
        state,
    )
}

fn equity(curve: &[CurvePoint], state: &State) -> Html {
    let (Some(first), Some(last)) = (curve.first(), curve.last()) else { return Html::default() };
    let line = |value: fn(&CurvePoint) -> f64| curve.iter().map(|point| (point.time, value(point) - 1.0)).collect();
    let labels =
        [first.time, (first.time + last.time) / 2.0, last.time].map(|time| (time, time::date_text(time))).into();
    let plot = Plot {
        x: Axis { labels, ..Axis::new("", Unit::Number, &[]) },
        y: Axis::new("Gain", Unit::Percent, &[0.0]),
        marks: vec![Mark::Guide(line(|point| point.holding)), Mark::Line(line(|point| point.trading), Tone::Accent)],
    };
    let caption = format!(
        "Trading it: {}. Holding, the thin line: {}. Here alone each symbol takes one position at a time, with an equal share of the money.",
        gain(last.trading - 1.0, 1),
        gain(last.holding - 1.0, 1)
    );
    figure(plot, "The equity of trading the setup, and of holding", caption, state)
}

fn records(heading: &str, name: &'static str, records: &[(String, Record)], state: &State, store: &Store) -> Html {
    let first = first_row(name, records.len(), state);
    let row = |(label, record): &(String, Record)| {
        let label = html! { <span class="name" title={label.clone()}>{label}</span> };
        vec![
            label,
            count(record.wins.seen).into(),
            percent(record.wins.share(), 0).into(),
            return_text(record.mean()).into(),
        ]
    };
    html! {
        <div class="block" id={name}>
            {table(&format!("By {}", heading.to_lowercase()), &[heading, "Trades", "Wins", "Mean after costs"], records[first..].iter().take(ROWS_AT_ONCE).map(row))}
            {pager(first, ROWS_AT_ONCE, records.len(), turn_page(name, store))}
        </div>
    }
}

//! One forecaster in detail: calibration, confusion matrix, accuracy over time, and the backtest.

use yew::prelude::*;

use super::learned;
use crate::app::{State, jobs};
use crate::chart::plot::{Axis, Dot, Mark, Plot, Tone, Unit};
use crate::evaluate::backtest::Backtest;
use crate::evaluate::leaderboard::{Leaderboard, Standing};
use crate::evaluate::scores::Confusion;
use crate::evaluate::walk::ProbabilityBin;
use crate::forecast::{BASELINE, Family};
use crate::series::{Direction, time};
use crate::settings::Setting;
use crate::stats::Rate;
use crate::ui::parts::control::control;
use crate::ui::parts::figures::{count, gain};
use crate::ui::parts::plot::PlotView;
use crate::ui::parts::{glyph, outcome, reasons, remark, section, table};
use crate::ui::store::Store;
use crate::words::{fixed, left_out, percent};

/// The chosen one.
pub fn view(state: &State, store: &Store) -> Html {
    let content =
        state.jobs.output::<jobs::Forecasts>().as_deref().map(|board| match board.standing(state.forecaster()) {
            Some(standing) => details(standing, board, state, store),
            None if state.forecaster().is_svm() => learned::status(board, state, store),
            None if state.forecaster().family() == Family::News => {
                remark("The news forecasters need headlines on these bars.")
            }
            None => remark("The selected forecaster could not be run on these bars."),
        });
    html! { <section class="block" id="forecaster">{outcome::<jobs::Forecasts>(state, "Testing the forecasters…", content)}</section> }
}

fn details(standing: &Standing, board: &Leaderboard, state: &State, store: &Store) -> Html {
    let next = &standing.next;
    html! {
        <>
            <h2>{&standing.name}</h2>
            {remark(standing.rule.clone())}
            {section("Its next call", html! { <div class="call"><p>{glyph::trend(next.call.direction)}{reasons::window(next)}</p><p>{reasons::why(standing.id, next)}</p></div> })}
            if standing.accuracy().seen > 0 {
                {section("Hits and misses", confusion(standing))}
                {section("Backtest", backtest(standing, board, state, store))}
                {section("Accuracy over time", over_time(standing, board, state))}
            } else {
                {remark("It made no call in the test part that a move followed.")}
            }
            if !standing.calibration.is_empty() { {section("Calibration", calibration(&standing.calibration, state))} }
            {learned::view(standing, state)}
        </>
    }
}

pub fn figure(plot: Plot, label: &'static str, caption: String, state: &State) -> Html {
    html! { <><PlotView {plot} palette={state.screen.palette} description={label} />{remark(caption)}</> }
}

/// An axis from a bar to the last, labelled with dates.
pub fn dates(first: usize, state: &State) -> Axis {
    let (first, last) = (first.min(state.bar_count().max(1) - 1), state.bar_count().max(1) - 1);
    let labels = state.screen.shown.iter().flat_map(|shown| {
        [first, (first + last) / 2, last].map(|bar| (bar as f64, time::date_text(shown.bars.time(bar))))
    });
    Axis { labels: labels.collect(), ..Axis::new("", Unit::Number, &[first as f64, last as f64]) }
}

fn calibration(bins: &[ProbabilityBin], state: &State) -> Html {
    let total = bins.iter().fold(Rate::default(), |total, bin| total + bin.right);
    let dot = |bin: &ProbabilityBin| {
        let (seen, share) = (f64::from(bin.right.seen), bin.right.share().unwrap_or(0.0));
        Dot {
            at: (bin.probability_sum / seen, share),
            radius: 2.0 + 8.0 * (seen / f64::from(total.seen)).sqrt(),
            tone: Tone::Accent,
            is_ring: false,
            key: 0,
        }
    };
    let marks = vec![Mark::Guide(vec![(0.4, 0.4), (1.0, 1.0)]), Mark::Dots(bins.iter().map(dot).collect())];
    let claimed = bins.iter().map(|bin| bin.probability_sum).sum::<f64>() / f64::from(total.seen);
    let caption = format!(
        "It claimed {} on average and was right {} of the time. Honest claims lie on the line; a larger dot is more calls.",
        percent(claimed, 1),
        percent(total.share(), 1)
    );
    figure(
        Plot { x: Axis::new("Claimed", Unit::Percent, &[]), y: Axis::new("Came true", Unit::Percent, &[]), marks },
        "Calibration",
        caption,
        state,
    )
}

fn over_time(standing: &Standing, board: &Leaderboard, state: &State) -> Html {
    let half_period =
        state.bar_count().saturating_sub(state.train_bars()) as f64 / standing.by_period.len().max(1) as f64 / 2.0;
    let line = |standing: &Standing| {
        standing
            .by_period
            .iter()
            .filter_map(|&(bar, rate)| Some((f64::from(bar) + half_period, rate.share()?)))
            .collect::<Vec<_>>()
    };
    let band =
        standing.by_period.iter().filter_map(|&(bar, rate)| Some((f64::from(bar) + half_period, rate.interval()?)));
    let mut marks = vec![Mark::Band(band.collect(), Tone::Accent)];
    marks.extend(board.standing(BASELINE).map(|baseline| Mark::Guide(line(baseline))));
    marks.push(Mark::Line(line(standing), Tone::Accent));
    let folds: Vec<String> = standing.by_fold.iter().map(|rate| percent(rate.share(), 0)).collect();
    let spread = standing.fold_spread.map(|spread| format!(", which vary by {} points", fixed(spread * 100.0, 1)));
    let caption = format!(
        "With its 95% interval; the grey line is the baseline. By fold: {}{}.",
        folds.join(", "),
        spread.unwrap_or_default()
    );
    figure(
        Plot { x: dates(state.train_bars(), state), y: Axis::new("Accuracy", Unit::Percent, &[0.5]), marks },
        "Accuracy over time",
        caption,
        state,
    )
}

fn confusion(standing: &Standing) -> Html {
    let Confusion { called_up, called_down } = standing.confusion;
    let others = left_out(&[(standing.flat, "with no move"), (standing.abstained, "with no call")]);
    let error = remark(format!(
        "The RMSE of its calls, with up as 1 and down as 0, is {}.{others}",
        fixed(standing.call_rmse, 3)
    ));
    let row = |label: &str, rate: Rate, direction: Direction| {
        let rises = rate.towards(direction);
        vec![
            label.into(),
            count(rises.hits).into(),
            count(rises.seen - rises.hits).into(),
            percent(rate.share(), 1).into(),
        ]
    };
    let rows = [row("Called up", called_up, Direction::Up), row("Called down", called_down, Direction::Down)];
    html! { <div class="narrow">{table("Confusion matrix", &["Call", "Price rose", "Price fell", "Right"], rows.into_iter())}{error}</div> }
}

fn backtest(standing: &Standing, board: &Leaderboard, state: &State, store: &Store) -> Html {
    let Some((traded, held)) = standing.backtest.as_ref().zip(board.summary.buy_and_hold.as_ref()) else {
        return remark("A backtest needs positive prices.");
    };
    let curve =
        |backtest: &Backtest| backtest.curve.iter().map(|&(bar, equity)| (f64::from(bar), equity - 1.0)).collect();
    let plot = Plot {
        x: dates(state.train_bars(), state),
        y: Axis::new("Return", Unit::Percent, &[]),
        marks: vec![Mark::Guide(curve(held)), Mark::Line(curve(traded), Tone::Accent)],
    };
    let row =
        |label: &str, figure: fn(&Backtest) -> String| vec![label.into(), figure(traded).into(), figure(held).into()];
    let rows = [
        row("Total return", |backtest| gain(backtest.total_return, 1)),
        row("Mean return of a trade", |backtest| gain(backtest.mean_return, 3)),
        row("Trades, of one bar each", |backtest| count(backtest.trades)),
        row("Largest drawdown", |backtest| percent(backtest.drawdown, 1)),
        row("Sharpe ratio", |backtest| fixed(backtest.sharpe, 2)),
        row("Break-even cost (basis points)", |backtest| fixed(backtest.break_even_cost, 1)),
    ];
    let caption = format!(
        "Each call is traded at the next open and held to the open after it, which ends at {}. The grey line is buying and holding, at {}.",
        gain(traded.total_return, 1),
        gain(held.total_return, 1)
    );
    html! {
        <div id="backtest">
            <div class="split">
                {table("Backtest", &["After costs", "Its calls", "Buy and hold"], rows.into_iter())}
                <div>{figure(plot, "Equity curve", caption, state)}</div>
            </div>
            <div class="controls">{control(Setting::Cost, state, store)}{control(Setting::Trading, state, store)}</div>
        </div>
    }
}

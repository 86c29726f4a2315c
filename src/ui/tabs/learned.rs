//! The learned models: starting the slow ones, and what each learned.

use yew::prelude::*;

use super::forecaster::figure;
use crate::app::jobs::{Forecasts, Svm};
use crate::app::{Event, JobStatus, State};
use crate::chart::plot::{Axis, Mark, Plot, Tone, Unit};
use crate::evaluate::leaderboard::{Leaderboard, Standing};
use crate::evaluate::regression::Regression;
use crate::forecast::{Curve, ModelSummary};
use crate::settings::Setting;
use crate::ui::parts::control::control;
use crate::ui::parts::figures::facts;
use crate::ui::parts::{remark, section};
use crate::ui::store::Store;
use crate::words::{fixed, percent, price, significant};

pub fn controls(board: &Leaderboard, state: &State, store: &Store) -> Html {
    html! {
        <div class="block" id="models">
            {status(board, state, store)}
            {remark("Shah reports 60.2% for an SVM, and 64.3% with boosting. Those figures came with no baseline, so they do not show an edge.")}
            <div class="controls">{ for [Setting::ModelRows, Setting::SvmC, Setting::EmaPeriod].map(|setting| control(setting, state, store)) }</div>
        </div>
    }
}

/// The SVMs' results, or else the way to get them.
pub fn status(board: &Leaderboard, state: &State, store: &Store) -> Html {
    let statuses = || (0..Svm::shares(state)).map(|slot| state.jobs.status_at::<Svm>(slot));
    let is_done = statuses().all(|status| *status == JobStatus::Done);
    let share = statuses().map(|status| status.progress().unwrap_or(1.0)).sum::<f64>() / Svm::shares(state) as f64;
    let ran: Vec<&Standing> = board.standings.iter().filter(|standing| standing.id.is_svm()).collect();
    let result = |standing: &&Standing| {
        let onclick = store.on(Event::ChooseForecaster(standing.id));
        html! { <button class="chip" aria-pressed={(state.forecaster() == standing.id).to_string()} {onclick}>{format!("{}: {}", standing.name, percent(standing.accuracy().share(), 1))}</button> }
    };
    // The second click of a double click would land on Stop.
    let content = match statuses().find_map(JobStatus::error) {
        _ if state.jobs.is_running::<Svm>() => html! {
            <>
                <button onclick={store.once(Event::RunSvms(false))}>{"Stop the SVMs"}</button>
                <progress aria-label="Fitting the SVMs" value={share.to_string()} />
            </>
        },
        Some(error) => {
            html! { <><button onclick={store.once(Event::TryAgain)}>{"Run the SVMs again"}</button><span role="alert">{error.to_string()}</span></> }
        }
        None if !is_done => html! { <button onclick={store.once(Event::RunSvms(true))}>{"Run the SVMs"}</button> },
        None if state.jobs.is_running::<Forecasts>() => html! { <progress aria-label="Judging the SVMs" /> },
        None if ran.is_empty() => "The SVMs cannot be run on these bars, since they need positive prices.".into(),
        None => html! {
            <>
                { for ran.iter().map(result) }
                <span>{format!("The SVMs are on the leaderboard. The baseline has {}.", percent(ran[0].baseline.share(), 1))}</span>
            </>
        },
    };
    html! { <div class="controls svm-status">{content}</div> }
}

pub fn view(standing: &Standing, state: &State) -> Html {
    html! {
        if standing.model_summary.is_some() || standing.regression.is_some() {
            <div class="split" id="learned">
                { for standing.model_summary.iter().map(|model_summary| section("What it learned, from all bars", learned(model_summary))) }
                { for standing.model_summary.iter().flat_map(|model_summary| &model_summary.curve).map(|curve| html! { <div>{plot(curve, state)}</div> }) }
                { for standing.regression.iter().map(|regression| section("Its predictions of the EMA", errors(regression))) }
            </div>
        }
    }
}

fn learned(model_summary: &ModelSummary) -> Html {
    html! { <><p>{&model_summary.text}</p>{facts(model_summary.figures.iter().map(|(name, value)| (name.into(), significant(*value).into())).collect())}</> }
}

fn plot(curve: &Curve, state: &State) -> Html {
    let place = |x: f64| if curve.is_x_logarithmic { x.ln() } else { x };
    let mut x = Axis::new(&curve.x, Unit::Number, &[]);
    let label = |x: f64| price(x, usize::from(x.fract() != 0.0));
    if curve.is_x_logarithmic || curve.points.len() <= 10 {
        x.labels = curve.points.iter().map(|point| (place(point.0), label(point.0))).collect();
    }
    let named = curve.points.iter().rev().step_by(curve.points.len().div_ceil(4).max(1)).rev();
    let caption = named
        .map(|point| format!("{} {}: {}", curve.x, label(point.0), percent(point.1, 1)))
        .collect::<Vec<_>>()
        .join("; ");
    let marks = vec![Mark::Line(curve.points.iter().map(|&(x, y)| (place(x), y)).collect(), Tone::Accent)];
    figure(Plot { x, y: Axis::new(&curve.y, Unit::Percent, &[0.5]), marks }, "How its fit went", caption, state)
}

fn errors(regression: &Regression) -> Html {
    let relative = |error: f64, ratio: Option<f64>| {
        format!("{}, or {} of the naive error", significant(error), percent(ratio, 1)).into()
    };
    html! {
        <>
            {facts(vec![
                ("Correlation".into(), fixed(regression.correlation, 4).into()),
                ("MAE".into(), relative(regression.mae, regression.relative_mae)),
                ("RMSE".into(), relative(regression.rmse, regression.relative_rmse)),
            ])}
            {remark("An EMA is mostly its own past, so a correlation of 0.99 means nothing. The naive forecast is that the close stays where \
                it is, and only an error under 100% of its error is a gain. The chart shows the EMA in orange and the predictions in blue.")}
        </>
    }
}

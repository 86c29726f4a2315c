//! The selected pattern: its matches, its live rate, its arithmetic, its chance level and what followed it.

use yew::prelude::*;

use super::parts::figures::{self, count, facts, gain, live_rate};
use super::parts::plot::PlotView;
use super::parts::{glyph, outcome, remark, section, term};
use super::store::Store;
use super::tabs::classic;
use crate::analysis::detail::{Arithmetic, Detail, Selection};
use crate::app::{Event, State, jobs};
use crate::chart::plot::{Axis, Mark, Plot, Tone, Unit};
use crate::patterns::chance::Chance;
use crate::patterns::live::LEAST_TESTED;
use crate::patterns::paths::Paths;
use crate::series::{Direction, time};
use crate::stats::SIGNIFICANCE;
use crate::words::{counted, fixed, grouped, percent, probability, signed};

pub fn view(state: &State, store: &Store) -> Html {
    let Some(selection) = state.selection() else { return super::primer::view(store) };
    let (title, direction) = match selection {
        Selection::Letters { pattern, trend, unbroken } => {
            let (other, flipped, unbroken) = (pattern.clone(), -*trend, *unbroken);
            let flip = store.on(Event::select_letters(other, flipped, unbroken));
            (
                html! { <>{glyph::record(pattern, *trend)}<button class="link" onclick={flip}>{format!("See {}", glyph::direction_word(flipped))}</button></> },
                *trend,
            )
        }
        Selection::Classic { id, signal } => (classic::title(state, *id, *signal), signal.direction),
    };
    let content = state.jobs.output::<jobs::Detail>().as_deref().map(|detail| {
        html! {
            <>
                {stepper(detail, state, store)}
                {live(detail, direction, state)}
                if let Some(arithmetic) = &detail.arithmetic {
                    {scores(arithmetic, direction, state)}
                    {section("Chance level", outcome::<jobs::Chance>(state, "Shuffling…", state.jobs.output::<jobs::Chance>().as_deref().map(|chance| luck(chance, arithmetic))))}
                }
                {paths(detail, state)}
            </>
        }
    });
    html! {
        <section class="block selection" id="selection">
            <h2>{title}<button class="quiet" aria-label="Clear the selection" onclick={store.on(Event::Select(None))}>{"×"}</button></h2>
            {outcome::<jobs::Detail>(state, "Finding its matches…", content)}
            <nav class="peek" aria-label="The selected pattern">
                <button onclick={scroll_to("chart")}>{"On the chart"}</button>
                <button onclick={scroll_to("selection")}>{"Its figures"}</button>
            </nav>
        </section>
    }
}

/// On a narrow screen the chart, the table and this panel are never in view together.
fn scroll_to(id: &'static str) -> Callback<MouseEvent> {
    Callback::from(move |_| {
        drop(gloo::utils::document().get_element_by_id(id).inspect(web_sys::Element::scroll_into_view))
    })
}

fn stepper(detail: &Detail, state: &State, store: &Store) -> Html {
    let (total, step) = (detail.matches.len(), state.step());
    if total == 0 {
        return remark("It occurs nowhere in these bars.");
    }
    let go = |step: usize| store.on(Event::StepTo(step));
    let mined = detail.matches.partition_point(|found| (found.end as usize) < state.train_bars());
    let current = step.zip(state.shown()).map(|(step, shown)| {
        let found = detail.matches[step];
        let when = time::label(shown.bars.time(found.last as usize), shown.bars.facts.spacing);
        let part = if step < mined { "" } else { " In the test part, so not scored." };
        match state.selected_letters().filter(|_| !detail.are_unbroken) {
            None => format!("{when}.{part}"),
            Some((pattern, _)) => format!(
                "{when}: weight {}^{} × {}^{} = {}, then {}.{part}",
                state.settings.gap,
                (found.last + 1 - found.first) as usize - pattern.len(),
                state.settings.tail,
                found.end - found.last,
                fixed(f64::from(found.weight), 3),
                glyph::direction_word(found.trend),
            ),
        }
    });
    let kind = |label: &str, unbroken: bool| {
        let record = state.selected_letters();
        let onclick =
            store.with(move |_| record.clone().map(|(pattern, trend)| Event::select_letters(pattern, trend, unbroken)));
        let disabled =
            !unbroken && detail.arithmetic.as_ref().is_some_and(|arithmetic| arithmetic.containing.seen == 0);
        html! { <button aria-pressed={(detail.are_unbroken == unbroken).to_string()} {disabled} {onclick}>{label}</button> }
    };
    html! {
        <>
            <div class="stepper">
                <button aria-label="Previous match" onclick={go((step.unwrap_or(0) + total - 1) % total)}>{"‹"}</button>
                <span id="step" role="status">{step.map_or_else(|| format!("{} found", grouped(total)), |step| format!("{} of {}", grouped(step + 1), grouped(total)))}</span>
                <button aria-label="Next match" onclick={go(step.map_or(0, |step| (step + 1) % total))}>{"›"}</button>
                if detail.arithmetic.is_some() { <span class="joined">{kind("In segments", false)}{kind("Unbroken", true)}</span> }
            </div>
            {remark(current.unwrap_or_else(|| format!("{} in the training part, {} in the test part.", grouped(mined), grouped(total - mined))))}
            if !detail.are_unbroken { <p class="muted key"><b>{"●"}</b>{" matched candle "}<b>{"○"}</b>{" gap "}<b>{"―"}</b>{" tail"}</p> }
        </>
    }
}

fn live(detail: &Detail, direction: Direction, state: &State) -> Html {
    let (rates, base) = (detail.live.towards(direction), detail.base.towards(direction));
    let horizon = state.settings.horizon as usize;
    let side = if direction.is_down() { "lower" } else { "higher" };
    let verdict = match detail.q {
        Some(q) if q <= SIGNIFICANCE && rates.train.share() > base.train.share() => {
            "That is a finding: more than chance explains.".into()
        }
        Some(q) if q <= SIGNIFICANCE => "That is a finding, but the other way: less often than chance explains.".into(),
        Some(_) => "Chance explains that.".into(),
        None if rates.train.seen < LEAST_TESTED => format!("That is too few to tell: it takes {LEAST_TESTED}."),
        None => "It is longer than the window and was not mined, so it is not among the patterns tested.".into(),
    };
    let confirmation = detail.q.filter(|&q| q <= SIGNIFICANCE).map(|_| {
        let (is_above, base_share) = (rates.train.share() > base.train.share(), base.test.share().unwrap_or(0.5));
        let is_confirmed = rates
            .test
            .interval()
            .is_some_and(|(low, high)| if is_above { low > base_share } else { high < base_share });
        if is_confirmed { " The test part confirms it." } else { " The test part does not confirm it." }
    });
    let content = html! {
        <>
            <p>{format!(
                "It had just formed {} in the training part. The close {} later was {side} after {} of them ({}), against {} after any bar. ",
                counted(rates.train.seen as usize, "time"), counted(horizon, "bar"), count(rates.train.hits), percent(rates.train.share(), 0), percent(base.train.share(), 0),
            )}<strong>{verdict}{confirmation}</strong></p>
            {facts(vec![
                ("Training part".into(), live_rate(rates.train, base.train.share())),
                (format!("Test part, {} seen", count(rates.test.seen)).into(), live_rate(rates.test, base.test.share())),
                (term("q-value", figures::Q_VALUE), probability(detail.q).into()),
            ])}
        </>
    };
    section("Live rate", content)
}

fn scores(arithmetic: &Arithmetic, trend: Direction, state: &State) -> Html {
    let Arithmetic { containing, all, weighted_onum, weighted_same_trend_num, steps, .. } = arithmetic;
    let (settings, word) = (&state.settings, glyph::direction_word(trend));
    let step = |(index, label): (usize, String)| {
        let change = steps[index + 1].zip(steps[index]).map(|(after, before)| signed(after - before, 3));
        (Html::from(label), change.unwrap_or_else(|| fixed(None, 0)).into())
    };
    let corrections =
        [format!("Gap {}", settings.gap), format!("Tail {}", settings.tail), format!("Prior {}", settings.prior)];
    let mut rows = vec![(
        term("PACC", figures::PACC),
        format!("{} ÷ {} = {}", count(containing.hits), count(containing.seen), fixed(steps[0], 3)).into(),
    )];
    rows.extend(corrections.into_iter().enumerate().map(step));
    rows.push((term("Weighted PACC", figures::WEIGHTED_PACC), html! { <strong>{fixed(steps[3], 3)}</strong> }));
    let content = html! {
        <>
            <p>{format!(
                "Of {} in the training part, {} contain it and {} of those were followed by {word}.",
                counted(all.seen as usize, "segment"), count(containing.seen), count(containing.hits),
            )}</p>
            {facts(rows)}
            <p class="formula">{format!(
                "({} + {prior} × {}) ÷ ({} + {prior}) = {}",
                fixed(*weighted_same_trend_num, 2), fixed(all.share(), 3), fixed(*weighted_onum, 2), fixed(steps[3], 3), prior = settings.prior,
            )}</p>
            {remark(format!("(weight of its {word} segments + prior × share of all segments that are {word}) ÷ (weight of all its segments + prior)"))}
        </>
    };
    section("Scores", content)
}

fn luck(chance: &Chance, arithmetic: &Arithmetic) -> Html {
    let Some([low, _, high]) = chance.weighted else {
        return remark(format!("No segment contained it in any of {} shuffles of the bars.", chance.rounds));
    };
    let range = |spread: Option<[f64; 3]>| {
        spread
            .map(|[low, median, high]| format!("{} ({}–{})", fixed(median, 2), fixed(low, 2), fixed(high, 2)))
            .unwrap_or_default()
            .into()
    };
    let verdict = match arithmetic.steps[3] {
        Some(score) if score > high => {
            "Its weighted PACC is above what noise earns; the live rate says whether that can be traded."
        }
        Some(score) if score < low => "Its weighted PACC is below what noise earns.",
        _ => "Noise earns this score too.",
    };
    html! {
        <div id="chance">
            <p>{format!("With the bars in random order ({} of {} shuffles had it), it scores this, as median and 95% range. ", chance.rounds_seen, chance.rounds)}<strong>{verdict}</strong></p>
            {facts(vec![("PACC".into(), range(chance.pacc)), ("Weighted PACC".into(), range(chance.weighted))])}
        </div>
    }
}

fn paths(detail: &Detail, state: &State) -> Html {
    let (Some(own), Some(all)) =
        (detail.paths.spread.last(), detail.all_paths.spread.get(detail.paths.spread.len().wrapping_sub(1)))
    else {
        return Html::default();
    };
    let edge = |paths: &Paths, level: usize| -> Vec<(f64, f64)> {
        std::iter::once((0.0, 0.0))
            .chain(paths.spread.iter().zip(1..).map(|(spread, ahead)| (f64::from(ahead), spread[level])))
            .collect()
    };
    let band = |low: usize, high: usize| {
        let edges = edge(&detail.paths, low).into_iter().zip(edge(&detail.paths, high));
        Mark::Band(edges.map(|((x, low), (_, high))| (x, (low, high))).collect(), Tone::Accent)
    };
    let mut marks = vec![band(0, 4), band(1, 3)];
    marks.extend([0, 2, 4].map(|level| Mark::Guide(edge(&detail.all_paths, level))));
    marks.push(Mark::Line(edge(&detail.paths, 2), Tone::Accent));
    let plot = Plot {
        x: Axis::new("Bars after", Unit::Number, &[]),
        y: Axis::new("Change of the close", Unit::Percent, &[]),
        marks,
    };
    let description = format!(
        "The median, middle half and middle 80% of {}; the grey lines are the median and middle 80% after any bar. After {} the median is {}, against {}.",
        counted(detail.paths.starts as usize, "path"),
        counted(detail.paths.spread.len(), "bar"),
        gain(own[2], 2),
        gain(all[2], 2),
    );
    section(
        "What followed",
        html! { <><PlotView {plot} palette={state.screen.palette} description="Price paths after the pattern" />{remark(description)}</> },
    )
}

//! The selected pattern: its live rate, its arithmetic, its matches, its chance level and what followed it.

mod matches;
mod paths;
mod scores;

use yew::prelude::*;

use super::builder;
use super::parts::figures::{self, count, facts, live_rate};
use super::parts::later::Later;
use super::parts::{focus, glyph, live, outcome, remark, section, term, traded};
use super::store::Store;
use super::tabs::classic;
use crate::analysis::detail::{Detail, Selection};
use crate::app::{Event, State, jobs};
use crate::series::Direction;
use crate::settings::{Setup, Side, Spelled, Tab, Text, Values};
use crate::words::probability;

pub fn view(selection: &Selection, state: &State, store: &Store) -> Html {
    let (title, direction) = match selection {
        Selection::Letters { pattern, trend, unbroken } => {
            let flip = store.on(Event::select_letters(pattern.clone(), -*trend, *unbroken));
            let other = format!("See {}", (-*trend).word());
            (
                html! { <>{glyph::record(pattern, *trend)}<button class="link" onclick={flip}>{other}</button></> },
                *trend,
            )
        }
        Selection::Classic { id, signal } => (classic::title(state, *id, *signal), signal.direction),
    };
    let content = state.jobs.output::<jobs::Detail>().as_deref().map(|detail| {
        if detail.matches.is_empty() {
            return remark("It occurs nowhere in these bars, so it has no score and no live rate.");
        }
        let arithmetic = detail.arithmetic.as_ref();
        html! {
            <>
                {matches::current(detail, state, store)}
                {section("Live rate", live_rates(detail, direction, state))}
                { for arithmetic.map(|arithmetic| section("Scores", scores::arithmetic(arithmetic, direction, state))) }
                <Later>
                    {matches::list(detail, state, store)}
                    { for arithmetic.filter(|sums| sums.containing.seen > 0).map(|sums| section("Chance level", scores::chance(sums, state))) }
                    {paths::view(detail, state)}
                </Later>
            </>
        }
    });
    // The button goes with the selection, and would take the focus with it.
    let clear = store.with(|_| {
        focus("side");
        Event::Select(None)
    });
    html! {
        <section class="block selection" id="selection">
            <h2>{title}<button class="quiet" aria-label="Clear the selection" onclick={clear}>{"×"}</button></h2>
            {test_this(selection, direction, state, store)}
            {outcome::<jobs::Detail>(state, "Finding its matches…", content)}
        </section>
    }
}

/// Starts a setup that trades the pattern the way that it points, and says what all symbols make of it.
fn test_this(selection: &Selection, direction: Direction, state: &State, store: &Store) -> Html {
    let Some(text) = builder::condition_of(selection, state).and_then(|text| Text::read(&text)) else {
        return Html::default();
    };
    let pooled =
        state.jobs.output::<jobs::Pooled>().filter(|_| state.is_over_all_symbols() || state.view.tab == Tab::Symbols);
    let pooled = pooled.as_ref().and_then(|pooled| traded::of_pattern(&pooled.patterns, selection));
    // A finding may go against its name, and is then traded the other way.
    let findings = state.jobs.output::<jobs::Traded>();
    let judged = pooled.or(findings.as_ref().and_then(|findings| traded::of_pattern(findings, selection)));
    let side = judged.map_or(if direction.is_down() { Side::Short } else { Side::Long }, |judged| judged.side);
    let has_stretch = state.view.tab != Tab::LookAlikes
        && state
            .place()
            .stretch
            .as_ref()
            .is_some_and(|stretch| Some(stretch.bars.end - 1) == state.place().current_match);
    let setup = Setup { text, side, hold: Values::one(state.settings.horizon), ..Setup::default() };
    html! {
        <div class="controls">
            <button id="test-this" title="Tests it as a setup of your own, which counts as a try." onclick={store.on(Event::TestSetup(setup.into()))}>{"Test this"}</button>
            <button hidden={!has_stretch} onclick={store.on(Event::ShowTab(Tab::LookAlikes))}>{"Find look-alikes"}</button>
            { for pooled.map(|pooled| html! { <span>{"Over all symbols: "}{traded::badge(&pooled.judgement)}</span> }) }
            { for state.place().selection.is_none().then(|| remark("The best record by weighted PACC.")) }
        </div>
    }
}

fn live_rates(detail: &Detail, direction: Direction, state: &State) -> Html {
    let (rates, base) = (detail.live.towards(direction), detail.base.towards(direction));
    let parts = [("Training", rates.train, base.train), ("Test", rates.test, base.test)].into_iter();
    let seen = parts.filter(|(_, rate, _)| rate.seen > 0);
    let rows =
        seen.map(|(part, rate, base)| (format!("{part}, {}", count(rate.seen)).into(), live_rate(rate, base.share())));
    let q = detail.q.map(|q| (term("Could be luck (q-value)", figures::Q_VALUE), probability(q).into()));
    html! { <>{live::verdict(detail, direction, state)}{facts(rows.chain(q).collect())}</> }
}

//! The answer that the Setups tab opens with.

use yew::prelude::*;

use super::row_files::disclosure;
use super::setup_lists::rules_text;
use crate::analysis::made_up::MadeUp;
use crate::analysis::setup::{SetupResult, VariantResult};
use crate::app::jobs::setup_test::SetupOutcome;
use crate::app::{Event, State};
use crate::series::time;
use crate::settings::{Spelled, ViewSetting, round_trip};
use crate::setups::family::{LEAST_BLOCKS, LEAST_TRADES};
use crate::setups::returns::LEAST_SYMBOLS;
use crate::setups::verdict::{Judgement, Verdict};
use crate::ui::parts::figures::count;
use crate::ui::parts::traded::{compared_with, return_text};
use crate::ui::store::Store;
use crate::words::{counted, grouped, probability};

pub fn view(outcome: &SetupOutcome, state: &State, store: &Store) -> Html {
    let (result, VariantResult { text, rules, judgement, .. }) = (&*outcome.result, outcome.variant());
    let name = Some(state.settings.setup_name).filter(|name| !name.is_empty()).map(|name| format!("{}: ", &*name));
    let variant = match result.variants.len() {
        1 => String::new(),
        all if outcome.shown == result.best => format!(", the strongest of {all} variants"),
        all => format!(", one of {all} variants"),
    };
    let rules = rules_text(rules.side, [rules.hold.spell(), rules.stop.spell(), rules.target.spell()]);
    let symbols = if result.symbols > 1 {
        counted(result.symbols, "symbol")
    } else {
        state.symbol().map(|symbol| symbol.subject.name.clone()).unwrap_or_default()
    };
    let can_widen = state.open.symbols.len() > result.symbols && !state.view.all_symbols;
    html! {
        <div class="verdict" id="setup-verdict">
            <h2>{headline(judgement)}</h2>
            <p class="muted">{name.unwrap_or_default()}<code>{text}</code>{format!(" · {rules} · on {symbols}{variant}")}</p>
            <p>{reasons(outcome.variant(), result, round_trip(state.settings.cost))}</p>
            { for cautions(result).map(|text| html! { <p class="caution">{text}</p> }) }
            if state.reads_news(&result.setup) {
                {disclosure(&state.open.articles, MadeUp::Headlines)}
            }
            <div class="controls">
                <p class="muted" id="tries">{tries(result, state)}</p>
                <button id="uncover" hidden={result.uses_test_part || result.cut.is_none()} onclick={store.on(Event::Uncover)}>{"Uncover the test part"}</button>
                <button hidden={!can_widen} onclick={store.on(Event::set(ViewSetting::AllSymbols, true.spell()))}>
                    {format!("Test on all {}", counted(state.open.symbols.len(), "symbol"))}
                </button>
            </div>
        </div>
    }
}

fn headline(judgement: &Judgement) -> String {
    let other = compared_with(judgement.comparison);
    let beats = format!("{} {other}", if judgement.t() < 0.0 { "does worse than" } else { "beats" });
    match judgement.verdict {
        Verdict::TooFew => "Too few trades to tell.".into(),
        Verdict::Chance => "Chance explains it: no edge was found.".into(),
        Verdict::Passed if judgement.is_wrong_way() => {
            format!("The wrong way, not yet confirmed: in the training part it {beats}.")
        }
        Verdict::Passed => format!("Passed, not yet confirmed: in the training part it {beats}."),
        Verdict::Unconfirmed => {
            format!("Not confirmed: it {beats} in the training part, but the test part does not bear that out.")
        }
        Verdict::WrongWay => format!("Confirmed, but the wrong way: it {beats}."),
        Verdict::Real => {
            format!("A real edge that does not pay: it {beats}, but does not survive a real entry and costs.")
        }
        Verdict::Pays => format!("It pays: it {beats} in both parts, entering at the next open and after costs."),
    }
}

fn reasons(variant: &VariantResult, result: &SetupResult, costs: f64) -> String {
    let judgement = &variant.judgement;
    let Some(lead) = judgement.lead().filter(|_| judgement.verdict != Verdict::TooFew) else {
        return shortfall(variant, result);
    };
    let exits = if variant.rules.has_levels() { " (leaving at the close of a bar that touches a level)" } else { "" };
    let all = counted(judgement.train.trades as usize, "trade");
    let trades = if lead.trades == judgement.train.trades {
        format!("its {all}")
    } else {
        format!("the {} of its {all} that can be compared with {LEAST_SYMBOLS} or more symbols", count(lead.trades))
    };
    let training = format!(
        "In the training part {trades} returned {} each before costs{exits}, against {} for {} (p-value {}).",
        return_text(lead.own),
        return_text(lead.base),
        compared_with(judgement.comparison),
        probability(judgement.p_value()),
    );
    let tested = match judgement.test.map(|figures| figures.of(judgement.comparison)) {
        Some((Some(test), Some(p))) => format!(
            " In the test part, {} against {} (p-value {}).",
            return_text(test.own),
            return_text(test.base),
            probability(p)
        ),
        Some((test, _)) if judgement.verdict == Verdict::Unconfirmed => format!(
            " The test part needs {LEAST_TRADES} trades in {} stretches of time, and has {} in {}.",
            LEAST_BLOCKS[1],
            count(test.map_or(0, |test| test.trades)),
            count(test.map_or(0, |test| test.blocks)),
        ),
        _ => String::new(),
    };
    let more = match judgement.verdict {
        Verdict::Chance if judgement.detectable_lead.is_some_and(|lead| lead < 1e-9) => {
            " It fires on every bar, so it cannot differ from them.".into()
        }
        Verdict::Chance => {
            format!(" A lead of {} a trade would usually have been found.", return_text(judgement.detectable_lead))
        }
        Verdict::Real => format!(
            " To pay, its return and its lead must both exceed the costs of {} in both parts, with no fill at a daily price limit{}{}.",
            return_text(costs).trim_start_matches('+'),
            if variant.rules.has_levels() {
                ", whether stops and targets fill at their level or at the close"
            } else {
                ""
            },
            if result.has_stale_opens {
                ", and on entering a bar later too, since most opens here only repeat the close before"
            } else {
                ""
            },
        ),
        _ => String::new(),
    };
    training + &tested + &more
}

/// How much more data a test would take.
fn shortfall(variant: &VariantResult, result: &SetupResult) -> String {
    let Some(lead) = variant.judgement.train.any_bar else {
        return "It makes no trade in the training part. The funnel shows which condition takes the last signals."
            .into();
    };
    let needs = [(LEAST_TRADES, lead.trades), (LEAST_BLOCKS[0], lead.blocks)];
    let more = needs.map(|(needed, has)| f64::from(needed) / f64::from(has)).into_iter().fold(1.0, f64::max) - 1.0;
    let scaled = |amount: usize| (more * amount as f64).ceil() as usize;
    // Further symbols on the same dates add trades, but no stretches of time.
    let symbols = (variant.training_blocks >= LEAST_BLOCKS[0] as usize)
        .then(|| format!("{} like these, or ", counted(scaled(result.symbols), "more symbol")));
    format!(
        "The training part has {} in {} separate stretches of time, and a test needs {LEAST_TRADES} in {}. That takes about {}{} more bars{}.",
        counted(lead.trades as usize, "trade"),
        count(lead.blocks),
        LEAST_BLOCKS[0],
        symbols.unwrap_or_default(),
        grouped(scaled(result.bars / result.symbols)),
        if result.symbols > 1 { " of each" } else { "" },
    )
}

fn cautions(result: &SetupResult) -> impl Iterator<Item = String> {
    let future = "This is too good to be true: your column may know the future. Check that each of its values was known at the close of its own bar.";
    let untradable = format!(
        "{} left out, since a return needs positive prices.",
        counted(result.untradable, "symbol") + if result.untradable == 1 { " is" } else { " are" }
    );
    [result.may_know_future.then(|| future.into()), (result.untradable > 0).then_some(untradable)].into_iter().flatten()
}

fn tries(result: &SetupResult, state: &State) -> String {
    let tries = &state.workspace.contents.tries;
    let family = if result.family > tries.len() {
        format!(", with {}", counted(result.family, "variant"))
    } else {
        String::new()
    };
    let looks = match tries.iter().filter(|tried| tried.is_uncovered).count() {
        0 => "You have not uncovered it yet".into(),
        1 => "You have uncovered it once".into(),
        times => format!("You have uncovered it {} times, and each look makes it less of a test", grouped(times)),
    };
    let test_part = result.cut.map_or("There is no test part, so nothing can be confirmed.".into(), |cut| {
        format!(
            "The test part, from {}, is {}. {looks}.",
            time::date_text(cut),
            if result.uses_test_part { "shown" } else { "covered" }
        )
    });
    match tries.len() {
        1 => format!("This is your first try{family}. {test_part}"),
        count => format!("This allows for your {} tries{family}. {test_part}", grouped(count)),
    }
}

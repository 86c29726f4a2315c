//! The verdicts on the mined or the classic patterns over all symbols.

use yew::prelude::*;

use super::classic;
use crate::analysis::detail::Selection;
use crate::analysis::pooled::TradedPattern;
use crate::app::jobs::pooled::PooledPatterns;
use crate::app::{Event, State, jobs};
use crate::series::time;
use crate::settings::Spelled;
use crate::setups::returns::Comparison;
use crate::setups::verdict::Verdict;
use crate::ui::parts::figures::count;
use crate::ui::parts::traded::{badge, return_text};
use crate::ui::parts::{first_row, glyph, outcome, pager, remark, selectable_table, term, turn_page};
use crate::ui::store::Store;
use crate::words::{counted, grouped, probability};

const ROWS_AT_ONCE: usize = 10;
const LEAD: &str = "The mean return of its trades, less that of the same trade after any bar or in all symbols on the same day. Before costs.";
const P_VALUE: &str =
    "How often luck alone gives the best of all mined and classic patterns this strong a lead in the training part.";

pub fn view(are_mined: bool, state: &State, store: &Store) -> Html {
    let content = state.jobs.output::<jobs::Pooled>().as_deref().map(|PooledPatterns { cut, patterns }| {
        let own: Vec<&TradedPattern> = patterns.iter().filter(|traded| traded.pattern.record().is_some() == are_mined).collect();
        let name = if are_mined { "pooled" } else { "pooled-classic" };
        let first = first_row(name, own.len(), state);
        let selection = state.place().selection.as_ref();
        let row = |traded: &&TradedPattern| {
            (cells(traded, state), Some((selection == Some(&traded.pattern), store.on(Event::Select(Some(traded.pattern.clone()))))))
        };
        let headers = ["Pattern", "Side", "Trades"].map(Html::from).into_iter();
        let headers = headers.chain([term("Lead", LEAD), "Against".into(), term("p-value", P_VALUE), "Lead in the test".into(), "Verdict".into()]);
        html! {
            <div class="block" id="pooled">
                <div class="controls">{lead(&own, state)}{pager(first, ROWS_AT_ONCE, own.len(), turn_page(name, store))}</div>
                { for (!own.is_empty()).then(|| selectable_table("Patterns over all symbols", headers.collect(), own[first..].iter().take(ROWS_AT_ONCE).map(row).collect())) }
                {remark(format!(
                    "Each enters at the next open and holds for {}, on the side that led in the training part. {}",
                    counted(state.settings.horizon as usize, "bar"),
                    cut.map_or("There is no test part.".into(), |cut| format!("All symbols are cut at {}.", time::date_text(cut))),
                ))}
            </div>
        }
    });
    outcome::<jobs::Pooled>(state, "Testing every pattern on every symbol…", content)
}

fn lead(patterns: &[&TradedPattern], state: &State) -> Html {
    let reaching = |least: Verdict| patterns.iter().filter(|traded| traded.judgement.verdict >= least).count();
    let [tested, passed, confirmed, paying] =
        [Verdict::Chance, Verdict::Unconfirmed, Verdict::WrongWay, Verdict::Pays].map(reaching);
    let headline = match (tested, confirmed, paying) {
        (0, ..) => "Too few trades to tell.".into(),
        (_, 0, _) => "No pattern is confirmed.".into(),
        (_, _, 0) => format!(
            "{} confirmed, but none survives entering at the next open and paying costs.",
            counted(confirmed, "pattern")
        ),
        _ => format!(
            "{} confirmed, with {} still paying after entering at the next open and costs.",
            counted(confirmed, "pattern"),
            grouped(paying)
        ),
    };
    let rest = format!(
        " Of {} tested on {}, {} passed in the training part.",
        grouped(tested),
        counted(state.open.symbols.len(), "symbol"),
        grouped(passed)
    );
    html! { <p class="lead"><strong>{headline}</strong>{rest}</p> }
}

fn cells(TradedPattern { pattern, side, judgement }: &TradedPattern, state: &State) -> Vec<Html> {
    let name = match pattern {
        Selection::Letters { pattern, .. } => glyph::pattern(pattern),
        Selection::Classic { id, signal } => classic::title(state, *id, *signal),
    };
    let tested = judgement.test.and_then(|figures| figures.of(judgement.comparison).0);
    let figures = [
        side.spell(),
        count(judgement.train.trades),
        return_text(judgement.lead().map(|lead| lead.value())),
        if judgement.comparison == Comparison::AnyBar { "any bar" } else { "same day" }.into(),
        probability(judgement.p_value()),
        return_text(tested.map(|lead| lead.value())),
    ];
    std::iter::once(name).chain(figures.map(Html::from)).chain([badge(judgement)]).collect()
}

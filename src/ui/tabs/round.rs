//! One round of the experts' vote: who said what, with what weight, and how that changed.

use yew::prelude::*;

use crate::analysis::rounds::{Round, Voice};
use crate::app::{Event, State, jobs};
use crate::series::time;
use crate::ui::parts::{glyph, hint, outcome, remark, table};
use crate::ui::store::Store;
use crate::words::{counted, percent, signed};

pub fn view(state: &State, store: &Store) -> Html {
    let (round, shown) = (state.jobs.output::<jobs::Round>(), state.shown());
    let content = round.as_deref().zip(shown).filter(|(round, shown)| round.bar < shown.bars.count()).map(|(round, shown)| {
        let Round { bar, call, reason, outcome, voices, unlisted, neighbours } = round;
        let step = |label: &'static str, to: Option<usize>| {
            html! { <button disabled={to.is_none()} onclick={store.with(move |_| to.map(Event::ShowRound))}>{label}</button> }
        };
        let result = outcome.map_or("The next move is still to come.", |outcome| {
            outcome.pick(["The price then fell.", "The price then stood still.", "The price then rose."])
        });
        let row = |Voice { name, call, share, exponents: [before, after] }: &Voice| {
            let change = match after - before {
                0 => "unchanged",
                1 => "right, so doubled",
                -1 => "wrong, so halved",
                _ => "set to its saved weight",
            };
            vec![name.as_str().into(), glyph::trend(*call), signed((*before).into(), 0).into(), percent(*share, 0).into(), change.into()]
        };
        html! {
            <>
                <div class="controls">
                    {step("Earlier", neighbours[0])}
                    <strong role="status">{time::label(shown.bars.time(*bar), shown.bars.facts.spacing)}</strong>
                    {step("Later", neighbours[1])}
                    {hint("Or click a candle.")}
                </div>
                <p>{"The vote: "}{glyph::trend(*call)}{format!(". {reason} {result}")}</p>
                {table("This round", &["Expert", "Says", "Doublings", "Share of the vote", "At the next close"], voices.iter().map(row))}
                { for (*unlisted > 0).then(|| remark(format!("And {}.", counted(*unlisted, "lighter expert")))) }
            </>
        }
    });
    html! { <div id="round">{outcome::<jobs::Round>(state, "Playing the rounds…", content)}</div> }
}

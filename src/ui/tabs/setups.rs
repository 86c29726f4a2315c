//! The Setups tab: the verdict on the user's setup, and all about its trades.

use yew::prelude::*;

use super::{heat_map, setup_figures, setup_lists, setup_verdict, trade_list};
use crate::app::{State, jobs};
use crate::ui::parts::{Fold, outcome, remark};
use crate::ui::store::Store;

pub const TAB: super::TabView =
    super::TabView { view, is_printed: |state| state.tested_setup().is_some(), settings: &[] };

fn view(state: &State, store: &Store) -> Html {
    let setup = state.settings.to_setup();
    if state.tested_setup().is_none() {
        let problem = state.checked(&setup).err().filter(|_| !setup.is_blank());
        return html! {
            <div class="outcome"><div class="result">
                { for problem.map(|error| remark(format!("The setup cannot be tested. {error}"))) }
                {setup_lists::column_offer(state, store)}
                <p class="lead"><strong>{"Does your idea beat chance?"}</strong>
                    {" Build a setup in the panel, or start from one of these. Every signal becomes a trade at the next open, and the verdict allows for all that you have tried."}</p>
                {setup_lists::view(state, store)}
            </div></div>
        };
    }
    let content = state.jobs.output::<jobs::SetupTest>().as_deref().map(|outcome| {
        let has_trades = outcome.summary.record.wins.seen > 0;
        html! {
            <>
                {setup_verdict::view(outcome, state, store)}
                {heat_map::view(outcome, state, store)}
                {setup_figures::view(outcome, state, store)}
                {if has_trades { trade_list::view(state, store) } else { Html::default() }}
                <div class="hint"><Fold summary="Your setups, your tries and the examples">{setup_lists::view(state, store)}</Fold></div>
            </>
        }
    });
    outcome::<jobs::SetupTest>(state, "Testing…", content)
}

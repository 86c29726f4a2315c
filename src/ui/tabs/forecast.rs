//! All forecasters: the verdict, and the leaderboard.

use yew::prelude::*;

use super::{leaderboard, learned, verdict};
use crate::app::{State, jobs};
use crate::settings::Setting;
use crate::ui::parts::{hint, outcome, remark, section};
use crate::ui::store::Store;

pub const TAB: super::TabView =
    super::TabView { view, is_printed: |_| true, settings: &[Setting::Train, Setting::Window] };

fn view(state: &State, store: &Store) -> Html {
    let content = state.jobs.output::<jobs::Forecasts>().as_deref().map(|board| {
        html! {
            <>
                {verdict::view(board, state)}
                {super::range::view(state)}
                <div class="block">
                    {leaderboard::folded(board, state, store)}
                    { for board.summary.refused.iter().map(|(name, reason)| remark(format!("{name} was not run. {reason}"))) }
                    {hint("Each was fitted only on the bars before those that it called. Select one for its details and its calls on the chart: \
                        filled triangles were right, and hollow ones wrong.")}
                </div>
                {section("Support vector machines", learned::controls(board, state, store))}
            </>
        }
    });
    outcome::<jobs::Forecasts>(state, "Testing the forecasters…", content)
}

//! A setup's variants side by side.

use itertools::Itertools;
use yew::prelude::*;

use crate::analysis::setup::VariantResult;
use crate::app::jobs::setup_test::SetupOutcome;
use crate::app::{Event, State};
use crate::settings::round_trip;
use crate::setups::variants::{Axis, choice};
use crate::setups::verdict::Verdict;
use crate::ui::parts::traded::return_text;
use crate::ui::parts::{remark, section, table_of};
use crate::ui::store::Store;
use crate::words::{counted, probability};

/// Further lists go across while they make no more columns than this.
const MOST_COLUMNS: usize = 12;
/// The t at which a cell has its full colour.
const STRONGEST: f64 = 5.0;

fn size(axes: &[Axis]) -> usize {
    axes.iter().map(|axis| axis.values.len()).product()
}

fn values(axes: &[Axis], number: usize) -> String {
    choice(&axes.iter().map(|axis| &axis.values[..]).collect::<Vec<_>>(), number).iter().join(" · ")
}

pub fn view(outcome: &SetupOutcome, state: &State, store: &Store) -> Html {
    let (variants, axes) = (&outcome.result.variants, &outcome.result.axes);
    let Some(last) = axes.len().checked_sub(1) else { return Html::default() };
    let (down, across) = axes.split_at((1..last).find(|&first| size(&axes[first..]) <= MOST_COLUMNS).unwrap_or(last));
    let costs = round_trip(state.settings.cost);
    let cell = |(number, VariantResult { judgement, .. }): (usize, &VariantResult)| {
        let t = if judgement.verdict == Verdict::TooFew { 0.0 } else { judgement.t() };
        let title = format!(
            "{}: {}, {}, p-value {}",
            values(axes, number),
            judgement.words(),
            counted(judgement.train.trades as usize, "trade"),
            probability(judgement.p_value())
        );
        let class = classes!((t < 0.0).then_some("behind"), (judgement.verdict == Verdict::TooFew).then_some("muted"));
        html! {
            <td {class} style={format!("--heat: {:.0}%", 40.0 * (t.abs() / STRONGEST).min(1.0))}>
                <button class="plain" {title} aria-pressed={(number == outcome.shown).to_string()} onclick={store.on(Event::ChooseVariant(number))}>
                    {return_text(judgement.train.mean_return.map(|mean| mean - costs))}
                    {match judgement.verdict { Verdict::TooFew | Verdict::Chance => "", Verdict::Passed | Verdict::Unconfirmed => " *", _ => " **" }}
                </button>
            </td>
        }
    };
    let labels = |axes: &[Axis]| axes.iter().map(|axis| &axis.label).join(" · ");
    let columns = size(across);
    let row = |row: usize| {
        html! { <tr><th scope="row">{if down.is_empty() { "Return".into() } else { values(down, row) }}</th>{ for variants.iter().enumerate().skip(row * columns).take(columns).map(cell) }</tr> }
    };
    let corner = html! { <>{format!("{} →", labels(across))}<br />{if down.is_empty() { String::new() } else { format!("{} ↓", labels(down)) }}</> };
    let headers = std::iter::once(corner).chain((0..columns).map(|column| values(across, column).into())).collect();
    let content = html! {
        <>
            <div id="heat-map">{table_of("Variants", headers, (0..size(down)).map(row).collect())}</div>
            {remark("Each cell is the mean return after costs in the training part. Its colour shows how surely it leads (green) or trails (red) its \
                comparison, which is what is judged. * passed, ** confirmed.")}
        </>
    };
    section("Variants, judged as one family", content)
}

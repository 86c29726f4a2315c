//! The classic patterns: TA-Lib's 61 patterns, held to the same standard as the mined ones.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::classic_table::{ClassicTable, drawing, signal_name};
use crate::analysis::classic::ClassicRow;
use crate::analysis::detail::Selection;
use crate::app::workspace::TableState;
use crate::app::{Event, Shared, State, jobs};
use crate::patterns::classic::{ClassicId, Signal, TREND_BARS};
use crate::patterns::live::LEAST_TESTED;
use crate::settings::Setting;
use crate::ui::notes::missing_opens;
use crate::ui::parts::{outcome, remark, select, traded};
use crate::ui::store::Store;
use crate::words::{counted, listed};

const CLASSIC: &str = "classic";
const ORDERS: [&str; 3] = ["By q-value", "By count", "By name"];

pub const TAB: super::TabView =
    super::TabView { view, is_printed: |_| true, settings: &[Setting::TrendFilter, Setting::Horizon] };

fn view(state: &State, store: &Store) -> Html {
    super::of_one_or_all(state, || of_one(state, store), || super::pooled::view(false, state, store))
}

fn of_one(state: &State, store: &Store) -> Html {
    let content = state.jobs.output::<jobs::Classic>().as_ref().map(|rows| {
        html! {
            <>
                {missing_opens(state)}
                {lead(rows, state)}
                <ClassicRows rows={rows.clone()} selection={state.selection()} arrangement={state.table(CLASSIC)} store={store.clone()} />
                {remark(format!(
                    "With the prior-trend filter, a reversal pattern counts only if the close moved against it over the {TREND_BARS} bars before. \
                     Counts cover all bars, and live rates the training part. For a neutral pattern the rate is that of rises."
                ))}
            </>
        }
    });
    outcome::<jobs::Classic>(state, "Looking for classic patterns…", content)
}

fn lead(rows: &[ClassicRow], state: &State) -> Html {
    let sides = || rows.iter().flat_map(|row| row.sides.iter().map(move |side| (row, side)));
    let tested = sides().filter(|(_, side)| side.q.is_some()).count();
    let findings: Vec<_> = sides().filter(|(_, side)| side.is_finding()).collect();
    let contrary = findings.iter().filter(|(_, side)| side.is_contrary()).count();
    let against = match contrary {
        0 => String::new(),
        1 if findings.len() == 1 => " The price went against its name.".into(),
        all if all == findings.len() => " For each, the price went against the name.".into(),
        some => format!(" For {some} of them, the price went against the name."),
    };
    let names: Vec<String> =
        findings.iter().take(4).map(|(row, side)| format!("{} ({})", row.name, side.signal.name())).collect();
    let (lead, rest) = match (tested, findings.len()) {
        (0, _) => (
            "Too few bars to tell.".into(),
            format!("None formed the {LEAST_TESTED} times in the training part that a test needs."),
        ),
        (_, 0) => (
            "No findings.".into(),
            format!("Of {} seen often enough to test, none beats chance.", counted(tested, "signal")),
        ),
        (_, found) => (
            traded::findings_lead(found, false, state),
            format!(
                "Of {} tested, {} {}.{against}",
                counted(tested, "signal"),
                if found > names.len() {
                    "they include"
                } else if found > 1 {
                    "they are"
                } else {
                    "it is"
                },
                listed(&names)
            ),
        ),
    };
    let occurring = rows.iter().filter(|row| row.sides.iter().any(|side| side.count > 0)).count();
    html! { <p class="lead"><strong>{lead}</strong>{format!(" {rest} {occurring} of the {} classic patterns occur in these bars.", rows.len())}</p> }
}

pub fn title(state: &State, id: ClassicId, signal: Signal) -> Html {
    let rows = state.jobs.output::<jobs::Classic>();
    let row = rows.as_ref().and_then(|rows| rows.iter().find(|row| row.id == id));
    row.map(|row| html! { <span class="record">{drawing(row, signal)}{&row.name}{signal_name(signal)}</span> })
        .unwrap_or_default()
}

#[derive(PartialEq, Properties)]
struct Props {
    rows: Shared<Vec<ClassicRow>>,
    selection: Option<Selection>,
    arrangement: TableState,
    store: Store,
}

#[component]
fn ClassicRows(Props { rows, selection, arrangement, store }: &Props) -> Html {
    let order = arrangement.order.filter(|&order| order < ORDERS.len()).unwrap_or(0);
    let (chosen, typed) = (arrangement.clone(), arrangement.clone());
    let oninput = store.with(move |event: InputEvent| {
        let search = event.target_unchecked_into::<HtmlInputElement>().value();
        Event::Arrange(CLASSIC, TableState { search, ..typed.clone() })
    });
    let reorder = store.with(move |order| Event::Arrange(CLASSIC, TableState { order: Some(order), ..chosen.clone() }));
    let filter = arrangement.search.trim().to_ascii_lowercase();
    html! {
        <>
            <div class="controls">
                <input type="search" aria-label="Filter by name" placeholder="Filter by name" value={arrangement.search.clone()} {oninput} />
                {select("Order", ORDERS.map(String::from).into(), order, reorder)}
            </div>
            <ClassicTable rows={rows.clone()} selection={selection.clone()} {order} {filter} store={store.clone()} />
        </>
    }
}

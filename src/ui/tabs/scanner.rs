//! A scanner over every open symbol: what its own bars say of its latest candles, and its best forecaster's call.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;
use yew::prelude::*;

use crate::analysis::detail::Selection;
use crate::analysis::scan::{Scan, q_values_across_symbols};
use crate::app::job::JobError;
use crate::app::jobs::Scans;
use crate::app::workspace::{SymbolId, TableState};
use crate::app::{Event, OpenSymbol, State};
use crate::evaluate::survival::Survival;
use crate::series::time;
use crate::setups::verdict::Verdict;
use crate::sorting::sort_by;
use crate::stats::SIGNIFICANCE;
use crate::ui::messages;
use crate::ui::opening::pick;
use crate::ui::parts::figures::{finding, rate_text};
use crate::ui::parts::traded::{finding_clause, survival_clause};
use crate::ui::parts::{glyph, pager, remark, section, select, selectable_table, term};
use crate::ui::store::Store;
use crate::words::{counted, grouped, percent, probability};

const SCANNER: &str = "scanner";
const ROWS_AT_ONCE: usize = 12;
const ORDERS: [&str; 4] = ["By q-value", "By name", "By call", "By last bar"];
const FAILURES_SHOWN: usize = 100;
const EVIDENCE: &str = "The smaller q-value of its best forecaster and its just-formed patterns, corrected over every test of every \
    symbol. At 0.05 or less, luck is an unlikely explanation.";

/// What the Market tab shows with only one symbol open.
pub fn invitation() -> Html {
    html! {
        <div class="result">
            <p class="lead"><strong>{"One symbol's test bars prove little."}</strong>
                {" Drop many files, a folder, a zip or one file with many symbols, to scan them all and test every forecaster across them."}</p>
            <div class="controls"><button onclick={pick("add-files")}>{"Add files"}</button><button onclick={pick("open-folder")}>{"Open a folder"}</button></div>
        </div>
    }
}

pub fn view(state: &State, store: &Store) -> Html {
    let scanned = Scans::so_far(state).flatten().flat_map(|scanned| &scanned.scans);
    let scans: AllScans<'_> = scanned.map(|(id, scan)| (*id, scan)).collect();
    let refused = state.open.symbols.iter().filter_map(|symbol| scans.get(&symbol.id)?.as_ref().err());
    html! {
        <div class="outcome"><div class="result">
            {scanner(&scans, state, store)}
            { for refused.take(FAILURES_SHOWN).map(|error| remark(error.to_string())) }
            if state.failures().next().is_some() {
                {section("Not opened", state.failures().take(FAILURES_SHOWN).map(|failure| html! { <p>{messages::failure(failure, store)}</p> }).collect())}
            }
        </div></div>
    }
}

type AllScans<'a> = FxHashMap<SymbolId, &'a Result<Scan, JobError>>;

fn scanner(all: &AllScans<'_>, state: &State, store: &Store) -> Html {
    let scanned = state.open.symbols.iter().filter_map(|symbol| Some((symbol, all.get(&symbol.id)?.as_ref().ok()?)));
    let (symbols, scans): (Vec<&OpenSymbol>, Vec<&Scan>) = scanned.unzip();
    let arrangement = state.table(SCANNER);
    let chosen_order = arrangement.order.filter(|&order| order < ORDERS.len()).unwrap_or(0);
    let q_values = q_values_across_symbols(&scans);
    let least = |place: usize| q_values[place].into_iter().flatten().reduce(f64::min);
    let raw = |place: usize| scans[place].formed.first().map_or(1.0, |formed| formed.p_value);
    let name = |place: usize| &symbols[place].subject.name;
    let call = |place: usize| scans[place].favourite.as_ref().map(|favourite| favourite.call);
    let mut order: Vec<usize> = (0..scans.len()).collect();
    sort_by(&mut order, |&a, &b| {
        let chosen = match chosen_order {
            1 => name(a).cmp(name(b)),
            2 => call(b).cmp(&call(a)),
            3 => scans[b].time.total_cmp(&scans[a].time),
            _ => Ordering::Equal,
        };
        chosen
            .then_with(|| least(a).unwrap_or(2.0).total_cmp(&least(b).unwrap_or(2.0)))
            .then_with(|| raw(a).total_cmp(&raw(b)))
    });
    let (strong, stale) = (
        order.iter().filter(|&&place| least(place).is_some_and(|q| q <= SIGNIFICANCE)).count(),
        scans.iter().filter(|scan| scan.is_stale).count(),
    );
    let tradable = match order.iter().filter(|&&place| can_be_traded(scans[place], q_values[place])).count() {
        _ if strong == 0 => String::new(),
        0 => ", but in none is that shown to survive entering at the next open and paying costs".into(),
        some => format!(", and in {} that survives entering at the next open and paying costs", grouped(some)),
    };
    let first = arrangement.first_row.min(order.len().saturating_sub(1));
    let row = |&place: &usize| {
        let id = symbols[place].id;
        let is_shown = state.symbol().is_some_and(|shown| shown.id == id);
        let scan = scans[place];
        let show = scan.formed.first().map_or(Event::ShowSymbol(id), |formed| {
            let pattern =
                Some(Selection::Letters { pattern: formed.pattern.clone(), trend: formed.direction, unbroken: true });
            Event::ShowSighting { symbol: id, bar: scan.bar, name: formed.pattern.to_string(), pattern }
        });
        (cells(name(place), scan, q_values[place]), Some((is_shown, store.on(show))))
    };
    let headers = ["Symbol", "Last finished bar", "Latest candles", "Just formed, with its live rate", "Call"]
        .map(Html::from)
        .into_iter()
        .chain([term("q-value", EVIDENCE)]);
    let show = if strong == 1 { "shows" } else { "show" };
    let (done, total) = (all.len(), state.open.symbols.len());
    let turn = store.with(move |first_row| Event::Arrange(SCANNER, TableState { first_row, ..arrangement.clone() }));
    let reorder =
        store.with(|order| Event::Arrange(SCANNER, TableState { order: Some(order), ..TableState::default() }));
    html! {
        <div class="block" id="scanner">
            <p class="lead">
                if done < total && state.blocker().is_some() {
                    <strong>{format!("The analysis stopped at {} of {}.", grouped(done), counted(total, "symbol"))}</strong>
                } else if done < total {
                    <strong>{format!("Analysed {} of {}… ", grouped(done), counted(total, "symbol"))}</strong>
                    <progress aria-label="Analysing the symbols" max={total.to_string()} value={done.to_string()} />
                } else {
                    <strong>{format!("{} of {} {show} more than chance explains{tradable}.", grouped(strong), counted(total, "symbol"))}</strong>
                    {" Among this many, some always look good by luck, and the order allows for that."}
                    if stale > 0 { {format!(" Stale data: {}.", counted(stale, "symbol"))} }
                }
            </p>
            <div class="controls">
                {pager(first, ROWS_AT_ONCE, order.len(), turn)}
                {select("Order", ORDERS.map(String::from).into(), chosen_order, reorder)}
            </div>
            {selectable_table("Scanner", headers.collect(), order.iter().skip(first).take(ROWS_AT_ONCE).map(row).collect())}
        </div>
    }
}

fn can_be_traded(scan: &Scan, q_values: [Option<f64>; 2]) -> bool {
    let [call, pattern] = q_values.map(|q| q.is_some_and(|q| q <= SIGNIFICANCE));
    let survives = scan.favourite.as_ref().is_some_and(|best| best.survival == Some(Survival::Survives));
    (call && survives) || (pattern && scan.traded == Some(Verdict::Pays))
}

fn cells(name: &str, scan: &Scan, [call_q, pattern_q]: [Option<f64>; 2]) -> Vec<Html> {
    let faint = |text: &str| html! { <span class="muted">{text}</span> };
    let formed = scan.formed.first().map(|formed| {
        let others: Vec<&str> = scan.formed[1..].iter().map(|other| &*other.pattern).collect();
        let title = format!("In the test part, {}. Also just formed: {}", percent(formed.live.test.share(), 0), others.join(", "));
        html! { <span {title}>{glyph::record(&formed.pattern, formed.direction)}{format!(" {}", rate_text(formed.live.train, 0))}{faint(&if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) })}</span> }
    });
    let call = match &scan.favourite {
        None => Html::default(),
        Some(best) if call_q.is_none() => {
            html! { <span title={best.name.clone()}>{glyph::trend(best.call)}{faint(", too few bars to trust")}</span> }
        }
        Some(best) if call_q.is_some_and(|q| q <= SIGNIFICANCE) => {
            html! { <span title={best.name.clone()}>{glyph::trend(best.call)}{format!(", right {}", rate_text(best.accuracy, 0))}</span> }
        }
        Some(best) => {
            html! { <span title={format!("{}: right {}", best.name, rate_text(best.accuracy, 0))}>{glyph::trend(best.call)}{faint(", no edge")}</span> }
        }
    };
    let q = call_q.into_iter().chain(pattern_q).reduce(f64::min);
    let title = match scan.favourite.as_ref().filter(|_| q == call_q) {
        Some(best) => format!("Its call beats the baseline{}.", survival_clause(best.survival)),
        None => format!("Its pattern is a finding{}.", finding_clause(scan.traded)),
    };
    let trading = if can_be_traded(scan, [call_q, pattern_q]) { " pays" } else { " not shown to pay" };
    vec![
        html! { <span class="name" title={name.to_owned()}>{name}</span> },
        html! { <>{time::label(scan.time, scan.spacing)} if scan.is_stale { <span class="badge stale">{"stale"}</span> }</> },
        glyph::pattern(&scan.latest),
        formed.unwrap_or_else(|| faint("none seen often enough")),
        call,
        html! { <>{probability(q)} if q.is_some_and(|q| q <= SIGNIFICANCE) { <span {title}>{finding(false)}{faint(trading)}</span> }</> },
    ]
}

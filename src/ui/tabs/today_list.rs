//! The rows of today's list, with their filters.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::analysis::today::{Idea, IdeaKind, Sighting, Today};
use crate::app::jobs::today::TodaysList;
use crate::app::workspace::{SymbolId, TableState};
use crate::app::{Event, Shared, State};
use crate::settings::Spelled;
use crate::setups::verdict::Verdict;
use crate::sorting::sort_by;
use crate::ui::parts::long_list::{LongList, stepped};
use crate::ui::parts::traded::{badge, return_text};
use crate::ui::parts::{glyph, select, term};
use crate::ui::store::Store;
use crate::words::counted;

pub const TODAY: &str = "today";
type Filter = (&'static str, fn(&Sighting, &Idea) -> bool);
const FILTERS: [Filter; 6] = [
    ("Everything", |_, _| true),
    ("More than noise", |_, idea| idea.judgement.verdict > Verdict::Chance),
    ("New since last time", |sighting, _| sighting.is_new),
    ("Your setups", |_, idea| idea.kind() == IdeaKind::Setup),
    ("Classic patterns", |_, idea| idea.kind() == IdeaKind::Classic),
    ("Mined patterns", |_, idea| idea.kind() == IdeaKind::Mined),
];
const ORDERS: [&str; 5] = ["Best supported first", "By symbol", "By name", "By mean return", "Newest first"];
const RECORD: &str = "The mean return of a trade before costs, in the training part of all open symbols, against that of any bar or of all symbols on the same day.";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub list: Shared<TodaysList>,
    /// The symbol, the name and the bar of the row that was chosen last.
    pub selected: Option<(SymbolId, (String, usize))>,
    pub arrangement: TableState,
    pub store: Store,
}

/// The places of the sightings that pass, in the chosen order.
fn order(today: &Today, arrangement: &TableState) -> Vec<usize> {
    let (search, passes) =
        (arrangement.search.trim().to_lowercase(), FILTERS.get(arrangement.filter).unwrap_or(&FILTERS[0]).1);
    let parts = |place: usize| {
        let sighting = &today.sightings[place];
        (sighting, &today.ideas[sighting.idea], &today.symbols[sighting.symbol].name)
    };
    let is_shown = |&place: &usize| {
        let (sighting, idea, symbol) = parts(place);
        passes(sighting, idea)
            && (search.is_empty() || [symbol, &idea.name].iter().any(|name| name.to_lowercase().contains(&search)))
    };
    let mut order: Vec<usize> = (0..today.sightings.len()).filter(is_shown).collect();
    sort_by(&mut order, |&a, &b| {
        let ((first, idea, symbol), (second, other, other_symbol)) = (parts(a), parts(b));
        let mean = |idea: &Idea| idea.judgement.lead().map_or(f64::MIN, |lead| lead.own);
        match arrangement.order {
            Some(1) => symbol.cmp(other_symbol),
            Some(2) => idea.name.cmp(&other.name),
            Some(3) => mean(other).total_cmp(&mean(idea)),
            Some(4) => second.time.total_cmp(&first.time),
            _ => std::cmp::Ordering::Equal,
        }
    });
    order
}

fn place_of(
    TodaysList { ids, today }: &TodaysList,
    order: &[usize],
    (symbol, (name, bar)): &(SymbolId, (String, usize)),
) -> Option<usize> {
    let is_selected = |sighting: &Sighting| {
        ids[sighting.symbol] == *symbol && sighting.bar == *bar && today.ideas[sighting.idea].name == *name
    };
    order.iter().position(|&place| is_selected(&today.sightings[place]))
}

fn show(TodaysList { ids, today }: &TodaysList, place: usize) -> Event {
    let (sighting, Idea { name, pattern, .. }) = (&today.sightings[place], &today.ideas[today.sightings[place].idea]);
    Event::ShowSighting {
        symbol: ids[sighting.symbol],
        bar: sighting.bar,
        name: name.clone(),
        pattern: pattern.clone(),
    }
}

#[component]
pub fn TodayList(Props { list, selected, arrangement, store }: &Props) -> Html {
    let order = use_memo((list.clone(), arrangement.clone()), |(list, arrangement)| order(&list.today, arrangement));
    let arrange = |change: fn(&mut TableState, String, usize)| {
        store.reading(move |(text, number), state: &State| {
            let mut arrangement = state.table(TODAY);
            change(&mut arrangement, text, number);
            Event::Arrange(TODAY, arrangement)
        })
    };
    let choice = |change| arrange(change).reform(|number| (String::new(), number));
    let oninput = arrange(|table, text, _| table.search = text)
        .reform(|event: InputEvent| (event.target_unchecked_into::<HtmlInputElement>().value(), 0));

    let (own, places, sender) = (list.clone(), order.clone(), store.clone());
    let row = Callback::from(move |place: usize| {
        (cells(&own.today, &own.today.sightings[places[place]]), sender.on(show(&own, places[place])))
    });
    let (own, places) = (list.clone(), order.clone());
    let on_step = store.stepping(move |step, state| {
        let selected = state.symbol().map(|symbol| symbol.id).zip(state.place().sighting.clone());
        Some(show(&own, *places.get(stepped(selected.and_then(|selected| place_of(&own, &places, &selected)), step)?)?))
    });
    let selected = selected.as_ref().and_then(|selected| {
        Some((place_of(list, &order, selected)?, format!("{} {} {}", selected.0.0, selected.1.0, selected.1.1)))
    });
    let headings =
        ["Symbol".into(), "Bar".into(), "Just formed".into(), term("Its record", RECORD), Html::from("Verdict")];
    html! {
        <>
            <div class="controls">
                <input type="search" aria-label="Filter by symbol or name" placeholder="Symbol or pattern" value={arrangement.search.clone()} {oninput} />
                {select("Show", FILTERS.map(|filter| filter.0.into()).into(), arrangement.filter, choice(|table, _, filter| table.filter = filter))}
                {select("Order of the list", ORDERS.map(String::from).into(), arrangement.order.unwrap_or(0), choice(|table, _, order| table.order = Some(order)))}
            </div>
            <LongList id="sightings" label="Today's list" headings={headings.into_iter().map(|heading| html! { <th scope="col">{heading}</th> }).collect::<Html>()}
                count={order.len()} {row} {selected} arrangement={arrangement.clone()} {on_step} if_empty="Nothing passes the filter." />
        </>
    }
}

fn cells(today: &Today, sighting: &Sighting) -> Vec<Html> {
    let (Idea { name, pattern, drawing, rules, judgement }, symbol) =
        (&today.ideas[sighting.idea], &today.symbols[sighting.symbol]);
    let named = |name: &String| html! { <span class="name" title={name.clone()}>{name}</span> };
    let candles = match (&sighting.trade, pattern.as_ref().and_then(|pattern| pattern.record())) {
        (Some((_, letters)), _) => glyph::candles(letters),
        (_, Some((letters, _))) => glyph::candles(letters),
        _ => glyph::drawing(drawing, None),
    };
    let sign = [(sighting.is_new, "new"), (symbol.is_stale, "stale")].into_iter().find(|sign| sign.0);
    let record = judgement.lead().map_or("no trades".into(), |lead| {
        format!(
            "{} against {} in {}",
            return_text(lead.own),
            return_text(lead.base),
            counted(lead.trades as usize, "trade")
        )
    });
    let when = html! { <>{today.when(sighting)}{ for sign.map(|(_, word)| html! { <span class={classes!("badge", word)}>{word}</span> }) }</> };
    vec![
        // A narrow list has no column for the bar.
        html! { <>{named(&symbol.name)}<small>{when.clone()}</small></> },
        when,
        html! { <span class="pattern">{candles}{named(name)}<span class="muted">{rules.side.spell()}</span></span> },
        record.into(),
        if judgement.verdict == Verdict::Chance {
            html! { <span class="muted">{"noise"}</span> }
        } else {
            badge(judgement)
        },
    ]
}

//! Today: what has just formed in every open symbol, and how the saved setups have done since they were saved.

use yew::prelude::*;

use super::today_list::{TODAY, TodayList};
use super::{scanner, together};
use crate::analysis::today::{Followed, Today};
use crate::app::{State, jobs};
use crate::series::time;
use crate::settings::{Setting, ViewSetting};
use crate::setups::verdict::Verdict;
use crate::ui::opening::open_portfolio;
use crate::ui::parts::control::control;
use crate::ui::parts::figures::count;
use crate::ui::parts::traded::return_text;
use crate::ui::parts::{outcome, remark, section, table};
use crate::ui::store::Store;
use crate::words::{counted, grouped, percent};

pub const TAB: super::TabView =
    super::TabView { view, is_printed: |_| true, settings: &[Setting::Horizon, Setting::TrendFilter] };

fn view(state: &State, store: &Store) -> Html {
    let content = state.jobs.output::<jobs::Today>().map(|list| {
        let selected = state.symbol().map(|symbol| symbol.id).zip(state.place().sighting.clone());
        html! {
            <>
                <div class="block" id="today">
                    {lead(&list.today, store)}
                    <TodayList list={list.clone()} {selected} arrangement={state.table(TODAY)} store={store.clone()} />
                </div>
                {followed(&list.today, state)}
            </>
        }
    });
    let others = if state.open.symbols.len() < 2 {
        vec![scanner::invitation()]
    } else {
        let together = if state.view.together { together::view(state, store) } else { Html::default() };
        vec![
            section("Each symbol on its own", scanner::view(state, store)),
            control(ViewSetting::Together, state, store),
            together,
        ]
    };
    html! { <div class="block of-all">{outcome::<jobs::Today>(state, "Testing what has formed on every symbol…", content)}{ for others }</div> }
}

fn lead(today: &Today, store: &Store) -> Html {
    let verdicts = || today.sightings.iter().map(|sighting| today.ideas[sighting.idea].judgement.verdict);
    let [real, paying] =
        [Verdict::Real, Verdict::Pays].map(|least| verdicts().filter(|&verdict| verdict >= least).count());
    let signals = counted(today.sightings.len(), "signal");
    let headline = match (real, paying) {
        _ if today.sightings.is_empty() => "Nothing has just formed.".into(),
        (0, _) => format!("{signals}, and none with a confirmed edge."),
        (_, 0) => format!(
            "{signals}: {} with a confirmed edge, but none that survives the next open and costs.",
            grouped(real)
        ),
        _ => format!(
            "{signals}: {} with a confirmed edge, and {} of those survive the next open and costs.",
            grouped(real),
            grouped(paying)
        ),
    };
    let new_bars = today.symbols.iter().filter_map(|symbol| Some(symbol.bar + 1 - symbol.first_new?));
    let new = new_bars.clone().max().map(|bars| {
        let signals = today.sightings.iter().filter(|sighting| sighting.is_new).count();
        format!(
            " New since last time: {}{} in {}, with {}.",
            if bars > 1 { "up to " } else { "" },
            counted(bars, "bar"),
            counted(new_bars.count(), "symbol"),
            counted(signals, "signal")
        )
    });
    let stale = Some(today.symbols.iter().filter(|symbol| symbol.is_stale).count()).filter(|&stale| stale > 0);
    let stale = stale.map(|stale| format!(" The bars of {} are stale.", counted(stale, "symbol")));
    let hosted = open_portfolio(store)
        .map(|onclick| html! { <>{" "}<button class="link" {onclick}>{"Get today's portfolio"}</button></> });
    html! { <p class="lead"><strong>{headline}</strong>{new.unwrap_or_default()}{stale.unwrap_or_default()}{ for hosted }</p> }
}

fn followed(today: &Today, state: &State) -> Html {
    let title = "Your setups since they were saved";
    if state.saved_setups().is_empty() {
        return crate::ui::parts::hint(
            "Name and save a setup, and it is listed here whenever it fires, with its results on the bars that come after.",
        );
    }
    let row = |Followed { idea, since, record, any_bar, open }: &Followed| {
        let cells = [
            today.ideas[*idea].name.clone(),
            time::date_text(*since),
            count(record.wins.seen),
            percent(record.wins.share(), 0),
            return_text(record.mean()),
            return_text(any_bar.mean()),
            count(*open),
        ];
        cells.map(Html::from).into()
    };
    let left_out = match state.saved_setups().len().saturating_sub(today.followed.len()) {
        0 => String::new(),
        some => format!(" {} cannot be tested on these files.", counted(some, "saved setup")),
    };
    let headers = ["Setup", "Bars after", "Trades", "Wins", "Mean after costs", "After any bar", "Still open"];
    let note = remark(format!(
        "These bars are later than any that you had here when you saved the setup, so no tuning here has touched this record.{left_out}"
    ));
    html! { <div id="followed">{section(title, [table(title, &headers, today.followed.iter().map(row)), note].into_iter().collect())}</div> }
}

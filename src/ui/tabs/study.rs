//! The study: every forecaster pooled over all symbols.

use yew::prelude::*;

use crate::analysis::study::{LEAST_DATES, Pooled, Study};
use crate::app::{State, jobs};
use crate::forecast::BASELINE;
use crate::settings::Setting;
use crate::sorting::sort_by;
use crate::ui::parts::figures::{count, points};
use crate::ui::parts::traded::survival_clause;
use crate::ui::parts::{outcome, pending, remark, table};
use crate::ui::store::Store;
use crate::words::{counted, fixed, listed, percent, probability};

pub const TAB: super::TabView = super::TabView {
    view,
    is_printed: |state| state.open.symbols.len() > 1,
    settings: &[Setting::Train, Setting::Folds],
};

fn view(state: &State, _: &Store) -> Html {
    match state.jobs.output::<jobs::Study>() {
        None if state.open.symbols.len() < 2 => super::scanner::invitation(),
        None if jobs::Scans::are_running(state) => pending("Testing every symbol…", 0.0, false),
        study => outcome::<jobs::Study>(state, "Resampling dates…", study.as_deref().map(results)),
    }
}

fn results(study: &Study) -> Html {
    let accuracy = |pooled: &Pooled| pooled.accuracy().share();
    let mut forecasters: Vec<&Pooled> = study.forecasters.iter().collect();
    sort_by(&mut forecasters, |a, b| {
        accuracy(b).unwrap_or(0.0).total_cmp(&accuracy(a).unwrap_or(0.0)).then(a.id.cmp(&b.id))
    });
    let row = |pooled: &&Pooled| {
        let interval =
            pooled.interval.map(|[low, high]| format!(" ({}–{})", fixed(low * 100.0, 1), fixed(high * 100.0, 1)));
        let spread = pooled.spread.map(|spread| spread.map(|share| percent(share, 0)).join(" · "));
        let figures = [
            percent(accuracy(pooled), 1) + &interval.unwrap_or_default(),
            points(pooled.lead),
            if pooled.id == BASELINE {
                String::new()
            } else {
                format!("{} ({})", if pooled.beats_baseline { "yes" } else { "no" }, probability(pooled.p_value))
            },
            spread.unwrap_or_default(),
        ];
        std::iter::once(pooled.name.clone())
            .chain(figures)
            .chain([pooled.hits, pooled.misses, pooled.flat].map(count))
            .map(Html::from)
            .collect()
    };
    let dates = counted(study.dates as usize, "test date");
    let beating = forecasters.iter().filter(|pooled| pooled.beats_baseline);
    let lead = match beating.clone().count() {
        _ if (study.dates as usize) < LEAST_DATES => {
            format!("Too few test dates to tell: there are {}, and it takes {LEAST_DATES}.", study.dates)
        }
        0 => format!("Over {dates}, no forecaster beats the baseline."),
        _ => {
            beating
                .map(|pooled| format!("“{}” beats the baseline{}. ", pooled.name, survival_clause(pooled.survival)))
                .collect::<String>()
                + &format!("That is over {dates}.")
        }
    };
    let weighting: Vec<String> =
        study.weighting.iter().map(|(rule, change)| format!("{} by {rule}", points(*change))).collect();
    let headers = [
        "Forecaster",
        "Accuracy",
        "Points over the baseline",
        "An edge? (p-value)",
        "Symbols: 10% · median · 90%",
        "Hits",
        "Misses",
        "Flat",
    ];
    html! {
        <div class="block" id="study">
            <p><strong>{lead}</strong>{format!(" Weighted PACC minus PACC, in points of accuracy: {}.", listed(&weighting))}</p>
            if let Some(better) = study.better_of_two {
                <p>{format!(
                    "Taking the better of the two PACC rules for each symbol, as the paper does, gives {}. Two coins judged that way score {}.",
                    percent(better.rules, 1), percent(better.coins, 1),
                )}</p>
            }
            {table("The study", &headers, forecasters.iter().map(row))}
            {remark("Symbols move together, so each 95% interval resamples whole dates and not single calls. An edge must beat always up and always down too, allowing for the number of forecasters.")}
        </div>
    }
}

//! The two answers that Compare opens with: is weighted PACC steadier than PACC, and is it more accurate?

use std::cmp::Ordering;

use yew::prelude::*;

use crate::analysis::compare::Steadiness;
use crate::analysis::study::{LEAST_DATES, Study};
use crate::app::jobs::steadiness::PooledSteadiness;
use crate::app::{State, jobs};
use crate::evaluate::leaderboard::Leaderboard;
use crate::evaluate::verdict::LEAST_MOVES;
use crate::forecast::{BASELINE, ForecasterId, MatchingRule};
use crate::stats::SIGNIFICANCE;
use crate::ui::parts::figures::{count, points};
use crate::ui::parts::traded::survival_clause;
use crate::ui::parts::{outcome, pending, remark};
use crate::words::{counted, percent};

/// A trial on more prices than any user will open, as docs/method.md describes it.
const WIDER_TRIAL: &str = "Over 105,894 moves of real prices, weighted PACC was right on 51.6% and PACC on 50.2%. The baseline, which \
    always calls the commoner direction, had 51.6% too. So it is better than PACC, and no better than the baseline.";

pub fn view(state: &State) -> Html {
    let jobs = &state.jobs;
    let (steadier, more_accurate) = if state.is_over_all_symbols() {
        let accuracy = match jobs.output::<jobs::Study>() {
            None if jobs::Scans::are_running(state) => pending("Testing every symbol…", 0.0, false),
            study => outcome::<jobs::Study>(state, "Resampling dates…", study.as_deref().map(accuracy_of_all)),
        };
        (
            outcome::<jobs::Steadiness>(
                state,
                "Mining every symbol…",
                jobs.output::<jobs::Steadiness>().as_deref().map(steadiness_of_all),
            ),
            accuracy,
        )
    } else {
        let steadiness = jobs
            .output::<jobs::Comparison>()
            .map(|comparison| steadiness(comparison.steadiness(), "the", String::new()));
        let accuracy = jobs.output::<jobs::Forecasts>().as_deref().map(accuracy);
        (
            outcome::<jobs::Comparison>(state, "Comparing…", steadiness),
            outcome::<jobs::Forecasts>(state, "Testing both…", accuracy),
        )
    };
    html! {
        <div class="block">
            <div class="split answers">
                <div class="verdict" id="steadier">{steadier}</div>
                <div class="verdict" id="more-accurate">{more_accurate}</div>
            </div>
            {super::verdict::caution(state)}
            {remark(WIDER_TRIAL)}
        </div>
    }
}

fn answer(question: &str, headline: &str, body: String) -> Html {
    html! { <><h2>{question}{" "}{headline}</h2><p>{body}</p></> }
}

fn steadiness(steadiness: Steadiness, whose: &str, more: String) -> Html {
    let ([pacc, weighted], question) = (steadiness.of_rivals(), "Is weighted PACC steadier?");
    if steadiness.contenders == 0 {
        return answer(
            question,
            "Nothing to compare.",
            "The first half of the bars has no record with enough matches.".into(),
        );
    }
    let headline = ["Not here.", "No, they are level.", "Yes."][(weighted.cmp(&pacc) as i8 + 1) as usize];
    let body = format!(
        "Of {whose} {} best records in the first half of the bars, {} stay among the best in the second half, against {} under PACC.{more}",
        count(steadiness.contenders),
        count(weighted),
        count(pacc),
    );
    answer(question, headline, body)
}

fn steadiness_of_all(PooledSteadiness { sum, symbols: [fewer, level, more] }: &PooledSteadiness) -> Html {
    let symbols = format!(
        " It keeps more in {}, as many in {} and fewer in {}.",
        counted(*more as usize, "symbol"),
        count(*level),
        count(*fewer)
    );
    steadiness(*sum, "all symbols'", symbols)
}

fn lead(lead: Ordering, is_significant: bool) -> &'static str {
    match (lead, is_significant) {
        (Ordering::Greater, true) => "Yes.",
        (Ordering::Less, true) => "No, PACC is.",
        (Ordering::Greater, false) => "Ahead, but within chance.",
        (Ordering::Less, false) => "Behind, but within chance.",
        (Ordering::Equal, _) => "No, they are level.",
    }
}

const MORE_ACCURATE: &str = "Is it more accurate?";

fn accuracy(board: &Leaderboard) -> Html {
    let duel = board.summary.duels.iter().find(|(rule, _)| *rule == MatchingRule::Placement);
    let (Some((_, duel)), [Some(pacc), Some(weighted)]) = (duel, ForecasterId::RIVALS.map(|id| board.standing(id)))
    else {
        return answer(MORE_ACCURATE, "It could not be tested.", "The Forecast tab says why.".into());
    };
    if weighted.p_value.is_none() {
        let body = format!("It takes {LEAST_MOVES} test moves, and there are {}.", count(weighted.accuracy().seen));
        return answer(MORE_ACCURATE, "Too few bars to tell.", body);
    }
    let body = format!(
        "It was right on {} of {}, and PACC on {}. {} the baseline's {}{}.",
        percent(weighted.accuracy().share(), 1),
        counted(weighted.accuracy().seen as usize, "test move"),
        percent(pacc.accuracy().share(), 1),
        if weighted.beats_baseline { "That also beats" } else { "That is no edge over" },
        percent(weighted.baseline.share(), 1),
        survival_clause(weighted.survival),
    );
    answer(MORE_ACCURATE, lead(duel.only_second_right.cmp(&duel.only_first_right), duel.p_value <= SIGNIFICANCE), body)
}

fn accuracy_of_all(study: &Study) -> Html {
    let pooled = |id: ForecasterId| study.forecasters.iter().find(|pooled| pooled.id == id);
    let difference = study.weighting.iter().find(|(rule, _)| *rule == MatchingRule::Placement).map(|entry| entry.1);
    let (Some(difference), [Some(pacc), Some(weighted)], Some(baseline)) =
        (difference, ForecasterId::RIVALS.map(pooled), pooled(BASELINE))
    else {
        return answer(MORE_ACCURATE, "It could not be tested.", "The Market tab says why.".into());
    };
    let Some(([low, high], value)) = difference.interval.zip(difference.value) else {
        return answer(
            MORE_ACCURATE,
            "Too few dates to tell.",
            format!("It takes {LEAST_DATES} test dates, and there are {}.", study.dates),
        );
    };
    let body = format!(
        "It was right on {} of {}, and PACC on {}: {} points. {} the baseline's {}: {} points{}.",
        percent(weighted.accuracy().share(), 1),
        counted(weighted.accuracy().seen as usize, "test move"),
        percent(pacc.accuracy().share(), 1),
        points(difference),
        if weighted.beats_baseline { "That also beats" } else { "That is no edge over" },
        percent(baseline.accuracy().share(), 1),
        points(weighted.lead),
        survival_clause(weighted.survival),
    );
    answer(MORE_ACCURATE, lead(value.total_cmp(&0.0), low > 0.0 || high < 0.0), body)
}

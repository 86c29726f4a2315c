//! The selected record's two scores step by step, and what it scores on shuffled bars.

use yew::prelude::*;

use crate::analysis::detail::Arithmetic;
use crate::app::{State, jobs};
use crate::patterns::chance::Chance;
use crate::series::Direction;
use crate::settings::Setting;
use crate::ui::parts::figures::{self, count, facts};
use crate::ui::parts::{outcome, remark, term};
use crate::words::{counted, fixed, signed};

pub fn arithmetic(arithmetic: &Arithmetic, trend: Direction, state: &State) -> Html {
    let Arithmetic { containing, all, weighted_onum, weighted_same_trend_num, steps, .. } = arithmetic;
    if containing.seen == 0 {
        return remark("No segment of the training part contains it, so it has no score.");
    }
    let (settings, word) = (&state.settings, trend.word());
    let step = |(index, label): (usize, String)| {
        let change = steps[index + 1].zip(steps[index]).map(|(after, before)| signed(after - before, 3));
        (Html::from(label), change.unwrap_or_else(|| fixed(None, 0)).into())
    };
    let corrections = [Setting::Gap, Setting::Tail, Setting::Prior]
        .map(|setting| format!("{} {}", setting.declaration().label, settings.get(setting)));
    let mut rows = vec![(
        term("PACC", figures::PACC),
        format!("{} ÷ {} = {}", count(containing.hits), count(containing.seen), fixed(steps[0], 3)).into(),
    )];
    rows.extend(corrections.into_iter().enumerate().map(step));
    rows.push((term("Weighted PACC", figures::WEIGHTED_PACC), html! { <strong>{fixed(steps[3], 3)}</strong> }));
    html! {
        <>
            <p>{format!(
                "Of {} in the training part, {} contain it and {} of those were followed by {}.",
                counted(all.seen as usize, "segment"), count(containing.seen), count(containing.hits), trend.pick(["a fall", "", "a rise"]),
            )}</p>
            {facts(rows)}
            <p class="formula">{format!(
                "({} + {prior} × {}) ÷ ({} + {prior}) = {}",
                fixed(*weighted_same_trend_num, 2), fixed(all.share(), 3), fixed(*weighted_onum, 2), fixed(steps[3], 3), prior = settings.prior,
            )}</p>
            {remark(format!("(weight of its {word} segments + prior × share of all segments that are {word}) ÷ (weight of all its segments + prior)"))}
        </>
    }
}

pub fn chance(arithmetic: &Arithmetic, state: &State) -> Html {
    let content = state.jobs.output::<jobs::Chance>().as_deref().map(|chance| shuffled(chance, arithmetic));
    outcome::<jobs::Chance>(state, "Shuffling…", content)
}

fn shuffled(chance: &Chance, arithmetic: &Arithmetic) -> Html {
    let Some([low, _, high]) = chance.weighted else {
        return remark(format!("No segment contained it in any of {} shuffles of the bars.", chance.rounds));
    };
    let range = |spread: Option<[f64; 3]>| {
        spread
            .map(|[low, median, high]| format!("{} ({}–{})", fixed(median, 2), fixed(low, 2), fixed(high, 2)))
            .unwrap_or_default()
            .into()
    };
    let verdict = match arithmetic.steps[3] {
        Some(score) if score > high => {
            "It scores higher than on shuffled bars. The live rate says whether that can be traded."
        }
        Some(score) if score < low => "It scores lower than on shuffled bars.",
        _ => "It scores just as well on shuffled bars, so its score proves nothing.",
    };
    html! {
        <div id="chance">
            <p><strong>{verdict}</strong>{format!(" The bars were shuffled {} times, and {} of those had the pattern. Its usual score there, with the 95% range:", chance.rounds, chance.rounds_seen)}</p>
            {facts(vec![("PACC".into(), range(chance.pacc)), ("Weighted PACC".into(), range(chance.weighted))])}
        </div>
    }
}

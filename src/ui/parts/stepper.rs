//! Stepping through the selected pattern's matches.

use yew::prelude::*;

use crate::app::{Event, State, jobs};
use crate::ui::store::Store;
use crate::words::grouped;

/// `id` is that of the count.
pub fn view(id: &'static str, state: &State, store: &Store) -> Html {
    let Some(detail) = state.jobs.output::<jobs::Detail>().filter(|detail| !detail.matches.is_empty()) else {
        return Html::default();
    };
    let (total, step) = (detail.matches.len(), state.step());
    let back = store.reading(move |_, state| Event::StepTo((state.step().unwrap_or(0) + total - 1) % total));
    let on = store.reading(move |_, state| Event::StepTo(state.step().map_or(0, |step| (step + 1) % total)));
    let place = step.map_or_else(
        || format!("{} found", grouped(total)),
        |step| format!("{} of {}", grouped(step + 1), grouped(total)),
    );
    html! {
        <span class="steps">
            <button aria-label="Previous match" onclick={back}>{"‹"}</button>
            <span {id} role="status">{place}</span>
            <button aria-label="Next match" onclick={on}>{"›"}</button>
        </span>
    }
}

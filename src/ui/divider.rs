//! The line between the chart and the tabs, which can be dragged.

use gloo::utils::document;
use web_sys::Element;
use yew::prelude::*;

use super::store::Store;
use crate::app::{Event, State};
use crate::settings::{Domain, Spelled, View, ViewSetting};

/// In percent of the height.
const KEY_STEP: f64 = 5.0;

fn limits() -> (f64, f64) {
    match ViewSetting::ChartHeight.declaration().domain {
        Domain::Number { min, max, .. } => (min, max),
        _ => (0.0, 100.0),
    }
}

fn resize(height: f64) -> Event {
    Event::set(ViewSetting::ChartHeight, ((height.clamp(limits().0, limits().1) * 10.0).round() / 10.0).spell())
}

pub fn view(state: &State, store: &Store) -> Html {
    let height = state.view.chart_height;
    let onpointerdown =
        |event: PointerEvent| drop(event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id()));
    let onpointermove = store.with(|event: PointerEvent| {
        let is_held = event.target_unchecked_into::<Element>().has_pointer_capture(event.pointer_id());
        let whole = document().query_selector(".workspace").ok()?.filter(|_| is_held)?.get_bounding_client_rect();
        Some(resize(100.0 * (f64::from(event.client_y()) - whole.top()) / whole.height()))
    });
    let onkeydown = store.reading(|event: KeyboardEvent, state| {
        let (_, step) =
            [("ArrowUp", -KEY_STEP), ("ArrowDown", KEY_STEP)].into_iter().find(|(key, _)| *key == event.key())?;
        event.prevent_default();
        Some(resize(state.view.chart_height + step))
    });
    html! {
        <div class="divider" role="separator" tabindex="0" aria-label="Height of the chart" title="Drag to resize; double-click to reset"
            aria-valuenow={height.spell()} aria-valuemin={limits().0.spell()} aria-valuemax={limits().1.spell()}
            {onpointerdown} {onpointermove} {onkeydown} ondblclick={store.on(resize(View::default().chart_height))} />
    }
}

//! Spreading a new panel over a few frames, since laying it out and painting it in one would hold up the page.

use gloo::render::request_animation_frame;
use wasm_bindgen_futures::spawn_local;
use yew::html::ChildrenProps;
use yew::prelude::*;

use super::printing::Printing;
use crate::worker::next_task;

/// Whether the frame that first shows the component is over.
#[hook]
pub fn use_has_appeared() -> bool {
    let has_appeared = use_state(|| false);
    let setter = has_appeared.setter();
    use_effect_with((), move |()| {
        let frame = request_animation_frame(move |_| {
            spawn_local(async move {
                next_task().await;
                setter.set(true);
            })
        });
        move || drop(frame)
    });
    *has_appeared
}

/// The end of a panel, which comes a frame after its top.
#[component]
pub fn Later(ChildrenProps { children }: &ChildrenProps) -> Html {
    let (has_appeared, printing) = (use_has_appeared(), use_context::<Printing>());
    if has_appeared || printing.is_some() {
        children.clone()
    } else {
        html! { <div aria-busy="true" /> }
    }
}

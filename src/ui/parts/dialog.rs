//! A modal dialog.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: AttrValue,
    pub on_close: Callback<Event>,
    pub children: Html,
}

#[component]
pub fn Dialog(props: &Props) -> Html {
    let node = use_node_ref();
    // One dialog may take another's place, and Escape has closed the element by then.
    use_effect_with((node.clone(), props.title.clone()), |(node, _)| {
        node.cast::<HtmlDialogElement>().filter(|dialog| !dialog.open()).map(|dialog| dialog.show_modal());
    });
    // The state decides what Escape leads to.
    let oncancel = props.on_close.reform(|event: Event| {
        event.prevent_default();
        event
    });
    html! {
        <dialog ref={node} aria-labelledby="dialog-title" {oncancel}>
            <h2 id="dialog-title">{props.title.clone()}</h2>
            {props.children.clone()}
        </dialog>
    }
}

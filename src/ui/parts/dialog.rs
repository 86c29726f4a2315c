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
    use_effect_with(node.clone(), |node| drop(node.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal())));
    html! {
        <dialog ref={node} aria-labelledby="dialog-title" oncancel={props.on_close.clone()}>
            <h2 id="dialog-title">{props.title.clone()}</h2>
            {props.children.clone()}
        </dialog>
    }
}

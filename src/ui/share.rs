//! Sending one's work to someone.

use gloo::utils::window;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::parts::dialog::Dialog;
use super::parts::{remark, section};
use super::platform;
use super::store::Store;
use crate::app::{Event, State};

pub fn dialog(state: &State, store: &Store) -> Html {
    let link = state.link();
    let address = platform::address(&link.fragment());
    let copied = address.clone();
    let copy = move |event: MouseEvent| {
        _ = window().navigator().clipboard().write_text(&copied);
        event.target_unchecked_into::<web_sys::Element>().set_text_content(Some("Copied"));
    };
    html! {
        <Dialog title="Share" on_close={store.on(Event::ShowDialog(None))}>
            {section("A link", html! {
                <>
                    {remark(if !link.addresses.is_empty() {
                        "It opens these prices with your settings, tab, selection and range."
                    } else {
                        "It carries your settings, tab, selection and range, but not your file, which never leaves this device by itself."
                    })}
                    <div class="field slider">
                        <input id="link" type="text" readonly=true aria-label="Link" value={address} onfocus={|event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select()} />
                        // Only pages served securely have a clipboard.
                        <button hidden={!window().is_secure_context()} onclick={copy}>{"Copy"}</button>
                    </div>
                </>
            })}
            {section("A workspace file", html! {
                <>
                    {remark("It holds your files, answers, names, joins, splits, clocks, term list and settings, all your saved setups, and your tries. Whoever drops it on Wickwise sees what you see.")}
                    <p><button id="export-workspace" onclick={store.on(Event::SaveWorkspace)}>{"Save the workspace"}</button></p>
                </>
            })}
            {section("A report to read or print", html! {
                <>
                    {remark("One HTML file with the chart, the tables, the verdict and the settings. It uncovers the test part of your setup.")}
                    <p><button onclick={store.on(Event::Print(true))}>{"Save the report"}</button></p>
                </>
            })}
            <footer><button class="primary" onclick={store.on(Event::ShowDialog(None))}>{"Done"}</button></footer>
        </Dialog>
    }
}

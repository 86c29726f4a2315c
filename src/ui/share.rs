//! Sending one's work to someone.

use gloo::utils::window;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::stored::desk::Manifest;
use super::stored::workspace::{self, EXTENSION, Header};
use crate::ui::parts::dialog::Dialog;
use crate::ui::parts::{remark, section};
use crate::ui::state::{State, Store};
use crate::ui::{browser, link};

pub fn dialog(state: &State, store: &Store) -> Html {
    let addresses: Option<Vec<String>> = state.desk().manifest.files.into_iter().map(|file| file.address).collect();
    let address = link::address(&state.link(addresses.as_deref().unwrap_or_default()));
    let (copied, saver) = (address.clone(), store.clone());
    let copy = move |event: MouseEvent| {
        // Only pages served securely have a clipboard.
        if window().is_secure_context() {
            _ = window().navigator().clipboard().write_text(&copied);
            event.target_unchecked_into::<web_sys::Element>().set_text_content(Some("Copied"));
        }
    };
    html! {
        <Dialog title="Share" on_close={store.on(|state| state.panel = None)}>
            {section("A link", html! {
                <>
                    {remark(if addresses.is_some() {
                        "It opens these prices with your settings, tab, selection and range."
                    } else {
                        "It carries your settings, tab, selection and range, but not your file, which never leaves this device by itself."
                    })}
                    <div class="field slider">
                        <input id="link" type="text" readonly=true aria-label="Link" value={address} onfocus={|event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select()} />
                        <button onclick={copy}>{"Copy"}</button>
                    </div>
                </>
            })}
            {section("A workspace file", html! {
                <>
                    {remark("It holds your files, answers, term list and settings. Whoever drops it on Wickwise sees what you see.")}
                    <p><button id="export-workspace" onclick={move |_| save_workspace(&saver)}>{"Save the workspace"}</button></p>
                </>
            })}
            {section("A report to read or print", html! {
                <>
                    {remark("One HTML file with the chart, the tables, the verdict and the settings.")}
                    <p><button onclick={store.on(|state| state.wants_printed = true)}>{"Save the report"}</button></p>
                </>
            })}
            <footer><button class="primary" onclick={store.on(|state| state.panel = None)}>{"Done"}</button></footer>
        </Dialog>
    }
}

fn save_workspace(store: &Store) {
    let (store, state) = (store.clone(), store.state());
    let (desk, name) =
        (state.desk(), state.symbol().map_or("wickwise".into(), |symbol| symbol.head.about.name.clone()));
    let header = Header {
        fragment: state.link(&[]),
        preferences: state.evidence.preferences.clone(),
        desk: Manifest { preferences: None, ..desk.manifest },
    };
    spawn_local(async move {
        match workspace::write(&header, &desk.contents).await {
            Some(file) => browser::download(&format!("{name}{EXTENSION}"), file),
            None => store.update(|state| {
                (state.panel, state.error) =
                    (None, Some("A file has been moved or changed since it was opened. Open it again first.".into()))
            }),
        }
    });
}

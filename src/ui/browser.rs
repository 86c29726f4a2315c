//! Small services of the browser.

use gloo::file::{Blob, ObjectUrl};
use gloo::utils::{body, document, window};
use js_sys::Date;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, HtmlAnchorElement, ResizeObserver, Response};

use crate::app::{Mark, Phase};
use crate::worker::next_task;

const TURN_MS: f64 = 12.0;

pub fn set_on_body(attribute: &str, value: &str) {
    if body().get_attribute(attribute).as_deref() != Some(value) {
        body().set_attribute(attribute, value).ok();
    }
}

pub fn mark(mark: Mark) {
    window().performance().map(|performance| performance.mark(mark.name()));
}

/// Yew cannot draw after a panic, so this writes to the page directly.
pub fn show_panic(message: &str) {
    set_on_body("data-state", Phase::Error.name());
    if let Ok(alert) = document().create_element("p") {
        alert.set_attribute("role", "alert").ok();
        alert.set_class_name("banner error");
        alert.set_text_content(Some(&format!(
            "Wickwise hit a fault and stopped. Reload the page to go on. ({message})"
        )));
        body().prepend_with_node_1(&alert).ok();
    }
}

/// Does the work for each item, over as many tasks as it takes to keep each short.
pub async fn for_each_in_turns<T>(items: impl IntoIterator<Item = T>, mut work: impl FnMut(T)) {
    let mut started = Date::now();
    for item in items {
        if Date::now() - started > TURN_MS {
            next_task().await;
            started = Date::now();
        }
        work(item);
    }
}

pub async fn fetch(address: &str) -> Result<web_sys::Blob, JsValue> {
    let response: Response = JsFuture::from(window().fetch_with_str(address)).await?.unchecked_into();
    if response.ok() { Ok(JsFuture::from(response.blob()?).await?.unchecked_into()) } else { Err(JsValue::NULL) }
}

pub fn download(name: &str, content: impl Into<Blob>) {
    let Ok(anchor) = document().create_element("a").map(JsCast::unchecked_into::<HtmlAnchorElement>) else { return };
    let address = ObjectUrl::from(content.into());
    anchor.set_href(&address);
    anchor.set_download(name);
    anchor.click();
    // The browser reads the blob some time after the click.
    gloo::timers::callback::Timeout::new(60_000, move || drop(address)).forget();
}

/// Calls back whenever an element's size changes, until it is dropped.
pub struct SizeWatch {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl SizeWatch {
    pub fn new(element: &Element, on_resize: impl Fn() + 'static) -> Option<Self> {
        let callback = Closure::<dyn Fn()>::new(on_resize);
        let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).ok()?;
        observer.observe(element);
        Some(Self { observer, _callback: callback })
    }
}

impl Drop for SizeWatch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// What the build has written into one of the page's `<meta>` elements.
pub fn meta(name: &str) -> Option<String> {
    gloo::utils::document().query_selector(&format!("meta[name={name}]")).ok()??.get_attribute("content")
}

//! Carrying messages between the page and its web workers. What they mean is in `app`.

#[cfg(feature = "page")]
pub mod client;
#[cfg(feature = "worker")]
mod files;
#[cfg(feature = "page")]
mod next_task;
#[cfg(feature = "worker")]
pub mod serve;
mod values;
mod wire;

#[cfg(feature = "page")]
pub use next_task::next_task;
pub use values::{from_js_blob, to_js_blob};

#[cfg(feature = "worker")]
fn scope() -> web_sys::DedicatedWorkerGlobalScope {
    wasm_bindgen::JsCast::unchecked_into(js_sys::global())
}

//! Doing once, unseen and while the page is idle, what a browser is slow at the first time.

use gloo::timers::future::TimeoutFuture;
use gloo::utils::document;
use yew::prelude::*;

use super::store::Store;
use crate::app::jobs::WarmUp;
use crate::app::{Phase, rehearsal};

const LENGTH_MS: u32 = 200;

/// Browsers compile each wasm function when it is first called, which is most of the time that a small file takes to
/// reach the chart. So the page opens a sample once, outside the document and on stores of its own.
/// Returns false if the time for that has not come.
pub fn page(store: &Store, view: Callback<Store, Html>) -> bool {
    let state = store.state();
    let output = state.jobs.output::<WarmUp>().filter(|_| state.phase() == Phase::Empty);
    let Some(sample) = output.as_deref().and_then(Option::as_ref) else { return false };
    let [first, later @ ..] =
        rehearsal::rehearse(sample, &state).map(|state| Props { store: Store::inert(state), view: view.clone() });
    wasm_bindgen_futures::spawn_local(async {
        let Ok(root) = document().create_element("div") else { return };
        let mut running = yew::Renderer::<Stage>::with_root_and_props(root, first).render();
        for props in later {
            TimeoutFuture::new(0).await;
            running.update(props);
        }
        TimeoutFuture::new(LENGTH_MS).await;
        running.destroy();
    });
    true
}

#[derive(PartialEq, Properties)]
struct Props {
    store: Store,
    view: Callback<Store, Html>,
}

#[component]
fn Stage(Props { store, view }: &Props) -> Html {
    view.emit(store.clone())
}

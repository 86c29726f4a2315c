//! The app's platform in a browser.

mod database;

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::future::TimeoutFuture;
use gloo::utils::{history, window};
use js_sys::{Array, Date, Math, Reflect};
use rustc_hash::FxHashMap;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{BroadcastChannel, MessageEvent, Storage};

use super::browser;
use crate::analysis::scan::Now;
use crate::app::platform::{Announcement, Area, Continuation, Database, Outgoing, Platform, StorageError, WorkerId};
use crate::app::transport::{Blob, LocalFuture, Message, WorkerFault};
use crate::app::workspace::to_json;
use crate::series::time::MINUTE;
use crate::worker::client::Client;
use crate::worker::{from_js_blob, next_task, to_js_blob};

const CHANNEL: &str = "wickwise";
const BLOBS_JOINED_AT_ONCE: usize = 25;

/// What reaches the app from the browser, apart from the user's events.
pub enum Arrival {
    Reply(WorkerId, Message),
    Announcement(Announcement),
    Finished(Continuation),
}

#[derive(Clone)]
pub struct Browser {
    deliver: Rc<dyn Fn(Arrival)>,
    workers: Rc<RefCell<FxHashMap<WorkerId, Client>>>,
    connection: database::Connection,
    channel: Option<BroadcastChannel>,
}

impl Browser {
    pub fn new(deliver: impl Fn(Arrival) + 'static) -> Self {
        let (deliver, channel) = (Rc::new(deliver), BroadcastChannel::new(CHANNEL).ok());
        if let Some(channel) = &channel {
            let deliver = deliver.clone();
            EventListener::new(channel, "message", move |event| {
                let text = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default();
                // A tab of another release may say it differently, but has changed something all the same.
                let announcement = serde_json::from_str(&text).unwrap_or(Announcement::Changed { removed: Vec::new() });
                deliver(Arrival::Announcement(announcement));
            })
            .forget();
        }
        Self { deliver, workers: Rc::default(), connection: database::Connection::default(), channel }
    }
}

/// None where the browser denies it.
pub fn storage(area: Area) -> Option<Storage> {
    match area {
        Area::Device => window().local_storage().ok()?,
        Area::Tab => window().session_storage().ok()?,
    }
}

/// The page's address with this fragment.
pub fn address(fragment: &str) -> String {
    let location = window().location();
    let page = [location.origin(), location.pathname(), location.search()].map(Result::unwrap_or_default).concat();
    if fragment.is_empty() { page } else { format!("{page}#{fragment}") }
}

/// In groups, since each blob is a round trip to the browser's main process.
async fn join_blobs(blobs: &[Blob]) -> Result<web_sys::Blob, JsValue> {
    fn join(parts: impl Iterator<Item = Result<web_sys::Blob, JsValue>>) -> Result<web_sys::Blob, JsValue> {
        web_sys::Blob::new_with_blob_sequence(&parts.collect::<Result<Array, _>>()?.into())
    }
    let mut groups = Vec::new();
    let join_group = |group: &[Blob]| groups.push(join(group.iter().map(to_js_blob)));
    browser::for_each_in_turns(blobs.chunks(BLOBS_JOINED_AT_ONCE), join_group).await;
    join(groups.into_iter())
}

impl Platform for Browser {
    fn now(&self) -> Now {
        let date = Date::new_0();
        Now { utc: date.get_time(), local: date.get_time() - date.get_timezone_offset() * MINUTE }
    }

    fn random(&self) -> u64 {
        let half = || u64::from((Math::random() * f64::from(u32::MAX)) as u32);
        half() << 32 | half()
    }

    fn release(&self) -> String {
        super::browser::meta("worker").unwrap_or_default()
    }

    fn cores(&self) -> usize {
        window().navigator().hardware_concurrency() as usize
    }

    fn spawn(&self, future: LocalFuture<Continuation>) {
        let deliver = self.deliver.clone();
        wasm_bindgen_futures::spawn_local(async move { deliver(Arrival::Finished(future.await)) });
    }

    fn sleep(&self, milliseconds: u32) -> LocalFuture<()> {
        if milliseconds == 0 { Box::pin(next_task()) } else { Box::pin(TimeoutFuture::new(milliseconds)) }
    }

    fn start_worker(&self, id: WorkerId) -> Result<(), WorkerFault> {
        let deliver = self.deliver.clone();
        let client =
            Client::start(move |message| deliver(Arrival::Reply(id, message))).map_err(|_| WorkerFault::Refused)?;
        self.workers.borrow_mut().insert(id, client);
        Ok(())
    }

    fn post(&self, id: WorkerId, messages: Outgoing) {
        if let Some(client) = self.workers.borrow().get(&id) {
            client.send(messages);
        }
    }

    fn end_worker(&self, id: WorkerId) {
        self.workers.borrow_mut().remove(&id);
    }

    fn read_item(&self, area: Area, key: &str) -> Option<String> {
        storage(area)?.get_item(key).ok()?
    }

    fn write_item(&self, area: Area, key: &str, text: Option<&str>) -> Result<(), StorageError> {
        let storage = storage(area).ok_or(StorageError::Denied)?;
        text.map_or_else(|| storage.remove_item(key), |text| storage.set_item(key, text))
            .map_err(|_| StorageError::Full)
    }

    fn item_keys(&self, area: Area) -> Vec<String> {
        let keys =
            |storage: Storage| (0..storage.length().unwrap_or(0)).filter_map(move |place| storage.key(place).ok()?);
        storage(area).into_iter().flat_map(keys).collect()
    }

    fn database(&self) -> Rc<dyn Database> {
        Rc::new(self.clone())
    }

    fn announce(&self, announcement: &Announcement) {
        // Without it, other tabs learn of the change when they next load.
        self.channel.as_ref().map(|channel| channel.post_message(&to_json(announcement).into()));
    }

    fn fetch(&self, address: &str) -> LocalFuture<Option<Blob>> {
        let address = address.to_owned();
        Box::pin(async move { browser::fetch(&address).await.ok().map(from_js_blob) })
    }

    fn concatenate(&self, blobs: Vec<Blob>) -> LocalFuture<Option<Blob>> {
        Box::pin(async move { join_blobs(&blobs).await.ok().map(from_js_blob) })
    }

    fn download(&self, name: &str, content: Blob) {
        browser::download(name, to_js_blob(&content).expect("what is offered for download is a blob already"));
    }

    fn was_reloaded(&self) -> bool {
        let loading = window().performance().map(|performance| performance.get_entries_by_type("navigation").get(0));
        loading.and_then(|loading| Reflect::get(&loading, &"type".into()).ok()).is_some_and(|kind| kind == "reload")
    }

    fn set_fragment(&self, fragment: &str) {
        history().replace_state_with_url(&JsValue::NULL, "", Some(&address(fragment))).ok();
    }
}

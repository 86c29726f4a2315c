//! The worker's loop: run the most urgent job for a moment, then let messages in, since a busy worker reads none.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue, throw_val};
use web_sys::{MessageChannel, MessageEvent};

use super::wire::{self, Inbox};
use super::{files, scope};
use crate::app::runner::Runner;
use crate::app::transport::{Message, Reply, WorkerFault};

const SLICE_MS: f64 = 8.0;
/// A worker with one job reads no messages, but a browser ends a worker only between two slices.
const DEDICATED_SLICE_MS: f64 = 60.0;
const PROGRESS_EVERY_MS: f64 = 120.0;

struct Server {
    runner: RefCell<Runner>,
    inbox: RefCell<Inbox>,
    /// A message to ourselves comes back sooner than a timer would.
    channel: MessageChannel,
    is_scheduled: Cell<bool>,
    /// When the page last heard from this worker, or it began to work.
    reported_at: Cell<f64>,
}

/// Attachments are moved, not copied.
fn send(reply: &Reply) {
    for chunk in wire::chunks(&Message::encode(reply)).unwrap_or_else(|error| throw_val(error)) {
        scope().post_message_with_transfer(&chunk, &wire::buffers(&chunk)).unwrap_or_else(|error| throw_val(error));
    }
}

fn listener(handle: impl Fn(MessageEvent) + 'static) -> js_sys::Function {
    Closure::<dyn Fn(MessageEvent)>::new(handle).into_js_value().unchecked_into()
}

pub fn start() -> Result<(), JsValue> {
    std::panic::set_hook(Box::new(|panic| send(&Reply::Failed(WorkerFault::Panic(panic.to_string())))));
    let server = Rc::new(Server {
        runner: RefCell::new(Runner::new(files::open)),
        inbox: RefCell::default(),
        channel: MessageChannel::new()?,
        is_scheduled: Cell::new(false),
        reported_at: Cell::new(0.0),
    });
    let (receiver, worker) = (server.clone(), server.clone());
    scope().set_onmessage(Some(&listener(move |event| receiver.receive(event.data()))));
    server.channel.port1().set_onmessage(Some(&listener(move |_| worker.work())));
    scope().post_message(&wire::READY.into())
}

impl Server {
    fn receive(&self, chunk: JsValue) {
        if let Some(piece) = chunk.dyn_ref() {
            return files::take_piece(piece);
        }
        let Some(message) = self.inbox.borrow_mut().receive(chunk) else { return };
        if self.runner.borrow().is_idle() {
            self.reported_at.set(js_sys::Date::now());
        }
        self.runner.borrow_mut().receive(message);
        self.schedule();
    }

    fn schedule(&self) {
        if !self.runner.borrow().is_idle() && !self.is_scheduled.replace(true) {
            self.channel.port2().post_message(&JsValue::NULL).expect("a port takes null");
        }
    }

    fn work(&self) {
        self.is_scheduled.set(false);
        let (mut runner, started) = (self.runner.borrow_mut(), js_sys::Date::now());
        let slice = if runner.is_dedicated() { DEDICATED_SLICE_MS } else { SLICE_MS };
        while !runner.is_idle() {
            let finished = runner.step();
            let now = js_sys::Date::now();
            let is_over = finished.is_some() || (now - started).abs() >= slice;
            let is_report_due = now - self.reported_at.get() >= PROGRESS_EVERY_MS;
            if let Some(replies) = finished.or_else(|| is_report_due.then(|| runner.progress())) {
                self.reported_at.set(now);
                replies.iter().for_each(send);
            }
            if is_over {
                break;
            }
        }
        drop(runner);
        self.schedule();
    }
}

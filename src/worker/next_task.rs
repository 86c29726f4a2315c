//! Letting the page draw and take input in the midst of long work.

use js_sys::Promise;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::MessageChannel;

/// Goes on in another task. A timer would wait 4 ms when it is set again and again, and a second in a hidden page.
pub async fn next_task() {
    let channel = MessageChannel::new().expect("a page can make a channel");
    let arrival = Promise::new(&mut |done, _| channel.port1().set_onmessage(Some(&done)));
    channel.port2().post_message(&JsValue::NULL).expect("a port takes null");
    JsFuture::from(arrival).await.ok();
    channel.port1().close();
}

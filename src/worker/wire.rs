//! How a message travels: as postcard bytes, with files and columns beside it as attachments.

use js_sys::{Array, ArrayBuffer, Float64Array, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};

use crate::series::Columns;

/// Posting takes time for each byte and for each attachment, so one parcel holds only so many of either.
const PARCEL_BYTES: u32 = 4_000_000;
const BYTES_FOR_ARRAY: u32 = 20_000;
const BYTES_FOR_FILE: u32 = 200_000;

pub type Attachments = Vec<JsValue>;

pub fn encode(value: &impl Serialize) -> JsValue {
    Uint8Array::from(&postcard::to_allocvec(value).expect("every message has a known length")[..]).into()
}

pub fn decode<T: DeserializeOwned>(bytes: &JsValue) -> T {
    postcard::from_bytes(&bytes.unchecked_ref::<Uint8Array>().to_vec())
        .expect("the page and the worker are of one build")
}

/// The parcels to post, in order. Each starts with null, except the last, which starts with the message.
pub fn parcels(message: &impl Serialize, attachments: &[JsValue]) -> Vec<Array> {
    let (mut parcels, mut parcel, mut load) = (Vec::new(), Array::of1(&JsValue::NULL), 0);
    for attachment in attachments {
        if load >= PARCEL_BYTES {
            parcels.push(std::mem::replace(&mut parcel, Array::of1(&JsValue::NULL)));
            load = 0;
        }
        parcel.push(attachment);
        load += buffer(attachment).map_or(BYTES_FOR_FILE, |buffer| BYTES_FOR_ARRAY + buffer.byte_length());
    }
    parcel.set(0, encode(message));
    parcels.push(parcel);
    parcels
}

pub fn buffer(part: &JsValue) -> Option<ArrayBuffer> {
    ArrayBuffer::is_view(part).then(|| part.unchecked_ref::<Uint8Array>().buffer())
}

/// Puts parcels together again.
#[derive(Default)]
pub struct Inbox(Attachments);

impl Inbox {
    pub fn receive<T: DeserializeOwned>(&mut self, parcel: JsValue) -> Option<(T, Attachments)> {
        let parcel: Array = parcel.unchecked_into();
        let message = parcel.shift();
        self.0.extend(parcel.iter());
        (!message.is_null()).then(|| (decode(&message), std::mem::take(&mut self.0)))
    }
}

/// The first six attachments as columns.
pub fn columns(attachments: &[JsValue]) -> Columns<Float64Array> {
    Columns { time: 0, open: 1, high: 2, low: 3, close: 4, volume: 5 }
        .map(|&index| attachments[index].clone().unchecked_into())
}

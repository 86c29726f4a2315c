//! How a message travels: as postcard bytes, with files and columns beside it as attachments.

use js_sys::{Array, ArrayBuffer, Float64Array, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::wasm_bindgen;
use wasm_bindgen::{JsCast, JsValue};

use crate::series::Columns;

/// Posting takes time for each byte and for each attachment, so one parcel holds only so many of either.
const PARCEL_BYTES: u32 = 4_000_000;
const BYTES_FOR_ARRAY: u32 = 20_000;
const BYTES_FOR_FILE: u32 = 200_000;

/// Where each of a symbol's columns is among its arrays. Its adjustment factors come after them.
pub const PLACES: Columns<usize> = Columns { time: 0, open: 1, high: 2, low: 3, close: 4, volume: 5 };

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
        load += array(attachment).map_or(BYTES_FOR_FILE, |array| BYTES_FOR_ARRAY + array.byte_length());
    }
    parcel.set(0, encode(message));
    parcels.push(parcel);
    parcels
}

/// A typed array of any kind, though it is called one of bytes.
fn array(part: &JsValue) -> Option<&Uint8Array> {
    ArrayBuffer::is_view(part).then(|| part.unchecked_ref())
}

/// What to move with a parcel.
pub fn buffers(parcel: &Array) -> Array {
    parcel.iter().filter_map(|part| Some(array(&part)?.buffer())).collect()
}

#[wasm_bindgen]
extern "C" {
    type Typed;

    /// As the library's, but a lack of memory is an error.
    #[wasm_bindgen(method, catch)]
    fn slice(this: &Typed) -> Result<JsValue, JsValue>;
}

/// A parcel whose arrays can be moved without loss to their owner.
pub fn copied(parcel: &Array) -> Result<Array, JsValue> {
    let copy = |part: JsValue| if array(&part).is_some() { part.unchecked_ref::<Typed>().slice() } else { Ok(part) };
    parcel.iter().map(copy).collect()
}

/// Views of the columns, a stretch of rows at a time, so that none overfills a parcel.
pub fn in_stretches(columns: &[&Float64Array]) -> Attachments {
    const ROWS: u32 = PARCEL_BYTES / 8;
    let stretch = |start: u32| columns.iter().map(move |column| column.subarray(start, start + ROWS).into());
    (0..columns[0].length()).step_by(ROWS as usize).flat_map(stretch).collect()
}

/// One of the `count` columns that were sent [`in_stretches`].
pub fn rejoined(attachments: &[JsValue], count: usize, column: usize) -> Vec<f64> {
    let stretches = attachments.chunks(count).map(|stretch| stretch[column].unchecked_ref::<Float64Array>());
    let mut values = Vec::with_capacity(stretches.clone().map(|stretch| stretch.length() as usize).sum());
    stretches.for_each(|stretch| values.extend(stretch.to_vec()));
    values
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
    PLACES.map(|&index| attachments[index].clone().unchecked_into())
}

//! How a message is posted: in chunks, each an array that starts with null and goes on with attachments. The last
//! starts with the message's bytes instead.

use std::rc::Rc;

use js_sys::{Array, ArrayBuffer, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};

use super::values::{TypedColumn, from_js_blob, to_js_blob};
use crate::app::transport::{Attachment, Floats, Message, Octets};
use crate::chart::bars::Column;

/// Posting takes time for each byte and for each attachment, so one chunk holds only so many of either.
const CHUNK_BYTES: u32 = 1_000_000;
const BYTES_FOR_ARRAY: u32 = 5_000;
const BYTES_FOR_FILE: u32 = 50_000;

/// What a worker posts once it listens.
pub const READY: &str = "ready";
/// Stands before each further piece of an array, and before its divisor if that is not 1.
const CONTINUED: JsValue = JsValue::TRUE;

/// The page's own arrays must be copied before they are posted, so a long one is cut into pieces that are quick to copy.
/// It may be of any kind, and `length` counts its own elements.
fn pieces(array: &Uint8Array, length: u32) -> Vec<JsValue> {
    let starts = (0..array.length().max(1)).step_by(length as usize);
    starts.flat_map(|start| [CONTINUED, array.subarray(start, start + length).into()]).skip(1).collect()
}

fn parts(attachment: &Attachment) -> Result<Vec<JsValue>, JsValue> {
    Ok(match attachment {
        Attachment::Floats(floats) => {
            let (mut parts, divisor) = match floats.downcast() {
                Some(TypedColumn { array, divisor }) => (pieces(array.unchecked_ref(), CHUNK_BYTES / 8), *divisor),
                None => {
                    let column = TypedColumn::of(&floats.values());
                    (vec![column.array.into()], column.divisor)
                }
            };
            if divisor != 1.0 {
                parts.extend([CONTINUED, divisor.into()]);
            }
            parts
        }
        Attachment::Octets(octets) => match octets.downcast::<Vec<u8>>() {
            Some(bytes) => vec![Uint8Array::from(&bytes[..]).into()],
            None => pieces(octets.downcast().ok_or("bytes of an unknown kind")?, CHUNK_BYTES),
        },
        Attachment::Blob(blob) => vec![to_js_blob(blob)?.into()],
    })
}

pub fn chunks(message: &Message) -> Result<Vec<Array>, JsValue> {
    let (mut chunks, mut chunk, mut load) = (Vec::new(), Array::of1(&JsValue::NULL), 0);
    for attachment in &message.attachments {
        for part in parts(attachment)? {
            if load >= CHUNK_BYTES {
                chunks.push(std::mem::replace(&mut chunk, Array::of1(&JsValue::NULL)));
                load = 0;
            }
            chunk.push(&part);
            load += typed_array(&part).map_or(BYTES_FOR_FILE, |array| BYTES_FOR_ARRAY + array.byte_length());
        }
    }
    chunk.set(0, Uint8Array::from(&message.bytes[..]).into());
    chunks.push(chunk);
    Ok(chunks)
}

/// Of any kind, though it is called one of bytes.
pub fn typed_array(part: &JsValue) -> Option<&Uint8Array> {
    ArrayBuffer::is_view(part).then(|| part.unchecked_ref())
}

/// What to move with a chunk.
#[cfg(feature = "worker")]
pub fn buffers(chunk: &Array) -> Array {
    chunk.iter().filter_map(|part| Some(typed_array(&part)?.buffer())).collect()
}

/// Puts chunks together again.
#[derive(Default)]
pub struct Inbox {
    /// The pieces of each attachment.
    attachments: Vec<Vec<JsValue>>,
    is_continued: bool,
}

impl Inbox {
    pub fn receive(&mut self, chunk: JsValue) -> Option<Message> {
        let chunk: Array = chunk.unchecked_into();
        let bytes = chunk.shift();
        for part in chunk.iter() {
            match (std::mem::replace(&mut self.is_continued, part == CONTINUED), self.attachments.last_mut()) {
                _ if self.is_continued => {}
                (true, Some(pieces)) => pieces.push(part),
                _ => self.attachments.push(vec![part]),
            }
        }
        let bytes = bytes.dyn_into::<Uint8Array>().ok()?.to_vec();
        Some(Message { bytes, attachments: self.attachments.drain(..).map(attachment).collect() })
    }
}

fn attachment(mut pieces: Vec<JsValue>) -> Attachment {
    let divisor = pieces.pop_if(|last| last.as_f64().is_some()).and_then(|last| last.as_f64()).unwrap_or(1.0);
    let column = |piece: JsValue| TypedColumn { array: piece.unchecked_into(), divisor };
    if pieces.len() > 1 {
        return if pieces[0].is_instance_of::<Uint8Array>() {
            Attachment::Octets(joined(&pieces, |piece| piece.unchecked_ref::<Uint8Array>().to_vec()).into())
        } else {
            Attachment::Floats(joined(&pieces, |piece| column(piece.clone()).read(0..length(piece))).into())
        };
    }
    match pieces.remove(0).dyn_into::<Uint8Array>() {
        Ok(bytes) => Attachment::Octets(Octets(Rc::new(bytes))),
        Err(numbers) if typed_array(&numbers).is_some() => Attachment::Floats(Floats(Rc::new(column(numbers)))),
        Err(blob) => Attachment::Blob(from_js_blob(blob.unchecked_into::<web_sys::Blob>())),
    }
}

/// In its own elements.
fn length(piece: &JsValue) -> usize {
    piece.unchecked_ref::<Uint8Array>().length() as usize
}

/// Read one at a time, so that the array is never in memory twice.
fn joined<T>(pieces: &[JsValue], read: impl Fn(&JsValue) -> Vec<T>) -> Vec<T> {
    let mut all = Vec::with_capacity(pieces.iter().map(length).sum());
    pieces.iter().for_each(|piece| all.extend(read(piece)));
    all
}

//! The app's buffers and files as the browser's typed arrays and blobs.

use std::io;
use std::ops::Range;

use js_sys::{Array, Float64Array, Int32Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

use crate::app::transport::{Blob, BlobData, ByteData, LocalFuture, NativeBlob};
use crate::chart::bars::Column;
use crate::import::Bytes;
use crate::series::fixed_point::{likely_divisor, whole};

const PIECE_BYTES: u64 = 1 << 23;
const PIECE_VALUES: usize = 1 << 14;

/// A column outside wasm memory. Each value is the array's, divided by the divisor.
pub struct TypedColumn {
    /// It may be one of whole numbers, which JavaScript reads in the same way.
    pub array: Float64Array,
    pub divisor: f64,
}

impl Column for TypedColumn {
    fn count(&self) -> usize {
        self.array.length() as usize
    }

    fn at(&self, index: usize) -> f64 {
        self.array.get_index(index as u32) / self.divisor
    }

    fn read(&self, range: Range<usize>) -> Vec<f64> {
        let mut values = self.array.subarray(range.start as u32, range.end as u32).to_vec();
        if self.divisor != 1.0 {
            values.iter_mut().for_each(|value| *value /= self.divisor);
        }
        values
    }
}

impl TypedColumn {
    /// The page holds every bar a second time, so long columns go to it as whole numbers where that is exact.
    pub fn of(values: &[f64]) -> Self {
        let in_whole_numbers = || {
            let divisor = likely_divisor(values)?;
            let (array, mut wholes) = (Int32Array::new_with_length(values.len() as u32), vec![0; PIECE_VALUES]);
            for (start, piece) in (0..).step_by(PIECE_VALUES).zip(values.chunks(PIECE_VALUES)) {
                for (place, &value) in wholes.iter_mut().zip(piece) {
                    *place = whole(value, divisor)?;
                }
                array.subarray(start, start + piece.len() as u32).copy_from(&wholes[..piece.len()]);
            }
            Some(Self { array: array.unchecked_into(), divisor })
        };
        let is_worth_it = cfg!(feature = "worker") && values.len() >= PIECE_VALUES;
        is_worth_it.then(in_whole_numbers).flatten().unwrap_or_else(|| Self { array: values.into(), divisor: 1.0 })
    }
}

impl ByteData for Uint8Array {
    fn to_vec(&self) -> Vec<u8> {
        Uint8Array::to_vec(self)
    }
}

impl BlobData for web_sys::Blob {
    fn size(&self) -> u64 {
        web_sys::Blob::size(self) as u64
    }

    fn slice(&self, range: Range<u64>) -> Blob {
        let slice = self.slice_with_f64_and_f64(range.start as f64, range.end as f64);
        Blob::new(slice.expect("slicing a blob with numbers cannot fail"))
    }

    fn read(&self) -> LocalFuture<io::Result<Vec<u8>>> {
        let reading = JsFuture::from(self.array_buffer());
        Box::pin(async {
            let buffer = reading.await.map_err(|_| io::Error::other("the browser could not read the file"))?;
            Ok(Uint8Array::new(&buffer).to_vec())
        })
    }
}

pub fn from_js_blob(blob: impl Into<web_sys::Blob>) -> Blob {
    Blob::new(blob.into())
}

/// Bytes in wasm memory are copied out in pieces, so that a large export is never there twice.
pub fn to_js_blob(blob: &Blob) -> Result<web_sys::Blob, JsValue> {
    let Some(native) = blob.downcast::<NativeBlob>() else {
        return blob.downcast().cloned().ok_or_else(|| "a blob of an unknown kind".into());
    };
    let (pieces, size) = (Array::new(), blob.size());
    let (mut buffer, mut offset) = (vec![0; size.min(PIECE_BYTES) as usize], 0);
    while offset < size {
        let count = native.read_at(offset, &mut buffer).map_err(|_| "a file could not be read")?;
        pieces.push(&Uint8Array::from(&buffer[..count]));
        offset += count as u64;
    }
    web_sys::Blob::new_with_u8_array_sequence(&pieces)
}

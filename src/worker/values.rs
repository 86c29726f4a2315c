//! The app's buffers and files as the browser's typed arrays and blobs.

use std::io;
use std::ops::Range;

use js_sys::{Array, Float64Array, Uint8Array};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

use crate::app::transport::{Blob, BlobData, ByteData, LocalFuture, NativeBlob};
use crate::chart::bars::Column;
use crate::import::Bytes;

const PIECE_BYTES: u64 = 1 << 23;

impl Column for Float64Array {
    fn count(&self) -> usize {
        self.length() as usize
    }

    fn at(&self, index: usize) -> f64 {
        self.get_index(index as u32)
    }

    fn read(&self, range: Range<usize>) -> Vec<f64> {
        self.subarray(range.start as u32, range.end as u32).to_vec()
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

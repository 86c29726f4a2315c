//! Dropped files as the importer's bytes, read in pieces.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsValue;
use web_sys::{Blob, FileReaderSync};

use super::to_js_blob;
use crate::app::transport;
use crate::import::Bytes;

/// Each read is a round trip to the browser's main process, so a piece is large, and runs on into the next files.
const PIECE_BYTES: u64 = 1 << 23;

/// Read after each piece. Firefox reads a file that has grown since it was chosen to its new end, which would shift
/// its rows into the next file; the seal is then out of place.
const SEAL: &str = "\0wickwise\0";

/// The files of one drop, end to end.
struct Joined {
    blob: Blob,
    /// The latest piece, and where it starts.
    piece: RefCell<Option<(u64, Uint8Array)>>,
}

struct BlobBytes {
    joined: Rc<Joined>,
    own: Blob,
    start: u64,
    size: u64,
}

pub fn open(files: &[transport::Blob]) -> Option<Vec<Rc<dyn Bytes>>> {
    let blobs: Vec<Blob> = files.iter().map(to_js_blob).collect::<Result<_, _>>().ok()?;
    let blob = Blob::new_with_blob_sequence(&blobs.iter().collect::<Array>()).ok()?;
    let (joined, mut end) = (Rc::new(Joined { blob, piece: RefCell::default() }), 0);
    let next = |own: Blob| {
        let size = own.size() as u64;
        end += size;
        Rc::new(BlobBytes { joined: joined.clone(), own, start: end - size, size }) as Rc<dyn Bytes>
    };
    Some(blobs.into_iter().map(next).collect())
}

fn read_piece(blob: &Blob, start: u64) -> Result<Uint8Array, JsValue> {
    let slice = blob.slice_with_f64_and_f64(start as f64, (start + PIECE_BYTES) as f64)?;
    let sealed = Blob::new_with_blob_sequence(&Array::of2(&slice, &SEAL.into()))?;
    let bytes = Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&sealed)?.into());
    let end = bytes.length().saturating_sub(SEAL.len() as u32);
    if bytes.subarray(end, bytes.length()).to_vec() == SEAL.as_bytes() {
        Ok(bytes.subarray(0, end))
    } else {
        Err(JsValue::NULL)
    }
}

impl Bytes for BlobBytes {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let (place, mut piece) = (self.start + offset, self.joined.piece.borrow_mut());
        let holds_place =
            |(start, bytes): &(u64, Uint8Array)| (*start..start + u64::from(bytes.length())).contains(&place);
        if !piece.as_ref().is_some_and(holds_place) {
            let aligned = offset - offset % PIECE_BYTES;
            // A later file that has gone from the disk must not fail this one.
            let bytes = read_piece(&self.joined.blob, self.start + aligned).or_else(|_| read_piece(&self.own, aligned));
            *piece = bytes.ok().map(|bytes| (self.start + aligned, bytes)).filter(holds_place);
        }
        let (start, bytes) = piece.as_ref().ok_or_else(|| io::Error::other("the browser could not read the file"))?;
        let from = (place - start) as u32;
        let count = (self.size - offset).min(buffer.len().min((bytes.length() - from) as usize) as u64) as usize;
        bytes.subarray(from, from + count as u32).copy_to(&mut buffer[..count]);
        Ok(count)
    }
}

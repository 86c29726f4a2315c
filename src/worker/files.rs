//! Dropped files as the importer's bytes, read in pieces.

use std::cell::RefCell;
use std::io;
use std::rc::{Rc, Weak};

use js_sys::{Array, ArrayBuffer, Uint8Array};
use wasm_bindgen::JsValue;
use web_sys::{Blob, FileReaderSync};

use super::{scope, to_js_blob};
use crate::app::transport;
use crate::import::Bytes;

/// Each read is a round trip to the browser's main process, so a piece is large, and runs on into the next files.
const PIECE_BYTES: u64 = 1 << 22;

/// Read after each piece. Firefox reads a file that has grown since it was chosen to its new end, which would shift
/// its rows into the next file; the seal is then out of place.
const SEAL: &str = "\0wickwise\0";

thread_local! {
    /// The files of which the page is reading a piece, and where that starts. Reading takes a third as long as parsing,
    /// and the page has nothing else to do meanwhile.
    static ASKED: RefCell<Option<(Weak<Joined>, u64)>> = const { RefCell::new(None) };
}

struct Piece {
    start: u64,
    bytes: Uint8Array,
}

impl Piece {
    fn end(&self) -> u64 {
        self.start + u64::from(self.bytes.length())
    }

    fn holds(&self, place: u64) -> bool {
        (self.start..self.end()).contains(&place)
    }
}

/// The files of one drop, end to end.
struct Joined {
    blob: Blob,
    /// The latest piece and the one before, since a file that lies across both is read twice from its start.
    recent: RefCell<[Option<Piece>; 2]>,
    /// The one that the page has read.
    ahead: RefCell<Option<Piece>>,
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
    let (joined, mut end) = (Rc::new(Joined { blob, recent: RefCell::default(), ahead: RefCell::default() }), 0);
    let next = |own: Blob| {
        let size = own.size() as u64;
        end += size;
        Rc::new(BlobBytes { joined: joined.clone(), own, start: end - size, size }) as Rc<dyn Bytes>
    };
    Some(blobs.into_iter().map(next).collect())
}

fn sealed_piece(blob: &Blob, start: u64) -> Result<Blob, JsValue> {
    let slice = blob.slice_with_f64_and_f64(start as f64, (start + PIECE_BYTES) as f64)?;
    Blob::new_with_blob_sequence(&Array::of2(&slice, &SEAL.into()))
}

fn unsealed(buffer: &ArrayBuffer) -> Option<Uint8Array> {
    let bytes = Uint8Array::new(buffer);
    let end = bytes.length().saturating_sub(SEAL.len() as u32);
    (bytes.subarray(end, bytes.length()).to_vec() == SEAL.as_bytes()).then(|| bytes.subarray(0, end))
}

fn read_piece(blob: &Blob, start: u64) -> Option<Uint8Array> {
    unsealed(&FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(&sealed_piece(blob, start)?)).ok()?)
}

/// If the answer comes too late, the worker reads the piece itself.
fn ask_page_for(joined: &Rc<Joined>, start: u64) {
    let is_wanted = start < joined.blob.size() as u64 && ASKED.with_borrow(Option::is_none);
    if is_wanted && sealed_piece(&joined.blob, start).and_then(|piece| scope().post_message(&piece)).is_ok() {
        ASKED.set(Some((Rc::downgrade(joined), start)));
    }
}

/// Takes the page's answer, which is empty if it could not read the piece.
pub fn take_piece(buffer: &ArrayBuffer) {
    if let Some((joined, start)) = ASKED.take()
        && let Some(joined) = joined.upgrade()
    {
        joined.ahead.replace(unsealed(buffer).map(|bytes| Piece { start, bytes }));
    }
}

impl BlobBytes {
    fn piece_at(&self, offset: u64) -> Option<Piece> {
        let (place, aligned) = (self.start + offset, offset - offset % PIECE_BYTES);
        let piece = self.joined.ahead.take().filter(|piece| piece.holds(place)).or_else(|| {
            let start = self.start + aligned;
            // A later file that has gone from the disk must not fail this one.
            let bytes = read_piece(&self.joined.blob, start).or_else(|| read_piece(&self.own, aligned))?;
            Some(Piece { start, bytes }).filter(|piece| piece.holds(place))
        })?;
        ask_page_for(&self.joined, piece.end());
        Some(piece)
    }
}

impl Bytes for BlobBytes {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let (place, mut recent) = (self.start + offset, self.joined.recent.borrow_mut());
        if !recent.iter().flatten().any(|piece| piece.holds(place)) {
            *recent = [self.piece_at(offset), recent[0].take()];
        }
        let piece = recent.iter().flatten().find(|piece| piece.holds(place));
        let Piece { start, bytes } = piece.ok_or_else(|| io::Error::other("the browser could not read the file"))?;
        let from = (place - start) as u32;
        let count = (self.size - offset).min(buffer.len().min((bytes.length() - from) as usize) as u64) as usize;
        bytes.subarray(from, from + count as u32).copy_to(&mut buffer[..count]);
        Ok(count)
    }
}

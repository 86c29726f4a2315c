//! A file's bytes, wherever they lie: on disk, in the browser's storage or in memory.

use std::any::Any;
use std::io;
use std::ops::Range;
use std::pin::Pin;
use std::rc::Rc;

use super::message::attachment;
use crate::import::Bytes;

pub type LocalFuture<T> = Pin<Box<dyn Future<Output = T>>>;

pub trait BlobData: Any {
    fn size(&self) -> u64;
    /// `range` lies within the size.
    fn slice(&self, range: Range<u64>) -> Blob;
    fn read(&self) -> LocalFuture<io::Result<Vec<u8>>>;
}

#[derive(Clone)]
pub struct Blob(Rc<dyn BlobData>);

attachment!(Blob);

impl Blob {
    pub fn new(data: impl BlobData) -> Self {
        Self(Rc::new(data))
    }

    pub fn size(&self) -> u64 {
        self.0.size()
    }

    /// Cut short at the end of the blob.
    pub fn slice(&self, range: Range<u64>) -> Self {
        let end = range.end.min(self.size());
        self.0.slice(range.start.min(end)..end)
    }

    pub async fn read(&self) -> io::Result<Vec<u8>> {
        self.0.read().await
    }

    pub fn downcast<T: BlobData>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        NativeBlob::of(bytes)
    }
}

/// Part of some bytes that can be read without waiting.
#[derive(Clone)]
pub struct NativeBlob {
    bytes: Rc<dyn Bytes>,
    range: Range<u64>,
}

impl NativeBlob {
    pub fn of(bytes: impl Bytes + 'static) -> Blob {
        Blob::new(Self { range: 0..bytes.size(), bytes: Rc::new(bytes) })
    }

    pub fn to_vec(&self) -> io::Result<Vec<u8>> {
        let (mut all, mut done) = (vec![0; Bytes::size(self) as usize], 0);
        while done < all.len() {
            match self.read_at(done as u64, &mut all[done..])? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                count => done += count,
            }
        }
        Ok(all)
    }
}

impl Bytes for NativeBlob {
    fn size(&self) -> u64 {
        self.range.end - self.range.start
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (Bytes::size(self) - offset).min(buffer.len() as u64) as usize;
        self.bytes.read_at(self.range.start + offset, &mut buffer[..count])
    }
}

impl BlobData for NativeBlob {
    fn size(&self) -> u64 {
        Bytes::size(self)
    }

    fn slice(&self, range: Range<u64>) -> Blob {
        let start = self.range.start;
        Blob::new(Self { bytes: self.bytes.clone(), range: start + range.start..start + range.end })
    }

    fn read(&self) -> LocalFuture<io::Result<Vec<u8>>> {
        Box::pin(std::future::ready(self.to_vec()))
    }
}

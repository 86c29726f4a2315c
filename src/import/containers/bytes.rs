//! A file as the importer sees it: bytes that can be read in pieces, from anywhere, more than once.

use std::io::{self, Read, Seek, SeekFrom};
use std::rc::Rc;

pub trait Bytes {
    fn size(&self) -> u64;
    /// Reads some bytes at `offset`, which is less than the size.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize>;
}

impl Bytes for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        (&self[offset as usize..]).read(buffer)
    }
}

#[derive(Clone)]
pub struct Input {
    pub name: String,
    pub bytes: Rc<dyn Bytes>,
}

impl Input {
    pub fn new(name: &str, bytes: impl Bytes + 'static) -> Self {
        Self { name: name.into(), bytes: Rc::new(bytes) }
    }
}

#[derive(Clone)]
pub struct Cursor {
    bytes: Rc<dyn Bytes>,
    position: u64,
}

impl Cursor {
    pub fn new(bytes: Rc<dyn Bytes>) -> Self {
        Self { bytes, position: 0 }
    }
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.bytes.size() {
            return Ok(0);
        }
        let count = self.bytes.read_at(self.position, buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Cursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.bytes.size().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

//! Encoding a value with its attachments.
//!
//! Serde gives a value no way to hand anything but bytes to its caller, so attachments pass through a list that exists
//! only during one call of [`Message::encode`] or [`Message::decode`].

use std::cell::RefCell;
use std::rc::Rc;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Blob, Floats, HeldValue, Octets};

#[derive(Clone)]
pub enum Attachment {
    Floats(Floats),
    Octets(Octets),
    Blob(Blob),
}

#[derive(Clone, Default)]
pub struct Message {
    pub bytes: Vec<u8>,
    pub attachments: Vec<Attachment>,
}

/// What the value that is being encoded or decoded has beside its bytes.
#[derive(Default)]
struct Beside {
    attachments: Vec<Attachment>,
    held: Vec<Rc<dyn HeldValue>>,
}

thread_local! {
    static BESIDE: RefCell<Beside> = RefCell::default();
}

fn with_beside<T>(attachments: Vec<Attachment>, work: impl FnOnce() -> T) -> (T, Beside) {
    let outer = BESIDE.replace(Beside { attachments, held: Vec::new() });
    let result = work();
    (result, BESIDE.replace(outer))
}

impl Message {
    pub fn encode(value: &impl Serialize) -> Self {
        Self::encode_with_held(value).0
    }

    /// Also returns the values that it refers to, which the receiver must hold.
    pub fn encode_with_held(value: &impl Serialize) -> (Self, Vec<Rc<dyn HeldValue>>) {
        let (bytes, Beside { attachments, held }) = with_beside(Vec::new(), || postcard::to_vec(value));
        (Self { bytes: bytes.expect("every message has a known length"), attachments }, held)
    }

    pub fn decode<T: DeserializeOwned>(self) -> T {
        self.decode_with_held().0
    }

    /// Also returns the values in it that the sender goes on holding.
    pub fn decode_with_held<T: DeserializeOwned>(self) -> (T, Vec<Rc<dyn HeldValue>>) {
        let (value, beside) = with_beside(self.attachments, || postcard::from_bytes(&self.bytes));
        (value.expect("the page and the worker are of one build"), beside.held)
    }
}

pub(super) fn note_held(value: Rc<dyn HeldValue>) {
    BESIDE.with_borrow_mut(|beside| beside.held.push(value));
}

/// Writes the attachment's number in place of its content.
impl Serialize for Attachment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let number = BESIDE.with_borrow_mut(|beside| {
            beside.attachments.push(self.clone());
            beside.attachments.len() - 1
        });
        number.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Attachment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = usize::deserialize(deserializer)?;
        BESIDE.with_borrow(|beside| beside.attachments.get(number).cloned()).ok_or(D::Error::custom("no attachment"))
    }
}

/// A message inside another, for a part whose type only the job knows.
impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (serde_bytes::Bytes::new(&self.bytes), &self.attachments).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Message {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (bytes, attachments) = <(serde_bytes::ByteBuf, _)>::deserialize(deserializer)?;
        Ok(Self { bytes: bytes.into_vec(), attachments })
    }
}

/// Makes a type travel as the attachment of its name, and be equal only to itself.
macro_rules! attachment {
    ($kind:ident) => {
        impl serde::Serialize for $kind {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                super::Attachment::$kind(self.clone()).serialize(serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $kind {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                match super::Attachment::deserialize(deserializer)? {
                    super::Attachment::$kind(value) => Ok(value),
                    _ => Err(serde::de::Error::custom("an attachment of another kind")),
                }
            }
        }

        impl PartialEq for $kind {
            fn eq(&self, other: &Self) -> bool {
                std::rc::Rc::ptr_eq(&self.0, &other.0)
            }
        }
    };
}

pub(super) use attachment;

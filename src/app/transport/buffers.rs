//! Long arrays. The page keeps them outside wasm memory, which never shrinks.

use std::any::Any;
use std::borrow::Cow;
use std::marker::PhantomData;
use std::ops::Range;
use std::rc::Rc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::message::attachment;
use crate::chart::bars::Column;
use crate::series::{Direction, Series};

#[derive(Clone)]
pub struct Floats(pub Rc<dyn Column>);

attachment!(Floats);

impl From<Vec<f64>> for Floats {
    fn from(values: Vec<f64>) -> Self {
        Self(Rc::new(values))
    }
}

impl Floats {
    pub fn downcast<T: Column>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    /// Borrowed if they lie together in this thread's memory.
    pub fn values(&self) -> Cow<'_, [f64]> {
        let slice =
            self.downcast::<Vec<f64>>().map(Vec::as_slice).or_else(|| self.downcast().map(SeriesColumn::values));
        slice.map_or_else(|| self.0.read(0..self.0.count()).into(), Cow::Borrowed)
    }

    /// Copies them only if it must.
    pub fn into_vec(self) -> Vec<f64> {
        if self.downcast::<Vec<f64>>().is_none() {
            return self.0.read(0..self.0.count());
        }
        (self.0 as Rc<dyn Any>).downcast().map(Rc::unwrap_or_clone).unwrap_or_default()
    }
}

pub(super) struct SeriesColumn {
    pub series: Rc<Series>,
    pub place: usize,
}

impl SeriesColumn {
    fn values(&self) -> &[f64] {
        self.series.each()[self.place]
    }
}

impl Column for SeriesColumn {
    fn count(&self) -> usize {
        self.series.len()
    }

    fn at(&self, index: usize) -> f64 {
        self.values()[index]
    }

    fn read(&self, range: Range<usize>) -> Vec<f64> {
        self.values()[range].to_vec()
    }
}

pub trait ByteData: Any {
    fn to_vec(&self) -> Vec<u8>;
}

impl ByteData for Vec<u8> {
    fn to_vec(&self) -> Vec<u8> {
        self.clone()
    }
}

#[derive(Clone)]
pub struct Octets(pub Rc<dyn ByteData>);

attachment!(Octets);

impl From<Vec<u8>> for Octets {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Rc::new(bytes))
    }
}

impl Octets {
    pub fn of_directions(directions: &[Direction]) -> Self {
        directions.iter().map(|direction| direction.sign() as u8).collect::<Vec<u8>>().into()
    }

    pub fn to_directions(&self) -> Vec<Direction> {
        self.0.to_vec().into_iter().map(|sign| Direction::from_sign(sign as i8)).collect()
    }

    pub fn downcast<T: ByteData>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

/// A value that the page hands from one worker to another without ever decoding it.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Packed<T>(Octets, PhantomData<T>);

impl<T: Serialize + DeserializeOwned> Packed<T> {
    pub fn new(value: &T) -> Self {
        Self(super::Message::encode(value).bytes.into(), PhantomData)
    }

    pub fn unpack(&self) -> T {
        super::Message { bytes: self.0.0.to_vec(), attachments: Vec::new() }.decode()
    }
}

impl<T> Clone for Packed<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T> PartialEq for Packed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

/// Sends a byte for each bar beside the message, whose own bytes the page copies three times.
pub mod bytes_as_octets {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Octets;

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        Octets::from(bytes.to_vec()).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        Ok(Octets::deserialize(deserializer)?.0.to_vec())
    }
}

/// Sends directions as bytes, since decoding millions of them one by one would hold up the page.
pub mod directions_as_octets {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Direction, Octets};

    pub fn serialize<S: Serializer>(directions: &[Direction], serializer: S) -> Result<S::Ok, S::Error> {
        Octets::of_directions(directions).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Direction>, D::Error> {
        Ok(Octets::deserialize(deserializer)?.to_directions())
    }
}

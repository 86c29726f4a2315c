//! Large values that the page owns and a worker keeps a copy of. A job's parameters name them by reference, and the
//! scheduler sends a worker those that it lacks, so a worker can be replaced at any time.

use std::marker::PhantomData;
use std::ops::Deref;
use std::rc::Rc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Message;
use super::message::note_held;

/// A number that the page gave out once, and a place among the values that were made under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct HeldId(pub u32, pub u32);

pub trait HeldValue {
    fn id(&self) -> HeldId;
    fn encode(&self) -> Message;
}

impl<T: Serialize> HeldValue for (HeldId, T) {
    fn id(&self) -> HeldId {
        self.0
    }

    fn encode(&self) -> Message {
        Message::encode(&self.1)
    }
}

/// The page's own copy. Workers drop theirs once it is gone.
pub struct Held<T>(Rc<(HeldId, T)>);

impl<T: Serialize + 'static> Held<T> {
    pub fn new(id: HeldId, value: T) -> Self {
        Self(Rc::new((id, value)))
    }

    pub fn reference(&self) -> HeldRef<T> {
        HeldRef { id: self.0.0, value: Some(self.0.clone()), kind: PhantomData }
    }
}

impl<T> Clone for Held<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Held<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.1
    }
}

impl<T: Serialize> Serialize for Held<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, T: Serialize + DeserializeOwned + 'static> Deserialize<'de> for Held<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let held = Rc::new(<(HeldId, T)>::deserialize(deserializer)?);
        note_held(held.clone());
        Ok(Self(held))
    }
}

pub struct HeldRef<T> {
    pub id: HeldId,
    /// None in a worker.
    value: Option<Rc<dyn HeldValue>>,
    kind: PhantomData<T>,
}

impl<T> Clone for HeldRef<T> {
    fn clone(&self) -> Self {
        Self { id: self.id, value: self.value.clone(), kind: PhantomData }
    }
}

impl<T> PartialEq for HeldRef<T> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<T> Serialize for HeldRef<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value.iter().cloned().for_each(note_held);
        self.id.serialize(serializer)
    }
}

impl<'de, T> Deserialize<'de> for HeldRef<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { id: HeldId::deserialize(deserializer)?, value: None, kind: PhantomData })
    }
}

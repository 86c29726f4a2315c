//! Sharing large values between the state, the jobs and the views.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

/// A shared value that is equal only to itself, so that comparing costs nothing.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Shared<T>(Rc<T>);

impl<T> Shared<T> {
    pub fn new(value: impl Into<Rc<T>>) -> Self {
        Self(value.into())
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> std::ops::Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Clone> Shared<T> {
    /// Copies the value first if anything else holds it.
    pub fn make_mut(&mut self) -> &mut T {
        Rc::make_mut(&mut self.0)
    }

    pub fn into_inner(self) -> T {
        Rc::unwrap_or_clone(self.0)
    }
}

//! Long work is written as `async` code that yields often. A worker reads its messages between yields, and cancels a
//! task by dropping its future; native callers use [`block_on`].

use std::cell::Cell;
use std::rc::Rc;

pub use futures_lite::future::{block_on, yield_now};

/// How far a task has got, from 0 to 1, shared with whoever runs it.
#[derive(Clone)]
pub struct Progress {
    done: Rc<Cell<f64>>,
    start: f64,
    width: f64,
}

impl Default for Progress {
    fn default() -> Self {
        Self { done: Rc::default(), start: 0.0, width: 1.0 }
    }
}

impl Progress {
    pub fn get(&self) -> f64 {
        self.done.get()
    }

    /// The share of this progress that belongs to one of `count` equal parts.
    pub fn part(&self, index: usize, count: usize) -> Self {
        let width = self.width / count as f64;
        Self { done: self.done.clone(), start: self.start + width * index as f64, width }
    }

    /// Records the share that is done, and yields.
    pub async fn reach(&self, share: f64) {
        self.done.set(self.start + self.width * share.clamp(0.0, 1.0));
        yield_now().await;
    }
}

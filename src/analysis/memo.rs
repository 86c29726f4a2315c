//! Remembering the last few results of a stage, so that a changed setting redoes only what depends on it.

use std::cell::RefCell;

pub struct Memo<K, V> {
    capacity: usize,
    /// The most recently used last.
    entries: RefCell<Vec<(K, V)>>,
}

impl<K: PartialEq, V: Clone> Memo<K, V> {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, entries: RefCell::default() }
    }

    pub fn get(&self, key: &K) -> Option<V> {
        let mut entries = self.entries.borrow_mut();
        let place = entries.iter().position(|entry| entry.0 == *key)?;
        entries[place..].rotate_left(1);
        entries.last().map(|entry| entry.1.clone())
    }

    pub fn put(&self, key: K, value: V) {
        self.entries.borrow_mut().retain(|entry| entry.0 != key);
        self.make_room();
        self.entries.borrow_mut().push((key, value));
    }

    fn make_room(&self) {
        let mut entries = self.entries.borrow_mut();
        if entries.len() >= self.capacity {
            entries.remove(0);
        }
    }

    /// The cached value, or else the result of `make`. If the task is cancelled meanwhile, nothing is stored.
    pub async fn get_or(&self, key: K, make: impl Future<Output = V>) -> V {
        if let Some(value) = self.get(&key) {
            return value;
        }
        // Room is made first, so that the old value and the new are never in memory together.
        self.make_room();
        let value = make.await;
        self.put(key, value.clone());
        value
    }
}

//! A record's contents as they are stored. For hundreds of symbols, writing them out takes as long as all else that a
//! worker's reply leads to.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use super::Record;
use crate::app::workspace::{Contents, to_json};
use crate::app::{Shared, State};

/// Fewer take only a millisecond or two.
const MANY_SYMBOLS: usize = 100;

/// Made when it is first needed, once for all the records that have the same contents.
#[derive(Clone, Default, PartialEq)]
pub(super) struct ContentsJson(Shared<Lazy>);

#[derive(Default)]
struct Lazy {
    text: OnceCell<String>,
    /// From when the task that makes it is asked for, until the task after that.
    is_under_way: Cell<bool>,
}

impl ContentsJson {
    pub fn new(text: String) -> Self {
        Self(Shared::new(Lazy { text: text.into(), ..Lazy::default() }))
    }

    fn of(&self, contents: &Contents) -> &str {
        self.0.text.get_or_init(|| to_json(contents))
    }
}

impl Record {
    pub(super) fn contents_text(&self) -> &str {
        self.contents_json.of(&self.workspace.contents)
    }
}

impl State {
    /// If the open workspace is large and has yet to be written out, does that in a task of its own, and settles in
    /// the next. Returns whether it will.
    pub(in crate::app) fn write_out_later(&self) -> bool {
        let Some(record) = self.library.open_record() else { return false };
        let Lazy { text, is_under_way } = &*record.contents_json.0;
        if is_under_way.get() {
            return true;
        }
        if text.get().is_some() || record.workspace.contents.symbols.len() < MANY_SYMBOLS {
            return false;
        }
        is_under_way.set(true);
        let (json, contents) = (record.contents_json.clone(), record.workspace.contents.clone());
        let platform = Rc::clone(&self.platform);
        let writing = async move {
            platform.sleep(0).await;
            json.of(&contents);
            platform.sleep(0).await;
            json.0.is_under_way.set(false);
        };
        self.after(writing, |_, ()| {});
        true
    }
}

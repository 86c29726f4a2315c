//! Opening a file once on a state that is thrown away, so that the browser has compiled that code before a real file comes.

use std::cell::Cell;
use std::future::pending;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::jobs::warm_up::OpenedSample;
use super::platform::{
    Announcement, Area, Continuation, Database, Listing, Outgoing, Platform, StorageError, Stored, Transaction,
    WorkerId,
};
use super::reading::FileToRead;
use super::settling::Cause;
use super::transport::{Blob, LocalFuture, WorkerFault};
use super::workspace::FileId;
use super::{ChosenFile, Event, OpenMode, Redraw, Screen, State};
use crate::analysis::scan::Now;

/// The file that [`rehearse`] expects to have been read. Its id is the first number that [`Nowhere`] draws.
pub(super) fn file() -> FileToRead {
    FileToRead { id: FileId(0), name: "Sample.csv".into(), blob: Vec::new().into(), needs_hash: true }
}

/// The state with nothing open, while a file is read, once it has been read, and just before its chart is drawn.
pub fn rehearse(sample: &OpenedSample, real: &State) -> [State; 4] {
    [0, 1, 2, 3].map(|steps| {
        let platform = Nowhere { now: real.platform.now(), drawn: Cell::new(0) };
        let mut state = State::new(Rc::new(platform), Screen::new(real.screen.palette, false));
        if steps > 0 {
            let FileToRead { name, blob, .. } = file();
            state.handle(Event::Choose(vec![ChosenFile::new(&name, blob)], OpenMode::Replace));
        }
        if steps > 1 {
            state.imported(Ok(Ok(vec![sample.read.clone()])));
            state.settle(Redraw::Now, Cause::Outside);
        }
        if steps > 2 {
            state.show(Ok(sample.chart.clone())).ok();
            state.settle(Redraw::Now, Cause::Outside);
        }
        state
    })
}

/// A platform that reaches nothing of the user's: it keeps nothing and never answers.
#[derive(Clone)]
struct Nowhere {
    now: Now,
    drawn: Cell<u64>,
}

impl Platform for Nowhere {
    fn now(&self) -> Now {
        self.now
    }

    fn random(&self) -> u64 {
        self.drawn.replace(self.drawn.get() + 1)
    }

    fn release(&self) -> String {
        String::new()
    }

    fn cores(&self) -> usize {
        1
    }

    fn spawn(&self, _: LocalFuture<Continuation>) {}

    fn sleep(&self, _: u32) -> LocalFuture<()> {
        Box::pin(pending())
    }

    fn start_worker(&self, _: WorkerId) -> Result<(), WorkerFault> {
        Ok(())
    }

    fn post(&self, _: WorkerId, _: Outgoing) {}

    fn end_worker(&self, _: WorkerId) {}

    fn read_item(&self, _: Area, _: &str) -> Option<String> {
        None
    }

    fn write_item(&self, _: Area, _: &str, _: Option<&str>) -> Result<(), StorageError> {
        Ok(())
    }

    fn item_keys(&self, _: Area) -> Vec<String> {
        Vec::new()
    }

    fn database(&self) -> Rc<dyn Database> {
        Rc::new(self.clone())
    }

    fn announce(&self, _: &Announcement) {}

    fn fetch(&self, _: &str) -> LocalFuture<Option<Blob>> {
        Box::pin(pending())
    }

    fn concatenate(&self, _: Vec<Blob>) -> LocalFuture<Option<Blob>> {
        Box::pin(pending())
    }

    fn download(&self, _: &str, _: Blob) {}

    fn was_reloaded(&self) -> bool {
        false
    }

    fn set_fragment(&self, _: &str) {}
}

impl Database for Nowhere {
    fn list(&self) -> Stored<Listing> {
        Box::pin(pending())
    }

    fn load(&self, _: Vec<String>) -> Stored<Vec<(String, Blob)>> {
        Box::pin(pending())
    }

    fn commit(&self, _: Transaction) -> Stored<Option<FxHashSet<String>>> {
        Box::pin(pending())
    }

    fn clear(&self) -> Stored<()> {
        Box::pin(pending())
    }

    fn copy(&self, _: Vec<Blob>) -> Stored<Vec<Blob>> {
        Box::pin(pending())
    }

    fn persist(&self) -> LocalFuture<bool> {
        Box::pin(pending())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::Mark;
    use crate::app::context::{Context, WorkerData};
    use crate::app::job::Job;
    use crate::app::jobs::WarmUp;

    #[test]
    fn the_rehearsal_gets_as_far_as_a_chart_that_earns_no_mark() {
        let context = Context::new(Rc::new(WorkerData::new(|_| None)), 1);
        let sample = futures_lite::future::block_on(WarmUp.run(&context)).unwrap().unwrap();
        let real = State::new(Rc::new(Nowhere { now: Now::default(), drawn: Cell::new(0) }), Screen::default());
        let [.., state] = rehearse(&sample, &real);
        assert_eq!(state.shown().unwrap().name, "Sample");
        assert!(!state.is_due(Mark::ChartDrawn));
    }
}

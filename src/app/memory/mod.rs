//! The platform in memory, for the command line and the tests. Nothing happens until it is told to take a step, so a
//! test can put a reload, another tab or a failure between any two.

mod device;
mod platform;
mod worker;

use std::rc::Rc;
use std::task::{Context, Poll, Waker};

pub use device::{Device, Storage};
pub use platform::Session;

use super::jobs::Table;
use super::platform::WorkerId;
use super::transport::{Blob, Message, Reply, WorkerFault};
use super::{Event, Mark, Screen, State};
use platform::MemoryPlatform;
use worker::Worker;

/// One thing that is waiting to happen in a tab.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// By its place among the futures that the app has started.
    Task(usize),
    Worker(WorkerId),
    Announcement,
    Paint(Mark),
}

pub struct Tab {
    pub state: State,
    platform: Rc<MemoryPlatform>,
}

impl Tab {
    /// Loads the page. A reload passes the [`Session`] that [`Tab::leave`] gave.
    pub fn open(device: &Rc<Device>, session: Session, screen: Screen) -> Self {
        let fragment = session.fragment.clone();
        let platform = Rc::new(MemoryPlatform::new(device.clone(), session));
        let mut state = State::new(platform.clone(), screen);
        state.start(&fragment);
        Self { state, platform }
    }

    /// Whatever was under way is lost.
    pub fn leave(self) -> Session {
        self.platform.tasks.take();
        Session { is_reloading: true, ..self.session() }
    }

    pub fn session(&self) -> Session {
        self.platform.session.borrow().clone()
    }

    pub fn send(&mut self, event: Event) {
        if let Event::FollowLink(fragment) = &event {
            self.platform.session.borrow_mut().fragment.clone_from(fragment);
        }
        self.state.handle(event);
    }

    /// The files that have been offered for download since the last call, with their names.
    pub fn downloads(&self) -> Vec<(String, Blob)> {
        self.platform.downloads.take()
    }

    pub fn workers(&self) -> Vec<WorkerId> {
        self.platform.workers.borrow().keys().copied().collect()
    }

    pub fn kill(&mut self, worker: WorkerId) {
        self.state.receive(worker, Message::encode(&Reply::Failed(WorkerFault::Crash("killed".into()))));
    }

    pub fn steps(&self) -> Vec<Step> {
        let (platform, state) = (&self.platform, &self.state);
        let workers = platform.workers.borrow();
        let busy = workers.iter().filter(|(_, worker)| !worker.is_idle()).map(|(id, _)| Step::Worker(*id));
        let can_paint = |mark: &Mark| {
            state.is_due(*mark)
                && !state.screen.is_hidden
                && (*mark == Mark::ChartDrawn || state.jobs.output::<Table>().is_some())
        };
        let paints = [Mark::ChartDrawn, Mark::PatternsRanked].into_iter().filter(can_paint).map(Step::Paint);
        let announcement = (!platform.announcements.borrow().is_empty()).then_some(Step::Announcement);
        paints.chain(announcement).chain(busy).chain((0..platform.tasks.borrow().len()).map(Step::Task)).collect()
    }

    pub fn take(&mut self, step: Step) {
        match step {
            Step::Task(place) => {
                let mut task = self.platform.tasks.borrow_mut().remove(place);
                match task.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                    Poll::Ready(continuation) => _ = self.state.resume(continuation),
                    Poll::Pending => self.platform.tasks.borrow_mut().push(task),
                }
            }
            Step::Worker(id) => {
                let replies = self.platform.workers.borrow_mut().get_mut(&id).map(Worker::step);
                replies.into_iter().flatten().for_each(|reply| _ = self.state.receive(id, Message::encode(&reply)));
            }
            Step::Announcement => {
                let announcement = self.platform.announcements.borrow_mut().pop_front();
                announcement.into_iter().for_each(|announcement| _ = self.state.hear(announcement));
            }
            Step::Paint(mark) => self.send(Event::Painted(mark)),
        }
    }

    /// Takes steps until nothing is waiting.
    pub fn run(&mut self) {
        while let Some(&step) = self.steps().first() {
            self.take(step);
        }
    }
}

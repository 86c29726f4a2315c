//! The app without a browser: events come in, and the state changes and asks its [`Platform`] for whatever that takes.
//! Views read the state and send events; none can change it.

mod building;
mod columns;
mod context;
mod deciding;
mod event;
mod following;
mod inputs;
pub mod job;
pub mod jobs;
mod last_list;
pub mod library;
pub mod link;
mod looking;
mod market;
#[cfg(not(target_arch = "wasm32"))]
pub mod memory;
mod messages;
pub mod offers;
mod open_files;
mod opening;
mod phase;
mod placing;
pub mod platform;
pub mod profile;
mod reading;
mod registry;
pub mod rehearsal;
mod requests;
pub mod runner;
mod scheduler;
mod screen;
mod selecting;
mod settling;
mod shared;
mod sharing;
mod splits;
mod switching;
mod tab_storage;
pub mod transport;
mod trying;
mod tuning;
mod undo;
mod workers;
pub mod workspace;

use std::rc::Rc;

pub use event::Event;
pub use messages::{AppError, Messages, Notice};
pub use open_files::{JoinDoubt, OpenFiles, OpenSymbol, RowsKind};
pub use opening::{ChosenFile, OpenMode, Opening, PASTED, SAMPLES, Sample};
pub use phase::Phase;
pub use reading::ReadRows;
pub use scheduler::{JobStatus, Scheduler};
pub use screen::{Dialog, Focus, Mark, Screen, Shown};
pub use shared::Shared;
pub use trying::Scope;

use building::ParsedSetups;
use following::Following;
use last_list::LastList;
use library::{Library, Session};
use offers::Offers;
use platform::{Announcement, Continuation, Platform, WorkerId};
use profile::Profile;
use requests::Requests;
use settling::Cause;
use transport::Message;
use undo::UndoStack;
use workspace::Workspace;

use crate::settings::{Settings, View};

/// Whether the views must be drawn again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Redraw {
    No,
    /// Progress comes too often to draw for each time.
    Soon,
    Now,
}

pub struct State {
    /// The settings in force: a followed link's, or else the workspace's.
    pub settings: Settings,
    pub view: View,
    pub workspace: Workspace,
    /// What has been read of the workspace's files.
    pub open: OpenFiles,
    /// The files that the user has just chosen. The workspace changes only once they have been read.
    pub opening: Option<Opening>,
    pub offers: Offers,
    pub jobs: Scheduler,
    pub requests: Requests,
    pub library: Library,
    pub profile: Profile,
    pub undo: UndoStack,
    pub messages: Messages,
    pub screen: Screen,
    following: Following,
    last_list: LastList,
    parsed_setups: ParsedSetups,
    session: Session,
    platform: Rc<dyn Platform>,
}

impl State {
    /// A state that has asked its platform for nothing yet.
    pub fn new(platform: Rc<dyn Platform>, screen: Screen) -> Self {
        Self {
            settings: Settings::default(),
            view: View::default(),
            workspace: Workspace::default(),
            open: OpenFiles::default(),
            opening: None,
            offers: Offers::default(),
            jobs: Scheduler::default(),
            requests: Requests::default(),
            library: Library::default(),
            profile: Profile::new(platform.clone()),
            undo: UndoStack::default(),
            messages: Messages::default(),
            screen,
            following: Following::default(),
            last_list: LastList::default(),
            parsed_setups: ParsedSetups::default(),
            session: Session::default(),
            platform,
        }
    }

    /// Takes up the stored work, and follows the fragment in the address bar.
    pub fn start(&mut self, fragment: &str) {
        self.workspace = self.new_workspace(self.profile.get());
        self.resume_session(link::Link::parse(fragment).addresses.is_empty());
        self.read_last_list();
        self.start_library();
        self.follow_unless_own(fragment);
        self.settle(Redraw::Now, Cause::Outside);
    }

    pub fn handle(&mut self, event: Event) -> Redraw {
        let cause = if event.is_own_work() { Cause::OwnWork } else { Cause::Outside };
        let redraw = self.apply(event);
        self.settle(redraw, cause)
    }

    /// Takes a message from a worker.
    pub fn receive(&mut self, worker: WorkerId, message: Message) -> Redraw {
        let redraw = self.take_reply(worker, message);
        if redraw == Redraw::Now {
            self.settle(redraw, Cause::OwnWork);
        }
        redraw
    }

    /// Takes news from another tab.
    pub fn hear(&mut self, announcement: Announcement) -> Redraw {
        self.take_announcement(announcement);
        self.settle(Redraw::Now, Cause::Outside)
    }

    pub fn resume(&mut self, continuation: Continuation) -> Redraw {
        continuation(self);
        self.settle(Redraw::Now, Cause::Outside)
    }

    /// Goes on with `then` once `work` is done.
    fn after<T: 'static>(&self, work: impl Future<Output = T> + 'static, then: impl FnOnce(&mut Self, T) + 'static) {
        self.platform.spawn(Box::pin(async {
            let result = work.await;
            Box::new(|state: &mut Self| then(state, result)) as Continuation
        }));
    }
}

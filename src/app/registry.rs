//! The jobs without their types, so that the scheduler and the worker treat all alike. The page's half and the worker's
//! half stand apart, so that neither download holds the other's code.

use std::any::{Any, TypeId};
use std::rc::Rc;

use super::State;
use super::context::Context;
use super::job::{Job, JobError, Role};
use super::transport::{HeldValue, LocalFuture, Message};

pub type Output = Box<dyn Any>;
pub type HeldValues = Vec<Rc<dyn HeldValue>>;

/// What the scheduler knows of one type of job.
pub struct JobType {
    pub id: fn() -> TypeId,
    pub role: Role,
    pub slots: usize,
    pub outlasts_reload: bool,
    pub wanted: fn(&State, usize) -> Option<Rc<dyn AnyJob>>,
    /// Also returns the values that the worker goes on holding.
    pub decode: fn(Message) -> (Result<Output, JobError>, HeldValues),
}

impl JobType {
    pub const fn of<J: Job>() -> Self {
        Self {
            id: TypeId::of::<J>,
            role: J::ROLE,
            slots: J::SLOTS,
            outlasts_reload: J::OUTLASTS_RELOAD,
            wanted: |state, slot| Some(Rc::new(J::wanted(state, slot)?)),
            decode: |message| {
                let (result, held) = message.decode_with_held::<Result<J::Output, JobError>>();
                (result.map(|output| Box::new(output) as Output), held)
            },
        }
    }
}

pub trait AnyJob: Any {
    fn is(&self, other: &dyn AnyJob) -> bool;
    fn has_topic_of(&self, older: &dyn AnyJob) -> bool;
    fn waits(&self, state: &State) -> bool;
    fn encode(&self) -> (Message, HeldValues);
    fn append(&self, parts: &mut Output, next: Output);
    fn finished(&self, result: Result<Output, JobError>, state: &mut State) -> Option<Result<Output, JobError>>;
}

fn typed<J: Job>(output: Output) -> J::Output {
    *output.downcast().expect("a slot holds one type of job")
}

impl<J: Job> AnyJob for J {
    fn is(&self, other: &dyn AnyJob) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }

    fn has_topic_of(&self, older: &dyn AnyJob) -> bool {
        (older as &dyn Any).downcast_ref().is_some_and(|older| Job::has_topic_of(self, older))
    }

    fn waits(&self, state: &State) -> bool {
        Job::waits(self, state)
    }

    fn encode(&self) -> (Message, HeldValues) {
        Message::encode_with_held(self)
    }

    fn append(&self, parts: &mut Output, next: Output) {
        J::append(parts.downcast_mut().expect("a slot holds one type of job"), typed::<J>(next));
    }

    fn finished(&self, result: Result<Output, JobError>, state: &mut State) -> Option<Result<Output, JobError>> {
        let kept = Job::finished(self.clone(), result.map(typed::<J>), state)?;
        Some(kept.map(|output| Box::new(output) as Output))
    }
}

/// From a job's encoded parameters to its encoded result.
pub type Runner = fn(Message, Rc<Context>) -> LocalFuture<Message>;

pub fn runner<J: Job>(params: Message, context: Rc<Context>) -> LocalFuture<Message> {
    Box::pin(async move { Message::encode(&params.decode::<J>().run(&context).await) })
}

/// Declares each job's module, and lists the job for the scheduler and for the worker.
macro_rules! register_jobs {
    ($($module:ident::$job:ident,)*) => {
        $(pub mod $module;)*
        $(pub use $module::$job;)*

        pub(super) static TYPES: &[super::registry::JobType] = &[$(super::registry::JobType::of::<$job>(),)*];
        pub(super) static SLOTS: &[usize] = &[$(<$job as super::job::Job>::SLOTS,)*];
        pub(super) static RUNNERS: &[super::registry::Runner] = &[$(super::registry::runner::<$job>,)*];
    };
}

pub(super) use register_jobs;

//! Today's list as it was before a reload. Testing a whole market takes seconds, so the old list is shown meanwhile,
//! if it was made from the same files, decisions and settings.

use super::jobs::Today;
use super::transport::Message;
use super::{JobStatus, State, tab_storage};

const KEY: &str = "wickwise.2.today";
/// The tab's storage is small, and its workspace matters more.
const MOST_BYTES: usize = 400_000;

#[derive(Default)]
pub struct LastList {
    /// Says what it was made from. Empty until it has been stored.
    source: String,
    /// The worker's message, with a character for each byte. None until there is one, and empty if it is too long.
    message: Option<String>,
}

impl State {
    /// Only the release that wrote a message can read it.
    fn list_source(&self) -> Option<String> {
        let (version, settings) = (self.library.open_version()?, self.settings.changes().join("&"));
        Some(format!("{} {version} {} {settings}", self.platform.release(), self.open.symbols.len()))
    }

    pub(super) fn read_last_list(&mut self) {
        if let Some((source, message)) = tab_storage::read(&*self.platform, KEY).split_once('\0') {
            self.last_list = LastList { source: source.into(), message: Some(message.into()) };
        }
    }

    pub(super) fn last_list(&self) -> Option<Message> {
        let bytes = self.last_list.message.as_ref()?.chars().map(|byte| byte as u8);
        (self.list_source()? == self.last_list.source)
            .then(|| Message { bytes: bytes.collect(), attachments: Vec::new() })
    }

    pub(super) fn note_list(&mut self, Message { bytes, .. }: &Message) {
        let message = bytes.iter().filter(|_| bytes.len() <= MOST_BYTES).map(|&byte| char::from(byte)).collect();
        self.last_list = LastList { source: String::new(), message: Some(message) };
    }

    pub(super) fn keep_last_list(&mut self) {
        let Some(message) = self.last_list.message.as_ref().filter(|_| !self.is_loading()) else { return };
        if self.open.symbols.is_empty() || message.is_empty() {
            self.last_list = LastList::default();
            tab_storage::write(&*self.platform, KEY, "");
        } else if *self.jobs.status::<Today>() == JobStatus::Done
            && let Some(source) = self.list_source().filter(|source| *source != self.last_list.source)
        {
            // Without it, a reload only takes longer.
            tab_storage::write(&*self.platform, KEY, &format!("{source}\0{message}"));
            self.last_list.source = source;
        }
    }
}

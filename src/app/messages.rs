//! What the user is told.

use super::State;
use super::job::JobError;
use super::link::LinkError;
use super::opening::Rejected;
use super::platform::StorageError;
use super::workspace::file::WorkspaceFileError;
use crate::settings::SettingError;
use crate::words::{counted, listed};

const LINK_ERRORS_SHOWN: usize = 5;
const UNHARMED: &str = "What is open is unharmed; Share can save it as a workspace file.";

/// Something that the user asked for did not happen.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum AppError {
    #[error("“{0}” could not be downloaded. Check the link and the connection.")]
    NotDownloaded(String),
    #[error("The browser could not read that folder.")]
    UnreadableFolder,
    #[error("That folder holds no files.")]
    EmptyFolder,
    #[error("The page was left before {0} had been stored. Choose it again.")]
    NotStoredInTime(String),
    #[error("Another tab changed what is stored meanwhile. Save it again.")]
    StorageChanged,
    #[error("The browser's storage could not be read: {0}.")]
    Storage(#[from] StorageError),
    #[error(transparent)]
    WorkspaceFile(#[from] WorkspaceFileError),
    #[error(transparent)]
    Job(#[from] JobError),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Notice {
    #[error(transparent)]
    Setting(SettingError),
    #[error("Part of the link was ignored. {}", .0.iter().take(LINK_ERRORS_SHOWN).map(ToString::to_string).collect::<Vec<_>>().join(" "))]
    Link(Vec<LinkError>),
    #[error("The link is about “{0}”, which is not open.")]
    SymbolNotOpen(String),
    #[error("That candle is in no segment yet: the price has not turned since.")]
    NoSegment,
    #[error("The headlines and ratings were closed with the prices that they were opened for.")]
    RowsClosed,
    #[error(
        "The new {0} count together with the earlier ones. If they are about something else, remove their file under Edit."
    )]
    RowsAdded(&'static str),
    #[error("The term list is now the file's, with {}.", counted(*.0, "term"))]
    TermsImported(usize),
    #[error("{0} is open already.")]
    AlreadyOpen(String),
    #[error("Another symbol is called “{0}”. Choose another name, or join the two.")]
    NameTaken(String),
    #[error(
        "A split needs the first day at the new price, after the first bar, and a ratio of new to old shares such as 2:1 or 1:10."
    )]
    BadSplit,
    #[error("It has no prices, so its numbers were added as columns. “{0}” is plotted, and Indicators lists them all.")]
    ColumnsAdded(String),
    #[error("The browser's storage could not keep these files for your next visit: {0}. {UNHARMED}")]
    NotStored(StorageError),
    #[error("The browser's storage could not be read: {0}.")]
    NotRead(StorageError),
    #[error("The browser's storage could not be changed: {0}.")]
    NotRemoved(StorageError),
    #[error("The browser would not store that as your default, so it lasts only until you leave the page.")]
    DefaultNotStored,
    #[error("This workspace was removed from storage in another tab. It is open here until you leave the page.")]
    RemovedElsewhere,
    #[error(
        "Part of what is stored on this device cannot be read: {}. It is kept as it is, and “Save everything” includes it.",
        listed(.0)
    )]
    Unreadable(Vec<String>),
    #[error("The file's workspaces are now stored on this device: {} new.", .0)]
    EverythingOpened(usize),
}

#[derive(Default)]
pub struct Messages {
    pub error: Option<AppError>,
    /// The last drop's files that opened nothing.
    pub rejected: Option<Rejected>,
    pub notice: Option<Notice>,
}

impl Messages {
    pub fn has_error(&self) -> bool {
        self.error.is_some() || self.rejected.is_some()
    }

    pub(super) fn dismiss_errors(&mut self) {
        (self.error, self.rejected) = (None, None);
    }
}

impl State {
    pub(super) fn tell_of_unreadable(&mut self) {
        let mut names: Vec<String> = self.profile.unparsed_entries().into_iter().map(|entry| entry.0.into()).collect();
        let workspaces = self.library.unreadable.len();
        names.extend((workspaces > 0).then(|| counted(workspaces, "workspace")));
        if !names.is_empty() {
            self.messages.notice = Some(Notice::Unreadable(names));
        }
    }

    pub(super) fn drop_outdated_notice(&mut self) {
        let has_rows = !self.open.articles.is_empty() || !self.open.ratings.is_empty();
        self.messages.notice.take_if(|notice| *notice == Notice::RowsClosed && has_rows);
        let has_several = self.open.articles.len() > 1 || self.open.ratings.len() > 1;
        self.messages.notice.take_if(|notice| matches!(notice, Notice::RowsAdded(_)) && !has_several);
    }

    /// Closed headlines are not mentioned while extending the earlier workspace would bring them back.
    pub fn shown_notice(&self) -> Option<&Notice> {
        self.messages.notice.as_ref().filter(|notice| **notice != Notice::RowsClosed || !self.offers.is_open())
    }
}

//! Saving and opening workspace files.

use rustc_hash::FxHashMap;

use super::link::AllSettings;
use super::profile::Defaults;
use super::transport::Blob;
use super::workspace::file::{EXTENSION, WorkspaceFile, WorkspaceFileError};
use super::workspace::{BarRange, FileEntry, Workspace};
use super::{AppError, Dialog, Notice, State};
use crate::analysis::preferences::Preferences;
use crate::series::time;

impl State {
    pub(super) fn save_workspace(&mut self) {
        let is_at_hand = |file: &FileEntry| self.library.blob(file).is_some() || self.library.location(file).is_some();
        if !self.workspace.contents.files.iter().filter(|file| file.is_worth_storing()).all(is_at_hand) {
            (self.screen.dialog, self.messages.error) = (None, Some(WorkspaceFileError::FileChanged.into()));
            return;
        }
        let mut workspace = self.workspace.clone();
        workspace.arrangement.settings = self.settings_in_force();
        if !self.screen.visible.is_empty() {
            workspace.arrangement.place.range =
                Some(BarRange { bars: self.screen.visible.clone(), of: Some(self.bar_count()) });
        }
        workspace.contents.make_mut().symbols.iter_mut().for_each(|symbol| symbol.is_new = false);
        let name = self.symbol().map_or("wickwise", |symbol| &symbol.subject.name).to_owned();
        self.save(name, WorkspaceFile { workspaces: vec![workspace], ..WorkspaceFile::default() });
    }

    pub(super) fn save_everything(&mut self) {
        let others =
            self.library.stored().filter(|record| !self.library.is_open(record)).map(|record| &record.workspace);
        let workspaces =
            std::iter::once(&self.workspace).chain(others).filter(|workspace| !workspace.contents.files.is_empty());
        let file = WorkspaceFile {
            workspaces: workspaces.cloned().collect(),
            defaults: Some(self.profile.defaults()),
            unreadable: [self.profile.unreadable(), self.library.unreadable.clone()].concat(),
            ..WorkspaceFile::default()
        };
        self.save(format!("everything-{}", time::date_text(self.platform.now().local)), file);
    }

    /// Adds the workspaces' files, from this tab or from the database, and offers the result for download.
    fn save(&mut self, name: String, mut file: WorkspaceFile) {
        let mut stored = Vec::new();
        for entry in file
            .workspaces
            .iter()
            .flat_map(|workspace| &workspace.contents.files)
            .filter(|entry| entry.is_worth_storing())
        {
            match self.library.blob(entry) {
                Some(blob) => drop(file.blobs.insert(entry.key.clone(), blob.clone())),
                None => {
                    stored.extend(self.library.location(entry).map(|location| (entry.key.clone(), location.clone())))
                }
            }
        }
        let platform = self.platform.clone();
        let writing = async move {
            if !stored.is_empty() {
                let loaded = platform.database().load(stored.iter().map(|entry| entry.1.clone()).collect()).await?;
                let loaded: FxHashMap<String, Blob> = loaded.into_iter().collect();
                for (key, location) in stored {
                    file.blobs.insert(key, loaded.get(&location).ok_or(AppError::StorageChanged)?.clone());
                }
            }
            Ok(file.write(platform).await?)
        };
        self.after(writing, move |state, result: Result<Blob, AppError>| match result {
            Ok(content) => state.platform.download(&format!("{name}{EXTENSION}"), content),
            Err(error) => (state.screen.dialog, state.messages.error) = (None, Some(error)),
        });
    }

    pub(super) fn open_workspace_file(&mut self, blob: Blob) {
        let reading = WorkspaceFile::read(blob, self.platform.clone());
        self.fetch(async { Ok(reading.await?) }, |state, mut file| match file.defaults {
            Some(defaults) => state.once_listed(|state| {
                state.library.hold(file.blobs);
                state.take_everything(file.workspaces, defaults);
            }),
            None => {
                let Some(workspace) = file.workspaces.pop() else { return };
                state.library.hold(file.blobs);
                (state.following.settings, state.following.place) = (None, file.place);
                state.switch_to(workspace, None);
            }
        });
    }

    /// Adds what is not here yet, and overwrites nothing.
    fn take_everything(&mut self, mut workspaces: Vec<Workspace>, defaults: Defaults) {
        // Keys are where files happen to be stored, and differ from device to device. Saving adds hashes.
        let without_keys = |workspace: &Workspace| {
            let mut contents = (*workspace.contents).clone();
            contents.files.iter_mut().for_each(|file| (file.key, file.hash) = Default::default());
            contents
        };
        let here: Vec<_> = self.library.stored().map(|record| without_keys(&record.workspace)).collect();
        workspaces.retain(|workspace| !here.contains(&without_keys(workspace)));
        let (count, is_blank) = (workspaces.len(), self.workspace.contents.files.is_empty());
        let keys: Vec<String> =
            workspaces.into_iter().rev().map(|workspace| self.store(workspace, Vec::new())).collect();

        let Defaults { settings, preferences, answers } = defaults;
        self.change_default(|own: &mut AllSettings| {
            *own = if *own == AllSettings::default() { settings } else { *own }
        });
        self.change_default(|own: &mut Preferences| own.fill_from(preferences));
        self.add_earlier_answers(answers);
        if let Some(latest) = keys.last().filter(|_| is_blank) {
            self.resume_record(latest);
        }
        (self.messages.notice, self.screen.dialog) =
            (Some(Notice::EverythingOpened(count)), (!is_blank).then_some(Dialog::Stored));
    }
}

//! Everything that a user can do.

use std::ops::Range;
use std::rc::Rc;

use super::jobs::export::ExportRequest;
use super::offers::OfferAnswer;
use super::transport::Blob;
use super::workspace::file::EXTENSION;
use super::workspace::{ChosenStretch, FileId, Item, JoinKind, PreferenceChange, Sandbox, SymbolId, TableState};
use super::{AppError, ChosenFile, Dialog, Mark, OpenMode, Redraw, RowsKind, Scope, State};
use crate::analysis::detail::Selection;
use crate::analysis::jumps::JumpAnswer;
use crate::analysis::made_up::MadeUp;
use crate::analysis::news::Start;
use crate::chart::overlays::Hit;
use crate::chart::painter::Palette;
use crate::clock::Clock;
use crate::forecast::ForecasterId;
use crate::import::ParseOptions;
use crate::note::Repair;
use crate::series::Direction;
use crate::settings::{Control, Setting, Setup, Tab};

#[derive(Clone)]
pub enum Event {
    // Opening files.
    Choose(Vec<ChosenFile>, OpenMode),
    /// Files that lie beside the app.
    OpenHosted(Vec<String>),
    OpenWorkspaceFile(Blob),
    /// A folder or many files are being listed, and [`Event::FilesListed`] will follow.
    ListFiles,
    FilesListed(Result<Vec<ChosenFile>, AppError>, OpenMode),
    EditPasted(String),
    OpenPasted(String),
    /// Shows how a document is read, for the user to correct.
    Review {
        file: FileId,
        path: String,
    },
    Preview(ParseOptions),
    Answer(ParseOptions),
    CancelOpening,
    CloseAll,

    // Decisions about the open files.
    AnswerOffer(OfferAnswer),
    Rename(SymbolId, String),
    Join {
        into: SymbolId,
        from: SymbolId,
        kind: JoinKind,
    },
    /// Gives up the joins that the files' prices refused.
    KeepApart,
    Part(SymbolId),
    RemoveSymbol(SymbolId),
    RemoveRows(RowsKind),
    RemoveFile(FileId),
    BringBack(Item),
    /// Leaves out the ratings that use grades with no meaning yet.
    DeclineGrades,
    /// By the times of the shown symbol's jumps.
    AnswerJumps(Vec<f64>, JumpAnswer),
    DismissSplits,
    /// As they were typed.
    EnterSplit {
        date: String,
        ratio: String,
    },
    /// In one of the files that the shown symbol is joined from.
    UndoRepair {
        part: usize,
        repair: Repair,
        is_undone: bool,
    },
    /// For the shown symbol, or for all.
    SetClock {
        clock: Clock,
        is_for_all: bool,
    },
    ChangePreference(PreferenceChange),

    // Settings.
    Set(Control, String),
    SetSeveral(Vec<(Control, String)>),
    ShowTab(Tab),
    ResetSettings,
    FollowLink(String),

    // Setups.
    /// Changes one of the settings of the setup that is being built.
    EditSetup(Setting, String),
    LoadSetup(Rc<Setup>),
    TestSetup(Rc<Setup>),
    /// A try that was made elsewhere.
    CountTry(Rc<Setup>),
    Uncover,
    ChooseVariant(usize),
    /// With its bars from the signal to the exit.
    ShowTrade(SymbolId, Range<usize>),
    SaveSetup,
    DeclineColumn,

    // The place.
    ShowSymbol(SymbolId),
    Select(Option<Selection>),
    /// A pattern of the user's own, with the bar at which it was drawn.
    SelectOwn(Rc<str>, Option<usize>),
    /// The user has dragged over these candles.
    SelectBars(Range<usize>),
    /// A row of today's list.
    ShowSighting {
        symbol: SymbolId,
        bar: usize,
        name: String,
        pattern: Option<Selection>,
    },
    /// With the stretch that it looks like.
    ShowLookAlike(ChosenStretch, SymbolId, Range<usize>),
    LookForLatest,
    /// The experts' vote at this bar's close.
    ShowRound(usize),
    MakeUp(MadeUp),
    ClickBar(usize),
    /// The latest click on a bar was the start of a double click.
    TakeBackClick,
    StepTo(usize),
    BringIntoView(Range<usize>),
    ChooseForecaster(ForecasterId),
    TurnHeadlines(Start),
    PlotColumn(Option<String>),
    Arrange(&'static str, TableState),
    EditSandbox(Sandbox),

    // Work on request.
    Export(ExportRequest),
    CancelExports,
    /// Starts or ends drawing the HTML report.
    Print(bool),
    RunSvms(bool),
    Stop,
    TryAgain,

    // What is stored.
    OpenStored(String),
    RemoveStored(String),
    /// Changes the user's own defaults, and the open workspace unless it came as a file.
    ForgetPreference(PreferenceChange),
    ForgetAnswers,
    ForgetEverything,
    SaveWorkspace,
    SaveEverything,
    Undo,
    DismissUndo,

    // The screen.
    ShowDialog(Option<Dialog>),
    /// With nothing open, the lesson is on a sample.
    ShowLesson(bool),
    DismissErrors,
    DismissNotice,
    /// The chart shows these bars, which are the latest ones unless it `has_moved`.
    Viewed {
        bars: Range<usize>,
        has_moved: bool,
    },
    Painted(Mark),
    PointAt(Option<Hit>),
    Recolour(Palette),
    Hide(bool),
}

impl Event {
    /// Whether it only tells of a paint, and not of anything that the user did.
    pub fn is_own_work(&self) -> bool {
        matches!(self, Self::Painted(_) | Self::Viewed { has_moved: false, .. })
    }

    /// Opens price files and the like, or one workspace file.
    pub fn opening(files: Vec<ChosenFile>, mode: OpenMode) -> Self {
        match &files[..] {
            [only] if only.name.ends_with(EXTENSION) => Self::OpenWorkspaceFile(only.blob.clone()),
            _ => Self::Choose(files, mode),
        }
    }

    pub fn select_letters(pattern: Rc<str>, trend: Direction, unbroken: bool) -> Self {
        Self::Select(Some(Selection::Letters { pattern, trend, unbroken }))
    }

    pub fn set(control: impl Into<Control>, text: impl Into<String>) -> Self {
        Self::Set(control.into(), text.into())
    }
}

impl State {
    pub(super) fn apply(&mut self, event: Event) -> Redraw {
        match event {
            Event::Choose(files, mode) => self.choose(files, mode),
            Event::OpenHosted(addresses) => self.open_hosted(addresses, false),
            Event::OpenWorkspaceFile(file) => self.open_workspace_file(file),
            Event::ListFiles => self.list_files(),
            Event::FilesListed(files, mode) => self.files_listed(files, mode),
            Event::EditPasted(text) => self.screen.pasted = text,
            Event::OpenPasted(text) => self.open_pasted(text),
            Event::Review { file, path } => self.review(file, path),
            Event::Preview(options) => self.preview(options),
            Event::Answer(options) => self.answer(options),
            Event::CancelOpening => self.cancel_reading(),
            Event::CloseAll => self.close_all(),

            Event::AnswerOffer(answer) => self.answer_offer(answer),
            Event::Rename(symbol, name) => self.rename(symbol, &name),
            Event::Join { into, from, kind } => self.join(into, from, kind),
            Event::KeepApart => self.decide(None, |contents, _| contents.joins.clear()),
            Event::Part(symbol) => self.part(symbol),
            Event::RemoveSymbol(symbol) => self.remove_symbol(symbol),
            Event::RemoveRows(kind) => self.remove_rows(kind),
            Event::RemoveFile(file) => self.remove_file(file),
            Event::BringBack(item) => self.bring_back(&item),
            Event::DeclineGrades => self.decline_grades(),
            Event::AnswerJumps(times, answer) => self.answer_jumps(&times, answer),
            Event::EnterSplit { date, ratio } => self.enter_split(&date, &ratio),
            Event::UndoRepair { part, repair, is_undone } => self.undo_repair(part, repair, is_undone),
            Event::SetClock { clock, is_for_all } => self.set_clock(clock, is_for_all),
            Event::DismissSplits => self.dismiss_splits(),
            Event::ChangePreference(change) => self.change_preference(change),

            Event::Set(control, text) => self.set(&[(control, text)]),
            Event::SetSeveral(values) => self.set(&values),
            Event::ShowTab(tab) => self.show_tab(tab),
            Event::ResetSettings => self.reset_settings(),
            Event::FollowLink(fragment) => self.follow(&fragment),

            Event::EditSetup(setting, text) => self.edit_draft(setting, &text),
            Event::LoadSetup(setup) => self.load_setup(*setup),
            Event::TestSetup(setup) => self.test_setup(*setup),
            Event::CountTry(setup) => self.count_try(*setup, Scope::All, false),
            Event::Uncover => self.uncover(),
            Event::ChooseVariant(number) => self.choose_variant(number),
            Event::ShowTrade(symbol, bars) => self.show_trade(symbol, bars),
            Event::SaveSetup => self.save_setup(),
            Event::DeclineColumn => self.place_mut().has_declined_column = true,

            Event::ShowSymbol(symbol) => self.show_symbol(symbol),
            Event::Select(selection) => self.select(selection),
            Event::SelectOwn(pattern, bar) => self.select_own(pattern, bar),
            Event::SelectBars(bars) => self.select_bars(bars),
            Event::ShowSighting { symbol, bar, name, pattern } => self.show_sighting(symbol, bar, name, pattern),
            Event::ShowLookAlike(query, symbol, bars) => self.show_look_alike(query, symbol, bars),
            Event::ShowRound(bar) => self.show_round(bar),
            Event::MakeUp(kind) => self.requests.made_up = Some(kind),
            Event::LookForLatest => self.look_for_latest(),
            Event::ClickBar(bar) => self.click_bar(bar),
            Event::TakeBackClick => self.take_back_click(),
            Event::StepTo(step) => self.step_to(step),
            Event::BringIntoView(bars) => self.screen.bring_into_view(bars, false),
            Event::ChooseForecaster(id) => self.choose_forecaster(id),
            Event::TurnHeadlines(start) => self.place_mut().headlines = start,
            Event::PlotColumn(name) => self.place_mut().column = name,
            Event::Arrange(table, arrangement) => drop(self.place_mut().tables.insert(table.into(), arrangement)),
            Event::EditSandbox(sandbox) => self.place_mut().sandbox = sandbox,

            Event::Export(request) => self.request_export(request),
            Event::CancelExports => self.requests.exports.clear(),
            Event::Print(is_wanted) => self.requests.prints = is_wanted,
            Event::RunSvms(is_wanted) => self.request_svms(is_wanted),
            Event::Stop => self.stop_analysis(),
            Event::TryAgain => self.try_again(),

            Event::OpenStored(key) => self.open_stored(&key),
            Event::RemoveStored(key) => self.remove_stored(&key),
            Event::ForgetPreference(change) => self.forget_preference(change),
            Event::ForgetAnswers => self.forget_answers(),
            Event::ForgetEverything => self.forget_everything(),
            Event::SaveWorkspace => self.once_listed(Self::save_workspace),
            Event::SaveEverything => self.once_listed(Self::save_everything),
            Event::Undo => self.undo_last(),
            Event::DismissUndo => self.undo.clear(),

            Event::ShowDialog(dialog) => self.screen.dialog = dialog,
            Event::ShowLesson(is_wanted) => self.show_lesson(is_wanted),
            Event::DismissErrors => self.messages.dismiss_errors(),
            Event::DismissNotice => self.messages.notice = None,
            Event::Viewed { bars, has_moved } => return self.viewed(bars, has_moved),
            Event::Painted(mark) => self.painted(mark),
            Event::PointAt(hit) => self.screen.pointed = hit,
            Event::Recolour(palette) => self.screen.palette = palette,
            Event::Hide(is_hidden) => self.hide(is_hidden),
        }
        Redraw::Now
    }
}

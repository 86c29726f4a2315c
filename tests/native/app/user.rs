//! What a user does in a tab, and what they see there.

use std::rc::Rc;

use serde_json::Value;
use wickwise::analysis::preferences::Preferences;
use wickwise::analysis::scan::Now;
use wickwise::app::jobs;
use wickwise::app::jobs::export::ExportRequest;
use wickwise::app::memory::{Device, Session, Tab};
use wickwise::app::platform::Row;
use wickwise::app::transport::Blob;
use wickwise::app::workspace::{FileId, PreferenceChange, SymbolId};
use wickwise::app::{ChosenFile, Event, OpenMode, Screen};
use wickwise::import::{DateStyle, ParseOptions};
use wickwise::news::lexicon::TermList;
use wickwise::series::time::DAY;
use wickwise::settings::Control;
use wickwise::task::block_on;

/// No test needs nearly this many, so a tab that takes more never comes to rest.
pub const MOST_STEPS: usize = 20_000;

pub fn device() -> Rc<Device> {
    let device = Device::new(Now { utc: 20_822.0 * DAY, local: 20_822.0 * DAY });
    device.skip::<jobs::WarmUp>();
    device
}

/// For tests that load thousands of pages. The chart and the pattern table are still made.
pub fn skip_analysis(device: &Device) {
    device.skip::<jobs::Detail>();
    device.skip::<jobs::Chance>();
    device.skip::<jobs::Ribbons>();
    device.skip::<jobs::Comparison>();
    device.skip::<jobs::Forecasts>();
    device.skip::<jobs::Classic>();
    device.skip::<jobs::Traded>();
    device.skip::<jobs::Pooled>();
    device.skip::<jobs::News>();
    device.skip::<jobs::Scans>();
    device.skip::<jobs::FirstScan>();
    device.skip::<jobs::Range>();
    device.skip::<jobs::Names>();
    device.skip::<jobs::Today>();
}

/// Someone else's, on which ids come out differently.
pub fn other_device() -> Rc<Device> {
    let device = device();
    device.seed(2);
    device
}

/// The page as it is before its first step.
pub fn load(device: &Rc<Device>, session: Session) -> Tab {
    Tab::open(device, session, Screen::default())
}

pub fn new_tab(device: &Rc<Device>) -> Tab {
    let mut tab = load(device, Session::default());
    tab.wait();
    tab
}

pub fn reload(device: &Rc<Device>, tab: Tab) -> Tab {
    let mut tab = load(device, tab.leave());
    tab.wait();
    tab
}

/// Until all are at rest.
pub fn wait_for<const N: usize>(mut tabs: [&mut Tab; N]) {
    for _ in 0..20 {
        tabs.iter_mut().for_each(|tab| tab.wait());
        if tabs.iter().all(|tab| tab.steps().is_empty()) {
            return;
        }
    }
    panic!("the tabs keep each other busy");
}

pub fn rows(device: &Device) -> Vec<Row> {
    device.storage.borrow().rows.values().cloned().collect()
}

pub fn bytes_of(blob: &Blob) -> Vec<u8> {
    block_on(blob.read()).unwrap()
}

pub fn set(name: &str, text: &str) -> Event {
    Event::Set(Control::named(name).unwrap(), text.into())
}

pub fn set_terms(positive: &str) -> Event {
    let list = TermList { positive: positive.into(), negative: String::new(), neutral: String::new() };
    Event::ChangePreference(PreferenceChange::Terms(Some(list)))
}

pub fn positive_terms(preferences: &Preferences) -> Option<String> {
    preferences.terms.as_ref().map(|list| list.positive.clone())
}

pub trait User {
    fn tab(&self) -> &Tab;
    fn tab_mut(&mut self) -> &mut Tab;

    /// Takes up to this many steps, and returns whether the tab has come to rest.
    fn take_steps(&mut self, count: usize) -> bool {
        for _ in 0..count {
            let Some(&step) = self.tab().steps().first() else { break };
            self.tab_mut().take(step);
        }
        self.tab().steps().is_empty()
    }

    /// As [`Self::take_steps`], with storage answering before the workers do.
    fn take_steps_storage_first(&mut self, count: usize) {
        for _ in 0..count {
            let Some(step) = self.tab().steps().pop() else { break };
            self.tab_mut().take(step);
        }
    }

    #[track_caller]
    fn wait(&mut self) {
        assert!(self.take_steps(MOST_STEPS), "the tab never comes to rest");
        assert_ne!(self.tab().state.phase(), wickwise::app::Phase::Working, "the tab waits for nothing");
    }

    #[track_caller]
    fn act(&mut self, event: Event) {
        self.tab_mut().send(event);
        self.wait();
    }

    #[track_caller]
    fn choose(&mut self, files: impl Into<Vec<ChosenFile>>) {
        self.act(Event::Choose(files.into(), OpenMode::Replace));
    }

    #[track_caller]
    fn add(&mut self, files: impl Into<Vec<ChosenFile>>) {
        self.act(Event::Choose(files.into(), OpenMode::Add));
    }

    /// The options of the question's preselected choice, with dates read in this way.
    #[track_caller]
    fn options(&self, dates: DateStyle) -> ParseOptions {
        let question = self.tab().state.opening.as_ref().and_then(|opening| opening.question.as_ref());
        let question = question.expect("a question is asked");
        ParseOptions { dates, ..question.choices[question.preselected].parse_options.clone() }
    }

    #[track_caller]
    fn answer(&mut self, dates: DateStyle) {
        self.act(Event::Answer(self.options(dates)));
    }

    #[track_caller]
    fn review(&mut self, name: &str) {
        self.act(Event::Review { file: self.file_id(name), path: name.into() });
    }

    #[track_caller]
    fn download(&mut self, event: Event) -> Blob {
        self.act(event);
        self.tab().downloads().pop().unwrap_or_else(|| panic!("no download: {:?}", self.tab().state.messages.error)).1
    }

    #[track_caller]
    fn report(&mut self) -> Value {
        serde_json::from_slice(&bytes_of(&self.download(Event::Export(ExportRequest::default())))).unwrap()
    }

    fn names(&self) -> Vec<String> {
        self.tab().state.open.symbols.iter().map(|symbol| symbol.subject.name.clone()).collect()
    }

    #[track_caller]
    fn id(&self, name: &str) -> SymbolId {
        let symbol = self.tab().state.open.symbols.iter().find(|symbol| symbol.subject.name == name);
        symbol.unwrap_or_else(|| panic!("{name} is not among {:?}", self.names())).id
    }

    #[track_caller]
    fn file_id(&self, name: &str) -> FileId {
        self.tab().state.workspace.contents.files.iter().find(|file| file.name == name).unwrap().id
    }

    /// Of the bars on the chart.
    fn closes(&self) -> Vec<f64> {
        let bars = self.tab().state.shown().map(|shown| &shown.bars);
        bars.iter().flat_map(|bars| (0..bars.count()).map(|bar| bars.bar(bar).close)).collect()
    }

    fn headline_count(&self) -> usize {
        self.tab().state.open.articles.iter().map(|file| file.rows.unpack().rows.len()).sum()
    }

    fn terms(&self) -> Option<String> {
        positive_terms(&self.tab().state.workspace.contents.preferences)
    }

    fn default_terms(&self) -> Option<String> {
        positive_terms(&self.tab().state.profile.get())
    }

    /// The names in each group that is offered for joining.
    fn offered(&self) -> Vec<Vec<String>> {
        let groups = self.tab().state.offers.groups.iter();
        groups.map(|group| group.members.iter().map(|member| member.name.clone()).collect()).collect()
    }

    /// The titles in the stored list, the latest first.
    fn stored(&self) -> Vec<String> {
        self.tab().state.library.stored().map(|record| record.workspace.contents.title()).collect()
    }

    #[track_caller]
    fn key(&self, title: &str) -> String {
        let record = self.tab().state.library.stored().find(|record| record.workspace.contents.title() == title);
        record.unwrap_or_else(|| panic!("{title} is not among {:?}", self.stored())).key.clone()
    }
}

impl User for Tab {
    fn tab(&self) -> &Tab {
        self
    }

    fn tab_mut(&mut self) -> &mut Tab {
        self
    }
}

#[track_caller]
pub fn assert_closes(actual: &[f64], expected: &[f64]) {
    let is_close = |(actual, expected): (&f64, &f64)| (actual / expected - 1.0).abs() < 1e-9;
    assert!(actual.len() == expected.len() && actual.iter().zip(expected).all(is_close), "{actual:?}\n{expected:?}");
}

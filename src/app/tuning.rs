//! Which settings have been tried on a symbol since its forecasters' test results were first shown.

use xxhash_rust::xxh3::xxh3_64;

use super::jobs::Forecasts;
use super::link::AllSettings;
use super::workspace::Tuning;
use super::{JobStatus, State};
use crate::settings::{Setting, Setup, Tab};

/// How a change of these is named among the settings.
const PREFERENCES: &str = "terms or weights";

/// Whether a setting can change what any forecaster calls.
fn changes_calls(setting: &Setting) -> bool {
    ![Setting::Horizon, Setting::TrendFilter, Setting::Cost, Setting::Trading].contains(setting)
        && !Setup::SETTINGS.contains(setting)
}

impl State {
    /// How many tries the shown symbol has had after the first, and the labels of what was changed in them.
    pub fn tuned(&self) -> Option<(usize, Vec<String>)> {
        let tuning = self.place().tuning.get(&self.symbol()?.id)?;
        let label = |name: &String| match Setting::named(name) {
            Some(setting) => changes_calls(&setting).then(|| format!("“{}”", setting.declaration().label)),
            None => Some(name.clone()),
        };
        let labels: Vec<String> = tuning.changed.iter().filter_map(label).collect();
        (!labels.is_empty()).then(|| (labels.len().max(tuning.choices.len() + tuning.edits), labels))
    }

    pub(super) fn note_tuning(&mut self) {
        let is_seen = (self.view.calls || self.view.tab == Tab::Compare || self.view.tab.is_of_forecasters())
            && *self.jobs.status::<Forecasts>() == JobStatus::Done;
        let Some(id) = self.symbol().filter(|_| is_seen).map(|symbol| symbol.id) else { return };
        let now = self.settings.with_setup(Setup::default());
        let first = AllSettings { analysis: now, ..AllSettings::default() };
        let tuning = self.place_mut().tuning.entry(id).or_insert(Tuning {
            first,
            changed: Vec::new(),
            choices: Vec::new(),
            edits: 0,
        });
        let (first, mut choice) = (tuning.first.analysis, String::new());
        for &setting in
            Setting::ALL.iter().filter(|&&setting| changes_calls(&setting) && first.get(setting) != now.get(setting))
        {
            tuning.note(setting.name());
            choice += &format!("{}={}&", setting.name(), now.get(setting));
        }
        let hash = xxh3_64(choice.as_bytes()) as u32;
        if !choice.is_empty() && !tuning.choices.contains(&hash) {
            tuning.choices.push(hash);
        }
    }

    pub(super) fn note_tuning_of_preferences(&mut self) {
        let has_rows = !self.open.articles.is_empty() || !self.open.ratings.is_empty();
        if has_rows && self.open.unknown_grades.is_empty() {
            for tuning in self.place_mut().tuning.values_mut() {
                tuning.note(PREFERENCES);
                tuning.edits += 1;
            }
        }
    }
}

impl Tuning {
    fn note(&mut self, name: &str) {
        if !self.changed.iter().any(|changed| changed == name) {
            self.changed.push(name.into());
        }
    }
}

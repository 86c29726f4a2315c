//! A setting of either group, as the page's controls and links handle it.

use serde::{Deserialize, Serialize};

use super::{Declaration, Setting, SettingError, Settings, View, ViewSetting};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Control {
    /// It changes results.
    Analysis(Setting),
    /// It changes only what is shown.
    View(ViewSetting),
}

impl Control {
    /// By its name in a link.
    pub fn named(name: &str) -> Option<Self> {
        Setting::named(name).map(Self::Analysis).or_else(|| ViewSetting::named(name).map(Self::View))
    }

    pub fn declaration(self) -> &'static Declaration {
        match self {
            Self::Analysis(setting) => setting.declaration(),
            Self::View(setting) => setting.declaration(),
        }
    }

    /// Its value, from whichever group holds it.
    pub fn get(self, settings: &Settings, view: &View) -> String {
        match self {
            Self::Analysis(setting) => settings.get(setting),
            Self::View(setting) => view.get(setting),
        }
    }

    pub fn set(self, settings: &mut Settings, view: &mut View, text: &str) -> Result<(), SettingError> {
        match self {
            Self::Analysis(setting) => settings.set(setting, text),
            Self::View(setting) => view.set(setting, text),
        }
    }
}

impl From<Setting> for Control {
    fn from(setting: Setting) -> Self {
        Self::Analysis(setting)
    }
}

impl From<ViewSetting> for Control {
    fn from(setting: ViewSetting) -> Self {
        Self::View(setting)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_control_has_a_name_of_its_own_and_takes_its_default() {
        let (mut settings, mut view) = (Settings::default(), View::default());
        let analysis = Setting::ALL.iter().map(|&setting| (Control::from(setting), serde_json::json!(setting)));
        let shown = ViewSetting::ALL.iter().map(|&setting| (Control::from(setting), serde_json::json!(setting)));
        for (control, serialised) in analysis.chain(shown) {
            assert_eq!(Control::named(control.declaration().name), Some(control));
            assert_eq!(serialised, control.declaration().name);
            let default = control.get(&settings, &view);
            assert_eq!(control.set(&mut settings, &mut view, &default), Ok(()));
        }
    }
}

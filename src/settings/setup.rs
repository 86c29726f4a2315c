//! The settings that make up one of the user's setups.

use super::{Setting, Settings, Spelled, Text, Values, choices, stored_as_spelled};

/// In bytes.
pub const LONGEST_SETUP: usize = 500;
pub const LONGEST_NAME: usize = 60;

choices! {
    Side {
        Long = "long", "Long";
        Short = "short", "Short";
    }
}

impl Side {
    /// What a rise of the price is multiplied by.
    pub fn sign(self) -> f64 {
        if self == Self::Long { 1.0 } else { -1.0 }
    }
}

/// A condition with the rules for trading it. It is stored as a link spells it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    pub name: Text<LONGEST_NAME>,
    pub text: Text<LONGEST_SETUP>,
    pub side: Side,
    pub hold: Values,
    pub stop: Values,
    pub target: Values,
}

impl Default for Setup {
    fn default() -> Self {
        Settings::default().to_setup()
    }
}

impl Setup {
    pub const SETTINGS: [Setting; 6] =
        [Setting::Setup, Setting::SetupName, Setting::Side, Setting::Hold, Setting::Stop, Setting::Target];

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// All that its results depend on.
    pub fn unnamed(self) -> Self {
        Self { name: Text::default(), ..self }
    }

    /// The default settings, with this setup.
    pub fn to_settings(self) -> Settings {
        Settings::default().with_setup(self)
    }
}

impl Settings {
    pub fn to_setup(self) -> Setup {
        let Self { setup_name: name, setup: text, side, hold, stop, target, .. } = self;
        Setup { name, text, side, hold, stop, target }
    }

    pub fn with_setup(self, Setup { name, text, side, hold, stop, target }: Setup) -> Self {
        Self { setup_name: name, setup: text, side, hold, stop, target, ..self }
    }
}

impl Spelled for Setup {
    fn read(text: &str) -> Option<Self> {
        Settings::from_fragment(text).ok().map(Settings::to_setup)
    }

    fn spell(&self) -> String {
        self.to_settings().changes().join("&")
    }
}

stored_as_spelled!(Setup);

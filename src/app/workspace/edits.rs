//! One change to the term list, the weights, the grades or the saved setups. It is applied to the workspace and to the user's defaults
//! apart, so that neither is overwritten with the other.

use rustc_hash::FxHashMap;

use crate::analysis::preferences::{Preferences, SavedSetup, SavedWeights};
use crate::experts::Grades;
use crate::news::lexicon::TermList;
use crate::series::Direction;

#[derive(Clone, Debug, PartialEq)]
pub enum PreferenceChange {
    /// None is the built-in list.
    Terms(Option<TermList>),
    SourceWeight(String, Option<f64>),
    AllSourceWeights(FxHashMap<String, f64>),
    /// By each word's key.
    GradeMeanings(Vec<(String, Direction)>),
    AllGrades(Grades),
    SavedWeights(Option<SavedWeights>),
    /// By its name. None forgets it.
    Setup(String, Option<Box<SavedSetup>>),
}

impl PreferenceChange {
    /// Returns the change that takes it back.
    pub fn apply(self, preferences: &mut Preferences) -> Self {
        use std::mem::replace;
        match self {
            Self::Terms(terms) => Self::Terms(replace(&mut preferences.terms, terms)),
            Self::SourceWeight(name, weight) => {
                let before = preferences.source_weights.remove(&name);
                preferences.source_weights.extend(weight.map(|weight| (name.clone(), weight)));
                Self::SourceWeight(name, before)
            }
            Self::AllSourceWeights(weights) => {
                Self::AllSourceWeights(replace(&mut preferences.source_weights, weights))
            }
            Self::GradeMeanings(meanings) => {
                let before = preferences.grades.clone();
                meanings.into_iter().for_each(|(key, call)| preferences.grades.answer(&key, call));
                Self::AllGrades(before)
            }
            Self::AllGrades(grades) => Self::AllGrades(replace(&mut preferences.grades, grades)),
            Self::SavedWeights(weights) => Self::SavedWeights(replace(&mut preferences.saved_weights, weights)),
            Self::Setup(name, saved) => {
                let place = preferences.setups.iter().position(|known| *known.setup.name == name);
                let places = place.map_or(0..0, |place| place..place + 1);
                let before = preferences.setups.splice(places, saved.map(|saved| *saved)).next();
                Self::Setup(name, before.map(Box::new))
            }
        }
    }

    /// Whether both change the same thing.
    pub fn overlaps(&self, other: &Self) -> bool {
        let subject = |change: &Self| match change {
            Self::Terms(_) => 0,
            Self::SourceWeight(..) | Self::AllSourceWeights(_) => 1,
            Self::GradeMeanings(_) | Self::AllGrades(_) => 2,
            Self::SavedWeights(_) => 3,
            Self::Setup(..) => 4,
        };
        let is_other_setup = matches!((self, other), (Self::Setup(own, _), Self::Setup(other, _)) if own != other);
        subject(self) == subject(other) && !is_other_setup
    }

    /// What the user is told, with a way back, when this change throws something of theirs away.
    pub fn loss(&self, preferences: &Preferences) -> Option<&'static str> {
        match self {
            Self::Terms(None) => preferences.terms.is_some().then_some("The built-in term list is back."),
            Self::AllSourceWeights(_) => Some("The sources' weights were forgotten."),
            Self::AllGrades(_) => Some("The meanings of the grade words were forgotten."),
            Self::SavedWeights(None) => Some("The experts' starting weights were forgotten."),
            Self::SavedWeights(Some(_)) => {
                preferences.saved_weights.is_some().then_some("The earlier starting weights were replaced.")
            }
            Self::Setup(name, saved) => {
                let text = if saved.is_some() {
                    "The earlier setup of that name was replaced."
                } else {
                    "The setup was forgotten."
                };
                preferences.setups.iter().any(|known| *known.setup.name == **name).then_some(text)
            }
            Self::Terms(Some(_)) | Self::SourceWeight(..) | Self::GradeMeanings(_) => None,
        }
    }
}

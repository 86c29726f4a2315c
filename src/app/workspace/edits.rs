//! One change to the term list, the weights, the grades or the saved setups. It is applied to the workspace and to the
//! user's defaults apart, so that neither is overwritten with the other.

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
    /// The starting weights of a symbol, or with no name those that have none.
    SavedWeights(Option<String>, Option<SavedWeights>),
    /// By its name, which the new one may change. None forgets it.
    Setup(String, Option<Box<SavedSetup>>),
    /// Takes that back, unless another tab has since saved something else under the earlier name.
    SetupBack {
        changed: Option<Box<SavedSetup>>,
        earlier: Option<Box<SavedSetup>>,
    },
}

/// In place of the one at `place`, which it returns, or else first.
fn put_setup(setups: &mut Vec<SavedSetup>, place: Option<usize>, new: Option<&SavedSetup>) -> Option<Box<SavedSetup>> {
    setups.splice(place.map_or(0..0, |place| place..place + 1), new.copied()).next().map(Box::new)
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
            Self::SavedWeights(None, weights) => {
                Self::SavedWeights(None, replace(&mut preferences.saved_weights, weights))
            }
            Self::SavedWeights(Some(symbol), weights) => {
                let before = preferences.symbol_weights.extract_if(.., |(name, _)| *name == symbol).next();
                preferences.symbol_weights.extend(weights.map(|weights| (symbol.clone(), weights)));
                Self::SavedWeights(Some(symbol), before.map(|(_, weights)| weights))
            }
            Self::Setup(name, changed) => {
                let place = preferences.setups.iter().position(|known| *known.setup.name == name);
                let earlier = put_setup(&mut preferences.setups, place, changed.as_deref());
                Self::SetupBack { changed, earlier }
            }
            Self::SetupBack { changed, earlier } => {
                let place = preferences.setups.iter().position(|known| Some(known) == changed.as_deref());
                let is_in_way = |known: &SavedSetup| {
                    Some(known) != changed.as_deref()
                        && earlier.iter().any(|earlier| earlier.setup.name == known.setup.name)
                };
                if !preferences.setups.iter().any(is_in_way) {
                    put_setup(&mut preferences.setups, place, earlier.as_deref());
                }
                Self::SetupBack { changed: earlier, earlier: changed }
            }
        }
    }

    pub fn is_of_setup(&self) -> bool {
        matches!(self, Self::Setup(..) | Self::SetupBack { .. })
    }

    /// The names of the saved setups that it changes.
    fn setup_names(&self) -> [Option<&str>; 2] {
        fn name_of(saved: &Option<Box<SavedSetup>>) -> Option<&str> {
            Some(&saved.as_ref()?.setup.name)
        }
        match self {
            Self::Setup(name, changed) => [Some(name), name_of(changed)],
            Self::SetupBack { changed, earlier } => [name_of(changed), name_of(earlier)],
            _ => [None; 2],
        }
    }

    /// Whether both change the same thing.
    pub fn overlaps(&self, other: &Self) -> bool {
        let subject = |change: &Self| match change {
            Self::Terms(_) => 0,
            Self::SourceWeight(..) | Self::AllSourceWeights(_) => 1,
            Self::GradeMeanings(_) | Self::AllGrades(_) => 2,
            Self::SavedWeights(..) => 3,
            Self::Setup(..) | Self::SetupBack { .. } => 4,
        };
        match (self, other) {
            _ if self.is_of_setup() => {
                self.setup_names().iter().any(|name| name.is_some() && other.setup_names().contains(name))
            }
            (Self::SavedWeights(own, _), Self::SavedWeights(other, _)) => own == other,
            _ => subject(self) == subject(other),
        }
    }

    /// What the user is told, with a way back, when this change throws something of theirs away.
    pub fn loss(&self, preferences: &Preferences) -> Option<&'static str> {
        match self {
            Self::Terms(None) => preferences.terms.is_some().then_some("The built-in term list is back."),
            Self::AllSourceWeights(_) => Some("The sources' weights were forgotten."),
            Self::AllGrades(_) => Some("The meanings of the grade words were forgotten."),
            Self::SavedWeights(_, None) => Some("The experts' starting weights were forgotten."),
            Self::SavedWeights(symbol, Some(_)) => {
                preferences.own_weights(symbol.as_ref()?).map(|_| "The earlier starting weights were replaced.")
            }
            Self::Setup(name, saved) => {
                let text = match saved {
                    Some(saved) if *saved.setup.name == **name => "The earlier setup of that name was replaced.",
                    Some(_) => "The setup was renamed.",
                    None => "The setup was forgotten.",
                };
                let is_lost = |known: &SavedSetup| *known.setup.name == **name && Some(known) != saved.as_deref();
                preferences.setups.iter().any(is_lost).then_some(text)
            }
            Self::Terms(Some(_)) | Self::SourceWeight(..) | Self::GradeMeanings(_) | Self::SetupBack { .. } => None,
        }
    }
}

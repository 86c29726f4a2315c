//! Samples of headlines and ratings for the open bars. One source and one firm in them have seen the future, so that
//! the weights have something to find.

use serde::{Deserialize, Serialize};

use super::Analysis;
use crate::dated::{Place, Stamp};
use crate::series::{Direction, direction, time};

/// The letter of the source and of the firm that have skill, and how often they are right.
const SKILLED: char = 'C';
const SKILL: f64 = 0.9;
/// The good and the bad.
const HEADLINES: [[&str; 2]; 2] = [
    ["profit beats forecasts", "sales are not weak after all"],
    ["stock tumbles on a warning", "growth fails to recover"],
];
const GRADES: [[&str; 2]; 2] = [["Buy", "Outperform"], ["Sell", "Underweight"]];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum MadeUp {
    Headlines,
    Ratings,
}

impl MadeUp {
    /// The sample that a file of this name is, if any.
    pub fn of_file(name: &str) -> Option<Self> {
        [Self::Headlines, Self::Ratings].into_iter().find(|kind| kind.name() == name)
    }

    /// What must be said beside any verdict while it is open.
    pub fn disclosure(self) -> String {
        let author = if self == Self::Headlines { "source" } else { "firm" };
        format!(
            "{} are open. Their {author} {SKILLED} was shown the future, so that you can see the weights find it. No edge that rests on them is real.",
            self.name()
        )
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Headlines => "Made-up headlines",
            Self::Ratings => "Made-up ratings",
        }
    }
}

impl Analysis {
    /// The text of a CSV file. `horizon` is the number of bars over which its rows are judged.
    pub fn made_up(&self, kind: MadeUp, horizon: usize) -> String {
        let (header, rows, last_author) = match kind {
            MadeUp::Headlines => ("Date,Source,Headline\n", 1500, 'C'),
            MadeUp::Ratings => ("Date,Firm,Grade\n", 400, 'F'),
        };
        let (mut random, closes) = (fastrand::Rng::with_seed(1), &self.series.close);
        let row = |number: usize| {
            let when = Stamp { time: self.series.time[closes.len() * number / rows], offset: None };
            let future = match self.placer.place(when) {
                Place::Bar(bar) => closes.get(bar + horizon).map(|&later| direction(closes[bar], later)),
                _ => None,
            };
            let (author, is_right) = (random.char('A'..=last_author), random.f64() < SKILL);
            let call = match future.filter(|future| author == SKILLED && !future.is_flat()) {
                Some(future) => Direction::up_if(future.is_up() == is_right),
                None => {
                    [Direction::Up, Direction::Down, Direction::Up, Direction::Down, Direction::Flat][random.usize(..5)]
                }
            };
            let mut words = |texts: [[&'static str; 2]; 2], neither| {
                if call.is_flat() { neither } else { texts[usize::from(call.is_down())][random.usize(..2)] }
            };
            let time = time::iso(when.time, None);
            match kind {
                MadeUp::Headlines => {
                    format!(
                        "{time},Made-up source {author},Story {}: {}\n",
                        number + 1,
                        words(HEADLINES, "a meeting is held")
                    )
                }
                MadeUp::Ratings => format!("{time},Made-up firm {author},{}\n", words(GRADES, "Hold")),
            }
        };
        std::iter::once(header.into()).chain((0..rows).map(row)).collect()
    }
}

//! Analysts' grade words as up, hold or down.

use rustc_hash::{FxHashMap, FxHashSet};

use serde::{Deserialize, Serialize};

use crate::names::{folded, name_key};
use crate::series::Direction;

const USUAL: [(Direction, &str); 3] = [
    (
        Direction::Up,
        "buy,strongbuy,convictionbuy,speculativebuy,longtermbuy,moderatebuy,tradingbuy,actionlistbuy,toppick,add,accumulate,outperform,\
         outperformer,marketoutperform,sectoroutperform,overweight,sectoroverweight,positive,aboveaverage,up,bullish",
    ),
    (
        Direction::Flat,
        "hold,neutral,perform,marketperform,sectorperform,peerperform,equalweight,marketweight,sectorweight,inline,mixed,\
         average,fairvalue,holdneutral,notrated,norating",
    ),
    (
        Direction::Down,
        "sell,strongsell,moderatesell,reduce,underperform,underperformer,marketunderperform,sectorunderperform,underweight,\
         sectorunderweight,negative,cautious,belowaverage,avoid,down,bearish",
    ),
];

/// Equal for spellings of one grade. Signs and symbols tell grades apart where there are no letters, as in `-1` and
/// `★★`, and after them, as in `B+`.
pub fn grade_key(grade: &str) -> String {
    let grade = folded(grade).replace(['−', '–'], "-").replace(char::is_whitespace, "");
    if grade.contains(char::is_alphabetic) {
        name_key(&grade) + &grade[grade.trim_end_matches(['+', '-']).len()..]
    } else {
        grade
    }
}

/// What the user says that unusual grade words mean, by [`grade_key`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grades(FxHashMap<String, Direction>);

impl Grades {
    pub fn call(&self, grade: &str) -> Option<Direction> {
        let key = grade_key(grade);
        self.0
            .get(&key)
            .copied()
            .or_else(|| USUAL.iter().find(|(_, words)| words.split(',').any(|word| word == key)).map(|entry| entry.0))
    }

    pub fn answer(&mut self, key: &str, call: Direction) {
        self.0.insert(key.into(), call);
    }

    pub fn answers(&self) -> impl Iterator<Item = (&String, &Direction)> {
        self.0.iter()
    }

    /// Takes the meanings of the words that have none here.
    pub fn fill_from(&mut self, others: Self) {
        for (key, call) in others.0 {
            self.0.entry(key).or_insert(call);
        }
    }

    pub fn is_answered(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// The distinct grade words that have no known meaning, as (key, word).
    pub fn unknown<'a>(&self, grades: impl Iterator<Item = &'a str>) -> Vec<(String, String)> {
        let distinct: FxHashSet<&str> = grades.collect();
        let unknown = distinct.into_iter().filter(|grade| self.call(grade).is_none());
        let mut unknown: Vec<_> = unknown.map(|grade| (grade_key(grade), grade)).collect();
        unknown.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.cmp(a.1)));
        unknown.dedup_by(|a, b| a.0 == b.0);
        unknown.into_iter().map(|(key, grade)| (key, grade.into())).collect()
    }
}

//! A newer file for a symbol that an earlier file of the same drop holds.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::notes::Note;
use super::source::Source;
use crate::series::{Series, time};
use crate::stats::median;
use crate::words::{counted, percent};

/// Prices for the same bars that differ by more than this were adjusted differently.
const LEEWAY: f64 = 0.002;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Succession {
    #[default]
    Apart,
    Extends,
    Replaces,
}

pub fn add(sources: &mut Vec<Source>, mut new: Source, succession: Succession) {
    let is_same = |old: &&mut Source| old.about.name.eq_ignore_ascii_case(&new.about.name);
    let old = if succession == Succession::Apart { None } else { sources.iter_mut().find(is_same) };
    match old {
        None => sources.push(new),
        Some(old) if succession == Succession::Replaces => *old = new,
        Some(old) => match extend(old, &new) {
            Ok(extended) => *old = extended,
            Err(reason) => {
                new.about
                    .notes
                    .push(Note::general(format!("It was not joined to {}, because {reason}.", old.about.origin.path)));
                sources.push(new);
            }
        },
    }
}

/// The new bars, with the old ones from before and after them.
fn extend(old: &Source, new: &Source) -> Result<Source, String> {
    let (earlier, later) = (&old.series, &new.series);
    let spacings = [earlier, later].map(|series| time::spacing_name(series.spacing()));
    if spacings[0] != spacings[1] && earlier.len().min(later.len()) > 5 {
        return Err(format!("that has {} bars and this has {}", spacings[0], spacings[1]));
    }
    let shared = (0..later.len())
        .filter_map(|bar| Some((earlier.time.binary_search_by(|time| time.total_cmp(&later.time[bar])).ok()?, bar)));
    let mismatch = median(
        shared
            .clone()
            .map(|(a, b)| (earlier.close[a] / later.close[b] - 1.0).abs())
            .filter(|share| share.is_finite())
            .collect(),
    );
    if let Some(mismatch) = mismatch.filter(|&mismatch| mismatch > LEEWAY) {
        return Err(format!(
            "their prices for the same bars differ by {}, as after a split or a dividend",
            percent(mismatch, 1)
        ));
    }

    let factor = |source: &Source, bar: usize| source.factors.get(bar).copied().unwrap_or(1.0);
    // Each file's adjustment is relative to its own last day.
    let rebase = shared.clone().next().map_or(factor(new, 0), |(a, b)| factor(new, b) / factor(old, a));
    let before = earlier.time.partition_point(|&time| time < later.time[0]);
    let after = earlier.time.partition_point(|&time| time <= later.time[later.len() - 1]);
    let parts = [(old, 0..before, rebase), (new, 0..later.len(), 1.0), (old, after..earlier.len(), rebase)];
    let picked = || parts.iter().flat_map(|(source, bars, scale)| bars.clone().map(move |bar| (*source, bar, *scale)));
    let (bars, offsets) = (
        picked().map(|(source, bar, _)| source.series.bar(bar)),
        picked().map(|(source, bar, _)| source.series.offsets().at(bar)),
    );
    let series = Series::new(bars.collect(), offsets.collect()).map_err(|error| error.to_string())?;
    let adjusted =
        picked().map(|(source, bar, scale)| source.series.close[bar] * factor(source, bar) * scale).collect();
    let joined =
        format!("Joined to {} from {}.", counted(series.len() - later.len(), "other bar"), old.about.origin.path);
    let notes = new.about.notes.iter().cloned().chain([Note::general(joined)]).collect();
    let mut paths = old.about.earlier_paths.clone();
    paths.push(old.about.origin.path.clone());
    let mut source = Source::new(new.about.name.clone(), series, adjusted, &[], notes, Rc::clone(&new.about.origin));
    source.about.earlier_paths = paths;
    Ok(source)
}

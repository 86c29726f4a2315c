//! The bars of several files as one series: every bar once, from the newest file that has it.

use std::rc::Rc;

use super::align::{Alignment, Keyed, common_spacing, latest};
use super::compare::align;
use super::{Closes, Conflict};
use crate::import::{Note, Source};
use crate::note::Topic;
use crate::series::time::{DAY, MINUTE, Offsets};
use crate::series::{Bar, Columns, Series};
use crate::words::{counted, listed, significant};

const MOST_OLDER_NOTES: usize = 100;
const FILES_NAMED: usize = 3;
/// Offsets that differ by no more minutes than this may be one zone's summer and winter.
const SUMMER_TIME: i16 = 60;

/// Bars with their adjustment factors, which are empty if there are none.
struct Adjusted {
    series: Rc<Series>,
    factors: Vec<f64>,
}

/// Each source comes with the number that its prices are multiplied by. The result has the newest one's origin.
///
/// # Panics
/// If there is no source.
pub fn merge(mut parts: Vec<(Rc<Source>, f64)>) -> Result<Source, Conflict> {
    let notes = notes_of_parts(&parts);
    parts.sort_by_cached_key(|(source, _)| latest(&*source.series) as i64);
    let Adjusted { series, factors } = merge_all(&parts)?;
    let ((newest, _), older) = parts.split_last().expect("a symbol has a file");
    let mut paths: Vec<String> = older.iter().take(FILES_NAMED).map(|part| part.0.about.origin.path.clone()).collect();
    paths.extend((older.len() > FILES_NAMED).then(|| counted(older.len() - FILES_NAMED, "more file")));
    let others = counted(series.len().saturating_sub(newest.series.len()), "other bar");
    let scaled = parts.iter().filter(|part| part.1 != 1.0).map(|(source, scale)| {
        format!("The prices of {} are multiplied by {} to match.", source.about.origin.path, significant(*scale))
    });
    let joined = (!older.is_empty()).then(|| format!("Joined to {others} from {}.", listed(&paths)));
    let notes = notes.into_iter().chain(joined.into_iter().chain(scaled).map(Note::general));
    Ok(newest.with_bars(series, factors, notes.collect()))
}

/// The newest file's notes, and of the others those that concern particular bars, each under its file's name.
fn notes_of_parts(parts: &[(Rc<Source>, f64)]) -> Vec<Note> {
    let newest = (0..parts.len()).max_by_key(|&part| latest(&*parts[part].0.series) as i64);
    let notes_of = |part: usize| {
        let (about, is_newest) = (&parts[part].0.about, Some(part) == newest);
        about.notes.iter().filter(move |note| is_newest || !note.times.is_empty()).map(move |note| {
            let topic = match note.topic {
                Some(Topic::Repair { repair, is_undone, .. }) => Some(Topic::Repair { repair, is_undone, part }),
                other => other,
            };
            let text = if is_newest { note.text.clone() } else { format!("{}: {}", about.origin.path, note.text) };
            Note { text, topic, ..note.clone() }
        })
    };
    let others = (0..parts.len()).filter(|&part| Some(part) != newest).flat_map(notes_of).take(MOST_OLDER_NOTES);
    newest.into_iter().flat_map(notes_of).chain(others).collect()
}

/// By halves, so that a year of daily files is not copied once for each day.
fn merge_all(parts: &[(Rc<Source>, f64)]) -> Result<Adjusted, Conflict> {
    if let [(source, scale)] = parts {
        let scaled = (*scale != 1.0).then(|| source.series.scaled(0..source.series.len(), |_| *scale).ok()).flatten();
        return Ok(Adjusted { series: scaled.map_or(source.series.clone(), Rc::new), factors: source.factors.clone() });
    }
    let (older, newer) = parts.split_at(parts.len() / 2);
    merge_two(&merge_all(older)?, &merge_all(newer)?)
}

fn merge_two(older: &Adjusted, newer: &Adjusted) -> Result<Adjusted, Conflict> {
    let (old, new) = (&*older.series, &*newer.series);
    let alignment = align(old, new, common_spacing(old, new)?);
    let restamps = has_other_clock(alignment, old, new);
    let merged = interleave(older, newer, alignment, restamps);
    // Clocks that agree wherever they can be compared may still differ where one file gives way to the other.
    let is_in_order = |series: &Series| series.time.is_sorted_by(|earlier, later| earlier < later);
    let runs_back =
        alignment == Alignment::Instant && !is_in_order(&merged.series) && is_in_order(old) && is_in_order(new);
    Ok(if runs_back && !restamps { interleave(older, newer, alignment, true) } else { merged })
}

/// The places in each file of the bars that both have.
fn shared_bars<'a>([old, new]: [Keyed<'a>; 2]) -> impl Iterator<Item = (usize, usize)> {
    old.within(&new).filter_map(move |bar| Some((bar, new.find(old.key(bar))?)))
}

/// With `restamps`, the newer file's bars are put on the older one's clock.
fn interleave(older: &Adjusted, newer: &Adjusted, alignment: Alignment, restamps: bool) -> Adjusted {
    let (old, new) = (&*older.series, &*newer.series);
    let [old_keys, new_keys] = alignment.apply(old, new);
    let shared = shared_bars([old_keys, new_keys]).next();

    // Each file's adjustment is relative to its own last day.
    let factor = |part: &Adjusted, bar: usize| part.factors.get(bar).copied().unwrap_or(1.0);
    let rebase = shared.map_or(factor(newer, 0), |(a, b)| factor(newer, b) / factor(older, a));
    let has_factors = !older.factors.is_empty() || !newer.factors.is_empty();

    let (mut columns, mut offsets, mut factors) = (Columns::default(), Offsets::default(), Vec::new());
    let mut push = |bar: Bar, offset: Option<i16>, factor: f64| {
        offsets.push(columns.len(), offset);
        columns.push(bar);
        factors.extend(has_factors.then_some(factor));
    };
    let (mut next_old, mut next_new) = (0, 0);
    while next_old < old.len() || next_new < new.len() {
        if next_new == new.len() || (next_old < old.len() && old_keys.key(next_old) < new_keys.key(next_new)) {
            push(old.bar(next_old), old.offset(next_old), factor(older, next_old) * rebase);
            next_old += 1;
            continue;
        }
        let (time, offset) = if restamps {
            on_clock_of(old, next_old.min(old.len() - 1), &new_keys, next_new, alignment)
        } else {
            (new.time[next_new], new.offset(next_new))
        };
        push(Bar { time, ..new.bar(next_new) }, offset, factor(newer, next_new));
        // An unfinished week may have been saved as a row of its own, but the hour that repeats in autumn is two bars.
        let most_replaced = if alignment == Alignment::Time { 1 } else { usize::MAX };
        let same = (next_old..old.len()).take_while(|&bar| old_keys.key(bar) == new_keys.key(next_new));
        next_old += same.take(most_replaced).count();
        next_new += 1;
    }
    let series = Series::new(columns, offsets).expect("every bar comes from a series");
    Adjusted { series: Rc::new(series), factors }
}

/// Whether the newer file stamps its bars in another way, judged at a shared bar or else where the two meet.
fn has_other_clock(alignment: Alignment, old: &Series, new: &Series) -> bool {
    // London and UTC agree all winter, so one shared bar does not tell.
    let shared = || shared_bars(alignment.apply(old, new));
    let shared = shared().find(|&(a, b)| old.offset(a) != new.offset(b)).or_else(|| shared().next());
    let (a, b) = shared.unwrap_or((old.len() - 1, 0));
    let leeway = if shared.is_some() { 0 } else { SUMMER_TIME };
    let offsets_differ = match (old.offset(a), new.offset(b)) {
        (Some(first), Some(second)) => (first - second).abs() > leeway,
        (first, second) => first != second,
    };
    match alignment {
        Alignment::Instant => offsets_differ,
        Alignment::Day(shift) => {
            shift != 0 || offsets_differ || old.time[a].rem_euclid(DAY) != new.time[b].rem_euclid(DAY)
        }
        Alignment::Time | Alignment::Week | Alignment::Month => false,
    }
}

/// The stamp that the older file would have given a bar of the newer, going by its own bar `near`.
fn on_clock_of(old: &Series, near: usize, new: &Keyed<'_>, bar: usize, alignment: Alignment) -> (f64, Option<i16>) {
    let offset = old.offset(near);
    match alignment {
        Alignment::Day(_) => (new.key(bar) * DAY + old.time[near].rem_euclid(DAY), offset),
        _ => (new.key(bar) + f64::from(offset.unwrap_or(0)) * MINUTE, offset),
    }
}

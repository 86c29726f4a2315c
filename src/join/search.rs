//! Finding, for each newly opened symbol, the known symbols that it belongs with.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Closes, Conflict, Fit, Outline, compare};
use crate::import::Source;
use crate::task::yield_now;

/// After comparing this many pairs with different names, only names are matched, so that a huge drop stays quick.
const MOST_COMPARISONS: usize = 200_000;

/// One file of a known symbol.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// Empty if its name says nothing about what it is.
    pub name: String,
    /// The time of its last bar.
    pub end: f64,
    /// None for a symbol stored in format 1, which can be matched by its name alone.
    pub outline: Option<Outline>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// Places among the new symbols and among the candidates.
    pub new: usize,
    pub candidate: usize,
    pub fit: Result<Fit, Conflict>,
}

/// For each new symbol, the candidates that it may be joined to or may replace, the best first. `is_allowed` takes the
/// places of a symbol and a candidate.
pub async fn find_links(
    new: &[(&str, &Source)],
    candidates: &[Candidate],
    is_allowed: impl Fn(usize, usize) -> bool,
) -> Vec<Link> {
    let mut by_name: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (place, candidate) in candidates.iter().enumerate() {
        by_name.entry(candidate.name.to_lowercase()).or_default().push(place);
    }
    // Symbols that were downloaded together end together, and none of those continues another.
    let mut by_end: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (place, candidate) in candidates.iter().enumerate() {
        by_end.entry(candidate.end.to_bits()).or_default().push(place);
    }

    let (mut links, mut comparisons) = (Vec::new(), 0);
    for (place, &(name, source)) in new.iter().enumerate() {
        let allowed = |candidate: &usize| is_allowed(place, *candidate);
        let link = |candidate: usize, fit| Link { new: place, candidate, fit };
        let (series, layout) = (Measured::new(source), Outline::of(source).layout);

        let named = by_name
            .get(&name.to_lowercase())
            .filter(|_| !name.is_empty())
            .into_iter()
            .flatten()
            .copied()
            .filter(allowed);
        let mut found: Vec<Link> = named
            .filter_map(|candidate| Some(link(candidate, by_same_name(&candidates[candidate], &series)?)))
            .collect();
        if found.iter().all(|link| link.fit.is_err()) {
            let others = by_end.iter().filter(|(end, _)| **end != series.end().to_bits()).flat_map(|group| group.1);
            for candidate in others.copied().filter(allowed).take(MOST_COMPARISONS - comparisons) {
                comparisons += 1;
                found.extend(by_data(&candidates[candidate], &series, layout).map(|fit| link(candidate, Ok(fit))));
            }
        }
        found.sort_by_key(|link| {
            let alike = common_start(name, &candidates[link.candidate].name).len();
            let strength = match link.fit {
                Ok(Fit::Overlap { .. }) => 0,
                Ok(Fit::Adjacent) => 1,
                Ok(Fit::Separate) => 2,
                Err(_) => 3,
            };
            (strength, std::cmp::Reverse(alike), link.candidate)
        });
        links.extend(found);
        yield_now().await;
    }
    links
}

/// A file of the same name is worth an offer even if nothing else connects them, and one that contradicts it if it is
/// newer, since it may then replace it.
fn by_same_name(candidate: &Candidate, series: &dyn Closes) -> Option<Result<Fit, Conflict>> {
    let is_newer = series.end() > candidate.end;
    match candidate.outline.as_ref().map(|outline| compare(outline, series)) {
        // An outline's few bars may all lie in holes of the other file.
        None | Some(Err(Conflict::Times)) => (series.end() != candidate.end).then_some(Ok(Fit::Separate)),
        Some(fit) => (fit.is_ok() || is_newer).then_some(fit),
    }
}

fn by_data(candidate: &Candidate, series: &dyn Closes, layout: u32) -> Option<Fit> {
    let outline = candidate.outline.as_ref()?;
    let is_short_overlap = || {
        let overlap = outline.end().min(series.end()) - outline.time(0).max(series.time(0));
        overlap <= 6.0 * series.spacing()
    };
    compare(outline, series).ok().filter(|fit| match fit {
        Fit::Overlap { is_certain: true, .. } => true,
        Fit::Overlap { ratio, .. } => ratio.is_none() && outline.layout == layout && is_short_overlap(),
        Fit::Adjacent => outline.layout == layout,
        Fit::Separate => false,
    })
}

/// A series with its spacing worked out once, for comparing it with many others.
struct Measured<'a> {
    series: &'a crate::series::Series,
    spacing: f64,
}

impl<'a> Measured<'a> {
    fn new(source: &'a Source) -> Self {
        Self { series: &source.series, spacing: source.series.spacing() }
    }
}

impl Closes for Measured<'_> {
    fn count(&self) -> usize {
        self.series.len()
    }

    fn time(&self, bar: usize) -> f64 {
        self.series.time[bar]
    }

    fn offset(&self, bar: usize) -> Option<i16> {
        self.series.offset(bar)
    }

    fn close(&self, bar: usize) -> f64 {
        self.series.close[bar]
    }

    fn spacing(&self) -> f64 {
        self.spacing
    }
}

fn common_start<'a>(first: &'a str, second: &str) -> &'a str {
    let differs = first.char_indices().zip(second.chars()).find(|((_, a), b)| a != b);
    &first[..differs.map_or(first.len().min(second.len()), |((place, _), _)| place)]
}

/// What two files of one symbol are called without their dates.
///
/// ```
/// # use wickwise::join::common_name;
/// assert_eq!(common_name("BTCUSDT-1h-2024-01", "BTCUSDT-1h-2024-02"), Some("BTCUSDT-1h"));
/// assert_eq!(common_name("AAPL", "AMZN"), None);
/// ```
pub fn common_name<'a>(first: &'a str, second: &str) -> Option<&'a str> {
    let is_separator = |letter: char| "-_ .".contains(letter);
    let mut name = common_start(first, second);
    if name.len() == first.len() {
        return Some(first);
    }
    name = name.trim_end_matches(|letter| !is_separator(letter)).trim_end_matches(is_separator);
    while let Some((rest, _)) = name.rsplit_once(is_separator).filter(|(_, word)| word.parse::<u64>().is_ok()) {
        name = rest;
    }
    Some(name).filter(|name| !name.is_empty())
}

//! Offering to join newly opened symbols to each other, to open ones and to stored ones.

mod answering;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::inputs::Prices;
use super::transport::HeldRef;
use super::workspace::{Contents, Symbol, SymbolId, plain_name};
use super::{JoinDoubt, PASTED, Shared, State};
use crate::join::{Candidate, Closes, Fit, Link};
use crate::sorting::sort_by;

/// A symbol that is open, or is in a stored workspace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub id: SymbolId,
    /// The lineage of its workspace, if it is not open.
    pub stored: Option<String>,
    pub name: String,
    /// The times of its first and last bar.
    pub span: (f64, f64),
    pub is_new: bool,
    /// Whether it is stored from an earlier drop whose offer was never answered.
    is_unanswered: bool,
}

#[derive(Serialize, Deserialize)]
pub struct NewSymbol {
    pub name: String,
    pub prices: HeldRef<Prices>,
    member: usize,
}

#[derive(Default, Serialize, Deserialize)]
pub struct JoinSearch {
    pub new: Vec<NewSymbol>,
    pub candidates: Vec<Candidate>,
    /// The member that each candidate is a file of.
    owners: Vec<usize>,
    members: Vec<Member>,
}

/// Symbols that seem to be one.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// The one that the others would be joined to comes first, and then the others by their dates.
    pub members: Vec<Member>,
    pub doubt: Option<JoinDoubt>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OfferAnswer {
    /// With the older prices scaled where the offer says so.
    Join,
    Replace,
    KeepApart,
}

#[derive(Default)]
pub struct Offers {
    pub groups: Vec<Group>,
    /// The title of the stored workspace that extending would carry on.
    pub continued: Option<String>,
    pub(super) search: Option<Shared<JoinSearch>>,
    /// The contents and the library's revision that the search was made from.
    source: Option<(Shared<Contents>, u32)>,
}

/// Empty for pasted text, whose name says nothing of its bars.
fn telling_name(symbol: &Symbol) -> &str {
    Some(plain_name(&symbol.name)).filter(|name| *name != PASTED).unwrap_or_default()
}

impl Offers {
    /// Whether an offer is being looked for, or waits for its answer.
    pub fn is_open(&self) -> bool {
        self.search.is_some()
    }
}

impl Group {
    pub fn can_join(&self) -> bool {
        !matches!(self.doubt, Some(JoinDoubt::Conflict(_)))
    }

    /// Whether the first member was there before the drop.
    pub fn can_replace(&self) -> bool {
        !self.members[0].is_new
    }
}

impl JoinSearch {
    /// Of two new symbols, the later looks for the earlier.
    pub fn allows(&self, new: usize, candidate: usize) -> bool {
        let (own, other) = (self.new[new].member, self.owners[candidate]);
        own != other
            && (!self.members[other].is_new || (self.members[other].span.1, other) < (self.members[own].span.1, own))
    }

    /// Each symbol's best link to another new one, its best to one that was there before, and those to the drops in
    /// between whose offers were never answered. Such a drop alone would leave the history behind.
    pub fn best(&self, mut links: Vec<Link>) -> Vec<Link> {
        let ends = |link: &Link| (link.new, self.owners[link.candidate]);
        let contradicted: FxHashSet<_> = links.iter().filter(|link| link.fit.is_err()).map(ends).collect();
        let mut seen = FxHashSet::default();
        links.retain(|link| {
            let (new, owner) = ends(link);
            let Member { is_new, is_unanswered, .. } = self.members[owner];
            let counts = match link.fit {
                Ok(Fit::Overlap { .. }) => true,
                // That it shares no bar with one file of a symbol means nothing if it contradicts another.
                Ok(_) => !contradicted.contains(&(new, owner)),
                // Two files of one drop that contradict each other are simply two symbols.
                Err(_) => !is_new && !is_unanswered,
            };
            counts && seen.insert((new, is_new, is_unanswered.then_some(owner)))
        });
        links
    }

    fn add(&mut self, symbol: &Symbol, stored: Option<&str>, format_1_span: Option<(f64, f64)>) {
        let Some(span) = symbol.span().or(format_1_span) else { return };
        let name = telling_name(symbol);
        let outlines =
            symbol.parts.iter().map(|part| Some(part.outline.scaled(part.scale))).chain(format_1_span.map(|_| None));
        for outline in outlines {
            let end = outline.as_ref().map_or(span.1, Closes::end);
            self.candidates.push(Candidate { name: name.into(), end, outline });
            self.owners.push(self.members.len());
        }
        let is_new = symbol.is_new && stored.is_none();
        self.members.push(Member {
            id: symbol.id,
            stored: stored.map(Into::into),
            name: symbol.name.clone(),
            span,
            is_new,
            is_unanswered: symbol.is_new && stored.is_some(),
        });
    }

    fn groups(&self, links: &[Link]) -> Vec<Group> {
        let mut leaders: Vec<usize> = (0..self.members.len()).collect();
        let leader = |leaders: &[usize], member: usize| {
            std::iter::successors(Some(member), |&member| Some(leaders[member]).filter(|&next| next != member))
                .last()
                .unwrap_or(member)
        };
        let ends = |link: &Link| (self.new[link.new].member, self.owners[link.candidate]);
        for (new, other) in links.iter().map(ends) {
            let (a, b) = (leader(&leaders, new), leader(&leaders, other));
            leaders[a.max(b)] = a.min(b);
        }
        let mut groups: Vec<(Vec<usize>, Option<JoinDoubt>)> = vec![Default::default(); self.members.len()];
        for link in links {
            let (new, other) = ends(link);
            let (members, doubt) = &mut groups[leader(&leaders, new)];
            members.extend([new, other]);
            let is_newer = self.members[new].span.1 >= self.members[other].span.1;
            *doubt = match link.fit {
                Err(conflict) => Some(JoinDoubt::Conflict(conflict)),
                Ok(Fit::Overlap { ratio: Some(ratio), .. }) => {
                    doubt.or(Some(JoinDoubt::Ratio(if is_newer { ratio } else { 1.0 / ratio })))
                }
                Ok(_) => *doubt,
            };
        }
        let group = |(mut members, doubt): (Vec<usize>, _)| {
            sort_by(&mut members, |&a, &b| {
                let (first, second) = (&self.members[a], &self.members[b]);
                first.is_new.cmp(&second.is_new).then(first.span.1.total_cmp(&second.span.1)).then(a.cmp(&b))
            });
            members.dedup();
            Group { members: members.into_iter().map(|member| self.members[member].clone()).collect(), doubt }
        };
        groups.retain(|(members, _)| !members.is_empty());
        // Only the first few are shown unfolded, and a doubt must be among them.
        let (doubted, plain): (Vec<_>, Vec<_>) = groups.into_iter().partition(|(_, doubt)| doubt.is_some());
        doubted.into_iter().chain(plain).map(group).collect()
    }
}

impl State {
    pub(super) fn refresh_offers(&mut self) {
        let contents = &self.workspace.contents;
        let can_search = self.open.is_read() && contents.joins.is_empty() && !self.screen.is_absent;
        if !can_search || !contents.symbols.iter().any(|symbol| symbol.is_new) {
            return self.offers = Offers::default();
        }
        let source = Some((contents.clone(), self.library.revision()));
        if self.offers.source == source {
            return;
        }
        let search = self.join_search();
        let is_same = |old: &Shared<JoinSearch>| {
            (&old.members, &old.candidates) == (&search.members, &search.candidates)
                && old.new.iter().map(|new| &new.prices).eq(search.new.iter().map(|new| &new.prices))
        };
        if !self.offers.search.as_ref().is_some_and(is_same) {
            self.offers = Offers { search: Some(Shared::new(search)), ..Offers::default() };
        }
        self.offers.source = source;
    }

    fn join_search(&self) -> JoinSearch {
        let (mut search, own) = (JoinSearch::default(), &*self.workspace.contents);
        let mut seen = FxHashSet::default();
        let lineage = &self.workspace.arrangement.lineage;
        let stored =
            self.library.own_first().into_iter().filter(|record| record.workspace.arrangement.lineage != *lineage);
        let stored = stored.map(|record| (Some(&*record.workspace.arrangement.lineage), &*record.workspace.contents));
        for (stored, contents) in std::iter::once((None, own)).chain(stored) {
            let hashes: FxHashMap<_, _> = contents.files.iter().map(|file| (file.id, file.identity().0)).collect();
            let spans: FxHashMap<_, _> =
                contents.format_1.iter().flat_map(|decisions| &decisions.symbols).copied().collect();
            for symbol in &contents.symbols {
                // The same bytes count once, in the first workspace that has them.
                let keys = symbol
                    .parts
                    .iter()
                    .map(|part| (hashes.get(&part.item.file).copied(), &part.item.document, &part.item.symbol));
                let repeats = keys.filter(|key| !seen.insert(*key)).count();
                if stored.is_some() && repeats > 0 {
                    continue;
                }
                let newest = symbol.parts.iter().max_by(|a, b| a.outline.end().total_cmp(&b.outline.end()));
                if let Some(read) =
                    newest.filter(|_| symbol.is_new && stored.is_none()).and_then(|part| part.read(&self.open.reads))
                {
                    let name = telling_name(symbol).into();
                    search.new.push(NewSymbol { name, prices: read.prices.reference(), member: search.members.len() });
                }
                search.add(symbol, stored, spans.get(&symbol.id).copied());
            }
        }
        search
    }

    pub(super) fn offer(&mut self, search: &JoinSearch, links: &[Link]) {
        self.offers.groups = search.groups(links);
        self.offers.continued = self.continued_title();
        if self.offers.groups.is_empty() {
            self.workspace.contents.make_mut().symbols.iter_mut().for_each(|symbol| symbol.is_new = false);
        }
    }
}

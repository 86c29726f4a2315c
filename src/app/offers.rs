//! Offering to join newly opened symbols to each other, to open ones and to stored ones.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::inputs::Prices;
use super::library::Record;
use super::transport::HeldRef;
use super::undo::Reversal;
use super::workspace::{Arrangement, Contents, JoinKind, JoinRequest, Symbol, SymbolId, Workspace, plain_name};
use super::{JoinDoubt, PASTED, Shared, State};
use crate::join::{Candidate, Closes, Fit, Link};
use crate::sorting::sort_by;
use crate::words::{counted, listed};

const NAMES_IN_UNDO: usize = 5;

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
        let name = Some(plain_name(&symbol.name)).filter(|name| *name != PASTED).unwrap_or_default();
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
                    let name = Some(plain_name(&symbol.name)).filter(|name| *name != PASTED).unwrap_or_default().into();
                    search.new.push(NewSymbol { name, prices: read.prices.reference(), member: search.members.len() });
                }
                search.add(symbol, stored, spans.get(&symbol.id).copied());
            }
        }
        search
    }

    pub(super) fn offer(&mut self, search: &JoinSearch, links: &[Link]) {
        self.offers.groups = search.groups(links);
        let continued = self.sources(&self.offers.groups).into_iter().find(|source| source.is_continued);
        self.offers.continued = continued.map(|source| source.record.workspace.contents.title());
        if self.offers.groups.is_empty() {
            self.workspace.contents.make_mut().symbols.iter_mut().for_each(|symbol| symbol.is_new = false);
        }
    }

    pub(super) fn answer_offer(&mut self, answer: OfferAnswer) {
        let mut groups = std::mem::take(&mut self.offers).groups;
        if groups.is_empty() {
            return;
        }
        groups.retain(|group| match answer {
            OfferAnswer::Join => group.can_join(),
            OfferAnswer::Replace => group.can_replace(),
            OfferAnswer::KeepApart => false,
        });
        let Workspace { contents: before, arrangement } = self.workspace.clone();
        let mut contents = (*before).clone();
        let (ids, absorbed) = self.bring_stored(&groups, &mut contents);
        let id = |member: &Member| match &member.stored {
            Some(lineage) => ids.get(&(lineage.clone(), member.id)).copied(),
            None => Some(member.id),
        };
        for Group { members, doubt } in &groups {
            let mut members = members.iter().filter_map(|member| Some((id(member)?, member.is_new)));
            let Some((into, _)) = members.next() else { continue };
            let mut replaces = answer == OfferAnswer::Replace;
            for (from, is_new) in members {
                let kind = if doubt.is_some() { JoinKind::ScaleAndJoin } else { JoinKind::Join };
                let kind = if is_new && std::mem::take(&mut replaces) { JoinKind::Replace } else { kind };
                contents.joins.push(JoinRequest { into, from, kind });
            }
        }
        contents.symbols.iter_mut().for_each(|symbol| symbol.is_new = false);
        contents.is_one_drop = false;
        self.workspace.contents = Shared::new(contents);
        if groups.is_empty() {
            return self.undo.forget_contents();
        }
        let mut names: Vec<String> =
            groups.iter().take(NAMES_IN_UNDO).map(|group| group.members[0].name.clone()).collect();
        names.extend((groups.len() > NAMES_IN_UNDO).then(|| counted(groups.len() - NAMES_IN_UNDO, "more symbol")));
        let text = match answer {
            OfferAnswer::Replace => format!("Replaced {}.", listed(&names)),
            _ if groups.iter().any(Group::can_replace) => format!("Extended {}.", listed(&names)),
            _ => format!("Joined the files into {}.", counted(groups.len(), "symbol")),
        };
        let (keys, absorbed): (Vec<String>, Vec<Workspace>) = absorbed.into_iter().unzip();
        if let Some(continued) = absorbed.last().filter(|_| self.draft().is_blank()) {
            let Arrangement { settings, place, .. } = &continued.arrangement;
            self.change_settings(|own| own.analysis = own.analysis.with_setup(settings.analysis.to_setup()));
            self.place_mut().draft = place.draft;
        }
        self.undo.push(text, Reversal::Contents { contents: before, arrangement: arrangement.into(), absorbed });
        self.place_mut().symbol = self.symbol().map(|symbol| symbol.id);
        self.open.invalidate();
        self.store_open(keys);
        self.screen.expect_new_bars();
    }

    /// The stored workspaces that hold these groups' members. The one that is carried on comes last.
    fn sources<'a>(&'a self, groups: &[Group]) -> Vec<StoredSource<'a>> {
        let mut wanted: FxHashMap<&String, (FxHashSet<SymbolId>, bool)> = FxHashMap::default();
        for member in groups.iter().flat_map(|group| &group.members) {
            let Some(lineage) = &member.stored else { continue };
            let (symbols, is_unanswered) = wanted.entry(lineage).or_default();
            symbols.insert(member.id);
            *is_unanswered |= member.is_unanswered;
        }
        let source = |record: &'a Record| {
            let Workspace { contents, arrangement } = &record.workspace;
            let (symbols, _) = wanted.get(&arrangement.lineage)?;
            contents.symbols.iter().find(|symbol| symbols.contains(&symbol.id))?;
            let (symbols, is_unanswered) = wanted.remove(&arrangement.lineage)?;
            Some(StoredSource { record, symbols, is_unanswered, is_continued: false })
        };
        let mut sources: Vec<StoredSource<'_>> = self.library.own_first().into_iter().filter_map(source).collect();
        // A drop of newer files carries on the workspace that it has most in common with, and not a drop like itself.
        sort_by(&mut sources, |a, b| a.claim().cmp(&b.claim()));
        let own = &self.workspace.contents;
        if let Some(last) = sources.last_mut() {
            last.is_continued = own.is_one_drop && own.can_absorb(&last.record.workspace.contents);
        }
        sources
    }

    /// Takes the stored members into these contents. Returns their ids here, and the records that are taken in whole,
    /// of which the one that is carried on comes last.
    fn bring_stored(&self, groups: &[Group], contents: &mut Contents) -> Brought {
        let (mut ids, mut absorbed) = (FxHashMap::default(), Vec::new());
        for source in self.sources(groups) {
            let (Workspace { contents: other, arrangement }, key) = (&source.record.workspace, &source.record.key);
            let is_absorbed = (source.is_continued || source.is_used_up()) && contents.can_absorb(other);
            // Which files a workspace of format 1 needs is not known before they have all been read.
            let is_whole = is_absorbed || !other.format_1.is_empty();
            let moved = contents.absorb(other, (!is_whole).then_some(&source.symbols));
            ids.extend(moved.into_iter().map(|(there, here)| ((arrangement.lineage.clone(), there), here)));
            if is_absorbed {
                if other.is_received {
                    (contents.is_received, contents.preferences) = (true, other.preferences.clone());
                }
                absorbed.push((key.clone(), source.record.workspace.clone()));
            }
        }
        (ids, absorbed)
    }
}

type Brought = (FxHashMap<(String, SymbolId), SymbolId>, Vec<(String, Workspace)>);

/// A stored workspace, with those of its symbols that an offer joins.
struct StoredSource<'a> {
    record: &'a Record,
    symbols: FxHashSet<SymbolId>,
    is_unanswered: bool,
    is_continued: bool,
}

impl StoredSource<'_> {
    /// The larger, the better its claim to be carried on.
    fn claim(&self) -> (bool, usize, &str) {
        (!self.is_unanswered, self.symbols.len(), &self.record.workspace.arrangement.lineage)
    }

    /// Whether it is a drop of the user's own that would have nothing left once these symbols are joined.
    fn is_used_up(&self) -> bool {
        let Workspace { contents, arrangement } = &self.record.workspace;
        let is_plain_drop = !contents.is_received && contents.removed.is_empty() && arrangement.place.draft.is_none();
        self.is_unanswered && is_plain_drop && contents.symbols.len() == self.symbols.len()
    }
}

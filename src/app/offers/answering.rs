//! Carrying out the answer to an offer: bringing the stored symbols in, and asking for the joins.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Group, Member, OfferAnswer};
use crate::app::library::Record;
use crate::app::undo::Reversal;
use crate::app::workspace::{Arrangement, Contents, JoinKind, JoinRequest, SymbolId, Workspace};
use crate::app::{Shared, State};
use crate::sorting::sort_by;
use crate::words::{counted, listed};

const NAMES_IN_UNDO: usize = 5;

impl State {
    pub(in crate::app) fn answer_offer(&mut self, answer: OfferAnswer) {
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

    pub(super) fn continued_title(&self) -> Option<String> {
        let continued = self.sources(&self.offers.groups).into_iter().find(|source| source.is_continued)?;
        Some(continued.record.workspace.contents.title())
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
            contents.add_tries(&self.tries_like(&source.record.workspace));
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

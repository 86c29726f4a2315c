//! What the user does: each action goes to the app and to the model.

use std::collections::BTreeSet;

use wickwise::analysis::jumps::JumpAnswer;
use wickwise::app::library::StorageStatus;
use wickwise::app::offers::OfferAnswer;
use wickwise::app::platform::StorageError;
use wickwise::app::workspace::{JoinKind, PreferenceChange, SymbolId};
use wickwise::app::{Event, OpenMode, RowsKind};
use wickwise::clock::{Clock, Market};
use wickwise::import::DateStyle;

use super::super::user::{User, load, set, set_terms};
use super::expected::{Drop, Link, Pending, Undo};
use super::ledger::Version;
use super::work::{Choices, Decisions, Symbol, Work};
use super::world::World;

/// It returns what it did, or None if the tab does not allow it now.
type Action = fn(&mut World, usize) -> Option<String>;

/// Each with how often it is tried.
const ACTIONS: &[(usize, Action)] = &[
    (12, World::drop_files),
    (12, World::answer),
    (8, World::answer_offer),
    (3, World::review),
    (3, World::rename),
    (8, World::join),
    (6, World::part),
    (3, World::remove_symbol),
    (1, World::remove_headlines),
    (2, World::remove_file),
    (6, World::decide_split),
    (3, World::choose_market),
    (2, World::show_symbol),
    (4, World::change_setting),
    (3, World::edit_terms),
    (12, World::undo),
    (2, World::follow_link),
    (2, World::save),
    (4, World::open_saved),
    (4, World::open_stored),
    (2, World::remove_stored),
    (1, World::close_all),
    (1, World::cancel),
    (5, World::another_tab),
    (6, World::reload),
    (1, World::close_tab),
    (2, World::kill_worker),
    (3, World::break_or_mend_storage),
    (2, World::rest),
];

impl World {
    pub fn act(&mut self) {
        let actions = ACTIONS.iter().flat_map(|&(weight, action)| std::iter::repeat_n(action, weight));
        let actions: Vec<Action> = actions.collect();
        let tab = loop {
            let (tab, action) = (self.random.usize(..self.tabs.len()), actions[self.random.usize(..actions.len())]);
            if let Some(text) = action(self, tab) {
                self.log.push(format!("tab {tab}: {text}"));
                break tab;
            }
        };
        self.compare_all();
        // The next action comes at once, soon or after a pause. The other tabs may be asleep meanwhile.
        let longest = [0, 4, 12, 40, 200][self.random.usize(..5)];
        let (count, only) = (self.random.usize(..=longest), self.random.bool());
        let only = Some(tab).filter(|tab| only && *tab < self.tabs.len());
        let taken = (0..count).take_while(|_| self.step(only)).count();
        *self.log.last_mut().unwrap() += &format!(" [{taken} steps{}]", if only.is_some() { " of it" } else { "" });
    }

    fn ask_for(&mut self, tab: usize, pending: Option<Pending>) {
        (self.models[tab].pending, self.models[tab].is_interrupted) = (pending, false);
    }

    fn drop_files(&mut self, tab: usize) -> Option<String> {
        let is_repeated = !self.shelf.files.is_empty() && self.random.usize(..4) == 0;
        let mut files = Vec::new();
        if is_repeated {
            files.push(self.shelf.files[self.random.usize(..self.shelf.files.len())].clone());
        }
        for _ in files.len()..self.random.usize(1..=2) {
            files.push(self.shelf.new_file(&mut self.random));
        }
        let (names, is_added): (Vec<_>, _) = (files.iter().map(|file| file.name.clone()).collect(), self.random.bool());
        self.send(tab, Event::Choose(files, if is_added { OpenMode::Add } else { OpenMode::Replace }));
        self.models[tab].unsaved_files.extend(names.clone());
        self.note_repeated(&names);
        let text = format!("{} {names:?}", if is_added { "add" } else { "open" });
        self.ask_for(tab, Some(Pending::Drop(Drop { names, is_added, is_repeated, ..Drop::default() })));
        Some(text)
    }

    pub fn answer(&mut self, tab: usize) -> Option<String> {
        let path = self.tabs[tab].state.opening.as_ref()?.question.as_ref()?.path.clone();
        let is_day_first = self.random.bool();
        let options = self.tabs[tab].options(if is_day_first { DateStyle::DayFirst } else { DateStyle::MonthFirst });
        self.send(tab, Event::Answer(options));
        match self.models[tab].pending.as_mut().expect("something was asked for") {
            // One answer settles the same question for the other files of the drop.
            Pending::Drop(drop) => {
                let asked = self.shelf.documents_in(&drop.names);
                let asked = asked.filter(|(_, holds)| matches!(holds, super::shelf::Holds::AmbiguousBars));
                drop.answers = asked.map(|(document, _)| (document.0.clone(), is_day_first)).collect();
            }
            Pending::Reread(_, answer) => *answer = Some(is_day_first),
            Pending::WorkspaceFile(_) => panic!("a workspace file asks nothing"),
        }
        Some(format!("answer {path} with day first: {is_day_first}"))
    }

    fn review(&mut self, tab: usize) -> Option<String> {
        self.can_decide(tab)?;
        let name = self.random.choice(self.models[tab].work.decisions.answers.keys())?.clone();
        self.send(tab, Event::Review { file: self.tabs[tab].file_id(&name), path: name.clone() });
        self.models[tab].undo.clear();
        self.ask_for(tab, Some(Pending::Reread(name.clone(), None)));
        Some(format!("review {name}"))
    }

    /// The controls for decisions are there once the files have been read.
    fn can_decide(&self, tab: usize) -> Option<()> {
        let state = &self.tabs[tab].state;
        let is_read = !state.is_loading() && state.jobs.status::<wickwise::app::jobs::Restore>().error().is_none();
        (is_read && state.opening.is_none() && state.open.damage.is_empty()).then_some(())
    }

    fn any_symbol(&mut self, tab: usize) -> Option<(SymbolId, Symbol)> {
        self.can_decide(tab)?;
        let workspace = &self.tabs[tab].state.workspace;
        self.random.choice(&workspace.contents.symbols).map(|symbol| (symbol.id, Symbol::seen(symbol, workspace)))
    }

    /// A decision that can be undone.
    fn decide(&mut self, tab: usize, event: Event, change: impl FnOnce(&mut Decisions)) {
        self.send(tab, event);
        let earlier = self.models[tab].work.clone();
        self.change(tab, |work| {
            change(&mut work.decisions);
            work.choices.is_weekly &= !work.decisions.symbols.is_empty() || earlier.decisions.symbols.is_empty();
        });
        self.models[tab].undo.push(Undo::Decisions { earlier, taken_in: Vec::new() });
    }

    fn replace_symbols(&mut self, tab: usize, event: Event, old: &[&Symbol], new: impl IntoIterator<Item = Symbol>) {
        self.decide(tab, event, |decisions| {
            decisions.symbols.retain(|symbol| !old.contains(&symbol));
            decisions.symbols.extend(new);
        });
    }

    fn rename(&mut self, tab: usize) -> Option<String> {
        let ((id, symbol), name) = (self.any_symbol(tab)?, format!("Name{}", self.log.len()));
        let renamed = Symbol { name: Some(name.clone()), ..symbol.clone() };
        self.replace_symbols(tab, Event::Rename(id, name.clone()), &[&symbol], [renamed]);
        Some(format!("rename {:?} to {name}", symbol.documents))
    }

    fn join(&mut self, tab: usize) -> Option<String> {
        let ((into, first), (from, second)) = (self.any_symbol(tab)?, self.any_symbol(tab)?);
        let market = |symbol: &Symbol| Some(self.shelf.bars(&symbol.documents)?.0);
        let agree = market(&first).is_some() && market(&first) == market(&second);
        let kind = if self.random.usize(..5) == 0 { JoinKind::Replace } else { agree.then_some(JoinKind::Join)? };
        (into != from).then_some(())?;
        let joined = first.clone().joined(second.clone(), kind);
        self.replace_symbols(tab, Event::Join { into, from, kind }, &[&first, &second], [joined]);
        Some(format!("{kind:?} {:?} with {:?}", first.documents, second.documents))
    }

    fn part(&mut self, tab: usize) -> Option<String> {
        let (id, symbol) = self.any_symbol(tab).filter(|(_, symbol)| symbol.documents.len() > 1)?;
        self.send(tab, Event::Part(id));
        // Which of them keeps the name is the app's choice.
        let workspace = &self.tabs[tab].state.workspace;
        let named = Symbol::seen(workspace.contents.symbol(id).unwrap(), workspace).documents;
        let part = |document| {
            let name = symbol.name.clone().filter(|_| named.contains(document));
            Symbol { name, is_split: symbol.is_split, market: symbol.market, ..Symbol::of(document) }
        };
        self.replace_symbols(tab, Event::DismissNotice, &[&symbol], symbol.documents.iter().map(part));
        Some(format!("part {:?}", symbol.documents))
    }

    fn remove_symbol(&mut self, tab: usize) -> Option<String> {
        let (id, symbol) = self.any_symbol(tab)?;
        self.replace_symbols(tab, Event::RemoveSymbol(id), &[&symbol], []);
        Some(format!("remove {:?}", symbol.documents))
    }

    fn remove_headlines(&mut self, tab: usize) -> Option<String> {
        self.can_decide(tab).filter(|()| !self.models[tab].work.decisions.headlines.is_empty())?;
        self.decide(tab, Event::RemoveRows(RowsKind::Headlines), |decisions| decisions.headlines.clear());
        Some("remove the headlines".into())
    }

    fn remove_file(&mut self, tab: usize) -> Option<String> {
        self.can_decide(tab)?;
        let name = self.random.choice(self.models[tab].work.decisions.files())?;
        self.decide(tab, Event::RemoveFile(self.tabs[tab].file_id(&name)), |decisions| {
            let without = |mut symbol: Symbol| {
                symbol.documents.retain(|document| document.0 != name);
                Some(symbol).filter(|symbol| !symbol.documents.is_empty())
            };
            decisions.symbols = std::mem::take(&mut decisions.symbols).into_iter().filter_map(without).collect();
            decisions.headlines.retain(|document| document.0 != name);
        });
        Some(format!("remove the file {name}"))
    }

    fn decide_split(&mut self, tab: usize) -> Option<String> {
        let (id, symbol) = self.any_symbol(tab)?;
        let state = &self.tabs[tab].state;
        let (jump, _) = *state.jumps().first().filter(|_| state.shown().is_some_and(|shown| shown.symbol == id))?;
        let is_split = symbol.is_split != Some(true);
        let answer = if is_split { JumpAnswer::Split } else { JumpAnswer::RealMove };
        let decided = Symbol { is_split: Some(is_split), ..symbol.clone() };
        self.replace_symbols(tab, Event::AnswerJumps(vec![jump.time], answer), &[&symbol], [decided]);
        self.models[tab].undo.clear();
        Some(format!("split of {:?}: {is_split}", symbol.documents))
    }

    fn choose_market(&mut self, tab: usize) -> Option<String> {
        let (id, symbol) = self.any_symbol(tab)?;
        self.tabs[tab].state.symbol().filter(|shown| shown.id == id)?;
        let market = self
            .random
            .choice([Market::NewYork, Market::Tokyo])
            .filter(|market| Some(market.label()) != symbol.market)?;
        let decided = Symbol { market: Some(market.label()), ..symbol.clone() };
        self.replace_symbols(
            tab,
            Event::SetClock { clock: Clock::of(market), is_for_all: false },
            &[&symbol],
            [decided],
        );
        self.models[tab].undo.clear();
        Some(format!("market of {:?}: {market:?}", symbol.documents))
    }

    fn show_symbol(&mut self, tab: usize) -> Option<String> {
        let (id, symbol) = self.any_symbol(tab)?;
        self.send(tab, Event::ShowSymbol(id));
        Some(format!("show {:?}", symbol.documents))
    }

    /// Which symbols are offered is the app's choice. They must be of one market, and nothing else may change.
    fn answer_offer(&mut self, tab: usize) -> Option<String> {
        self.can_decide(tab)?;
        let (groups, earlier) = (self.tabs[tab].state.offers.groups.clone(), self.models[tab].work.clone());
        groups.first()?;
        // After a replacement, a file can have the name of a symbol of another market.
        if self.random.usize(..4) == 0 || groups.iter().any(|group| group.doubt.is_some()) {
            self.send(tab, Event::AnswerOffer(OfferAnswer::KeepApart));
            self.models[tab].undo.clear();
            return Some("keep apart".into());
        }
        let (stored, history) = (self.stored_versions(tab), self.stored_history(tab));
        self.send(tab, Event::AnswerOffer(OfferAnswer::Join));
        let (seen, still_stored) = (self.seen(tab), self.stored_versions(tab));
        let is_within = |decisions: &Decisions| {
            let holds = |part: &Symbol| {
                let is_named = |symbol: &Symbol| {
                    symbol.name == part.name
                        || (symbol.name.is_some() && symbol.documents != part.documents)
                        || part.name.is_none()
                };
                seen.decisions
                    .symbols
                    .iter()
                    .any(|symbol| symbol.documents.is_superset(&part.documents) && is_named(symbol))
            };
            decisions.symbols.iter().all(holds) && seen.decisions.headlines.is_superset(&decisions.headlines)
        };
        assert!(is_within(&earlier.decisions), "{earlier:?}\n{seen:?}");
        let is_extended = history.iter().any(|symbol| seen.decisions.documents().is_superset(&symbol.documents));
        assert!(history.is_empty() || (is_extended && !seen.is_received), "none of {history:?} was extended: {seen:?}");
        seen.decisions.symbols.iter().for_each(|symbol| _ = self.shelf.bars(&symbol.documents));
        let taken_in: Vec<Version> =
            stored.difference(&still_stored).filter(|version| version.lineage != earlier.lineage).cloned().collect();
        for version in &taken_in {
            assert!(is_within(&version.decisions), "it takes the place of\n{version:?}\nwith\n{seen:?}");
            self.give_up(tab, version, &seen.decisions.files());
        }
        self.ledger.rely_on(&seen.decisions.files().difference(&earlier.decisions.files()).cloned().collect());
        assert_eq!((&seen.lineage, seen.choices), (&earlier.lineage, earlier.choices));
        self.change(tab, |work| *work = seen);
        self.models[tab].undo.push(Undo::Decisions { earlier, taken_in });
        let members = groups.iter().flat_map(|group| &group.members);
        Some(format!("join the offered {:?}", members.map(|member| &member.name).collect::<Vec<_>>()))
    }

    fn is_following_link(&self, tab: usize) -> bool {
        matches!(&self.models[tab].pending, Some(Pending::Drop(drop)) if drop.is_linked)
    }

    fn awaits_last_visit(&self, tab: usize) -> bool {
        self.models[tab].is_new && self.tabs[tab].state.is_loading()
    }

    fn change_setting(&mut self, tab: usize) -> Option<String> {
        // Until then the address bar has the link, or the workspace that is to come has its own settings.
        if self.is_following_link(tab) || self.awaits_last_visit(tab) {
            return None;
        }
        let (prior, is_weekly) = (f64::from(self.random.u8(1..9)), self.random.bool());
        let is_timeframe = self.random.usize(..3) == 0;
        let (name, text) = match is_timeframe {
            true => ("timeframe", if is_weekly { "1w" } else { "file" }.to_owned()),
            false => ("prior", prior.to_string()),
        };
        self.send(tab, set(name, &text));
        let model = &mut self.models[tab];
        for choices in model.link.iter_mut().map(|link| &mut link.current).chain([&mut model.work.choices]) {
            *choices = if is_timeframe { Choices { is_weekly, ..*choices } } else { Choices { prior, ..*choices } };
        }
        if !is_timeframe && !model.work.is_received {
            self.defaults.prior = prior;
        }
        Some(format!("set {name} to {text}"))
    }

    fn apply_terms(&mut self, tab: usize, workspace: Option<String>, default: Option<String>) {
        self.change(tab, |work| work.terms = workspace);
        if !self.models[tab].work.is_received {
            self.defaults.terms = default;
        }
    }

    fn edit_terms(&mut self, tab: usize) -> Option<String> {
        let (workspace, default) = (self.models[tab].work.terms.clone(), self.defaults.terms.clone());
        let terms = (workspace.is_none() || self.random.bool()).then(|| format!("zebra, term{}", self.log.len()));
        self.send(tab, terms.as_deref().map_or(Event::ChangePreference(PreferenceChange::Terms(None)), set_terms));
        self.apply_terms(tab, terms.clone(), terms.clone());
        match terms {
            Some(_) => self.models[tab].undo.clear(),
            None => self.models[tab].undo.push(Undo::Terms { workspace, default }),
        }
        Some(format!("set the terms to {terms:?}"))
    }

    fn undo(&mut self, tab: usize) -> Option<String> {
        self.models[tab].pending.is_none().then_some(())?;
        let step = self.models[tab].undo.pop()?;
        let text = format!("undo “{}”", self.tabs[tab].state.undo.last().expect("there is a step to undo"));
        self.send(tab, Event::Undo);
        match step {
            Undo::Decisions { earlier, taken_in } => {
                self.change(tab, |work| {
                    if work.decisions.symbols.is_empty() {
                        work.choices.is_weekly = earlier.choices.is_weekly;
                    }
                    if work.is_received != earlier.is_received {
                        (work.is_received, work.terms) = (earlier.is_received, earlier.terms);
                    }
                    work.decisions = earlier.decisions;
                });
                taken_in.into_iter().for_each(|version| self.store_again(tab, version));
            }
            Undo::Removal { work, was_open } => {
                self.store_again(tab, Version::of(&work));
                if was_open && self.models[tab].work.decisions.is_empty() {
                    self.switch(tab, work);
                }
            }
            Undo::Terms { workspace, default } => self.apply_terms(tab, workspace, default),
        }
        Some(text)
    }

    fn store_again(&mut self, tab: usize, version: Version) {
        self.models[tab].unsaved_files.extend(version.decisions.files());
        self.models[tab].unsaved.insert(version.clone());
        self.ledger.left.insert(version);
    }

    fn follow_link(&mut self, tab: usize) -> Option<String> {
        self.models[tab].pending.is_none().then_some(())?;
        let current = Choices { prior: f64::from(self.random.u8(20..30)), is_weekly: self.random.bool() };
        let mut fragment = format!("prior={}{}", current.prior, if current.is_weekly { "&timeframe=1w" } else { "" });
        let file = self.random.bool().then(|| self.shelf.new_file(&mut self.random));
        self.models[tab].link = Some(Link { current, gave_weekly: current.is_weekly, has_files: file.is_some() });
        if let Some(file) = file {
            fragment += &format!("&file={}", file.name);
            self.device.hosted.borrow_mut().insert(file.name.clone(), file.blob);
            self.models[tab].unsaved_files.insert(file.name.clone());
            self.ask_for(tab, Some(Pending::Drop(Drop { names: vec![file.name], is_linked: true, ..Drop::default() })));
        }
        self.send(tab, Event::FollowLink(fragment.clone()));
        Some(format!("follow #{fragment}"))
    }

    fn save(&mut self, tab: usize) -> Option<String> {
        self.any_symbol(tab).filter(|_| self.device.failure.get() != Some(StorageError::Denied))?;
        let model = &self.models[tab];
        let work = Work { is_received: true, choices: model.in_force(), ..model.work.clone() };
        self.send(tab, Event::SaveWorkspace);
        let file = loop {
            match self.tabs[tab].downloads().pop() {
                Some((_, file)) => break file,
                None => assert!(self.step(Some(tab)), "nothing was saved: {:?}", self.tabs[tab].state.messages.error),
            }
        };
        self.saved.push((file, work));
        Some(format!("save as file {}", self.saved.len() - 1))
    }

    fn open_saved(&mut self, tab: usize) -> Option<String> {
        let number = self.random.choice(0..self.saved.len()).filter(|_| !self.awaits_last_visit(tab))?;
        let (file, work) = self.saved[number].clone();
        self.send(tab, Event::OpenWorkspaceFile(file));
        self.models[tab].undo.clear();
        self.ask_for(tab, Some(Pending::WorkspaceFile(work)));
        Some(format!("open saved file {number}"))
    }

    pub fn stored_versions(&self, tab: usize) -> BTreeSet<Version> {
        let records = self.tabs[tab].state.library.stored().filter(|record| !record.workspace.contents.is_unread);
        records.map(|record| Version::of(&Work::seen(&record.workspace, &self.shelf))).collect()
    }

    /// The key and the work of one in the tab's list, and whether it is the open one.
    fn any_stored(&mut self, tab: usize) -> Option<(String, Option<Work>, bool)> {
        let library = &self.tabs[tab].state.library;
        let record = self.random.choice(library.stored().collect::<Vec<_>>())?;
        let work = (!record.workspace.contents.is_unread).then(|| Work::seen(&record.workspace, &self.shelf));
        assert!(work.iter().all(|work| self.ledger.history.contains(&Version::of(work))), "nobody made {work:?}");
        Some((record.key.clone(), work, library.is_open(record)))
    }

    fn open_stored(&mut self, tab: usize) -> Option<String> {
        let (key, work, _) = self.any_stored(tab).filter(|(_, _, is_open)| !is_open)?;
        self.send(tab, Event::OpenStored(key));
        self.ask_for(tab, None);
        self.models[tab].link = None;
        let text = format!("open stored {:?}", work.as_ref().map(|work| work.decisions.files()));
        if let Some(stored) = work {
            self.resume(tab, stored);
            let terms = self.defaults.terms.clone();
            self.change(tab, |work| work.terms = if work.is_received { work.terms.take() } else { terms });
        }
        Some(text)
    }

    fn remove_stored(&mut self, tab: usize) -> Option<String> {
        let (key, work, was_open) = self.any_stored(tab)?;
        let (work, version) = work.map(|work| (work.clone(), Version::of(&work)))?;
        self.send(tab, Event::RemoveStored(key));
        self.ledger.rely_on(&work.decisions.files());
        self.give_up(tab, &version, &BTreeSet::new());
        self.ledger.removed.extend((self.most_tabs > 1).then(|| version.clone()));
        self.models.iter_mut().for_each(|model| model.is_removed |= Version::of(&model.work) == version);
        if was_open {
            self.empty(tab);
        }
        if self.device.failure.get() == Some(StorageError::Denied) {
            self.ledger.may_be_gone.extend(work.decisions.files());
        }
        let text = format!("remove stored {:?}", work.decisions.files());
        self.models[tab].undo.push(Undo::Removal { work, was_open });
        Some(text)
    }

    fn empty(&mut self, tab: usize) {
        let work = self.models[tab].next_work(&self.seen(tab).lineage, &self.defaults);
        self.ask_for(tab, None);
        self.models[tab].carry_link_over(false);
        self.switch(tab, work);
    }

    fn close_all(&mut self, tab: usize) -> Option<String> {
        (!self.models[tab].work.decisions.is_empty()).then_some(())?;
        self.send(tab, Event::CloseAll);
        self.empty(tab);
        Some("close all".into())
    }

    fn cancel(&mut self, tab: usize) -> Option<String> {
        self.tabs[tab].state.opening.as_ref()?;
        self.send(tab, Event::CancelOpening);
        self.ask_for(tab, None);
        Some("cancel".into())
    }

    fn another_tab(&mut self, _: usize) -> Option<String> {
        (self.tabs.len() < self.most_tabs).then(|| self.open_tab())?;
        Some(format!("open tab {}", self.tabs.len() - 1))
    }

    /// The bytes that were only in the page's memory are gone.
    fn note_leaving(&mut self, tab: usize) {
        let model = &self.models[tab];
        self.ledger.may_be_gone.extend(model.unsaved_files.clone());
        self.ledger.may_be_gone.extend(model.work.decisions.files().into_iter().filter(|_| model.is_removed));
        self.ledger.rely_on(&self.ledger.given_up.clone());
    }

    fn reload(&mut self, tab: usize) -> Option<String> {
        // A link that the user has moved on from stays in the address bar for a moment, and would be followed again.
        if self.tabs[tab].session().fragment.contains("file=") && !self.is_following_link(tab) {
            return None;
        }
        self.note_leaving(tab);
        let old = self.tabs.remove(tab);
        let (before, mut session) = (old.state.workspace.clone(), old.leave());
        let model = &mut self.models[tab];
        // The user may come back by the bare address.
        let is_bare = self.random.usize(..4) == 0 && !session.fragment.is_empty() && model.pending.is_none();
        if is_bare {
            (session.fragment, session.is_reloading, model.link) = Default::default();
        }
        let has_trace = !session.items.is_empty();
        self.tabs.insert(tab, load(&self.device, session));
        let after = &self.tabs[tab].state.workspace;
        if has_trace {
            assert_eq!((&*after.contents, &after.arrangement), (&*before.contents, &before.arrangement));
        } else {
            assert!(model.work.decisions.is_empty());
            (model.work.terms, model.work.choices) =
                (self.defaults.terms.clone(), Choices { prior: self.defaults.prior, is_weekly: false });
            model.is_new = true;
        }
        model.undo.clear();
        model.pending.take_if(|pending| !matches!(pending, Pending::Drop(drop) if has_trace || drop.is_linked));
        model.is_interrupted = true;
        Some(if is_bare { "return by the bare address" } else { "reload" }.into())
    }

    fn close_tab(&mut self, tab: usize) -> Option<String> {
        self.note_leaving(tab);
        self.leave_work(tab);
        let (closed, model) = (self.tabs.remove(tab), self.models.remove(tab));
        self.ledger.left.retain(|version| !model.unsaved.contains(version));
        self.ledger.is_exact &= closed.state.library.status() == StorageStatus::Saved && model.unsaved.is_empty();
        closed.leave();
        if self.tabs.is_empty() {
            self.open_tab();
        }
        Some("close".into())
    }

    fn kill_worker(&mut self, tab: usize) -> Option<String> {
        let worker = self.random.choice(self.tabs[tab].workers())?;
        self.tabs[tab].kill(worker);
        self.models[tab].is_interrupted = true;
        self.compare(tab);
        let tries_again = self.random.bool();
        if tries_again {
            self.send(tab, Event::TryAgain);
        }
        Some(format!("a worker dies; try again: {tries_again}"))
    }

    fn break_or_mend_storage(&mut self, _: usize) -> Option<String> {
        self.has_failures.then_some(())?;
        let failure = [StorageError::Full, StorageError::Denied][self.random.usize(..2)];
        self.device.failure.set(self.device.failure.get().is_none().then_some(failure));
        self.ledger.is_exact = false;
        Some(format!("storage fails: {:?}", self.device.failure.get()))
    }

    fn rest(&mut self, _: usize) -> Option<String> {
        self.come_to_rest();
        Some("(at rest)".into())
    }
}

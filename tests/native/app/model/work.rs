//! A workspace in the model's plain terms, and how to read the app's in them.

use std::collections::{BTreeMap, BTreeSet};

use wickwise::app::link::AllSettings;
use wickwise::app::workspace::{self, Item, JoinKind, Workspace};
use wickwise::import::DateStyle;
use wickwise::settings::{Settings, Timeframe};

use super::super::user::positive_terms;
use super::shelf::{Document, Holds, Shelf};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol {
    pub documents: BTreeSet<Document>,
    /// Only one that the user gave.
    pub name: Option<String>,
    /// None until the user has said.
    pub is_split: Option<bool>,
    pub market: Option<&'static str>,
}

/// What the user has opened and decided.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Decisions {
    pub symbols: BTreeSet<Symbol>,
    pub headlines: BTreeSet<Document>,
    /// Whether the day comes first, for each file that was asked about.
    pub answers: BTreeMap<String, bool>,
}

/// One setting that carries over to other files, and one that does not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choices {
    pub prior: f64,
    pub is_weekly: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Work {
    pub lineage: String,
    pub decisions: Decisions,
    pub is_received: bool,
    /// Whether it was begun under a link, whose settings it has kept.
    pub is_linked: bool,
    pub terms: Option<String>,
    pub choices: Choices,
}

impl Choices {
    pub fn of(settings: &Settings) -> Self {
        Self { prior: settings.prior, is_weekly: settings.timeframe == Timeframe::Week }
    }

    pub fn usual() -> Self {
        Self::of(&AllSettings::default().analysis)
    }
}

impl Symbol {
    pub fn of(document: &Document) -> Self {
        Self { documents: [document.clone()].into(), ..Self::default() }
    }

    pub fn joined(mut self, other: Self, kind: JoinKind) -> Self {
        self.documents.retain(|_| kind != JoinKind::Replace);
        self.documents.extend(other.documents);
        Self {
            name: self.name.or(other.name),
            is_split: self.is_split.or(other.is_split),
            market: self.market.or(other.market),
            ..self
        }
    }

    pub fn seen(symbol: &workspace::Symbol, workspace: &Workspace) -> Self {
        Self {
            documents: symbol.parts.iter().map(|part| document(&part.item, workspace)).collect(),
            name: symbol.is_renamed.then(|| workspace::plain_name(&symbol.name).into()),
            is_split: symbol.splits.last().map(|split| split.is_accepted),
            market: symbol.clock.market.map(|market| market.label()),
        }
    }
}

fn document(item: &Item, workspace: &Workspace) -> Document {
    let path = item.document.trim_start_matches(|letter: char| !letter.is_alphanumeric());
    (workspace.contents.file(item.file).expect("its file is listed").name.clone(), path.into())
}

impl Decisions {
    pub fn documents(&self) -> BTreeSet<Document> {
        self.symbols.iter().flat_map(|symbol| &symbol.documents).chain(&self.headlines).cloned().collect()
    }

    pub fn files(&self) -> BTreeSet<String> {
        self.documents().into_iter().map(|document| document.0).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.symbols.is_empty() && self.headlines.is_empty()
    }

    pub fn forget_unused_answers(&mut self) {
        let files = self.files();
        self.answers.retain(|file, _| files.contains(file));
    }
}

impl Work {
    /// A join that only waits for its files counts as made.
    pub fn seen(workspace: &Workspace, shelf: &Shelf) -> Self {
        let contents = &*workspace.contents;
        let mut symbols: BTreeMap<_, _> =
            contents.symbols.iter().map(|symbol| (symbol.id, Symbol::seen(symbol, workspace))).collect();
        for join in &contents.joins {
            let (into, from) = (symbols.remove(&join.into).unwrap(), symbols.remove(&join.from).unwrap());
            symbols.insert(join.into, into.joined(from, join.kind));
        }
        let whole: Vec<String> =
            contents.files.iter().filter(|file| !file.is_partial).map(|file| file.name.clone()).collect();
        let removed: Vec<Document> = contents.removed.iter().map(|item| document(item, workspace)).collect();
        let headlines = shelf.documents_in(&whole).filter(|(_, holds)| matches!(holds, Holds::Headlines));
        let answer = |file: &workspace::FileEntry| {
            Some((file.name.clone(), file.answers.last()?.parse_options.dates == DateStyle::DayFirst))
        };
        Self {
            lineage: workspace.arrangement.lineage.clone(),
            decisions: Decisions {
                symbols: symbols.into_values().collect(),
                headlines: headlines
                    .map(|entry| entry.0.clone())
                    .filter(|document| !removed.contains(document))
                    .collect(),
                answers: contents.files.iter().filter_map(answer).collect(),
            },
            is_received: contents.is_received,
            is_linked: workspace.arrangement.has_linked_settings,
            terms: positive_terms(&contents.preferences),
            choices: Choices::of(&workspace.arrangement.settings.analysis),
        }
    }
}

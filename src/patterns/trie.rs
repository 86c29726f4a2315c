//! The patterns as a trie, and the walks that find all of them that one segment, or one window, contains.

use super::letters::{self, LETTERS, LetterSet};
use super::placement::{Placer, Slack, Span};

const NONE: u32 = u32::MAX;
const ROOT: u32 = 0;

#[derive(Clone, Copy)]
struct Node {
    letter: u8,
    /// The letters of its children, which lie side by side in alphabetical order.
    children: LetterSet,
    first_child: u32,
    pattern: u32,
    /// The fewest letters from here to the end of a pattern. It keeps a long segment's match with itself linear.
    to_come: u32,
}

pub struct Trie(Vec<Node>);

impl Trie {
    /// The patterns must be distinct and in alphabetical order, and are numbered so.
    pub fn new(patterns: &[&[u8]]) -> Self {
        let leaf = |letter, to_come| Node { letter, children: 0, first_child: NONE, pattern: NONE, to_come };
        let (mut nodes, mut unfinished) = (vec![leaf(0, 0)], vec![(ROOT as usize, 0, 0..patterns.len())]);
        while let Some((node, depth, mut below)) = unfinished.pop() {
            if patterns[below.clone()].first().is_some_and(|shortest| shortest.len() == depth) {
                nodes[node].pattern = below.start as u32;
                below.start += 1;
            }
            nodes[node].first_child = nodes.len() as u32;
            for group in patterns[below.clone()].chunk_by(|a, b| a[depth] == b[depth]) {
                let to_come = group.iter().map(|pattern| pattern.len() - depth - 1).min().unwrap_or(0);
                nodes[node].children |= 1 << letters::index(group[0][depth]);
                unfinished.push((nodes.len(), depth + 1, below.start..below.start + group.len()));
                nodes.push(leaf(group[0][depth], to_come as u32));
                below.start += group.len();
            }
        }
        Self(nodes)
    }

    /// The children that have one of these letters, from the end of the alphabet.
    #[inline]
    fn children(&self, node: u32, letters: LetterSet) -> impl Iterator<Item = u32> {
        let Node { children, first_child, .. } = self.0[node as usize];
        let mut left = children & letters;
        std::iter::from_fn(move || {
            let bit = 1 << left.checked_ilog2()?;
            left ^= bit;
            Some(first_child + (children & (bit - 1)).count_ones())
        })
    }
}

/// The places in a window of at most 32 letters, as bits.
type Places = u32;

/// A search of a short window. It keeps no placements, which makes it several times as fast as a [`Walk`].
struct WindowSearch<'a, F> {
    trie: &'a Trie,
    length: u32,
    places: [Places; LETTERS],
    /// For each place, the letters from there on.
    remaining: [LetterSet; Places::BITS as usize + 1],
    found: F,
    steps: u64,
}

impl Trie {
    /// Passes each pattern in the window to `found`, with a slack that none of its placements is under in gaps or in
    /// tail. Returns the steps that this took.
    pub fn search_window(&self, window: &[u8], found: impl FnMut(u32, Slack)) -> u64 {
        let length = window.len() as u32;
        let mut search = WindowSearch { trie: self, length, places: [0; _], remaining: [0; _], found, steps: 0 };
        for (place, &letter) in window.iter().enumerate().rev() {
            search.places[letters::index(letter)] |= 1 << place;
            search.remaining[place] = search.remaining[place + 1] | 1 << letters::index(letter);
        }
        search.visit(ROOT, 0, Places::MAX);
        search.steps
    }
}

impl<F: FnMut(u32, Slack)> WindowSearch<'_, F> {
    /// The next letter may lie from place `first` on, and leaves no gap at the places in `unbroken`.
    fn visit(&mut self, node: u32, first: u32, unbroken: Places) {
        for child in self.trie.children(node, self.remaining[first as usize]) {
            let Node { letter, pattern, to_come, children, .. } = self.trie.0[child as usize];
            let ends = self.places[letters::index(letter)] >> first << first;
            let next = ends.trailing_zeros() + 1;
            self.steps += 1;
            if pattern != NONE {
                (self.found)(
                    pattern,
                    Slack { gaps: u32::from(ends & unbroken == 0), tail: self.length - 1 - ends.ilog2() },
                );
            }
            if children & self.remaining[next as usize] != 0 && next + to_come <= self.length {
                self.visit(child, next, (ends & unbroken) << 1);
            }
        }
    }
}

struct Visit {
    node: u32,
    depth: u32,
    /// Where the parent's placements lie on the stack of spans.
    parent_spans: (u32, u32),
}

/// A depth-first search that can be suspended, so that mining can yield. It has its own stack, since a very long
/// pattern would overflow the call stack.
#[derive(Default)]
pub struct Walk {
    placer: Placer,
    spans: Vec<Span>,
    visits: Vec<Visit>,
    front: Vec<Slack>,
}

impl Walk {
    pub fn start(&mut self, trie: &Trie, segment: &[u8]) {
        self.placer.load(segment);
        self.visits.clear();
        let firsts = trie.children(ROOT, self.placer.letters_from(0));
        self.visits.extend(firsts.map(|node| Visit { node, depth: 1, parent_spans: (0, 0) }));
    }

    pub fn is_done(&self) -> bool {
        self.visits.is_empty()
    }

    /// Takes about `steps` steps and returns how many it took. Each pattern in the segment is passed to `found` with
    /// the slacks of every placement that no other beats on both gaps and tail.
    pub fn advance(&mut self, trie: &Trie, steps: u64, mut found: impl FnMut(u32, &[Slack])) -> u64 {
        let mut taken = 0;
        while taken < steps {
            let Some(Visit { node, depth, parent_spans }) = self.visits.pop() else { break };
            let Node { letter, pattern, to_come, .. } = trie.0[node as usize];
            let (parent_start, mut start) = (parent_spans.0 as usize, parent_spans.1 as usize);
            self.spans.truncate(start);
            self.placer.extend(&mut self.spans, parent_start, letter, to_come);
            taken += (self.spans.len() - parent_start) as u64 + 1;
            let Some(earliest) = self.spans.get(start).map(|span| span.last) else { continue };

            // Along a chain of long runs the stack would grow with the square of their length.
            if start - parent_start > 16 && self.visits.last().is_none_or(|next| next.depth < depth) {
                self.spans.drain(parent_start..start);
                start = parent_start;
            }
            if pattern != NONE {
                self.front.clear();
                for &span in self.spans[start..].iter().rev() {
                    let slack = self.placer.slack(span, depth);
                    if self.front.last().is_none_or(|later| slack.gaps < later.gaps) {
                        self.front.push(slack);
                    }
                }
                found(pattern, &self.front);
            }
            let parent_spans = (start as u32, self.spans.len() as u32);
            for node in trie.children(node, self.placer.letters_from(earliest + 1)) {
                if self.placer.has_room(earliest + 1, trie.0[node as usize].to_come) {
                    self.visits.push(Visit { node, depth: depth + 1, parent_spans });
                }
            }
        }
        taken
    }
}

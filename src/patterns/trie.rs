//! The patterns as a trie, and the walk that finds all of them that one segment contains.

use super::placement::{Placer, Slack, Span};

const NONE: u32 = u32::MAX;
const ROOT: u32 = 0;

struct Node {
    letter: u8,
    first_child: u32,
    next_sibling: u32,
    pattern: u32,
    /// The fewest letters from here to the end of a pattern. It keeps a long segment's match with itself linear.
    to_come: u32,
}

pub struct Trie(Vec<Node>);

impl Trie {
    /// Patterns are numbered in the order given.
    pub fn new<'a>(patterns: impl Iterator<Item = &'a [u8]>) -> Self {
        let leaf =
            |letter, next_sibling| Node { letter, first_child: NONE, next_sibling, pattern: NONE, to_come: NONE };
        let mut trie = Self(vec![leaf(0, NONE)]);
        for (number, pattern) in (0..).zip(patterns) {
            let mut node = ROOT;
            for (&letter, to_come) in pattern.iter().zip((0..pattern.len() as u32).rev()) {
                let known = trie.children(node).find(|&child| trie.0[child as usize].letter == letter);
                node = known.unwrap_or_else(|| {
                    let child = trie.0.len() as u32;
                    let sibling = std::mem::replace(&mut trie.0[node as usize].first_child, child);
                    trie.0.push(leaf(letter, sibling));
                    child
                });
                let reached = &mut trie.0[node as usize];
                reached.to_come = reached.to_come.min(to_come);
            }
            trie.0[node as usize].pattern = number;
        }
        trie
    }

    #[inline]
    fn children(&self, node: u32) -> impl Iterator<Item = u32> {
        let some = |node: u32| (node != NONE).then_some(node);
        std::iter::successors(some(self.0[node as usize].first_child), move |&child| {
            some(self.0[child as usize].next_sibling)
        })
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
        self.visits.extend(trie.children(ROOT).map(|node| Visit { node, depth: 1, parent_spans: (0, 0) }));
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
            for node in trie.children(node) {
                let child = &trie.0[node as usize];
                if self.placer.may_follow(earliest, child.letter, child.to_come) {
                    self.visits.push(Visit { node, depth: depth + 1, parent_spans });
                }
            }
        }
        taken
    }
}

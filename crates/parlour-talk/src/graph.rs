//! The patterns of all categories as one tree of words, and the search for the best match in it.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::words::Words;

/// What leads out of a node, in the order in which each is tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Edge {
    /// From the input on to `that`, or from there to the topic.
    Onward,
    Dollar,
    Hash,
    Underscore,
    Word,
    /// A set, or a property of the bot.
    Class,
    Caret,
    Star,
    /// Only in ranks: a wildcard takes one more word, or a category asks nothing of `that` and the topic.
    Longer,
}

pub(crate) enum Token<'a> {
    Plain(Edge),
    Word(Edge, &'a str),
    Set(&'a str),
    Property(&'a str),
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// A bit for each sort of edge that it has.
    edges: u8,
    /// The latest category that ends here, counted from 1.
    category: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Category {
    pub template: u32,
    pub when: Option<u32>,
    /// The one before it with the same path, counted from 1.
    earlier: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Class {
    pub name: Box<str>,
    pub is_property: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    words: FxHashMap<Box<str>, u32>,
    /// From a node, by a word's number and a sort of edge.
    edges: FxHashMap<(u32, u32), u32>,
    classes: FxHashMap<u32, Vec<(Class, u32)>>,
    nodes: Vec<Node>,
    categories: Vec<Category>,
    pub size: usize,
}

/// What a search must ask of those who hold the graph.
pub(crate) trait Judge {
    fn contains(&self, class: &Class, words: &str) -> bool;
    /// Whether the condition at some place in the tree holds.
    fn allows(&self, when: u32) -> bool;
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Match {
    pub template: u32,
    /// The words that each wildcard took, with the part that they are of: input, `that` or topic.
    pub stars: Vec<(usize, Range<usize>)>,
    /// The lower of two is the better match.
    pub rank: Vec<Edge>,
}

/// The most words that a set's member can have.
const LONGEST_MEMBER: usize = 8;

fn label(word: u32, edge: Edge) -> u32 {
    word << 3 | edge as u32
}

impl Default for Graph {
    fn default() -> Self {
        let (words, edges, classes) = Default::default();
        Self { words, edges, classes, nodes: vec![Node::default()], categories: Vec::new(), size: 0 }
    }
}

impl Graph {
    pub fn vocabulary(&self) -> usize {
        self.words.len()
    }

    /// The node that a token leads to from another, which is made if need be. The root is 0.
    pub fn extend(&mut self, from: u32, token: Token) -> u32 {
        let new = self.nodes.len() as u32;
        let (edge, to) = match token {
            Token::Plain(edge) => (edge, *self.edges.entry((from, label(0, edge))).or_insert(new)),
            Token::Word(edge, word) => {
                let fresh = self.words.len() as u32 + 1;
                let number =
                    self.words.get(word).copied().unwrap_or_else(|| *self.words.entry(word.into()).or_insert(fresh));
                (edge, *self.edges.entry((from, label(number, edge))).or_insert(new))
            }
            Token::Set(name) | Token::Property(name) => {
                let class = Class { name: name.into(), is_property: matches!(token, Token::Property(_)) };
                let own = self.classes.entry(from).or_default();
                let known = own.iter().find(|own| own.0 == class).map(|own| own.1);
                own.extend(known.is_none().then_some((class, new)));
                (Edge::Class, known.unwrap_or(new))
            }
        };
        self.nodes[from as usize].edges |= 1 << edge as u8;
        self.nodes.extend((to == new).then(Node::default));
        to
    }

    /// It comes before any that ends there already. Those with conditions come before those without.
    pub fn add(&mut self, node: u32, template: u32, when: Option<u32>) {
        let mut at = self.nodes[node as usize].category;
        while let Some(own) = at.checked_sub(1).map(|at| &mut self.categories[at as usize]).filter(|_| when.is_none()) {
            if own.when.is_none() {
                own.template = template;
                return;
            } else if own.earlier == 0 {
                let last = at as usize - 1;
                self.categories.push(Category { template, when, earlier: 0 });
                self.categories[last].earlier = self.categories.len() as u32;
                self.size += 1;
                return;
            }
            at = own.earlier;
        }
        self.categories.push(Category { template, when, earlier: self.nodes[node as usize].category });
        (self.nodes[node as usize].category, self.size) = (self.categories.len() as u32, self.size + 1);
    }

    pub fn shrink(&mut self) {
        self.nodes.shrink_to_fit();
        self.categories.shrink_to_fit();
    }

    pub fn search(&self, parts: [&Words; 3], judge: &dyn Judge) -> Option<Match> {
        let mut search = Search { graph: self, parts, judge, found: Match::default(), failed: FxHashSet::default() };
        search.from(0, 0, 0).then_some(search.found)
    }
}

struct Search<'a> {
    graph: &'a Graph,
    parts: [&'a Words<'a>; 3],
    judge: &'a dyn Judge,
    found: Match,
    /// Where a wildcard has led nowhere, so that many of them cannot take exponential time.
    failed: FxHashSet<(u32, usize)>,
}

impl Search<'_> {
    fn step(&mut self, edge: Edge, to: Option<u32>, part: usize, at: usize) -> bool {
        let Some(to) = to else { return false };
        self.found.rank.push(edge);
        self.from(to, part, at) || self.found.rank.pop().is_none()
    }

    fn capture(&mut self, edge: Edge, to: u32, part: usize, words: Range<usize>) -> bool {
        let (ranked, end) = (self.found.rank.len(), words.end);
        self.found.rank.extend([edge].into_iter().chain(words.clone().skip(1).map(|_| Edge::Longer)));
        self.found.stars.push((part, words));
        self.from(to, part, end) || {
            self.found.rank.truncate(ranked);
            self.found.stars.pop().is_none()
        }
    }

    fn wildcard(&mut self, edge: Edge, to: u32, part: usize, at: usize) -> bool {
        // With no `that` or topic there is nothing to take, and any wildcard will do for it.
        let length = self.parts[part].len();
        let least = usize::from(matches!(edge, Edge::Underscore | Edge::Star) && (part == 0 || length > 0));
        let is_last = self.graph.nodes[to as usize].edges & !(1 << Edge::Onward as u8) == 0;
        (if is_last { length.max(at + least) } else { at + least }..=length).any(|end| {
            !self.failed.contains(&(to, end))
                && (self.capture(edge, to, part, at..end) || (!is_last && !self.failed.insert((to, end))))
        })
    }

    fn from(&mut self, node: u32, part: usize, at: usize) -> bool {
        let (graph, words) = (self.graph, self.parts[part]);
        let Node { edges, category } = graph.nodes[node as usize];
        let by = |word: u32, edge: Edge| {
            (edges >> edge as u8 & 1 == 1).then(|| graph.edges.get(&(node, label(word, edge))).copied())?
        };
        if at == words.len()
            && (part < 2 && self.step(Edge::Onward, by(0, Edge::Onward), part + 1, 0) || self.ends(category))
        {
            return true;
        }
        let word = (at < words.len()).then(|| graph.words.get(words.upper(at..at + 1)).copied()).flatten();
        [Edge::Dollar, Edge::Hash, Edge::Underscore, Edge::Word, Edge::Class, Edge::Caret, Edge::Star].into_iter().any(
            |edge| match edge {
                _ if edges >> edge as u8 & 1 == 0 => false,
                Edge::Dollar | Edge::Word => self.step(edge, word.and_then(|word| by(word, edge)), part, at + 1),
                Edge::Class => graph.classes.get(&node).into_iter().flatten().any(|(class, to)| {
                    (at + 1..=words.len().min(at + LONGEST_MEMBER)).rev().any(|end| {
                        !self.failed.contains(&(*to, end))
                            && self.judge.contains(class, words.upper(at..end))
                            && match class.is_property {
                                true => self.step(edge, Some(*to), part, end),
                                false => self.capture(edge, *to, part, at..end) || !self.failed.insert((*to, end)),
                            }
                    })
                }),
                _ => by(0, edge).is_some_and(|to| self.wildcard(edge, to, part, at)),
            },
        )
    }

    fn ends(&mut self, latest: u32) -> bool {
        let category = |at: u32| at.checked_sub(1).map(|at| &self.graph.categories[at as usize]);
        let mut all = std::iter::successors(category(latest), |own| category(own.earlier));
        let Some(own) = all.find(|own| own.when.is_none_or(|when| self.judge.allows(when))) else { return false };
        self.found.template = own.template;
        self.found.rank.push(Edge::Star);
        true
    }
}

//! Branch and bound over partial abstractions.
//!
//! A pattern grows from the top, one hole at a time, and carries the places where it still matches. No completion can
//! save more at a place than the size of what stands there, less the arguments already split off; that is the bound.

use std::collections::BTreeMap;

use ostend_lang::Term;
use smallvec::{SmallVec, smallvec};

use super::corpus::{Corpus, Head, Id, Subterm, Tasks};
use super::{Abstraction, Settings};

/// One step of a pattern in preorder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Token {
    Head(Head),
    Argument(usize),
}

/// A place where a pattern matches.
#[derive(Clone)]
struct Place {
    root: Id,
    /// The most that a rewrite here can save.
    saving: u32,
    /// What stands in each hole; the last is filled first.
    holes: SmallVec<[Id; 6]>,
    /// Each argument as it reads outside the pattern, and as it stands.
    arguments: SmallVec<[(Id, Id); 3]>,
}

#[derive(Clone)]
struct Pattern {
    tokens: Vec<Token>,
    /// How many of the pattern's lambdas enclose each hole.
    depths: Vec<usize>,
    arity: usize,
    places: Vec<Place>,
    bound: f32,
}

pub(super) struct Search<'a> {
    corpus: Corpus,
    settings: &'a Settings,
    /// Whether the entry has a type.
    typed: &'a dyn Fn(&Term) -> bool,
    /// Best first.
    best: Vec<Abstraction>,
}

impl<'a> Search<'a> {
    pub fn run(corpus: Corpus, settings: &'a Settings, typed: &'a dyn Fn(&Term) -> bool) -> Vec<Abstraction> {
        // A call stands for an application, never for a lambda, so that η-long programs stay so.
        let calls = (0..).zip(&corpus.subterms).filter(|(_, at)| at.head != Head::Lambda && !at.children.is_empty());
        let place = |(root, at): (Id, &Subterm)| Place {
            root,
            saving: at.size - 1,
            holes: smallvec![root],
            arguments: SmallVec::new(),
        };
        let places = calls.map(place).collect();
        let mut search = Self { corpus, settings, typed, best: Vec::new() };
        search.grow(&Pattern { tokens: Vec::new(), depths: vec![0], arity: 0, places, bound: f32::INFINITY });
        search.best
    }

    /// The utility to beat.
    fn threshold(&self) -> f32 {
        self.best.get(self.settings.candidates.saturating_sub(1)).map_or(0.0, |last| last.utility)
    }

    fn grow(&mut self, pattern: &Pattern) {
        let Some((&depth, depths)) = pattern.depths.split_last() else { return self.finish(pattern) };
        let mut grown = Vec::new();
        for (token, places) in self.fillings(pattern, depth) {
            let tasks = places.iter().fold(Tasks::None, |tasks, place| tasks.with(self.corpus.get(place.root).tasks));
            if tasks != Tasks::Several {
                continue;
            }
            let (mut depths, mut arity) = (depths.to_vec(), pattern.arity);
            match token {
                Token::Head(head) => depths.extend(vec![depth + usize::from(head == Head::Lambda); head.arity()]),
                Token::Argument(argument) => arity = arity.max(argument + 1),
            }
            let tokens = [&pattern.tokens[..], &[token]].concat();
            let saving: f32 = places.iter().map(|place| self.corpus.get(place.root).weight * place.saving as f32).sum();
            let bound = saving - self.settings.penalty * (size(&tokens) + depths.len() as u32) as f32;
            grown.push(Pattern { tokens, depths, arity, places, bound });
        }
        grown.sort_by(|a, b| b.bound.total_cmp(&a.bound));
        for pattern in &grown {
            if !self.settings.prune || (pattern.bound > self.threshold() && !self.is_dominated(pattern)) {
                self.grow(pattern);
            }
        }
    }

    /// Each way to fill the next hole, with the places that it fits.
    fn fillings(&mut self, pattern: &Pattern, depth: usize) -> BTreeMap<Token, Vec<Place>> {
        let mut fillings: BTreeMap<Token, Vec<Place>> = BTreeMap::new();
        for place in &pattern.places {
            let mut place = place.clone();
            let Some(id) = place.holes.pop() else { continue };
            if let Some(lowered) = self.corpus.lower(id, depth, 0).filter(|_| !pattern.tokens.is_empty()) {
                for (argument, _) in place.arguments.iter().enumerate().filter(|(_, known)| known.0 == lowered) {
                    fillings.entry(Token::Argument(argument)).or_default().push(place.clone());
                }
                if pattern.arity < self.settings.arity {
                    let mut place = place.clone();
                    place.saving -= self.corpus.get(id).size;
                    place.arguments.push((lowered, id));
                    fillings.entry(Token::Argument(pattern.arity)).or_default().push(place);
                }
            }
            let subterm = self.corpus.get(id);
            if !matches!(subterm.head, Head::Variable { index, .. } if index >= depth) {
                place.holes.extend(subterm.children.iter().rev().copied());
                fillings.entry(Token::Head(subterm.head)).or_default().push(place);
            }
        }
        fillings
    }

    /// Whether an argument is everywhere the same constant, or the same as another: the pattern without it does better.
    fn is_dominated(&self, pattern: &Pattern) -> bool {
        let everywhere = |holds: &dyn Fn(&Place) -> bool| pattern.places.iter().all(holds);
        (0..pattern.arity).any(|argument| {
            let first = pattern.places[0].arguments[argument].0;
            let is_constant = self.corpus.get(first).free == 0 && self.corpus.get(first).size == 1;
            (is_constant && everywhere(&|place| place.arguments[argument].0 == first))
                || (0..argument).any(|other| everywhere(&|at| at.arguments[other].0 == at.arguments[argument].0))
        })
    }

    fn finish(&mut self, pattern: &Pattern) {
        let utility = self.saving(pattern) - self.settings.penalty * size(&pattern.tokens) as f32;
        if utility <= self.threshold() {
            return;
        }
        let body = self.body(&mut pattern.tokens.iter(), pattern.arity, 0);
        let abstraction = Abstraction { arity: pattern.arity, body, utility };
        if (self.typed)(&abstraction.entry()) {
            self.best.insert(self.best.partition_point(|better| better.utility >= utility), abstraction);
            self.best.truncate(self.settings.candidates);
        }
    }

    /// What the best rewrite saves. Matches can overlap, so this may be less than the bound.
    fn saving(&self, pattern: &Pattern) -> f32 {
        let mut places = pattern.places.iter().peekable();
        let mut sizes: Vec<u32> = Vec::with_capacity(self.corpus.subterms.len());
        for (id, subterm) in (0..).zip(&self.corpus.subterms) {
            let kept = subterm.head.size() + subterm.children.iter().map(|&child| sizes[child as usize]).sum::<u32>();
            let called = |place: &Place| 1 + place.arguments.iter().map(|&(_, id)| sizes[id as usize]).sum::<u32>();
            sizes.push(places.next_if(|place| place.root == id).map_or(kept, |place| called(place).min(kept)));
        }
        let saved = |&(root, weight): &(Id, f32)| weight * (self.corpus.get(root).size - sizes[root as usize]) as f32;
        self.corpus.roots.iter().map(saved).sum()
    }

    fn body(&self, tokens: &mut std::slice::Iter<'_, Token>, arity: usize, depth: usize) -> Term {
        match tokens.next() {
            Some(&Token::Head(head)) => {
                let depth = depth + usize::from(head == Head::Lambda);
                self.corpus.term(head, (0..head.arity()).map(|_| self.body(tokens, arity, depth)).collect())
            }
            Some(Token::Argument(argument)) => Term::index(depth + arity - 1 - argument),
            None => unreachable!("a finished pattern has a token for each hole"),
        }
    }
}

fn size(tokens: &[Token]) -> u32 {
    tokens.iter().map(|token| if let Token::Head(head) = token { head.size() } else { 1 }).sum()
}

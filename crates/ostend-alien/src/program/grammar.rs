//! The grammar as data, and the program that a derivation stands for.

use ostend_bayes::mcmc::{Grammar, Rule, Tree};

use super::{Items, Program};
use crate::geometry::{Census, ShapeId};
use crate::model::{Parameter, Parameters};
use crate::{Error, Result};

/// What a rule builds from its children.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Label {
    /// Nothing of its own: its one child.
    Child,
    Map,
    Rotate,
    Join,
    /// `any` of this many arguments.
    Any(usize),
    Variable,
    Without,
    AllPrimitives,
    Has,
    Only,
    More,
    /// A primitive, an angle or an attachment.
    Number(u32),
}

type Choice = (Label, &'static [&'static str]);

/// Each symbol, the weight of its first option, and its two options. Every program but `Rotate` takes all turns.
const RULES: [(&str, Parameter, Choice, Choice); 12] = {
    use Label::{AllPrimitives, Any, Child, Has, Join, Map, More, Only, Rotate, Variable, Without};
    [
        ("START", Parameter::Open, (Child, &["OPEN"]), (Child, &["SIZED"])),
        ("SIZED", Parameter::Map, (Map, &["BODY", "SET"]), (Child, &["PLAIN"])),
        ("PLAIN", Parameter::Config, (Child, &["ANY_FIXED"]), (Child, &["RIGID"])),
        ("RIGID", Parameter::Orient, (Any(1), &["FIXED"]), (Rotate, &["FIXED", "ANGLE"])),
        ("FIXED", Parameter::Fix, (Join, &["FIXED", "FIXED", "ATTACHMENT"]), (Child, &["PRIM"])),
        ("ANY_FIXED", Parameter::Third, (Any(3), &["FIXED"; 3]), (Any(2), &["FIXED"; 2])),
        ("ANY_PART", Parameter::Third, (Any(3), &["PART"; 3]), (Any(2), &["PART"; 2])),
        ("BODY", Parameter::Body, (Child, &["ANY_PART"]), (Any(1), &["PART"])),
        ("PART", Parameter::Var, (Variable, &[]), (Child, &["FIXED"])),
        ("SET", Parameter::Diff, (Without, &["SET", "PRIM"]), (AllPrimitives, &[])),
        ("OPEN", Parameter::Has, (Has, &["LIST"]), (Only, &["LIST"])),
        ("LIST", Parameter::More, (More, &["FIXED", "LIST"]), (Child, &["FIXED"])),
    ]
};

/// The grammar over one trial's primitives.
pub(crate) fn grammar(census: &Census, weights: &Parameters) -> Result<Grammar<Label>> {
    let mut rules = Vec::new();
    for (symbol, weight, first, second) in RULES {
        rules.push(Rule::new(symbol, first.0, first.1, weights[weight]));
        rules.push(Rule::new(symbol, second.0, second.1, 1.0 - weights[weight]));
    }
    for (symbol, count) in [("PRIM", census.shapes(1).end), ("ANGLE", 4), ("ATTACHMENT", census.widest_join as u32)] {
        rules.extend((0..count).map(|number| Rule::new(symbol, Label::Number(number), &[], 1.0)));
    }
    Grammar::new("START", rules).map_err(|error| Error::Setting(error.to_string()))
}

/// The program of `tree` and a term to add to its log prior, or `None` if the model drops it.
///
/// A join picks evenly among the shapes that its arguments can make, which no context-free rule can say. So the
/// grammar draws from the longest list, a number past the real list is dropped, and the term makes up for the loss.
pub(crate) fn program_of(grammar: &Grammar<Label>, tree: &Tree, census: &Census) -> Option<(Program, f64)> {
    let labels = grammar.labels(tree).copied().filter(|&label| label != Label::Child).peekable();
    let mut reader = Reader { labels, census, gain: 1.0 };
    Some((reader.program()?, reader.gain.ln()))
}

struct Reader<'a, I: Iterator> {
    labels: std::iter::Peekable<I>,
    census: &'a Census,
    gain: f64,
}

impl<I: Iterator<Item = Label>> Reader<'_, I> {
    fn program(&mut self) -> Option<Program> {
        Some(match self.labels.next()? {
            Label::Has => Program::Has(self.list()?),
            Label::Only => Program::Only(self.list()?),
            Label::Any(count) => Program::Any(self.arguments(count)?),
            Label::Map => {
                let Label::Any(count) = self.labels.next()? else { return None };
                let fixed = self.arguments(count)?;
                Program::map(count - fixed.len(), fixed, self.set()?)
            }
            _ => {
                let figures = self.census.figures_of(self.fixed()?);
                Program::Oriented(figures.start + self.number()? % (figures.end - figures.start))
            }
        })
    }

    fn number(&mut self) -> Option<u32> {
        if let Label::Number(number) = self.labels.next()? { Some(number) } else { None }
    }

    fn fixed(&mut self) -> Option<ShapeId> {
        if self.labels.next_if_eq(&Label::Join).is_none() {
            return self.number();
        }
        let results = self.census.joins(self.fixed()?, self.fixed()?);
        self.gain *= self.census.widest_join as f64 / results.len() as f64;
        results.get(self.number()? as usize).copied()
    }

    /// Those of `count` arguments that are not the variable.
    fn arguments(&mut self, count: usize) -> Option<Items> {
        let mut items = Items::new();
        for _ in 0..count {
            if self.labels.next_if_eq(&Label::Variable).is_none() {
                items.push(self.fixed()?);
            }
        }
        items.sort_unstable();
        Some(items)
    }

    fn set(&mut self) -> Option<u8> {
        if self.labels.next()? == Label::Without {
            return Some(self.set()? & !(1 << self.number()?));
        }
        Some(self.census.every_kind())
    }

    /// Any primitives and at most one two-part item, or a lone three-part item: the bound of exact inference.
    fn list(&mut self) -> Option<Items> {
        let mut items = Items::new();
        while self.labels.next_if_eq(&Label::More).is_some() {
            items.push(self.fixed()?);
        }
        items.push(self.fixed()?);
        let joins: usize = items.iter().map(|&item| self.census.parts(item) - 1).sum();
        let bounded = joins <= 1 || items.len() == 1;
        items.sort_unstable();
        items.dedup();
        bounded.then_some(items)
    }
}

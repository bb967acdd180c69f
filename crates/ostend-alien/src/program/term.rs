//! Programs as Ostend terms.

use ostend_lang::{Term, Type, Vocabulary};

use super::{Program, members};
use crate::geometry::{Census, Kit, ShapeId, letter};
use crate::token::Token;

/// The vocabulary of a trial with `slots` primitives. A program is a set of figures.
pub(super) fn vocabulary(slots: u8) -> Vocabulary {
    let (shape, number, figures) = (Type::base("shape"), Type::base("number"), Type::list(Type::base("figure")));
    let shapes = Type::list(shape.clone());
    let gather = Type::function(&[&shapes], &shapes);
    let vocabulary = Vocabulary::new("alien", figures.clone())
        .with_numbers(number.clone())
        .with("join", Type::function(&[&shape, &shape, &number], &shape))
        .with("nil", shapes.clone())
        .with("cons", Type::function(&[&shape, &shapes], &shapes))
        .with("primitives", shapes.clone())
        .with("without", Type::function(&[&shapes, &shape], &shapes))
        .with("any", gather.clone())
        .with("has", gather.clone())
        .with("only", gather)
        .with("map", Type::function(&[&Type::function(&[&shape], &shapes), &shapes], &shapes))
        .with("rotations", Type::function(&[&shapes], &figures))
        .with("rotate", Type::function(&[&shape, &number], &figures));
    (0..slots).fold(vocabulary, |vocabulary, slot| vocabulary.with(&letter(slot).to_string(), shape.clone()))
}

pub(super) fn call(name: &str, arguments: impl IntoIterator<Item = Term>) -> Term {
    Term::apply(Term::primitive(name), arguments)
}

pub(super) fn list(items: Vec<Term>) -> Term {
    items.into_iter().rfold(Term::primitive("nil"), |rest, item| call("cons", [item, rest]))
}

fn primitive(slot: u8) -> Term {
    Term::primitive(&letter(slot).to_string())
}

/// The joins that build a token's shape, with the token's own attachment numbers.
fn joins(token: &Token) -> Term {
    let join =
        |base, (&slot, &number): (&u8, &usize)| call("join", [base, primitive(slot), Term::number(number as f32)]);
    token.slots[1..].iter().zip(&token.attachments).fold(primitive(token.slots[0]), join)
}

impl Program {
    pub fn term(&self, kit: &Kit, census: &Census) -> Term {
        let shapes = |items: &[ShapeId]| -> Vec<Term> {
            items.iter().map(|&shape| joins(&kit.name(census.figure(shape)))).collect()
        };
        let any = |items: Vec<Term>| if items.len() == 1 { list(items) } else { call("any", [list(items)]) };
        let unturned = match self {
            Self::Oriented(figure) => {
                let token = kit.name(census.figures[*figure as usize]);
                return call("rotate", [joins(&token), Term::number(token.degrees() as f32)]);
            }
            Self::Any(items) => any(shapes(items)),
            Self::Map { variables, fixed, set } => {
                let body = any([vec![Term::index(0); *variables], shapes(fixed)].concat());
                let removed = members(!set).filter(|&slot| slot < kit.slots().into());
                let without = |set, slot| call("without", [set, primitive(slot as u8)]);
                call("map", [Term::lambda(body), removed.fold(Term::primitive("primitives"), without)])
            }
            Self::Has(items) => call("has", [list(shapes(items))]),
            Self::Only(items) => call("only", [list(shapes(items))]),
        };
        call("rotations", [unturned])
    }
}

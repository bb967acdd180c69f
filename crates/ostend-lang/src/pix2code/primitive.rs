//! The primitives and their types.

use std::sync::LazyLock;

use crate::{Literal, Node, Term, Type, Vocabulary};

/// The greatest integer that a program may spell.
pub const MAX_INTEGER: i32 = 10_000_000;

/// A primitive other than an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    /// `true`
    True,
    /// `not`
    Not,
    /// `and`, which needs both arguments.
    And,
    /// `or`, which needs both arguments.
    Or,
    /// `eq?`
    Equal,
    /// `gt?`
    Greater,
    /// `+`
    Plus,
    /// `-`
    Minus,
    /// `max`
    Max,
    /// `min`
    Min,
    /// `if`, which runs only the branch that it takes.
    If,
    /// `empty`
    Empty,
    /// `cons`
    Cons,
    /// `car`, an error on the empty list.
    Car,
    /// `cdr`, an error on the empty list.
    Cdr,
    /// `empty?`
    IsEmpty,
    /// `length`
    Length,
    /// `index`, from 0; an error out of range.
    Index,
    /// `find`: the first position of an item; an error if it is absent.
    Find,
    /// `count`: how often a list holds an item.
    Count,
    /// `map`
    Map,
    /// `fold`, from the right; its function takes the item first.
    Fold,
    /// `forall`, which stops at the first item that fails.
    Forall,
    /// `exists`, which stops at the first item that passes.
    Exists,
}

use Primitive::*;

/// Each primitive, in the order of the enum, with its name and how many arguments it takes.
const TABLE: [(Primitive, &str, usize); 24] = [
    (True, "true", 0),
    (Not, "not", 1),
    (And, "and", 2),
    (Or, "or", 2),
    (Equal, "eq?", 2),
    (Greater, "gt?", 2),
    (Plus, "+", 2),
    (Minus, "-", 2),
    (Max, "max", 2),
    (Min, "min", 2),
    (If, "if", 3),
    (Empty, "empty", 0),
    (Cons, "cons", 2),
    (Car, "car", 1),
    (Cdr, "cdr", 1),
    (IsEmpty, "empty?", 1),
    (Length, "length", 1),
    (Index, "index", 2),
    (Find, "find", 2),
    (Count, "count", 2),
    (Map, "map", 2),
    (Fold, "fold", 3),
    (Forall, "forall", 2),
    (Exists, "exists", 2),
];

impl Primitive {
    /// The primitive that a term is.
    pub fn of(term: &Term) -> Option<Self> {
        let Node::Primitive(name) = term.node() else { return None };
        TABLE.iter().find(|(_, known, _)| **known == **name).map(|&(primitive, ..)| primitive)
    }

    /// The primitive that a term applies to all its arguments, and those arguments.
    pub fn applied(term: &Term) -> Option<(Self, Vec<&Term>)> {
        let (head, arguments) = term.spine();
        Self::of(head).filter(|primitive| primitive.arity() == arguments.len()).map(|found| (found, arguments))
    }

    /// Its name in programs.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    /// How many arguments it takes.
    pub fn arity(self) -> usize {
        TABLE[self as usize].2
    }

    fn ty(self) -> Type {
        let (truth, int, a, b) = (&Type::base("bool"), &Type::base("int"), &Type::Variable(0), &Type::Variable(1));
        let (list, function) = (&Type::list(a.clone()), Type::function);
        match self {
            True => truth.clone(),
            Not => function(&[truth], truth),
            And | Or => function(&[truth, truth], truth),
            Equal | Greater => function(&[int, int], truth),
            Plus | Minus | Max | Min => function(&[int, int], int),
            If => function(&[truth, a, a], a),
            Empty => list.clone(),
            Cons => function(&[a, list], list),
            Car => function(&[list], a),
            Cdr => function(&[list], list),
            IsEmpty => function(&[list], truth),
            Length => function(&[list], int),
            Index => function(&[int, list], a),
            Find => function(&[a, list], int),
            Count => function(&[list, a], int),
            Map => function(&[&function(&[a], b), list], &Type::list(b.clone())),
            Fold => function(&[list, b, &function(&[a, b], b)], b),
            Forall | Exists => function(&[&function(&[a], truth), list], truth),
        }
    }
}

/// The `pix2code` vocabulary, whose programs have the type `list(list(int)) -> bool`.
pub fn vocabulary() -> &'static Vocabulary {
    static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
        let request = Type::arrow(Type::list(Type::list(Type::base("int"))), Type::base("bool"));
        let start = Vocabulary::new("pix2code", request).with_numbers(Type::base("int"));
        TABLE.iter().fold(start, |vocabulary, &(primitive, name, _)| vocabulary.with(name, primitive.ty()))
    });
    &VOCABULARY
}

/// What a search builds programs from before it has a library: the integers 0 to 9, and every primitive.
pub fn productions() -> Vec<Term> {
    let integers = (0..10u8).map(|integer| Term::number(integer.into()));
    integers.chain(TABLE.iter().map(|(_, name, _)| Term::primitive(name))).collect()
}

impl Term {
    /// The whole number that the term is, if it is one.
    pub fn integer(&self) -> Option<i32> {
        let Node::Literal(Literal::Number(number)) = self.node() else { return None };
        (number.fract() == 0.0 && number.abs() <= MAX_INTEGER as f32).then_some(*number as i32)
    }
}

pub(super) fn not_an_integer(number: &Term) -> String {
    format!("`{number}` is not a whole number from -{MAX_INTEGER} to {MAX_INTEGER}")
}

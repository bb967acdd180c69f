//! Recognising the programs, and parts of programs, that the `relational` vocabulary can also say.

use std::sync::Arc;

use ostend_scene::{Attribute, Kind, Schema};

use super::Primitive::{self, *};
use super::names;
use crate::relational::{Comparison, Formula, MAX_LEVELS, Quantity, Range, Variable};
use crate::{Node, Term};

/// A variable that stands for a statement is copied to each use, so sizes could double with each `map`.
const MAX_SIZE: usize = 300;

/// The relational rule that agrees with a program on every scene with no missing value, if one is recognised.
pub fn formula(program: &Term, schema: &Schema) -> Option<Formula> {
    Translator { schema, scope: vec![(Known::Scene, 0)], depth: 0 }.statement(&program.expanded()?.opened(1))
}

/// A value in relational terms.
#[derive(Clone)]
pub(super) enum Known<'a> {
    Scene,
    Object(Variable),
    Truth(Formula),
    Constant(i32),
    Attribute(&'a Attribute, Variable),
    /// How many objects satisfy a body.
    Count(Formula),
    Nothing,
}

pub(super) struct Translator<'a> {
    pub schema: &'a Schema,
    /// Each variable, outermost first, with how many objects were bound where it was made.
    pub scope: Vec<(Known<'a>, Variable)>,
    /// How many objects are bound here.
    pub depth: Variable,
}

impl<'a> Translator<'a> {
    pub fn statement(&mut self, term: &Term) -> Option<Formula> {
        let Known::Truth(formula) = self.value(term)? else { return None };
        (formula.expanded_size() <= MAX_SIZE).then_some(formula)
    }

    fn variable(&self, index: usize) -> Option<Known<'a>> {
        let (known, made_at) = self.scope.iter().rev().nth(index)?;
        let moved = |formula: &Formula| formula.rebind(&(0..*made_at).collect::<Vec<_>>(), self.depth);
        match known {
            Known::Nothing => None,
            Known::Truth(formula) => Some(Known::Truth(moved(formula))),
            Known::Count(body) => Some(Known::Count(moved(body))),
            _ => Some(known.clone()),
        }
    }

    fn value(&mut self, term: &Term) -> Option<Known<'a>> {
        if let Node::Index(index) = term.node() {
            return self.variable(*index);
        } else if let Some(integer) = term.integer() {
            return Some(Known::Constant(integer));
        }
        let (primitive, arguments) = Primitive::applied(term)?;
        let anything = |_: &mut Self, _| Some(Formula::Constant(true));
        Some(Known::Truth(match (primitive, &arguments[..]) {
            (True, []) => Formula::Constant(true),
            (Not, [a]) => self.statement(a)?.negated(),
            (And, [a, b]) => Formula::and([self.statement(a)?, self.statement(b)?]),
            (Or, [a, b]) => Formula::or([self.statement(a)?, self.statement(b)?]),
            (Equal, [a, b]) => compared(Comparison::Equal, self.value(a)?, self.value(b)?)?,
            (Greater, [a, b]) => compared(Comparison::Greater, self.value(a)?, self.value(b)?)?,
            (Forall | Exists, [test, list]) => {
                let body = self.each(list, |this, item| this.call(test, item, Self::statement))?;
                if primitive == Forall { Formula::every(Range::All, body) } else { Formula::some(Range::All, body) }
            }
            (IsEmpty, [list]) => Formula::some(Range::All, self.each(list, anything)?).negated(),
            (Length, [list]) => return self.each(list, anything).map(Known::Count),
            (Count, [list, wanted]) => {
                let body = self.each(list, |this, item| compared(Comparison::Equal, item, this.value(wanted)?))?;
                return (body.expanded_size() <= MAX_SIZE).then_some(Known::Count(body));
            }
            (Index, [column, object]) => {
                let (Known::Constant(column), Known::Object(level)) = (self.value(column)?, self.value(object)?) else {
                    return None;
                };
                // A number is rounded in this vocabulary, and not in the other.
                let attribute = names::attribute(self.schema, column).filter(|found| found.kind != Kind::Numeric)?;
                return Some(Known::Attribute(attribute, level));
            }
            _ => return None,
        }))
    }

    /// The body of a binder over a list that has one item for each object of the scene.
    fn each(&mut self, list: &Term, body: impl FnOnce(&mut Self, Known<'a>) -> Option<Formula>) -> Option<Formula> {
        self.depth += 1;
        let item = if usize::from(self.depth) > MAX_LEVELS { None } else { self.item(list) };
        let body = item.and_then(|item| body(self, item));
        self.depth -= 1;
        body
    }

    fn item(&mut self, list: &Term) -> Option<Known<'a>> {
        match (list.node(), Primitive::applied(list)) {
            (Node::Index(index), _) => {
                matches!(self.variable(*index)?, Known::Scene).then_some(Known::Object(self.depth - 1))
            }
            (_, Some((Map, arguments))) => {
                let item = self.item(arguments[1])?;
                self.call(arguments[0], item, Self::value)
            }
            _ => None,
        }
    }

    fn call<T>(&mut self, function: &Term, argument: Known<'a>, read: fn(&mut Self, &Term) -> Option<T>) -> Option<T> {
        self.scope.push((argument, self.depth));
        let result = read(self, &function.opened(1));
        self.scope.pop();
        result
    }
}

fn compared(comparison: Comparison, left: Known, right: Known) -> Option<Formula> {
    let count = |body| Quantity::Count(Range::All, Arc::new(body));
    let of = |attribute: &Attribute, object| Quantity::attribute(&attribute.name, object);
    Some(match (left, right) {
        (Known::Constant(a), Known::Constant(b)) => Formula::Constant(comparison.holds(a as f32, b as f32)),
        (constant @ Known::Constant(_), other) => compared(comparison.mirrored(), other, constant)?,
        (Known::Attribute(attribute, object), Known::Constant(bound)) => {
            one_of(attribute, object, |position| comparison.holds(position as f32, bound as f32))?
        }
        (Known::Attribute(a, x), Known::Attribute(b, y))
            if a == b && (comparison == Comparison::Equal || a.kind == Kind::Ordered) =>
        {
            Formula::Compare(comparison, of(a, x), of(b, y))
        }
        (Known::Count(body), Known::Constant(bound)) => {
            Formula::Compare(comparison, count(body), Quantity::Number(bound as f32))
        }
        (Known::Count(body), Known::Count(Formula::Constant(true)))
        | (Known::Count(Formula::Constant(true)), Known::Count(body))
            if comparison == Comparison::Equal =>
        {
            Formula::every(Range::All, body)
        }
        (Known::Count(a), Known::Count(b)) => Formula::Compare(comparison, count(a), count(b)),
        (Known::Truth(formula), Known::Truth(Formula::Constant(true))) => formula,
        (Known::Truth(formula), Known::Truth(Formula::Constant(false))) => formula.negated(),
        _ => return None,
    })
}

/// "The value is one of these", or "none of the others" if that is shorter.
fn one_of(attribute: &Attribute, object: Variable, passes: impl Fn(usize) -> bool) -> Option<Formula> {
    let (inside, outside): (Vec<_>, Vec<_>) = attribute.values.iter().enumerate().partition(|(at, _)| passes(*at));
    let any = |values: &[(usize, &String)]| {
        Formula::or(values.iter().map(|(_, value)| Formula::has(&attribute.name, object, value)))
    };
    match (inside.len(), outside.len()) {
        // A test that cannot vary has nothing to say of an object.
        (0, _) | (_, 0) => None,
        (some, others) if some <= others => Some(any(&inside)),
        _ => Some(any(&outside).negated()),
    }
}

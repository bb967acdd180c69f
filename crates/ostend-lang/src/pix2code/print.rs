//! The paper's notation for readers: named variables, and names in place of integers.

use ostend_scene::Schema;

use super::sort::Sort;
use super::{Primitive, names, vocabulary};
use crate::{Literal, Node, Term, sexpr};

/// A program or an entry as in `(λ (s) (exists (λ (o) (eq? (index color o) red)) s))`. It parses back to the same term.
pub fn named(term: &Term, schema: &Schema) -> String {
    let as_program = vocabulary().check(term).map(|()| vocabulary().request().clone());
    let ty = as_program.or_else(|_| vocabulary().infer(term)).ok();
    let parameters: Vec<Sort> = ty.iter().flat_map(|ty| ty.split().0).map(Sort::of_parameter).collect();
    Printer { schema, sorts: Vec::new(), variables: Vec::new() }.term(term, &parameters)
}

struct Printer<'a> {
    schema: &'a Schema,
    /// The variables in scope, outermost first.
    sorts: Vec<Sort>,
    variables: Vec<String>,
}

impl Printer<'_> {
    /// `awaited` has the sorts of the arguments that the term will be called with.
    fn term(&mut self, term: &Term, awaited: &[Sort]) -> String {
        match term.node() {
            Node::Index(index) => self.variables.iter().rev().nth(*index).cloned().unwrap_or_else(|| term.to_string()),
            Node::Entry(body) => format!("#{}", named(body, self.schema)),
            Node::Lambda(_) => self.lambda(term, awaited),
            Node::Apply(..) => self.application(term, awaited),
            Node::Primitive(_) | Node::Literal(_) => term.to_string(),
        }
    }

    fn lambda(&mut self, term: &Term, awaited: &[Sort]) -> String {
        let ((count, body), outer) = (term.under_lambdas(), self.variables.len());
        for position in 0..count {
            let sort = awaited.get(position).copied().unwrap_or(Sort::Unknown);
            let letter = match sort {
                Sort::Scene | Sort::Objects => "s",
                Sort::Object => "o",
                _ => "v",
            };
            let earlier = self.variables.iter().filter(|name| name.starts_with(letter)).count();
            self.variables.push(if earlier == 0 { letter.to_owned() } else { format!("{letter}{}", earlier + 1) });
            self.sorts.push(sort);
        }
        let body = self.term(body, awaited.get(count..).unwrap_or_default());
        self.sorts.truncate(outer);
        format!("(λ ({}) {body})", self.variables.split_off(outer).join(" "))
    }

    fn application(&mut self, term: &Term, awaited: &[Sort]) -> String {
        use Primitive::{Count, Equal, Exists, Find, Fold, Forall, Greater, Index, Map};
        let (head, arguments) = term.spine();
        let given = arguments.iter().map(|argument| Sort::of(argument, &self.sorts));
        let sorts: Vec<Sort> = given.chain(awaited.iter().copied()).chain([Sort::Unknown; 2]).collect();
        let mut words = vec![self.term(head, &sorts)];
        for (position, argument) in arguments.iter().enumerate() {
            let other = sorts[usize::from(position == 0)];
            let name = match (Primitive::of(head), position, other, other.item()) {
                (Some(Index), 0, Sort::Object, _) => self.column(argument),
                (Some(Equal | Greater), _, Sort::Value(column), _)
                | (Some(Find), 0, _, Sort::Value(column))
                | (Some(Count), 1, _, Sort::Value(column)) => self.value(argument, column),
                _ => None,
            };
            let takes_items =
                matches!((Primitive::of(head), position), (Some(Map | Forall | Exists), 0) | (Some(Fold), 2));
            words.push(
                name.unwrap_or_else(|| self.term(argument, &[if takes_items { other.item() } else { Sort::Unknown }])),
            );
        }
        format!("({})", words.join(" "))
    }

    fn column(&self, integer: &Term) -> Option<String> {
        let column = usize::try_from(integer.integer()?).ok()?;
        self.spelled(names::columns(self.schema).nth(column)?, Literal::Attribute, column)
    }

    fn value(&self, integer: &Term, column: i32) -> Option<String> {
        let value = integer.integer()?;
        let name = names::value(self.schema, column, value).filter(|name| **name != value.to_string())?;
        self.spelled(name, Literal::Value, value as usize)
    }

    /// The bare name, or else the marked one, if it reads back as this integer.
    fn spelled(&self, name: &str, marked: fn(crate::Name) -> Literal, integer: usize) -> Option<String> {
        let is_taken = vocabulary().primitive(name).is_some() || self.variables.iter().any(|taken| taken == name);
        let bare = (sexpr::is_plain(name) && !is_taken).then(|| Term::primitive(name));
        let mut spellings = bare.into_iter().chain([Term::literal(marked(name.into()))]);
        spellings.find(|leaf| names::meanings(leaf, self.schema) == [integer]).map(|leaf| leaf.to_string())
    }
}

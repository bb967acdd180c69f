//! Programs in English. What the `relational` vocabulary can say is said its way; the rest is spelled out part by
//! part, with brackets wherever a phrase could be read two ways.

use ostend_scene::Schema;

use super::Primitive::{self, *};
use super::sort::Sort;
use super::translate::{Known, Translator};
use super::{names, vocabulary};
use crate::relational::english::phrase::{Phrase, list, sentence};
use crate::relational::{English, MAX_LEVELS, Variable, variable_name};
use crate::{Node, Term, Type};

const EDGES: [&str; 4] = ["left edge", "top edge", "right edge", "bottom edge"];
const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

/// What a program or an entry says, with the entries that it calls expanded. `nouns` is as in [`English::nouns`].
pub fn english(term: &Term, schema: &Schema, nouns: &[&str]) -> String {
    let (Ok(ty), Ok(normal)) = (vocabulary().infer(term), super::interpreter::normal_form(term)) else {
        return format!("The value of {term}.");
    };
    let is_program = vocabulary().check(term).is_ok();
    let (parameters, result) = if is_program { vocabulary().request() } else { &ty }.split();
    let style = English { nouns, ..English::of(schema) };
    let mut writer = Writer { style, schema, variables: Vec::new() };
    let mut given = Vec::new();
    for parameter in &parameters {
        let has_scene = writer.variables.iter().any(|bound| bound.sort == Sort::Scene);
        let sort = Some(Sort::of_parameter(parameter)).filter(|_| !has_scene).unwrap_or(Sort::Unknown);
        let name = writer.bind(sort, false);
        given.extend((sort != Sort::Scene).then(|| format!("{} {name}", kind(parameter))));
    }
    let body = normal.opened(parameters.len());
    let said = if *result == Type::base("bool") { writer.statement(&body, false) } else { writer.thing(&body) }.text;
    sentence(&if given.is_empty() { said } else { format!("given {}: {said}", list(&given, "and")) })
}

fn kind(ty: &Type) -> &'static str {
    match ty {
        Type::Base(name) if &**name == "int" => "a number",
        Type::Base(_) => "a truth value",
        Type::List(_) => "a list",
        Type::Arrow(..) => "a function",
        Type::Variable(_) => "a value",
    }
}

struct Bound {
    name: String,
    sort: Sort,
    /// Its level among the objects, if it is one.
    object: Option<Variable>,
}

struct Writer<'a> {
    style: English<'a>,
    schema: &'a Schema,
    variables: Vec<Bound>,
}

impl Writer<'_> {
    fn objects(&self) -> usize {
        self.variables.iter().filter(|bound| bound.object.is_some()).count()
    }

    fn bind(&mut self, sort: Sort, is_item: bool) -> String {
        let objects = self.objects();
        let object = (is_item && sort == Sort::Object && objects < MAX_LEVELS).then_some(objects as Variable);
        let others = self.variables.iter().filter(|bound| bound.object.is_none() && bound.sort != Sort::Scene).count();
        let name = match (sort, object) {
            (Sort::Scene, _) => "the scene".to_owned(),
            (_, Some(level)) => variable_name(level.into()),
            _ => ["n", "m", "k", "j"].get(others).map_or_else(|| format!("n{}", others + 1), |name| (*name).to_owned()),
        };
        self.variables.push(Bound { name: name.clone(), sort, object });
        name
    }

    fn sort(&self, term: &Term) -> Sort {
        Sort::of(term, &self.variables.iter().map(|bound| bound.sort).collect::<Vec<_>>())
    }

    /// "object x", "item n of ...", and what `say` makes of the place inside.
    fn each<T>(&mut self, list: &Term, say: impl FnOnce(&mut Self) -> T) -> (String, T) {
        let (sort, outer, source) = (self.sort(list), self.variables.len(), self.thing(list).sealed());
        let name = self.bind(sort.item(), true);
        let subject = match sort {
            Sort::Scene => format!("object {name}"),
            Sort::Objects => format!("object {name} among {source}"),
            Sort::Object => format!("number {name} of {source}"),
            _ => format!("item {name} of {source}"),
        };
        let said = say(self);
        self.variables.truncate(outer);
        (subject, said)
    }

    fn recognised(&self, term: &Term, negated: bool) -> Option<Phrase> {
        let known = |bound: &Bound| match bound.object {
            Some(level) => (Known::Object(level), 0),
            None => (if bound.sort == Sort::Scene { Known::Scene } else { Known::Nothing }, 0),
        };
        let depth = self.objects() as Variable;
        let scope = self.variables.iter().map(known).collect();
        let formula = Translator { schema: self.schema, scope, depth }.statement(term)?;
        let is_simple = formula.parts().iter().all(|(part, bound)| *bound == 0 && part.parts().is_empty());
        let text = self.style.under(&if negated { formula.clone().negated() } else { formula.clone() }, depth);
        Some(Phrase { text, open: !is_simple || formula.parts().len() > 1 })
    }

    fn statement(&mut self, term: &Term, negated: bool) -> Phrase {
        let (is, not) = if negated { ("is not", "not ") } else { ("is", "") };
        let (primitive, arguments) = Primitive::applied(term).unzip();
        if primitive == Some(True) {
            return Phrase::closed(format!("true is {}", !negated));
        } else if let Some(phrase) = self.recognised(term, negated) {
            return phrase;
        }
        match (primitive, &arguments.unwrap_or_default()[..]) {
            (Some(Not), [a]) => self.statement(a, !negated),
            (Some(And | Or), [a, b]) => {
                let word = if (primitive == Some(And)) != negated { "and" } else { "or" };
                let (a, b) = (self.statement(a, negated).sealed(), self.statement(b, negated).sealed());
                Phrase::open(format!("{a}, {word} {b}"))
            }
            (Some(Equal), [a, b]) => {
                let (a, b) = if a.integer().is_some() { (b, a) } else { (a, b) };
                let link = if b.integer().is_some() { is.to_owned() } else { format!("{is} equal to") };
                Phrase::closed(format!("{} {link} {}", self.thing(a).sealed(), self.against(b, self.sort(a))))
            }
            (Some(Greater), [a, b]) => {
                let words = if negated { "is at most" } else { "is greater than" };
                Phrase::closed(format!("{} {words} {}", self.against(a, self.sort(b)), self.against(b, self.sort(a))))
            }
            (Some(IsEmpty), [a]) => Phrase::closed(format!("{} {is} empty", self.thing(a).sealed())),
            (Some(If), [test, yes, no]) => self.choice(test, [yes, no], |this, branch| this.statement(branch, negated)),
            (Some(Forall | Exists), [test, list]) => {
                let (subject, said) = self.each(list, |this| this.statement(&test.opened(1), false).text);
                Phrase::open(match primitive {
                    Some(Forall) => format!("{not}for every {subject}, {said}"),
                    _ => format!("for {} {subject}, {said}", if negated { "no" } else { "some" }),
                })
            }
            _ => Phrase::closed(format!("{} is {}", self.thing(term).sealed(), !negated)),
        }
    }

    fn choice(&mut self, test: &Term, branches: [&Term; 2], say: impl Fn(&mut Self, &Term) -> Phrase) -> Phrase {
        let [yes, no] = branches.map(|branch| say(self, branch).sealed());
        Phrase::open(format!("if {}, then {yes}, else {no}", self.statement(test, false).sealed()))
    }

    /// A thing that is compared with one of this sort, by its name if it is a value of the same attribute.
    fn against(&mut self, term: &Term, other: Sort) -> String {
        match (term.integer(), other) {
            (Some(value), Sort::Value(column)) => names::value(self.schema, column, value).map(str::to_owned),
            _ => None,
        }
        .unwrap_or_else(|| self.thing(term).sealed())
    }

    fn column(&self, column: i32) -> Option<&str> {
        let column = usize::try_from(column).ok()?;
        EDGES.get(column).copied().or_else(|| names::columns(self.schema).nth(column))
    }

    fn item(&mut self, position: &Term, list: &Term) -> Phrase {
        let (sort, source, at) = (self.sort(list), self.thing(list).sealed(), position.integer());
        let ordinal = at.and_then(|at| ORDINALS.get(usize::try_from(at).ok()?));
        Phrase::closed(match (sort, at.and_then(|at| self.column(at)), ordinal) {
            (Sort::Object, Some(name), _) => format!("the {name} of {source}"),
            (Sort::Scene, _, Some(ordinal)) => format!("the {ordinal} object"),
            (_, _, Some(ordinal)) => format!("the {ordinal} item of {source}"),
            _ => format!("the item of {source} whose position from 0 is ({})", self.thing(position).text),
        })
    }

    /// A noun phrase.
    fn thing(&mut self, term: &Term) -> Phrase {
        let Some((primitive, arguments)) = Primitive::applied(term) else { return self.unusual(term) };
        let mut both = |a, b| (self.thing(a).sealed(), self.thing(b).sealed());
        match (primitive, &arguments[..]) {
            (True, []) => Phrase::closed("true"),
            (Empty, []) => Phrase::closed("the empty list"),
            (Plus | Minus | Max | Min | Cons, [a, b]) => Phrase::open(match (primitive, both(a, b)) {
                (Plus, (a, b)) => format!("{a} plus {b}"),
                (Minus, (a, b)) => format!("{a} minus {b}"),
                (Max, (a, b)) => format!("the greater of {a} and {b}"),
                (Min, (a, b)) => format!("the lesser of {a} and {b}"),
                (_, (a, b)) => format!("{b} with {a} put in front"),
            }),
            (If, [test, yes, no]) => self.choice(test, [yes, no], Self::thing),
            (Car, [list]) => self.item(&Term::number(0.0), list),
            (Index, [position, list]) => self.item(position, list),
            (Cdr | Length, [list]) => match (primitive, self.sort(list), self.thing(list).sealed()) {
                (Cdr, Sort::Scene, _) => Phrase::closed("the objects after the first"),
                (Cdr, _, list) => Phrase::open(format!("{list} without its first item")),
                (_, Sort::Scene, _) => Phrase::closed("the number of objects"),
                (_, _, list) => Phrase::closed(format!("the length of {list}")),
            },
            (Find, [item, list]) | (Count, [list, item]) => {
                let (item, list) = (self.against(item, self.sort(list).item()), self.thing(list).sealed());
                Phrase::closed(match primitive {
                    Find => format!("the first position from 0 of {item} in {list}"),
                    _ => format!("the number of times that {item} occurs in {list}"),
                })
            }
            (Map, [function, list]) => {
                let (subject, said) = self.each(list, |this| this.thing(&function.opened(1)).sealed());
                Phrase::open(format!("the list of {said} for each {subject}"))
            }
            (Fold, [list, start, step]) => {
                let start = self.thing(start).sealed();
                let (subject, (name, said)) =
                    self.each(list, |this| (this.bind(Sort::Unknown, false), this.thing(&step.opened(2)).sealed()));
                Phrase::open(format!(
                    "the final {name}, where {name} starts as {start} and, for each {subject} from the last to the \
                     first, becomes {said}"
                ))
            }
            _ => Phrase::open(format!("whether {}", self.statement(term, false).text)),
        }
    }

    /// Variables, integers, and functions that are handled as values.
    fn unusual(&mut self, term: &Term) -> Phrase {
        match term.node() {
            Node::Index(index) => Phrase::closed(
                self.variables.iter().rev().nth(*index).map_or_else(|| term.to_string(), |v| v.name.clone()),
            ),
            Node::Lambda(body) => {
                let (name, said) = (self.bind(Sort::Unknown, false), self.thing(body).text);
                self.variables.pop();
                Phrase::open(format!("the function from {name} to {said}"))
            }
            Node::Apply(function, argument) => {
                Phrase::open(format!("{} applied to {}", self.thing(function).sealed(), self.thing(argument).sealed()))
            }
            _ => Phrase::closed(term.to_string()),
        }
    }
}

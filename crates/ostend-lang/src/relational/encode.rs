//! Formulas as λ-terms.
//!
//! A term spells out what a formula leaves to its place: the scene is a variable, and the other objects are
//! `(without y (without x (all s)))`. So any part of a term means the same wherever it is moved.

use std::sync::Arc;

use super::{
    Argument, Comparison, Cue, Definition, Feature, Formula, Layout, MAX_PAIRS, Name, Operator, Parameter, Places,
    Quantifier, Quantity, Range, Statistic, Values, Variable,
};
use crate::{Literal, Term, Type, Vocabulary};

/// What the primitive for a user's own predicate has before the predicate's name.
pub(super) const EXTERNAL: &str = "user/";

/// The `relational` vocabulary, with a primitive for each of these definitions that is a user's own code.
pub fn vocabulary(definitions: &[Arc<Definition>]) -> Vocabulary {
    let [truth, scene, objects, quantity, cues, places] =
        &["bool", "scene", "objects", "quantity", "cues", "places"].map(Type::base);
    let [object, attribute, value, number] = &Parameter::ALL.map(|parameter| Type::base(parameter.word()));
    let (of_one, of_two) = (&Type::function(&[object], truth), &Type::function(&[object, object], truth));
    let mut vocabulary = Vocabulary::new("relational", Type::function(&[scene], truth))
        .with_numbers(number.clone())
        .with_names(attribute.clone(), value.clone());
    let mut add = |names: &[&str], arguments: &[&Type], result| {
        let ty = Type::function(arguments, result);
        vocabulary = names.iter().fold(vocabulary.clone(), |vocabulary, name| vocabulary.with(name, ty.clone()));
    };
    add(&["true", "false"], &[], truth);
    add(&["not"], &[truth], truth);
    add(&["and", "or", "implies"], &[truth, truth], truth);
    add(&["all"], &[scene], objects);
    add(&["without"], &[object, objects], objects);
    add(&["some", "every"], &[objects, of_one], truth);
    add(&["is"], &[attribute, value, object], truth);
    add(&Comparison::ALL.map(Comparison::symbol), &[quantity, quantity], truth);
    add(&["number"], &[number], quantity);
    add(&["value"], &[value], quantity);
    add(&["get"], &[attribute, object], quantity);
    add(&["own"], &[attribute, scene], quantity);
    add(&["count"], &[objects, of_one], quantity);
    add(&["card"], &[number, cues], truth);
    add(&["cue"], &[number, truth], cues);
    add(&["plus"], &[cues, cues], cues);
    add(&["matched"], &[scene, of_one, of_two], truth);
    add(&Statistic::ALL.map(Statistic::word), &[objects, of_one, &Type::function(&[object], quantity)], quantity);
    for operator in Operator::ALL {
        add(&[operator.symbol()], &vec![quantity; operator.operands()], quantity);
    }
    add(&[Layout::WORD], &[places, scene], truth);
    add(&["place"], &[attribute, value, number, number, number], places);
    add(&["places"], &[places, places], places);
    for feature in Feature::built_in() {
        let plain = [vec![value; feature.points_taken()], vec![object; feature.objects.into()]].concat();
        let arguments = feature.tolerance().map_or(plain, |_| vec![number, objects, of_one]);
        add(&[&feature.name], &arguments, if feature.values == Values::Truth { truth } else { quantity });
    }
    for pairs in 1..=MAX_PAIRS {
        add(&[&format!("pairs{pairs}")], &[vec![objects], vec![of_two; pairs]].concat(), truth);
    }
    for external in definitions.iter().filter(|definition| definition.body().is_none()) {
        add(&[&format!("{EXTERNAL}{}", external.name)], &vec![object; external.objects.into()], truth);
    }
    vocabulary
}

impl Formula {
    /// A rule as a term of the type `scene -> bool`.
    pub fn to_term(&self) -> Term {
        Term::lambda(Encoder { lambdas: 1, objects: Vec::new(), parameters: &[], first: 1 }.formula(self))
    }

    fn reads_scene(&self) -> bool {
        let mut reads = false;
        self.each_quantity(&mut |it, _| reads |= matches!(it, Quantity::Of(_, objects) if objects.is_empty()));
        match self {
            Self::Holds(feature, _) => {
                feature.layout().is_some() || feature.call().is_some_and(|call| call.definition.reads_scene())
            }
            _ => reads || self.parts().into_iter().any(|(part, bound)| bound > 0 || part.reads_scene()),
        }
    }
}

impl Definition {
    /// The entry `#(lambda ...)`, which takes the scene if the body reads it and then each parameter; or the
    /// primitive for a user's own code.
    pub fn to_term(&self) -> Term {
        let Some(body) = self.body() else { return Term::primitive(&format!("{EXTERNAL}{}", self.name)) };
        let first = usize::from(self.reads_scene());
        let objects = self.parameters().iter().enumerate().filter(|(_, parameter)| **parameter == Parameter::Object);
        let lambdas = first + self.parameters().len();
        let objects = objects.map(|(position, _)| first + position).collect();
        let mut encoder = Encoder { lambdas, objects, parameters: self.parameters(), first };
        Term::entry(Term::lambdas(lambdas, encoder.formula(body)))
    }

    fn reads_scene(&self) -> bool {
        self.body().is_some_and(Formula::reads_scene)
    }
}

struct Encoder<'a> {
    /// How many lambdas enclose the place being written. The outermost binds the scene, if anything does.
    lambdas: usize,
    /// The lambda that binds each object, counted from the outermost.
    objects: Vec<usize>,
    /// The enclosing definition's parameters, and the lambda that binds the first of them.
    parameters: &'a [Parameter],
    first: usize,
}

fn applied(primitive: &str, arguments: impl IntoIterator<Item = Term>) -> Term {
    Term::apply(Term::primitive(primitive), arguments)
}

fn places(layout: &Layout) -> Vec<Term> {
    let mut terms = Vec::new();
    for Places { attribute, value, tolerance, centres } in &layout.parts {
        let kind = [Literal::Attribute(attribute.clone()), Literal::Value(value.clone())].map(Term::literal);
        let place =
            |&[x, y]: &[f32; 2]| applied("place", kind.clone().into_iter().chain([*tolerance, x, y].map(Term::number)));
        terms.extend(centres.iter().map(place));
    }
    terms
}

/// One or more terms, joined in a tree that is shallow enough to parse.
fn halved(joint: &str, terms: &[Term]) -> Term {
    match terms.split_at(terms.len() / 2) {
        ([], [only]) => only.clone(),
        (left, right) => applied(joint, [halved(joint, left), halved(joint, right)]),
    }
}

impl Encoder<'_> {
    fn variable(&self, lambda: usize) -> Term {
        Term::index(self.lambdas - 1 - lambda)
    }

    fn object(&self, level: Variable) -> Term {
        self.variable(self.objects[usize::from(level)])
    }

    fn name(&self, name: &Name, literal: fn(Name) -> Literal) -> Term {
        match Parameter::position_of(name) {
            Some(position) => self.variable(self.first + position),
            None => Term::literal(literal(name.clone())),
        }
    }

    fn is_number(&self, name: &Name) -> bool {
        Parameter::position_of(name).is_some_and(|position| self.parameters[position] == Parameter::Number)
    }

    fn range(&self, range: Range) -> Term {
        let excluded = self.objects.iter().filter(|_| range == Range::Others);
        excluded.fold(applied("all", [self.variable(0)]), |rest, &at| applied("without", [self.variable(at), rest]))
    }

    fn binding(&mut self, count: usize, body: &Formula) -> Term {
        self.under(count, &|encoder| encoder.formula(body))
    }

    fn under(&mut self, count: usize, body: &dyn Fn(&mut Self) -> Term) -> Term {
        self.objects.extend(self.lambdas..self.lambdas + count);
        self.lambdas += count;
        let body = body(self);
        self.lambdas -= count;
        self.objects.truncate(self.objects.len() - count);
        Term::lambdas(count, body)
    }

    fn joined(&mut self, connective: &str, parts: &[Formula]) -> Term {
        // Halving a long list keeps the term shallow enough to parse.
        let (left, right) = match parts {
            [] => return self.formula(&Formula::Constant(connective == "and")),
            [only] => return self.formula(only),
            _ => parts.split_at(if parts.len() > 4 { parts.len() / 2 } else { 1 }),
        };
        applied(connective, [self.joined(connective, left), self.joined(connective, right)])
    }

    fn formula(&mut self, formula: &Formula) -> Term {
        match formula {
            Formula::Constant(truth) => Term::primitive(&truth.to_string()),
            Formula::Not(inner) => applied("not", [self.formula(inner)]),
            Formula::And(parts) => self.joined("and", parts),
            Formula::Or(parts) => self.joined("or", parts),
            Formula::Implies(a, b) => applied("implies", [self.formula(a), self.formula(b)]),
            Formula::Quantified(quantifier, range, body) => {
                let name = if *quantifier == Quantifier::Some { "some" } else { "every" };
                applied(name, [self.range(*range), self.binding(1, body)])
            }
            Formula::Compare(Comparison::Equal, left @ Quantity::Of(feature, objects), Quantity::Value(value))
                if left.as_attribute().is_some() && !self.is_number(value) =>
            {
                let (name, value) = (self.name(&feature.name, Literal::Attribute), self.name(value, Literal::Value));
                applied("is", [name, value, self.object(objects[0])])
            }
            Formula::Compare(comparison, a, b) => applied(comparison.symbol(), [self.quantity(a), self.quantity(b)]),
            Formula::Holds(feature, objects) => self.feature(feature, objects),
            Formula::Pairs(bodies) => {
                let head = applied(&format!("pairs{}", bodies.len()), [self.range(Range::Others)]);
                Term::apply(head, bodies.iter().map(|body| self.binding(2, body)))
            }
            Formula::Matched(premise, body) => {
                applied("matched", [self.variable(0), self.binding(1, premise), self.binding(2, body)])
            }
            Formula::Card(cues, least) => applied("card", [Term::number(*least as f32), self.cues(cues)]),
        }
    }

    fn cues(&mut self, cues: &[Cue]) -> Term {
        let cue = |(points, cue): &Cue| applied("cue", [Term::number(*points as f32), self.formula(cue)]);
        halved("plus", &Vec::from_iter(cues.iter().map(cue)))
    }

    fn feature(&self, feature: &Feature, objects: &[Variable]) -> Term {
        if let Some(layout) = feature.layout() {
            return applied(Layout::WORD, [halved("places", &places(layout)), self.variable(0)]);
        }
        let points = feature.points.iter().map(|name| Term::literal(Literal::Value(name.clone())));
        let plain = points.chain(objects.iter().map(|&level| self.object(level)));
        let name = || self.name(&feature.name, Literal::Attribute);
        let Some(call) = feature.call() else {
            return match feature.values {
                Values::Attribute if objects.is_empty() => applied("own", [name(), self.variable(0)]),
                Values::Attribute => applied("get", [name()].into_iter().chain(plain)),
                _ => applied(&feature.name, plain),
            };
        };
        let scene = call.definition.reads_scene().then(|| self.variable(0));
        let arguments = call.arguments(objects).map(|argument| match argument {
            Argument::Object(level) => self.object(level),
            Argument::Attribute(name) => self.name(&name, Literal::Attribute),
            Argument::Value(name) => self.name(&name, Literal::Value),
            Argument::Number(number) => Term::number(number),
        });
        Term::apply(call.definition.to_term(), scene.into_iter().chain(arguments))
    }

    fn quantity(&mut self, quantity: &Quantity) -> Term {
        match quantity {
            Quantity::Number(number) => applied("number", [Term::number(*number)]),
            Quantity::Value(name) => {
                applied(if self.is_number(name) { "number" } else { "value" }, [self.name(name, Literal::Value)])
            }
            Quantity::Of(feature, objects) => self.feature(feature, objects),
            Quantity::Count(range, body) => applied("count", [self.range(*range), self.binding(1, body)]),
            Quantity::Aggregate(statistic, range, body, measure) => {
                let measure = self.under(1, &|encoder| encoder.quantity(measure));
                applied(statistic.word(), [self.range(*range), self.binding(1, body), measure])
            }
            Quantity::Arithmetic(operator, operands) => {
                applied(operator.symbol(), operands.iter().map(|it| self.quantity(it)))
            }
            Quantity::Group(feature, body) => {
                let tolerance = Term::number(feature.tolerance().unwrap_or_default());
                applied(&feature.name, [tolerance, self.range(Range::All), self.binding(1, body)])
            }
        }
    }
}
